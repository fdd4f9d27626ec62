//! Characters into placed glyphs and lines: the one layout behind measuring and drawing.

use std::cell::Cell;
use std::fmt::{Display, Write};
use std::mem;
use std::ops::Range;

use super::face::{EM, Metrics};
use super::font::Glyph;
use super::style::TextStyle;
use crate::math::{Vec2, vec2};

const TAB_SPACES: f32 = 4.0;
/// Buffers that held a longer text than this are freed after use.
const KEPT_BYTES: usize = 1 << 18;

thread_local! {
    /// The last layout's buffers, so that a frame like the last one allocates nothing.
    static SPARE: Cell<Buffers> = Cell::default();
}

#[derive(Default)]
struct Buffers {
    text: String,
    glyphs: Vec<Placed>,
    lines: Vec<Line>,
}

pub(super) struct Placed {
    pub glyph: Glyph,
    /// From the start of the line.
    pub x: f32,
}

struct Line {
    glyphs: Range<usize>,
    width: f32,
}

/// Laid-out text, in the units of [`EM`].
pub(super) struct Layout {
    buffers: Buffers,
    pub metrics: Metrics,
}

/// A place where a line may be broken.
#[derive(Clone, Copy, Default)]
struct Break {
    glyph: usize,
    /// Where the line would end, and where the next would start. Spaces lie between.
    end: f32,
    resume: f32,
}

impl TextStyle<'_> {
    /// The width of the longest line of `text`, and the height of all its lines.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// assert_eq!(TextStyle::default().measure("two\nlines"), vec2(30.0, 26.0));
    /// ```
    pub fn measure(&self, text: impl Display) -> Vec2 {
        Layout::new(&text, self).size() * (self.size / EM)
    }
}

impl Layout {
    pub fn new(text: &dyn Display, style: &TextStyle) -> Self {
        let mut buffers = SPARE.try_with(Cell::take).unwrap_or_default();
        buffers.text.clear();
        buffers.glyphs.clear();
        buffers.lines.clear();
        // A `Display` that fails is shown as far as it got.
        let _ = write!(buffers.text, "{text}");
        buffers.arrange(style);
        let metrics = Metrics::of(style.font);
        Self { buffers, metrics }
    }

    pub fn height(&self) -> f32 {
        self.buffers.lines.len() as f32 * self.metrics.height
    }

    pub fn size(&self) -> Vec2 {
        let widths = self.lines().map(|(_, width)| width);
        vec2(widths.fold(0.0, f32::max), self.height())
    }

    /// Each line's glyphs and width.
    pub fn lines(&self) -> impl Iterator<Item = (&[Placed], f32)> {
        let Buffers { glyphs, lines, .. } = &self.buffers;
        lines.iter().map(|l| (&glyphs[l.glyphs.clone()], l.width))
    }
}

impl Drop for Layout {
    fn drop(&mut self) {
        if self.buffers.text.len() <= KEPT_BYTES {
            let _ = SPARE.try_with(|spare| spare.set(mem::take(&mut self.buffers)));
        }
    }
}

impl Buffers {
    fn arrange(&mut self, style: &TextStyle) {
        let Self {
            text,
            glyphs,
            lines,
        } = self;
        let font = style.font;
        let wrap = style.wrap * EM / style.size;
        // The slack lets text fit the width that was measured for it, despite rounding.
        let limit = wrap * (1.0 + 1e-5);
        let space = Glyph::of(font, ' ');

        let mut first = 0;
        let (mut pen, mut ink_end) = (0.0_f32, 0.0_f32);
        let mut last_break = Break::default();
        let (mut previous, mut left) = ('\n', None::<Glyph>);
        for ch in text.chars().chain(['\n']) {
            match ch {
                '\n' if previous == '\r' && first == glyphs.len() => {}
                '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
                    lines.push(Line {
                        glyphs: first..glyphs.len(),
                        width: pen.min(wrap).max(ink_end),
                    });
                    (first, pen, ink_end, left) = (glyphs.len(), 0.0, 0.0, None);
                }
                ' ' => (pen, left) = (pen + space.advance, None),
                '\t' => {
                    let stop = (space.advance * TAB_SPACES).max(1.0);
                    (pen, left) = (((pen / stop + 1e-4).floor() + 1.0) * stop, None);
                }
                '\u{200B}' => {}
                '\u{7F}'.. if is_invisible(ch) => continue,
                '\u{300}'..='\u{36F}' => {
                    let glyph = Glyph::of(font, ch);
                    // A mark with a width of its own is meant to be printed over the last letter.
                    let x = (pen - glyph.advance).max(0.0);
                    glyphs.push(Placed { glyph, x });
                    continue;
                }
                _ => {
                    let glyph = Glyph::of(font, ch);
                    if let (Some(font), Some(left)) = (font, left) {
                        pen += font.kerning(left, glyph);
                    }
                    let here = Break {
                        glyph: glyphs.len(),
                        end: ink_end,
                        resume: pen,
                    };
                    if limit < f32::INFINITY && may_break(previous, ch) {
                        last_break = here;
                    }
                    if pen + glyph.advance > limit && first == glyphs.len() {
                        pen = 0.0;
                    }
                    while pen + glyph.advance > limit && first < glyphs.len() {
                        // A word longer than a line is broken where it overflows.
                        if last_break.glyph <= first {
                            last_break = Break {
                                end: ink_end,
                                resume: pen,
                                ..here
                            };
                        }
                        lines.push(Line {
                            glyphs: first..last_break.glyph,
                            width: last_break.end,
                        });
                        first = last_break.glyph;
                        for carried in &mut glyphs[first..] {
                            carried.x -= last_break.resume;
                        }
                        pen -= last_break.resume;
                        ink_end -= last_break.resume;
                    }
                    glyphs.push(Placed { glyph, x: pen });
                    pen += glyph.advance;
                    (ink_end, left) = (pen, Some(glyph));
                }
            }
            previous = ch;
        }
        // The line end added above is no second half of a final "\r".
        if text.ends_with('\r') {
            lines.push(Line {
                glyphs: first..first,
                width: 0.0,
            });
        }
    }
}

/// Soft hyphens, joiners, direction marks, variation selectors and the byte-order mark.
fn is_invisible(ch: char) -> bool {
    matches!(ch, '\u{AD}' | '\u{200C}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

/// Han, kana and their punctuation, which are written with no spaces.
fn is_unspaced(ch: char) -> bool {
    matches!(ch, '\u{2E80}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FE30}'..='\u{FE4F}' | '\u{FF00}'..='\u{FFEF}' | '\u{20000}'..='\u{3FFFF}')
}

fn may_break(before: char, after: char) -> bool {
    const NEVER_LAST: &str = "([{‘“〈《「『【〔〖（［｛";
    const NEVER_FIRST: &str = "!%),.:;?]}’”…、。々〉》」』】〕〗ぁぃぅぇぉっゃゅょァィゥェォッャュョ・ー！％），．：；？］｝";
    match before {
        ' ' | '\t' | '\u{200B}' => true,
        '-' | '–' | '—' if after.is_alphabetic() => true,
        _ => {
            (is_unspaced(before) || is_unspaced(after))
                && !NEVER_LAST.contains(before)
                && !NEVER_FIRST.contains(after)
        }
    }
}
