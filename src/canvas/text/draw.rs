//! The canvas's text calls: which glyphs are drawn, where, and in how many layers.

use std::cell::OnceCell;
use std::fmt::Display;

use super::brush::Layer;
use super::layout::{Layout, formatted};
use super::painter::Painter;
use super::style::TextStyle;
use crate::canvas::Canvas;
use crate::canvas::digest::{Argument, Digest};
use crate::canvas::gate::gate;
use crate::math::{IntoVec2, Vec2, vec2};

/// How far ink may lie from its glyph's origin, in ems.
const REACH: f32 = 3.0;

/// A call may be drawn twice, or never, so its text is laid out when that is first needed.
struct Text<'a> {
    string: &'a str,
    layout: OnceCell<Layout<'a>>,
}

impl Argument for Text<'_> {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.string);
    }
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
    /// let mut canvas = Canvas::new(320, 180);
    /// canvas.set_pixel_art(true);
    /// assert_eq!(canvas.measure_text("Hello", Color::WHITE), vec2(30.0, 13.0));
    /// ```
    pub fn measure_text<'a>(&self, text: impl Display, style: impl Into<TextStyle<'a>>) -> Vec2 {
        style.into().measure_on(&text, self.pixel_art)
    }

    /// Formats it once, as some values can be formatted only once.
    fn format_text(&mut self, value: &dyn Display, pos: Vec2, style: &TextStyle) {
        formatted(value, |string| {
            let layout = OnceCell::new();
            let text = &Text { string, layout };
            gate!("text", self.paint_text(text, pos, style));
        });
    }

    fn paint_text<'a>(&mut self, text: &Text<'a>, pos: Vec2, style: &TextStyle<'a>) {
        let layout = (text.layout).get_or_init(|| Layout::new(text.string, style, self.pixel_art));
        if !pos.is_finite() || layout.size == 0.0 {
            return;
        }
        let hidden = style
            .reveal
            .and_then(|n| text.string.char_indices().nth(n as usize));
        let shown = hidden.map_or(text.string.len(), |(at, _)| at);
        let (view, reach) = (self.visible_rect(), REACH * layout.size);
        let (min, max) = (view.min() - reach, view.max() + reach);
        let above = style.anchor.y * layout.height();

        let mut painter = Painter::new(self, layout, text.string, shown);
        let shadow = Layer::Shadow {
            outlined: style.outline.is_some(),
        };
        // Each layer is finished before the next, so that no outline covers a neighbour.
        let layers = [
            (shadow, style.shadow),
            (Layer::Outline, style.outline),
            (Layer::Letters, Some(style.color)),
        ];
        for (layer, color) in layers {
            let Some(color) = color else { continue };
            painter.brush.start_layer(layer, color);
            for (row, (glyphs, width)) in layout.lines().enumerate() {
                let back = vec2(
                    style.anchor.x * width,
                    above - row as f32 * layout.line_height,
                );
                let Vec2 { x, y } = pos - back;
                if (min.y..max.y).contains(&(y + layout.baseline)) {
                    painter.line(glyphs, pos, back, min.x - x..max.x - x);
                }
            }
        }
    }
}
