//! Laid-out text onto a canvas.

use std::cell::Cell;
use std::fmt::{Display, Write};

use super::cache::Cache;
use super::face::EM;
use super::font::Glyph;
use super::layout::Layout;
use super::shape::{Fit, Shape};
use super::style::TextStyle;
use crate::canvas::Canvas;
use crate::canvas::gate::gate;
use crate::math::{Affine2, IntoVec2, Vec2, vec2};
use crate::raster::Blend;

/// Above this size on screen, glyphs are filled as outlines, which costs only what is visible.
const MAX_STAMP_SIZE: f32 = 256.0;
/// Stamps are made for sizes and positions in these fractions of a pixel.
const SIZE_STEPS: f32 = 16.0;
const SHIFT_STEPS: f32 = 4.0;
/// How far ink may lie from its glyph's origin.
const REACH: f32 = 3.0 * EM;

thread_local! {
    /// Shared by all canvases, so that a short-lived one does not start cold.
    static CACHE: Cell<Cache> = Cell::default();
}

impl Canvas {
    /// Draws `text` with its top left corner at `pos`, in a [`Color`](crate::Color) or a
    /// [`TextStyle`].
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let (mut canvas, score) = (Canvas::new(320, 180), 7);
    /// canvas.text(score, (8, 8), Color::WHITE);
    /// canvas.text("Привет", (160, 80), TextStyle::new(Color::GOLD).size(26).centered());
    /// ```
    pub fn text<'a>(
        &mut self,
        text: impl Display,
        pos: impl IntoVec2,
        style: impl Into<TextStyle<'a>>,
    ) {
        self.format_text(&text, pos.into_vec2(), &style.into());
    }

    /// The width and height that [`Canvas::text`] gives `text`.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let canvas = Canvas::new(320, 180);
    /// assert_eq!(canvas.measure_text("Hello", Color::WHITE), vec2(30.0, 13.0));
    /// ```
    pub fn measure_text<'a>(&self, text: impl Display, style: impl Into<TextStyle<'a>>) -> Vec2 {
        style.into().measure(text)
    }

    /// Formats it once, as some values can be formatted only once.
    fn format_text(&mut self, value: &dyn Display, pos: Vec2, style: &TextStyle) {
        let mut buffer = std::mem::take(&mut self.given_text);
        buffer.clear();
        let _ = write!(buffer, "{value}");
        let text = buffer.as_str();
        gate!("text", self.draw_text(text, pos, style));
        self.given_text = buffer;
    }

    fn draw_text(&mut self, text: &str, pos: Vec2, style: &TextStyle) {
        if !pos.is_finite() || style.size == 0.0 {
            return;
        }
        let layout = Layout::new(&text, style);
        let mut cache = CACHE.try_with(Cell::take).unwrap_or_default();
        let (unit, metrics) = (style.size / EM, layout.metrics);
        let view = self.visible_rect();
        let min = (view.min() - pos) / unit - REACH;
        let max = (view.max() - pos) / unit + REACH;

        let transform = self.transform();
        let [zoom, skew_y, skew_x, zoom_y] = transform.matrix2.to_cols_array();
        let size = style.size * zoom;
        // A stamp would also replace the clear pixels around its glyph.
        let stamps = [skew_x, skew_y, zoom_y] == [0.0, 0.0, zoom]
            && (1.0..=MAX_STAMP_SIZE).contains(&size)
            && self.blend() != Blend::Replace;
        let size_step = if stamps {
            (size * SIZE_STEPS + 0.5) as u64
        } else {
            0
        };
        let (scale, crisp) = (size_step as f32 / SIZE_STEPS / EM, self.pixel_art);

        let first_top = -style.anchor.y * layout.height();
        for (row, (glyphs, width)) in layout.lines().enumerate() {
            let corner = vec2(
                -style.anchor.x * width,
                first_top + row as f32 * metrics.height,
            );
            let baseline = corner.y + metrics.baseline;
            if !(min.y..max.y).contains(&baseline) {
                continue;
            }
            // Each line starts on a whole pixel, so moving text keeps its look.
            let start = (transform.transform_point2(pos + corner * unit) + 0.5).floor();
            let y = start.y + (metrics.baseline * scale).round();
            for placed in glyphs {
                let (glyph, x) = (placed.glyph, corner.x + placed.x);
                if x < min.x || x > max.x {
                    continue;
                }
                let exact = stamps && !crisp && glyph.face != Glyph::BUILT_IN;
                let steps = if exact { SHIFT_STEPS as u64 } else { 1 };
                let along = (placed.x * unit * zoom * steps as f32 + 0.5) as u64;
                let (whole, shift) = (along / steps, along % steps);
                let key = (glyph.serial(style.font) as u64) << 32
                    | (glyph.id as u64) << 16
                    | size_step << 3
                    | shift << 1
                    | crisp as u64;
                let shape = cache.get(key, || {
                    let shift = shift as f32 / SHIFT_STEPS;
                    glyph.shape(
                        style.font,
                        stamps.then_some(Fit {
                            scale,
                            shift,
                            crisp,
                        }),
                    )
                });
                match shape {
                    Shape::Blank => {}
                    Shape::Stamp(image, offset) => {
                        let pixel = vec2(start.x + whole as f32 + offset.x, y + offset.y);
                        self.stamp(image, pixel, style.color);
                    }
                    Shape::Outline(curve) => {
                        let origin = pos + vec2(x, baseline) * unit;
                        let place = Affine2::from_cols(Vec2::X * unit, Vec2::Y * unit, origin);
                        self.with_transform(place, |canvas| canvas.fill_path(curve, style.color));
                    }
                }
            }
        }
        let _ = CACHE.try_with(|shared| shared.set(cache));
    }
}
