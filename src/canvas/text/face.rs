//! What layout and drawing need from any kind of typeface.

use super::shape::{Fit, Shape};

/// Text is laid out in thirteenths of its size, in which the built-in font's measures are whole.
pub(super) const EM: f32 = 13.0;

/// The height of a line, and the distance from its top to its baseline.
#[derive(Clone, Copy)]
pub(super) struct Metrics {
    pub height: f32,
    pub baseline: f32,
}

pub(super) trait Face: Send + Sync + std::panic::RefUnwindSafe {
    /// Names the face in the glyph cache, where 0 is the built-in font.
    fn serial(&self) -> u32;

    fn metrics(&self) -> Metrics;

    /// The character's glyph and its advance, if the face has one.
    fn glyph(&self, ch: char) -> Option<(u16, f32)>;

    fn kerning(&self, left: u16, right: u16) -> f32;

    /// A stamp for `fit`, or with none an outline.
    fn shape(&self, id: u16, fit: Option<Fit>) -> Shape;
}
