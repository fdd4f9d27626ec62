//! Keyboard events into keys and text, and which keys the browser keeps.

use web_sys::KeyboardEvent;

use crate::input::{Event, Key, KeyAction, Keyboard, Modifiers};

/// Appends what a `keydown` or `keyup` means, and keeps a game's key from the browser.
pub(super) fn translate(event: &KeyboardEvent, action: KeyAction, events: &mut Vec<Event>) {
    // Some browsers report AltGr as Ctrl and Alt.
    let plain = !event.get_modifier_state("AltGraph");
    let modifiers = Modifiers {
        shift: event.shift_key(),
        ctrl: event.ctrl_key() && plain,
        alt: event.alt_key() && plain,
        meta: event.meta_key(),
    };
    if let Some(key) = at_position(&event.code()) {
        events.push(Event::Keyboard(Keyboard {
            key,
            action,
            modifiers,
        }));
        if !is_browser_shortcut(key, modifiers) {
            event.prevent_default();
        }
        // macOS sends no `keyup` for other keys while Command is down.
        if action == KeyAction::Released && matches!(key, Key::LeftMeta | Key::RightMeta) {
            let others = Key::ALL.iter().filter(|&&key| !is_modifier(key));
            events.extend(others.map(|&key| Event::key(key, action)));
        }
    }
    // A key that types nothing has a name, such as "Enter" or "Dead". Option types on a Mac.
    if action == KeyAction::Pressed && !modifiers.ctrl && !modifiers.meta {
        events.extend(event.key().parse().map(Event::Text));
    }
}

fn is_modifier(key: Key) -> bool {
    (Key::LeftShift..=Key::RightMeta).contains(&key)
}

fn is_browser_shortcut(key: Key, held: Modifiers) -> bool {
    match key {
        Key::F5 | Key::F6 | Key::F11 | Key::F12 => true,
        // It is the keyboard's way out of the game.
        Key::Tab if held.shift => true,
        // Games fire with Ctrl or Alt, and with those these keys would only scroll.
        Key::Up | Key::Down | Key::Space => held.meta,
        Key::Left | Key::Right => held.alt || held.meta,
        _ => !is_modifier(key) && (held.ctrl || held.alt || held.meta),
    }
}

/// The key for a `KeyboardEvent.code`, which names positions as `Key` does.
fn at_position(code: &str) -> Option<Key> {
    Some(match code {
        "ShiftLeft" => Key::LeftShift,
        "ShiftRight" => Key::RightShift,
        "ControlLeft" => Key::LeftCtrl,
        "ControlRight" => Key::RightCtrl,
        "AltLeft" => Key::LeftAlt,
        "AltRight" => Key::RightAlt,
        "MetaLeft" => Key::LeftMeta,
        "MetaRight" => Key::RightMeta,
        "BracketLeft" => Key::LeftBracket,
        "BracketRight" => Key::RightBracket,
        "Quote" => Key::Apostrophe,
        "ContextMenu" => Key::Menu,
        "NumpadDecimal" => Key::NumpadPeriod,
        "NumpadDivide" => Key::NumpadSlash,
        "NumpadMultiply" => Key::NumpadStar,
        "NumpadSubtract" => Key::NumpadMinus,
        "NumpadAdd" => Key::NumpadPlus,
        _ => {
            let name = code.trim_start_matches("Key").trim_start_matches("Arrow");
            let name = name.replace("Digit", "Num");
            *Key::ALL.iter().find(|key| format!("{key:?}") == name)?
        }
    })
}
