//! How text looks and where it sits.

use super::font::Font;
use crate::canvas::digest::{Argument, Digest};
use crate::math::{Number, Vec2};
use crate::raster::Color;

/// The colour, size, font, layout and effects of text. A plain [`Color`] converts into one.
///
/// ```
/// # use onframe::prelude::*;
/// let mut canvas = Canvas::new(320, 180);
/// let title = TextStyle::new(Color::GOLD).size(26).centered().wrap(200);
/// canvas.text("Game over", (160, 40), title.outline(Color::BLACK));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TextStyle<'a> {
    pub(crate) color: Color,
    pub(super) size: Option<f32>,
    pub(super) line_height: Option<f32>,
    pub(super) wrap: f32,
    /// The point that lands on the position, from 0 to 1 across each line and down the whole text.
    pub(super) anchor: Vec2,
    pub(super) font: Option<&'a Font>,
    pub(super) shadow: Option<Color>,
    pub(super) outline: Option<Color>,
    pub(super) reveal: Option<u32>,
}

impl<'a> TextStyle<'a> {
    /// The default font at size 13, with its top left corner at the position.
    pub const fn new(color: Color) -> Self {
        Self {
            color,
            size: None,
            line_height: None,
            wrap: f32::INFINITY,
            anchor: Vec2::ZERO,
            font: None,
            shadow: None,
            outline: None,
            reveal: None,
        }
    }

    /// The same style in another colour.
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The size in pixels: the em of a smooth font, as in CSS, or the height of a pixel font's
    /// cell. Without it, a font made of pixels has its own size, and any other has 13.
    pub fn size(self, size: impl Number) -> Self {
        let size = Some(length(size.to_f32()));
        Self { size, ..self }
    }

    /// Puts the lines `pixels` apart, with the letters in the middle of each.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// assert_eq!(TextStyle::default().line_height(20).measure("two\nlines").y, 40.0);
    /// ```
    pub fn line_height(self, pixels: impl Number) -> Self {
        let line_height = Some(length(pixels.to_f32()));
        Self {
            line_height,
            ..self
        }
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

    /// Uses `font` in place of the default: the smooth font, or under `pixel_art` the pixel font.
    pub const fn font(self, font: &'a Font) -> Self {
        let font = Some(font);
        Self { font, ..self }
    }

    /// Adds a shadow down and to the right, as far off as an [outline](Self::outline) is thick.
    pub const fn shadow(self, color: Color) -> Self {
        let shadow = Some(color);
        Self { shadow, ..self }
    }

    /// Surrounds the letters by one pixel of a pixel font, or a sixteenth of any other's size.
    /// Like a shadow, it moves nothing and is not measured.
    pub const fn outline(self, color: Color) -> Self {
        let outline = Some(color);
        Self { outline, ..self }
    }

    /// Draws only the first `characters`, each where it is in the whole text, as a typewriter would.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let (mut canvas, seconds) = (Canvas::new(320, 180), 0.5);
    /// let speech = TextStyle::new(Color::WHITE).wrap(120).reveal(seconds * 30.0);
    /// canvas.text("It is a long way to the lighthouse.", (8, 8), speech);
    /// ```
    pub fn reveal(self, characters: impl Number) -> Self {
        let reveal = Some(characters.to_f64() as u32);
        Self { reveal, ..self }
    }
}

fn length(pixels: f32) -> f32 {
    if pixels.is_finite() {
        pixels.max(0.0)
    } else {
        0.0
    }
}

/// The font is left out, as it may be another on the next machine.
impl Argument for TextStyle<'_> {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.color);
        digest.option("size", self.size, None);
        digest.option("wrap", self.wrap, f32::INFINITY);
        digest.option("anchor", self.anchor, Vec2::ZERO);
        digest.option("line_height", self.line_height, None);
        digest.option("shadow", self.shadow, None);
        digest.option("outline", self.outline, None);
        digest.option("reveal", self.reveal, None);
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
