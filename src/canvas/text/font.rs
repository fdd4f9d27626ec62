//! A chain of typefaces that ends in the built-in one.

use std::fmt;
use std::sync::Arc;

use super::builtin;
use super::face::{EM, Face, Metrics};
use super::shape::{Fit, Shape};

/// A typeface for [`TextStyle::font`](super::TextStyle::font). It is cheap to clone.
///
/// `Font::default()` is the built-in font. With the `ttf` feature, `Font::load` and
/// `Font::from_bytes` read TrueType and OpenType files.
#[derive(Clone, Default)]
pub struct Font {
    pub(super) faces: Arc<[Arc<dyn Face>]>,
}

/// A character as a font draws it.
#[derive(Clone, Copy)]
pub(super) struct Glyph {
    /// The place in the font's chain, or `BUILT_IN`.
    pub face: usize,
    pub id: u16,
    pub advance: f32,
}

impl Glyph {
    pub const BUILT_IN: usize = usize::MAX;

    pub fn of(font: Option<&Font>, ch: char) -> Self {
        font.and_then(|font| font.find(ch)).unwrap_or_else(|| Self {
            face: Self::BUILT_IN,
            id: builtin::glyph(ch),
            advance: builtin::WIDTH as f32,
        })
    }

    /// Tells its face from all others.
    pub fn serial(self, font: Option<&Font>) -> u32 {
        if let Some(face) = font.and_then(|font| font.faces.get(self.face)) {
            return face.serial();
        }
        0
    }

    /// A stamp for `fit`, or with none an outline.
    pub fn shape(self, font: Option<&Font>, fit: Option<Fit>) -> Shape {
        if let Some(face) = font.and_then(|font| font.faces.get(self.face)) {
            return face.shape(self.id, fit);
        }
        match fit {
            Some(fit) => builtin::stamp(self.id, fit),
            None => builtin::outline(self.id),
        }
    }
}

impl Metrics {
    pub fn of(font: Option<&Font>) -> Self {
        font.and_then(Font::metrics).unwrap_or(Self {
            height: EM,
            baseline: builtin::ASCENT,
        })
    }
}

impl Font {
    /// This font, with `other` for the characters that it lacks.
    ///
    /// ```no_run
    /// # use onframe::prelude::*;
    /// let font = Font::load("latin.ttf")?.fallback(&Font::load("chinese.otf")?);
    /// # anyhow::Ok(())
    /// ```
    #[must_use]
    pub fn fallback(&self, other: &Font) -> Self {
        Self {
            faces: self.faces.iter().chain(&*other.faces).cloned().collect(),
        }
    }

    fn find(&self, ch: char) -> Option<Glyph> {
        self.faces.iter().enumerate().find_map(|(index, face)| {
            let (id, advance) = face.glyph(ch)?;
            Some(Glyph {
                face: index,
                id,
                advance,
            })
        })
    }

    fn metrics(&self) -> Option<Metrics> {
        self.faces.first().map(|face| face.metrics())
    }

    pub(super) fn kerning(&self, left: Glyph, right: Glyph) -> f32 {
        match self.faces.get(left.face) {
            Some(face) if left.face == right.face => face.kerning(left.id, right.id),
            _ => 0.0,
        }
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Font").finish_non_exhaustive()
    }
}
