//! Stands for `gamepad.rs` without its feature.

use crate::input::Event;

#[derive(Default)]
pub(crate) struct Gamepads {}

impl Gamepads {
    pub fn poll(&mut self, _: &mut Vec<Event>) {}
}
