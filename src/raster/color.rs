//! The colour type.

use crate::math::Number;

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

    /// An opaque colour.
    #[inline(always)]
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// A colour with alpha.
    #[inline(always)]
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// The opaque colour written `0xRRGGBB`.
    #[inline]
    pub const fn hex(rgb: u32) -> Self {
        Self::rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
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
        Self {
            a: byte(alpha.to_f32()),
            ..self
        }
    }

    /// The colour `amount` of the way to `other`, from 0 to 1, channel by channel.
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
        let mix = |a: u8, b: u8| (a as f32 + (b as f32 - a as f32) * amount + 0.5) as u8;
        Self {
            r: mix(self.r, other.r),
            g: mix(self.g, other.g),
            b: mix(self.b, other.b),
            a: mix(self.a, other.a),
        }
    }

    /// The colour as straight `0xAARRGGBB`.
    #[inline(always)]
    pub(crate) const fn bits(self) -> u32 {
        (self.a as u32) << 24 | (self.r as u32) << 16 | (self.g as u32) << 8 | self.b as u32
    }
}

#[inline]
const fn byte(unit: f32) -> u8 {
    (unit * 255.0 + 0.5) as u8
}
