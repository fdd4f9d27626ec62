//! Linux and the BSDs: X11, and with its feature Wayland.

#[cfg(feature = "wayland")]
mod wayland;
mod x11;

#[cfg(feature = "wayland")]
pub(super) use wayland::open;
#[cfg(not(feature = "wayland"))]
pub(super) use x11::open;
