//! How text looks and where it sits.

use super::face::EM;
use super::font::Font;
use crate::canvas::digest::{Argument, Digest};
use crate::math::{Number, Vec2};
use crate::raster::Color;

/// The colour, size, alignment, wrapping and font of text. A plain [`Color`] converts into one.
///
/// ```
/// # use onframe::prelude::*;
/// let mut canvas = Canvas::new(320, 180);
/// let title = TextStyle::new(Color::GOLD).size(26).centered().wrap(200);
/// canvas.text("Game over", (160, 40), title);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TextStyle<'a> {
    pub(crate) color: Color,
    pub(crate) size: f32,
    pub(super) wrap: f32,
    /// The point that lands on the position, from 0 to 1 across each line and down the whole text.
    pub(super) anchor: Vec2,
    pub(super) font: Option<&'a Font>,
}

impl<'a> TextStyle<'a> {
    /// The built-in font at size 13, with its top left corner at the position.
    pub const fn new(color: Color) -> Self {
        Self {
            color,
            size: EM,
            wrap: f32::INFINITY,
            anchor: Vec2::ZERO,
            font: None,
        }
    }

    /// The same style in another colour.
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The size in pixels: the height of a line of the built-in font, or the em of a loaded one.
    pub fn size(self, size: impl Number) -> Self {
        let size = size.to_f32();
        let size = if size.is_finite() { size.max(0.0) } else { 0.0 };
        Self { size, ..self }
    }

    /// Centres each line on the position's x.
    pub const fn centered(mut self) -> Self {
        self.anchor.x = 0.5;
        self
    }

    /// Ends each line at the position's x.
    pub const fn right(mut self) -> Self {
        self.anchor.x = 1.0;
        self
    }

    /// Centres the whole text on the position's y.
    pub const fn middle(mut self) -> Self {
        self.anchor.y = 0.5;
        self
    }

    /// Breaks lines so that none is wider than `width` pixels.
    pub fn wrap(self, width: impl Number) -> Self {
        let wrap = width.to_f32();
        Self { wrap, ..self }
    }

    /// Uses `font` in place of the built-in one.
    pub const fn font(self, font: &'a Font) -> Self {
        let font = Some(font);
        Self { font, ..self }
    }
}

/// The font is left out, as it may be another on the next machine.
impl Argument for TextStyle<'_> {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.color);
        digest.option("size", self.size, EM);
        digest.option("wrap", self.wrap, f32::INFINITY);
        digest.option("anchor", self.anchor, Vec2::ZERO);
    }
}

impl Default for TextStyle<'_> {
    /// White, and otherwise as [`TextStyle::new`].
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

impl From<Color> for TextStyle<'_> {
    fn from(color: Color) -> Self {
        Self::new(color)
    }
}

impl<'a> From<&TextStyle<'a>> for TextStyle<'a> {
    fn from(style: &Self) -> Self {
        *style
    }
}
