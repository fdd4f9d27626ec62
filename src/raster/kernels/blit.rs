//! Images drawn pixel for pixel.

use fearless_simd::prelude::*;

use super::rect::WIDE;
use super::{Band, Strip, brush, for_rows, for_strips};
use crate::raster::lanes::Lanes;
use crate::raster::{Blend, Blit, Command, Opacity, pixel};

/// Lays `rows` of a strip of an image on the band. `fetch(row)` gives the image's pixels, and the
/// lanes that the image covers.
#[inline(always)]
pub(super) fn lay<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    opacity: Option<Opacity>,
    x: usize,
    rows: u32,
    mut fetch: impl FnMut(usize) -> (S::u32s, S::mask32s),
) {
    let plain = brush::is_plain(command);
    let tinted = command.color != u32::MAX;
    let tint = simd.int(pixel::premultiply_bits(command.color));
    let cut_out = plain && command.color >= 0xff00_0000 && opacity.is_some_and(Opacity::is_cut_out);
    let (pixels, stride, zero) = (&mut *band.pixels, band.stride, simd.int(0));
    for_rows!(row in rows => {
        let (mut source, inside) = fetch(row);
        if tinted {
            source = simd.multiply(source, tint);
        }
        let at = row * stride + x;
        if cut_out {
            let shown = inside & source.simd_ne(zero);
            simd.store(pixels, at, shown.select(source, simd.load(pixels, at)));
        } else if plain {
            simd.store(pixels, at, simd.over(simd.load(pixels, at), inside.select(source, zero)));
        } else {
            let stage = &mut band.scratch.stage;
            simd.store(&mut stage.source[row], 0, source);
            simd.store(&mut stage.cover[row], 0, inside.select(simd.int(255), zero));
        }
    });
    if !plain {
        brush::blend_staged(simd, band, command.blend, x, rows);
    }
}

#[inline(always)]
pub(super) fn draw<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32, blit: &Blit) {
    let area = command.area;
    let bitmap = &*band.list.bitmaps[blit.bitmap as usize];
    let source = &bitmap.padded[..];
    let step = if blit.flip_y {
        -(bitmap.width as isize)
    } else {
        bitmap.width as isize
    };
    // Where the band's first row would start, though the image may not reach up that far.
    let start = (blit.y as usize * bitmap.width + blit.x as usize) as isize
        + (band.top as isize - area.top as isize) * step;
    let (left, width) = (area.left as usize, area.width());
    let copies = command.color == u32::MAX
        && !blit.flip_x
        && match command.blend {
            Blend::Alpha => blit.opacity.is_opaque(),
            blend => matches!(blend, Blend::Replace),
        };
    if copies && width >= WIDE {
        return for_rows!(row in rows => {
            let (from, to) = ((start + row as isize * step) as usize, row * band.stride + left);
            band.pixels[to..to + width].copy_from_slice(&source[from..from + width]);
        });
    }
    for_strips!(strip in simd, area => {
        let offset = (strip.x - left) as isize;
        if copies && strip.whole {
            let (pixels, stride) = (&mut *band.pixels, band.stride);
            for_rows!(row in rows => {
                let (from, to) = ((start + offset + row as isize * step) as usize, row * stride + strip.x);
                pixels[to..to + S::N].copy_from_slice(&source[from..from + S::N]);
            });
            continue;
        }
        let start = if blit.flip_x { start - offset - (S::N as isize - 1) } else { start + offset };
        lay(simd, band, command, Some(blit.opacity), strip.x, rows, #[inline(always)] |row| {
            let from = start + row as isize * step;
            let pixels = if !blit.flip_x {
                simd.load(source, from as usize)
            } else if from >= 0 {
                simd.load(source, from as usize).reverse()
            } else {
                simd.load(&first_pixels_reversed(source, (from + S::N as isize) as usize), 0)
            };
            (pixels, strip.inside)
        });
    });
}

/// Stands in for a mirrored load that would start before the bitmap does.
#[cold]
fn first_pixels_reversed(source: &[u32], count: usize) -> [u32; crate::raster::SLACK] {
    let mut pixels = [0; crate::raster::SLACK];
    pixels[..count].copy_from_slice(&source[..count]);
    pixels[..count].reverse();
    pixels
}
