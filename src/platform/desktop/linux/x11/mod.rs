//! Input and fullscreen on X11.
//!
//! minifb loses quick clicks, names keys by layout, and keeps no order between keys and clicks. So
//! its connection is left with only the window's size and close button, and input is read from a
//! second connection to the same window.

mod connection;
mod text;

use std::env;
use std::ffi::{OsStr, c_long, c_uint};
use std::mem::{self, ManuallyDrop};

use anyhow::{Result, ensure};
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use x11_dl::xlib::{self, XEvent};

use self::connection::Connection;
use self::text::TextInput;
use crate::input::{Event, Modifiers, MouseAction, MouseButton};
use crate::math::{IVec2, ivec2, vec2};
use crate::platform::desktop::backend::{Backend, create, first_size};
use crate::platform::desktop::keys;
use crate::runtime::Settings;

const INPUT: c_long = xlib::KeyPressMask
    | xlib::KeyReleaseMask
    | xlib::ButtonPressMask
    | xlib::ButtonReleaseMask
    | xlib::PointerMotionMask
    | xlib::EnterWindowMask
    | xlib::FocusChangeMask;

/// The fields are dropped in this order, which Xlib needs.
struct X11 {
    text: TextInput,
    minifb: ManuallyDrop<minifb::Window>,
    window: xlib::Window,
    /// The size of a window that the user cannot resize.
    fixed_size: Option<IVec2>,
    connection: Connection,
}

pub(crate) fn open(settings: &Settings) -> Result<Box<dyn Backend>> {
    let connection = Connection::open()?;
    let size = first_size(settings, 1.0, connection.screen_size());
    let mut text = TextInput::open(&connection)?;
    let create = || create(&settings.title, size, settings.resizable);
    // minifb would pick Wayland wherever it can, so it is shown a socket that is not one.
    #[cfg(feature = "wayland")]
    let create = || with_variable("WAYLAND_DISPLAY", "/dev/null", create);
    // minifb crashes if this names an input method that is not running.
    let minifb = if text.as_configured {
        create()?
    } else {
        with_variable("XMODIFIERS", "@im=none", create)?
    };
    let window = minifb.get_window_handle() as xlib::Window;
    let Ok(RawDisplayHandle::Xlib(handle)) = minifb.display_handle().map(|handle| handle.as_raw())
    else {
        anyhow::bail!("minifb did not open an X11 window");
    };
    let theirs = handle
        .display
        .map_or(std::ptr::null_mut(), |display| display.as_ptr().cast());
    connection.survive_loss_of(theirs);
    // SAFETY: both displays are open, and `window` is minifb's. Only one client may listen for
    // button presses, so minifb's request must reach the server before ours.
    unsafe {
        (connection.xlib.XSelectInput)(theirs, window, xlib::StructureNotifyMask);
        (connection.xlib.XSync)(theirs, xlib::False);
        (connection.xlib.XSelectInput)(
            connection.display,
            window,
            INPUT | xlib::StructureNotifyMask,
        );
    }
    text.attach(window)?;
    let fixed_size = (!settings.resizable).then_some(size);
    Ok(Box::new(X11 {
        text,
        minifb: ManuallyDrop::new(minifb),
        window,
        fixed_size,
        connection,
    }))
}

/// Runs `open` with another value in a variable, if it is set. minifb has no other way to be told.
fn with_variable<T>(name: &str, value: &str, open: impl FnOnce() -> T) -> T {
    let Some(before) = env::var_os(name) else {
        return open();
    };
    // SAFETY: the variable exists, so the C library replaces one pointer and frees nothing; a
    // `getenv` on another thread sees either value. Rust's own readers take a lock.
    let set = |value: &OsStr| unsafe { env::set_var(name, value) };
    set(value.as_ref());
    let opened = open();
    set(&before);
    opened
}

impl Backend for X11 {
    fn minifb(&mut self) -> &mut minifb::Window {
        &mut self.minifb
    }

