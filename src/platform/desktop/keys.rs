//! Each system's codes for the positions on a keyboard. None depends on the layout.
#![allow(
    dead_code,
    reason = "a system needs one table, and any system can test them all"
)]

use crate::input::Key::{self, *};

/// Runs of keys with consecutive codes, each after the code of its first.
type Table = [(u32, &'static [Key])];

/// Linux's `input-event-codes.h`.
#[rustfmt::skip]
const LINUX: &Table = &[
    (1, &[
        Escape, Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0, Minus, Equal, Backspace,
        Tab, Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket, Enter,
        LeftCtrl, A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, Backquote,
        LeftShift, Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash, RightShift,
        NumpadStar, LeftAlt, Space, CapsLock, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10,
        NumLock, ScrollLock, Numpad7, Numpad8, Numpad9, NumpadMinus, Numpad4, Numpad5, Numpad6,
        NumpadPlus, Numpad1, Numpad2, Numpad3, Numpad0, NumpadPeriod,
    ]),
    (86, &[IntlBackslash, F11, F12]),
    (96, &[NumpadEnter, RightCtrl, NumpadSlash, PrintScreen, RightAlt]),
    (102, &[Home, Up, PageUp, Left, Right, End, Down, PageDown, Insert, Delete]),
    (119, &[Pause]),
    (125, &[LeftMeta, RightMeta, Menu]),
];

/// Where Windows differs from Linux. Bit 8 marks an "extended" key.
#[rustfmt::skip]
const WINDOWS: &Table = &[
    (0x045, &[Pause]),
    // As it arrives with Alt.
    (0x054, &[PrintScreen]),
    (0x11C, &[NumpadEnter, RightCtrl]),
    // Some input methods extend the right Shift.
    (0x135, &[NumpadSlash, RightShift, PrintScreen, RightAlt]),
    // Pause arrives so with Ctrl.
    (0x145, &[NumLock, Pause, Home, Up, PageUp]),
    (0x14B, &[Left]),
    (0x14D, &[Right]),
    (0x14F, &[End, Down, PageDown, Insert, Delete]),
    (0x15B, &[LeftMeta, RightMeta, Menu]),
];

/// The `kVK_` constants of Carbon's `Events.h`. A PC keyboard's three keys right of F12 are F13
/// to F15 there, its Insert is Help, and its NumLock is Clear.
#[rustfmt::skip]
const MAC: &Table = &[
    (0x00, &[
        A, S, D, F, H, G, Z, X, C, V, IntlBackslash, B, Q, W, E, R,
        Y, T, Num1, Num2, Num3, Num4, Num6, Num5, Equal, Num9, Num7, Minus, Num8, Num0,
        RightBracket, O, U, LeftBracket, I, P, Enter, L, J, Apostrophe, K, Semicolon, Backslash,
        Comma, Slash, N, M, Period, Tab, Space, Backquote, Backspace,
    ]),
    (0x35, &[
        Escape, RightMeta, LeftMeta, LeftShift, CapsLock, LeftAlt, LeftCtrl,
        RightShift, RightAlt, RightCtrl,
    ]),
    (0x41, &[NumpadPeriod]), (0x43, &[NumpadStar]), (0x45, &[NumpadPlus]), (0x47, &[NumLock]),
    (0x4B, &[NumpadSlash, NumpadEnter]), (0x4E, &[NumpadMinus]),
    (0x52, &[Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7]),
    (0x5B, &[Numpad8, Numpad9]),
    (0x60, &[F5, F6, F7, F3, F8, F9]), (0x67, &[F11]), (0x69, &[PrintScreen]),
    (0x6B, &[ScrollLock]), (0x6D, &[F10, Menu, F12]),
    (0x71, &[Pause, Insert, Home, PageUp, Delete, F4, End, F2, PageDown, F1, Left, Right, Down, Up]),
];

/// XKB's name for each key of [`LINUX`], in the same order.
const XKB: &str = "ESC AE01 AE02 AE03 AE04 AE05 AE06 AE07 AE08 AE09 AE10 AE11 AE12 BKSP \
    TAB AD01 AD02 AD03 AD04 AD05 AD06 AD07 AD08 AD09 AD10 AD11 AD12 RTRN \
    LCTL AC01 AC02 AC03 AC04 AC05 AC06 AC07 AC08 AC09 AC10 AC11 TLDE \
    LFSH BKSL AB01 AB02 AB03 AB04 AB05 AB06 AB07 AB08 AB09 AB10 RTSH \
    KPMU LALT SPCE CAPS FK01 FK02 FK03 FK04 FK05 FK06 FK07 FK08 FK09 FK10 \
    NMLK SCLK KP7 KP8 KP9 KPSU KP4 KP5 KP6 KPAD KP1 KP2 KP3 KP0 KPDL LSGT FK11 FK12 \
    KPEN RCTL KPDV PRSC RALT HOME UP PGUP LEFT RGHT END DOWN PGDN INS DELE PAUS LWIN RWIN MENU";

/// A short name is padded with NULs.
pub(super) fn xkb(name: [u8; 4]) -> Option<Key> {
    let name = match str::from_utf8(&name).ok()?.trim_end_matches('\0') {
        "COMP" => "MENU",
        "AC12" => "BKSL",
        name => name,
    };
    let place = XKB.split(' ').position(|known| known == name)?;
    LINUX.iter().flat_map(|(_, keys)| *keys).nth(place).copied()
}

/// Wayland sends these codes.
pub(super) fn linux(code: u32) -> Option<Key> {
    find(LINUX, code)
}

pub(super) fn windows(scan_code: u32) -> Option<Key> {
    // Up to F12, Linux took its codes from the PC keyboard.
    find(WINDOWS, scan_code).or_else(|| linux(scan_code).filter(|_| scan_code <= 88))
}

/// On Apple's ISO keyboards the keys left of 1 and left of Z have each other's code.
pub(super) fn mac(code: u32, is_iso: bool) -> Option<Key> {
    Some(match find(MAC, code)? {
        Backquote if is_iso => IntlBackslash,
        IntlBackslash if is_iso => Backquote,
        key => key,
    })
}

fn find(table: &Table, code: u32) -> Option<Key> {
    table
        .iter()
        .find_map(|(first, keys)| keys.get(code.checked_sub(*first)? as usize).copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(table: fn(u32) -> Option<Key>) -> Vec<Key> {
        let mut keys: Vec<Key> = (0..512).filter_map(table).collect();
        keys.sort();
        keys
    }

    #[test]
    fn every_key_has_a_code_on_every_system() {
        assert_eq!(sorted(linux), Key::ALL);
        assert_eq!(sorted(|code| mac(code, false)), Key::ALL);
        assert_eq!(XKB.split(' ').count(), Key::ALL.len());
        let mut on_windows = sorted(windows);
        on_windows.dedup();
        assert_eq!(on_windows, Key::ALL);
    }

    #[test]
    fn the_key_left_of_one_is_backquote_on_both_kinds_of_apple_keyboard() {
        // kVK_ANSI_Grave and kVK_ISO_Section.
        assert_eq!([mac(0x32, false), mac(0x0A, true)], [Some(Backquote); 2]);
        assert_eq!(mac(0x32, true), Some(IntlBackslash));
    }

    #[test]
    fn the_last_key_of_each_long_run_has_its_documented_code() {
        assert_eq!([83, 111].map(linux), [NumpadPeriod, Delete].map(Some));
        assert_eq!([0x53, 0x153].map(windows), [NumpadPeriod, Delete].map(Some));
        assert_eq!(
            [0x33, 0x3E, 0x7E].map(|code| mac(code, false)),
            [Backspace, RightCtrl, Up].map(Some)
        );
    }
}
