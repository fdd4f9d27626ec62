//! Editing a line of text.

use std::collections::VecDeque;
use std::ops::Range;

use crate::canvas::TextStyle;
use crate::input::{Key, Keyboard};
use crate::math::Rect;

/// What a gamepad can spell with.
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ";

/// Something done to a field. The program owns the text, so edits wait until it lends it.
#[derive(Clone, Copy)]
pub(super) enum Edit {
    Type(char),
    Key(Keyboard),
    /// The mouse is this far right of where the text starts. A drag selects.
    Point {
        x: f32,
        drag: bool,
    },
    /// Turns the letter before the caret this many places through [`LETTERS`].
    Turn(isize),
    /// Removes the letter before the caret.
    Erase,
    Enter,
}

#[derive(Clone, Default)]
pub(super) struct Field {
    pub edits: VecDeque<Edit>,
    /// The box that holds the text.
    pub rect: Rect,
    /// How much of the text is left of the box, to keep the caret in it.
    pub scroll: f32,
    /// The two ends of the selection, in bytes from the end of the text. So a new field, and one
    /// that the program fills, has its caret at the end.
    caret: usize,
    anchor: usize,
}

impl Field {
    pub fn reset(&mut self) {
        self.edits.clear();
        (self.caret, self.anchor) = (0, 0);
    }

    pub fn caret(&self, text: &str) -> usize {
        place(text, self.caret)
    }

    pub fn selection(&self, text: &str) -> Range<usize> {
        place(text, self.caret.max(self.anchor))..place(text, self.caret.min(self.anchor))
    }

    /// Makes the edits up to the next Enter, and tells whether there was one.
    pub fn apply(&mut self, text: &mut String, style: TextStyle) -> bool {
        while let Some(edit) = self.edits.pop_front() {
            match edit {
                Edit::Type(ch) => self.replace(text, ch.encode_utf8(&mut [0; 4])),
                Edit::Key(keyboard) => self.press(text, keyboard, style),
                Edit::Point { x, drag } => self.go(text, style.caret_near(text, x), drag),
                Edit::Turn(by) => self.turn(text, by),
                Edit::Erase => self.erase(text, style.next_caret(text, self.caret(text), false)),
                Edit::Enter => return true,
            }
        }
        false
    }

    fn press(
        &mut self,
        text: &mut String,
        Keyboard { key, modifiers, .. }: Keyboard,
        style: TextStyle,
    ) {
        let (caret, selection) = (self.caret(text), self.selection(text));
        let step = |forward: bool| match (modifiers.meta, modifiers.ctrl || modifiers.alt) {
            (true, _) => usize::from(forward) * text.len(),
            (_, true) => next_word(text, caret, forward),
            _ => style.next_caret(text, caret, forward),
        };
        let collapses = !selection.is_empty() && !modifiers.shift;
        match key {
            Key::Left if collapses => self.go(text, selection.start, false),
            Key::Right if collapses => self.go(text, selection.end, false),
            Key::Left | Key::Right => self.go(text, step(key == Key::Right), modifiers.shift),
            Key::Home => self.go(text, 0, modifiers.shift),
            Key::End => self.go(text, text.len(), modifiers.shift),
            Key::Backspace | Key::Delete => self.erase(text, step(key == Key::Delete)),
            Key::A if modifiers.is_shortcut() => (self.anchor, self.caret) = (text.len(), 0),
            Key::X if modifiers.is_shortcut() => self.replace(text, ""),
            _ => {}
        }
    }

    /// Removes the selection, or with none everything from the caret to `to`.
    fn erase(&mut self, text: &mut String, to: usize) {
        if self.selection(text).is_empty() {
            self.go(text, to, true);
        }
        self.replace(text, "");
    }

    fn turn(&mut self, text: &mut String, by: isize) {
        let caret = self.caret(text);
        if let Some(ch) = text[..caret].chars().next_back() {
            let index = LETTERS.find(ch.to_ascii_uppercase()).unwrap_or(0) as isize;
            let index = (index + by).rem_euclid(LETTERS.len() as isize) as usize;
            text.replace_range(caret - ch.len_utf8()..caret, &LETTERS[index..=index]);
        }
    }

    fn go(&mut self, text: &str, to: usize, selecting: bool) {
        self.caret = text.len() - to;
        if !selecting {
            self.anchor = self.caret;
        }
    }

    fn replace(&mut self, text: &mut String, with: &str) {
        let selection = self.selection(text);
        self.go(text, selection.end, false);
        text.replace_range(selection, with);
    }
}

/// The program may have changed the text since `from_end` was counted.
fn place(text: &str, from_end: usize) -> usize {
    text.floor_char_boundary(text.len().saturating_sub(from_end))
}

/// The end of the next word, or the start of the one before.
fn next_word(text: &str, caret: usize, forward: bool) -> usize {
    let in_word = |ch: char| !ch.is_whitespace();
    if forward {
        text.len() - text[caret..].trim_start().trim_start_matches(in_word).len()
    } else {
        text[..caret].trim_end().trim_end_matches(in_word).len()
    }
}
