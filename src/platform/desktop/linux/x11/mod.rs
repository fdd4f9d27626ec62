//! X11.
//!
//! minifb loses quick clicks, names keys by layout, and keeps no order between keys and clicks. So
//! its connection is left with only the window's size and close button, and input is read from a
//! second connection to the same window.

mod clipboard;
mod connection;
mod keyboard;
mod manager;
mod pointer;
mod shared;
mod text;

use std::ffi::{OsStr, c_long};
use std::mem::{self, ManuallyDrop};
use std::ops::Range;
use std::rc::Rc;
use std::{env, ptr};

use anyhow::{Result, bail, ensure};
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use x11_dl::xlib::{self, XEvent};

use self::clipboard::Clipboard;
use self::connection::Connection;
use self::keyboard::Keyboard;
use self::pointer::Pointer;
use self::shared::SharedImage;
use crate::input::Event;
use crate::math::{IVec2, Rect, ivec2};
use crate::platform::desktop::backend::{self, Backend, Icon, Visibility};
use crate::runtime::Settings;

const EVENTS: c_long = xlib::KeyPressMask
    | xlib::KeyReleaseMask
    | xlib::ButtonPressMask
    | xlib::ButtonReleaseMask
    | xlib::PointerMotionMask
    | xlib::EnterWindowMask
    | xlib::FocusChangeMask
    | xlib::ExposureMask
    | xlib::PropertyChangeMask
    | xlib::StructureNotifyMask;

/// A window with more pixels than this is large, and is shown through shared memory.
const LARGE: i32 = 800 * 600;

/// The fields are dropped in this order, so that the keyboard's input methods still have a window.
struct X11 {
    keyboard: Keyboard,
    pointer: Pointer,
    clipboard: Clipboard,
    /// The size that shared memory was last tried for, and what came of it.
    shared: (IVec2, Option<SharedImage>),
    minifb: Minifb,
    window: xlib::Window,
    /// The size of a window that the user cannot resize.
    fixed_size: Option<IVec2>,
    density: f32,
    mapped: bool,
    exposed: bool,
    fullscreen: bool,
    connection: Rc<Connection>,
}

struct Minifb {
    window: ManuallyDrop<minifb::Window>,
    display: *mut xlib::Display,
}

