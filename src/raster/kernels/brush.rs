//! Putting colour on a strip, given how much of each pixel is covered.
//!
//! One colour laid on top is the common case, and is fused with each kernel's loop. Gradients and
//! the other blend modes go through a [`Stage`], so that their code exists once.

use fearless_simd::prelude::*;

use super::{Band, ROW, Strip, for_rows};
use crate::raster::lanes::{Lanes, Level, dispatch};
use crate::raster::{BAND, Blend, Command, SLACK, pixel};

/// Added before truncating. Just over a half, so that a pixel that is exactly half covered
/// rounds the same way on both sides of a shape whatever the float error.
pub(super) const ROUND: f32 = 0.51;

/// One strip's coverage, from 0 to 255, and its premultiplied colours.
#[repr(align(64))]
pub(super) struct Stage {
    pub cover: [[u32; SLACK]; BAND],
    pub source: [[u32; SLACK]; BAND],
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            cover: [[0; SLACK]; BAND],
            source: [[0; SLACK]; BAND],
        }
    }
}

#[inline(always)]
pub(super) fn is_plain(command: &Command) -> bool {
    matches!(command.blend, Blend::Alpha) && command.ramp == 0
}

/// Paints `rows` of a strip, each pixel as much as `coverage(row)` says, from 0 to 1.
#[inline(always)]
pub(super) fn cover<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    strip: Strip<S>,
    rows: u32,
    mut coverage: impl FnMut(usize) -> S::f32s,
) {
    let plain = is_plain(command);
    let alpha = if plain {
        (command.color >> 24) as f32
    } else {
        255.0
    };
    let alpha = strip.inside.select(simd.float(alpha), simd.float(0.0));
    let color = simd.int(command.color | 0xff00_0000);
    let (pixels, stride) = (&mut *band.pixels, band.stride);
    for_rows!(row in rows => {
        let amount = simd.truncate(coverage(row) * alpha + ROUND);
        if plain {
            let at = row * stride + strip.x;
            simd.store(pixels, at, simd.mix(simd.load(pixels, at), color, simd.twice(amount)));
        } else {
            simd.store(&mut band.scratch.stage.cover[row], 0, amount);
        }
    });
    if !plain {
        paint_staged(simd, band, command, strip.x, rows);
    }
}

/// Paints `rows` of a strip that are wholly covered.
#[inline(always)]
pub(super) fn fill<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    strip: Strip<S>,
    rows: u32,
) {
    let (pixels, stride) = (&mut *band.pixels, band.stride);
    if let (Some(color), 0) = (pixel::overwrite(command.color, command.blend), command.ramp) {
        if strip.whole {
            let colors = &[color; SLACK][..S::N];
            for_rows!(row in rows => {
                let at = row * stride + strip.x;
                pixels[at..at + S::N].copy_from_slice(colors);
            });
        } else {
            let color = simd.int(color);
            for_rows!(row in rows => {
                let at = row * stride + strip.x;
                simd.store(pixels, at, strip.inside.select(color, simd.load(pixels, at)));
            });
        }
    } else if is_plain(command) {
        let amount = simd.twice(
            strip
                .inside
                .select(simd.int(command.color >> 24), simd.int(0)),
        );
        let (even, odd) = simd.split(simd.int(command.color | 0xff00_0000));
        let (even, odd, rest) = (even * amount + 128, odd * amount + 128, amount ^ 255);
        for_rows!(row in rows => {
            let at = row * stride + strip.x;
            let below = simd.split(simd.load(pixels, at));
            simd.store(pixels, at, simd.join(below.0 * rest + even, below.1 * rest + odd));
        });
    } else {
        let amount = strip.inside.select(simd.int(255), simd.int(0));
        for_rows!(row in rows => simd.store(&mut band.scratch.stage.cover[row], 0, amount));
        paint_staged(simd, band, command, strip.x, rows);
    }
}

