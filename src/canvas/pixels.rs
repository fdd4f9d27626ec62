//! Calls that work on pixels rather than shapes.

use super::digest::Digest;
use super::gate::gate;
use super::geometry::{Point, index};
use super::{Canvas, Image};
use crate::math::{IntoVec2, Number, Vec2, vec2};
use crate::raster::{self, Blend, Color, Command, Op, unpremultiply};

impl Canvas {
    /// Replaces every pixel inside the clip with `color`, whatever the transform and blend mode.
    #[doc(alias = "background", alias = "clear_background", alias = "cls")]
    pub fn clear(&mut self, color: Color) {
        if self.is_unclipped() {
            self.begin_afresh();
            self.forget_detail(!self.pixel_art);
        }
        self.evenly(&|canvas| gate!("clear", canvas.replace_clip(color)));
        self.gate.only_pixels = self.scope.clip.area == self.surface.area();
    }

    /// Makes a `call` that does the same to every pixel inside the clip.
    fn evenly(&mut self, call: &dyn Fn(&mut Self)) {
        match self.is_unclipped() {
            true => self.adding_no_detail(call),
            false => call(self),
        }
    }

    fn replace_clip(&mut self, color: Color) {
        if self.scope.clip.area == self.surface.area() {
            self.surface.discard();
        }
        self.cover_clip(color, Op::Rect);
    }

    /// Moves every pixel inside the clip `amount` of the way to `color`, from 0 to 1. Repeating it
    /// reaches the colour exactly, so trails leave no ghosts.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(1, 1);
    /// canvas.clear(Color::WHITE);
    /// (0..100).for_each(|_| canvas.fade(Color::NAVY, 0.05));
    /// assert_eq!(canvas.pixel((0, 0)), Some(Color::NAVY));
    /// ```
    pub fn fade(&mut self, color: Color, amount: impl Number) {
        let amount = amount.to_f32();
        self.evenly(&|canvas| gate!("fade", canvas.fade_clip(color, amount)));
    }

    fn fade_clip(&mut self, color: Color, amount: f32) {
        if amount > 0.0 {
            self.cover_clip(color, Op::Fade(((amount * 255.0 + 0.5) as u8).max(1)));
        }
    }

    fn cover_clip(&mut self, color: Color, op: Op) {
        let area = self.scope.clip.area;
        if !area.is_empty() {
            self.surface
                .push(Command::new(area, op, color, 0, Blend::Replace));
        }
    }

    /// Paints the pixel that holds `pos`. Under a zoom that is a square, and never less than a pixel.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(4, 4);
    /// canvas.set_pixel((1.9, 2), Color::RED);
    /// assert_eq!(canvas.pixel((1, 2)), Some(Color::RED));
    /// ```
    #[doc(alias = "point", alias = "pset")]
    #[inline]
    pub fn set_pixel(&mut self, pos: impl IntoVec2, color: Color) {
        let Vec2 { x, y } = pos.into_vec2();
        self.place_pixel(x, y, color);
    }

    // Inlined into a debug build, this would go unoptimised even where dependencies are not.
    #[cfg_attr(not(debug_assertions), inline)]
    fn place_pixel(&mut self, x: f32, y: f32, color: Color) {
        let [left, top, right, bottom] = self.gate.direct;
        if x >= left && x < right && y >= top && y < bottom {
            self.blend_pixel(x, y, color);
        } else {
            self.gated_pixel(vec2(x, y), color);
        }
    }

    #[inline(always)]
    fn blend_pixel(&mut self, x: f32, y: f32, color: Color) {
        let pixel = self.surface.pixel(x as u16 as usize, y as u16 as usize);
        *pixel = if color.a == 255 {
            color.bits()
        } else {
            raster::blend(*pixel, color)
        };
    }

