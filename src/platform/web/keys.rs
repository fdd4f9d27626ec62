//! Keyboard events into keys and text, and which keys the browser keeps.

use web_sys::KeyboardEvent;

use super::field::shortcut;
use super::stage::Stage;
use crate::input::{Event, Key, KeyAction, Modifiers};

/// The `keyCode` of such a key. Safari sets nothing else for the Enter that ends a word.
const TAKEN_BY_INPUT_METHOD: u32 = 229;

/// Releases each modifier that was `held` and is no longer. An input method can swallow a `keyup`.
pub(super) fn follow_modifiers(
    event: &KeyboardEvent,
    held: &mut Modifiers,
    events: &mut Vec<Event>,
) {
    let now = modifiers(event);
    let was = std::mem::replace(held, now);
    for (was, is, keys) in [
        (was.shift, now.shift, [Key::LeftShift, Key::RightShift]),
        (was.ctrl, now.ctrl, [Key::LeftCtrl, Key::RightCtrl]),
    ] {
        if was && !is {
            events.extend(keys.map(|key| Event::keyboard(key, false, now)));
        }
    }
}

/// Appends what a `keydown` or `keyup` means, and keeps a game's key from the browser.
pub(super) fn translate(event: &KeyboardEvent, stage: &mut Stage, events: &mut Vec<Event>) {
    let (down, name, modifiers) = (event.type_() == "keydown", event.key(), modifiers(event));
    // A phone's keys have no position.
    let named = || at_position(&name).filter(|key| matches!(key, Key::Enter | Key::Backspace));
    let key = at_position(&event.code()).or_else(named);
    if down && !stage.is_engaged() {
        // The reader has come by Tab, and may be only passing.
        if key.is_some_and(|key| key == Key::Tab || is_modifier(key)) {
            return;
        }
        stage.engage();
    }
    if down && (event.is_composing() || event.key_code() == TAKEN_BY_INPUT_METHOD) {
        return;
    }
    let Some(key) = key else {
        return;
    };
    let in_field = stage
        .field
        .request
        .as_ref()
        .is_some_and(|it| it.area.is_some());
    if down && in_field && modifiers.is_shortcut() {
        // These go by the layout's letter, and only the browser knows when it has cut.
        let is_latin = name.len() == 1;
        if name.eq_ignore_ascii_case("a") || (key == Key::A && !is_latin) {
            events.extend(shortcut(Key::A));
        } else if !matches!(key, Key::A | Key::X) {
            events.push(Event::keyboard(key, down, modifiers));
        }
    } else {
        events.push(Event::keyboard(key, down, modifiers));
    }

    // A key that types must go on to do so. Option types on a Mac.
    let types = (name.chars().count() == 1 || name == "Dead") && !modifiers.ctrl && !modifiers.meta;
    if down && !types && !is_modifier(key) {
        stage.field.clear();
    }
    if !types && !is_browser_shortcut(key, modifiers) {
        event.prevent_default();
    }
    // Outside a text area, Chromium sends no `keyup` for a dead key.
    if down && name == "Dead" && stage.field.request.is_none() {
        events.push(Event::keyboard(key, false, modifiers));
    }
    // macOS sends no `keyup` for other keys while Command is down.
    if !down && matches!(key, Key::LeftMeta | Key::RightMeta) {
        let others = Key::ALL.iter().filter(|&&key| !is_modifier(key));
        events.extend(others.map(|&key| Event::key(key, KeyAction::Released)));
    }
}

/// Appends what a `keypress` types while no text area has the keyboard. Unlike `keydown`, it has
/// the letter that a dead key made.
pub(super) fn type_letter(event: &KeyboardEvent, events: &mut Vec<Event>) {
    let Modifiers {
        ctrl, alt, meta, ..
    } = modifiers(event);
    if !ctrl && !meta {
        events.extend(event.key().parse().map(Event::Text));
        // Space would scroll, and a slash would start Firefox's search.
        if !alt {
            event.prevent_default();
        }
    }
}

fn modifiers(event: &KeyboardEvent) -> Modifiers {
    // Some browsers report AltGr as Ctrl and Alt.
    let plain = !event.get_modifier_state("AltGraph");
    Modifiers {
        shift: event.shift_key(),
        ctrl: event.ctrl_key() && plain,
        alt: event.alt_key() && plain,
        meta: event.meta_key(),
    }
}

fn is_modifier(key: Key) -> bool {
    (Key::LeftShift..=Key::RightMeta).contains(&key)
}

fn is_browser_shortcut(key: Key, held: Modifiers) -> bool {
    match key {
        Key::F5 | Key::F6 | Key::F11 | Key::F12 => true,
        // One is the keyboard's way out of the game, and the other pastes.
        Key::Tab | Key::Insert if held.shift => true,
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
