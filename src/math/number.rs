//! The conversions that let a call take any number or point, with no casts.
//!
//! They are compiled in the user's crate, often unoptimised, where only `inline(always)` inlines.

use glam::{IVec2, Vec2, vec2};

/// Any of Rust's number types, or a reference to one.
///
/// ```
/// # use onframe::prelude::*;
/// assert_eq!(3_usize.to_f32(), 3.0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number",
    label = "expected a number such as `20` or `0.5`"
)]
pub trait Number: Sized {
    /// The nearest `f64`.
    fn to_f64(&self) -> f64;

    /// The nearest `f32`.
    #[inline(always)]
    fn to_f32(&self) -> f32 {
        self.to_f64() as f32
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Number for $number {
            #[inline(always)]
            fn to_f64(&self) -> f64 {
                *self as f64
            }

            #[inline(always)]
            fn to_f32(&self) -> f32 {
                *self as f32
            }
        }
    )*};
}
numbers!(f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl<N: Number> Number for &N {
    #[inline(always)]
    fn to_f64(&self) -> f64 {
        N::to_f64(self)
    }
}

impl<N: Number> Number for &mut N {
    #[inline(always)]
    fn to_f64(&self) -> f64 {
        N::to_f64(self)
    }
}

/// A point or a size: a [`Vec2`], an [`IVec2`], a pair or array of numbers, or a reference to one.
///
/// ```
/// # use onframe::prelude::*;
/// assert_eq!((1, 2.5).into_vec2(), vec2(1.0, 2.5));
/// assert_eq!([3_u8, 4].into_vec2(), vec2(3.0, 4.0));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a point or a size",
    label = "expected a pair such as `(10, 20)`, or a `Vec2`",
    note = "a square is `(side, side)`, and a `Rect` goes in as two arguments: `rect.pos, rect.size`"
)]
pub trait IntoVec2 {
    /// The same point as a [`Vec2`].
    fn into_vec2(self) -> Vec2;
}

impl IntoVec2 for Vec2 {
    #[inline(always)]
    fn into_vec2(self) -> Vec2 {
        self
    }
}

impl IntoVec2 for IVec2 {
    #[inline(always)]
    fn into_vec2(self) -> Vec2 {
        self.as_vec2()
    }
}

impl<X: Number, Y: Number> IntoVec2 for (X, Y) {
    #[inline(always)]
    fn into_vec2(self) -> Vec2 {
        Vec2 {
            x: self.0.to_f32(),
            y: self.1.to_f32(),
        }
    }
}

impl<N: Number> IntoVec2 for [N; 2] {
    #[inline(always)]
    fn into_vec2(self) -> Vec2 {
        vec2(self[0].to_f32(), self[1].to_f32())
    }
}

impl<P: IntoVec2 + Copy> IntoVec2 for &P {
    #[inline(always)]
    fn into_vec2(self) -> Vec2 {
        (*self).into_vec2()
    }
}

impl<P: IntoVec2 + Copy> IntoVec2 for &mut P {
    #[inline(always)]
    fn into_vec2(self) -> Vec2 {
        (*self).into_vec2()
    }
}
