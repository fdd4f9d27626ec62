//! The state of the keyboard, mouse, pads and window, and the rules that keep events true to it.

use super::button::PADS;
use super::set::Buttons;
use super::touch::Fingers;
use super::{
    Button, Event, Gamepad, Key, KeyAction, Keyboard, Mouse, MouseAction, PadAction, Stick,
    TouchAction,
};
use crate::math::{MAX_SIDE, Vec2};

/// What a stream of events has added up to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Devices {
    pub(super) held: Buttons,
    pub mouse: Vec2,
    pub fingers: Fingers,
    pub window: Vec2,
    pub focused: bool,
    pub pads: [Pad; PADS as usize],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pad {
    pub connected: bool,
    pub sticks: [Vec2; 2],
}

impl Devices {
    pub fn new(window: Vec2) -> Self {
        Self {
            held: Buttons::default(),
            mouse: Vec2::ZERO,
            fingers: Fingers::default(),
            window,
            focused: true,
            pads: Default::default(),
        }
    }

    pub fn holds(&self, button: impl Into<Button>) -> bool {
        self.held.has(button)
    }

    /// Appends `event` to `out`, after the releases that it implies.
    pub fn expand(&self, event: Event, out: &mut Vec<Event>) {
        let mut after = *self;
        match event {
            Event::Focus(false) => (0..PADS).for_each(|pad| after.release_pad(pad)),
            Event::Gamepad(Gamepad {
                id: id @ 0..PADS,
                action: PadAction::Disconnected,
            }) => {
                after.release_pad(id);
            }
            _ => return out.push(event),
        }
        if event == Event::Focus(false) {
            (after.held, after.fingers) = Default::default();
        }
        self.changes_to(&after, out);
        out.push(event);
    }

    fn release_pad(&mut self, pad: u8) {
        self.pads[usize::from(pad)].sticks = [Vec2::ZERO; 2];
        for button in super::PadButton::ALL {
            self.held.set(button.on(pad), false);
        }
    }

    /// Applies `event`. Returns it as a program should see it, or `None` if it is no news.
    ///
    /// Systems send presses for held keys, releases for keys that went down in another window,
    /// and control characters as text. This is the one place that sorts those out.
    pub fn accept(&mut self, event: Event) -> Option<Event> {
        match event {
            Event::Keyboard(keyboard) => return self.accept_key(keyboard).map(Event::Keyboard),
            Event::Mouse(Mouse { pos, action }) => {
                let moved = pos.is_finite().then(|| replace(&mut self.mouse, pos))?;
                match action {
                    MouseAction::Moved => return moved.then_some(event),
                    MouseAction::Scrolled(by) => return by.is_finite().then_some(event),
                    MouseAction::Pressed(_) | MouseAction::Released(_) => {}
                }
            }
            Event::MouseDelta(by) => return (by.is_finite() && by != Vec2::ZERO).then_some(event),
            Event::Touch(touch) => return self.fingers.accept(touch).map(Event::Touch),
            Event::Gamepad(Gamepad { id, action }) => {
                let pad = self.pads.get_mut(usize::from(id))?;
                match action {
                    PadAction::Connected | PadAction::Disconnected => {
                        let connected = action == PadAction::Connected;
                        return replace(&mut pad.connected, connected).then_some(event);
                    }
                    PadAction::Moved(stick, to) => {
                        let to = to
                            .is_finite()
                            .then_some(to)?
                            .clamp(Vec2::NEG_ONE, Vec2::ONE);
                        let moved = replace(&mut pad.sticks[stick as usize], to);
                        return moved.then_some(Event::pad(id, PadAction::Moved(stick, to)));
                    }
                    PadAction::Pressed(_) | PadAction::Released(_) => {}
                }
            }
            Event::Resize(size) => {
                let size = size.is_finite().then_some(size)?.round();
                let size = size.clamp(Vec2::ONE, Vec2::splat(MAX_SIDE as f32));
                return replace(&mut self.window, size).then_some(Event::Resize(size));
            }
            Event::Focus(focused) => return replace(&mut self.focused, focused).then_some(event),
            Event::Text(ch) => return (!ch.is_control()).then_some(event),
            Event::Quit => return Some(event),
        }
        let (button, down) = event.edge()?;
        let changed = self.holds(button) != down;
        self.held.set(button, down);
        changed.then_some(event)
    }

