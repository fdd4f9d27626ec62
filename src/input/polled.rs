//! Input as a hook asks for it: what is down, and what has changed since that hook last ran.

use super::touch::Fingers;
use super::{
    Button, Buttons, Devices, Event, IntoButtons, Key, Mouse, MouseAction, PadButton, Stick,
    TouchAction,
};
use crate::math::{Vec2, vec2};

/// Who is asking. Updates and frames do not keep in step, so each has its own edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum View {
    Event,
    Update,
    Frame,
}

/// What has happened since a hook last ran.
#[derive(Clone, Debug, Default)]
struct Edges {
    pressed: Buttons,
    released: Buttons,
    /// The first press of each button, in order, with where the mouse was.
    presses: Vec<(Button, Vec2)>,
    wheel: Vec2,
    mouse_delta: Vec2,
    /// The fingers that came down.
    taps: Fingers,
}

impl Edges {
    fn clear(&mut self) {
        self.presses.clear();
        *self = Self {
            presses: std::mem::take(&mut self.presses),
            ..Self::default()
        };
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub devices: Devices,
    pub view: View,
    /// Until the mouse first reports, its position is made up, and no move starts there.
    has_seen_mouse: bool,
    since_update: Edges,
    since_frame: Edges,
}

impl Input {
    pub fn new(window: Vec2) -> Self {
        Self {
            devices: Devices::new(window),
            view: View::Frame,
            has_seen_mouse: false,
            since_update: Edges::default(),
            since_frame: Edges::default(),
        }
    }

    /// As [`Devices::accept`], and keeps the event's edge until it has been seen.
    pub fn accept(&mut self, event: Event) -> Option<Event> {
        let mouse_was = self.has_seen_mouse.then_some(self.devices.mouse);
        self.has_seen_mouse |= matches!(event, Event::Mouse(_));
        let event = self.devices.accept(event)?;
        for edges in [&mut self.since_update, &mut self.since_frame] {
            match event.edge() {
                Some((button, true)) if !edges.pressed.has(button) => {
                    edges.pressed.set(button, true);
                    edges.presses.push((button, self.devices.mouse));
                }
                Some((button, false)) => edges.released.set(button, true),
                _ => {}
            }
            match (event, mouse_was) {
                (Event::Mouse(mouse), Some(was)) if mouse.action == MouseAction::Moved => {
                    edges.mouse_delta += mouse.pos - was;
                }
                (
                    Event::Mouse(Mouse {
                        action: MouseAction::Scrolled(by),
                        ..
                    }),
                    _,
                ) => edges.wheel += by,
                (Event::MouseDelta(by), _) => edges.mouse_delta += by,
                (Event::Touch(touch), _) if touch.action != TouchAction::Released => {
                    edges.taps.accept(touch);
                }
                _ => {}
            }
        }
        Some(event)
    }

    pub fn end_update(&mut self) {
        self.since_update.clear();
    }

    pub fn end_frame(&mut self) {
        self.since_frame.clear();
    }

    fn edges(&self) -> &Edges {
        match self.view {
            View::Update => &self.since_update,
            View::Event | View::Frame => &self.since_frame,
        }
    }

    pub fn down(&self, buttons: impl IntoButtons) -> bool {
        // A tap that is already over still counts once, or a quick one would move nothing.
        match self.view {
            View::Event => self.devices.held.has(buttons),
            _ => (self.devices.held | self.edges().pressed).has(buttons),
        }
    }

    pub fn pressed(&self, buttons: impl IntoButtons) -> bool {
        self.edges().pressed.has(buttons)
    }

    pub fn released(&self, buttons: impl IntoButtons) -> bool {
        self.edges().released.has(buttons)
    }

    pub fn any_pressed(&self) -> Option<Button> {
        Some(match self.edges().presses.first()?.0 {
            Button::OnPad(button, _) => button.into(),
            button => button,
        })
    }

    pub fn pressed_at(&self, buttons: impl IntoButtons) -> Option<Vec2> {
        let (wanted, presses) = (Buttons::of(buttons), &self.edges().presses);
        let first = presses.iter().find(|(button, _)| wanted.has(*button));
        first.map(|&(_, pos)| pos)
    }

    pub fn mouse_delta(&self) -> Vec2 {
        self.edges().mouse_delta
    }

    pub fn touches(&self) -> impl Iterator<Item = (u32, Vec2)> + use<> {
        let (down, counts_taps) = (self.devices.fingers, self.view != View::Event);
        let taps = self.edges().taps.iter();
        down.iter()
            .chain(taps.filter(move |&(id, _)| counts_taps && down.get(id).is_none()))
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
            f32::from(self.down([arrow, letter]) || self.down(pad))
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
