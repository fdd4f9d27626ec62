//! Images that are scaled or turned.

use fearless_simd::prelude::*;

use super::{Band, ROW, Strip, blit, brush, for_strips, rows_between};
use crate::math::{Vec2, vec2};
use crate::raster::lanes::Lanes;
use crate::raster::{Command, Sample};

#[inline(always)]
pub(super) fn draw<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    rows: u32,
    sample: &Sample,
) {
    let Sample {
        region,
        per_x,
        per_y,
        smooth,
        upright,
        ..
    } = *sample;
    let bitmap = &*band.list.bitmaps[sample.bitmap as usize];
    let source = &bitmap.padded[region.top as usize * bitmap.width + region.left as usize..];
    let stride = bitmap.width as u32;
    let size = vec2(region.width() as f32, region.height() as f32);
    let (half, last) = (size / 2.0, size - 1.0);
    // The image's pixels in one canvas pixel, at right angles to each pair of edges.
    let density = (per_x * per_x + per_y * per_y).map(f32::sqrt);
    // A hard edge reaches a little further, so that turned neighbours leave no pinholes.
    let reach = half + density * if smooth { 0.5 } else { 0.002 };
    let sharpness = density.recip();
    let top = band.top as f32 - sample.anchor.y;
    let half_strip = (S::N - 1) as f32 / 2.0;
    let spread = reach + density * 0.02 + per_x.abs() * half_strip;
    let opacity = (!smooth || upright && sample.opacity.is_opaque()).then_some(sample.opacity);

    for_strips!(strip in simd, command.area => {
        let left = strip.x as f32 - sample.anchor.x;
        let mut rows = rows;
        if !upright {
            let middle = sample.origin - half + per_x * (left + half_strip) + per_y * top;
            rows &= rows_within(middle, per_y, spread);
        }
        let columns = simd.count_from(left);
        let (u, v) = (columns * per_x.x + sample.origin.x, columns * per_x.y + sample.origin.y);
        blit::lay(simd, band, command, opacity, strip.x, rows, #[inline(always)] |row| {
            let down = simd.float(ROW[row]) + top;
            let (u, v) = (u + down * per_y.x, v + down * per_y.y);
            let depth_u = simd.float(reach.x) - (u - half.x).abs();
            let depth_v = simd.float(reach.y) - (v - half.y).abs();
            let mut inside = strip.inside;
            if !upright {
                inside &= depth_u.min(depth_v).simd_gt(0.0);
            }
            let shift = if smooth { 0.5 } else { 0.0 };
            let (u, v) = ((u - shift).max(0.0).min(last.x), (v - shift).max(0.0).min(last.y));
            let (x, y) = (simd.truncate(u), simd.truncate(v));
            let at = y * stride + x;
            let mut pixels = simd.gather(source, at);
            if smooth {
                let right = simd.twice(simd.truncate((u - u.trunc()) * 255.0 + brush::ROUND));
                let lower = simd.twice(simd.truncate((v - v.trunc()) * 255.0 + brush::ROUND));
                // Past the region's last row or column the share is zero.
                let below = (y + 1).min(last.y as u32) * stride + x;
                let upper_row = simd.mix(pixels, simd.gather(source, at + 1), right);
                let lower_row = simd.mix(simd.gather(source, below), simd.gather(source, below + 1), right);
                pixels = simd.mix(upper_row, lower_row, lower);
                if !upright {
                    let coverage = simd.unit(depth_u * sharpness.x) * simd.unit(depth_v * sharpness.y);
                    pixels = simd.scale(pixels, simd.twice(simd.truncate(coverage * 255.0 + brush::ROUND)));
                }
            }
            (pixels, inside)
        });
    });
}

/// The rows at which `start + row * step` is within `spread` of zero on both axes.
#[inline(always)]
fn rows_within(start: Vec2, step: Vec2, spread: Vec2) -> u32 {
    let (a, b) = ((-spread - start) / step, (spread - start) / step);
    rows_between(a.min(b).max_element(), a.max(b).min_element())
}
