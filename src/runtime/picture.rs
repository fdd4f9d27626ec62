//! The canvas between frames: its size and resolution, and the widgets that go over it.

use super::engine::{Engine, blank_canvas};
use super::{Ctx, Program};
use crate::canvas::Canvas;
use crate::math::{IVec2, Vec2};
use crate::raster::Color;

impl Engine<dyn Program + '_> {
    /// The last frame as the user saw it.
    pub fn picture(&mut self) -> &mut Canvas {
        self.picture_and_ctx().0
    }

    pub fn picture_and_ctx(&mut self) -> (&mut Canvas, &mut Ctx) {
        let picture = self.with_ui.as_mut().unwrap_or(&mut self.canvas);
        (picture, &mut self.ctx)
    }

    /// Gives the canvas this size and the resolution, keeping what is on it.
    pub fn fit_canvas(&mut self, size: Vec2) {
        let background = self.settings.background.unwrap_or(Color::BLACK);
        let resolution = if self.is_sharp() {
            self.resolution
        } else {
            IVec2::ZERO
        };
        self.canvas.fit(size, resolution, background);
    }

    fn is_sharp(&self) -> bool {
        self.settings.sharp && !self.settings.pixel_art
    }

    pub fn draw_ui(&mut self) {
        let kept = self.settings.background.is_none();
        if kept && self.canvas.has_twin() {
            // No `clear` will discard these calls, and drawing them all at once would be a stall.
            self.canvas.flush();
        }
        let coarse = !self.is_sharp() && self.resolution != IVec2::ZERO;
        if (kept || coarse) && !self.ui.is_empty() {
            let copy = self
                .with_ui
                .get_or_insert_with(|| blank_canvas(self.canvas.size(), &self.settings));
            copy.copy_sharply(&mut self.canvas, self.resolution);
        } else {
            self.with_ui = None;
        }
        self.ui
            .draw(self.with_ui.as_mut().unwrap_or(&mut self.canvas));
    }
}
