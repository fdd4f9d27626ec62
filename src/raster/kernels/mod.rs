//! Drawing one band.
//!
//! Every kernel walks its command in upright strips one vector wide. Within a strip a `u32` names
//! the rows to visit, one bit each, so that empty, solid and hidden rows are found a strip at a time.

mod blit;
mod brush;
mod line;
mod polygon;
mod rect;
mod round;
mod sample;

use fearless_simd::prelude::*;

pub(crate) use brush::blend_run;

use super::lanes::{Lanes, Level, dispatch};
use super::list::List;
use super::{Area, BAND, Op, SLACK};

/// Memory that the kernels reuse.
#[derive(Default)]
pub(super) struct Scratch {
    stage: brush::Stage,
    cells: polygon::Cells,
}

pub(super) struct Band<'a> {
    /// The band's rows, and at least [`SLACK`] pixels more, which keep their values.
    pixels: &'a mut [u32],
    stride: usize,
    /// The canvas row that the band starts at.
    top: usize,
    list: &'a List,
    scratch: &'a mut Scratch,
}

impl<'a> Band<'a> {
    pub fn new(
        pixels: &'a mut [u32],
        stride: usize,
        index: usize,
        list: &'a List,
        scratch: &'a mut Scratch,
    ) -> Self {
        Self {
            pixels,
            stride,
            top: index * BAND,
            list,
            scratch,
        }
    }

    /// The rows of the band that `area` touches.
    #[inline(always)]
    fn rows_of(&self, area: Area) -> u32 {
        let top = self.top as i32;
        row_range(area.top as i32 - top, area.bottom as i32 - top)
    }
}

pub(super) fn draw(level: Level, mut band: Band) {
    dispatch!(level, simd => simd.vectorize(#[inline(always)] || draw_with(simd, &mut band)));
}

#[inline(always)]
fn draw_with<S: Lanes>(simd: S, band: &mut Band) {
    let list = band.list;
    for &index in &list.bins[band.top / BAND] {
        let command = &list.commands[index as usize];
        let rows = band.rows_of(command.area);
        macro_rules! run {
            ($kernel:path $(, $argument:expr)*) => {
                simd.vectorize(#[inline(always)] || $kernel(simd, band, command, rows $(, $argument)*))
            };
        }
        match &command.op {
            Op::Rect => run!(rect::fill),
            Op::Fade(amount) => run!(rect::fade, *amount),
            Op::Round(round) => run!(round::draw, round),
            Op::Line(line) => run!(line::draw, line),
            &Op::Polygon { start, end, crisp } => {
                run!(
                    polygon::draw,
                    &list.edges[start as usize..end as usize],
                    crisp
                )
            }
            Op::Blit(blit) => run!(blit::draw, blit),
            Op::Sample(index) => run!(sample::draw, &list.samples[*index as usize]),
        }
    }
}

/// A bit for each row in `start..end`.
#[inline(always)]
fn row_range(start: i32, end: i32) -> u32 {
    let below = |row: i32| !(u64::MAX << row.max(0).min(BAND as i32)) as u32;
    below(end) & !below(start)
}

/// A bit for each row whose number is above `low` and at most `high`.
#[inline(always)]
fn rows_between(low: f32, high: f32) -> u32 {
    row_range((low + 1.0) as i32, (high + 1.0) as i32)
}

/// Each row's number, since loading one is quicker than converting it.
static ROW: [f32; BAND] = {
    let (mut rows, mut row) = ([0.0; BAND], 0);
    while row < BAND {
        rows[row] = row as f32;
        row += 1;
    }
    rows
};

/// Runs `$body` for each set bit of `$rows`. An iterator would be slow in an unoptimised build.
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
use for_rows;

/// The columns that one vector covers.
#[derive(Clone, Copy)]
struct Strip<S: Lanes> {
    x: usize,
    /// The lanes that are inside the command's area.
    inside: S::mask32s,
    /// Every lane is.
    whole: bool,
}

impl<S: Lanes> Strip<S> {
    #[inline(always)]
    fn new(simd: S, x: usize, area: Area) -> Self {
        let count = (area.right as usize - x).min(SLACK);
        let inside = S::mask32s::from_bitmask(simd, (1 << count) - 1);
        Self {
            x,
            inside,
            whole: count >= S::N,
        }
    }
}

/// Runs `$body` for each strip of `$area`.
macro_rules! for_strips {
    ($strip:ident in $simd:ident, $area:expr => $body:expr) => {{
        let mut x = $area.left as usize;
        while x < $area.right as usize {
            let $strip = Strip::new($simd, x, $area);
            x += S::N;
            $body;
        }
    }};
}
use for_strips;
