//! Gamepads, through gilrs.

use std::cell::Cell;

use gilrs::ev::Code;
use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};

use crate::input::{Event, PadAction, PadButton, Stick};
use crate::math::Vec2;

/// A stick nearer its middle than this is at rest. Worn sticks do not return all the way.
const DEAD_ZONE: f32 = 0.2;
/// A stick further out than this is at full tilt. Few reach 1 in every direction.
const FULL_TILT: f32 = 0.95;
/// The steps in which a stick is reported, so that tremor does not fill a recording.
const STEPS: f32 = 100.0;

thread_local! {
    /// gilrs never ends its thread or closes its files, so the next run takes over the last one's.
    static IDLE: Cell<Option<Gilrs>> = const { Cell::new(None) };
}

pub(crate) struct Gamepads {
    gilrs: Option<Gilrs>,
    seats: Seats,
}

impl Default for Gamepads {
    fn default() -> Self {
        let mut gilrs = IDLE.take().or_else(|| {
            // Its own dead zone is too small for worn sticks, and rescales one axis at a time.
            GilrsBuilder::new()
                .with_default_filters(false)
                .with_force_feedback(false)
                .set_update_state(false)
                .build()
                .inspect_err(|error| eprintln!("onframe: going on without gamepads: {error}"))
                .ok()
        });
        if let Some(gilrs) = &mut gilrs {
            // What happened between two runs is for neither.
            while next_event(gilrs).is_some() {}
            // It announces only the pads that arrive later.
            for id in Vec::from_iter(gilrs.gamepads().map(|(id, _)| id)) {
                gilrs.insert_event(gilrs::Event::new(id, EventType::Connected));
            }
        }
        Self {
            gilrs,
            seats: Seats::default(),
        }
    }
}

impl Drop for Gamepads {
    fn drop(&mut self) {
        // On Windows it does end its thread, and waits for that, which a thread-local's destructor
        // would do for ever.
        if !cfg!(windows) {
            IDLE.set(self.gilrs.take());
        }
    }
}

impl Gamepads {
    /// Appends what has happened since the last call.
    pub fn poll(&mut self, events: &mut Vec<Event>) {
        let Some(gilrs) = &mut self.gilrs else { return };
        while let Some(gilrs::Event { id, event, .. }) = next_event(gilrs) {
            let code_of = |button| gilrs.gamepad(id).button_code(button);
            for event in with_both_halves(event, code_of).into_iter().flatten() {
                self.seats.take(id.into(), event, events);
            }
        }
        self.seats.report_sticks(events);
    }
}

fn next_event(gilrs: &mut Gilrs) -> Option<gilrs::Event> {
    let event = gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs)?;
    gilrs.update(&event);
    Some(event)
}

/// Some direction pads are two axes, as in the mapping `dpup:-a1,dpdown:+a1`. gilrs then keeps one
/// button of each pair, and gives it the whole axis as a value from 0 to 1.
fn with_both_halves(
    event: EventType,
    code_of: impl Fn(Button) -> Option<Code>,
) -> [Option<EventType>; 2] {
    use EventType::{ButtonChanged, ButtonPressed, ButtonReleased};
    let (ButtonPressed(button, code)
    | ButtonReleased(button, code)
    | ButtonChanged(button, _, code)) = event
    else {
        return [Some(event), None];
    };
    let [low, high] = match button {
        Button::DPadUp | Button::DPadDown => [Button::DPadUp, Button::DPadDown],
        Button::DPadLeft | Button::DPadRight => [Button::DPadLeft, Button::DPadRight],
        _ => return [Some(event), None],
    };
    match event {
        _ if code_of(low).is_some() == code_of(high).is_some() => [Some(event), None],
        ButtonChanged(_, value, _) => {
            [(low, value < 0.25), (high, value > 0.75)].map(|(button, down)| {
                Some(if down { ButtonPressed } else { ButtonReleased }(
                    button, code,
                ))
            })
        }
        _ => [None; 2],
    }
}

