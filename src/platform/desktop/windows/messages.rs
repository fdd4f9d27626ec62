//! Turns a window's messages into events.

use std::cell::{Cell, RefCell};
use std::{mem, ptr};

use winapi::shared::minwindef::{HIWORD, LOWORD, LPARAM, LRESULT, WPARAM};
use winapi::shared::windef::{HWND, POINT, RECT};
use winapi::um::winuser::*;

use crate::input::{Event, Key, Modifiers, MouseAction, MouseButton, TouchAction, Touchscreen};
use crate::math::{IVec2, Vec2, ivec2, vec2};
use crate::platform::desktop::keys;

// A window procedure takes no data of ours. It runs on its window's thread, which has no other
// window, and Windows may call it again from within itself.
thread_local! {
    static MINIFB: Cell<WNDPROC> = const { Cell::new(None) };
    static EVENTS: RefCell<Vec<Event>> = const { RefCell::new(Vec::new()) };
    /// The first half of a character beyond U+FFFF.
    static HIGH_HALF: Cell<Option<u16>> = const { Cell::new(None) };
    static TOUCHSCREEN: RefCell<Touchscreen> = RefCell::default();
    static CURSOR_SHOWN: Cell<bool> = const { Cell::new(true) };
}

/// Reads a window's messages while it lives.
pub(super) struct Listener(HWND);

impl Listener {
    pub fn attach(window: HWND) -> Self {
        EVENTS.take();
        TOUCHSCREEN.take();
        CURSOR_SHOWN.set(true);
        MINIFB.set(replace_procedure(window, Some(procedure)));
        Self(window)
    }

    pub fn drain_into(&self, events: &mut Vec<Event>) {
        EVENTS.with_borrow_mut(|waiting| events.append(waiting));
    }

    pub fn show_cursor(&self, shown: bool) {
        CURSOR_SHOWN.set(shown);
        // Windows asks only when the mouse moves.
        set_cursor();
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        replace_procedure(self.0, MINIFB.get());
    }
}

fn replace_procedure(window: HWND, new: WNDPROC) -> WNDPROC {
    let new = new.map_or(0, |new| new as usize);
    // SAFETY: the window is ours, and this slot holds a procedure before and after.
    unsafe { mem::transmute(SetWindowLongPtrW(window, GWLP_WNDPROC, new as _)) }
}

unsafe extern "system" fn procedure(window: HWND, message: u32, w: WPARAM, l: LPARAM) -> LRESULT {
    let at = ivec2((l as i16).into(), ((l >> 16) as i16).into());
    let click = |button, down| on_button(window, button, down, w, at.as_vec2());
    let side_button = || match GET_XBUTTON_WPARAM(w) {
        XBUTTON1 => MouseButton::Back,
        _ => MouseButton::Forward,
    };
    match message {
        // The input method has taken this key.
        WM_KEYDOWN | WM_SYSKEYDOWN if w == VK_PROCESSKEY as WPARAM => {}
        WM_KEYDOWN | WM_SYSKEYDOWN => on_key(w, l, true),
        WM_KEYUP | WM_SYSKEYUP => on_key(w, l, false),
        WM_CHAR => on_char(w as u16),
        WM_MOUSEMOVE => push(Event::mouse(at.as_vec2(), MouseAction::Moved)),
        WM_LBUTTONDOWN | WM_LBUTTONUP => click(MouseButton::Left, message == WM_LBUTTONDOWN),
        WM_MBUTTONDOWN | WM_MBUTTONUP => click(MouseButton::Middle, message == WM_MBUTTONDOWN),
        WM_RBUTTONDOWN | WM_RBUTTONUP => click(MouseButton::Right, message == WM_RBUTTONDOWN),
        WM_XBUTTONDOWN | WM_XBUTTONUP => click(side_button(), message == WM_XBUTTONDOWN),
        WM_MOUSEWHEEL | WM_MOUSEHWHEEL => {
            let axis = [vec2(1.0, 0.0), vec2(0.0, 1.0)][usize::from(message == WM_MOUSEWHEEL)];
            let notches = f32::from(GET_WHEEL_DELTA_WPARAM(w)) / f32::from(WHEEL_DELTA);
            // Adding zero turns -0 into 0.
            let action = MouseAction::Scrolled(axis * notches + Vec2::ZERO);
            push(Event::mouse(from_screen(window, at), action));
        }
        // Passed on, these would come back as a mouse, late and for one finger only.
        WM_POINTERDOWN | WM_POINTERUPDATE | WM_POINTERUP | WM_POINTERCAPTURECHANGED
            if is_finger(w) =>
        {
            on_touch(message, w, from_screen(window, at));
            return 0;
        }
        // The window is now on a monitor with another scale, and this is its place there.
        // SAFETY: the window is ours, and the message comes with a live `RECT`.
        WM_DPICHANGED => unsafe {
            let RECT {
                left,
                top,
                right,
                bottom,
            } = *(l as *const RECT);
            MoveWindow(window, left, top, right - left, bottom - top, 1);
            return 0;
        },
        WM_SETFOCUS | WM_KILLFOCUS => push(Event::Focus(message == WM_SETFOCUS)),
        // During a drag or a menu Windows takes the keys for itself, releases included.
        WM_ENTERSIZEMOVE | WM_ENTERMENULOOP => push(Event::Focus(false)),
        // SAFETY: it takes no pointers.
        WM_EXITSIZEMOVE | WM_EXITMENULOOP => push(Event::Focus(unsafe { GetFocus() } == window)),
        // minifb would destroy the window before the hooks have run.
        WM_CLOSE => {
            push(Event::Quit);
            return 0;
        }
        WM_SETCURSOR if LOWORD(l as u32) == HTCLIENT as u16 => {
            set_cursor();
            return 1;
        }
        _ => {}
    }
    // SAFETY: the message goes on as it came.
    unsafe {
        if message == WM_SYSKEYDOWN && w == VK_F4 as WPARAM {
            DefWindowProcW(window, message, w, l)
        } else {
            CallWindowProcW(MINIFB.get(), window, message, w, l)
        }
    }
}

