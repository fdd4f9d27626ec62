//! Smooth lines, from each pixel's distance along and across them.

use super::band::Band;
use super::brush::Brush;
use super::strip::{ROW, for_strips, rows_between};
use crate::math::Vec2;
use crate::raster::lanes::*;
use crate::raster::{Area, Command, Line};

#[inline(never)]
pub(super) fn draw<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32, line: &Line) {
    simd.vectorize(
        #[inline(always)]
        move || draw_with(simd, band, command, rows, line),
    );
}

#[inline(always)]
fn draw_with<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32, line: &Line) {
    let (dx, dy) = (line.direction.x, line.direction.y);
    let (reach, most) = (line.half + 0.5, (line.half * 2.0).min(Vec2::ONE));
    let middle = line.center.y - (band.top as i32 as f32 + 0.5);
    let center = line.center.x - 0.5;
    // The margin covers float error, so that skipping pixels never changes the picture.
    let margin = reach.y + 0.02;

    let (mut area, brush) = (command.area, Brush::new(command));
    if dy.abs() > 1e-3 {
        let (first, last) = (rows.trailing_zeros() as usize, rows.ilog2() as usize);
        let (per_row, spread) = (dx / dy, margin / dy.abs());
        let (a, b) = (
            (ROW[first] - middle) * per_row,
            (ROW[last] - middle) * per_row,
        );
        let (a, b) = if a < b { (a, b) } else { (b, a) };
        area = Area {
            left: area.left.max((center + a - spread + 1.0) as u16),
            right: area.right.min((center + b + spread + 1.0) as u16),
            ..area
        };
    }
    let (slope, half_strip) = (dy / dx, (S::N - 1) as f32 / 2.0);
    let spread = margin / dx.abs() + slope.abs() * half_strip;
    for_strips!(strip in simd, area => {
        let (x, mut rows) = (strip.x as i32 as f32, rows);
        if dx.abs() > 1e-3 {
            let row = middle + (x + half_strip - center) * slope;
            rows &= rows_between(row - spread, row + spread);
        }
        let offsets = simd.count_from(x) - center;
        let (along, across) = (offsets * dx - middle * dy, offsets * dy + middle * dx);
        brush.cover(simd, band, strip, rows, #[inline(always)] |row| {
            let down = simd.float(ROW[row]);
            let along = simd.float(reach.x) - (along + down * dy).abs();
            let across = simd.float(reach.y) - (across - down * dx).abs();
            along.max(0.0).min(most.x) * across.max(0.0).min(most.y)
        });
    });
}
