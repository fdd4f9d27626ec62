//! What layout and drawing need from any kind of typeface. Lengths are in the face's own units.

use std::panic::RefUnwindSafe;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::shape::{Fit, Shape};
use crate::math::Vec2;

/// The size of text whose font has no size of its own.
pub(super) const DEFAULT_SIZE: f32 = 13.0;
/// In a built-in face, the empty box that stands for a character that no font has.
pub(super) const BOX: u16 = u16::MAX;

pub(crate) struct Face {
    /// Tells it from all others in the glyph cache.
    pub(super) serial: u32,
    pub(super) metrics: Metrics,
    pub(super) glyphs: Box<dyn Glyphs>,
    /// Most text is ASCII, so its glyphs and its kerning, by left and right letter, are at hand.
    pub(super) ascii: [Option<(u16, f32)>; 128],
    pub(super) ascii_kerning: Vec<[f32; 128]>,
}

// Its only changing parts are caches.
impl RefUnwindSafe for Face {}

#[derive(Clone, Copy)]
pub(super) struct Metrics {
    /// The length that a style's size sets.
    pub em: f32,
    /// The height of a line, and the distance from its top to its baseline.
    pub height: f32,
    pub baseline: f32,
    /// It is made of pixels, so it looks best at a size of `em`.
    pub bitmap: bool,
    /// Those pixels are hard-edged, and stay so when enlarged.
    pub blocky: bool,
}

/// A glyph of a shaped word.
#[derive(Clone, Copy)]
pub(super) struct Shaped {
    pub id: u16,
    /// Where its characters start in the word.
    pub at: u32,
    pub advance: f32,
    pub offset: Vec2,
}

pub(super) trait Glyphs: Send + Sync {
    /// The character's glyph and its advance, if there is one.
    fn find(&self, ch: char) -> Option<(u16, f32)>;

    /// A stamp for `fit`, or with none a shape that can be drawn at any size and angle.
    fn shape(&self, id: u16, fit: Option<Fit>) -> Shape;

    fn kerning(&self, _left: u16, _right: u16) -> f32 {
        0.0
    }

    /// Where an accent goes from its letter's origin, if the face knows.
    fn accent_offset(&self, _letter: u16, _accent: u16) -> Option<Vec2> {
        None
    }

    /// Changes when the glyphs' pictures do.
    fn version(&self) -> u32 {
        0
    }

    /// `Some` if it takes whole words, in place of `kerning` and `accent_offset`.
    fn shaper(&self) -> Option<&dyn Shaper> {
        None
    }
}

pub(super) trait Shaper {
    /// Gives `take` the word's glyphs in reading order.
    fn shape_word(&self, word: &str, right_to_left: bool, take: &mut dyn FnMut(&[Shaped]));
}

impl Face {
    pub(super) fn new(metrics: Metrics, glyphs: impl Glyphs + 'static) -> Self {
        static NEXT_SERIAL: AtomicU32 = AtomicU32::new(0);
        let ascii: [_; 128] = std::array::from_fn(|code| glyphs.find(code as u8 as char));
        let row = |left: &Option<(u16, f32)>| {
            ascii.map(|right| match (left, right) {
                (Some(left), Some(right)) => glyphs.kerning(left.0, right.0),
                _ => 0.0,
            })
        };
        Self {
            serial: NEXT_SERIAL.fetch_add(1, Relaxed),
            metrics,
            ascii,
            ascii_kerning: ascii.iter().map(row).collect(),
            glyphs: Box::new(glyphs),
        }
    }

    #[inline(always)]
    pub(super) fn find(&self, ch: char) -> Option<(u16, f32)> {
        match ch {
            '\0'..='\x7f' => self.ascii[ch as usize],
            _ => self.glyphs.find(ch),
        }
    }
}