fn push(event: Event) {
    EVENTS.with_borrow_mut(|events| events.push(event));
}

fn from_screen(window: HWND, IVec2 { x, y }: IVec2) -> Vec2 {
    let mut point = POINT { x, y };
    // SAFETY: the window is ours.
    unsafe { ScreenToClient(window, &mut point) };
    ivec2(point.x, point.y).as_vec2()
}

fn is_finger(pointer: WPARAM) -> bool {
    let mut kind = 0;
    // SAFETY: it only fills `kind`.
    unsafe { GetPointerType(LOWORD(pointer as u32).into(), &mut kind) != 0 && kind == PT_TOUCH }
}

fn on_touch(message: u32, pointer: WPARAM, at: Vec2) {
    let (at, action) = match message {
        WM_POINTERDOWN => (Some(at), TouchAction::Pressed),
        WM_POINTERUPDATE => (Some(at), TouchAction::Moved),
        WM_POINTERUP => (Some(at), TouchAction::Released),
        _ => (None, TouchAction::Released),
    };
    let id = LOWORD(pointer as u32).into();
    TOUCHSCREEN
        .with_borrow_mut(|screen| screen.touch(id, at, action))
        .for_each(push);
}

fn set_cursor() {
    // SAFETY: null asks for the system's own arrow, and as a cursor it means none.
    unsafe {
        SetCursor(if CURSOR_SHOWN.get() {
            LoadCursorW(ptr::null_mut(), IDC_ARROW)
        } else {
            ptr::null_mut()
        })
    };
}

fn on_button(window: HWND, button: MouseButton, down: bool, held: WPARAM, at: Vec2) {
    push(Event::button(button.into(), down, at));
    // SAFETY: the window is ours. Without the capture, a release outside it would never arrive.
    unsafe {
        if down {
            SetCapture(window);
        } else if held & (MK_LBUTTON | MK_MBUTTON | MK_RBUTTON | MK_XBUTTON1 | MK_XBUTTON2) == 0 {
            ReleaseCapture();
        }
    }
}

fn on_key(virtual_key: WPARAM, details: LPARAM, down: bool) {
    let mut code = scan_code(details);
    if code & 0xFF == 0 {
        // SAFETY: it takes no pointers. An on-screen keyboard may give no scan code.
        code |= unsafe { MapVirtualKeyW(virtual_key as u32, MAPVK_VK_TO_VSC) };
    }
    let send = |key, down| push(Event::keyboard(key, down, modifiers()));
    match keys::windows(code) {
        Some(Key::LeftCtrl) if comes_with_alt_gr() => {}
        // With both held, only the second to come up is reported.
        Some(Key::LeftShift | Key::RightShift) if !down && !is_held(VK_SHIFT) => {
            send(Key::LeftShift, false);
            send(Key::RightShift, false);
        }
        // Only its release is reported.
        Some(Key::PrintScreen) if down => {}
        Some(Key::PrintScreen) => {
            send(Key::PrintScreen, true);
            send(Key::PrintScreen, false);
        }
        Some(key) => send(key, down),
        None => {}
    }
}

fn scan_code(details: LPARAM) -> u32 {
    u32::from(HIWORD(details as u32) & 0x1FF)
}

/// Windows sends AltGr as the left Ctrl and then, with the same time, the right Alt.
fn comes_with_alt_gr() -> bool {
    // SAFETY: zero is a valid `MSG` for Windows to fill, and the message stays in the queue.
    unsafe {
        let (mut next, time) = (mem::zeroed(), GetMessageTime() as u32);
        PeekMessageW(
            &mut next,
            ptr::null_mut(),
            WM_KEYDOWN,
            WM_SYSKEYUP,
            PM_NOREMOVE,
        ) != 0
            && next.time == time
            && keys::windows(scan_code(next.lParam)) == Some(Key::RightAlt)
    }
}

fn on_char(unit: u16) {
    let high_half = HIGH_HALF.take();
    if (0xD800..0xDC00).contains(&unit) {
        return HIGH_HALF.set(Some(unit));
    }
    // Ctrl-Space is a command. Ctrl with Alt is how Windows spells AltGr.
    if unit < 0x20 || !is_held(VK_CONTROL) || is_held(VK_MENU) {
        let typed = char::decode_utf16(high_half.into_iter().chain([unit]));
        typed.flatten().map(Event::Text).for_each(push);
    }
}

fn modifiers() -> Modifiers {
    Modifiers {
        shift: is_held(VK_SHIFT),
        ctrl: is_held(VK_CONTROL) && !is_held(VK_RMENU),
        alt: is_held(VK_MENU),
        meta: is_held(VK_LWIN) || is_held(VK_RWIN),
    }
}

/// Whether a key was down at the time of the message being read.
fn is_held(virtual_key: i32) -> bool {
    // SAFETY: it takes no pointers.
    unsafe { GetKeyState(virtual_key) < 0 }
}
