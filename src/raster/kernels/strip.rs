//! Walking a command's area: strips across, and sets of rows down.

use crate::math::Vec2;
use crate::raster::lanes::*;
use crate::raster::{Area, BAND};

/// The columns that one vector covers.
#[derive(Clone, Copy)]
pub(super) struct Strip<S: Lanes> {
    pub x: usize,
    /// The lanes that are inside the command's area.
    pub inside: S::Mask,
    /// Every lane is.
    pub whole: bool,
}

impl<S: Lanes> Strip<S> {
    #[inline(always)]
    pub fn new(simd: S, x: usize, area: Area) -> Self {
        let left = area.right as usize - x;
        Self {
            x,
            inside: first_lanes(simd, left),
            whole: left >= S::N,
        }
    }
}

#[inline(always)]
pub(super) fn first_lanes<S: Lanes>(simd: S, count: usize) -> S::Mask {
    simd.mask((1 << if count < S::N { count } else { S::N }) - 1)
}

// These are macros because iterators are slow in an unoptimised build.

/// Runs `$body` for each strip of `$area`.
macro_rules! for_strips {
    ($strip:ident in $simd:ident, $area:expr => $body:expr) => {{
        let area = $area;
        let mut x = area.left as usize;
        while x < area.right as usize {
            let $strip = super::strip::Strip::new($simd, x, area);
            x += S::N;
            $body;
        }
    }};
}

/// Runs `$body` for each set bit of `$rows`.
macro_rules! for_rows {
    ($row:ident in $rows:expr => $body:expr) => {{
        let mut left: u32 = $rows;
        while left != 0 {
            let $row = left.trailing_zeros() as usize;
            left &= left - 1;
            $body;
        }
    }};
}

pub(super) use {for_rows, for_strips};

/// A strip's pixels.
pub(super) struct Column<'a> {
    pixels: &'a mut [u32],
    stride: u16,
}

impl<'a> Column<'a> {
    #[inline(always)]
    pub fn new(pixels: &'a mut [u32], stride: u16, x: usize) -> Self {
        Self {
            pixels: &mut pixels[x..],
            stride,
        }
    }

    #[inline(always)]
    pub fn shifted(self, by: usize) -> Self {
        Self::new(self.pixels, self.stride, by)
    }

    /// The first `len` pixels of a row.
    #[inline(always)]
    pub fn row(&mut self, row: usize, len: usize) -> &mut [u32] {
        let at = row * self.stride as usize;
        &mut self.pixels[at..at + len]
    }

    /// Replaces the pixels of each of `rows` with `change(row, pixels)`.
    #[inline(always)]
    pub fn update<S: Lanes>(
        &mut self,
        simd: S,
        rows: u32,
        mut change: impl FnMut(usize, S::Ints) -> S::Ints,
    ) {
        for_rows!(row in rows => {
            let pixels = self.row(row, S::N);
            change(row, simd.load(pixels, 0)).store_slice(pixels);
        });
    }
}

/// A bit for each row of `first..end`.
#[inline(always)]
pub(super) fn row_span(first: usize, end: usize) -> u64 {
    (1 << end) - (1 << first)
}

/// The pixels where a point, which moves evenly over the band, is within `reach` of zero.
pub(super) struct Parallelogram {
    /// The point is at `origin` in the band's first row and the column `anchor`.
    pub anchor: f32,
    pub origin: Vec2,
    pub per_x: Vec2,
    pub per_y: Vec2,
    pub reach: Vec2,
}

impl Parallelogram {
    /// Narrows `area` to the columns that it has on some of `rows`.
    #[inline(always)]
    pub fn columns(&self, area: Area, rows: u32) -> Area {
        let (first, last) = (
            ROW[rows.trailing_zeros() as usize],
            ROW[rows.ilog2() as usize],
        );
        let steps = self.per_x.recip();
        let middle = -(self.origin + self.per_y * ((first + last) / 2.0)) * steps;
        let spread = (self.reach + self.per_y.abs() * ((last - first) / 2.0)) * steps.abs();
        // Near a quarter turn the numbers are too large to trust, and there is little to gain.
        if !spread.cmplt(Vec2::splat(1e4)).all() {
            return area;
        }
        let (left, right) = (
            (middle - spread).max_element(),
            (middle + spread).min_element(),
        );
        Area {
            left: area.left.max((left + self.anchor + 0.9) as u16),
            right: area.right.min((right + self.anchor + 1.1) as u16),
            ..area
        }
    }

    /// The rows that it has in the strip at `x`.
    #[inline(always)]
    pub fn rows<S: Lanes>(&self, x: usize) -> u32 {
        let (half_strip, steps) = ((S::N - 1) as f32 / 2.0, self.per_y.recip());
        let spread = self.reach + self.per_x.abs() * half_strip;
        let middle = self.origin + self.per_x * (x as i32 as f32 - self.anchor + half_strip);
        let (a, b) = ((-spread - middle) * steps, (spread - middle) * steps);
        rows_between(a.min(b).max_element(), a.max(b).min_element())
    }
}

/// A bit for each row between `low` and `high`. One that is exactly on either may go both ways.
#[inline(always)]
pub(super) fn rows_between(low: f32, high: f32) -> u32 {
    let before = |row: f32| {
        let row = if row > -0.75 { row } else { -0.75 };
        let row = if row < 31.25 { row } else { 31.25 };
        // Adding 1.5 * 2^23 leaves the nearest whole number in the low bits.
        let count = (row + 0.5 + 12_582_912.0).to_bits() & 63;
        !(u64::MAX << count) as u32
    };
    before(high) & !before(low)
}

/// Each row's number, since loading one is quicker than converting it.
pub(super) static ROW: [f32; BAND] = {
    let (mut rows, mut row) = ([0.0; BAND], 0);
    while row < BAND {
        rows[row] = row as f32;
        row += 1;
    }
    rows
};
