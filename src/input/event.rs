//! The things that happen to a program.

use super::{Button, Buttons, Key, MouseButton, PadButton, Stick};
use crate::math::Vec2;

/// Something that happened. Hooks get events in the order in which they happened.
///
/// ```
/// # use onframe::prelude::*;
/// let app = AppBuilder::new(String::new()).on_event(|typed, event| match event {
///     Event::Text(ch) => typed.push(ch),
///     Event::Focus(false) => typed.clear(),
///     _ => {}
/// });
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A key went down, repeated or came up.
    Keyboard(Keyboard),
    /// The mouse moved, or a button or the wheel did.
    Mouse(Mouse),
    /// The mouse moved this far, in canvas pixels, while it was [locked](crate::Ctx::lock_mouse).
    MouseDelta(Vec2),
    /// A finger came down, moved or lifted. The first one is the left mouse button too.
    Touch(Touch),
    /// A character was typed or pasted. It is never a control character.
    Text(char),
    /// The window has this new size, divided by its [`scale`](crate::AppBuilder::scale).
    /// Under [`follow_window`](crate::AppBuilder::follow_window) the canvas now has it too.
    Resize(Vec2),
    /// The window gained (`true`) or lost (`false`) the keyboard.
    Focus(bool),
    /// Something happened to a gamepad.
    Gamepad(Gamepad),
    /// The user asked to close the program. It is the last event.
    Quit,
}

/// A key went down, repeated or came up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keyboard {
    /// Which key.
    pub key: Key,
    /// What it did.
    pub action: KeyAction,
    /// What was held with it.
    pub modifiers: Modifiers,
}

/// What a key did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyAction {
    /// It went down.
    Pressed,
    /// It has been held for long enough that the system repeats it.
    Repeated,
    /// It came up.
    Released,
}

/// The modifier keys that are held, on either side of the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    /// Shift.
    pub shift: bool,
    /// Control.
    pub ctrl: bool,
    /// Alt, or Option on a Mac.
    pub alt: bool,
    /// The Windows key, or Command on a Mac.
    pub meta: bool,
}

impl Modifiers {
    /// Whether a text field takes a letter as a shortcut. It is the same on every system, so that a
    /// replay is. Windows reports AltGr, which types, as Control with Alt.
    pub(crate) fn is_shortcut(self) -> bool {
        (self.ctrl && !self.alt) || self.meta
    }
}

/// The mouse moved, or a button or the wheel did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mouse {
    /// Where it was, in canvas pixels. Over the bars, or in a drag, that can be off the canvas.
    pub pos: Vec2,
    /// What it did.
    pub action: MouseAction,
}

/// What the mouse did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MouseAction {
    /// It moved.
    Moved,
    /// A button went down.
    Pressed(MouseButton),
    /// A button came up.
    Released(MouseButton),
    /// The wheel turned by this many notches. One up is `y = 1.0`, and one right is `x = 1.0`.
    Scrolled(Vec2),
}

/// A finger came down, moved or lifted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// A number that this finger keeps until it lifts.
    pub id: u32,
    /// Where it is, in canvas pixels.
    pub pos: Vec2,
    /// What it did.
    pub action: TouchAction,
}

/// What a finger did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchAction {
    /// It came down.
    Pressed,
    /// It moved.
    Moved,
    /// It lifted, or the system took it for a gesture.
    Released,
}

/// Something happened to a gamepad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gamepad {
    /// Which pad, from 0 to 7.
    pub id: u8,
    /// What happened.
    pub action: PadAction,
}

/// What happened to a gamepad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadAction {
    /// It was plugged in, or was there when the program started.
    Connected,
    /// It was unplugged. Its buttons were released just before.
    Disconnected,
    /// A button went down.
    Pressed(PadButton),
    /// A button came up.
    Released(PadButton),
    /// A stick now points here: y runs down, and the length is at most 1.
    Moved(Stick, Vec2),
}

impl Event {
    /// A key going down or up. A repeat is one more press: the engine tells them apart.
    pub(crate) fn keyboard(key: Key, down: bool, modifiers: Modifiers) -> Self {
        let action = if down {
            KeyAction::Pressed
        } else {
            KeyAction::Released
        };
        Self::Keyboard(Keyboard {
            key,
            action,
            modifiers,
        })
    }

    pub(crate) fn key(key: Key, action: KeyAction) -> Self {
        Self::keyboard(key, action != KeyAction::Released, Modifiers::default())
    }

    pub(crate) fn mouse(pos: Vec2, action: MouseAction) -> Self {
        Self::Mouse(Mouse { pos, action })
    }

    pub(crate) fn touch(id: u32, pos: Vec2, action: TouchAction) -> Self {
        Self::Touch(Touch { id, pos, action })
    }

    pub(crate) fn pad(id: u8, action: PadAction) -> Self {
        Self::Gamepad(Gamepad { id, action })
    }

    /// `button` going down or up while the mouse is at `pos`. "Any pad" means the first.
    pub(crate) fn button(button: Button, down: bool, pos: Vec2) -> Self {
        match (button, down) {
            (Button::Key(key), true) => Self::key(key, KeyAction::Pressed),
            (Button::Key(key), false) => Self::key(key, KeyAction::Released),
            (Button::Mouse(button), true) => Self::mouse(pos, MouseAction::Pressed(button)),
            (Button::Mouse(button), false) => Self::mouse(pos, MouseAction::Released(button)),
            (Button::Pad(button), _) => Self::button(button.on(0), down, pos),
            (Button::OnPad(button, id), true) => Self::pad(id, PadAction::Pressed(button)),
            (Button::OnPad(button, id), false) => Self::pad(id, PadAction::Released(button)),
        }
    }

    /// The button that went down (`true`) or up, if that is what happened. A repeat is neither.
    pub(crate) fn edge(self) -> Option<(Button, bool)> {
        match self {
            Self::Keyboard(Keyboard { key, action, .. }) if action != KeyAction::Repeated => {
                Some((key.into(), action == KeyAction::Pressed))
            }
            Self::Mouse(Mouse { action, .. }) => match action {
                MouseAction::Pressed(button) => Some((button.into(), true)),
                MouseAction::Released(button) => Some((button.into(), false)),
                _ => None,
            },
            Self::Gamepad(Gamepad { id, action }) => match action {
                PadAction::Pressed(button) => Some((button.on(id), true)),
                PadAction::Released(button) => Some((button.on(id), false)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether this is one of `buttons` going down.
    pub(crate) fn presses(self, buttons: Buttons) -> bool {
        matches!(self.edge(), Some((pressed, true)) if buttons.has(pressed))
    }
}
