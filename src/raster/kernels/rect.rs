//! Upright rectangles: fills, clears and fades.

use fearless_simd::prelude::*;

use super::{Band, Strip, brush, for_rows, for_strips};
use crate::raster::lanes::Lanes;
use crate::raster::{Command, SLACK, pixel};

/// From this width on, copying whole rows beats walking strips.
pub(super) const WIDE: usize = 128;

#[inline(always)]
pub(super) fn fill<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32) {
    let area = command.area;
    if area.width() >= WIDE
        && command.ramp == 0
        && let Some(color) = pixel::overwrite(command.color, command.blend)
    {
        return fill_rows(band, area.left as usize, area.width(), rows, color);
    }
    for_strips!(strip in simd, area => brush::fill(simd, band, command, strip, rows));
}

/// Made of slice copies, which are fast in every build profile.
fn fill_rows(band: &mut Band, left: usize, width: usize, rows: u32, color: u32) {
    let first = rows.trailing_zeros() as usize * band.stride + left;
    band.pixels[first..first + SLACK].copy_from_slice(&[color; SLACK]);
    let mut done = SLACK;
    while done < width {
        let more = done.min(width - done);
        band.pixels.copy_within(first..first + more, first + done);
        done += more;
    }
    for_rows!(row in rows & (rows - 1) => {
        band.pixels.copy_within(first..first + width, row * band.stride + left);
    });
}

/// Each step is rounded away from zero, so that repeating it always arrives.
#[inline(always)]
pub(super) fn fade<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32, amount: u8) {
    let goal = simd.int(pixel::premultiply_bits(command.color)).to_bytes();
    let (pixels, stride) = (&mut *band.pixels, band.stride);
    let amount = simd.twice(simd.int(amount as u32));
    for_strips!(strip in simd, command.area => for_rows!(row in rows => {
        let at = row * stride + strip.x;
        let before = simd.load(pixels, at);
        let now = before.to_bytes();
        let (up, down) = (goal.saturating_sub(now), now.saturating_sub(goal));
        let (even, odd) = simd.split((up | down).bitcast());
        let step = simd.join(even * amount + 255, odd * amount + 255).to_bytes();
        let after: S::u32s = (now + step.min(up) - step.min(down)).bitcast();
        // A colour rounded up must not pass an alpha rounded down.
        let alpha = simd.alpha(after);
        let after = after.to_bytes().min((alpha | (alpha << 8)).to_bytes()).bitcast();
        simd.store(pixels, at, strip.inside.select(after, before));
    }));
}
