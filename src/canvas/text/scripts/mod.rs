//! What the `ttf` feature adds: font files, shaping, both directions, and the system's fonts.

#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
mod system;
mod truetype;

use std::ops::Range;

use unicode_bidi::{Level, ParagraphBidiInfo};

pub(super) use system::from_system;

/// Gives `take` each stretch of one direction in reading order, with its embedding level, which is
/// odd from right to left.
pub(super) fn for_each_direction(paragraph: &str, mut take: impl FnMut(Range<usize>, u8)) {
    // Nothing before Hebrew, whose first byte this is, runs from the right.
    if paragraph.is_ascii() || paragraph.bytes().all(|byte| byte < 0xD6) {
        return take(0..paragraph.len(), 0);
    }
    let levels = ParagraphBidiInfo::new(paragraph, None).reordered_levels(0..paragraph.len());
    let mut start = 0;
    for run in levels.chunk_by(PartialEq::eq) {
        take(start..start + run.len(), run[0].number());
        start += run.len();
    }
}

/// The indices of a line's glyphs from left to right.
pub(super) fn visual_order(levels: impl Iterator<Item = u8>) -> Vec<usize> {
    ParagraphBidiInfo::reorder_visual(&levels.map(Level::from).collect::<Vec<_>>())
}

/// The one character that is this letter with this accent.
pub(super) fn compose(letter: char, accent: char) -> Option<char> {
    harfrust::unicode::compose(letter.into(), accent.into()).and_then(char::from_u32)
}
