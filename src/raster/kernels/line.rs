//! Smooth lines, from each pixel's distance along and across them.

use fearless_simd::prelude::*;

use super::{Band, ROW, Strip, brush, for_strips, rows_between};
use crate::raster::lanes::Lanes;
use crate::raster::{Area, Command, Line};

#[inline(always)]
pub(super) fn draw<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32, line: &Line) {
    let (dx, dy) = (line.direction.x, line.direction.y);
    let reach = line.half + 0.5;
    let most = (line.half * 2.0).min(crate::math::Vec2::ONE);
    let middle = line.center.y - (band.top as f32 + 0.5);
    let center = line.center.x - 0.5;
    // The margin covers float error, so that skipping pixels never changes the picture.
    let margin = reach.y + 0.02;

    let mut area = command.area;
    if dy.abs() > 1e-3 {
        let (first, last) = (rows.trailing_zeros() as usize, rows.ilog2() as usize);
        let (per_row, spread) = (dx / dy, margin / dy.abs());
        let (a, b) = (
            (ROW[first] - middle) * per_row,
            (ROW[last] - middle) * per_row,
        );
        area = Area {
            left: area.left.max((center + a.min(b) - spread + 1.0) as u16),
            right: area.right.min((center + a.max(b) + spread + 1.0) as u16),
            ..area
        };
    }
    let (slope, half_strip) = (dy / dx, (S::N - 1) as f32 / 2.0);
    let spread = margin / dx.abs() + slope.abs() * half_strip;
    for_strips!(strip in simd, area => {
        let mut rows = rows;
        if dx.abs() > 1e-3 {
            let row = middle + (strip.x as f32 + half_strip - center) * slope;
            rows &= rows_between(row - spread, row + spread);
        }
        let offsets = simd.count_from(strip.x as f32) - center;
        let (along, across) = (offsets * dx, offsets * dy);
        brush::cover(simd, band, command, strip, rows, #[inline(always)] |row| {
            let down = simd.float(ROW[row]) - middle;
            let along = simd.float(reach.x) - (along + down * dy).abs();
            let across = simd.float(reach.y) - (across - down * dx).abs();
            along.max(0.0).min(most.x) * across.max(0.0).min(most.y)
        });
    });
}
