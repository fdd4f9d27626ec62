//! A run as the playtest holds it: a list of steps, each one input and a wait.

use std::sync::LazyLock;

use crate::input::{Button, Devices, Event, MouseAction, PadAction, Stick};
use crate::math::vec2;

static BUTTONS: LazyLock<Vec<Button>> = LazyLock::new(|| Button::all().collect());

/// Something that a player can work. The comments say what a step's `x` and `y` are for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Control {
    Nothing,
    /// Where the mouse goes.
    Pointer,
    /// How far a locked mouse moves.
    Delta,
    /// Notches.
    Wheel,
    /// The two halves of a character.
    Text,
    /// Twice the pad, plus one for the right stick. Where it points, in hundredths.
    Stick(u8),
    /// A place in [`Button::all`]. `x` is 1 for down and 0 for up.
    Button(u8),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Step {
    pub control: Control,
    pub x: i16,
    pub y: i16,
    /// The frames that run before the next step.
    pub wait: u16,
}

impl Control {
    const PLAIN: [Self; 5] = [
        Self::Nothing,
        Self::Pointer,
        Self::Delta,
        Self::Wheel,
        Self::Text,
    ];
    const FIRST_BUTTON: usize = Self::PLAIN.len() + 16;
    pub const COUNT: usize = Self::FIRST_BUTTON + 256;

    pub fn of(button: impl Into<Button>) -> Self {
        let button = button.into();
        let place = BUTTONS.iter().position(|&other| other == button);
        place.map_or(Self::Nothing, |place| Self::Button(place as u8))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (1..Self::FIRST_BUTTON + BUTTONS.len()).map(Self::numbered)
    }

    pub fn number(self) -> usize {
        match self {
            Self::Stick(stick) => Self::PLAIN.len() + usize::from(stick),
            Self::Button(button) => Self::FIRST_BUTTON + usize::from(button),
            plain => Self::PLAIN.iter().take_while(|&&c| c != plain).count(),
        }
    }

    pub fn numbered(number: usize) -> Self {
        match number.checked_sub(Self::FIRST_BUTTON) {
            Some(button) => Self::Button(button as u8),
            None if number < Self::PLAIN.len() => Self::PLAIN[number],
            None => Self::Stick((number - Self::PLAIN.len()) as u8),
        }
    }

    pub fn button(self) -> Option<Button> {
        match self {
            Self::Button(place) => BUTTONS.get(usize::from(place)).copied(),
            _ => None,
        }
    }

    pub fn pad(self) -> Option<u8> {
        match (self, self.button()) {
            (Self::Stick(stick), _) => Some(stick / 2),
            (_, Some(Button::OnPad(_, pad))) => Some(pad),
            _ => None,
        }
    }

    pub fn is_mouse_button(self) -> bool {
        matches!(self.button(), Some(Button::Mouse(_)))
    }

    /// Whether it stays as its last step left it.
    pub fn lasts(self) -> bool {
        matches!(self, Self::Pointer | Self::Stick(_) | Self::Button(_))
    }

    pub fn at(self, [x, y]: [i16; 2]) -> Step {
        let (control, wait) = (self, 0);
        Step {
            control,
            x,
            y,
            wait,
        }
    }
}

impl Step {
    pub fn pause(wait: u16) -> Self {
        Self {
            wait,
            ..Control::Nothing.at([0, 0])
        }
    }

    pub fn typing(ch: char) -> Self {
        Control::Text.at([ch as u32 as i16, (ch as u32 >> 16) as i16])
    }

    pub fn typed(self) -> char {
        let code = u32::from(self.x as u16) | u32::from(self.y as u16) << 16;
        char::from_u32(code).unwrap_or('?')
    }

    pub fn value(self) -> [i16; 2] {
        [self.x, self.y]
    }

    pub fn bits(self) -> u64 {
        let parts = [self.control.number() as u16, self.x as u16, self.y as u16];
        (parts.into_iter()).fold(self.wait.into(), |bits, part| bits << 16 | u64::from(part))
    }

    pub fn from_bits(bits: u64) -> Self {
        Self {
            control: Control::numbered(usize::from((bits >> 32) as u16)),
            x: (bits >> 16) as i16,
            y: bits as i16,
            wait: (bits >> 48) as u16,
        }
    }