/// The pads by the numbers that a game sees. A new pad takes the lowest free one.
#[derive(Default)]
struct Seats([Option<Pad>; 8]);

#[derive(Default)]
struct Pad {
    /// gilrs's number, which counts every pad ever seen.
    device: usize,
    raw: [Vec2; 2],
    reported: [Vec2; 2],
}

impl Seats {
    fn take(&mut self, device: usize, event: EventType, events: &mut Vec<Event>) {
        let holds = |seat: &Option<Pad>| seat.as_ref().is_some_and(|pad| pad.device == device);
        let seat = self.0.iter().position(holds);
        let Some(id) = seat.or_else(|| self.0.iter().position(Option::is_none)) else {
            return;
        };
        let mut send = |action| events.push(Event::pad(id as u8, action));
        if event == EventType::Disconnected {
            if self.0[id].take().is_some() {
                send(PadAction::Disconnected);
            }
            return;
        }
        let pad = self.0[id].get_or_insert_with(|| {
            send(PadAction::Connected);
            Pad {
                device,
                ..Pad::default()
            }
        });
        let action = match event {
            EventType::ButtonPressed(button, _) => named(button).map(PadAction::Pressed),
            EventType::ButtonReleased(button, _) => named(button).map(PadAction::Released),
            EventType::AxisChanged(axis, value, _) => return pad.tilt(axis, value),
            _ => None,
        };
        if let Some(action) = action {
            // A shot goes where the stick pointed when the button went down.
            pad.report_sticks(&mut send);
            send(action);
        }
    }

    fn report_sticks(&mut self, events: &mut Vec<Event>) {
        for (id, seat) in (0..).zip(&mut self.0) {
            if let Some(pad) = seat {
                pad.report_sticks(|action| events.push(Event::pad(id, action)));
            }
        }
    }
}

impl Pad {
    fn tilt(&mut self, axis: Axis, value: f32) {
        let [left, right] = &mut self.raw;
        match axis {
            Axis::LeftStickX => left.x = value,
            Axis::LeftStickY => left.y = -value,
            Axis::RightStickX => right.x = value,
            Axis::RightStickY => right.y = -value,
            _ => {}
        }
    }

    fn report_sticks(&mut self, mut send: impl FnMut(PadAction)) {
        for (index, stick) in [Stick::Left, Stick::Right].into_iter().enumerate() {
            let now = steadied(self.raw[index]);
            if std::mem::replace(&mut self.reported[index], now) != now {
                send(PadAction::Moved(stick, now));
            }
        }
    }
}

/// Keeps the direction, and stretches the live part of the stick's travel over 0 to 1.
fn steadied(raw: Vec2) -> Vec2 {
    let (direction, length) = raw.normalize_and_length();
    let tilt = ((length - DEAD_ZONE) / (FULL_TILT - DEAD_ZONE)).clamp(0.0, 1.0);
    let nearest = (direction * tilt * STEPS).round();
    let inside = nearest.clamp_length_max(STEPS).trunc();
    // Adding zero turns -0 into 0.
    inside / STEPS + Vec2::ZERO
}

fn named(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::C | Button::Z | Button::Mode | Button::Unknown => return None,
    })
}

#[cfg(test)]
mod tests {
    use EventType::{Connected, Disconnected};

    use super::*;
    use crate::math::{Rng, vec2};

    fn press(button: Button) -> EventType {
        EventType::ButtonPressed(button, Button::South.to_nec().unwrap())
    }

    fn tilt(axis: Axis, value: f32) -> EventType {
        EventType::AxisChanged(axis, value, Button::South.to_nec().unwrap())
    }

    fn poll(seats: &mut Seats, from_gilrs: &[(usize, EventType)]) -> Vec<Event> {
        let mut events = Vec::new();
        for &(device, event) in from_gilrs {
            seats.take(device, event, &mut events);
        }
        seats.report_sticks(&mut events);
        events
    }

