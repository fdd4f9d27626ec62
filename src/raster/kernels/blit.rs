//! Images drawn pixel for pixel.

use fearless_simd::prelude::*;

use super::rect::WIDE;
use super::strip::{Column, Strip, for_rows, for_strips};
use super::{Band, brush};
use crate::raster::lanes::Lanes;
use crate::raster::{Blend, Blit, Command, SLACK, pixel};

/// Where in the bitmap each row of the band starts. Rows that the image does not reach may wrap.
#[derive(Clone, Copy)]
struct Source<'a> {
    pixels: &'a [u32],
    start: u32,
    step: u32,
}

impl<'a> Source<'a> {
    #[inline(always)]
    fn new(band: &Band<'a>, command: &Command, blit: Blit) -> Self {
        let bitmap = &*band.list.bitmaps[blit.bitmap as usize];
        let width = bitmap.width as i32;
        let step = if blit.flip_y { -width } else { width };
        let start = blit.y as i32 * width
            + blit.x as i32
            + (band.top as i32 - command.area.top as i32) * step;
        Self {
            pixels: &bitmap.padded,
            start: start as u32,
            step: step as u32,
        }
    }

    #[inline(always)]
    fn shifted(self, by: isize) -> Self {
        Self {
            start: self.start.wrapping_add(by as u32),
            ..self
        }
    }

    #[inline(always)]
    fn index(self, row: usize) -> u32 {
        self.start
            .wrapping_add((row as u32).wrapping_mul(self.step))
    }

    #[inline(always)]
    fn row(self, row: usize, len: usize) -> &'a [u32] {
        let at = self.index(row) as usize;
        &self.pixels[at..at + len]
    }
}

#[inline(always)]
pub(super) fn draw<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32, blit: Blit) {
    let (area, opacity, zero) = (command.area, blit.opacity, simd.int(0));
    let glyph = opacity.is_white() && opacity.is_cut_out() && command.color >= 0xff00_0000;
    if blit.flip_x || !matches!(command.blend, Blend::Alpha) || command.color != u32::MAX && !glyph
    {
        return draw_any(simd, band, command, rows, blit);
    }
    let (source, left, width) = (
        Source::new(band, command, blit),
        area.left as usize,
        area.width(),
    );
    let copies = opacity.is_opaque() && !glyph;
    if copies && width >= WIDE {
        let mut column = Column::new(band.pixels, band.stride, left);
        return for_rows!(row in rows => column.row(row, width).copy_from_slice(source.row(row, width)));
    }
    let color = simd.int(command.color);
    for_strips!(strip in simd, area => {
        let source = source.shifted((strip.x - left) as isize);
        let mut column = Column::new(band.pixels, band.stride, strip.x);
        if copies && strip.whole {
            for_rows!(row in rows => column.row(row, S::N).copy_from_slice(source.row(row, S::N)));
        } else if opacity.is_cut_out() {
            column.update(simd, rows, #[inline(always)] |row, below| {
                let above = S::u32s::from_slice(simd, source.row(row, S::N));
                (strip.inside & above.simd_ne(zero)).select(above & color, below)
            });
        } else {
            column.update(simd, rows, #[inline(always)] |row, below| {
                let above = S::u32s::from_slice(simd, source.row(row, S::N));
                simd.over(below, strip.inside.select(above, zero))
            });
        }
    });
}

/// Mirrored, tinted, or in another blend mode.
#[inline(never)]
fn draw_any<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32, blit: Blit) {
    simd.vectorize(#[inline(always)] move || {
        let (area, source, layer) = (command.area, Source::new(band, command, blit), Layer::new(command));
        for_strips!(strip in simd, area => {
            let offset = (strip.x - area.left as usize) as isize;
            let source = source.shifted(if blit.flip_x { 1 - offset - S::N as isize } else { offset });
            layer.lay(simd, band, strip, rows, #[inline(always)] |row| {
                let at = source.index(row);
                if !blit.flip_x {
                    simd.load(source.pixels, at as usize)
                } else if at as i32 >= 0 {
                    simd.load(source.pixels, at as usize).reverse()
                } else {
                    simd.load(&first_pixels_reversed(source.pixels, at.wrapping_add(S::N as u32) as usize), 0)
                }
            });
        });
    });
}

/// Stands in for a mirrored load that would start before the bitmap does.
#[inline(always)]
fn first_pixels_reversed(source: &[u32], count: usize) -> [u32; SLACK] {
    let mut pixels = [0; SLACK];
    for (pixel, value) in pixels.iter_mut().zip(source[..count].iter().rev()) {
        *pixel = *value;
    }
    pixels
}

/// How an image's pixels are put on the band.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    /// Premultiplied.
    tint: u32,
    blend: Blend,
}

impl Layer {
    #[inline(always)]
    pub fn new(command: &Command) -> Self {
        Self {
            tint: pixel::premultiply_bits(command.color),
            blend: command.blend,
        }
    }

    /// Lays the pixels `fetch(row)` on `rows` of a strip.
    #[inline(always)]
    pub fn lay<S: Lanes>(
        self,
        simd: S,
        band: &mut Band,
        strip: Strip<S>,
        rows: u32,
        mut fetch: impl FnMut(usize) -> S::u32s,
    ) {
        let (plain, zero, tint) = (
            matches!(self.blend, Blend::Alpha),
            simd.int(0),
            simd.int(self.tint),
        );
        let column = if plain {
            Column::new(band.pixels, band.stride, strip.x)
        } else {
            let stage = &mut band.scratch.stage;
            let cover = strip.inside.select(simd.int(u32::MAX), zero);
            for_rows!(row in rows => {
                simd.store(&mut stage.cover[row], 0, cover);
                simd.store(&mut stage.source[row], 0, zero);
            });
            Column::new(stage.source.as_flattened_mut(), SLACK as u16, 0)
        };
        column.update(
            simd,
            rows,
            #[inline(always)]
            |row, below| {
                let above = strip.inside.select(fetch(row), zero);
                simd.over(
                    below,
                    if self.tint == u32::MAX {
                        above
                    } else {
                        simd.multiply(above, tint)
                    },
                )
            },
        );
        if !plain {
            brush::blend_staged(simd, band, self.blend, strip.x, rows);
        }
    }
}
