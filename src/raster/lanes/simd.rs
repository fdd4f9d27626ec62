//! Pixel arithmetic on SIMD vectors.

pub(crate) use fearless_simd::prelude::*;

/// The instruction sets that kernels are compiled for. Each one costs build time.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::Sse2),
    #[cfg(not(target_arch = "x86_64"))]
    Native(fearless_simd::Level),
}

impl Level {
    /// Every level this machine has, the best first.
    pub fn all() -> impl Iterator<Item = Self> {
        let level = fearless_simd::Level::new();
        #[cfg(target_arch = "x86_64")]
        let levels = [
            level.as_avx512().map(Self::Avx512),
            level.as_avx2().map(Self::Avx2),
            level.as_sse2().map(Self::Sse2),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let levels = [Some(Self::Native(level))];
        levels.into_iter().flatten()
    }
}

/// Evaluates `$work` with `$simd` bound to the token of `$level`.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {
        match $level {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512($simd) => $work,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2($simd) => $work,
            #[cfg(target_arch = "x86_64")]
            Level::Sse2($simd) => $work,
            #[cfg(not(target_arch = "x86_64"))]
            Level::Native(level) => fearless_simd::dispatch!(level, $simd => $work),
        }
    };
}
pub(crate) use dispatch;

/// Pixel operations at a level's native width.
pub(crate) trait Lanes: Simd {
    const N: usize = Self::u32s::LEN;

    #[inline(always)]
    fn int(self, value: u32) -> Self::u32s {
        Self::u32s::splat(self, value)
    }

    #[inline(always)]
    fn float(self, value: f32) -> Self::f32s {
        Self::f32s::splat(self, value)
    }

    /// `start`, `start + 1` and so on.
    #[inline(always)]
    fn count_from(self, start: f32) -> Self::f32s {
        const STEPS: [f32; 16] = [
            0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.,
        ];
        Self::f32s::from_slice(self, &STEPS[..Self::N]) + start
    }

    #[inline(always)]
    fn load(self, pixels: &[u32], at: usize) -> Self::u32s {
        Self::u32s::from_slice(self, &pixels[at..at + Self::N])
    }

    #[inline(always)]
    fn store(self, pixels: &mut [u32], at: usize, value: Self::u32s) {
        value.store_slice(&mut pixels[at..at + Self::N]);
    }

    /// Rounds toward zero. The value must fit.
    #[inline(always)]
    fn truncate(self, value: Self::f32s) -> Self::u32s {
        value.to_int::<Self::i32s>().bitcast()
    }

    #[inline(always)]
    fn unit(self, value: Self::f32s) -> Self::f32s {
        value.max(0.0).min(1.0)
    }

    /// Blue and red, then green and alpha, in 16 bits each.
    #[inline(always)]
    fn split(self, pixels: Self::u32s) -> (Self::u16s, Self::u16s) {
        let pairs: Self::u16s = pixels.bitcast();
        (pairs & 0xff, pairs >> 8)
    }

    /// Undoes [`Self::split`] for products of two bytes plus 128, dividing them by 255.
    #[inline(always)]
    fn join(self, even: Self::u16s, odd: Self::u16s) -> Self::u32s {
        (((even + (even >> 8)) >> 8) | ((odd + (odd >> 8)) & 0xff00)).bitcast()
    }

    /// Each lane's value, a byte, in both of its halves.
    #[inline(always)]
    fn twice(self, value: Self::u32s) -> Self::u16s {
        (value | (value << 16)).bitcast()
    }

    #[inline(always)]
    fn alpha(self, pixels: Self::u32s) -> Self::u16s {
        self.twice(pixels >> 24)
    }

    /// `pixels * amount / 255`.
    #[inline(always)]
    fn scale(self, pixels: Self::u32s, amount: Self::u16s) -> Self::u32s {
        let (even, odd) = self.split(pixels);
        self.join(even * amount + 128, odd * amount + 128)
    }

    /// `a * b / 255`, channel by channel.
    #[inline(always)]
    fn multiply(self, a: Self::u32s, b: Self::u32s) -> Self::u32s {
        let (a, b) = (self.split(a), self.split(b));
        self.join(a.0 * b.0 + 128, a.1 * b.1 + 128)
    }

    /// The pixels `amount` 255ths of the way from `from` to `to`.
    #[inline(always)]
    fn mix(self, from: Self::u32s, to: Self::u32s, amount: Self::u16s) -> Self::u32s {
        let (from, to, rest) = (self.split(from), self.split(to), amount ^ 255);
        self.join(
            from.0 * rest + (to.0 * amount + 128),
            from.1 * rest + (to.1 * amount + 128),
        )
    }

    #[inline(always)]
    fn add(self, a: Self::u32s, b: Self::u32s) -> Self::u32s {
        a.to_bytes().saturating_add(b.to_bytes()).bitcast()
    }

    #[inline(always)]
    fn over(self, below: Self::u32s, above: Self::u32s) -> Self::u32s {
        self.add(above, self.scale(below, self.alpha(above) ^ 255))
    }

    /// The multiply blend.
    #[inline(always)]
    fn darken(self, below: Self::u32s, above: Self::u32s) -> Self::u32s {
        let (a, b) = (self.split(above), self.split(below));
        let (not_a, not_b) = (self.alpha(above) ^ 255, self.alpha(below) ^ 255);
        self.join(
            b.0 * (a.0 + not_a) + a.0 * not_b + 128,
            b.1 * (a.1 + not_a) + a.1 * not_b + 128,
        )
    }

