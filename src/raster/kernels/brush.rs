//! Putting colour on a strip, given how much of each pixel is covered.
//!
//! One colour laid on top is the common case, and is fused with each kernel's loop. Gradients and
//! the other blend modes go through a stage, so that their code exists once.

use super::band::Band;
use super::strip::{Column, ROW, Strip, for_rows};
use crate::raster::lanes::*;
use crate::raster::{Blend, Command, SLACK, pixel};

/// Added before truncating. Just over a half, so that a pixel that is exactly half covered
/// rounds the same way on both sides of a shape whatever the float error.
pub(super) const ROUND: f32 = 0.51;

/// A shape's paint, sorted by the quickest way to apply it.
#[derive(Clone, Copy)]
pub(super) struct Brush<'a> {
    command: &'a Command,
    /// What it leaves in a wholly covered pixel, if that is always the same.
    pub overwrite: Option<u32>,
    plain: bool,
    /// The straight colour for the fused loops. Staged paint has them draw coverage in white.
    color: u32,
}

impl<'a> Brush<'a> {
    #[inline(always)]
    pub fn new(command: &'a Command) -> Self {
        let flat = command.ramp == 0;
        let plain = flat && matches!(command.blend, Blend::Alpha);
        Self {
            command,
            overwrite: if flat {
                pixel::overwrite(command.color, command.blend)
            } else {
                None
            },
            plain,
            color: if plain { command.color } else { u32::MAX },
        }
    }

    /// Paints `rows` of a strip, each pixel as much as `coverage(row)` says, from 0 to 1.
    #[inline(always)]
    pub fn cover<S: Lanes>(
        self,
        simd: S,
        band: &mut Band,
        strip: Strip<S>,
        rows: u32,
        coverage: impl FnMut(usize) -> S::Floats,
    ) {
        self.cover_in(1.0, simd, band, strip, rows, coverage);
    }

    /// [`Self::cover`], with coverage from 0 to `whole`.
    #[inline(always)]
    pub fn cover_in<S: Lanes>(
        self,
        whole: f32,
        simd: S,
        band: &mut Band,
        strip: Strip<S>,
        rows: u32,
        mut coverage: impl FnMut(usize) -> S::Floats,
    ) {
        let alpha = strip.inside.select_floats(
            simd.float((self.color >> 24) as f32 / whole),
            simd.float(0.0),
        );
        let color = simd.int(self.color | 0xff00_0000);
        let mut column = if self.plain {
            Column::new(band.pixels, band.stride, strip.x)
        } else {
            let cover = &mut band.scratch.stage.cover;
            for_rows!(row in rows => simd.store(&mut cover[row], 0, simd.int(0)));
            Column::new(cover.as_flattened_mut(), SLACK as u16, 0)
        };
        column.update(
            simd,
            rows,
            #[inline(always)]
            |row, below| {
                simd.mix(
                    below,
                    color,
                    simd.amounts(simd.truncate(coverage(row) * alpha + ROUND)),
                )
            },
        );
        if !self.plain {
            paint_staged(simd, band, self.command, strip.x, rows);
        }
    }

    /// Paints `rows` of a strip that are wholly covered.
    #[inline(always)]
    pub fn fill<S: Lanes>(self, simd: S, band: &mut Band, strip: Strip<S>, rows: u32) {
        let mut column = Column::new(band.pixels, band.stride, strip.x);
        if let Some(color) = self.overwrite {
            overwrite(simd, column, strip, rows, simd.int(color));
        } else if self.plain {
            let opaque = simd.int(self.color | 0xff00_0000);
            let alpha = simd.alpha(strip.inside.select(simd.int(self.color), simd.int(0)));
            column.update(
                simd,
                rows,
                #[inline(always)]
                |_, below| simd.mix(below, opaque, alpha),
            );
        } else {
            let cover = strip.inside.select(simd.int(u32::MAX), simd.int(0));
            for_rows!(row in rows => simd.store(&mut band.scratch.stage.cover[row], 0, cover));
            paint_staged(simd, band, self.command, strip.x, rows);
        }
    }
}

#[inline(always)]
pub(super) fn overwrite<S: Lanes>(
    simd: S,
    mut column: Column,
    strip: Strip<S>,
    rows: u32,
    color: S::Ints,
) {
    if strip.whole {
        for_rows!(row in rows => simd.store(column.row(row, S::N), 0, color));
    } else {
        column.update(
            simd,
            rows,
            #[inline(always)]
            |_, below| strip.inside.select(color, below),
        );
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
                simd.store(&mut source[row], 0, simd.mix(from, to, simd.amounts(amount)));
            });
        },
    );
    blend_staged(simd, band, command.blend, x, rows);
}

/// Blends the staged colours through the staged coverage.
#[inline(never)]
pub(super) fn blend_staged<S: Lanes>(simd: S, band: &mut Band, blend: Blend, x: usize, rows: u32) {
    simd.vectorize(
        #[inline(always)]
        move || {
            let stage = &band.scratch.stage;
            Column::new(band.pixels, band.stride, x).update(
                simd,
                rows,
                #[inline(always)]
                |row, below| {
                    let cover = simd.alpha(simd.load(&stage.cover[row], 0));
                    combine(simd, blend, below, simd.load(&stage.source[row], 0), cover)
                },
            );
        },
    );
}

#[inline(always)]
fn combine<S: Lanes>(
    simd: S,
    blend: Blend,
    below: S::Ints,
    source: S::Ints,
    cover: S::Amounts,
) -> S::Ints {
    let above = simd.scale(source, cover);
    match blend {
        Blend::Alpha => simd.over(below, above),
        Blend::Add => simd.add(below, above),
        Blend::Replace => simd.mix(below, source, cover),
        Blend::Multiply => simd.darken(below, above),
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
    dispatch!(level, simd => blend_run_with(simd, pixels, colors, blend));
}

#[inline(always)]
fn blend_run_with<S: Lanes>(simd: S, pixels: &mut [u32], colors: &[u32], blend: Blend) {
    for (pixels, colors) in pixels.chunks_mut(S::N).zip(colors.chunks(S::N)) {
        let (mut below, mut color) = (simd.int(0), simd.int(0));
        // A copy of any length is a library call, so only the last one is made that way.
        let full = pixels.len() == S::N;
        if full {
            (below, color) = (simd.load(pixels, 0), simd.load(colors, 0));
        } else {
            below.as_mut_slice()[..pixels.len()].copy_from_slice(pixels);
            color.as_mut_slice()[..colors.len()].copy_from_slice(colors);
        }
        let (opaque, alpha) = (color | 0xff00_0000, simd.alpha(color));
        let result = match blend {
            Blend::Alpha => simd.mix(below, opaque, alpha),
            _ => combine(
                simd,
                blend,
                below,
                simd.scale(opaque, alpha),
                simd.amounts(simd.int(255)),
            ),
        };
        if full {
            simd.store(pixels, 0, result);
        } else {
            pixels.copy_from_slice(&result.as_slice()[..pixels.len()]);
        }
    }
}