    /// Adds its events to `events`, which `devices` have yet to see.
    pub fn add_events(self, devices: &Devices, events: &mut Vec<Event>) {
        let value = vec2(self.x.into(), self.y.into());
        let moved = events.iter().rev().find_map(|event| match event {
            Event::Mouse(mouse) => Some(mouse.pos),
            _ => None,
        });
        let mouse = moved.unwrap_or(devices.mouse);
        if let Some(pad) = self.control.pad()
            && !devices.pads[usize::from(pad)].connected
        {
            events.push(Event::pad(pad, PadAction::Connected));
        }
        events.extend(match self.control {
            Control::Nothing => None,
            Control::Pointer => Some(Event::mouse(value, MouseAction::Moved)),
            Control::Delta => Some(Event::MouseDelta(value)),
            Control::Wheel => Some(Event::mouse(mouse, MouseAction::Scrolled(value))),
            Control::Text => Some(Event::Text(self.typed())),
            Control::Stick(stick) => {
                let (which, to) = (Stick::ALL[usize::from(stick % 2)], value / 100.0);
                let moved = PadAction::Moved(which, to.clamp_length_max(1.0));
                Some(Event::pad(stick / 2, moved))
            }
            Control::Button(_) => {
                (self.control.button()).map(|button| Event::button(button, self.x == 1, mouse))
            }
        });
    }
}

/// How some steps leave each control that lasts.
pub(super) struct Held([[i16; 2]; Control::COUNT]);

impl Held {
    pub fn after(steps: &[Step]) -> Self {
        let mut held = Self([[0; 2]; Control::COUNT]);
        steps.iter().for_each(|&step| _ = held.take(step));
        held
    }

    /// Whether `step` does anything.
    pub fn take(&mut self, step: Step) -> bool {
        let was = std::mem::replace(&mut self.0[step.control.number()], step.value());
        step.control != Control::Nothing && !(step.control.lasts() && was == step.value())
    }

    pub fn get(&self, control: Control) -> [i16; 2] {
        self.0[control.number()]
    }

    pub fn has(&self, control: Control) -> bool {
        control.lasts() && control != Control::Pointer && self.get(control) != [0, 0]
    }
}

pub(super) fn frames(steps: &[Step]) -> u64 {
    steps.iter().map(|step| u64::from(step.wait)).sum()
}

/// Whether the first of `steps` starts something new. The moves of a click or a drag do not.
pub(super) fn is_press(steps: &[Step]) -> bool {
    match steps[0].control {
        Control::Nothing => false,
        Control::Pointer => !(steps.get(1)).is_some_and(|next| next.control.is_mouse_button()),
        _ => steps[0].value() != [0, 0],
    }
}

pub(super) fn presses(steps: &[Step]) -> usize {
    (0..steps.len())
        .filter(|&at| is_press(&steps[at..]))
        .count()
}

/// The controls that `steps` work, in the order of their first use.
pub(super) fn used(steps: &[Step]) -> Vec<Control> {
    let mut used = Vec::new();
    for step in steps {
        if step.control != Control::Nothing && !used.contains(&step.control) {
            used.push(step.control);
        }
    }
    used
}

/// The first `frames` frames of `steps`, without the steps that do nothing.
pub(super) fn tidy(steps: &[Step], mut frames: u64) -> Vec<Step> {
    let (mut held, mut kept) = (Held::after(&[]), Vec::<Step>::new());
    for &step in steps {
        if frames == 0 {
            break;
        }
        let wait = u64::from(step.wait).min(frames) as u16;
        frames -= u64::from(wait);
        match (held.take(step), kept.last_mut()) {
            (true, _) => kept.push(Step { wait, ..step }),
            (false, Some(last)) if last.wait <= u16::MAX - wait => last.wait += wait,
            (false, _) if wait > 0 => kept.push(Step::pause(wait)),
            (false, _) => {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_control_and_character_comes_back_from_its_bits() {
        for control in Control::all() {
            let step = Step {
                wait: 40_000,
                ..control.at([-3, 700])
            };
            assert_eq!(Step::from_bits(step.bits()), step);
        }
        assert!(Button::all().all(|button| Control::of(button).button() == Some(button)));
        assert!("aé\u{8000}😀".chars().all(|c| Step::typing(c).typed() == c));
    }
}
