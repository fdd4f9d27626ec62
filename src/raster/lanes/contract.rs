//! What kernels may ask of the lanes. Nothing fuses a multiply with an add or approximates, so
//! every implementation gives the same bits.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Index, Mul, Shl, Shr, Sub};

/// Declares a trait for vectors whose operators take another vector, or one value for every lane.
macro_rules! vector {
    ($(#[$doc:meta])* $name:ident of $lane:ty: $($operator:ident)+ { $($methods:tt)* }) => {
        $(#[$doc])*
        pub(crate) trait $name<S: Lanes>: Copy + Index<usize, Output = $lane>
            $(+ $operator<Output = Self> + $operator<$lane, Output = Self>)+
        {
            fn store_slice(self, to: &mut [$lane]);
            fn min(self, other: $lane) -> Self;
            fn max_each(self, other: Self) -> Self;
            fn less_than(self, other: Self) -> S::Mask;
            $($methods)*
        }
    };
}

vector! {
    /// Pixels or whole numbers, which wrap.
    Ints of u32: Add Sub Mul BitAnd BitOr BitXor Shl Shr {
        fn as_slice(&self) -> &[u32];
        fn as_mut_slice(&mut self) -> &mut [u32];
        fn reverse(self) -> Self;
        /// The lanes of both by turns, starting with this one's.
        fn interleave(self, other: Self) -> (Self, Self);
        fn equals(self, other: u32) -> S::Mask;
    }
}

vector! {
    Floats of f32: Add Sub Mul Div {
        fn max(self, other: f32) -> Self;
        fn min_each(self, other: Self) -> Self;
        fn abs(self) -> Self;
        fn sqrt(self) -> Self;
        fn to_bits(self) -> S::Ints;
    }
}

/// A yes or a no for each lane.
pub(crate) trait Mask<S: Lanes>: Copy + BitAnd<Output = Self> {
    fn all_true(self) -> bool;
    fn select(self, yes: S::Ints, no: S::Ints) -> S::Ints;
    fn select_floats(self, yes: S::Floats, no: S::Floats) -> S::Floats;
}

pub(crate) trait Lanes: Copy {
    /// The number of lanes: 4, 8 or 16.
    const N: usize;
    type Ints: Ints<Self>;
    type Floats: Floats<Self>;
    type Mask: Mask<Self>;
    /// For each pixel, a number of 255ths to weigh it by.
    type Amounts: Copy;

    /// Runs `work`, and all that is inlined into it, with this level's instructions.
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R;

    fn int(self, value: u32) -> Self::Ints;
    fn float(self, value: f32) -> Self::Floats;
    /// The lanes whose bits are set.
    fn mask(self, bits: u64) -> Self::Mask;
    /// `start`, `start + 1` and so on.
    fn count_from(self, start: f32) -> Self::Floats;
    fn load(self, pixels: &[u32], at: usize) -> Self::Ints;
    fn store(self, pixels: &mut [u32], at: usize, value: Self::Ints);

    /// Rounds toward zero. The value must fit.
    fn truncate(self, value: Self::Floats) -> Self::Ints;
    /// The absolute value of each lane, read as signed.
    fn magnitude(self, value: Self::Ints) -> Self::Floats;
    /// Every bit that is set in any lane.
    fn any_bits(self, lanes: Self::Ints) -> u32;
    /// A bit for each lane whose two 16-bit halves are at most `low` and `high`.
    fn halves_at_most(self, values: Self::Ints, low: u16, high: u16) -> u64;

    #[inline(always)]
    fn unit(self, value: Self::Floats) -> Self::Floats {
        value.max(0.0).min(1.0)
    }

    /// Each lane's value, which is a byte.
    fn amounts(self, value: Self::Ints) -> Self::Amounts;
    fn alpha(self, pixels: Self::Ints) -> Self::Amounts;
    /// `pixels * amount / 255`.
    fn scale(self, pixels: Self::Ints, amount: Self::Amounts) -> Self::Ints;
    /// The pixels `amount` 255ths of the way from `from` to `to`.
    fn mix(self, from: Self::Ints, to: Self::Ints, amount: Self::Amounts) -> Self::Ints;
    /// `a * b / 255`, channel by channel.
    fn multiply(self, a: Self::Ints, b: Self::Ints) -> Self::Ints;
    /// `a + b` up to 255, channel by channel.
    fn add(self, a: Self::Ints, b: Self::Ints) -> Self::Ints;
    fn over(self, below: Self::Ints, above: Self::Ints) -> Self::Ints;
    /// The multiply blend.
    fn darken(self, below: Self::Ints, above: Self::Ints) -> Self::Ints;
    /// Steps `amount` 255ths of the way to `goal`, rounding the step up so that it always arrives.
    fn fade(self, pixels: Self::Ints, goal: u32, amount: u8) -> Self::Ints;

    /// The pixel at each index. An index past the end gives the last one.
    fn gather(self, pixels: &[u32], indices: &[u32]) -> Self::Ints;
    /// The pixel at each index, and the one after it. An index past the end gives the last two.
    fn gather_pairs(self, pixels: &[u32], indices: &[u32]) -> Pair<Self>;
    /// The pixel at each index, which is less than [`Self::N`].
    fn pick(self, pixels: &[u32], indices: Self::Ints) -> Self::Ints;
    /// Between two pairs of neighbours. The low two bytes of `shares` are the 256ths to go across
    /// and down.
    fn bilinear(self, upper: Pair<Self>, lower: Pair<Self>, shares: Self::Ints) -> Self::Ints;
}

/// Pixels, and those to their right.
pub(super) type Pair<S> = (<S as Lanes>::Ints, <S as Lanes>::Ints);
