//! The lanes as SIMD vectors of a level's native width.

use fearless_simd::prelude::*;

use super::contract::{self, Lanes, Pair};

/// Inlines every method, since only inlined code gets the instructions of its caller's level.
macro_rules! inlined {
    ($($method:item)*) => {$(#[inline(always)] $method)*};
}

/// The steps that a processor may have a quicker instruction for.
pub(crate) trait Native: Simd {
    /// Undoes [`split`] for products of two bytes plus 128, dividing them by 255.
    #[inline(always)]
    fn join(self, even: Self::u16s, odd: Self::u16s) -> Self::u32s {
        (((even + (even >> 8)) >> 8) | ((odd + (odd >> 8)) & 0xff00)).bitcast()
    }

    /// The lane of `pixels` at each index.
    #[inline(always)]
    fn shuffle(self, pixels: Self::u32s, indices: Self::u32s) -> Self::u32s {
        pixels.swizzle_dyn((indices * 0x0404_0404 + 0x0302_0100).to_bytes())
    }
}

impl<S: Native, V: SimdInt<S, Element = u32, Mask = S::mask32s>> contract::Ints<S> for V {
    inlined! {
        fn store_slice(self, to: &mut [u32]) { SimdBase::store_slice(&self, to) }
        fn min(self, other: u32) -> Self { SimdBase::min(self, other) }
        fn max_each(self, other: Self) -> Self { SimdBase::max(self, other) }
        fn less_than(self, other: Self) -> S::mask32s { self.simd_lt(other) }
        fn as_slice(&self) -> &[u32] { SimdBase::as_slice(self) }
        fn as_mut_slice(&mut self) -> &mut [u32] { SimdBase::as_mut_slice(self) }
        fn reverse(self) -> Self { SimdBase::reverse(self) }
        fn interleave(self, other: Self) -> (Self, Self) { SimdBase::interleave(self, other) }
        fn equals(self, other: u32) -> S::mask32s { self.simd_eq(other) }
    }
}

impl<S: Native, V: SimdFloat<S, Element = f32, Mask = S::mask32s, Bits = S::u32s>>
    contract::Floats<S> for V
{
    inlined! {
        fn store_slice(self, to: &mut [f32]) { SimdBase::store_slice(&self, to) }
        fn min(self, other: f32) -> Self { SimdBase::min(self, other) }
        fn min_each(self, other: Self) -> Self { SimdBase::min(self, other) }
        fn max_each(self, other: Self) -> Self { SimdBase::max(self, other) }
        fn less_than(self, other: Self) -> S::mask32s { self.simd_lt(other) }
        fn max(self, other: f32) -> Self { SimdBase::max(self, other) }
        fn abs(self) -> Self { SimdBase::abs(self) }
        fn sqrt(self) -> Self { SimdFloat::sqrt(self) }
        fn to_bits(self) -> S::u32s { SimdFloat::to_bits(self) }
    }
}

impl<S: Native, V: SimdMask<S> + Select<S::u32s> + Select<S::f32s>> contract::Mask<S> for V {
    inlined! {
        fn all_true(self) -> bool { SimdMask::all_true(self) }
        fn select(self, yes: S::u32s, no: S::u32s) -> S::u32s { Select::select(self, yes, no) }
        fn select_floats(self, yes: S::f32s, no: S::f32s) -> S::f32s { Select::select(self, yes, no) }
    }
}

impl<S: Native> Lanes for S {
    const N: usize = S::u32s::LEN;
    type Ints = S::u32s;
    type Floats = S::f32s;
    type Mask = S::mask32s;
    /// Each amount stands in both halves of its lane.
    type Amounts = S::u16s;

    inlined! {
        fn vectorize<R>(self, work: impl FnOnce() -> R) -> R { Simd::vectorize(self, work) }
        fn int(self, value: u32) -> S::u32s { S::u32s::splat(self, value) }
        fn float(self, value: f32) -> S::f32s { S::f32s::splat(self, value) }
        fn mask(self, bits: u64) -> S::mask32s { S::mask32s::from_bitmask(self, bits) }
        fn truncate(self, value: S::f32s) -> S::u32s { value.to_int::<S::i32s>().bitcast() }
        fn amounts(self, value: S::u32s) -> S::u16s { (value | (value << 16)).bitcast() }
        fn alpha(self, pixels: S::u32s) -> S::u16s { self.amounts(pixels >> 24) }

        fn count_from(self, start: f32) -> S::f32s {
            const STEPS: [f32; 16] = [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];
            S::f32s::from_slice(self, &STEPS[..S::N]) + start
        }

        fn load(self, pixels: &[u32], at: usize) -> S::u32s {
            S::u32s::from_slice(self, &pixels[at..at + S::N])
        }

        fn store(self, pixels: &mut [u32], at: usize, value: S::u32s) {
            value.store_slice(&mut pixels[at..at + S::N]);
        }

        fn magnitude(self, value: S::u32s) -> S::f32s {
            value.bitcast::<S::i32s>().to_float::<S::f32s>().abs()
        }

        fn any_bits(self, lanes: S::u32s) -> u32 {
            lanes.as_slice().iter().fold(0, |all, lane| all | lane)
        }

        fn halves_at_most(self, values: S::u32s, low: u16, high: u16) -> u64 {
            let limits: S::u16s = self.int(low as u32 | (high as u32) << 16).bitcast();
            let excess = values.bitcast::<S::u16s>().saturating_sub(limits);
            excess.bitcast::<S::u32s>().simd_eq(0).to_bitmask()
        }

        fn scale(self, pixels: S::u32s, amount: S::u16s) -> S::u32s {
            let (even, odd) = split::<S>(pixels);
            self.join(even * amount + 128, odd * amount + 128)
        }

        fn mix(self, from: S::u32s, to: S::u32s, amount: S::u16s) -> S::u32s {
            let (from, to, rest) = (split::<S>(from), split::<S>(to), amount ^ 255);
            self.join(from.0 * rest + (to.0 * amount + 128), from.1 * rest + (to.1 * amount + 128))
        }

        fn multiply(self, a: S::u32s, b: S::u32s) -> S::u32s {
            let (a, b) = (split::<S>(a), split::<S>(b));
            self.join(a.0 * b.0 + 128, a.1 * b.1 + 128)
        }

        fn add(self, a: S::u32s, b: S::u32s) -> S::u32s {
            a.to_bytes().saturating_add(b.to_bytes()).bitcast()
        }

        fn over(self, below: S::u32s, above: S::u32s) -> S::u32s {
            self.add(above, self.scale(below, self.alpha(above) ^ 255))
        }

        fn darken(self, below: S::u32s, above: S::u32s) -> S::u32s {
            let (a, b) = (split::<S>(above), split::<S>(below));
            let (not_a, not_b) = (self.alpha(above) ^ 255, self.alpha(below) ^ 255);
            self.join(b.0 * (a.0 + not_a) + a.0 * not_b + 128, b.1 * (a.1 + not_a) + a.1 * not_b + 128)
        }

        fn fade(self, pixels: S::u32s, goal: u32, amount: u8) -> S::u32s {
            let (now, goal) = (pixels.to_bytes(), self.int(goal).to_bytes());
            let (up, down) = (goal.saturating_sub(now), now.saturating_sub(goal));
            let (even, odd) = split::<S>((up | down).bitcast());
            let step = self.join(even * amount as u16 + 255, odd * amount as u16 + 255).to_bytes();
            let after = now + step.min(up) - step.min(down);
            // A colour rounded up must not pass an alpha rounded down.
            let alpha = self.alpha(after.bitcast());
            after.min((alpha | (alpha << 8)).to_bytes()).bitcast()
        }

        fn gather(self, pixels: &[u32], indices: &[u32]) -> S::u32s {
            assert!(!pixels.is_empty());
            let (indices, last) = (&indices[..S::N], pixels.len() - 1);
            // `from_fn` is left as a call when link-time optimisation is off.
            let mut found = self.int(0);
            for lane in 0..S::N {
                found[lane] = pixels[(indices[lane] as usize).min(last)];
            }
            found
        }

        fn gather_pairs(self, pixels: &[u32], indices: &[u32]) -> Pair<S> {
            let (first, second) = indices[..S::N].split_at(S::N / 2);
            gather_half(self, pixels, first).deinterleave(gather_half(self, pixels, second))
        }

        fn pick(self, pixels: &[u32], indices: S::u32s) -> S::u32s {
            self.shuffle(self.load(pixels, 0), indices)
        }

        fn bilinear(self, upper: Pair<S>, lower: Pair<S>, shares: S::u32s) -> S::u32s {
            let (right, down) = (self.amounts(shares & 255), self.amounts((shares >> 8) & 255));
            let (a, b) = (split::<S>(upper.0), split::<S>(upper.1));
            let (c, d) = (split::<S>(lower.0), split::<S>(lower.1));
            let even = lerp::<S>(lerp::<S>(a.0, b.0, right) >> 8, lerp::<S>(c.0, d.0, right) >> 8, down);
            let odd = lerp::<S>(lerp::<S>(a.1, b.1, right) >> 8, lerp::<S>(c.1, d.1, right) >> 8, down);
            ((even >> 8) | (odd & 0xff00)).bitcast()
        }
    }
}

/// Blue and red, then green and alpha, in 16 bits each.
#[inline(always)]
fn split<S: Simd>(pixels: S::u32s) -> (S::u16s, S::u16s) {
    let pairs: S::u16s = pixels.bitcast();
    (pairs & 0xff, pairs >> 8)
}

/// 256 times the value between two bytes, plus a half for rounding.
#[inline(always)]
fn lerp<S: Simd>(from: S::u16s, to: S::u16s, share: S::u16s) -> S::u16s {
    ((from << 8) | 128) + (to - from) * share
}

#[inline(always)]
fn gather_half<S: Simd>(simd: S, pixels: &[u32], indices: &[u32]) -> S::u32s {
    assert!(pixels.len() >= 2);
    let pairs = S::u64s::from_fn(
        simd,
        #[inline(always)]
        |lane| {
            let at = (indices[lane] as usize).min(pixels.len() - 2);
            pixels[at] as u64 | (pixels[at + 1] as u64) << 32
        },
    );
    pairs.bitcast()
}
