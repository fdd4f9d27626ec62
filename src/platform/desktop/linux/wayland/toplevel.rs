//! Requests to minifb's `xdg_toplevel`, which it keeps to itself.
//!
//! libwayland has no way to an object from its number, so these are written to the socket. The
//! number follows from the order in which minifb makes its objects, which is why Cargo.toml asks
//! for one exact version of it.

use std::os::fd::AsRawFd;

use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Proxy};

use crate::math::IVec2;

/// After its surface minifb makes a pool, a buffer, `xdg_wm_base`, `xdg_surface` and the toplevel.
const AFTER_SURFACE: u32 = 5;

// The opcodes of `xdg-shell.xml`.
const SET_MAX_SIZE: u32 = 7;
const SET_MIN_SIZE: u32 = 8;
const SET_FULLSCREEN: u32 = 11;
const UNSET_FULLSCREEN: u32 = 12;

pub(super) struct Toplevel {
    connection: Connection,
    id: u32,
    /// The size of a window that the user cannot resize.
    fixed_size: Option<IVec2>,
    unsent: Vec<u32>,
}

impl Toplevel {
    pub fn of(surface: &WlSurface, connection: Connection, fixed_size: Option<IVec2>) -> Self {
        let mut toplevel = Self {
            connection,
            id: surface.id().protocol_id() + AFTER_SURFACE,
            fixed_size,
            unsent: Vec::new(),
        };
        toplevel.limit_size(true);
        toplevel
    }

    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.limit_size(!fullscreen);
        if fullscreen {
            // No output is named, so the compositor picks one.
            self.request(SET_FULLSCREEN, &[0]);
        } else {
            self.request(UNSET_FULLSCREEN, &[]);
        }
    }

    /// Sends what is waiting, unless the socket is full.
    pub fn send_requests(&mut self) {
        // Until libwayland has sent all of its own, the socket may hold half a message.
        if self.unsent.is_empty() || self.connection.flush().is_err() {
            return;
        }
        let socket = self.connection.backend().poll_fd().as_raw_fd();
        let (bytes, length) = (self.unsent.as_ptr().cast(), size_of_val(&*self.unsent));
        // SAFETY: the socket is open and the length is that of the words. A local socket takes so
        // few bytes whole or not at all.
        if unsafe {
            libc::send(
                socket,
                bytes,
                length,
                libc::MSG_DONTWAIT | libc::MSG_NOSIGNAL,
            )
        } > 0
        {
            self.unsent.clear();
        }
    }

    fn limit_size(&mut self, limited: bool) {
        if let Some(size) = self.fixed_size {
            let size = size.to_array().map(|n| if limited { n as u32 } else { 0 });
            self.request(SET_MIN_SIZE, &size);
            self.request(SET_MAX_SIZE, &size);
        }
    }

    fn request(&mut self, opcode: u32, arguments: &[u32]) {
        let length = 8 + size_of_val(arguments) as u32;
        self.unsent.extend([self.id, length << 16 | opcode]);
        self.unsent.extend(arguments);
    }
}
