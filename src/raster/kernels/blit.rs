//! Images drawn pixel for pixel.

use super::band::{Band, Job};
use super::brush;
use super::rect::WIDE;
use super::strip::{Column, Strip, first_lanes, for_rows, for_strips};
use crate::raster::lanes::*;
use crate::raster::{Area, Bitmap, Blend, Blit, Command, Op, Opacity, SLACK, TileRow, pixel};

/// Where in the bitmap each row of the band starts. Rows that the image does not reach may wrap.
#[derive(Clone, Copy)]
struct Source<'a> {
    pixels: &'a [u32],
    start: u32,
    step: u32,
}

impl<'a> Source<'a> {
    #[inline(always)]
    fn new(bitmap: &'a Bitmap, top: usize, command: &Command, blit: Blit) -> Self {
        let width = bitmap.width as i32;
        let step = if blit.flip_y { -width } else { width };
        let start =
            blit.y as i32 * width + blit.x as i32 + (top as i32 - command.area.top as i32) * step;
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

/// Laid on top and not mirrored left to right, and not so wide that row copies are better.
#[inline(always)]
pub(super) fn is_simple(command: &Command, blit: Blit) -> bool {
    matches!(command.blend, Blend::Alpha) && !blit.flip_x && !is_wide_copy(command, blit)
}

#[inline(always)]
fn is_wide_copy(command: &Command, blit: Blit) -> bool {
    command.area.width() >= WIDE
        && command.color == u32::MAX
        && !blit.flip_x
        && (matches!(command.blend, Blend::Replace)
            || matches!(command.blend, Blend::Alpha) && blit.opacity.is_opaque())
}

/// Draws jobs while they are simple, and gives the rest.
#[inline(never)]
pub(super) fn draw_simple<'a, S: Lanes>(
    simd: S,
    band: &mut Band,
    mut jobs: &'a [Job],
) -> &'a [Job] {
    let (pixels, stride, top, bitmaps) = (
        &mut *band.pixels,
        band.stride,
        band.top,
        &band.list.bitmaps[..],
    );
    simd.vectorize(
        #[inline(always)]
        move || {
            while let [Job { command, rows }, rest @ ..] = jobs
                && let Op::Blit(blit) = command.op()
                && is_simple(command, blit)
            {
                jobs = rest;
                let (area, source) = (
                    command.area,
                    Source::new(&bitmaps[blit.bitmap as usize], top, command, blit),
                );
                lay(
                    simd,
                    source,
                    Column::new(pixels, stride, area.left as usize),
                    (area.right - area.left) as usize,
                    *rows,
                    blit.opacity,
                    pixel::premultiply_bits(command.color),
                );
            }
            jobs
        },
    )
}

#[inline(never)]
pub(super) fn draw_tiles<S: Lanes>(simd: S, band: &mut Band, area: Area, rows: u32, row: TileRow) {
    let (pixels, stride, list) = (&mut *band.pixels, band.stride, band.list);
    let (down, width) = (band.top as i32 - row.top, row.width as i32);
    let hidden = (area.left as i32 - row.left) / width;
    let (tiles, bitmaps) = (
        &list.tiles[row.start as usize + hidden as usize..],
        &list.bitmaps[..],
    );
    simd.vectorize(
        #[inline(always)]
        move || {
            let (mut left, mut skip) = (area.left, area.left as i32 - row.left - hidden * width);
            for tile in tiles {
                let right = (left + (width - skip) as u16).min(area.right);
                if tile.opacity != Opacity::INVISIBLE {
                    let bitmap = &*bitmaps[tile.bitmap as usize];
                    let start = (tile.y as i32 + down) * bitmap.width as i32 + tile.x as i32 + skip;
                    let source = Source {
                        pixels: &bitmap.padded,
                        start: start as u32,
                        step: bitmap.width as u32,
                    };
                    lay(
                        simd,
                        source,
                        Column::new(pixels, stride, left as usize),
                        (right - left) as usize,
                        rows,
                        tile.opacity,
                        u32::MAX,
                    );
                }
                if right == area.right {
                    break;
                }
                (left, skip) = (right, 0);
            }
        },
    );
}

/// Every pixel is either left alone or overwritten, with the image's bits that `color` has too.
#[inline(always)]
fn is_stencil(opacity: Opacity, color: u32) -> bool {
    opacity.is_cut_out() && (color == u32::MAX || opacity.is_white() && color >= 0xff00_0000)
}

