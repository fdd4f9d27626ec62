//! Polygons, by the exact area that they cover of each pixel.
//!
//! Going down a column, coverage changes only where an edge crosses it. So each edge adds its
//! changes to the cells that it passes, a strip at a time, and a sum down the strip gives the
//! coverage. The rows that no edge passes are wholly inside or wholly outside. Integers keep the
//! sums exact in any order.

use std::ops::Range;

use super::band::{Band, Cells};
use super::brush::Brush;
use super::strip::{Column, for_strips, row_span};
use crate::raster::lanes::*;
use crate::raster::{BAND, Command, Edge};

/// A whole pixel, of length or of area.
const ONE: i32 = 1 << 16;

/// The bits of an x that an `f32` holds exactly on any canvas, so that widths add up to whole pixels.
const FLOAT_BITS: i32 = !63;

/// More than the error in a height that is found with floats.
const MARGIN: i32 = ONE / 256;

#[inline(never)]
pub(super) fn draw<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    rows: u32,
    edges: &[Edge],
    crisp: bool,
) {
    let mut cells = Cells::take::<S>(band, command.area);
    let (first, end) = (rows.trailing_zeros() as usize, rows.ilog2() as usize + 1);
    let slab = Slab {
        origin: band.top as i32 * ONE,
        top: first as i32 * ONE,
        bottom: end as i32 * ONE,
    };
    simd.vectorize(
        #[inline(always)]
        || slab.add_edges(simd, &mut cells, edges, crisp),
    );
    simd.vectorize(
        #[inline(always)]
        || paint(simd, band, command, &mut cells, first..end, crisp),
    );
    band.scratch.cells = cells;
}

/// The heights to draw between, counted from the band's top, which is at `origin`.
#[derive(Clone, Copy)]
struct Slab {
    origin: i32,
    top: i32,
    bottom: i32,
}

impl Slab {
    #[inline(always)]
    fn add_edges<S: Lanes>(self, simd: S, cells: &mut Cells, edges: &[Edge], crisp: bool) {
        let (top, bottom) = (self.origin + self.top, self.origin + self.bottom);
        for edges in edges.chunks(64) {
            // Finding them first saves a hard branch for each edge.
            let (mut found, mut index) = (0_u64, 0);
            while index < edges.len() {
                let edge = &edges[index];
                found |= (((edge.top < bottom) & (edge.bottom > top)) as u64) << index;
                index += 1;
            }
            while found != 0 {
                self.add_edge(simd, cells, &edges[found.trailing_zeros() as usize], crisp);
                found &= found - 1;
            }
        }
    }

    #[inline(always)]
    fn add_edge<S: Lanes>(self, simd: S, cells: &mut Cells, edge: &Edge, crisp: bool) {
        let (top, bottom) = (edge.top - self.origin, edge.bottom - self.origin);
        let (y_start, y_end) = (top.max(self.top), bottom.min(self.bottom));
        // Each end is found from its own side, so that one which is not cut off stays exact.
        let x_start = edge.x_top + times(y_start - top, edge.x_per_y);
        let x_end = edge.x_bottom - times(bottom - y_end, edge.x_per_y);
        let (row, winding) = (self.top as usize >> 16, edge.winding);
        let entering = top <= self.top;
        if !crisp {
            let (x_start, x_end) = (x_start & FLOAT_BITS, x_end & FLOAT_BITS);
            if entering {
                enter(simd, cells, x_start, row, winding);
            }
            return add_slope(simd, cells, edge, [x_start, x_end], [y_start, y_end]);
        }
        // A crisp edge is a staircase, between the pixel centres on its left and those on its right.
        let column = |x: i32| (x + ONE / 2) as usize >> 16;
        let (mut x, mut y) = (column(x_start), ((y_start + ONE / 2 - 1) & -ONE) + ONE / 2);
        if entering {
            enter(simd, cells, x as i32 * ONE, row, winding);
        }
        while y < y_end {
            let next = column(edge.x_top + times(y - top, edge.x_per_y));
            add_stair(simd, cells, [x, next], y as usize >> 16, winding);
            (x, y) = (next, y + ONE);
        }
        add_stair(simd, cells, [x, column(x_end)], y as usize >> 16, winding);
    }
}

