//! Taking text: what a program asks of the system for it, and what a paste becomes.

use super::Event;
use crate::math::Rect;

/// A paste of more bytes than this types nothing.
const LONGEST_PASTE: usize = 100_000;

/// Text is being taken: the input method is on, and the clipboard's shortcuts work.
///
/// Without one, the characters of the user's layout and dead keys arrive all the same.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TextRequest {
    /// Where it shows on the canvas, so that an input method's candidates can go beside it.
    pub area: Option<Rect>,
    /// What Ctrl-C and Ctrl-X put on the clipboard.
    pub selection: String,
    /// The program hears every event and may have no use for text, so a phone shows no keyboard.
    pub unsure: bool,
}

/// Pasted text as if it were typed on one line, with a space for each tab and line break.
pub(crate) fn pasted(text: &str) -> impl Iterator<Item = Event> {
    let text = if text.len() > LONGEST_PASTE { "" } else { text };
    let lines = text.trim_matches(['\r', '\n']).lines();
    let chars = lines.flat_map(|line| [' '].into_iter().chain(line.chars()));
    let typed = |ch| if matches!(ch, '\t' | '\r') { ' ' } else { ch };
    chars.skip(1).map(typed).map(Event::Text)
}
