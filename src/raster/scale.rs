//! Scaling a finished frame to a window.

use super::SLACK;
use super::lanes::*;

/// Scales frames, keeping its tables from one to the next.
///
/// Along each axis, pixel `i` of `to` shows the point `(i + 0.5) * from / to` of the source.
#[derive(Default)]
pub(crate) struct Scaler {
    /// For each column of the output, its source column and the share of the next one.
    columns: Vec<u32>,
    shares: Vec<u32>,
    /// The two source rows in use, already stretched, and their mix.
    rows: [Vec<u32>; 3],
}

impl Scaler {
    /// Fills `to[0]` by `to[1]` pixels of `target`, whose rows start `stride` apart. `source` must
    /// have a spare pixel at its end.
    #[expect(clippy::too_many_arguments)]
    pub fn scale(
        &mut self,
        level: Level,
        source: &[u32],
        from: [usize; 2],
        target: &mut [u32],
        stride: usize,
        to: [usize; 2],
        smooth: bool,
    ) {
        if from.contains(&0) || to.contains(&0) {
            return;
        }
        let whole = to[0].is_multiple_of(from[0]) && to[1].is_multiple_of(from[1]);
        // With no optimiser, filtering a whole window would take longer than a frame.
        let smooth = smooth && !whole && OPTIMISED;
        self.columns.clear();
        self.shares.clear();
        for x in 0..to[0] {
            let (column, share) = locate(x, from[0], to[0], smooth);
            self.columns.push(column as u32);
            self.shares.push(share);
        }
        if smooth {
            return dispatch!(level, simd => self.smooth(simd, source, from, target, stride, to));
        }
        let mut last = usize::MAX;
        for y in 0..to[1] {
            let (row, start) = (locate(y, from[1], to[1], false).0, y * stride);
            if row == last {
                target.copy_within(start - stride..start - stride + to[0], start);
            } else {
                self.stretch(
                    &source[row * from[0]..][..from[0]],
                    &mut target[start..][..to[0]],
                );
            }
            last = row;
        }
    }

    // The `while` loops keep an unoptimised build at full frame rate.
    fn stretch(&self, source: &[u32], target: &mut [u32]) {
        fn repeat<const TIMES: usize>(source: &[u32], target: &mut [u32]) {
            let count = source.len();
            let target = &mut target.as_chunks_mut::<TIMES>().0[..count];
            let mut x = 0;
            while x < count {
                target[x] = [source[x]; TIMES];
                x += 1;
            }
        }
        let count = target.len();
        match (count / source.len(), count % source.len()) {
            (1, 0) => target.copy_from_slice(source),
            (2, 0) => repeat::<2>(source, target),
            (3, 0) => repeat::<3>(source, target),
            (4, 0) => repeat::<4>(source, target),
            _ => {
                let (columns, mut x) = (&self.columns[..count], 0);
                while x < count {
                    target[x] = source[columns[x] as usize];
                    x += 1;
                }
            }
        }
    }

    #[inline(always)]
    fn smooth<S: Lanes>(
        &mut self,
        simd: S,
        source: &[u32],
        from: [usize; 2],
        target: &mut [u32],
        stride: usize,
        to: [usize; 2],
    ) {
        let padded = to[0].next_multiple_of(SLACK);
        self.columns.resize(padded, from[0] as u32 - 1);
        self.shares.resize(padded, 0);
        self.rows.iter_mut().for_each(|row| row.resize(padded, 0));
        let mut held = [usize::MAX; 2];
        for y in 0..to[1] {
            let (row, share) = locate(y, from[1], to[1], true);
            for row in row..=row + usize::from(share > 0) {
                if std::mem::replace(&mut held[row % 2], row) == row {
                    continue;
                }
                let source = &source[row * from[0]..];
                for x in (0..padded).step_by(S::N) {
                    let (left, right) = simd.gather_pairs(source, &self.columns[x..]);
                    let share = simd.amounts(simd.load(&self.shares, x));
                    simd.store(&mut self.rows[row % 2], x, simd.mix(left, right, share));
                }
            }
            let [even, odd, mixed] = &mut self.rows;
            let (upper, lower) = if row % 2 == 0 {
                (even, odd)
            } else {
                (odd, even)
            };
            if share > 0 {
                let share = simd.amounts(simd.int(share));
                for x in (0..padded).step_by(S::N) {
                    simd.store(
                        mixed,
                        x,
                        simd.mix(simd.load(upper, x), simd.load(lower, x), share),
                    );
                }
            }
            let done = if share > 0 { mixed } else { upper };
            target[y * stride..][..to[0]].copy_from_slice(&done[..to[0]]);
        }
    }
}

/// The source pixel for output pixel `index`, and how many 255ths of the next one to mix in.
///
/// Enlarging mixes only where an output pixel straddles two, by area, which keeps edges sharp.
/// Shrinking is bilinear.
fn locate(index: usize, from: usize, to: usize, smooth: bool) -> (usize, u32) {
    let (from, to) = (from as u64, to as u64);
    let center = (2 * index as u64 + 1) * from;
    if !smooth {
        return ((center / (2 * to)) as usize, 0);
    }
    let reach = from.min(to);
    let pixel = (center - reach) / (2 * to);
    let beyond = (center + reach).saturating_sub((pixel + 1) * 2 * to);
    (
        pixel as usize,
        ((beyond * 255 + reach) / (2 * reach)) as u32,
    )
}
