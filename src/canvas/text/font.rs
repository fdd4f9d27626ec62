//! A chain of typefaces that ends in the built-in one.

use std::fmt;
#[cfg(feature = "ttf")]
use std::sync::Arc;

use super::builtin;
#[cfg(feature = "ttf")]
use super::face::Face;
use super::shape::{Fit, Shape};

/// Text is laid out in thirteenths of its size, in which the built-in font's measures are whole.
pub(super) const EM: f32 = builtin::HEIGHT as f32;

/// A typeface for [`TextStyle::font`](super::TextStyle::font). It is cheap to clone.
///
/// `Font::default()` is the built-in font. With the `ttf` feature, `Font::load` and
/// `Font::from_bytes` read TrueType and OpenType files.
#[derive(Clone, Default)]
pub struct Font {
    #[cfg(feature = "ttf")]
    faces: Arc<[Arc<Face>]>,
    _private: (),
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
    #[cfg_attr(not(feature = "ttf"), expect(unused_variables))]
    pub fn serial(self, font: Option<&Font>) -> u32 {
        #[cfg(feature = "ttf")]
        if let Some(face) = font.and_then(|font| font.faces.get(self.face)) {
            return face.serial;
        }
        0
    }

    /// A stamp for `fit`, or with none an outline.
    #[cfg_attr(not(feature = "ttf"), expect(unused_variables))]
    pub fn shape(self, font: Option<&Font>, fit: Option<Fit>) -> Shape {
        #[cfg(feature = "ttf")]
        if let Some(face) = font.and_then(|font| font.faces.get(self.face)) {
            return face.shape(self.id, fit);
        }
        match fit {
            Some(fit) => builtin::stamp(self.id, fit),
            None => builtin::outline(self.id),
        }
    }
}

/// The height of a line, and the distance from its top to its baseline.
#[derive(Clone, Copy)]
pub(super) struct Metrics {
    pub height: f32,
    pub baseline: f32,
}

impl Metrics {
    pub fn of(font: Option<&Font>) -> Self {
        font.and_then(Font::metrics).unwrap_or(Self {
            height: EM,
            baseline: builtin::ASCENT,
        })
    }
}

#[cfg(feature = "ttf")]
impl Font {
    /// Reads a TrueType or OpenType font, or the first of a collection.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let bytes = std::fs::read("tests/assets/files/gpos.ttf")?;
    /// let font = Font::from_bytes(&bytes)?;
    /// let style = TextStyle::new(Color::WHITE).font(&font).size(24);
    /// # anyhow::Ok(())
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> anyhow::Result<Self> {
        Ok(Self {
            faces: Arc::new([Arc::new(Face::new(bytes.to_vec())?)]),
            _private: (),
        })
    }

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
            _private: (),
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
        self.faces.first().map(|face| face.metrics)
    }

    pub(super) fn kerning(&self, left: Glyph, right: Glyph) -> f32 {
        match self.faces.get(left.face) {
            Some(face) if left.face == right.face => face.kerning(left.id, right.id),
            _ => 0.0,
        }
    }
}

#[cfg(not(feature = "ttf"))]
impl Font {
    fn find(&self, _: char) -> Option<Glyph> {
        None
    }

    fn metrics(&self) -> Option<Metrics> {
        None
    }

    pub(super) fn kerning(&self, _: Glyph, _: Glyph) -> f32 {
        0.0
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Font").finish_non_exhaustive()
    }
}