/// Lays `width` columns of an image on top. `color` is its premultiplied tint.
#[inline(always)]
fn lay<S: Lanes>(
    simd: S,
    mut source: Source,
    mut column: Column,
    mut width: usize,
    rows: u32,
    opacity: Opacity,
    color: u32,
) {
    if width >= 2 * WIDE && is_stencil(opacity, color) {
        // A wide image comes from far out in the cache, and is fetched best along its rows.
        let (whole, color) = (width / S::N * S::N, simd.int(color));
        for_rows!(row in rows => {
            let (above, below, mut x) = (source.row(row, whole), column.row(row, whole), 0);
            while x < whole {
                let above = simd.load(above, x) & color;
                simd.store(below, x, above.equals(0).select(simd.load(below, x), above));
                x += S::N;
            }
        });
        if whole == width {
            return;
        }
        (width, source, column) = (
            width - whole,
            source.shifted(whole as isize),
            column.shifted(whole),
        );
    }
    loop {
        // Two strips at a time halve the loops over rows, each of which ends in a hard branch.
        let step = if width > S::N {
            lay_strips::<S, 2>(simd, source, &mut column, width, rows, opacity, color)
        } else {
            lay_strips::<S, 1>(simd, source, &mut column, width, rows, opacity, color)
        };
        if width <= step {
            return;
        }
        (width, source, column) = (
            width - step,
            source.shifted(step as isize),
            column.shifted(step),
        );
    }
}

/// Lays the first `STRIPS` strips of `width` columns, and gives their width.
#[inline(always)]
fn lay_strips<S: Lanes, const STRIPS: usize>(
    simd: S,
    source: Source,
    column: &mut Column,
    width: usize,
    rows: u32,
    opacity: Opacity,
    color: u32,
) -> usize {
    let (step, last) = (STRIPS * S::N, (STRIPS - 1) * S::N);
    if opacity.is_opaque() && color == u32::MAX && width >= step {
        for_rows!(row in rows => column.row(row, step).copy_from_slice(source.row(row, step)));
        return step;
    }
    let (all, inside) = (simd.int(color), first_lanes(simd, width - last));
    let last_tint = inside.select(all, simd.int(0));
    macro_rules! lay_rows {
        (|$below:ident, $above:ident, $tint:ident| $blend:expr) => {
            for_rows!(row in rows => {
                let (above, below, mut x) = (source.row(row, step), column.row(row, step), 0);
                while x < step {
                    let $tint = if x < last { all } else { last_tint };
                    let ($above, $below) = (simd.load(above, x), simd.load(below, x));
                    simd.store(below, x, $blend);
                    x += S::N;
                }
            })
        };
    }
    if is_stencil(opacity, color) {
        lay_rows!(|below, above, tint| (above & tint).equals(0).select(below, above & tint));
    } else if color == u32::MAX {
        lay_rows!(|below, above, tint| simd.over(below, above & tint));
    } else {
        lay_rows!(|below, above, tint| simd.over(below, simd.multiply(above, tint)));
    }
    step
}

#[inline(never)]
pub(super) fn draw<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32, blit: Blit) {
    let (area, layer) = (command.area, Layer::new(command));
    let source = Source::new(
        &band.list.bitmaps[blit.bitmap as usize],
        band.top,
        command,
        blit,
    );
    if is_wide_copy(command, blit) {
        let (mut column, width) = (
            Column::new(band.pixels, band.stride, area.left as usize),
            area.width(),
        );
        return for_rows!(row in rows => column.row(row, width).copy_from_slice(source.row(row, width)));
    }
    simd.vectorize(#[inline(always)] move || {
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

    /// They are laid on top as they are.
    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self.tint == u32::MAX && matches!(self.blend, Blend::Alpha)
    }

    /// Lays the pixels `fetch(row)` on `rows` of a strip.
    #[inline(always)]
    pub fn lay<S: Lanes>(
        self,
        simd: S,
        band: &mut Band,
        strip: Strip<S>,
        rows: u32,
        mut fetch: impl FnMut(usize) -> S::Ints,
    ) {
        let (plain, zero, tint) = (
            // Outside the area the image counts as clear, which only this blend would not ignore.
            !matches!(self.blend, Blend::Replace),
            simd.int(0),
            simd.int(self.tint),
        );
        let mut column = if plain {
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
                let above = if self.tint == u32::MAX {
                    above
                } else {
                    simd.multiply(above, tint)
                };
                match self.blend {
                    Blend::Add => simd.add(below, above),
                    Blend::Multiply => simd.darken(below, above),
                    Blend::Alpha | Blend::Replace => simd.over(below, above),
                }
            },
        );
        if !plain {
            brush::blend_staged(simd, band, self.blend, strip.x, rows);
        }
    }
}
