//! Random events for property tests.

use super::{Button, Event, Key, KeyAction, Keyboard, Modifiers, MouseAction, PadAction, Stick};
use super::{MouseButton, PadButton, TouchAction};
use crate::math::{Rng, vec2};

/// Any event but `Quit`, with few enough buttons that releases often meet presses.
pub(crate) fn random_event(rng: &mut Rng) -> Event {
    const BUTTONS: [Button; 8] = [
        Button::Key(Key::A),
        Button::Key(Key::Space),
        Button::Key(Key::LeftShift),
        Button::Key(Key::NumpadEnter),
        Button::Mouse(MouseButton::Left),
        Button::Mouse(MouseButton::Forward),
        PadButton::South.on(0),
        PadButton::Start.on(7),
    ];
    let pos = vec2(rng.float(-10..90), rng.float(-10..55));
    let yes = rng.below(2) == 1;
    let pad = if rng.below(2) == 0 { 0 } else { 7 };
    match rng.below(24) {
        0 => Event::Focus(yes),
        1 => Event::Resize(pos.abs().ceil()),
        2 => Event::Text(['a', ' ', '"', '\\', 'é', '中', '😀', '\n'][rng.below(8) as usize]),
        3 | 4 => Event::mouse(pos, MouseAction::Moved),
        5 => Event::mouse(pos, MouseAction::Scrolled(pos / 7.0)),
        6 if yes => Event::pad(pad, PadAction::Connected),
        6 => Event::pad(pad, PadAction::Disconnected),
        7 => Event::pad(
            pad,
            PadAction::Moved(Stick::ALL[usize::from(yes)], pos / 200.0),
        ),
        8 => Event::Keyboard(Keyboard {
            key: Key::A,
            action: KeyAction::Repeated,
            modifiers: Modifiers {
                shift: yes,
                ctrl: !yes,
                alt: pad == 0,
                meta: pad == 7,
            },
        }),
        9 => Event::MouseDelta(pos / 7.0),
        10..13 => {
            use TouchAction::*;
            let action = [Pressed, Moved, Released][rng.below(3) as usize];
            Event::touch(pad.into(), pos, action)
        }
        _ => Event::button(BUTTONS[rng.below(8) as usize], yes, pos),
    }
}
