//! Glyphs into lines: the one layout behind measuring and drawing.

use std::cell::Cell;
use std::fmt::{Display, Write};
use std::mem;
use std::ops::Range;

use super::face::DEFAULT_SIZE;
use super::font::Chain;
use super::program::TextSetting;
use super::scripts;
use super::style::TextStyle;
use super::typeset::{Glyph, Kind, Typesetter};
use crate::math::{Vec2, vec2};

const TAB_SPACES: f32 = 4.0;
/// Lines at least this high are a whole number apart, so that they are evenly spaced in pixels.
/// Lower ones are meant to be seen under a zoom.
const MIN_ROUNDED_HEIGHT: f32 = 5.0;
/// Buffers that held more characters than this are freed after use.
const MAX_KEPT: usize = 1 << 20;

thread_local! {
    /// The last text's buffers, so that a frame like the last one allocates nothing.
    static SPARE: Cell<(Vec<Glyph>, Vec<Line>)> = Cell::default();
    static SPARE_TEXT: Cell<String> = Cell::default();
}

struct Line {
    glyphs: Range<usize>,
    width: f32,
}

/// Laid-out text, in the canvas's units. It does not depend on the zoom.
pub(super) struct Layout<'a> {
    pub chain: Chain<'a>,
    pub size: f32,
    /// From one line to the next, and from the top of a line to its baseline.
    pub line_height: f32,
    pub baseline: f32,
    /// In reading order.
    glyphs: Vec<Glyph>,
    lines: Vec<Line>,
}

impl TextStyle<'_> {
    /// The width of the longest line of `text`, and the height of all its lines.
    ///
    /// With no font, it measures the one that the running program's canvas draws.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let size = TextStyle::default().size(20).measure("two\nlines");
    /// assert_eq!(size.round(), vec2(43.0, 48.0));
    /// ```
    pub fn measure(&self, text: impl Display) -> Vec2 {
        self.measure_on(&text, TextSetting::PixelArt.get())
    }

    pub(super) fn measure_on(&self, text: &dyn Display, pixel_art: bool) -> Vec2 {
        formatted(text, |text| {
            let layout = Layout::new(text, self, pixel_art);
            let widths = layout.lines().map(|(_, width)| width);
            vec2(widths.fold(0.0, f32::max), layout.height())
        })
    }
}

/// Gives `take` the value as text. One that fails is shown as far as it got.
pub(super) fn formatted<R>(value: &dyn Display, take: impl FnOnce(&str) -> R) -> R {
    let mut text = SPARE_TEXT.try_with(Cell::take).unwrap_or_default();
    text.clear();
    let _ = write!(text, "{value}");
    let result = take(&text);
    if text.len() <= MAX_KEPT {
        let _ = SPARE_TEXT.try_with(|spare| spare.set(text));
    }
    result
}

impl<'a> Layout<'a> {
    pub fn new(text: &str, style: &TextStyle<'a>, pixel_art: bool) -> Self {
        let chain = Chain::new(style.font, pixel_art);
        let metrics = chain.first.metrics;
        let own_size = if metrics.bitmap {
            metrics.em
        } else {
            DEFAULT_SIZE
        };
        let size = style.size.unwrap_or(own_size);
        let natural = metrics.height * (size / metrics.em);
        let usual = match natural >= MIN_ROUNDED_HEIGHT {
            true => natural.round(),
            false => natural,
        };
        let line_height = style.line_height.unwrap_or(usual);
        let (mut glyphs, mut lines) = SPARE.try_with(Cell::take).unwrap_or_default();
        glyphs.clear();
        lines.clear();
        let mut layout = Self {
            chain,
            size,
            line_height,
            baseline: metrics.baseline * (size / metrics.em) + (line_height - usual) / 2.0,
            glyphs,
            lines,
        };
        let mut start = 0;
        loop {
            let (length, ending) = first_paragraph(&text[start..]);
            layout.add_paragraph(text, start..start + length, style.wrap);
            if ending == 0 {
                return layout;
            }
            start += length + ending;
        }
    }

    pub fn height(&self) -> f32 {
        self.lines.len() as f32 * self.line_height
    }

    /// Each line's glyphs and width.
    pub fn lines(&self) -> impl Iterator<Item = (&[Glyph], f32)> {
        (self.lines.iter()).map(|line| (&self.glyphs[line.glyphs.clone()], line.width))
    }

