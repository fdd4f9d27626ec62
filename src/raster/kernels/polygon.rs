//! Polygons. Each edge adds the signed area it cuts off to the cells it crosses, and a running
//! sum along the row turns the cells into coverage. Integers keep the sum exact in any order.

use std::marker::PhantomData;

use super::band::{Band, Cells};
use super::brush::Brush;
use super::strip::{Strip, for_rows};
use crate::raster::lanes::*;
use crate::raster::{BAND, Command, Edge};

/// A whole pixel, of height or of area.
const ONE: i64 = 1 << 16;

/// [`Cells`] borrowed.
struct Grid<'a, S> {
    areas: &'a mut [u32],
    touched: &'a mut [u64],
    stride: u16,
    lanes: PhantomData<S>,
}

impl<S: Lanes> Grid<'_, S> {
    /// Adds to neighbouring cells, from column `x` on.
    #[inline(always)]
    fn add<const COUNT: usize>(&mut self, x: i64, row: usize, areas: [i64; COUNT]) {
        let (x, mut index) = (x as u16 as usize, 0);
        let at = row * self.stride as usize + x;
        let cells = &mut self.areas[at..at + COUNT];
        while index < COUNT {
            cells[index] = (cells[index] as i64 + areas[index]) as u32;
            index += 1;
        }
        let strips = if x % S::N + COUNT > S::N {
            1 | (1 << BAND)
        } else {
            1
        };
        self.touched[x / S::N] |= strips << row;
    }

    /// Adds a piece of edge, `height` tall, that lies in one row and at most two cells. It takes
    /// no branch, since a steep edge has one cell or two at random.
    #[inline(always)]
    fn add_piece(
        &mut self,
        row: usize,
        left: i64,
        right: i64,
        height: i64,
        steepness: i64,
        carried: i64,
    ) {
        let (start, over) = (left & (ONE - 1), right - (left & -ONE) - ONE);
        let spill = if over > 0 { over } else { 0 };
        let second = (spill * steepness) >> 16;
        let first = height - second;
        let (a, b) = (
            beyond(first, start + ONE + over - spill),
            beyond(second, spill),
        );
        self.add(left >> 16, row, [carried + first - a, a + second - b, b]);
    }

    /// Adds the part of `edge` from height `y` to `end`.
    #[inline(always)]
    fn add_edge(&mut self, edge: &Edge, mut y: i64, end: i64, crisp: bool) {
        let (run, rise) = (
            (edge.x_bottom - edge.x_top) as i64,
            (edge.bottom - edge.top) as i64,
        );
        let (slope, sign) = ((run << 32) / rise, edge.winding as i64);
        let row_of = |y: i64| (y >> 16) as usize % BAND;
        // The x at height `y`, times 2^32.
        let mut fine = ((edge.x_top as i64) << 32) + (y - edge.top as i64) * slope;
        if crisp {
            let mut center = ((y + ONE / 2 - 1) & -ONE) + ONE / 2;
            while center < end {
                self.add(
                    (((fine + (center - y) * slope) >> 32) + ONE / 2) >> 16,
                    row_of(center),
                    [sign * ONE],
                );
                center += ONE;
            }
            return;
        }
        // Signed height for each unit across, times 2^16.
        let steepness = sign * (rise << 16) / run.abs().max(1);
        if run.abs() <= rise {
            // Moving left, a piece's left end is where it ends.
            let back = slope.min(0);
            while y < end {
                let height = ((y | (ONE - 1)) + 1).min(end) - y;
                let left = fine + height * back;
                self.add_piece(
                    row_of(y),
                    left >> 32,
                    (left + height * slope.abs()) >> 32,
                    height * sign,
                    steepness,
                    0,
                );
                (y, fine) = (y + height, fine + height * slope);
            }
            return;
        }
        while y < end {
            let height = ((y | (ONE - 1)) + 1).min(end) - y;
            let (row, from, to) = (row_of(y), fine >> 32, (fine + height * slope) >> 32);
            (y, fine) = (y + height, fine + height * slope);
            let (mut left, right) = if run > 0 { (from, to) } else { (to, from) };
            let (mut height, mut carried) = (height * sign, 0);
            while right - (left & -ONE) > 2 * ONE {
                let start = left & (ONE - 1);
                let part = ((ONE - start) * steepness) >> 16;
                let next = beyond(part, start + ONE);
                self.add(left >> 16, row, [carried + part - next]);
                (left, height, carried) = (left - start + ONE, height - part, next);
            }
            self.add_piece(row, left, right, height, steepness, carried);
        }
    }

    /// Adds the parts of `edges` between the heights `top` and `bottom`, which are in one band.
    #[inline(never)]
    fn add_edges(mut self, edges: &[Edge], top: i32, bottom: i32, crisp: bool) {
        for edges in edges.chunks(64) {
            // Finding them first saves a hard branch for each edge.
            let mut found = 0_u64;
            for (index, edge) in edges.iter().enumerate() {
                found |= u64::from((edge.top < bottom) & (edge.bottom > top)) << index;
            }
            while found != 0 {
                let edge = &edges[found.trailing_zeros() as usize];
                self.add_edge(
                    edge,
                    top.max(edge.top) as i64,
                    bottom.min(edge.bottom) as i64,
                    crisp,
                );
                found &= found - 1;
            }
        }
    }
}

