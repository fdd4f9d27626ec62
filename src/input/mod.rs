//! Events, keys and buttons, and what is held or has just changed.

mod button;
mod devices;
mod event;
mod key;
mod names;
mod polled;
#[cfg(test)]
mod random;
mod set;
mod text;
mod touch;

pub use button::{Button, IntoButtons, MouseButton, PadButton, Stick};
pub(crate) use devices::Devices;
pub use event::{
    Event, Gamepad, KeyAction, Keyboard, Modifiers, Mouse, MouseAction, PadAction, Touch,
    TouchAction,
};
pub use key::Key;
pub(crate) use polled::{Input, View};
#[cfg(test)]
pub(crate) use random::random_event;
pub(crate) use set::{Buttons, SharedButtons};
pub(crate) use text::{TextRequest, pasted};
pub(crate) use touch::Touchscreen;
