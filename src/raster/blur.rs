//! A blur whose cost hardly depends on its radius.
//!
//! A pixel's weight falls in a straight line with distance, first down the columns and then along
//! the rows. The slope of such a weighted sum changes only at its two ends and its peak, so each
//! step reads three pixels. Rows are turned into columns on the way, so one code does both.

use super::lanes::*;
use super::{Area, SLACK, threads};

/// Beyond this the weighted sums would not fit a `u32`.
const MAX_RADIUS: usize = 4000;

/// Pixels go through in squares of this side, whose rows are a cache line each.
const SIDE: usize = SLACK;
type Square = [[u32; SIDE]; SIDE];

/// Blurs `area` of `from` into the same place in `to`. Both have rows of `stride`, and spare pixels
/// at the end. The pixels on the area's edge stand for all that lies beyond it.
pub(super) fn blur(
    (level, threads): (Level, usize),
    (from, to): (&[u32], &mut [u32]),
    stride: usize,
    area: Area,
    radius: usize,
) {
    let (left, top) = (area.left as usize, area.top as usize);
    let (width, height, from) = (area.width(), area.height(), &from[top * stride + left..]);
    // Each share must first take in the rows above it, so there are as few as can be.
    let share = height.div_ceil(threads.max(1)).next_multiple_of(SIDE);
    let rows = &mut to[top * stride..][..height * stride];
    threads::share(rows, share * stride, threads, &|_, index, rows| {
        let mut down = Pass::new(radius, height, stride, index * share);
        let mut columns = vec![Sums::default(); width.div_ceil(SIDE)];
        let (mut turned, mut square) = (vec![[0; SIDE]; columns.len() * SIDE], Square::default());
        let mut bands = rows.chunks_mut(SIDE * stride).peekable();
        dispatch!(level, simd => {
            for (strip, sums) in columns.iter_mut().enumerate() {
                *sums = down.start(&from[strip * SIDE..]);
            }
            while bands.peek().is_some() {
                let (reads, line) = down.advance();
                for (strip, sums) in columns.iter_mut().enumerate() {
                    down.weigh(simd, sums, &from[strip * SIDE..], &reads, &mut square);
                    if line.is_some() {
                        turn(simd, &square, SIDE, turned[strip * SIDE..].as_flattened_mut(), 0, SIDE);
                    }
                }
                let Some(band) = bands.next_if(|_| line.is_some()) else { continue };
                let (mut across, from) = (Pass::new(radius, width, SIDE, 0), turned.as_flattened());
                let mut sums = across.start(from);
                while across.next < width as isize {
                    let (reads, x) = across.advance();
                    across.weigh(simd, &mut sums, from, &reads, &mut square);
                    if let Some(x) = x {
                        turn(simd, &square, width - x, band, left + x, stride);
                    }
                }
            }
        });
    });
}

/// For each channel of each column of a square: its weighted sum, and how fast that is changing.
#[derive(Clone, Default)]
struct Sums([[[u32; SIDE]; 2]; 4]);

/// A walk down lines of pixels, a square at a time.
struct Pass {
    /// The distance at which the weight is zero, whose square is the total weight.
    reach: isize,
    /// The first and last lines that count, and the pixels from one line to the next.
    lines: [isize; 2],
    stride: usize,
    /// The first line that is wanted, and the next to come out.
    wanted: isize,
    next: isize,
}

impl Pass {
    fn new(radius: usize, lines: usize, stride: usize, wanted: usize) -> Self {
        let (reach, wanted) = (radius.min(MAX_RADIUS) as isize + 1, wanted as isize);
        let first = (wanted - reach).max(0);
        // It starts where the weights reach nothing but copies of the first line.
        let early = ((wanted - first + reach - 1) as usize).next_multiple_of(SIDE);
        let (lines, next) = ([first, lines as isize - 1], wanted - early as isize);
        Self {
            reach,
            lines,
            stride,
            wanted,
            next,
        }
    }

