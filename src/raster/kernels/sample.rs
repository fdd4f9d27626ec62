//! Images that are scaled or turned.

use super::band::Band;
use super::blit::Layer;
use super::brush;
use super::strip::{Column, Parallelogram, for_rows, for_strips};
use crate::math::{Vec2, vec2};
use crate::raster::lanes::*;
use crate::raster::{BAND, Blend, Command, Sample, pixel};

/// An index that gives the bitmap's last spare pixel, which is transparent.
const OUTSIDE: u32 = u32::MAX;

#[inline(always)]
pub(super) fn draw<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    rows: u32,
    sample: &Sample,
) {
    let enlarged = sample.upright && sample.per_x.y == 0.0 && sample.per_x.x.abs() < 0.93;
    match (enlarged, sample.smooth) {
        (true, true) => draw_enlarged_smoothly(simd, band, command, rows, sample),
        (true, false) => draw_enlarged(simd, band, command, rows, sample),
        (false, true) => draw_turned::<S, true>(simd, band, command, rows, sample),
        (false, false) => draw_turned::<S, false>(simd, band, command, rows, sample),
    }
}

/// The bitmap from the region's top left on, its width, and the region's size.
#[inline(always)]
fn source<'a>(band: &Band<'a>, sample: &Sample) -> (&'a [u32], u32, Vec2) {
    let (bitmap, region) = (&*band.list.bitmaps[sample.bitmap as usize], sample.region);
    let size = vec2(region.width() as i32 as f32, region.height() as i32 as f32);
    (
        &bitmap.padded[region.top as usize * bitmap.width + region.left as usize..],
        bitmap.width as u32,
        size,
    )
}

/// All that a strip shows of a row fits one vector, so it is one load and one shuffle.
#[inline(never)]
fn draw_enlarged<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    rows: u32,
    sample: &Sample,
) {
    simd.vectorize(#[inline(always)] move || {
        let ((pixels, stride, size), layer) = (source(band, sample), Layer::new(command));
        let is_stencil = sample.opacity.is_cut_out() && layer.is_plain();
        let (mut starts, mut row) = ([0; BAND], 0);
        while row < BAND {
            let down = simd.count_from((band.top + row) as i32 as f32 - sample.anchor.y);
            let y = (down * sample.per_y.y + sample.origin.y).max(0.0).min(size.y - 1.0);
            simd.store(&mut starts, row, simd.truncate(y) * stride);
            row += S::N;
        }
        for_strips!(strip in simd, command.area => {
            let across = simd.count_from(strip.x as i32 as f32 - sample.anchor.x);
            let x = simd.truncate((across * sample.per_x.x + sample.origin.x).max(0.0).min(size.x - 1.0));
            let first = x[0].min(x[S::N - 1]);
            let (pixels, picks) = (&pixels[first as usize..], x - first);
            if is_stencil {
                Column::new(band.pixels, band.stride, strip.x).update(simd, rows, #[inline(always)] |row, below| {
                    let above = strip.inside.select(simd.pick(&pixels[starts[row] as usize..], picks), simd.int(0));
                    above.equals(0).select(below, above)
                });
            } else {
                layer.lay(simd, band, strip, rows, #[inline(always)] |row| simd.pick(&pixels[starts[row] as usize..], picks));
            }
        });
    });
}

/// As [`draw_enlarged`]. Each row of the image is mixed across once, for all the rows that show it.
#[inline(never)]
fn draw_enlarged_smoothly<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    rows: u32,
    sample: &Sample,
) {
    simd.vectorize(#[inline(always)] move || {
        let ((pixels, stride, size), layer) = (source(band, sample), Layer::new(command));
        let (mut lines, mut shares, mut row) = ([0; BAND], [0; BAND], 0);
        while row < BAND {
            let down = simd.count_from((band.top + row) as i32 as f32 - sample.anchor.y);
            let (line, share) = between(simd, down * sample.per_y.y + sample.origin.y, size.y);
            simd.store(&mut lines, row, line);
            simd.store(&mut shares, row, share);
            row += S::N;
        }
        let last = size.y as u32 - 1;
        for_strips!(strip in simd, command.area => {
            let across = simd.count_from(strip.x as i32 as f32 - sample.anchor.x);
            let (x, share) = between(simd, across * sample.per_x.x + sample.origin.x, size.x);
            let first = x[0].min(x[S::N - 1]);
            let across = (&pixels[first as usize..], x - first, simd.amounts(share));
            let (mut held, mut upper, mut lower) = (u32::MAX - 1, x, x);
            layer.lay(simd, band, strip, rows, #[inline(always)] |row| {
                let line = lines[row];
                if line != held {
                    upper = if line == held + 1 { lower } else { mix_across(simd, across, line * stride) };
                    (held, lower) = (line, mix_across(simd, across, last.min(line + 1) * stride));
                }
                simd.mix(upper, lower, simd.amounts(simd.int(shares[row])))
            });
        });
    });
}

/// The pixel whose centre is at or before `at` on a side of `len`, and the next one's 255ths.
#[inline(always)]
fn between<S: Lanes>(simd: S, at: S::Floats, len: f32) -> (S::Ints, S::Ints) {
    let at = (at - 0.5).max(0.0).min(len - 1.0);
    let pixel = simd.truncate(at);
    (
        pixel,
        simd.truncate((at - simd.magnitude(pixel)) * 255.0 + 0.5),
    )
}

