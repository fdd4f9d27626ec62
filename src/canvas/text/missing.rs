//! Characters that none of the program's fonts has.
//!
//! Each gets a width from this file alone, and the system's glyphs are fitted into it. So what a
//! program measures, and with that its widgets and its replays, never depends on what is installed.

use super::program::TextSetting;
use crate::hint;

/// A face's units to the em, for glyphs from the system.
pub(super) const EM: f32 = 96.0;
/// In ems.
pub(super) const BOX_WIDTH: f32 = 6.0 / 13.0;
/// Glyphs are widened by at most this to fill their room.
const MAX_STRETCH: f32 = 1.12;

/// Text to take from the system's fonts, in one direction.
pub(super) struct Run<'a> {
    pub text: &'a str,
    pub right_to_left: bool,
    /// The width to fill, in units of [`EM`].
    pub room: f32,
}

#[cfg_attr(not(feature = "ttf"), expect(dead_code))]
impl Run<'_> {
    /// The stretch across, and then the shift, that centre glyphs of this `width` in the room.
    pub fn fit(&self, width: f32) -> (f32, f32) {
        let stretch = (self.room / width).min(MAX_STRETCH);
        // Only words are widened: a lone sign keeps its shape.
        let stretch = match self.text.chars().nth(1) {
            Some(_) => stretch,
            None => stretch.min(1.0),
        };
        (stretch, (self.room - width * stretch) / 2.0)
    }
}

/// The room for a character, in ems: about the average of its script in the Noto Sans fonts.
pub(super) fn width(ch: char) -> f32 {
    match ch {
        '\0'..='\u{9F}' => BOX_WIDTH,
        '\u{1F1E6}'..='\u{1F1FF}' => 0.6, // half a flag
        '\u{1F000}'..='\u{1FAFF}' | '\u{231A}'..='\u{23FF}' | '\u{2600}'..='\u{27BF}' => 1.2,
        '\u{1100}'..='\u{115F}' | '\u{2B00}'..='\u{A4CF}' | '\u{AC00}'..='\u{D7A3}' => 1.0,
        '\u{F900}'..='\u{FAFF}' | '\u{FE30}'..='\u{FE4F}' | '\u{FF00}'..='\u{FF60}' => 1.0,
        '\u{FFE0}'..='\u{FFE6}' | '\u{20000}'..='\u{3FFFF}' => 1.0,
        '\u{1160}'..='\u{11FF}' => 0.0, // the rest of a Korean syllable
        'ا' | 'أ' | 'إ' | 'آ' | 'ו' | 'י' | 'ן' => 0.3,
        'س' | 'ش' | 'ص' | 'ض' | 'ط' | 'ظ' => 0.9,
        '\u{590}'..='\u{5FF}' => 0.6,                         // Hebrew
        '\u{600}'..='\u{8FF}' | '\u{E00}'..='\u{EFF}' => 0.5, // Arabic, Thai and Lao
        '\u{B80}'..='\u{DFF}' => 0.8,                         // South India and Sri Lanka
        _ => 0.62,
    }
}

/// The same for a mark or a joiner. Many of the vowel signs of India stand beside their letter.
pub(super) fn mark_width(ch: char) -> f32 {
    match ch {
        // This joins two letters into one that is narrower.
        '\u{94D}' | '\u{9CD}' | '\u{ACD}' | '\u{C4D}' | '\u{CCD}' | '\u{D4D}' => -0.3,
        '\u{900}'..='\u{B7F}' => 0.1,
        '\u{B80}'..='\u{DFF}' => 0.3,
        _ => 0.0,
    }
}

/// Says, once, that `text` is drawn as a box, and what to do about it.
pub(super) fn report(text: &str) {
    let ch = text.chars().next().unwrap_or_default();
    let advice = match ch {
        _ if ch.is_control() => "it is a control character, so leave it out of the text",
        _ if TextSetting::UnderTest.get() => {
            "tests never use the system's fonts, so load one that has it with `Font::load`"
        }
        _ if cfg!(feature = "ttf") => "load a font that has it with `Font::load`",
        _ => "turn on onframe's `ttf` feature, which uses the system's fonts",
    };
    hint::once(format_args!(
        "no font has {ch:?} (U+{:04X}), so it is drawn as a box; {advice}",
        ch as u32
    ));
}

/// Soft hyphens, joiners, direction marks, variation selectors, tags and the byte-order mark,
/// which no font need have.
pub(super) fn is_invisible(ch: char) -> bool {
    matches!(ch, '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}')
        || matches!(ch, '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{E0000}'..='\u{E01EF}')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prelude::*;

    #[test]
    fn the_first_missing_glyph_gives_one_hint_with_the_fix() {
        let _test = TextSetting::UnderTest.set(true);
        let mut canvas = Canvas::new(99, 20);
        canvas.text("fine é\u{FE0F}\u{3000}", (0, 0), Color::WHITE);
        assert_eq!(hint::take(), None);
        (0..3).for_each(|_| canvas.text("a你好", (0, 0), Color::WHITE));
        let hint = hint::take().unwrap();
        assert!(hint.contains("'你' (U+4F60)") && hint.contains("Font::load"));
        assert_eq!(hint::take(), None);
    }
}
