//! One TrueType or OpenType typeface.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use harfrust::font::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use harfrust::{Buffer, Direction, GlyphId, Script, ShapeOptions, ShapePlan, ShaperFont};

use crate::canvas::text::face::{Face, Glyphs, Metrics, Shaped, Shaper};
use crate::canvas::text::font::{Font, Link, Recipe};
use crate::canvas::text::shape::{Fit, Pen, Shape};
use crate::math::vec2;
use crate::storage::Reloadable;

/// A face forgets its shaped words when they take more memory than this.
const MAX_WORD_BYTES: usize = 4 << 20;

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
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let bytes = Arc::new(bytes.to_vec());
        let face = Reloadable::new(Face::truetype(bytes.clone())?);
        Ok(Self::of(Link::own(face, Recipe::Bytes(bytes))))
    }
}

impl Face {
    pub(crate) fn truetype(bytes: Arc<Vec<u8>>) -> Result<Self> {
        let glyphs = TrueType::new(bytes, 0)?;
        let line = glyphs.font.metrics().h_line();
        let line = line.context("the font is damaged: it has no line height")?;
        let [ascent, descent, gap] =
            [line.ascender, line.descender, line.line_gap].map(|n| n.to_f32());
        let metrics = Metrics {
            em: glyphs.em(),
            height: (ascent - descent + gap).max(0.0),
            baseline: ascent + gap / 2.0,
            bitmap: false,
            blocky: false,
        };
        Ok(Self::new(metrics, glyphs))
    }
}

pub(super) struct TrueType {
    font: harfrust::Font,
    cache: Mutex<Cache>,
}

/// Shaping a word costs many times more than drawing it, and making a plan far more again.
#[derive(Default)]
struct Cache {
    /// Those from left to right, then those from right to left.
    words: [HashMap<Box<str>, Vec<Shaped>>; 2],
    bytes: usize,
    plans: HashMap<(Script, bool), ShapePlan>,
}

impl TrueType {
    /// `index` chooses a font of a collection.
    pub fn new(bytes: Arc<Vec<u8>>, index: u32) -> Result<Self> {
        const NOT_A_FONT: &str = "it is not a whole TrueType or OpenType font";
        ensure!(
            !bytes.starts_with(b"wOF"),
            "it is a WOFF web font; use the TTF or OTF version"
        );
        let file = read_fonts::FontRef::from_index(&bytes, index).ok();
        // The reader would pass over a table that is cut off, and every glyph would be blank.
        let tables = file.context(NOT_A_FONT)?.table_directory().table_records();
        let ends = (tables.iter()).map(|table| table.offset() as u64 + table.length() as u64);
        ensure!(
            ends.max().context(NOT_A_FONT)? <= bytes.len() as u64,
            "the font is truncated"
        );
        let bytes: Arc<dyn AsRef<[u8]> + Send + Sync> = bytes;
        let font = harfrust::Font::new(bytes, index).context(NOT_A_FONT)?;
        ensure!(
            !font.outline_glyphs().is_empty() && font.units_per_em() > 0,
            "the font has no outlines: it is damaged, or holds only bitmaps"
        );
        ensure!(
            font.charmap().has_unicode(),
            "the font has no Unicode, symbol or Mac Roman character map"
        );
        let cache = Mutex::default();
        Ok(Self { font, cache })
    }

    pub fn em(&self) -> f32 {
        self.font.units_per_em().into()
    }

    /// A damaged glyph is traced as far as it goes.
    pub fn trace(&self, id: u16, pen: &mut Pen) {
        if let Some(glyph) = self.font.outline_glyphs().get(id.into()) {
            let _ = glyph.draw(&DrawOptions::new(), DrawMemory::default(), pen);
        }
    }

    fn shape_afresh(&self, word: &str, right_to_left: bool, cache: &mut Cache) -> Vec<Shaped> {
        let direction = match right_to_left {
            true => Direction::RightToLeft,
            false => Direction::LeftToRight,
        };
        let (font, mut shaped) = (ShaperFont::new(&self.font), Vec::new());
        for (start, part, script) in by_script(word) {
            let plan = (cache.plans.entry((script, right_to_left)))
                .or_insert_with(|| ShapePlan::new(&self.font, direction, Some(script), None, &[]));
            let mut buffer = Buffer::new();
            buffer.push_str(part);
            buffer.set_direction(direction);
            buffer.set_script(Some(script));
            if harfrust::shape(&font, &mut buffer, ShapeOptions::new().plan(Some(plan))).is_err() {
                continue;
            }
            if right_to_left {
                buffer.reverse();
            }
            let glyphs = buffer.glyph_infos().iter().zip(buffer.glyph_positions());
            // Glyph 0 stands for a part of a letter that the font has only whole.
            let glyphs = glyphs.filter(|(glyph, _)| glyph.glyph_id != 0);
            shaped.extend(glyphs.map(|(glyph, position)| Shaped {
                id: glyph.glyph_id as u16,
                at: start as u32 + glyph.cluster,
                advance: position.x_advance as f32,
                offset: vec2(position.x_offset as f32, -(position.y_offset as f32)),
            }));
        }
        shaped
    }
}

/// Each part of one script, with its start. Digits, signs and marks go with their neighbours.
fn by_script(word: &str) -> Vec<(usize, &str, Script)> {
    let (mut parts, mut start, mut current) = (Vec::new(), 0, None);
    for (at, ch) in word.char_indices() {
        let script = harfrust::unicode::script(ch.into());
        if ![Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(&script)
            && let Some(last) = current.replace(script).filter(|&last| last != script)
        {
            parts.push((start, &word[start..at], last));
            start = at;
        }
    }
    // Many fonts kern their digits and signs only under Latin.
    parts.push((start, &word[start..], current.unwrap_or(Script::LATIN)));
    parts
}

impl Glyphs for TrueType {
    fn find(&self, ch: char) -> Option<(u16, f32)> {
        let id: GlyphId = self.font.charmap().map_unicode(ch)?;
        Some((id.to_u32() as u16, self.font.glyph_metrics().h_advance(id)))
    }

    fn shape(&self, id: u16, fit: Option<Fit>) -> Shape {
        let mut pen = Pen::new();
        self.trace(id, &mut pen);
        pen.finish(fit)
    }

    fn shaper(&self) -> Option<&dyn Shaper> {
        Some(self)
    }
}

impl Shaper for TrueType {
    fn shape_word(&self, word: &str, right_to_left: bool, take: &mut dyn FnMut(&[Shaped])) {
        let cache = &mut *self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(shaped) = cache.words[right_to_left as usize].get(word) {
            return take(shaped);
        }
        let shaped = self.shape_afresh(word, right_to_left, cache);
        take(&shaped);
        if cache.bytes > MAX_WORD_BYTES {
            (cache.words, cache.bytes) = Default::default();
        }
        cache.bytes += 64 + word.len() + size_of_val(&*shaped);
        cache.words[right_to_left as usize].insert(word.into(), shaped);
    }
}

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start(vec2(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.step(&[vec2(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.step(&[vec2(x1, y1), vec2(x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.step(&[vec2(x1, y1), vec2(x2, y2), vec2(x, y)]);
    }

    // The pen closes every loop.
    fn close(&mut self) {}
}
