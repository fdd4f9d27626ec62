//! What the window manager is told about the window.

use std::ffi::{c_long, c_ulong};
use std::mem;

use x11_dl::xlib::{self, Window};

use super::connection::Connection;
use crate::math::{IVec2, ivec2, vec2};
use crate::platform::desktop::backend::Icon;

/// The largest window that fits beside the desktop's panels.
pub(super) fn room(connection: &Connection, density: f32) -> IVec2 {
    let area = connection.property(connection.root(), connection.atom(c"_NET_WORKAREA"), false);
    let Some([_, _, width, height, ..]) = area.as_ref().map(|(_, area)| area.as_chunks().0) else {
        return connection.screen_size();
    };
    let [width, height] = [width, height].map(|&side| c_long::from_ne_bytes(side) as i32);
    // The size of its frame is not known until a window has one.
    ivec2(width, height) - (vec2(4.0, 40.0) * density).as_ivec2()
}

/// The class is what a dock groups windows by, and finds a `.desktop` file by.
pub(super) fn set_class(connection: &Connection, window: Window, name: &str) {
    let class = format!("{name}\0{name}\0");
    connection.set_property(window, xlib::XA_WM_CLASS, xlib::XA_STRING, class.as_bytes());
}

pub(super) fn set_icon(connection: &Connection, window: Window, icon: &Icon) {
    let pixels = icon.pixels.iter().map(|&pixel| pixel as c_ulong);
    let items = Vec::from_iter([icon.side as c_ulong; 2].into_iter().chain(pixels));
    let name = connection.atom(c"_NET_WM_ICON");
    connection.set_property(window, name, xlib::XA_CARDINAL, &items);
}

/// Keeps the window at `size`, or lets it have any.
pub(super) fn limit_size(connection: &Connection, window: Window, size: Option<IVec2>) {
    // SAFETY: the display is open, and zero is valid for the C struct.
    unsafe {
        let mut hints: xlib::XSizeHints = mem::zeroed();
        if let Some(size) = size {
            hints.flags = xlib::PMinSize | xlib::PMaxSize;
            (hints.min_width, hints.min_height) = size.into();
            (hints.max_width, hints.max_height) = size.into();
        }
        (connection.xlib.XSetWMNormalHints)(connection.display, window, &mut hints);
    }
}

pub(super) fn set_fullscreen(connection: &Connection, window: Window, fullscreen: bool) {
    // SAFETY: zero is valid for the C struct.
    let mut message: xlib::XClientMessageEvent = unsafe { mem::zeroed() };
    (message.type_, message.window, message.format) = (xlib::ClientMessage, window, 32);
    message.message_type = connection.atom(c"_NET_WM_STATE");
    message.data.set_long(0, fullscreen.into());
    let state = connection.atom(c"_NET_WM_STATE_FULLSCREEN");
    message.data.set_long(1, state as c_long);
    let to_manager = xlib::SubstructureRedirectMask | xlib::SubstructureNotifyMask;
    connection.send(connection.root(), to_manager, message);
}

pub(super) fn is_fullscreen(connection: &Connection, window: Window) -> bool {
    let wanted = connection.atom(c"_NET_WM_STATE_FULLSCREEN").to_ne_bytes();
    let states = connection.property(window, connection.atom(c"_NET_WM_STATE"), false);
    states.is_some_and(|(_, states)| states.as_chunks().0.contains(&wanted))
}
