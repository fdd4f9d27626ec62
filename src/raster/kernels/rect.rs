//! Upright rectangles: fills, clears and fades.

use super::band::{Band, Job};
use super::brush::{self, Brush};
use super::strip::{Column, Strip, for_rows, for_strips};
use crate::raster::lanes::*;
use crate::raster::{Blend, Command, Op, SLACK, pixel};

/// From this width on, copying whole rows beats walking strips.
pub(super) const WIDE: usize = 128;

/// One colour laid on top, and not so wide that row copies are better.
#[inline(always)]
pub(super) fn is_simple(command: &Command) -> bool {
    matches!(
        (command.op(), command.blend, command.ramp),
        (Op::Rect, Blend::Alpha, 0)
    ) && (command.area.width() < WIDE || command.color < 0xff00_0000)
}

/// Draws jobs while they are simple, and gives the rest. A loop with no calls in it keeps its
/// constants in registers.
#[inline(never)]
pub(super) fn fill_simple<'a, S: Lanes>(
    simd: S,
    band: &mut Band,
    mut jobs: &'a [Job],
) -> &'a [Job] {
    let (pixels, stride) = (&mut *band.pixels, band.stride);
    simd.vectorize(#[inline(always)] move || {
        while let [Job { command, rows }, rest @ ..] = jobs
            && is_simple(command)
        {
            jobs = rest;
            let (area, rows, color) = (command.area, *rows, simd.int(command.color));
            if command.color >= 0xff00_0000 {
                for_strips!(strip in simd, area => brush::overwrite(simd, Column::new(pixels, stride, strip.x), strip, rows, color));
                continue;
            }
            let mut x = area.left as usize;
            // Each loop over rows ends in a branch that is hard to guess, so have few of them.
            while x < area.right as usize {
                let column = Column::new(pixels, stride, x);
                let count = (area.right as usize - x).div_ceil(S::N).min(4);
                let last = Strip::new(simd, x + (count - 1) * S::N, area);
                match count {
                    1 => brush::wash::<S, 1>(simd, column, last, rows, color),
                    2 => brush::wash::<S, 2>(simd, column, last, rows, color),
                    3 => brush::wash::<S, 3>(simd, column, last, rows, color),
                    _ => brush::wash::<S, 4>(simd, column, last, rows, color),
                }
                x += 4 * S::N;
            }
        }
        jobs
    })
}

#[inline(never)]
pub(super) fn fill<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32) {
    let (area, brush) = (command.area, Brush::new(command));
    if let (Some(color), WIDE..) = (brush.overwrite, area.width()) {
        return fill_rows(band, area.left as usize, area.width(), rows, color);
    }
    simd.vectorize(
        #[inline(always)]
        move || for_strips!(strip in simd, area => brush.fill(simd, band, strip, rows)),
    );
}

/// Made of slice copies, which are fast in every build profile.
fn fill_rows(band: &mut Band, left: usize, width: usize, rows: u32, color: u32) {
    let stride = band.stride as usize;
    let first = rows.trailing_zeros() as usize * stride + left;
    band.pixels[first..first + SLACK].copy_from_slice(&[color; SLACK]);
    let mut done = SLACK;
    while done < width {
        let more = done.min(width - done);
        band.pixels.copy_within(first..first + more, first + done);
        done += more;
    }
    for_rows!(row in rows & (rows - 1) => band.pixels.copy_within(first..first + width, row * stride + left));
}

#[inline(never)]
pub(super) fn fade<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32, amount: u8) {
    let goal = pixel::premultiply_bits(command.color);
    simd.vectorize(#[inline(always)] move || {
        for_strips!(strip in simd, command.area => {
            Column::new(band.pixels, band.stride, strip.x).update(simd, rows, #[inline(always)] |_, before| {
                strip.inside.select(simd.fade(before, goal, amount), before)
            });
        });
    });
}
