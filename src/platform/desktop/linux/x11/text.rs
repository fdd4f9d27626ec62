//! An input method: what turns key presses into text.

use std::cell::Cell;
use std::env;
use std::ffi::{CStr, c_int, c_long, c_void};
use std::ptr::null_mut;
use std::rc::Rc;

use x11_dl::xlib::{self, Window, XIC, XIM, XKeyEvent, XPointer};

use super::connection::{self, Connection};
use crate::math::IVec2;

/// What ends a list of names and values.
const END: *mut c_void = null_mut();

pub(super) struct InputMethod {
    connection: Rc<Connection>,
    method: XIM,
    context: XIC,
    /// Xlib sets this when the method's process ends, and has then freed both of the above.
    ended: Rc<Cell<bool>>,
}

/// Whether the user has named an input method that is a program of its own.
pub(super) fn is_configured() -> bool {
    env::var("XMODIFIERS").is_ok_and(|modifiers| {
        let name = modifiers.split_once("@im=").map(|(_, name)| name);
        !matches!(name, None | Some("" | "none" | "local"))
    })
}

impl InputMethod {
    /// Opens the one that `modifiers` name, or if they are empty, `XMODIFIERS`.
    pub fn open(connection: &Rc<Connection>, window: Window, modifiers: &CStr) -> Option<Self> {
        unsafe extern "C" fn on_end(_: XIM, ended: XPointer, _: XPointer) {
            // SAFETY: this is the cell below, which lives until the method is closed.
            unsafe { (*ended.cast::<Cell<bool>>()).set(true) };
        }
        let Connection { xlib: x, display } = &**connection;
        let ended = Rc::new(Cell::new(false));
        let callback = xlib::XIMCallback {
            client_data: Rc::as_ptr(&ended).cast_mut().cast(),
            callback: Some(on_end),
        };
        // SAFETY: the display is open, the strings end in NUL, and Xlib copies the callback. Rust's
        // own library does not depend on the C locale, and Xlib picks its dead keys by it.
        let (method, context) = unsafe {
            libc::setlocale(libc::LC_CTYPE, c"".as_ptr());
            if (x.XSupportsLocale)() == xlib::False {
                libc::setlocale(libc::LC_CTYPE, c"C".as_ptr());
            }
            (x.XSetLocaleModifiers)(modifiers.as_ptr());
            let method = (x.XOpenIM)(*display, null_mut(), null_mut(), null_mut());
            if method.is_null() {
                return None;
            }
            (x.XSetIMValues)(method, xlib::XNDestroyCallback_0.as_ptr(), &callback, END);
            let context = (x.XCreateIC)(
                method,
                xlib::XNInputStyle_0.as_ptr(),
                (xlib::XIMPreeditNothing | xlib::XIMStatusNothing) as c_long,
                xlib::XNClientWindow_0.as_ptr(),
                window,
                xlib::XNFocusWindow_0.as_ptr(),
                window,
                END,
            );
            (method, context)
        };
        let connection = connection.clone();
        Some(Self {
            connection,
            method,
            context,
            ended,
        })
        .filter(|_| !context.is_null())
    }

    pub fn has_ended(&self) -> bool {
        self.ended.get()
    }

    pub fn set_focus(&self, focused: bool) {
        let x = &self.connection.xlib;
        let set = if focused {
            x.XSetICFocus
        } else {
            x.XUnsetICFocus
        };
        // SAFETY: the context is live.
        unsafe { set(self.context) };
    }

    /// Asks for the candidates to be shown below this pixel of the window.
    pub fn set_spot(&self, spot: IVec2) {
        let x = &self.connection.xlib;
        let spot = xlib::XPoint {
            x: spot.x as i16,
            y: spot.y as i16,
        };
        // SAFETY: the context is live, and the point outlives the list that refers to it.
        unsafe {
            let list = (x.XVaCreateNestedList)(0, xlib::XNSpotLocation_0.as_ptr(), &spot, END);
            (x.XSetICValues)(
                self.context,
                xlib::XNPreeditAttributes_0.as_ptr(),
                list,
                END,
            );
            (x.XFree)(list);
        }
    }

    pub fn drop_unfinished_text(&self) {
        let x = &self.connection.xlib;
        // SAFETY: the context is live, and the text that comes back is null or ours to free.
        unsafe { (x.XFree)((x.Xutf8ResetIC)(self.context).cast()) };
    }

    pub fn typed(&self, mut press: XKeyEvent) -> String {
        let (mut text, mut status) = (vec![0; 64], xlib::XBufferOverflow);
        while status == xlib::XBufferOverflow {
            let (buffer, room) = (text.as_mut_ptr().cast(), text.len() as c_int);
            let look_up = self.connection.xlib.Xutf8LookupString;
            // SAFETY: the context is live, and `room` is the buffer's length.
            let length = unsafe {
                look_up(
                    self.context,
                    &mut press,
                    buffer,
                    room,
                    null_mut(),
                    &mut status,
                )
            };
            text.resize(length as usize, 0);
        }
        String::from_utf8_lossy(&text).into_owned()
    }
}

impl Drop for InputMethod {
    fn drop(&mut self) {
        if !connection::is_lost() && !self.has_ended() {
            // SAFETY: it is live and not used again, and closing it destroys its context.
            unsafe { (self.connection.xlib.XCloseIM)(self.method) };
        }
    }
}
