//! The colour type.

use super::channel::{Channel, to_byte};
use crate::hint;
use crate::math::Number;

/// A share this large was meant as a percentage or a byte. Smaller ones may just overshoot.
const FAR_OVER_ONE: f32 = 5.0;

/// An 8-bit sRGB colour with straight alpha. Every CSS colour name is a constant.
///
/// ```
/// # use onframe::prelude::*;
/// assert_eq!(Color::GOLD, Color::hex(0xffd700));
/// assert_eq!(Color::RED.with_alpha(0.5), Color::rgba(255, 0, 0, 128));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Alpha: 0 is invisible and 255 is opaque.
    pub a: u8,
}

impl Color {
    /// No colour at all.
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);

    /// What [`Self::hex`] makes of too many digits. A `const fn` cannot give a hint, so it is
    /// given when this is drawn.
    pub(super) const MISTYPED: Self = Self::rgba(254, 1, 253, 254);

    /// An opaque colour, from any numbers between 0 and 255.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// const SKY: Color = Color::rgb(110, 160, 255);
    /// let (heat, row) = (0.43, 16_usize);
    /// assert_eq!(Color::rgb(heat * 255.0, row * 10, 999), SKY);
    /// ```
    #[inline(always)]
    pub const fn rgb(r: impl Channel, g: impl Channel, b: impl Channel) -> Self {
        Self {
            r: to_byte(r),
            g: to_byte(g),
            b: to_byte(b),
            a: 255,
        }
    }

    /// A colour with alpha, which is from 0 to 255 like the others.
    #[inline(always)]
    pub const fn rgba(r: impl Channel, g: impl Channel, b: impl Channel, a: impl Channel) -> Self {
        let (r, g, b, a) = (to_byte(r), to_byte(g), to_byte(b), to_byte(a));
        Self { r, g, b, a }
    }

    /// The opaque colour written `0xRRGGBB`. More digits give magenta, to show the slip.
    #[inline]
    pub const fn hex(rgb: u32) -> Self {
        match rgb.to_be_bytes() {
            [0, r, g, b] => Self { r, g, b, a: 255 },
            _ => Self::MISTYPED,
        }
    }

    /// The colour of `hue` in degrees, which wraps, and `saturation` and `value` from 0 to 1.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// assert_eq!(Color::hsv(120, 1, 1), Color::LIME);
    /// assert_eq!(Color::hsv(-60, 1, 0.5), Color::PURPLE);
    /// ```
    pub fn hsv(hue: impl Number, saturation: impl Number, value: impl Number) -> Self {
        Self::from_hsv(hue.to_f32(), saturation.to_f32(), value.to_f32())
    }

    fn from_hsv(hue: f32, saturation: f32, value: f32) -> Self {
        if saturation >= FAR_OVER_ONE || value >= FAR_OVER_ONE {
            hint::once(format_args!(
                "Color::hsv({hue}, {saturation}, {value}): saturation and value run from 0 to 1, \
                 as in Color::hsv(200, 0.5, 0.8)"
            ));
        }
        let turns = hue / 360.0;
        let sector = (turns - turns.floor()) * 6.0;
        let (saturation, value) = (saturation.clamp(0.0, 1.0), value.clamp(0.0, 1.0));
        let channel = |peak: f32| {
            let away = (sector - peak).abs();
            let absent = (away.min(6.0 - away) - 1.0).clamp(0.0, 1.0);
            byte(value * (1.0 - saturation * absent))
        };
        Self::rgb(channel(0.0), channel(2.0), channel(4.0))
    }

    /// The same colour with `alpha`, from 0 (invisible) to 1 (opaque).
    #[inline]
    #[must_use]
    pub fn with_alpha(self, alpha: impl Number) -> Self {
        let alpha = alpha.to_f32();
        if alpha >= FAR_OVER_ONE {
            hint_at_alpha(alpha);
        }
        Self {
            a: byte(alpha),
            ..self
        }
    }

    /// The colour `amount` of the way to `other`, from 0 to 1. As in a gradient, each counts
    /// by its alpha, so a colour fades to `TRANSPARENT` without going dark.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// assert_eq!(Color::BLACK.lerp(Color::WHITE, 0.5), Color::GRAY);
    /// ```
    #[inline]
    #[must_use]
    pub fn lerp(self, other: Self, amount: impl Number) -> Self {
        let amount = amount.to_f32();
        let amount = if amount > 0.0 { amount.min(1.0) } else { 0.0 };
        let alpha = self.a as f32 + (other.a as f32 - self.a as f32) * amount;
        let share = if self.a != other.a && alpha > 0.0 {
            amount * other.a as f32 / alpha
        } else {
            amount
        };
        let mix = |a: u8, b: u8| (a as f32 + (b as f32 - a as f32) * share + 0.5) as u8;
        Self {
            r: mix(self.r, other.r),
            g: mix(self.g, other.g),
            b: mix(self.b, other.b),
            a: (alpha + 0.5) as u8,
        }
    }

    /// The colour as straight `0xAARRGGBB`.
    #[inline(always)]
    pub(crate) const fn bits(self) -> u32 {
        (self.a as u32) << 24 | (self.r as u32) << 16 | (self.g as u32) << 8 | self.b as u32
    }
}

#[cold]
fn hint_at_alpha(alpha: f32) {
    hint::once(format_args!(
        "with_alpha({alpha}): alpha runs from 0 to 1 here, as in with_alpha(0.5); \
         Color::rgba takes 0 to 255"
    ));
}

#[cold]
pub(super) fn hint_at_hex() {
    hint::once(format_args!(
        "Color::hex takes six digits, and more are drawn in magenta; \
         for alpha, write Color::hex(0xff8800).with_alpha(0.5)"
    ));
}

#[inline]
const fn byte(unit: f32) -> u8 {
    (unit * 255.0 + 0.5) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_is_rounded_and_kept_to_a_byte() {
        let bytes = |r, g, b, a| Color { r, g, b, a };
        const FIXED: Color = Color::rgba(1, 2.5, 300, 4_u8);
        assert_eq!(FIXED, bytes(1, 3, 255, 4));
        let wild = Color::rgba(-1_i8, u128::MAX, f32::NAN, f64::INFINITY);
        assert_eq!(wild, bytes(0, 255, 0, 255));
        let near = Color::rgba(i64::MIN, 256_usize, 127.49, -0.7);
        assert_eq!(near, bytes(0, 255, 127, 0));
    }

    #[test]
    fn lerp_weighs_each_colour_by_its_alpha() {
        let (from, clear) = (Color::YELLOW, Color::TRANSPARENT);
        assert_eq!(from.lerp(clear, 0.5), Color::rgba(255, 255, 0, 128));
        assert_eq!(clear.lerp(from, 0.5), Color::rgba(255, 255, 0, 128));
        assert_eq!((from.lerp(clear, 1), clear.lerp(from, 0)), (clear, clear));
        let glass = Color::rgba(0, 0, 255, 85);
        assert_eq!(Color::RED.lerp(glass, 0.5), Color::rgba(191, 0, 64, 170));
    }
}