    fn start(&self, pixels: &[u32]) -> Sums {
        let (mut sums, weight) = (Sums::default(), self.reach.pow(2) as u32);
        let first = &pixels[self.lines[0] as usize * self.stride..][..SIDE];
        for (channel, [sums, _]) in sums.0.iter_mut().enumerate() {
            for (sum, pixel) in sums.iter_mut().zip(first) {
                // The half makes the division round to nearest.
                *sum = (pixel >> (8 * channel) & 255) * weight + weight / 2;
            }
        }
        sums
    }

    /// Where each row of the next square reads, and its first line if it is wanted.
    #[inline(always)]
    fn advance(&mut self) -> ([[usize; 3]; SIDE], Option<usize>) {
        let (line, [first, last], mut reads) = (self.next, self.lines, [[0; 3]; SIDE]);
        for (reads, peak) in reads.iter_mut().zip(line - 1..) {
            let at = |line: isize| line.max(first).min(last) as usize * self.stride;
            *reads = [at(peak - self.reach), at(peak), at(peak + self.reach)];
        }
        self.next += SIDE as isize;
        (reads, (line >= self.wanted).then_some(line as usize))
    }

    #[inline(always)]
    fn weigh<S: Lanes>(
        &self,
        simd: S,
        kept: &mut Sums,
        pixels: &[u32],
        reads: &[[usize; 3]; SIDE],
        square: &mut Square,
    ) {
        // Dividing by the total weight is a shift, and a product whose top byte is the result.
        let weight = self.reach.pow(2) as u64;
        let shift = weight.ilog2().saturating_sub(12);
        let factor = (1_u64 << (24 + shift)).div_ceil(weight) as u32;
        for lane in (0..SIDE).step_by(S::N) {
            let (mut sums, mut slopes) = ([simd.int(0); 4], [simd.int(0); 4]);
            for (channel, [sum, slope]) in kept.0.iter().enumerate() {
                (sums[channel], slopes[channel]) = (simd.load(sum, lane), simd.load(slope, lane));
            }
            for (row, &[behind, peak, ahead]) in square.iter_mut().zip(reads) {
                let (behind, ahead) = (
                    simd.load(pixels, behind + lane),
                    simd.load(pixels, ahead + lane),
                );
                let (peak, mut result) = (simd.load(pixels, peak + lane), simd.int(0));
                for channel in 0..4 {
                    let place = 8 * channel as u32;
                    let (ends, peak) = (
                        (behind >> place & 255) + (ahead >> place & 255),
                        peak >> place & 255,
                    );
                    slopes[channel] = slopes[channel] + (ends - peak - peak);
                    sums[channel] = sums[channel] + slopes[channel];
                    result = result | (((sums[channel] >> shift) * factor) >> 24) << place;
                }
                simd.store(row, lane, result);
            }
            for (channel, [sum, slope]) in kept.0.iter_mut().enumerate() {
                simd.store(sum, lane, sums[channel]);
                simd.store(slope, lane, slopes[channel]);
            }
        }
    }
}

/// Writes at most `count` rows of `square` as columns of `rows`, from `left` on.
#[inline(always)]
fn turn<S: Lanes>(
    simd: S,
    square: &Square,
    count: usize,
    rows: &mut [u32],
    left: usize,
    stride: usize,
) {
    for down in (0..SIDE).step_by(S::N) {
        let len = count.saturating_sub(down).min(S::N);
        for across in (0..SIDE).step_by(S::N) {
            let mut tile = [simd.int(0); SIDE];
            for row in 0..S::N {
                tile[row] = simd.load(&square[down + row], across);
            }
            // Each shuffle moves one bit of a pixel's row into its column, and one the other way.
            for _ in 0..S::N.ilog2() {
                let old = tile;
                for row in 0..S::N / 2 {
                    (tile[2 * row], tile[2 * row + 1]) = old[row].interleave(old[row + S::N / 2]);
                }
            }
            for (row, &pixels) in tile[..S::N].iter().enumerate() {
                let start = (across + row) * stride + left + down;
                match rows.get_mut(start..start + len) {
                    Some(row) if len == S::N => pixels.store_slice(row),
                    Some(row) => row.copy_from_slice(&pixels.as_slice()[..len]),
                    None => {}
                }
            }
        }
    }
}
