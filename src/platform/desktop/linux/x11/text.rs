//! Typed characters, through the user's layout, dead keys and input method.

use std::collections::VecDeque;
use std::ffi::{CStr, c_int, c_uint, c_void};
use std::ptr;

use anyhow::{Result, ensure};
use x11_dl::xlib::{self, Time, XEvent, XIC, XIM, XKeyEvent, Xlib};

use super::connection::{self, Connection};
use crate::input::Event;

pub(super) struct TextInput {
    xlib: Xlib,
    method: XIM,
    context: XIC,
    /// Whether the input method that `XMODIFIERS` names is running.
    pub as_configured: bool,
    /// Key events that the input method took. It hands back those that it has no use for.
    taken: VecDeque<(c_int, c_uint, Time)>,
    typed: Vec<u8>,
}

impl TextInput {
    pub fn open(connection: &Connection) -> Result<Self> {
        let xlib = connection::load()?;
        // SAFETY: the strings end in NUL. Rust's own library does not depend on the C locale, and
        // Xlib picks its table of dead keys by it.
        unsafe {
            libc::setlocale(libc::LC_CTYPE, c"".as_ptr());
            if (xlib.XSupportsLocale)() == xlib::False {
                libc::setlocale(libc::LC_CTYPE, c"C".as_ptr());
            }
        }
        // SAFETY: the display is open, and null asks for the default resources.
        let open = |modifiers: &CStr| unsafe {
            (xlib.XSetLocaleModifiers)(modifiers.as_ptr());
            (xlib.XOpenIM)(
                connection.display,
                ptr::null_mut(),
                ptr::null_mut(),
                ptr::null_mut(),
            )
        };
        let configured = open(c"");
        let as_configured = !configured.is_null();
        let method = if as_configured {
            configured
        } else {
            open(c"@im=none")
        };
        ensure!(
            !method.is_null(),
            "Xlib has no input method; on Debian or Ubuntu, install libx11-data"
        );
        Ok(Self {
            xlib,
            method,
            context: ptr::null_mut(),
            as_configured,
            taken: VecDeque::new(),
            typed: vec![0; 64],
        })
    }

    pub fn attach(&mut self, window: xlib::Window) -> Result<()> {
        let style = (xlib::XIMPreeditNothing | xlib::XIMStatusNothing) as std::ffi::c_long;
        // SAFETY: the method is open, and the list is pairs of a name and a value, ended by null.
        self.context = unsafe {
            (self.xlib.XCreateIC)(
                self.method,
                xlib::XNInputStyle_0.as_ptr(),
                style,
                xlib::XNClientWindow_0.as_ptr(),
                window,
                xlib::XNFocusWindow_0.as_ptr(),
                window,
                ptr::null_mut::<c_void>(),
            )
        };
        ensure!(
            !self.context.is_null(),
            "the input method refused the window; try XMODIFIERS=@im=none"
        );
        self.set_focus(true);
        Ok(())
    }

    /// Whether the input method is handing back a key event that has been reported already.
    pub fn is_echo(&mut self, event: &XEvent) -> bool {
        let position =
            identity(event).and_then(|key| self.taken.iter().position(|taken| *taken == key));
        position
            .and_then(|position| self.taken.remove(position))
            .is_some()
    }

    /// Offers `event` to the input method, and tells whether it was taken.
    pub fn filter(&mut self, event: &mut XEvent) -> bool {
        let key = identity(event);
        if let kind @ (xlib::FocusIn | xlib::FocusOut) = event.get_type() {
            self.set_focus(kind == xlib::FocusIn);
        }
        // SAFETY: `event` came from this connection.
        let taken = unsafe { (self.xlib.XFilterEvent)(event, 0) } != xlib::False;
        if taken {
            self.taken.extend(key);
            self.taken.drain(..self.taken.len().saturating_sub(256));
        }
        taken
    }

    pub fn append_typed(&mut self, press: &mut XKeyEvent, events: &mut Vec<Event>) {
        // Xlib spells Ctrl-1 and Alt-F as "1" and "f", but those are commands. AltGr is Mod5.
        if press.state & (xlib::ControlMask | xlib::Mod1Mask | xlib::Mod4Mask) != 0 {
            return;
        }
        let mut status = 0;
        // SAFETY: the context is live, and the length is that of the buffer.
        let length = unsafe {
            let (buffer, capacity) = (self.typed.as_mut_ptr().cast(), self.typed.len() as c_int);
            (self.xlib.Xutf8LookupString)(
                self.context,
                press,
                buffer,
                capacity,
                ptr::null_mut(),
                &mut status,
            )
        } as usize;
        if status == xlib::XBufferOverflow {
            self.typed.resize(length, 0);
            return self.append_typed(press, events);
        }
        events.extend(
            String::from_utf8_lossy(&self.typed[..length])
                .chars()
                .map(Event::Text),
        );
    }

    fn set_focus(&self, focused: bool) {
        let set = if focused {
            self.xlib.XSetICFocus
        } else {
            self.xlib.XUnsetICFocus
        };
        // SAFETY: the context is live.
        unsafe { set(self.context) };
    }
}

impl Drop for TextInput {
    fn drop(&mut self) {
        if !connection::is_lost() {
            // SAFETY: both were made in this file and are not used again; the display is still open.
            unsafe {
                if !self.context.is_null() {
                    (self.xlib.XDestroyIC)(self.context);
                }
                (self.xlib.XCloseIM)(self.method);
            }
        }
    }
}

fn identity(event: &XEvent) -> Option<(c_int, c_uint, Time)> {
    let XKeyEvent {
        type_,
        keycode,
        time,
        ..
    } = event.into();
    matches!(type_, xlib::KeyPress | xlib::KeyRelease).then_some((type_, keycode, time))
}
