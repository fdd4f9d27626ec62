//! A connection to the X server whose loss is an error, where Xlib would end the process.

use std::ffi::{CStr, c_int, c_long, c_ulong, c_void};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, mem, ptr, slice};

use anyhow::{Context, Result, ensure};
use x11_dl::xlib::{self, Atom, Display, Window, XErrorEvent, XEvent, Xlib};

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
        let xlib = Xlib::open()
            .context("cannot load libX11; on Debian or Ubuntu, install libx11-6 and libxcursor1")?;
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

    /// The desktop's scale, which every desktop publishes as `Xft.dpi`.
    pub fn density(&self) -> f32 {
        // SAFETY: the display is open, and the answer is null or a string that Xlib keeps.
        let dpi = unsafe {
            let dpi = (self.xlib.XGetDefault)(self.display, c"Xft".as_ptr(), c"dpi".as_ptr());
            (!dpi.is_null()).then(|| CStr::from_ptr(dpi))
        };
        let dpi = dpi.and_then(|dpi| dpi.to_str().ok()?.trim().parse::<f32>().ok());
        dpi.filter(|dpi| (96.0..=960.0).contains(dpi))
            .map_or(1.0, |dpi| dpi / 96.0)
    }

    pub fn root(&self) -> Window {
        // SAFETY: the display is open.
        unsafe { (self.xlib.XDefaultRootWindow)(self.display) }
    }

    pub fn atom(&self, name: &CStr) -> Atom {
        // SAFETY: the display is open, and the name ends in NUL.
        unsafe { (self.xlib.XInternAtom)(self.display, name.as_ptr(), xlib::False) }
    }

    /// Sets a property to bytes or to longs, which is how Xlib takes 32-bit items.
    pub fn set_property<T>(&self, window: Window, name: Atom, kind: Atom, items: &[T]) {
        const { assert!(size_of::<T>() == 1 || size_of::<T>() == size_of::<c_long>()) };
        let format = if size_of::<T>() == 1 { 8 } else { 32 };
        let (data, count) = (items.as_ptr().cast(), items.len() as c_int);
        let (change, mode) = (self.xlib.XChangeProperty, xlib::PropModeReplace);
        // SAFETY: the display is open, and the format and count describe `items`.
        unsafe { change(self.display, window, name, kind, format, mode, data, count) };
    }

    /// The type of a property and up to a megabyte of it, as Xlib lays it out in memory.
    pub fn property(&self, window: Window, name: Atom, delete: bool) -> Option<(Atom, Vec<u8>)> {
        let (mut kind, mut format, mut count, mut rest) = (0, 0, 0 as c_ulong, 0);
        let mut data = ptr::null_mut();
        // SAFETY: the display is open, and Xlib says how many items of which format it returns.
        unsafe {
            (self.xlib.XGetWindowProperty)(
                self.display,
                window,
                name,
                0,
                1 << 18,
                delete.into(),
                xlib::AnyPropertyType as Atom,
                &mut kind,
                &mut format,
                &mut count,
                &mut rest,
                &mut data,
            );
            (!data.is_null()).then(|| {
                let size = if format == 32 {
                    size_of::<c_long>()
                } else {
                    format as usize / 8
                };
                let bytes = slice::from_raw_parts(data, count as usize * size).to_vec();
                (self.xlib.XFree)(data.cast());
                (kind, bytes)
            })
        }
    }

    pub fn send(&self, to: Window, mask: c_long, event: impl Into<XEvent>) {
        // SAFETY: the display is open.
        unsafe { (self.xlib.XSendEvent)(self.display, to, xlib::False, mask, &mut event.into()) };
        self.flush();
    }

    pub fn flush(&self) {
        // SAFETY: the display is open.
        unsafe { (self.xlib.XFlush)(self.display) };
    }

    /// The number that the next request will have. Each event quotes the last one carried out.
    pub fn next_request(&self) -> c_ulong {
        // SAFETY: the display is open.
        unsafe { (self.xlib.XNextRequest)(self.display) }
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

/// Requests on a window that has just been destroyed fail; `DestroyNotify` reports that itself.
extern "C" fn on_error(_: *mut Display, _: *mut XErrorEvent) -> c_int {
    0
}

extern "C" fn on_broken_connection(_: *mut Display) -> c_int {
    give_up();
    0
}
