//! What users draw with: shapes, images, text and the camera.

mod camera;
mod corners;
mod digest;
mod edges;
mod effects;
mod file;
mod follow;
mod frame;
mod gate;
mod geometry;
mod image;
mod layer;
mod lines;
mod outline;
mod ovals;
mod paint;
mod path;
mod pixels;
mod place;
mod rects;
mod scope;
mod scopes;
mod segments;
mod sharp;
#[cfg(not(target_arch = "wasm32"))]
mod sketch;
mod sprite;
#[cfg(feature = "save")]
mod stored;
mod stroke;
mod stroker;
mod switches;
#[cfg(test)]
mod tests;
mod text;
mod tiles;
pub(crate) mod unseen;

pub use camera::Camera;
pub(crate) use digest::Digest;
pub use image::Image;
pub use layer::Picture;
pub use paint::{Gradient, Paint};
pub use path::Curve;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use sketch::Mark;
pub use sprite::Sprite;
pub use stroke::Stroke;
pub use switches::Switches;
pub(crate) use text::{Face, Letter, Link, Recipe, Sheet, TextSetting};
pub use text::{Font, TextStyle};
pub(crate) use tiles::TilePen;

use std::sync::atomic::Ordering;

use crate::math::{MAX_SIDE, Number, Vec2, vec2};
use crate::raster::{Scaler, Surface};

/// A picture to draw on: the one in the window, or one of your own.
///
/// The origin is the top left, y runs down, angles are radians and turn clockwise, and pixel
/// (0, 0) covers 0 to 1 on both axes. Arguments run what, where, how. Draw calls never fail:
/// geometry that is empty or not finite draws nothing.
///
/// ```
/// # use onframe::prelude::*;
/// let mut canvas = Canvas::new(64, 64);
/// canvas.clear(Color::NAVY);
/// canvas.fill_circle((32, 32), 20, Color::GOLD);
/// assert_eq!(canvas.pixel((32, 32)), Some(Color::GOLD));
/// ```
pub struct Canvas {
    surface: Surface,
    scope: scope::Scope,
    corners: corners::Corners,
    sharp: Option<Box<sharp::Sharp>>,
    gate: gate::Gate,
    pixel_art: bool,
    /// Working memory, kept so that a warm frame allocates nothing.
    outlines: outline::Memory,
    points: Vec<geometry::Point>,
    given_points: Vec<Vec2>,
    scaler: Scaler,
}

impl Canvas {
    /// A transparent canvas. Each side is kept between 1 and 16,384 pixels.
    pub fn new(width: impl Number, height: impl Number) -> Self {
        Self::of_size(side(width.to_f64()), side(height.to_f64()))
    }

    fn of_size(width: usize, height: usize) -> Self {
        let surface = Surface::new(width, height);
        Self {
            scope: scope::Scope::new(surface.area()),
            corners: Default::default(),
            sharp: None,
            surface,
            gate: gate::Gate::new(),
            pixel_art: false,
            outlines: outline::Memory::default(),
            points: Vec::new(),
            given_points: Vec::new(),
            scaler: Scaler::default(),
        }
    }

    /// The width and height in its own pixels, however large the window that shows it.
    #[inline]
    pub fn size(&self) -> Vec2 {
        vec2(self.surface.width as f32, self.surface.height as f32)
    }

    /// Turns off anti-aliasing and puts shapes on whole pixels, from now on.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(16, 16);
    /// canvas.set_pixel_art(true);
    /// canvas.fill_circle((8.3, 8.1), 6, Color::WHITE);
    /// assert!(canvas.pixels().iter().all(|&p| p == 0 || p == u32::MAX));
    /// ```
    pub fn set_pixel_art(&mut self, pixel_art: bool) {
        self.pixel_art = pixel_art;
    }

    /// Whether shapes are drawn crisp; see [`Canvas::set_pixel_art`].
    #[inline]
    pub fn is_pixel_art(&self) -> bool {
        self.pixel_art
    }
}

fn side(pixels: f64) -> usize {
    (pixels.ceil() as usize).clamp(1, MAX_SIDE)
}

impl Clone for Canvas {
    fn clone(&self) -> Self {
        let mut canvas = Self::of_size(1, 1);
        self.gate.was_cloned.store(true, Ordering::Relaxed);
        self.gate.unseen.note_read();
        canvas.gate.only_pixels = self.gate.only_pixels;
        canvas.surface = self.surface.clone();
        canvas.pixel_art = self.pixel_art;
        canvas.corners = self.corners.clone();
        canvas.restore_corners();
        canvas.reset_scopes();
        canvas
    }
}

impl std::fmt::Debug for Canvas {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Canvas({}x{})", self.surface.width, self.surface.height)
    }
}
