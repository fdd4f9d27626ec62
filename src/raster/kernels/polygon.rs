//! Polygons. Each edge adds the signed area it cuts off to the cells it crosses, and a running
//! sum along the row turns the cells into coverage. Integers keep the sum exact in any order.

use fearless_simd::prelude::*;

use super::Band;
use super::brush::Brush;
use super::strip::{Strip, for_rows, for_strips};
use crate::raster::lanes::Lanes;
use crate::raster::{BAND, Command, Edge};

/// A whole pixel, of height or of area.
const ONE: i32 = 1 << 16;

/// One band's cells, strip after strip, from the command's left. All zero between commands.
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
    shift: u32,
    width: usize,
}

impl Grid<'_> {
    #[inline(always)]
    fn add(&mut self, x: usize, row: usize, area: i32) {
        if x < self.width {
            let strip = x >> self.shift;
            let at = ((strip * BAND + row) << self.shift) + x - (strip << self.shift);
            self.areas[at] = self.areas[at].wrapping_add(area as u32);
            self.touched[strip] |= 1 << row;
        }
    }

    /// Adds a piece of edge that lies within one row and is `height` tall.
    #[inline(always)]
    fn add_piece(&mut self, row: usize, from: f32, to: f32, height: i32) {
        let (left, right) = if from < to { (from, to) } else { (to, from) };
        let mut x = left as i32;
        let (mut start, mut spent, mut carried) = (left - x as f32, 0, 0);
        if right > (x + 1) as f32 {
            let per_pixel = height as f32 / (right - left);
            while right > (x + 1) as f32 {
                let part = (((x + 1) as f32 - left) * per_pixel) as i32 - spent;
                let next = (part as f32 * (start + 1.0) * 0.5) as i32;
                self.add(x as usize, row, carried + part - next);
                (x, start, spent, carried) = (x + 1, 0.0, spent + part, next);
            }
        }
        let part = height - spent;
        let next = (part as f32 * (start + (right - x as f32)) * 0.5) as i32;
        self.add(x as usize, row, carried + part - next);
        self.add(x as usize + 1, row, next);
    }

    #[inline(always)]
    fn add_edges(&mut self, edges: &[Edge], top: i32, rows: u32, crisp: bool) {
        let first = top + rows.trailing_zeros() as i32 * ONE;
        let last = top + (rows.ilog2() as i32 + 1) * ONE;
        for edge in edges {
            let (mut y, end) = (edge.top.max(first), edge.bottom.min(last));
            if y >= end {
                continue;
            }
            let slope = (edge.x_bottom - edge.x_top) / (edge.bottom - edge.top) as f32;
            let start = edge.x_top;
            let x_at = |y: i32| (start + (y - edge.top) as f32 * slope).max(0.0);
            if crisp {
                y = (y + ONE / 2 - 1) / ONE * ONE + ONE / 2;
                while y < end {
                    self.add(
                        (x_at(y) + 0.5) as usize,
                        ((y - top) / ONE) as usize,
                        edge.winding * ONE,
                    );
                    y += ONE;
                }
                continue;
            }
            let mut x = x_at(y);
            while y < end {
                let next_y = ((y | (ONE - 1)) + 1).min(end);
                let next_x = x_at(next_y);
                self.add_piece(
                    ((y - top) >> 16) as usize,
                    x,
                    next_x,
                    (next_y - y) * edge.winding,
                );
                (x, y) = (next_x, next_y);
            }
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
    let strips = area.width().div_ceil(S::N);
    if cells.touched.len() < strips || cells.areas.len() < strips * S::N * BAND {
        cells = Cells {
            areas: vec![0; strips * S::N * BAND],
            touched: vec![0; strips],
        };
    }
    let (areas, touched) = (&mut cells.areas[..], &mut cells.touched[..]);
    let mut grid = Grid {
        areas,
        touched,
        shift: S::N.ilog2(),
        width: area.width(),
    };
    grid.add_edges(edges, band.top as i32 * ONE, rows, crisp);

    // Each row's sum so far, and the rows where that is more than nothing and a whole pixel.
    let (mut sums, mut some, mut full) = ([0_u32; BAND], 0_u32, 0_u32);
    for_strips!(strip in simd, area => {
        let index = (strip.x - area.left as usize) / S::N;
        let touched = std::mem::take(&mut grid.touched[index]);
        let areas = &mut grid.areas[index * BAND * S::N..][..BAND * S::N];
        for_rows!(row in touched & !rows => simd.store(areas, row * S::N, simd.int(0)));
        let solid = full & !touched;
        if solid != 0 {
            brush.fill(simd, band, strip, solid);
        }
        let edge = (touched | some) & !solid & rows;
        (some, full) = (some & !edge, full & !edge);
        brush.cover(simd, band, strip, edge, #[inline(always)] |row| {
            let running = simd.running_sum(simd.load(areas, row * S::N)) + sums[row];
            simd.store(areas, row * S::N, simd.int(0));
            sums[row] = running[S::N - 1];
            some |= u32::from(sums[row] != 0) << row;
            full |= u32::from((sums[row] as i32).unsigned_abs() >= ONE as u32) << row;
            let signed: S::f32s = running.bitcast::<S::i32s>().to_float();
            (signed.abs() * (1.0 / ONE as f32)).min(1.0)
        });
    });
    band.scratch.cells = cells;
}