/// `length` times one of an edge's slopes.
#[inline(always)]
fn times(length: i32, slope: i64) -> i32 {
    ((length as i64 * slope) >> 32) as i32
}

#[inline(always)]
fn pixels(length: i32) -> f32 {
    length as f32 * (1.0 / ONE as f32)
}

/// An edge that comes in through the top at `x` adds its winding to every column on its right.
#[inline(always)]
fn enter<S: Lanes>(simd: S, cells: &mut Cells, x: i32, row: usize, winding: i32) {
    let strip = (x >> 16) as u16 as usize / S::N;
    let right = simd.unit(simd.count_from(1.0) - pixels(x & (S::N as i32 * ONE - 1)));
    let (values, at) = (cells.strip::<S>(strip), row % BAND * S::N);
    let change = simd.truncate(right * (winding * ONE) as f32);
    simd.store(values, at, simd.load(values, at) + change);
    cells.strips[strip].touched |= 1 << row;
    cells.strips[strip + 1].winding += winding;
}

/// Adds the part of an edge between two points, from the upper one down.
///
/// Every loop here ends in a branch that is hard to guess. Those depend only on integers, so the
/// processor puts a wrong guess right while it is still busy with the vectors.
#[inline(always)]
fn add_slope<S: Lanes>(
    simd: S,
    cells: &mut Cells,
    edge: &Edge,
    [start, end]: [i32; 2],
    [top, bottom]: [i32; 2],
) {
    let row_at = |y: i32| (y >> 16) as usize % BAND;
    let (run, wide, floor) = ((end - start).abs(), S::N as i32 * ONE, top.max(bottom - 1));
    // -1 for an edge that runs to the left, and otherwise 0.
    let back = (end - start) >> 31;
    let (step, mut strip) = (back | 1, ((start + back) >> 16) as u16 as usize / S::N);
    if run == 0 {
        return cells.strips[strip].touched |= row_span(row_at(top), row_at(floor) + 1);
    }
    let sign = (-edge.winding * step * ONE) as f32;
    let slope = edge.y_per_x as f32 * (1.0 / (1_u64 << 32) as f32);
    // The area of the triangle under the edge, for each square of its height.
    let wedge = edge.x_per_y.abs() as f32 * (0.5 / (1_u64 << 32) as f32) * sign;
    // How far from its start the edge comes to each column, and leaves the strip.
    let offset = strip as i32 * wide - start;
    let mut columns = simd.count_from(0.0) * step as f32 + pixels(offset * step + (back & -ONE));
    let (mut leaves, mut row) = (offset * step + (!back & wide), row_at(top));
    loop {
        let (near, far) = (
            columns.max(0.0).min(pixels(run)),
            (columns + 1.0).max(0.0).min(pixels(run)),
        );
        let high = (near * slope + pixels(top)).min(pixels(bottom));
        let low = (far * slope + pixels(top)).min(pixels(bottom));
        let width = (far - near) * sign;
        let y = top as i64 + ((leaves.min(run) as i64).saturating_mul(edge.y_per_x) >> 32);
        let y = if leaves < run {
            y.min(floor as i64) as i32
        } else {
            floor
        };
        let last = row_at((y + MARGIN).min(floor));
        cells.strips[strip].touched |= row_span(row, last + 2);
        let values = cells.strip::<S>(strip);
        let (mut square, mut covered) = (simd.float(0.0), simd.int(0));
        let mut under = simd.float(row as i32 as f32);
        while row <= last {
            under = under + 1.0;
            let height = under.max_each(high).min_each(low) - high;
            let (before, squared) = (covered, height * height);
            covered = simd.truncate((squared - square) * wedge + simd.unit(under - low) * width);
            simd.store(
                values,
                row * S::N,
                simd.load(values, row * S::N) + (covered - before),
            );
            (square, row) = (squared, row + 1);
        }
        let (at, rest) = ((last + 1) * S::N, simd.truncate(width) - covered);
        simd.store(values, at, simd.load(values, at) + rest);
        if leaves >= run {
            return;
        }
        (strip, row) = (
            strip.wrapping_add_signed(step as isize),
            row_at((y - MARGIN).max(top)),
        );
        (leaves, columns) = (leaves + wide, columns + S::N as f32);
    }
}