    fn poll(&mut self, events: &mut Vec<Event>) -> Result<()> {
        while let Some(mut event) = self.connection.next_event() {
            let is_echo = self.text.is_echo(&event);
            let raw = event;
            let composing = self.text.filter(&mut event);
            if !is_echo {
                events.extend(translate(&raw));
            }
            match raw.get_type() {
                xlib::KeyPress if !composing => self.text.append_typed(event.as_mut(), events),
                xlib::DestroyNotify if xlib::XAnyEvent::from(raw).window == self.window => {
                    connection::give_up()
                }
                _ => {}
            }
        }
        ensure!(
            !connection::is_lost(),
            "the display was lost: the X server ended, or destroyed the window"
        );
        Ok(())
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        let Connection {
            xlib: x, display, ..
        } = &self.connection;
        // SAFETY: the display is open, the window is ours, and zero is valid for both C structs.
        unsafe {
            // A window manager keeps to a fixed size even in fullscreen.
            if let Some(size) = self.fixed_size {
                let mut hints: xlib::XSizeHints = mem::zeroed();
                hints.flags = if fullscreen {
                    0
                } else {
                    xlib::PMinSize | xlib::PMaxSize
                };
                (hints.min_width, hints.min_height) = size.into();
                (hints.max_width, hints.max_height) = size.into();
                (x.XSetWMNormalHints)(*display, self.window, &mut hints);
            }
            let atom =
                |name: &std::ffi::CStr| (x.XInternAtom)(*display, name.as_ptr(), xlib::False);
            let mut message: xlib::XClientMessageEvent = mem::zeroed();
            (message.type_, message.window, message.format) =
                (xlib::ClientMessage, self.window, 32);
            message.message_type = atom(c"_NET_WM_STATE");
            message.data.set_long(0, fullscreen.into());
            message
                .data
                .set_long(1, atom(c"_NET_WM_STATE_FULLSCREEN") as c_long);
            let to_manager = xlib::SubstructureRedirectMask | xlib::SubstructureNotifyMask;
            let root = (x.XDefaultRootWindow)(*display);
            (x.XSendEvent)(*display, root, xlib::False, to_manager, &mut message.into());
            (x.XFlush)(*display);
        }
    }
}

impl Drop for X11 {
    fn drop(&mut self) {
        // minifb's clean-up talks to the server, so after a loss its memory is left to the system.
        if !connection::is_lost() {
            // SAFETY: `minifb` is not used after this.
            unsafe { ManuallyDrop::drop(&mut self.minifb) };
        }
    }
}

fn translate(event: &XEvent) -> Option<Event> {
    let at = |x, y| ivec2(x, y).as_vec2();
    Some(match event.get_type() {
        kind @ (xlib::KeyPress | xlib::KeyRelease) => {
            let xlib::XKeyEvent { keycode, state, .. } = event.into();
            let key = keys::linux(keycode.checked_sub(8)?)?;
            Event::keyboard(key, kind == xlib::KeyPress, modifiers(state))
        }
        kind @ (xlib::ButtonPress | xlib::ButtonRelease) => {
            let xlib::XButtonEvent { x, y, button, .. } = event.into();
            Event::mouse(at(x, y), mouse_action(button, kind == xlib::ButtonPress)?)
        }
        xlib::MotionNotify => {
            let xlib::XMotionEvent { x, y, .. } = event.into();
            Event::mouse(at(x, y), MouseAction::Moved)
        }
        xlib::EnterNotify => {
            let xlib::XCrossingEvent { x, y, .. } = event.into();
            Event::mouse(at(x, y), MouseAction::Moved)
        }
        // A grab, as in Alt-Tab, counts as losing focus: the releases go elsewhere during it.
        kind @ (xlib::FocusIn | xlib::FocusOut) => Event::Focus(kind == xlib::FocusIn),
        _ => return None,
    })
}

fn modifiers(state: c_uint) -> Modifiers {
    Modifiers {
        shift: state & xlib::ShiftMask != 0,
        ctrl: state & xlib::ControlMask != 0,
        alt: state & xlib::Mod1Mask != 0,
        meta: state & xlib::Mod4Mask != 0,
    }
}

fn mouse_action(number: c_uint, down: bool) -> Option<MouseAction> {
    // Each notch of a wheel is a click of a button from 4 to 7.
    let notch = |x, y| down.then_some(MouseAction::Scrolled(vec2(x, y)));
    let button = match number {
        1 => MouseButton::Left,
        2 => MouseButton::Middle,
        3 => MouseButton::Right,
        4 => return notch(0.0, 1.0),
        5 => return notch(0.0, -1.0),
        6 => return notch(-1.0, 0.0),
        7 => return notch(1.0, 0.0),
        8 => MouseButton::Back,
        9 => MouseButton::Forward,
        _ => return None,
    };
    Some(if down {
        MouseAction::Pressed(button)
    } else {
        MouseAction::Released(button)
    })
}
