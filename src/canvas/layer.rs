//! One canvas drawn on another, or sampled for it, with no copy.

use super::geometry::index;
use super::{Canvas, Image, Sprite};
use crate::math::{IntoVec2, Vec2, vec2};
use crate::raster::{Area, Color, unpremultiply};
use crate::storage::Reloadable;

/// The pixels of a canvas, to look at from any thread; see [`Canvas::picture`] and
/// [`Canvas::filter`].
#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pixels: &'a [u32],
    area: Area,
    /// The last column and row.
    last: Vec2,
}

impl<'a> Picture<'a> {
    pub(super) fn new(pixels: &'a [u32], area: Area) -> Self {
        let last = vec2(area.right.into(), area.bottom.into()) - 1.0;
        Self { pixels, area, last }
    }

    /// The width and height in pixels.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.last + 1.0
    }

    /// The colour of the pixel that holds `pos`, or `None` outside.
    #[inline(always)]
    pub fn pixel(&self, pos: impl IntoVec2) -> Option<Color> {
        let (x, y) = index(pos.into_vec2(), self.area)?;
        Some(self.color(x, y))
    }

    /// The colour of the pixel that holds `pos`, or outside of the nearest one.
    #[inline(always)]
    pub fn at(&self, pos: impl IntoVec2) -> Color {
        let Vec2 { x, y } = pos.into_vec2();
        // The casts take care of what is negative or not a number.
        let x = if x > self.last.x { self.last.x } else { x };
        let y = if y > self.last.y { self.last.y } else { y };
        self.color(x as u16 as usize, y as u16 as usize)
    }

    #[inline(always)]
    fn color(&self, x: usize, y: usize) -> Color {
        let pixel = self.pixels[y * self.area.right as usize + x];
        // Taken apart only at the end, so that a colour which is passed on never is.
        let bits = if pixel >= 0xff00_0000 {
            pixel
        } else {
            unpremultiply(pixel).bits()
        };
        let (r, g, b) = ((bits >> 16) as u8, (bits >> 8) as u8, bits as u8);
        Color {
            r,
            g,
            b,
            a: (bits >> 24) as u8,
        }
    }
}

impl std::fmt::Debug for Picture<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.area.right, self.area.bottom)
    }
}

impl Canvas {
    /// The picture so far, to sample in another canvas's [`shade`](Self::shade) or
    /// [`filter`](Self::filter). Nothing is copied.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let (mut scene, mut lake) = (Canvas::new(64, 64), Canvas::new(64, 64));
    /// scene.fill_rect((0, 0), (64, 8), Color::GOLD);
    /// let above = scene.picture();
    /// lake.shade(|pos| above.at((pos.x, 63.0 - pos.y)));
    /// assert_eq!(lake.pixel((0, 60)), Some(Color::GOLD));
    /// ```
    pub fn picture(&mut self) -> Picture<'_> {
        let area = self.surface.area();
        Picture::new(self.pixels(), area)
    }

    /// The pixels as an image, which shares them until the canvas next needs them.
    pub(super) fn lend(&mut self) -> &Image {
        self.surface
            .lend(|bitmap| Image::of(Reloadable::with_origin(bitmap, None)))
    }
}

/// A canvas as it is now, with no copy.
///
/// ```
/// # use onframe::prelude::*;
/// let (mut canvas, mut layer) = (Canvas::new(64, 64), Canvas::new(8, 8));
/// layer.clear(Color::RED);
/// canvas.draw(&mut layer, (0, 0));
/// canvas.draw(Sprite::from(&mut layer).scale(4), (32, 32));
/// assert_eq!(canvas.pixel((63, 63)), Some(Color::RED));
/// ```
impl<'a> From<&'a mut Canvas> for Sprite<'a> {
    fn from(canvas: &'a mut Canvas) -> Self {
        let is_blind = canvas.gate.unseen.is_blind();
        if !is_blind {
            canvas.before_read();
        }
        let mut sprite = Self::new(canvas.lend());
        sprite.is_blind = is_blind;
        sprite
    }
}
