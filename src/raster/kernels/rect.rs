//! Upright rectangles: fills, clears and fades.

use super::band::{Band, Job};
use super::brush::{self, Brush};
use super::strip::{Column, first_lanes, for_rows, for_strips};
use crate::raster::lanes::*;
use crate::raster::{Area, Blend, Command, Op, SLACK, pixel};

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
            wash(simd, pixels, stride, area, rows, color);
        }
        jobs
    })
}

/// Lays a straight colour on `rows` of `area`, along each row and on the vectors' boundaries.
#[inline(always)]
fn wash<S: Lanes>(simd: S, pixels: &mut [u32], stride: u16, area: Area, rows: u32, color: S::Ints) {
    let (left, right, clear) = (area.left as usize, area.right as usize, simd.int(0));
    let (x, opaque, alpha) = (left / S::N * S::N, color | 0xff00_0000, simd.alpha(color));
    let (mut column, end) = (
        Column::new(pixels, stride, x),
        (right - x - 1) / S::N * S::N,
    );
    let first = first_lanes(simd, left - x).select(clear, color);
    let last =
        first_lanes(simd, right - x - end).select(if end == 0 { first } else { color }, clear);
    let (first, last) = (simd.alpha(first), simd.alpha(last));
    for_rows!(row in rows => {
        let (pixels, mut at) = (column.row(row, end + S::N), S::N);
        if end > 0 {
            simd.store(pixels, 0, simd.mix(simd.load(pixels, 0), opaque, first));
        }
        while at < end {
            simd.store(pixels, at, simd.mix(simd.load(pixels, at), opaque, alpha));
            at += S::N;
        }
        simd.store(pixels, end, simd.mix(simd.load(pixels, end), opaque, last));
    });
}

#[inline(never)]
pub(super) fn fill<S: Lanes>(simd: S, band: &mut Band, command: &Command, rows: u32) {
    let (mut area, brush) = (command.area, Brush::new(command));
    let (left, width) = (area.left as usize, area.width());
    // What repeats is painted once and then copied, which is fast in every build profile.
    let [across, down] = repeats(band, command);
    if across {
        area.right = area.left + SLACK as u16;
    }
    let painted = if down {
        1 << rows.trailing_zeros()
    } else {
        rows
    };
    simd.vectorize(
        #[inline(always)]
        || for_strips!(strip in simd, area => brush.fill(simd, band, strip, painted)),
    );
    let (pixels, stride) = (&mut *band.pixels, band.stride as usize);
    for_rows!(row in painted => {
        let (start, mut done) = (row * stride + left, area.width());
        while done < width {
            let more = done.min(width - done);
            pixels.copy_within(start..start + more, start + done);
            done += more;
        }
    });
    let first = rows.trailing_zeros() as usize * stride + left;
    for_rows!(row in rows & !painted => pixels.copy_within(first..first + width, row * stride + left));
}

/// Whether a wide rectangle ends up the same all along each row, and all down each column.
fn repeats(band: &Band, command: &Command) -> [bool; 2] {
    let overwrites = |color| pixel::overwrite(color, command.blend).is_some();
    if command.area.width() < WIDE {
        [false; 2]
    } else if command.ramp == 0 {
        [overwrites(command.color); 2]
    } else {
        let ramp = &band.list.ramps[command.ramp as usize - 1];
        let is_plain = !ramp.radial && overwrites(ramp.colors[0] & ramp.colors[1]);
        [ramp.per_x.x, ramp.per_y.x].map(|change| is_plain && change == 0.0)
    }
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
