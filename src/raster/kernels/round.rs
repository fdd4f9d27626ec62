//! Circles, rings and round rectangles, from each pixel's distance to the edge.

use super::band::Band;
use super::brush::Brush;
use super::strip::{for_strips, rows_between};
use crate::math::Vec2;
use crate::raster::lanes::*;
use crate::raster::{BAND, Command, Round};

/// Below this many strips, sorting rows into empty, edge and solid costs more than it saves.
const SMALL: usize = 3;

/// The points within `reach` of an upright rectangle, where coverage falls to nothing.
#[derive(Clone, Copy)]
struct Outline {
    straight: Vec2,
    reach: f32,
}

impl Outline {
    #[inline(always)]
    fn new(round: &Round, half: Vec2, radius: f32) -> Self {
        let reach = if round.crisp { radius } else { radius + 0.5 };
        Self {
            straight: half - radius,
            reach,
        }
    }

    /// The squared distance past the straight part, for offsets from the centre along one axis.
    #[inline(always)]
    fn beyond<S: Lanes>(offsets: S::Floats, straight: f32) -> S::Floats {
        let beyond = (offsets.abs() - straight).max(0.0);
        beyond * beyond
    }

    /// [`Self::beyond`] for each row of a band whose centre is at row `middle`.
    #[inline(always)]
    fn rows_beyond<S: Lanes>(self, simd: S, middle: f32, table: &mut [f32; BAND]) {
        let mut row = 0;
        while row < BAND {
            Self::beyond::<S>(simd.count_from(row as f32) - middle, self.straight.y)
                .store_slice(&mut table[row..row + S::N]);
            row += S::N;
        }
    }

    /// The rows that are at least `depth` inside, in the column `offset` from the centre.
    #[inline(always)]
    fn rows(self, middle: f32, offset: f32, depth: f32) -> u32 {
        let (beyond, reach) = ((offset - self.straight.x).max(0.0), self.reach - depth);
        if beyond >= reach {
            return 0;
        }
        let half = self.straight.y + ((reach - beyond) * (reach + beyond)).sqrt();
        rows_between(middle - half, middle + half)
    }
}

/// Covers the float error of the largest shape that comes here.
const MARGIN: f32 = 0.01;

/// For each column of the strip at `x`, rows that a filled shape wholly covers.
#[inline(always)]
pub(super) fn solid_rows<S: Lanes>(simd: S, round: &Round, top: usize, x: usize) -> S::Ints {
    let Outline { straight, reach } = Outline::new(round, round.half, round.radius);
    let depth = (reach - 1.0 - MARGIN).max(0.0);
    let offsets = simd.count_from(x as i32 as f32 + 0.5) - round.center.x;
    let room = simd.float(depth * depth) - Outline::beyond::<S>(offsets, straight.x);
    let half = simd
        .float(0.0)
        .less_than(room)
        .select_floats(room.sqrt() + straight.y, simd.float(0.0));
    let middle = simd.float(round.center.y - top as i32 as f32 + 0.5);
    let (start, end) = (
        simd.truncate((middle - half).max(0.0)),
        simd.truncate((middle + half).max(0.0)),
    );
    let rows = (simd.int(u32::MAX) << start) & (simd.int(u32::MAX) >> (simd.int(32) - end.min(32)));
    start.less_than(end.min(32)).select(rows, simd.int(0))
}

#[inline(always)]
pub(super) fn draw<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    rows: u32,
    round: &Round,
) {
    if round.crisp || round.is_hollow() {
        draw_apart::<S, true>(simd, band, command, rows, round);
    } else {
        draw_apart::<S, false>(simd, band, command, rows, round);
    }
}

#[inline(never)]
fn draw_apart<S: Lanes, const ANY: bool>(
    simd: S,
    band: &mut Band,
    command: &Command,
    rows: u32,
    round: &Round,
) {
    simd.vectorize(
        #[inline(always)]
        move || draw_with::<S, ANY>(simd, band, command, rows, round),
    );
}

/// Without `ANY` the shape must be smooth and filled.
#[inline(always)]
fn draw_with<S: Lanes, const ANY: bool>(
    simd: S,
    band: &mut Band,
    command: &Command,
    rows: u32,
    round: &Round,
) {
    let brush = Brush::new(command);
    let outer = Outline::new(round, round.half, round.radius);
    let half = round.half - round.width;
    let hollow = ANY && round.is_hollow();
    let radius = (round.radius - round.width)
        .max(0.5)
        .min(half.min_element());
    let inner = Outline::new(round, half, radius);
    let sharpness = if ANY && round.crisp { 1e30 } else { 1.0 };

    let middle = round.center.y - (band.top as i32 as f32 + 0.5);
    let (mut outer_rows, mut inner_rows) = ([0.0; BAND], [0.0; BAND]);
    outer.rows_beyond(simd, middle, &mut outer_rows);
    if hollow {
        inner.rows_beyond(simd, middle, &mut inner_rows);
    }
    for_strips!(strip in simd, command.area => {
        let mut edge = rows;
        if command.area.width() >= SMALL * S::N {
            let left = strip.x as i32 as f32 + 0.5 - round.center.x;
            let right = left + (S::N - 1) as f32;
            let (near, far) = (left.max(-right).max(0.0), right.max(-left));
            edge &= outer.rows(middle, near, -MARGIN);
            let mut solid = edge & outer.rows(middle, far, 1.0 + MARGIN);
            if hollow {
                solid &= !inner.rows(middle, near, -MARGIN);
                edge &= !inner.rows(middle, far, 1.0 + MARGIN);
            }
            if solid != 0 {
                brush.fill(simd, band, strip, solid);
                edge &= !solid;
            }
        }
        let offsets = simd.count_from(strip.x as i32 as f32 + 0.5) - round.center.x;
        let outer_columns = Outline::beyond::<S>(offsets, outer.straight.x);
        let inner_columns = Outline::beyond::<S>(offsets, inner.straight.x);
        brush.cover(simd, band, strip, edge, #[inline(always)] |row| {
            let depth = simd.float(outer.reach) - (outer_columns + outer_rows[row]).sqrt();
            let mut coverage = simd.unit(depth * sharpness);
            if hollow {
                let depth = simd.float(inner.reach) - (inner_columns + inner_rows[row]).sqrt();
                coverage = (coverage - simd.unit(depth * sharpness)).max(0.0);
            }
            coverage
        });
    });
}
