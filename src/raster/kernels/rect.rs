//! Upright rectangles: fills, clears and fades.

use fearless_simd::prelude::*;

use super::strip::{Column, Strip, for_rows, for_strips};
use super::{Band, brush};
use crate::raster::lanes::Lanes;
use crate::raster::{Command, SLACK, pixel};

/// From this width on, copying whole rows beats walking strips.
pub(super) const WIDE: usize = 128;

#[inline(always)]
pub(super) fn fill<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32) {
    let (area, brush) = (command.area, brush::Brush::new(command));
    match brush.overwrite {
        Some(color) if area.width() >= WIDE => {
            fill_rows(band, area.left as usize, area.width(), rows, color)
        }
        _ => for_strips!(strip in simd, area => brush.fill(simd, band, strip, rows)),
    }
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

/// Each step is rounded away from zero, so that repeating it always arrives.
#[inline(never)]
pub(super) fn fade<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32, amount: u8) {
    simd.vectorize(#[inline(always)] move || {
        let goal = simd.int(pixel::premultiply_bits(command.color)).to_bytes();
        for_strips!(strip in simd, command.area => {
            let amount = simd.twice(strip.inside.select(simd.int(amount as u32), simd.int(0)));
            Column::new(band.pixels, band.stride, strip.x).update(simd, rows, #[inline(always)] |_, before| {
                let now = before.to_bytes();
                let (up, down) = (goal.saturating_sub(now), now.saturating_sub(goal));
                let (even, odd) = simd.split((up | down).bitcast());
                let step = simd.join(even * amount + 255, odd * amount + 255).to_bytes();
                let after: S::u32s = (now + step.min(up) - step.min(down)).bitcast();
                // A colour rounded up must not pass an alpha rounded down.
                let alpha = simd.alpha(after);
                strip.inside.select(after.to_bytes().min((alpha | (alpha << 8)).to_bytes()).bitcast(), before)
            });
        });
    });
}
