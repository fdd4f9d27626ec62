//! Arithmetic on one premultiplied `0xAARRGGBB` pixel. Every result is rounded to nearest.

use super::{Blend, Color};

/// The four channels, each in 16 bits of its own.
#[inline(always)]
pub(super) fn spread(pixel: u32) -> u64 {
    (pixel as u64 | (pixel as u64) << 24) & 0x00ff_00ff_00ff_00ff
}

/// Divides four spread products by 255 and packs them.
#[inline(always)]
pub(super) fn narrow(products: u64) -> u32 {
    let biased = products + 0x0080_0080_0080_0080;
    let bytes = (biased + (biased >> 8 & 0x00ff_00ff_00ff_00ff)) >> 8 & 0x00ff_00ff_00ff_00ff;
    (bytes | bytes >> 24) as u32
}

#[inline(always)]
pub(crate) fn premultiply(color: Color) -> u32 {
    premultiply_bits(color.bits())
}

/// The premultiplied `0xAARRGGBB` that `Canvas::pixels_mut` holds.
impl From<Color> for u32 {
    #[inline(always)]
    fn from(color: Color) -> Self {
        premultiply(color)
    }
}

#[inline(always)]
pub(super) fn premultiply_bits(straight: u32) -> u32 {
    if straight >= 0xff00_0000 {
        return straight;
    }
    narrow(spread(straight | 0xff00_0000) * (straight >> 24) as u64)
}

#[inline]
pub(crate) fn unpremultiply(pixel: u32) -> Color {
    let (a, r, g, b) = (
        (pixel >> 24) as u8,
        (pixel >> 16) as u8,
        (pixel >> 8) as u8,
        pixel as u8,
    );
    let channel = |c: u8| ((c as u32 * 255 + a as u32 / 2) / a as u32).min(255) as u8;
    match a {
        255 => Color::rgb(r, g, b),
        0 => Color::TRANSPARENT,
        _ => Color::rgba(channel(r), channel(g), channel(b), a),
    }
}

/// `color` laid over `pixel`.
#[inline]
pub(crate) fn blend(pixel: u32, color: Color) -> u32 {
    let alpha = color.a as u64;
    narrow(spread(color.bits() | 0xff00_0000) * alpha + spread(pixel) * (255 - alpha))
}

/// The value that `color` leaves in every pixel it covers, if that does not depend on the pixel.
#[inline(always)]
pub(super) fn overwrite(color: u32, blend: Blend) -> Option<u32> {
    match blend {
        Blend::Alpha if color >= 0xff00_0000 => Some(color),
        Blend::Replace => Some(premultiply_bits(color)),
        _ => None,
    }
}
