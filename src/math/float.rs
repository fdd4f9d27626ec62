//! Moving a number between ranges.

use super::Number;

/// `lerp` and `remap` for `f32`.
///
/// ```
/// # use onframe::prelude::*;
/// let x: f32 = 200.0;
/// assert_eq!(x.lerp(300, 0.25), 225.0);
/// assert_eq!(x.remap(0, 800, -1, 1), -0.5);
/// ```
// glam's trait has this name too, so a program that imports that one hides this one.
pub trait FloatExt {
    /// The number `amount` of the way from this one to `to`: 0 gives this one, and 1 gives `to`.
    #[must_use]
    fn lerp(self, to: impl Number, amount: impl Number) -> Self;

    /// The number that is as far from `to_start` to `to_end` as this one is from `start` to `end`.
    /// It is not clamped. If `start` equals `end`, it is `to_start`.
    #[must_use]
    fn remap(
        self,
        start: impl Number,
        end: impl Number,
        to_start: impl Number,
        to_end: impl Number,
    ) -> Self;
}

impl FloatExt for f32 {
    #[inline(always)]
    fn lerp(self, to: impl Number, amount: impl Number) -> f32 {
        // In `f64` the difference is exact, so 1 arrives exactly.
        (self as f64 + (to.to_f32() as f64 - self as f64) * amount.to_f64()) as f32
    }

    #[inline(always)]
    fn remap(
        self,
        start: impl Number,
        end: impl Number,
        to_start: impl Number,
        to_end: impl Number,
    ) -> f32 {
        let (start, end) = (start.to_f32(), end.to_f32());
        let amount = if start == end {
            0.0
        } else {
            (self - start) / (end - start)
        };
        to_start.to_f32().lerp(to_end, amount)
    }
}
