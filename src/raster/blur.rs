//! A blur whose cost does not depend on its radius.
//!
//! A pixel's weight falls in a straight line with distance, first down the columns and then along
//! the rows. The slope of such a weighted sum changes only at the two ends and the peak, so each
//! step reads three pixels. A pass writes its columns as rows, so the same code does both.

use super::lanes::*;
use super::{SLACK, threads};

/// Beyond this the weighted sums would not fit an `i32`.
const MAX_RADIUS: usize = 2048;

/// Lines of pixels that start `stride` apart. [`SLACK`] more can be read after any of them.
pub(super) struct Source<'a> {
    pub pixels: &'a [u32],
    pub stride: usize,
    pub lines: usize,
}

/// Blurs each column of `source` into a row of `target`, whose rows are `stride` long, from the
/// column `left` on. The pixels at the ends stand for all that lies beyond them.
pub(super) fn columns_to_rows(
    (level, threads): (Level, usize),
    source: Source,
    radius: usize,
    target: &mut [u32],
    [left, stride]: [usize; 2],
) {
    let reach = radius.min(MAX_RADIUS) + 1;
    threads::share(target, SLACK * stride, threads, &|_, index, rows| {
        let columns = &source.pixels[index * SLACK..];
        let source = Source {
            pixels: columns,
            ..source
        };
        dispatch!(level, simd => strips(simd, &source, reach, rows, left, stride));
    });
}

#[inline(always)]
fn strips<S: Lanes>(
    simd: S,
    source: &Source,
    reach: usize,
    rows: &mut [u32],
    left: usize,
    stride: usize,
) {
    let (last, weight) = (source.lines - 1, (reach * reach) as u32);
    let share = 1.0 / weight as f32;
    for (strip, rows) in rows.chunks_mut(S::N * stride).enumerate() {
        let at = |line: usize| line.min(last) * source.stride + strip * S::N;
        let first = simd.load(source.pixels, at(0));
        let (mut sums, mut slopes) = ([first; 4], [simd.int(0); 4]);
        for channel in 0..4 {
            sums[channel] = (first >> (8 * channel as u32) & 255) * weight;
        }
        // The weights start with their peak `reach` before the first line, where all is flat.
        let mut done = [[0; SLACK]; SLACK];
        for step in 0..source.lines + reach - 1 {
            let ahead = simd.load(source.pixels, at(step));
            let peak = simd.load(source.pixels, at(step.saturating_sub(reach)));
            let behind = simd.load(source.pixels, at(step.saturating_sub(2 * reach)));
            let mut pixels = simd.int(0);
            for channel in 0..4 {
                let shift = 8 * channel as u32;
                let peak = peak >> shift & 255;
                let bend = (ahead >> shift & 255) + (behind >> shift & 255) - peak - peak;
                slopes[channel] = slopes[channel] + bend;
                sums[channel] = sums[channel] + slopes[channel];
                pixels =
                    pixels | simd.truncate(simd.magnitude(sums[channel]) * share + 0.5) << shift;
            }
            let Some(line) = (step + 1).checked_sub(reach) else {
                continue;
            };
            simd.store(&mut done[line % SLACK], 0, pixels);
            if line % SLACK == SLACK - 1 || line == last {
                turn(
                    &done,
                    line % SLACK + 1,
                    rows,
                    left + line / SLACK * SLACK,
                    stride,
                );
            }
        }
    }
}

/// Writes the first `count` lines of `block` as columns of `rows`, from `left` on.
#[inline(always)]
fn turn(block: &[[u32; SLACK]; SLACK], count: usize, rows: &mut [u32], left: usize, stride: usize) {
    for (lane, row) in (0..SLACK).zip(rows.chunks_mut(stride)) {
        for (pixel, line) in row[left..left + count].iter_mut().zip(block) {
            *pixel = line[lane];
        }
    }
}
