//! Characters into glyphs, each from the first face that has it.

use std::ops::Range;

use unicode_linebreak::{BreakClass, break_property};

use super::face::{BOX, Face, Shaper};
use super::font::Chain;
use super::missing::{self, is_invisible};
use super::scripts;
use crate::math::{Vec2, vec2};

/// In UTF-8.
const FIRST_ACCENT_BYTE: u8 = 0xCC;
const JOINER: char = '\u{200D}';

/// Lengths are in the canvas's units.
#[derive(Clone, Copy)]
pub(super) struct Glyph {
    pub kind: Kind,
    /// Its face's place in the chain, and its number there.
    pub face: u16,
    pub id: u16,
    /// Where its characters start in the text. A letter and its marks share this.
    pub at: u32,
    /// Odd from right to left.
    pub level: u8,
    /// A line may start with it.
    pub may_break: bool,
    /// From the start of the line.
    pub x: f32,
    pub advance: f32,
    /// From `x` on the baseline to where it is drawn.
    pub offset: Vec2,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Ink,
    Space,
    /// Its advance is a space's until it is in a line.
    Tab,
    /// Room for this many bytes of the text, which no face has.
    Missing(u8),
}

impl Glyph {
    #[inline(always)]
    fn new(at: usize, level: u8) -> Self {
        Self {
            kind: Kind::Ink,
            face: 0,
            id: 0,
            at: at as u32,
            level,
            may_break: false,
            x: 0.0,
            advance: 0.0,
            offset: Vec2::ZERO,
        }
    }

    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        matches!(self.kind, Kind::Space | Kind::Tab)
    }
}

/// Whether a character belongs with the one before it.
pub(super) fn is_mark(ch: char) -> bool {
    use BreakClass::{CombiningMark, EmojiModifier};
    match ch {
        '\0'..'\u{300}' => ch == '\u{AD}',
        // Thai and Lao marks break lines as their letters do, so their class does not tell.
        '\u{E31}' | '\u{E34}'..='\u{E3A}' | '\u{E47}'..='\u{E4E}' => true,
        '\u{EB1}' | '\u{EB4}'..='\u{EBC}' | '\u{EC8}'..='\u{ECE}' => true,
        _ => matches!(break_property(ch.into()), CombiningMark | EmojiModifier) || is_invisible(ch),
    }
}

pub(super) struct Typesetter<'a> {
    pub text: &'a str,
    pub chain: Chain<'a>,
    pub size: f32,
    pub glyphs: &'a mut Vec<Glyph>,
}