/// Adds a step along the top of `row` from one column to another, and down from there.
#[inline(always)]
fn add_stair<S: Lanes>(
    simd: S,
    cells: &mut Cells,
    [from, to]: [usize; 2],
    row: usize,
    winding: i32,
) {
    let (left, right) = (from.min(to), from.max(to));
    let change = simd.int((if from < to { -winding } else { winding } * ONE) as u32);
    let (mut strip, mut lanes) = (left / S::N, u64::MAX << (left % S::N));
    loop {
        let is_last = strip == right / S::N;
        lanes &= !((is_last as u64).wrapping_neg() << (right % S::N));
        let (values, change) = (
            cells.strip::<S>(strip),
            simd.mask(lanes).select(change, simd.int(0)),
        );
        simd.store(values, row * S::N, simd.load(values, row * S::N) + change);
        cells.strips[strip].touched |= 1 << row;
        if is_last {
            return;
        }
        (strip, lanes) = (strip + 1, u64::MAX);
    }
}

/// Paints the rows `first..end`, and empties the cells.
#[inline(always)]
fn paint<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    cells: &mut Cells,
    Range { start: first, end }: Range<usize>,
    crisp: bool,
) {
    let (brush, rows) = (Brush::new(command), row_span(first, end));
    let (mut index, mut winding) = (0, 0);
    for_strips!(strip in simd, command.area => {
        let marks = std::mem::take(&mut cells.strips[index]);
        let (values, edge) = (cells.strip::<S>(index), marks.touched & rows);
        (index, winding) = (index + 1, winding + marks.winding);
        // A bit for each row that starts inside the polygon, if no edge passes it.
        let mut inside = ((winding != 0) as u64) << first;
        if marks.touched != 0 {
            let mut sum = simd.int((winding * ONE) as u32);
            macro_rules! sum_to {
                ($row:ident) => {{
                    sum = sum + simd.load(values, $row * S::N);
                    simd.store(values, $row * S::N, simd.int(0));
                    inside |= ((sum[0] != 0) as u64 * 2) << $row;
                    sum
                }};
            }
            if let (true, Some(color)) = (crisp, brush.overwrite) {
                Column::new(band.pixels, band.stride, strip.x).update(simd, edge as u32, #[inline(always)] |row, below| {
                    sum_to!(row).equals(0).select(below, strip.inside.select(simd.int(color), below))
                });
            } else {
                brush.cover_in(ONE as f32, simd, band, strip, edge as u32, #[inline(always)] |row| {
                    simd.magnitude(sum_to!(row)).min(ONE as f32)
                });
            }
            simd.store(values, end * S::N, simd.int(0));
        }
        // Adding a bit to a run of bits carries it to the run's end.
        let clear = rows & !edge;
        let solid = ((clear + (inside & clear)) ^ clear) & clear;
        if solid != 0 {
            brush.fill(simd, band, strip, solid as u32);
        }
    });
    // Edges on the area's right-hand border reach one strip further.
    if std::mem::take(&mut cells.strips[index]).touched != 0 {
        cells.strip::<S>(index).fill(0);
    }
    cells.strips[index + 1] = Default::default();
}
