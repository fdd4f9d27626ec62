//! Input as a hook asks for it: what is down, and what has changed since that hook last ran.

use super::button::Buttons;
use super::{Button, Devices, Event, Key, Mouse, MouseAction, PadButton, Stick};
use crate::math::{Vec2, vec2};

/// Who is asking. Updates and frames do not keep in step, so each has its own edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum View {
    Event,
    Update,
    Frame,
}

#[derive(Clone, Copy, Debug, Default)]
struct Edges {
    pressed: Buttons,
    released: Buttons,
    wheel: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Input {
    pub devices: Devices,
    pub view: View,
    since_update: Edges,
    since_frame: Edges,
}

impl Input {
    pub fn new(window: Vec2) -> Self {
        Self {
            devices: Devices::new(window),
            view: View::Frame,
            since_update: Edges::default(),
            since_frame: Edges::default(),
        }
    }

    /// As [`Devices::accept`], and keeps the event's edge until it has been seen.
    pub fn accept(&mut self, event: Event) -> Option<Event> {
        let event = self.devices.accept(event)?;
        for edges in [&mut self.since_update, &mut self.since_frame] {
            match event.edge() {
                Some((button, true)) => edges.pressed.set(button, true),
                Some((button, false)) => edges.released.set(button, true),
                None => {}
            }
            if let Event::Mouse(Mouse {
                action: MouseAction::Scrolled(by),
                ..
            }) = event
            {
                edges.wheel += by;
            }
        }
        Some(event)
    }

    pub fn end_update(&mut self) {
        self.since_update = Edges::default();
    }

    pub fn end_frame(&mut self) {
        self.since_frame = Edges::default();
    }

    fn edges(&self) -> &Edges {
        match self.view {
            View::Update => &self.since_update,
            View::Event | View::Frame => &self.since_frame,
        }
    }

    pub fn down(&self, button: Button) -> bool {
        // A tap that is already over still counts once, or a quick one would move nothing.
        self.devices.holds(button) || (self.view != View::Event && self.pressed(button))
    }

    pub fn pressed(&self, button: Button) -> bool {
        self.edges().pressed.has(button)
    }

    pub fn released(&self, button: Button) -> bool {
        self.edges().released.has(button)
    }

    pub fn wheel(&self) -> Vec2 {
        self.edges().wheel
    }

    pub fn stick(&self, stick: Stick, pad: u8) -> Vec2 {
        let pad = self.devices.pads.get(usize::from(pad));
        pad.map_or(Vec2::ZERO, |pad| pad.sticks[stick as usize])
    }

    pub fn direction(&self) -> Vec2 {
        let any = |arrow: Key, letter: Key, pad: PadButton| {
            f32::from(self.down(arrow.into()) || self.down(letter.into()) || self.down(pad.into()))
        };
        let buttons = vec2(
            any(Key::Right, Key::D, PadButton::Right) - any(Key::Left, Key::A, PadButton::Left),
            any(Key::Down, Key::S, PadButton::Down) - any(Key::Up, Key::W, PadButton::Up),
        );
        let sticks = self
            .devices
            .pads
            .iter()
            .map(|pad| pad.sticks[Stick::Left as usize]);
        (buttons + sticks.sum::<Vec2>()).clamp_length_max(1.0)
    }
}
