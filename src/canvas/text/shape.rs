//! A glyph made ready to draw.

use crate::canvas::{Curve, Image};
use crate::math::{Vec2, vec2};

/// How a glyph meets the pixels.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    /// Pixels to a unit of layout.
    pub scale: f32,
    /// How far right of a whole pixel its origin is.
    #[cfg_attr(not(feature = "ttf"), expect(dead_code))]
    pub shift: f32,
    pub crisp: bool,
}

pub(super) enum Shape {
    Blank,
    /// White pixels, and their top left corner from the glyph's origin.
    Stamp(Image, Vec2),
    /// In units of layout from the glyph's origin.
    Outline(Curve),
}

impl Shape {
    /// Rows of coverage whose top left corner is at `corner`, cropped to their ink.
    pub fn stamp(alpha: &[u8], width: usize, corner: Vec2) -> Self {
        let (mut left, mut top, mut right, mut bottom) = (usize::MAX, usize::MAX, 0, 0);
        for (y, row) in alpha.chunks(width.max(1)).enumerate() {
            let first = row.iter().position(|&a| a != 0);
            if let Some((first, last)) = first.zip(row.iter().rposition(|&a| a != 0)) {
                (left, right) = (left.min(first), right.max(last + 1));
                (top, bottom) = (top.min(y), y + 1);
            }
        }
        if bottom == 0 {
            return Self::Blank;
        }
        let mut pixels = Image::buffer(right - left, bottom - top);
        for y in top..bottom {
            let row = &alpha[y * width..][left..right];
            pixels.extend(row.iter().map(|&a| u32::from(a) * 0x0101_0101));
        }
        let image = Image::from_premultiplied(right - left, bottom - top, pixels);
        Self::Stamp(image, corner + vec2(left as f32, top as f32))
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Blank => 0,
            Self::Stamp(image, _) => 256 + 4 * image.size().element_product() as usize,
            Self::Outline(_) => 4096,
        }
    }
}