impl Typesetter<'_> {
    /// Adds the glyphs of a paragraph in reading order. True if any run from the right.
    pub fn paragraph(&mut self, range: Range<usize>) -> bool {
        if self.plain(range.clone()) {
            return false;
        }
        let mut mixed = false;
        scripts::for_each_direction(&self.text[range.clone()], |run, level| {
            mixed |= level > 0;
            self.run(range.start + run.start..range.start + run.end, level);
        });
        mixed
    }

    /// A short cut for ASCII that the first face has all of and need not shape. False for the rest.
    fn plain(&mut self, range: Range<usize>) -> bool {
        let (face, bytes) = (self.chain.first, &self.text.as_bytes()[..range.end]);
        if face.glyphs.shaper().is_some() || !bytes[range.start..].is_ascii() {
            return false;
        }
        let (unit, first) = (self.size / face.metrics.em, self.glyphs.len());
        self.glyphs.resize(first + range.len(), Glyph::new(0, 0));
        let (glyphs, kerning) = (&mut self.glyphs[first..], &face.ascii_kerning[..]);
        let mut at = range.start;
        while at < range.end {
            let byte = bytes[at];
            let (Some((id, advance)), false) = (face.ascii[byte as usize], byte == b'\t') else {
                self.glyphs.truncate(first);
                return false;
            };
            let glyph = &mut glyphs[at - range.start];
            (glyph.id, glyph.at, glyph.advance) = (id, at as u32, advance * unit);
            at += 1;
            if byte == b' ' {
                glyph.kind = Kind::Space;
            } else if at < range.end && bytes[at] != b' ' {
                glyph.advance += kerning[byte as usize][bytes[at] as usize] * unit;
            }
        }
        true
    }

    fn run(&mut self, range: Range<usize>, level: u8) {
        let (text, chain) = (&self.text[..range.end], self.chain);
        let (mut place, mut face) = (0, chain.first);
        let (mut unit, mut shaper) = (self.size / face.metrics.em, face.glyphs.shaper());
        // The last letter, while the next may be kerned with it or put over it.
        let mut letter: Option<usize> = None;
        let (mut next, first) = (range.start, self.glyphs.len());
        while next < text.len() {
            let (at, byte) = (next, text.as_bytes()[next]);
            let mut ch = byte as char;
            next += 1;
            let mut glyph = Glyph::new(at, level);
            if byte >= 0x80 {
                ch = text[at..].chars().next().unwrap_or_default();
                next = at + ch.len_utf8();
                if self.glyphs.len() > first && self.extend_missing(ch, at..next)
                    || is_invisible(ch)
                {
                    continue;
                }
                if let Some(index) = letter
                    && is_mark(ch)
                    && self.accent(index, ch)
                {
                    continue;
                }
            } else if byte == b'\t' {
                (glyph.kind, ch) = (Kind::Tab, ' ');
            } else if byte == b' ' {
                glyph.kind = Kind::Space;
            }

            if next < text.len() && text.as_bytes()[next] >= FIRST_ACCENT_BYTE {
                let length;
                (ch, length) = self.composed(ch, &text[next..]);
                next += length;
            }
            let shown = if level & 1 == 1 { mirror(ch) } else { ch };
            let Some((found, (id, advance))) = chain.find(shown) else {
                self.add_missing(glyph, ch);
                letter = None;
                continue;
            };
            if found != place {
                (place, face, letter) = (found, chain.face(found), None);
                (unit, shaper) = (self.size / face.metrics.em, face.glyphs.shaper());
            }
            (glyph.face, glyph.id, glyph.advance) = (place, id, advance * unit);
            if ch == ' ' {
                letter = None;
            } else if let Some(shaper) = shaper {
                next += self.rest_of_word(&text[next..], place);
                self.word(&text[at..next], glyph, shaper, unit);
                letter = self
                    .glyphs
                    .len()
                    .checked_sub(1)
                    .filter(|&last| last >= first);
                continue;
            } else {
                if let Some(index) = letter.filter(|_| level & 1 == 0) {
                    let left = self.glyphs[index].id;
                    let last = self.glyphs.len() - 1;
                    self.glyphs[last].advance += face.glyphs.kerning(left, id) * unit;
                }
                letter = Some(self.glyphs.len());
            }
            self.glyphs.push(glyph);
        }
    }

    /// The letter with those accents at the start of `after` that a face has it with, and their
    /// length.
    fn composed(&self, mut letter: char, after: &str) -> (char, usize) {
        let mut length = 0;
        for accent in after.chars() {
            match scripts::compose(letter, accent).filter(|&both| self.chain.find(both).is_some()) {
                Some(both) => (letter, length) = (both, length + accent.len_utf8()),
                None => break,
            }
        }
        (letter, length)
    }

    /// How many bytes at the start of `text` go on a word in the face at `place`.
    fn rest_of_word(&self, text: &str, place: u16) -> usize {
        let mut at = 0;
        while let Some(mut ch) = text[at..]
            .chars()
            .next()
            .filter(|ch| !matches!(ch, ' ' | '\t'))
        {
            let mut next = at + ch.len_utf8();
            if text.as_bytes().get(next) >= Some(&FIRST_ACCENT_BYTE) {
                let (both, length) = self.composed(ch, &text[next..]);
                (ch, next) = (both, next + length);
            }
            let stays = self.chain.find(ch).is_some_and(|found| found.0 == place)
                || is_invisible(ch)
                || is_mark(ch) && self.chain.face(place).find(ch).is_some();
            if !stays {
                break;
            }
            at = next;
        }
        at
    }

    fn word(&mut self, word: &str, first: Glyph, shaper: &dyn Shaper, unit: f32) {
        shaper.shape_word(word, first.level & 1 == 1, &mut |shaped| {
            self.glyphs.extend(shaped.iter().map(|glyph| Glyph {
                id: glyph.id,
                at: first.at + glyph.at,
                advance: glyph.advance * unit,
                offset: glyph.offset * unit,
                ..first
            }));
        });
    }

    /// Puts an accent on the glyph at `index`. False if no face has it.
    fn accent(&mut self, index: usize, accent: char) -> bool {
        let base = self.glyphs[index];
        let unit = |face: &Face| self.size / face.metrics.em;
        let face = self.chain.face(base.face);
        let Some((place, (id, advance))) = self.chain.find(accent) else {
            return false;
        };
        let known = (place == base.face).then(|| face.glyphs.accent_offset(base.id, id));
        let offset = match known.flatten() {
            Some(offset) => offset * unit(face) - vec2(base.advance, 0.0),
            // An accent with a width of its own is meant to be printed over the last letter.
            None => vec2(-advance * unit(self.chain.face(place)), 0.0),
        };
        self.glyphs.push(Glyph {
            face: place,
            id,
            advance: 0.0,
            offset,
            ..base
        });
        true
    }

    fn add_missing(&mut self, glyph: Glyph, ch: char) {
        let advance = missing::width(ch) * self.size;
        self.glyphs.push(Glyph {
            kind: match ch.is_whitespace() {
                true => Kind::Space,
                false => Kind::Missing(ch.len_utf8() as u8),
            },
            face: self.chain.built_in(),
            id: BOX,
            advance,
            offset: vec2((advance - self.size * missing::BOX_WIDTH) / 2.0, 0.0),
            ..glyph
        });
    }

    /// Adds a mark, or the next part of an emoji, to a missing character that comes before it.
    fn extend_missing(&mut self, ch: char, bytes: Range<usize>) -> bool {
        let Some(last) = self.glyphs.last_mut() else {
            return false;
        };
        let is_joined = || ch >= '\u{2190}' && self.text[..bytes.start].ends_with(JOINER);
        if let Kind::Missing(length) = &mut last.kind
            && (is_mark(ch) || is_joined() || missing::width(ch) == 0.0)
            && let Ok(longer) = u8::try_from(bytes.end - last.at as usize)
        {
            *length = longer;
            last.advance = (last.advance + missing::mark_width(ch) * self.size).max(0.0);
            return true;
        }
        false
    }
}

/// Brackets face the other way from right to left. A shaper sees to that by itself.
fn mirror(ch: char) -> char {
    const PAIRS: [char; 16] = [
        '(', ')', '[', ']', '{', '}', '<', '>', '«', '»', '‹', '›', '≤', '≥', '⟨', '⟩',
    ];
    let index = PAIRS.iter().position(|&other| other == ch);
    index.map_or(ch, |index| PAIRS[index ^ 1])
}
