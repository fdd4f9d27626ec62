//! Pixels in memory that the X server reads too.
//!
//! minifb sends every frame whole through the socket, which for a large window takes several times
//! as long as drawing it.

use std::ffi::{c_int, c_uint, c_ulong};
use std::ops::Range;
use std::rc::Rc;
use std::{ptr, slice};

use x11_dl::xlib::{self, Drawable, XImage};
use x11_dl::xshm::{XShmSegmentInfo, Xext};

use super::connection::{self, Connection};
use crate::math::IVec2;
use crate::platform::desktop::backend::buffer_length;

pub(super) struct SharedImage {
    connection: Rc<Connection>,
    xext: Xext,
    /// Xlib keeps its address in `image`.
    segment: *mut XShmSegmentInfo,
    image: *mut XImage,
    size: IVec2,
    /// The last request for the server to read the pixels.
    reading: c_ulong,
}

impl SharedImage {
    /// `None` if the server cannot share memory with us, as when it is on another machine.
    pub fn new(connection: &Rc<Connection>, size: IVec2) -> Option<Self> {
        let Connection { xlib: x, display } = &**connection;
        let xext = Xext::open().ok()?;
        let bytes = buffer_length(size) * size_of::<u32>();
        // SAFETY: the display is open, each result is checked, and the segment is as large as the
        // image. It is marked for removal so that it goes with the process, however that ends.
        let mut shared = unsafe {
            if (xext.XShmQueryExtension)(*display) == xlib::False {
                return None;
            }
            let shmid = libc::shmget(libc::IPC_PRIVATE, bytes, libc::IPC_CREAT | 0o600);
            let shmaddr = libc::shmat(shmid, ptr::null(), 0).cast::<std::ffi::c_char>();
            if shmaddr as isize == -1 {
                libc::shmctl(shmid, libc::IPC_RMID, ptr::null_mut());
                return None;
            }
            let segment = XShmSegmentInfo {
                shmseg: 0,
                shmid,
                shmaddr,
                readOnly: xlib::True,
            };
            let segment = Box::into_raw(Box::new(segment));
            (xext.XShmAttach)(*display, segment);
            (x.XSync)(*display, xlib::False);
            libc::shmctl(shmid, libc::IPC_RMID, ptr::null_mut());
            let screen = (x.XDefaultScreen)(*display);
            let image = (xext.XShmCreateImage)(
                *display,
                (x.XDefaultVisual)(*display, screen),
                (x.XDefaultDepth)(*display, screen) as c_uint,
                xlib::ZPixmap,
                shmaddr,
                segment,
                size.x as c_uint,
                size.y as c_uint,
            );
            let connection = connection.clone();
            Self {
                connection,
                xext,
                segment,
                image,
                size,
                reading: 0,
            }
        };
        (!shared.image.is_null() && shared.reaches_the_server()).then_some(shared)
    }

    /// Sends one pixel and reads it back. Behind `ssh -X` or a container's wall the segment's number
    /// can mean some other memory to the server, and then no request fails.
    fn reaches_the_server(&mut self) -> bool {
        const MARK: u32 = 0x6f_6e_66;
        let connection = self.connection.clone();
        let Connection { xlib: x, display } = &*connection;
        self.pixels()[0] = MARK;
        // SAFETY: the display is open, the image is live, and the answer is checked.
        unsafe {
            let depth = (*self.image).depth as c_uint;
            let pixmap = (x.XCreatePixmap)(*display, connection.root(), 1, 1, depth);
            self.send(pixmap, 0..1);
            let answer = (x.XGetImage)(*display, pixmap, 0, 0, 1, 1, !0, xlib::ZPixmap);
            (x.XFreePixmap)(*display, pixmap);
            !answer.is_null() && {
                let pixel = (x.XGetPixel)(answer, 0, 0);
                (x.XDestroyImage)(answer);
                pixel == c_ulong::from(MARK)
            }
        }
    }

    /// It waits until the server has read the last frame, so that none is shown half drawn.
    pub fn pixels(&mut self) -> &mut [u32] {
        let Connection { xlib: x, display } = &*self.connection;
        // SAFETY: the display is open. The segment has this length, and the server only reads it.
        unsafe {
            if (x.XLastKnownRequestProcessed)(*display) < self.reading {
                (x.XSync)(*display, xlib::False);
            }
            slice::from_raw_parts_mut((*self.segment).shmaddr.cast(), buffer_length(self.size))
        }
    }

    /// Shows `rows` in one request, which the server carries out whole.
    pub fn send(&mut self, to: Drawable, rows: Range<usize>) {
        let Connection { xlib: x, display } = &*self.connection;
        let (top, width, height) = (
            rows.start as c_int,
            self.size.x as c_uint,
            rows.len() as c_uint,
        );
        // SAFETY: the display is open, and the rows are in the image. The event that is asked for
        // tells Xlib that the request is done, which saves `pixels` from asking.
        unsafe {
            let context = (x.XDefaultGC)(*display, (x.XDefaultScreen)(*display));
            let (put, image) = (self.xext.XShmPutImage, self.image);
            put(
                *display,
                to,
                context,
                image,
                0,
                top,
                0,
                top,
                width,
                height,
                xlib::True,
            );
        }
        self.reading = self.connection.next_request() - 1;
        self.connection.flush();
    }
}

impl Drop for SharedImage {
    fn drop(&mut self) {
        let Connection { xlib: x, display } = &*self.connection;
        // SAFETY: all were made in `new` and are not used again. The server has its own mapping.
        unsafe {
            if !connection::is_lost() {
                (self.xext.XShmDetach)(*display, self.segment);
            }
            (x.XFree)(self.image.cast());
            libc::shmdt(Box::from_raw(self.segment).shmaddr.cast());
        }
    }
}
