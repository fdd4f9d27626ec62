//! The locked mouse.

use std::ptr;

use winapi::shared::windef::{HWND, POINT, RECT};
use winapi::um::winuser::*;

use crate::math::{IVec2, ivec2};

/// Holds the mouse in a window while it lives, and then puts it back.
pub(super) struct Lock {
    window: HWND,
    /// Where the mouse was, and where it was last put, on the screen.
    home: IVec2,
    put_at: IVec2,
}

impl Lock {
    pub fn new(window: HWND) -> Self {
        let home = cursor();
        let mut lock = Self {
            window,
            home,
            put_at: home,
        };
        lock.take_move();
        lock
    }

    /// How far the mouse has moved since the last call, which leaves it in the window's middle.
    pub fn take_move(&mut self) -> IVec2 {
        let by = cursor() - self.put_at;
        let mut rect = RECT {
            left: 0,
            top: 0,
            right: 0,
            bottom: 0,
        };
        // SAFETY: the window is ours, and a `RECT` is two points. The window may have moved, and
        // other programs end the clip, so it is set each time.
        unsafe {
            GetClientRect(self.window, &mut rect);
            MapWindowPoints(self.window, ptr::null_mut(), (&raw mut rect).cast(), 2);
            ClipCursor(&rect);
            let middle = ivec2(rect.left + rect.right, rect.top + rect.bottom) / 2;
            if self.put_at + by != middle {
                SetCursorPos(middle.x, middle.y);
            }
            self.put_at = middle;
        }
        by
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // SAFETY: null ends the clip.
        unsafe {
            ClipCursor(ptr::null());
            SetCursorPos(self.home.x, self.home.y);
        }
    }
}

fn cursor() -> IVec2 {
    let mut point = POINT { x: 0, y: 0 };
    // SAFETY: it only fills the point.
    unsafe { GetCursorPos(&mut point) };
    ivec2(point.x, point.y)
}
