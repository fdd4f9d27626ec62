//! A connection to the X server whose loss is an error, where Xlib would end the process.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, mem, ptr};

use anyhow::{Context, Result, ensure};
use x11_dl::xlib::{self, Display, XErrorEvent, XEvent, Xlib};

use crate::math::{IVec2, ivec2};

/// Xlib's error handlers are global and take no data of ours.
static LOST: AtomicBool = AtomicBool::new(false);

pub(super) fn is_lost() -> bool {
    LOST.load(Ordering::Relaxed)
}

pub(super) fn give_up() {
    LOST.store(true, Ordering::Relaxed);
}

pub(super) struct Connection {
    pub xlib: Xlib,
    pub display: *mut Display,
}

impl Connection {
    pub fn open() -> Result<Self> {
        let xlib = load()?;
        // SAFETY: `XInitThreads` comes first as Xlib asks, and a null name means `DISPLAY`.
        let display = unsafe {
            (xlib.XInitThreads)();
            (xlib.XOpenDisplay)(ptr::null())
        };
        ensure!(
            !display.is_null(),
            match env::var_os("DISPLAY") {
                Some(name) => format!("no X server answers at DISPLAY={}", name.display()),
                None => "DISPLAY is not set".into(),
            }
        );
        LOST.store(false, Ordering::Relaxed);
        // SAFETY: the display is open, and the handlers only store an atomic.
        unsafe {
            (xlib.XSetErrorHandler)(Some(on_error));
            (xlib.XSetIOErrorHandler)(Some(on_broken_connection));
            // Without this, a held key sends a release before each repeat.
            (xlib.XkbSetDetectableAutoRepeat)(display, xlib::True, ptr::null_mut());
        }
        let connection = Self { xlib, display };
        connection.survive_loss_of(display);
        Ok(connection)
    }

    /// Keeps Xlib from calling `exit` when `display`'s connection breaks.
    pub fn survive_loss_of(&self, display: *mut Display) {
        type ExitHandler = extern "C" fn(*mut Display, *mut c_void);
        type Setter = unsafe extern "C" fn(*mut Display, ExitHandler, *mut c_void);
        extern "C" fn carry_on(_: *mut Display, _: *mut c_void) {}

        // SAFETY: x11-dl has no binding for this call, which is new in libX11 1.7. The library is
        // already loaded and stays so, `Setter` is its C signature, and `display` is open.
        unsafe {
            let library = libc::dlopen(c"libX11.so.6".as_ptr(), libc::RTLD_LAZY);
            let symbol = libc::dlsym(library, c"XSetIOErrorExitHandler".as_ptr());
            if let Some(set) = mem::transmute::<*mut c_void, Option<Setter>>(symbol) {
                set(display, carry_on, ptr::null_mut());
            }
        }
    }

    pub fn screen_size(&self) -> IVec2 {
        let Self { xlib: x, display } = self;
        // SAFETY: the display is open, and these only read its fields.
        unsafe {
            let screen = (x.XDefaultScreen)(*display);
            ivec2(
                (x.XDisplayWidth)(*display, screen),
                (x.XDisplayHeight)(*display, screen),
            )
        }
    }

    /// The next event that has arrived. It never waits.
    pub fn next_event(&self) -> Option<XEvent> {
        // SAFETY: the display is open, and zero is a valid `XEvent` for Xlib to fill.
        unsafe {
            (!is_lost() && (self.xlib.XPending)(self.display) > 0).then(|| {
                let mut event = mem::zeroed();
                (self.xlib.XNextEvent)(self.display, &mut event);
                event
            })
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if !is_lost() {
            // SAFETY: the display is open, and everything made from it has been dropped.
            unsafe { (self.xlib.XCloseDisplay)(self.display) };
        }
    }
}

pub(super) fn load() -> Result<Xlib> {
    Xlib::open()
        .context("cannot load libX11; on Debian or Ubuntu, install libx11-6 and libxcursor1")
}

/// Requests on a window that has just been destroyed fail; `DestroyNotify` reports that itself.
extern "C" fn on_error(_: *mut Display, _: *mut XErrorEvent) -> c_int {
    0
}

extern "C" fn on_broken_connection(_: *mut Display) -> c_int {
    give_up();
    0
}