    /// Steps `amount` 255ths of the way to `goal`, rounding the step up so that it always arrives.
    #[inline(always)]
    fn fade(self, pixels: Self::u32s, goal: u32, amount: u8) -> Self::u32s {
        let (now, goal) = (pixels.to_bytes(), self.int(goal).to_bytes());
        let (up, down) = (goal.saturating_sub(now), now.saturating_sub(goal));
        let (even, odd) = self.split((up | down).bitcast());
        let step = self
            .join(even * amount as u16 + 255, odd * amount as u16 + 255)
            .to_bytes();
        let after = now + step.min(up) - step.min(down);
        // A colour rounded up must not pass an alpha rounded down.
        let alpha = self.alpha(after.bitcast());
        after.min((alpha | (alpha << 8)).to_bytes()).bitcast()
    }

    /// Between two pairs of neighbours. The low two bytes of `shares` are the 256ths to go across and down.
    #[inline(always)]
    fn bilinear(
        self,
        upper: (Self::u32s, Self::u32s),
        lower: (Self::u32s, Self::u32s),
        shares: Self::u32s,
    ) -> Self::u32s {
        // 256 times the value between two bytes, plus a half for rounding.
        macro_rules! lerp {
            ($from:expr, $to:expr, $share:expr) => {{
                let from = $from;
                ((from << 8) | 128) + ($to - from) * $share
            }};
        }
        let (right, down) = (self.twice(shares & 255), self.twice((shares >> 8) & 255));
        let (a, b, c, d) = (
            self.split(upper.0),
            self.split(upper.1),
            self.split(lower.0),
            self.split(lower.1),
        );
        let even = lerp!(
            lerp!(a.0, b.0, right) >> 8,
            lerp!(c.0, d.0, right) >> 8,
            down
        );
        let odd = lerp!(
            lerp!(a.1, b.1, right) >> 8,
            lerp!(c.1, d.1, right) >> 8,
            down
        );
        ((even >> 8) | (odd & 0xff00)).bitcast()
    }

    /// A bit for each lane whose two 16-bit halves are at most `low` and `high`.
    #[inline(always)]
    fn halves_at_most(self, values: Self::u32s, low: u16, high: u16) -> u64 {
        let limits: Self::u16s = self.int(low as u32 | (high as u32) << 16).bitcast();
        let excess = values.bitcast::<Self::u16s>().saturating_sub(limits);
        excess.bitcast::<Self::u32s>().simd_eq(0).to_bitmask()
    }

    /// The absolute value of each lane, read as signed.
    #[inline(always)]
    fn magnitude(self, value: Self::u32s) -> Self::f32s {
        value.bitcast::<Self::i32s>().to_float::<Self::f32s>().abs()
    }

    /// Each lane plus all those before it.
    #[inline(always)]
    fn running_sum(self, mut sums: Self::u32s) -> Self::u32s {
        let zero = self.int(0);
        if const { Self::N == 16 } {
            sums += zero.slide::<15>(sums);
            sums += zero.slide::<14>(sums);
            sums += zero.slide::<12>(sums);
            sums + zero.slide::<8>(sums)
        } else if const { Self::N == 8 } {
            sums += zero.slide::<7>(sums);
            sums += zero.slide::<6>(sums);
            sums + zero.slide::<4>(sums)
        } else {
            sums += zero.slide::<3>(sums);
            sums + zero.slide::<2>(sums)
        }
    }

    /// Every bit that is set in any lane.
    #[inline(always)]
    fn any_bits(self, lanes: Self::u32s) -> u32 {
        lanes.as_slice().iter().fold(0, |all, lane| all | lane)
    }

    /// The pixel at each index. An index past the end gives the last one.
    #[inline(always)]
    fn gather(self, pixels: &[u32], indices: &[u32]) -> Self::u32s {
        assert!(!pixels.is_empty());
        let (indices, last) = (&indices[..Self::N], pixels.len() - 1);
        Self::u32s::from_fn(
            self,
            #[inline(always)]
            |lane| pixels[(indices[lane] as usize).min(last)],
        )
    }

    /// The pixel at each index, and the one after it. An index past the end gives the last two.
    #[inline(always)]
    fn gather_pairs(self, pixels: &[u32], indices: &[u32]) -> (Self::u32s, Self::u32s) {
        let (first, second) = indices[..Self::N].split_at(Self::N / 2);
        self.gather_half(pixels, first)
            .deinterleave(self.gather_half(pixels, second))
    }

    #[inline(always)]
    fn gather_half(self, pixels: &[u32], indices: &[u32]) -> Self::u32s {
        assert!(pixels.len() >= 2);
        let pairs = Self::u64s::from_fn(
            self,
            #[inline(always)]
            |lane| {
                let at = (indices[lane] as usize).min(pixels.len() - 2);
                pixels[at] as u64 | (pixels[at + 1] as u64) << 32
            },
        );
        pairs.bitcast()
    }

    /// The pixel at each index, which is less than [`Self::N`].
    #[inline(always)]
    fn pick(self, pixels: &[u32], indices: Self::u32s) -> Self::u32s {
        self.load(pixels, 0)
            .swizzle_dyn((indices * 0x0404_0404 + 0x0302_0100).to_bytes())
    }
}

#[cfg(not(target_arch = "x86_64"))]
impl<S: Simd> Lanes for S {}