    fn add_paragraph(&mut self, text: &str, range: Range<usize>, wrap: f32) {
        let mut first = self.glyphs.len();
        let mut typesetter = Typesetter {
            text,
            chain: self.chain,
            size: self.size,
            glyphs: &mut self.glyphs,
        };
        let mixed = typesetter.paragraph(range.clone());
        // Most paragraphs fit, and need no search for where they may break.
        if wrap < f32::INFINITY && fill_line(&mut self.glyphs, first, wrap).1 < self.glyphs.len() {
            mark_breaks(&text[range.clone()], range.start, &mut self.glyphs[first..]);
        }
        loop {
            let (line, next) = fill_line(&mut self.glyphs, first, wrap);
            if mixed {
                reorder(&mut self.glyphs[line.glyphs.clone()]);
            }
            self.lines.push(line);
            if next == self.glyphs.len() {
                return;
            }
            first = next;
        }
    }
}

impl Drop for Layout<'_> {
    fn drop(&mut self) {
        if self.glyphs.len() + self.lines.len() <= MAX_KEPT {
            let buffers = (mem::take(&mut self.glyphs), mem::take(&mut self.lines));
            let _ = SPARE.try_with(|spare| spare.set(buffers));
        }
    }
}

/// The lengths of the first paragraph and of the line end after it.
fn first_paragraph(text: &str) -> (usize, usize) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    // A `while` loop is several times faster than an iterator in an unoptimised build.
    while at < bytes.len() {
        if !matches!(bytes[at], b' '..0xC2) {
            match bytes[at..] {
                [b'\r', b'\n', ..] | [0xC2, 0x85, ..] => return (at, 2),
                [b'\r' | b'\n', ..] => return (at, 1),
                // U+2028 and U+2029.
                [0xE2, 0x80, 0xA8 | 0xA9, ..] => return (at, 3),
                _ => {}
            }
        }
        at += 1;
    }
    (at, 0)
}

fn mark_breaks(paragraph: &str, start: usize, glyphs: &mut [Glyph]) {
    let mut index = 0;
    for (at, _) in unicode_linebreak::linebreaks(paragraph) {
        while index < glyphs.len() && (glyphs[index].at as usize) < start + at {
            index += 1;
        }
        // A break at a soft hyphen would need a hyphen drawn.
        if index < glyphs.len() && !paragraph[..at].ends_with('\u{AD}') {
            glyphs[index].may_break = true;
        }
    }
}

/// Places as many glyphs from `first` on as fit. Gives their line, and where the next starts.
fn fill_line(glyphs: &mut [Glyph], mut first: usize, wrap: f32) -> (Line, usize) {
    // The slack lets text fit the width that was measured for it, despite rounding.
    let limit = wrap * (1.0 + 1e-5);
    // Where the line would end with no spaces after it, as an index and an x.
    let (mut pen, mut ink_end) = (0.0_f32, (first, 0.0));
    // The same before the last word and the last letter, each with where the next line would start.
    let (mut before_word, mut before_letter) = (None, None);
    let (mut index, mut last_at) = (first, u32::MAX);
    while index < glyphs.len() {
        let glyph = &mut glyphs[index];
        if let Kind::Tab = glyph.kind {
            let stop = (glyph.advance * TAB_SPACES).max(1e-3);
            glyph.x = pen;
            pen = ((pen / stop + 1e-4).floor() + 1.0) * stop;
        } else if let Kind::Space = glyph.kind {
            (glyph.x, pen) = (pen, pen + glyph.advance);
        } else {
            if ink_end.0 > first && glyph.at != last_at {
                before_letter = Some((ink_end, index));
                if glyph.may_break {
                    before_word = before_letter;
                }
            }
            if pen + glyph.advance > limit {
                // A word longer than a line is broken where it overflows.
                if let Some(((end, width), next)) = before_word.or(before_letter) {
                    let glyphs = first..end;
                    return (Line { glyphs, width }, next);
                }
                if ink_end.0 == first {
                    (first, pen) = (index, 0.0);
                }
            }
            (glyph.x, pen, last_at) = (pen, pen + glyph.advance, glyph.at);
            ink_end = (index + 1, pen);
        }
        index += 1;
    }
    let line = Line {
        glyphs: first..if pen > limit { ink_end.0 } else { index },
        width: pen.min(wrap).max(ink_end.1),
    };
    (line, index)
}

/// Moves a line's glyphs to their places from left to right.
fn reorder(glyphs: &mut [Glyph]) {
    for index in 1..glyphs.len() {
        if let Kind::Tab = glyphs[index - 1].kind {
            glyphs[index - 1].advance = glyphs[index].x - glyphs[index - 1].x;
        }
    }
    let mut pen = 0.0;
    for index in scripts::visual_order(glyphs.iter().map(|glyph| glyph.level)) {
        glyphs[index].x = pen;
        pen += glyphs[index].advance;
    }
}
