//! Polygons. Each edge adds the signed area it cuts off to the cells it crosses, and a running
//! sum along the row turns the cells into coverage. Integers keep the sum exact in any order.

use super::Band;
use super::brush::Brush;
use super::strip::{Strip, for_rows};
use crate::raster::lanes::*;
use crate::raster::{BAND, Command, Edge};

/// A whole pixel, of height or of area.
const ONE: i64 = 1 << 16;

/// One band's cells, row after row, from the command's left. All zero between commands.
#[derive(Default)]
pub(super) struct Cells {
    areas: Vec<u32>,
    /// For each strip, the rows that hold something.
    touched: Vec<u32>,
}

/// [`Cells`] borrowed, with strips `1 << shift` wide.
struct Grid<'a> {
    areas: &'a mut [u32],
    touched: &'a mut [u32],
    stride: usize,
    shift: u32,
}

impl Grid<'_> {
    /// Adds to neighbouring cells, from column `x` on.
    #[inline(always)]
    fn add<const COUNT: usize>(&mut self, x: i64, row: usize, areas: [i64; COUNT]) {
        let (x, mut index) = (x as u16 as usize, 0);
        let cells = &mut self.areas[row * self.stride + x..][..COUNT];
        while index < COUNT {
            cells[index] = cells[index].wrapping_add(areas[index] as u32);
            index += 1;
        }
        self.touched[x >> self.shift] |= 1 << row;
        self.touched[(x + COUNT - 1) >> self.shift] |= 1 << row;
    }

    /// Adds the part of `edge` from height `y` to `end`, in a band that starts at `top`.
    #[inline(always)]
    fn add_edge(&mut self, edge: &Edge, mut y: i64, end: i64, top: i64, crisp: bool) {
        let (run, rise) = (
            (edge.x_bottom - edge.x_top) as i64,
            (edge.bottom - edge.top) as i64,
        );
        let (slope, sign) = ((run << 32) / rise, edge.winding as i64);
        let x_at = |y: i64| edge.x_top as i64 + (((y - edge.top as i64) * slope) >> 32);
        let row_of = |y: i64| ((y - top) >> 16) as usize % BAND;
        if crisp {
            y = ((y + ONE / 2 - 1) & -ONE) + ONE / 2;
            while y < end {
                self.add((x_at(y) + ONE / 2) >> 16, row_of(y), [sign * ONE]);
                y += ONE;
            }
            return;
        }
        // Signed height for each unit across, times 2^16.
        let steepness = sign * (rise << 16) / run.abs().max(1);
        let mut x = x_at(y);
        while y < end {
            let next_y = ((y | (ONE - 1)) + 1).min(end);
            let (row, next_x, mut height) = (row_of(y), x_at(next_y), (next_y - y) * sign);
            let (mut left, right) = if run > 0 { (x, next_x) } else { (next_x, x) };
            (x, y) = (next_x, next_y);
            // The part of a piece's height that lies beyond it, given its ends within a cell.
            let beyond = |height: i64, ends: i64| (height * ends) >> 17;
            let mut carried = 0;
            while right - (left & -ONE) > 2 * ONE {
                let start = left & (ONE - 1);
                let part = ((ONE - start) * steepness) >> 16;
                let next = beyond(part, start + ONE);
                self.add(left >> 16, row, [carried + part - next]);
                (left, height, carried) = (left - start + ONE, height - part, next);
            }
            // The last two cells are done without a branch, as a steep edge has one or two at random.
            let (start, end) = (left & (ONE - 1), right - (left & -ONE));
            let second = ((end - ONE).max(0) * steepness) >> 16;
            let first = height - second;
            let (a, b) = (
                beyond(first, start + end.min(ONE)),
                beyond(second, end - ONE),
            );
            self.add(left >> 16, row, [carried + first - a, a + second - b, b]);
        }
    }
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
    let mut grid = Grid {
        areas,
        touched,
        stride,
        shift: S::N.ilog2(),
    };
    let top = band.top as i64 * ONE;
    let (first, last) = (
        top + rows.trailing_zeros() as i64 * ONE,
        top + (rows.ilog2() as i64 + 1) * ONE,
    );
    for edge in edges {
        let (start, end) = (first.max(edge.top as i64), last.min(edge.bottom as i64));
        if start < end {
            grid.add_edge(edge, start, end, top, crisp);
        }
    }

    // Each row's sum so far, and the rows where that is more than nothing and a whole pixel.
    let (mut sums, mut some, mut full) = ([0_u32; BAND], 0_u32, 0_u32);
    for index in 0..strips {
        let touched = std::mem::take(&mut grid.touched[index]);
        let (areas, x) = (
            &mut grid.areas[index * S::N..],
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
                let cells = &mut areas[row * stride..][..S::N];
                let running = simd.running_sum(simd.load(cells, 0)) + sums[row];
                simd.store(cells, 0, simd.int(0));
                sums[row] = running[S::N - 1];
                some |= u32::from(sums[row] != 0) << row;
                full |= u32::from((sums[row] as i32).unsigned_abs() >= ONE as u32) << row;
                (simd.magnitude(running) * (1.0 / ONE as f32)).min(1.0)
            },
        );
    }
    band.scratch.cells = cells;
}
