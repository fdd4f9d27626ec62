//! Events, keys and buttons, and what is held or has just changed.

mod button;
mod devices;
mod event;
mod key;
mod polled;
#[cfg(test)]
mod random;

pub use button::{Button, MouseButton, PadButton, Stick};
pub(crate) use devices::Devices;
pub use event::{Event, Gamepad, KeyAction, Keyboard, Modifiers, Mouse, MouseAction, PadAction};
pub use key::Key;
pub(crate) use polled::{Input, View};
#[cfg(test)]
pub(crate) use random::random_event;