/// How much of a piece's height counts toward the next cell, given the sum of its ends in its own.
#[inline(always)]
fn beyond(height: i64, ends: i64) -> i64 {
    (height * ends) >> 17
}

#[inline(never)]
pub(super) fn draw<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    rows: u32,
    edges: &[Edge],
    crisp: bool,
) {
    simd.vectorize(
        #[inline(always)]
        move || draw_with(simd, band, command, rows, edges, crisp),
    );
}

#[inline(always)]
fn draw_with<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    rows: u32,
    edges: &[Edge],
    crisp: bool,
) {
    let (area, brush) = (command.area, Brush::new(command));
    let mut cells = std::mem::take(&mut band.scratch.cells);
    // An edge on the right-hand border adds to the three cells past it.
    let (strips, stride) = (
        (area.width() + 3).div_ceil(S::N),
        (area.width() + 3).next_multiple_of(S::N),
    );
    if cells.touched.len() < strips || cells.areas.len() < stride * BAND {
        cells = Cells {
            areas: vec![0; stride * BAND],
            touched: vec![0; strips],
        };
    }
    let (areas, touched) = (&mut cells.areas[..], &mut cells.touched[..strips]);
    let height = |row: u32| (band.top as i32 + row as i32) * ONE as i32;
    let (top, bottom, step) = (
        height(rows.trailing_zeros()),
        height(rows.ilog2() + 1),
        stride as u16,
    );
    let grid = Grid::<S> {
        areas,
        touched,
        stride: step,
        lanes: PhantomData,
    };
    grid.add_edges(edges, top, bottom, crisp);

    // Each row's sum so far, and the rows where that is more than nothing and a whole pixel.
    let (mut sums, mut some, mut full) = ([0_u32; BAND], 0_u32, 0_u32);
    let mut marks = 0;
    for index in 0..strips {
        marks = (marks >> BAND) | std::mem::take(&mut touched[index]);
        let touched = marks as u32;
        let (areas, x) = (
            &mut areas[index * S::N..],
            area.left as usize + index * S::N,
        );
        let rows = if x < area.right as usize { rows } else { 0 };
        for_rows!(row in touched & !rows => simd.store(areas, row * stride, simd.int(0)));
        if rows == 0 {
            continue;
        }
        let (strip, solid) = (Strip::new(simd, x, area), full & !touched);
        if solid != 0 {
            brush.fill(simd, band, strip, solid);
        }
        let edge = (touched | some) & !solid & rows;
        (some, full) = (some & !edge, full & !edge);

        brush.cover(
            simd,
            band,
            strip,
            edge,
            #[inline(always)]
            |row| {
                let at = row * step as usize;
                let cells = &mut areas[at..at + S::N];
                let running = simd.running_sum(simd.load(cells, 0)) + sums[row];
                simd.store(cells, 0, simd.int(0));
                let sum = running[S::N - 1];
                sums[row] = sum;
                some |= ((sum != 0) as u32) << row;
                full |= (((sum as i32).unsigned_abs() >= ONE as u32) as u32) << row;
                (simd.magnitude(running) * (1.0 / ONE as f32)).min(1.0)
            },
        );
    }
    band.scratch.cells = cells;
}