#[inline(always)]
fn mix_across<S: Lanes>(
    simd: S,
    (pixels, picks, shares): (&[u32], S::Ints, S::Amounts),
    start: u32,
) -> S::Ints {
    let row = &pixels[start as usize..];
    simd.mix(simd.pick(row, picks), simd.pick(&row[1..], picks), shares)
}

#[inline(never)]
fn draw_turned<S: Lanes, const SMOOTH: bool>(
    simd: S,
    band: &mut Band,
    command: &Command,
    rows: u32,
    sample: &Sample,
) {
    simd.vectorize(#[inline(always)] move || {
        let Sample { per_x, per_y, sharpness, .. } = *sample;
        let (pixels, stride, size) = source(band, sample);
        let origin = sample.origin + per_y * (band.top as i32 as f32 - sample.anchor.y);
        let half = size / 2.0;
        let bounds = Parallelogram { anchor: sample.anchor.x, origin: origin - half, per_x, per_y, reach: half + sample.margin };
        let (mut row_u, mut row_v, mut row) = ([0.0; BAND], [0.0; BAND], 0);
        while row < BAND {
            let down = simd.count_from(row as f32);
            (down * per_y.x + origin.x).store_slice(&mut row_u[row..row + S::N]);
            (down * per_y.y + origin.y).store_slice(&mut row_v[row..row + S::N]);
            row += S::N;
        }
        for_strips!(strip in simd, bounds.columns(command.area, rows) => {
            let (left, rows) = (strip.x as i32 as f32 - sample.anchor.x, rows & bounds.rows::<S>(strip.x));
            let (across, taps) = (simd.count_from(left), &mut band.scratch.taps);
            let (u, v) = (across * per_x.x, across * per_x.y);
            if SMOOTH {
                let (reach, last) = (half * sharpness + 0.5, size - 1.0);
                let most = strip.inside.select_floats(simd.float(255.0), simd.float(0.0));
                for_rows!(row in rows => {
                    let (u, v) = (u + row_u[row], v + row_v[row]);
                    let cover_u = simd.float(reach.x) - (u - half.x).abs() * sharpness.x;
                    let cover_v = simd.float(reach.y) - (v - half.y).abs() * sharpness.y;
                    let cover = if sample.upright { most } else { simd.unit(cover_u) * simd.unit(cover_v) * most };
                    // In 256ths of a pixel, from the first pixel's centre.
                    let u = simd.truncate((u * 256.0 - 127.5).max(0.0).min(last.x * 256.0));
                    let v = simd.truncate((v * 256.0 - 127.5).max(0.0).min(last.y * 256.0));
                    let shares = (u & 255) | ((v & 255) << 8) | (simd.truncate(cover + brush::ROUND) << 24);
                    simd.store(&mut taps.index[row], 0, (v >> 8) * stride + (u >> 8));
                    simd.store(&mut taps.shares[row], 0, shares);
                });
            } else {
                let width = strip.inside.select(simd.int(size.x.to_bits()), simd.int(0));
                for_rows!(row in rows => {
                    let (u, v) = (u + row_u[row], v + row_v[row]);
                    // As bits, a negative float is greater than any positive one.
                    let inside = u.to_bits().less_than(width) & v.to_bits().less_than(simd.int(size.y.to_bits()));
                    let index = simd.truncate(v) * stride + simd.truncate(u);
                    simd.store(&mut taps.index[row], 0, inside.select(index, simd.int(OUTSIDE)));
                });
            }
            lay::<S, SMOOTH>(simd, band, command, strip.x, rows, pixels, stride as usize);
        });
    });
}

/// Looks up a strip's taps and blends them onto the band.
#[inline(always)]
fn lay<S: Lanes, const SMOOTH: bool>(
    simd: S,
    band: &mut Band,
    command: &Command,
    x: usize,
    rows: u32,
    pixels: &[u32],
    stride: usize,
) {
    let (plain, tint) = (
        matches!(command.blend, Blend::Alpha),
        pixel::premultiply_bits(command.color),
    );
    let (taps, stage) = (&band.scratch.taps, &mut band.scratch.stage);
    let mut column = Column::new(band.pixels, band.stride, x);
    if !SMOOTH && plain && tint == u32::MAX {
        return column.update(
            simd,
            rows,
            #[inline(always)]
            |row, below| simd.over(below, simd.gather(pixels, &taps.index[row])),
        );
    }
    // Below the bitmap's last row, where the share is zero, any pixels will do.
    let lower = pixels
        .get(stride..)
        .filter(|lower| lower.len() > 1)
        .unwrap_or(pixels);
    for_rows!(row in rows => {
        let index = &taps.index[row];
        let (mut above, cover): (S::Ints, _) = if SMOOTH {
            let shares = simd.load(&taps.shares[row], 0);
            let (upper, lower) = (simd.gather_pairs(pixels, index), simd.gather_pairs(lower, index));
            (simd.bilinear(upper, lower, shares), shares)
        } else {
            let outside = simd.load(index, 0).equals(OUTSIDE);
            (simd.gather(pixels, index), outside.select(simd.int(0), simd.int(u32::MAX)))
        };
        if tint != u32::MAX {
            above = simd.multiply(above, simd.int(tint));
        }
        if plain {
            let below = column.row(row, S::N);
            let above = if SMOOTH { simd.scale(above, simd.alpha(cover)) } else { above };
            simd.store(below, 0, simd.over(simd.load(below, 0), above));
        } else {
            simd.store(&mut stage.source[row], 0, above);
            simd.store(&mut stage.cover[row], 0, cover);
        }
    });
    if !plain {
        brush::blend_staged(simd, band, command.blend, x, rows);
    }
}