    fn accept_key(&mut self, mut keyboard: Keyboard) -> Option<Keyboard> {
        let down = keyboard.action != KeyAction::Released;
        keyboard.action = match (self.holds(keyboard.key), down) {
            (false, false) => return None,
            (false, true) => KeyAction::Pressed,
            (true, true) => KeyAction::Repeated,
            (true, false) => KeyAction::Released,
        };
        self.held.set(keyboard.key.into(), down);
        // Systems disagree on whether a modifier's own event carries it, so there we decide.
        let merge = |reported: &mut bool, keys: [Key; 2]| {
            *reported &= !keys.contains(&keyboard.key);
            *reported |= self.holds(keys[0]) || self.holds(keys[1]);
        };
        let modifiers = &mut keyboard.modifiers;
        merge(&mut modifiers.shift, [Key::LeftShift, Key::RightShift]);
        merge(&mut modifiers.ctrl, [Key::LeftCtrl, Key::RightCtrl]);
        merge(&mut modifiers.alt, [Key::LeftAlt, Key::RightAlt]);
        merge(&mut modifiers.meta, [Key::LeftMeta, Key::RightMeta]);
        Some(keyboard)
    }

    /// Applies events that no program is to see.
    pub fn follow(&mut self, events: &[Event], scratch: &mut Vec<Event>) {
        for &event in events {
            self.expand(event, scratch);
            for event in scratch.drain(..) {
                self.accept(event);
            }
        }
    }

    /// Appends the events that turn this state into `target`.
    pub fn changes_to(&self, target: &Self, out: &mut Vec<Event>) {
        let mut now = *self;
        let mut implied = Vec::new();
        let mut send = |event| {
            let before = now;
            now.follow(&[event], &mut implied);
            out.extend((now != before).then_some(event));
        };
        // A drag ends where it was last seen, before the mouse moves on.
        for button in Button::all().filter(|&button| self.holds(button) && !target.holds(button)) {
            send(Event::button(button, false, self.mouse));
        }
        let is_lifted = |&(id, _): &(u32, Vec2)| target.fingers.get(id).is_none();
        for (id, pos) in self.fingers.iter().filter(is_lifted) {
            send(Event::touch(id, pos, TouchAction::Released));
        }
        send(Event::Resize(target.window));
        if self.focused != target.focused {
            send(Event::Focus(target.focused));
        }
        send(Event::mouse(target.mouse, MouseAction::Moved));
        for (id, (was, pad)) in (0..).zip(self.pads.iter().zip(&target.pads)) {
            match (was.connected, pad.connected) {
                (false, true) => send(Event::pad(id, PadAction::Connected)),
                (true, false) => send(Event::pad(id, PadAction::Disconnected)),
                _ => {}
            }
            for (&stick, to) in Stick::ALL.iter().zip(pad.sticks) {
                send(Event::pad(id, PadAction::Moved(stick, to)));
            }
        }
        for (id, pos) in target.fingers.iter() {
            send(Event::touch(id, pos, TouchAction::Pressed));
        }
        for button in Button::all().filter(|&button| target.holds(button)) {
            send(Event::button(button, true, target.mouse));
        }
    }
}

/// Stores `value`, and tells whether it differs from what was there.
fn replace<T: PartialEq + Copy>(place: &mut T, value: T) -> bool {
    std::mem::replace(place, value) != value
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::random_event;
    use crate::math::{Rng, vec2};

    fn after_random_events(rng: &mut Rng) -> Devices {
        let mut devices = Devices::new(vec2(80.0, 45.0));
        let events: Vec<_> = (0..rng.below(60)).map(|_| random_event(rng)).collect();
        devices.follow(&events, &mut Vec::new());
        devices
    }

    #[test]
    fn the_changes_between_two_states_turn_one_into_the_other() {
        let mut rng = Rng::new(7);
        for _ in 0..300 {
            let (mut from, to) = (after_random_events(&mut rng), after_random_events(&mut rng));
            let mut changes = Vec::new();
            from.changes_to(&to, &mut changes);
            from.follow(&changes, &mut Vec::new());
            assert_eq!(from, to);
        }
    }
}
