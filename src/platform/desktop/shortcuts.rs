//! The shortcuts for text: select all, copy, cut and paste.
//!
//! A [`Key`] is a position, but these go by the letter that the user's layout has there. So a
//! backend follows a press of Ctrl and a letter with that letter's control character, as a terminal
//! would: Ctrl-A types U+0001. No program sees those. With no such character, as in a Russian
//! layout, the position counts.

use crate::input::{Event, Key, KeyAction, Keyboard, Modifiers};

const LETTERS: [Key; 4] = [Key::A, Key::C, Key::V, Key::X];

/// A press that may be a shortcut.
#[derive(Clone, Copy)]
pub(super) struct Press {
    /// The key that has the same letter on a US keyboard.
    pub meant: Key,
    held: Modifiers,
}

impl Press {
    /// `None` unless `event` is a key going down. `next` is the event after it.
    pub fn new(event: Event, next: Option<&Event>) -> Option<Self> {
        let Event::Keyboard(Keyboard {
            key,
            action: KeyAction::Pressed,
            modifiers: held,
        }) = event
        else {
            return None;
        };
        let letter = match next {
            // The keys start with A to Z.
            Some(&Event::Text(ch @ '\x01'..='\x1a')) if is_command(held) => {
                Key::ALL[ch as usize - 1]
            }
            _ => key,
        };
        // Ctrl-Backspace types what Ctrl-H does.
        let matters = LETTERS.contains(&letter) || LETTERS.contains(&key);
        let meant = if matters { letter } else { key };
        Some(Self { meant, held })
    }

    /// With either command key, since a field cuts with either.
    pub fn copies(self) -> bool {
        self.held.is_shortcut() && matches!(self.meant, Key::C | Key::X)
    }

    pub fn pastes(self) -> bool {
        (is_command(self.held) && self.meant == Key::V)
            || (self.held.shift && self.meant == Key::Insert)
    }

    /// A tap of the key that was meant, whose release would otherwise never come.
    pub fn as_tap(self) -> [Event; 2] {
        [true, false].map(|down| Event::keyboard(self.meant, down, self.held))
    }
}

fn is_command(held: Modifiers) -> bool {
    let command = if cfg!(target_os = "macos") {
        held.meta
    } else {
        held.ctrl
    };
    command && !held.alt
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_command(key: Key, typed: Option<char>) -> Press {
        let held = Modifiers {
            ctrl: true,
            meta: true,
            ..Modifiers::default()
        };
        let next = typed.map(Event::Text);
        Press::new(Event::keyboard(key, true, held), next.as_ref()).unwrap()
    }

    #[test]
    fn whatever_a_field_cuts_is_copied() {
        for (ctrl, meta) in [(true, false), (false, true)] {
            let held = Modifiers {
                ctrl,
                meta,
                ..Modifiers::default()
            };
            assert!(
                Press::new(Event::keyboard(Key::X, true, held), None)
                    .unwrap()
                    .copies()
            );
        }
    }

    #[test]
    fn a_shortcut_goes_by_its_letter_or_with_no_latin_one_by_its_position() {
        // AZERTY swaps A and Q.
        assert_eq!(with_command(Key::Q, Some('\x01')).meant, Key::A);
        assert_eq!(with_command(Key::A, Some('\x11')).meant, Key::Q);
        // Dvorak has X, C and V at B, I and the period, and K at V.
        assert!(with_command(Key::B, Some('\x18')).copies());
        assert!(with_command(Key::I, Some('\x03')).copies());
        assert!(with_command(Key::Period, Some('\x16')).pastes());
        assert!(!with_command(Key::V, Some('\x0b')).pastes());
        assert!(with_command(Key::V, None).pastes());
        assert_eq!(
            with_command(Key::Backspace, Some('\x08')).meant,
            Key::Backspace
        );
    }
}
