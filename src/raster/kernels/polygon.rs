//! Polygons, by the exact area that they cover of each pixel.
//!
//! Going down a column, coverage changes only where an edge crosses it. So each edge adds its
//! changes to the cells that it passes, a strip at a time, and a sum down the strip gives the
//! coverage. The rows that no edge passes are wholly inside or wholly outside. Integers keep the
//! sums exact in any order.

use super::band::{Band, Cells};
use super::brush::Brush;
use super::strip::{ROW, for_strips, row_span};
use crate::raster::lanes::*;
use crate::raster::{BAND, Command, Edge};

/// A whole pixel, of length or of area.
const ONE: i32 = 1 << 16;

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
        || paint(simd, band, command, &mut cells, first, end),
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
        let slope = (edge.x_bottom - edge.x_top) as f64 / (bottom - top).max(1) as f64;
        let (y_start, y_end) = (top.max(self.top), bottom.min(self.bottom));
        // Each end is found from its own side, so that one which is not cut off stays exact.
        let x_start = edge.x_top + ((y_start - top) as f64 * slope) as i32;
        let x_end = edge.x_bottom - ((bottom - y_end) as f64 * slope) as i32;
        let (row, winding) = (self.top as usize >> 16, edge.winding);
        let entering = if top <= self.top { winding } else { 0 };
        if !crisp {
            let pixels = |fixed: i32| fixed as f32 * (1.0 / ONE as f32);
            enter(simd, cells, pixels(x_start), row, entering);
            let (start, end) = ([x_start, y_start].map(pixels), [x_end, y_end].map(pixels));
            return add_slope(simd, cells, start, end, winding);
        }
        // A crisp edge is a staircase, between the pixel centres on its left and those on its right.
        let column = |x: i32| (x + ONE / 2) as usize >> 16;
        let (mut x, mut y) = (column(x_start), ((y_start + ONE / 2 - 1) & -ONE) + ONE / 2);
        enter(simd, cells, x as f32, row, entering);
        while y < y_end {
            let next = column(edge.x_top + ((y - top) as f64 * slope).floor() as i32);
            add_stair::<S>(cells, [x, next], y as usize >> 16, winding);
            (x, y) = (next, y + ONE);
        }
        add_stair::<S>(cells, [x, column(x_end)], y as usize >> 16, winding);
    }
}

/// An edge that comes in through the top at `x` adds its winding to every column on its right.
#[inline(always)]
fn enter<S: Lanes>(simd: S, cells: &mut Cells, x: f32, row: usize, winding: i32) {
    let strip = x as u32 as usize / S::N;
    let right = simd.unit(simd.count_from((strip * S::N + 1) as i32 as f32) - x);
    let (values, at) = (cells.strip::<S>(strip), row * S::N);
    let change = simd.truncate(right * (winding * ONE) as f32);
    simd.store(values, at, simd.load(values, at) + change);
    cells.strips[strip].touched |= (winding as u64 & 1) << row;
    cells.strips[strip + 1].winding += winding;
}

/// Adds an edge from its upper end to its lower one, in pixels.
#[inline(always)]
fn add_slope<S: Lanes>(simd: S, cells: &mut Cells, upper: [f32; 2], lower: [f32; 2], winding: i32) {
    let ([left, y_left], [right, y_right], sign) = if upper[0] < lower[0] {
        (upper, lower, -winding)
    } else {
        (lower, upper, winding)
    };
    let (top, bottom) = (upper[1], lower[1]);
    let row_at = |y: f32| (y as u32 as usize).min(BAND - 1);
    let mut strip = left as u32 as usize / S::N;
    if left == right {
        return cells.strips[strip].touched |= row_span(row_at(top), row_at(bottom) + 1);
    }
    let (slope, sign) = ((y_right - y_left) / (right - left), (sign * ONE) as f32);
    // The area of the triangle under the edge, for each square of its height.
    let wedge = if slope == 0.0 {
        0.0
    } else {
        0.5 * sign / slope.abs()
    };
    let (mut x, mut y) = ((strip * S::N) as i32 as f32, y_left);
    while x < right {
        let columns = simd.count_from(x);
        let (from, to) = (
            columns.max(left).min(right),
            (columns + 1.0).max(left).min(right),
        );
        let (a, b) = ((from - left) * slope + y_left, (to - left) * slope + y_left);
        let (high, low) = (
            a.min_each(b).max(top).min(bottom),
            a.max_each(b).max(top).min(bottom),
        );
        let width = (to - from) * sign;
        x += S::N as f32;
        let next = (if x < right { x } else { right } - left) * slope + y_left;
        let next = if next < top {
            top
        } else if next < bottom {
            next
        } else {
            bottom
        };
        let (mut row, last) = if y < next {
            (row_at(y), row_at(next))
        } else {
            (row_at(next), row_at(y))
        };
        cells.strips[strip].touched |= row_span(row, last + 2);
        let values = cells.strip::<S>(strip);
        let (mut square, mut covered) = (simd.float(0.0), simd.int(0));
        while row <= last {
            let floor = simd.float(ROW[row % BAND] + 1.0);
            let height = floor.max_each(high).min_each(low) - high;
            let (before, squared) = (covered, height * height);
            covered = simd.truncate((squared - square) * wedge + simd.unit(floor - low) * width);
            simd.store(
                values,
                row * S::N,
                simd.load(values, row * S::N) + (covered - before),
            );
            (square, row) = (squared, row + 1);
        }
        let rest = simd.truncate(width) - covered;
        simd.store(values, row * S::N, simd.load(values, row * S::N) + rest);
        (strip, y) = (strip + 1, next);
    }
}

/// Adds a step along the top of `row` from one column to another, and down from there.
#[inline(always)]
fn add_stair<S: Lanes>(cells: &mut Cells, [from, to]: [usize; 2], row: usize, winding: i32) {
    let (mut x, end, sign) = if from < to {
        (from, to, -winding)
    } else {
        (to, from, winding)
    };
    while x < end {
        let value = &mut cells.strip::<S>(x / S::N)[row * S::N + x % S::N];
        *value = value.wrapping_add((sign * ONE) as u32);
        cells.strips[x / S::N].touched |= 1 << row;
        x += 1;
    }
    cells.strips[to / S::N].touched |= 1 << row;
}

/// Paints the rows `first..end`, and empties the cells.
#[inline(always)]
fn paint<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    cells: &mut Cells,
    first: usize,
    end: usize,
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
            brush.cover(simd, band, strip, edge as u32, #[inline(always)] |row| {
                sum = sum + simd.load(values, row * S::N);
                simd.store(values, row * S::N, simd.int(0));
                inside |= ((sum[0] != 0) as u64 * 2) << row;
                (simd.magnitude(sum) * (1.0 / ONE as f32)).min(1.0)
            });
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