pub(crate) fn open(settings: &Settings, name: &str) -> Result<Box<dyn Backend>> {
    let connection = Rc::new(Connection::open()?);
    let density = connection.density();
    let size = backend::first_size(settings, density, manager::room(&connection, density));
    let create = || backend::create(&settings.title, size, settings.resizable);
    // minifb would pick Wayland wherever it can, so it is shown a socket that is not one.
    #[cfg(feature = "wayland")]
    let create = || with_variable("WAYLAND_DISPLAY", "/dev/null", create);
    // minifb crashes if this names an input method that is not running, or that ends later.
    let minifb = with_variable("XMODIFIERS", "@im=none", create)?;
    let window = minifb.get_window_handle() as xlib::Window;
    let Ok(RawDisplayHandle::Xlib(handle)) = minifb.display_handle().map(|it| it.as_raw()) else {
        bail!("minifb did not open an X11 window");
    };
    let theirs = handle
        .display
        .map_or(ptr::null_mut(), |it| it.as_ptr().cast());
    connection.survive_loss_of(theirs);
    manager::set_class(&connection, window, name);
    // SAFETY: both displays are open, and `window` is minifb's. Only one client may listen for
    // button presses, so minifb's request must reach the server before ours.
    unsafe {
        (connection.xlib.XSelectInput)(theirs, window, xlib::StructureNotifyMask);
        (connection.xlib.XSync)(theirs, xlib::False);
        (connection.xlib.XSelectInput)(connection.display, window, EVENTS);
    }
    Ok(Box::new(X11 {
        keyboard: Keyboard::new(connection.clone(), window)?,
        pointer: Pointer::new(connection.clone(), window),
        clipboard: Clipboard::new(connection.clone()),
        shared: (IVec2::ZERO, None),
        minifb: Minifb {
            window: ManuallyDrop::new(minifb),
            display: theirs,
        },
        window,
        fixed_size: (!settings.resizable).then_some(size),
        density,
        mapped: true,
        exposed: false,
        fullscreen: false,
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

impl X11 {
    fn follow_window(&mut self, event: &XEvent) {
        match event.get_type() {
            xlib::SelectionRequest => self.clipboard.answer(event.into()),
            _ if xlib::XAnyEvent::from(event).window != self.window => {}
            xlib::DestroyNotify => connection::give_up(),
            kind @ (xlib::MapNotify | xlib::UnmapNotify) => self.mapped = kind == xlib::MapNotify,
            xlib::Expose => self.exposed = true,
            xlib::PropertyNotify
                if xlib::XPropertyEvent::from(event).atom
                    == self.connection.atom(c"_NET_WM_STATE") =>
            {
                self.fullscreen = manager::is_fullscreen(&self.connection, self.window);
            }
            _ => {}
        }
    }
}

impl Backend for X11 {
    fn minifb(&mut self) -> &mut minifb::Window {
        &mut self.minifb.window
    }

    fn poll(&mut self, events: &mut Vec<Event>) -> Result<()> {
        while let Some(event) = self.connection.next_event() {
            self.pointer.take(&event, events);
            self.keyboard.take(&event, events);
            self.follow_window(&event);
        }
        // minifb's update waits for the server, so it is not called for nothing.
        if !connection::is_lost()
            // SAFETY: minifb's display is open.
            && unsafe { (self.connection.xlib.XPending)(self.minifb.display) } > 0
        {
            self.minifb.window.update();
        }
        ensure!(
            !connection::is_lost(),
            "the display was lost: the X server ended, or destroyed the window"
        );
        let middle = self.size() / 2;
        self.pointer.hold(middle);
        Ok(())
    }

    fn density(&self) -> f32 {
        self.density
    }

    fn visibility(&mut self) -> Visibility {
        match (self.mapped, mem::take(&mut self.exposed)) {
            (false, _) => Visibility::Hidden,
            (true, true) => Visibility::Damaged,
            (true, false) => Visibility::Intact,
        }
    }

    fn shared_pixels(&mut self, size: IVec2) -> Option<&mut [u32]> {
        if self.shared.0 != size {
            self.shared = (size, None);
            if size.element_product() > LARGE {
                self.shared.1 = SharedImage::new(&self.connection, size);
            }
        }
        self.shared.1.as_mut().map(SharedImage::pixels)
    }

    fn present(&mut self, pixels: &[u32], size: IVec2, rows: Range<usize>) -> Result<()> {
        match &mut self.shared.1 {
            Some(shared) => shared.send(self.window, rows),
            None => backend::present(self.minifb(), pixels, size)?,
        }
        Ok(())
    }

    fn set_icon(&mut self, icon: &Icon) {
        manager::set_icon(&self.connection, self.window, icon);
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        // A window manager keeps to a fixed size even in fullscreen.
        if let Some(size) = self.fixed_size {
            manager::limit_size(&self.connection, self.window, (!fullscreen).then_some(size));
        }
        manager::set_fullscreen(&self.connection, self.window, fullscreen);
    }

    fn is_fullscreen(&self) -> bool {
        self.fullscreen
    }

    fn show_cursor(&mut self, shown: bool) {
        self.minifb().set_cursor_visibility(shown);
    }

    fn lock_mouse(&mut self, locked: bool) {
        self.pointer.lock(locked);
    }

    fn take_text(&mut self, area: Option<Rect>) {
        let below = |area: Rect| ivec2(area.pos.x as i32, area.max().y as i32);
        self.keyboard.take_text(area.map(below));
    }

    fn copy(&mut self, text: &str) {
        self.clipboard.copy(text);
    }

    fn paste(&mut self) -> Option<String> {
        self.clipboard.paste()
    }
}

impl Drop for Minifb {
    fn drop(&mut self) {
        // minifb's clean-up talks to the server, so after a loss its memory is left to the system.
        if !connection::is_lost() {
            // SAFETY: it is not used after this.
            unsafe { ManuallyDrop::drop(&mut self.window) };
        }
    }
}