    #[test]
    fn a_new_pad_takes_the_lowest_free_number_and_the_others_keep_theirs() {
        let mut seats = Seats::default();
        let nine = Vec::from_iter((10..19).map(|device| (device, Connected)));
        let eight = Vec::from_iter((0..8).map(|id| Event::pad(id, PadAction::Connected)));
        assert_eq!(poll(&mut seats, &nine), eight);
        let later = [
            (18, press(Button::South)),
            (11, Disconnected),
            (12, press(Button::LeftTrigger)),
            (12, press(Button::Unknown)),
            (30, Connected),
            (30, Connected),
        ];
        let expected = [
            Event::pad(1, PadAction::Disconnected),
            Event::pad(2, PadAction::Pressed(PadButton::LeftBumper)),
            Event::pad(1, PadAction::Connected),
        ];
        assert_eq!(poll(&mut seats, &later), expected);
    }

    #[test]
    fn a_stick_reports_once_a_frame_with_y_down_and_before_a_press() {
        let mut seats = Seats::default();
        poll(&mut seats, &[(0, Connected)]);
        let drift = [0.1, -0.15, 0.19].map(|y| (0, tilt(Axis::LeftStickY, y)));
        assert_eq!(poll(&mut seats, &drift), []);

        let push = [0.4, 0.7, 0.97].map(|y| (0, tilt(Axis::LeftStickY, y)));
        let up = PadAction::Moved(Stick::Left, vec2(0.0, -1.0));
        assert_eq!(poll(&mut seats, &push), [Event::pad(0, up)]);
        assert_eq!(poll(&mut seats, &[]), []);

        let shot = [
            (0, tilt(Axis::RightStickX, 0.575)),
            (0, press(Button::East)),
        ];
        let aim = PadAction::Moved(Stick::Right, vec2(0.5, 0.0));
        let expected = [aim, PadAction::Pressed(PadButton::East)].map(|a| Event::pad(0, a));
        assert_eq!(poll(&mut seats, &shot), expected);
    }

    #[test]
    fn a_direction_pad_that_is_two_axes_has_all_four_directions() {
        let code = Button::South.to_nec().unwrap();
        // What gilrs keeps of `dpdown:+a1,dpleft:-a0,dpright:+a0,dpup:-a1`.
        let kept = |button| matches!(button, Button::DPadUp | Button::DPadRight).then_some(code);
        let held = |button, value| {
            let halves = with_both_halves(EventType::ButtonChanged(button, value, code), kept);
            halves
                .map(|half| half.unwrap())
                .into_iter()
                .find_map(|half| match half {
                    EventType::ButtonPressed(button, _) => named(button),
                    _ => None,
                })
        };
        use PadButton::{Down, Left, Right, Up};
        assert_eq!(
            [0.0, 0.5, 1.0].map(|y| held(Button::DPadUp, y)),
            [Some(Up), None, Some(Down)]
        );
        assert_eq!(
            [0.0, 0.5, 1.0].map(|x| held(Button::DPadRight, x)),
            [Some(Left), None, Some(Right)]
        );
        // gilrs calls the axis's high end a press of the button that it kept.
        let up = press(Button::DPadUp);
        assert_eq!(with_both_halves(up, kept), [None, None]);
        assert_eq!(with_both_halves(up, |_| Some(code)), [Some(up), None]);
    }

    #[test]
    fn the_dead_zone_is_round_and_keeps_the_direction() {
        let mut rng = Rng::new(1);
        for _ in 0..5000 {
            let raw = vec2(rng.float(-1..=1), rng.float(-1..=1));
            let stick = steadied(raw);
            assert!(stick.length() <= 1.0 + f32::EPSILON, "{raw}");
            assert!(raw.length() > 0.2 || stick == Vec2::ZERO, "{raw}");
            assert!(raw.length() < 0.95 || stick.length() > 0.98, "{raw}");
            assert!(raw.length() < 0.5 || raw.angle_to(stick).abs() < 0.03);
        }
        assert_eq!(steadied(Vec2::NAN), Vec2::ZERO);
    }
}