    #[inline(never)]
    fn gated_pixel(&mut self, pos: Vec2, color: Color) {
        if !(self.scope.identity && self.scope.blend == Blend::Alpha) {
            return gate!("set_pixel", self.paint_pixel(pos, color));
        }
        if self.twin_takes_dot() {
            let only_pixels = self.gate.only_pixels;
            self.adding_no_detail(&|canvas| gate!("set_pixel", canvas.paint_dot(pos, color)));
            self.gate.only_pixels = only_pixels;
        } else if self.admit(const { Digest::name("set_pixel") }, &[&pos, &color]) {
            self.leave_twin_behind();
            self.keep_corners();
            if self.gate.open_to_pixels {
                let (min, max) = (self.scope.clip.min, self.scope.clip.max);
                self.gate.direct = [min.x, min.y, max.x, max.y].map(|side| side as f32);
            }
            self.surface.flush();
            self.paint_dot(pos, color);
        }
    }

    /// Writes straight to memory if it can, so that reading between dots has nothing to draw.
    fn paint_dot(&mut self, pos: Vec2, color: Color) {
        let (min, max) = (self.scope.clip.min.to_vec2(), self.scope.clip.max.to_vec2());
        if !(self.scope.identity && self.surface.is_drawn()) {
            self.paint_pixel(pos, color);
        } else if pos.cmpge(min).all() && pos.cmplt(max).all() {
            self.blend_pixel(pos.x, pos.y, color);
        }
    }

    fn paint_pixel(&mut self, pos: Vec2, color: Color) {
        let pos = pos.floor();
        let (scope, matrix) = (&self.scope, self.scope.matrix);
        // Float error leaves a plain turn with a zoom on either side of 1.
        if !scope.upright && scope.zoom > 1.0001 {
            return self.fill_rect(pos, Vec2::ONE, color);
        }
        let center = matrix.apply(Point::from(pos) + Point::splat(0.5));
        let mut half = Point::splat(0.5);
        if scope.upright {
            half = half.max((matrix.x + matrix.y).abs() * 0.5);
        }
        if let Some(area) = scope
            .clip
            .cut((center - half).snap(), (center + half).snap())
        {
            self.paint(area, Op::Rect, &color.into());
        }
    }

    /// The colour of the canvas pixel that holds `pos`, whatever the scopes, or `None` outside.
    #[inline]
    pub fn pixel(&mut self, pos: impl IntoVec2) -> Option<Color> {
        self.color_at(pos.into_vec2())
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn color_at(&mut self, pos: Vec2) -> Option<Color> {
        self.gate.was_read = true;
        self.gate.unseen.note_read();
        let (x, y) = index(pos, self.surface.area())?;
        if self.corners.spilled
            && let Some(pixel) = self.corners.covered(x, y)
        {
            return Some(unpremultiply(pixel));
        }
        Some(unpremultiply(*self.surface.pixel(x, y)))
    }

    /// Every pixel as premultiplied `0xAARRGGBB`, row after row with no padding.
    #[inline]
    pub fn pixels(&mut self) -> &[u32] {
        self.before_read();
        self.surface.pixels()
    }

    /// [`Canvas::pixels`], to change. A [`Color`] converts with `into`. In a number of your own, the
    /// top byte must be `ff` for the pixel to be opaque.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(4, 4);
    /// canvas.pixels_mut()[4 * 2 + 1] = Color::RED.into();
    /// assert_eq!(canvas.pixel((1, 2)), Some(Color::RED));
    /// ```
    #[inline]
    pub fn pixels_mut(&mut self) -> &mut [u32] {
        self.gate.was_read = true;
        if !self.gate.open_to_pixels {
            self.before_write();
        }
        self.surface.pixels()
    }

    /// A copy of the picture, to draw elsewhere.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut stamp = Canvas::new(8, 8);
    /// stamp.fill_circle((4, 4), 4, Color::RED);
    /// let mut canvas = Canvas::new(100, 100);
    /// canvas.draw(&stamp.to_image(), (50, 50));
    /// assert_eq!(canvas.pixel((54, 54)), Some(Color::RED));
    /// ```
    pub fn to_image(&mut self) -> Image {
        let (width, height) = (self.surface.width, self.surface.height);
        let mut pixels = Image::buffer(width, height);
        pixels.extend_from_slice(self.pixels());
        Image::from_premultiplied(width, height, pixels)
    }
}