/// Blends the command's colour or gradient through the staged coverage.
#[inline(never)]
fn paint_staged<S: Lanes>(simd: S, band: &mut Band, command: &Command, x: usize, rows: u32) {
    simd.vectorize(
        #[inline(always)]
        || {
            let source = &mut band.scratch.stage.source;
            if command.ramp == 0 {
                let color = simd.int(pixel::premultiply_bits(command.color));
                for_rows!(row in rows => simd.store(&mut source[row], 0, color));
                return;
            }
            let ramp = &band.list.ramps[command.ramp as usize - 1];
            let (from, to) = (simd.int(ramp.colors[0]), simd.int(ramp.colors[1]));
            let across = simd.count_from(x as f32 + 0.5) - ramp.origin.x;
            let top = band.top as f32 + 0.5 - ramp.origin.y;
            for_rows!(row in rows => {
                let down = top + ROW[row];
                let mut along = across * ramp.per_x.x + down * ramp.per_y.x;
                if ramp.radial {
                    let other = across * ramp.per_x.y + down * ramp.per_y.y;
                    along = (along * along + other * other).sqrt();
                }
                let amount = simd.truncate(simd.unit(along) * 255.0 + ROUND);
                simd.store(&mut source[row], 0, simd.mix(from, to, simd.twice(amount)));
            });
        },
    );
    blend_staged(simd, band, command.blend, x, rows);
}

/// Blends the staged colours through the staged coverage.
#[inline(never)]
pub(super) fn blend_staged<S: Lanes>(simd: S, band: &mut Band, blend: Blend, x: usize, rows: u32) {
    let (pixels, stride, stage) = (&mut *band.pixels, band.stride, &band.scratch.stage);
    simd.vectorize(
        #[inline(always)]
        move || {
            for_rows!(row in rows => {
                let at = row * stride + x;
                let below = simd.load(pixels, at);
                let source = simd.load(&stage.source[row], 0);
                let cover = simd.twice(simd.load(&stage.cover[row], 0));
                let result = combine(simd, blend, below, source, cover);
                simd.store(pixels, at, result);
            });
        },
    );
}

#[inline(always)]
fn combine<S: Lanes>(
    simd: S,
    blend: Blend,
    below: S::u32s,
    source: S::u32s,
    cover: S::u16s,
) -> S::u32s {
    let above = simd.scale(source, cover);
    match blend {
        Blend::Alpha => simd.over(below, above),
        Blend::Add => simd.add(below, above),
        Blend::Replace => simd.mix(below, source, cover),
        Blend::Multiply => {
            let (a, b) = (simd.split(above), simd.split(below));
            let (not_a, not_b) = (simd.alpha(above) ^ 255, simd.alpha(below) ^ 255);
            simd.join(
                b.0 * (a.0 + not_a) + a.0 * not_b + 128,
                b.1 * (a.1 + not_a) + a.1 * not_b + 128,
            )
        }
    }
}

/// Blends a straight colour onto each pixel.
pub(crate) fn blend_run(level: Level, pixels: &mut [u32], colors: &[u32], blend: Blend) {
    let (mut all, mut x) = (u32::MAX, 0);
    while x < colors.len() {
        all &= colors[x];
        x += 1;
    }
    if pixel::overwrite(all, blend).is_some() && all >= 0xff00_0000 {
        return pixels.copy_from_slice(colors);
    }
    dispatch!(level, simd => simd.vectorize(#[inline(always)] || blend_run_with(simd, pixels, colors, blend)));
}

#[inline(always)]
fn blend_run_with<S: Lanes>(simd: S, pixels: &mut [u32], colors: &[u32], blend: Blend) {
    for (pixels, colors) in pixels.chunks_mut(S::N).zip(colors.chunks(S::N)) {
        let (mut below, mut color) = (simd.int(0), simd.int(0));
        below.as_mut_slice()[..pixels.len()].copy_from_slice(pixels);
        color.as_mut_slice()[..colors.len()].copy_from_slice(colors);
        let (opaque, alpha) = (color | 0xff00_0000, simd.alpha(color));
        let result = match blend {
            Blend::Alpha => simd.mix(below, opaque, alpha),
            _ => combine(
                simd,
                blend,
                below,
                simd.scale(opaque, alpha),
                simd.twice(simd.int(255)),
            ),
        };
        pixels.copy_from_slice(&result.as_slice()[..pixels.len()]);
    }
}
