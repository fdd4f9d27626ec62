//! X11 key codes. They are the kernel's scan codes plus 8, and so do not depend on the layout.

use crate::input::Key::{self, *};

#[rustfmt::skip]
const ROWS: [(u32, &[Key]); 6] = [
    (9, &[
        Escape, Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0, Minus, Equal, Backspace,
        Tab, Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket, Enter,
        LeftCtrl, A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, Backquote,
        LeftShift, Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash, RightShift,
        NumpadStar, LeftAlt, Space, CapsLock, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10,
        NumLock, ScrollLock, Numpad7, Numpad8, Numpad9, NumpadMinus, Numpad4, Numpad5, Numpad6,
        NumpadPlus, Numpad1, Numpad2, Numpad3, Numpad0, NumpadPeriod,
    ]),
    (94, &[IntlBackslash, F11, F12]),
    (104, &[NumpadEnter, RightCtrl, NumpadSlash, PrintScreen, RightAlt]),
    (110, &[Home, Up, PageUp, Left, Right, End, Down, PageDown, Insert, Delete]),
    (127, &[Pause]),
    (133, &[LeftSuper, RightSuper, Menu]),
];

pub(super) fn at_position(code: u32) -> Option<Key> {
    ROWS.iter()
        .find_map(|(first, keys)| keys.get(code.checked_sub(*first)? as usize).copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_has_exactly_one_code() {
        let mut keys: Vec<Key> = (0..256).filter_map(at_position).collect();
        keys.sort();
        assert_eq!(keys, Key::ALL);
    }
}
