//! Input, fullscreen and dense screens on Windows.
//!
//! minifb loses quick clicks and wheel turns, splits characters in two, and swallows Alt-F4. So a
//! window procedure of our own reads each message before minifb's does.

mod messages;

use std::os::windows::io::AsRawHandle;
use std::{io, mem, ptr};

use anyhow::Result;
use winapi::shared::windef::{HWND, RECT};
use winapi::um::winuser::*;

use self::messages::Listener;
use crate::input::Event;
use crate::math::{IVec2, ivec2};
use crate::platform::desktop::backend::{Backend, create, first_size};
use crate::runtime::Settings;

/// The fields are dropped in this order, so that the listener still has its window.
struct Windows {
    listener: Listener,
    minifb: minifb::Window,
    window: HWND,
    density: f32,
    /// The style and place to go back to after fullscreen.
    windowed: Option<(i32, WINDOWPLACEMENT)>,
}

pub(super) fn open(settings: &Settings) -> Result<Box<dyn Backend>> {
    // SAFETY: these take no pointers. Without the first, Windows enlarges the window and blurs it.
    let (density, room) = unsafe {
        SetProcessDPIAware();
        let room = [SM_CXFULLSCREEN, SM_CYFULLSCREEN].map(|side| GetSystemMetrics(side));
        (GetDpiForSystem() as f32 / 96.0, IVec2::from(room))
    };
    let size = first_size(settings, density, room);
    let minifb = create(&settings.title, size, settings.resizable)?;
    let window = minifb.get_window_handle().cast();
    center(window);
    Ok(Box::new(Windows {
        listener: Listener::attach(window),
        minifb,
        window,
        density,
        windowed: None,
    }))
}

impl Backend for Windows {
    fn minifb(&mut self) -> &mut minifb::Window {
        &mut self.minifb
    }

    fn poll(&mut self, events: &mut Vec<Event>) -> Result<()> {
        self.minifb.update();
        self.listener.drain_into(events);
        Ok(())
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        let window = self.window;
        // SAFETY: the window is ours, zero is a valid `WINDOWPLACEMENT`, and its length is set.
        unsafe {
            if fullscreen {
                let mut place: WINDOWPLACEMENT = mem::zeroed();
                place.length = size_of_val(&place) as u32;
                GetWindowPlacement(window, &mut place);
                let style = GetWindowLongW(window, GWL_STYLE);
                self.windowed = Some((style, place));
                let frame = WS_OVERLAPPEDWINDOW | WS_MAXIMIZE;
                SetWindowLongW(window, GWL_STYLE, style & !frame as i32);
                let (pos, size) = corner_and_size(monitor_of(window).rcMonitor);
                put(window, pos, size, SWP_FRAMECHANGED);
            } else if let Some((style, place)) = self.windowed.take() {
                SetWindowLongW(window, GWL_STYLE, style & !WS_MAXIMIZE as i32);
                SetWindowPlacement(window, &place);
                let in_place = SWP_FRAMECHANGED | SWP_NOMOVE | SWP_NOSIZE;
                put(window, IVec2::ZERO, IVec2::ZERO, in_place);
            }
        }
    }

    /// minifb would hide it over the title bar too.
    fn show_cursor(&mut self, shown: bool) {
        self.listener.show_cursor(shown);
    }

    /// minifb misses it when Windows opens the window at another size than it asked for.
    fn size(&mut self) -> IVec2 {
        corner_and_size(rect_of(self.window, GetClientRect)).1
    }

    fn density(&self) -> f32 {
        self.density
    }
}

/// A program built with `windows_subsystem = "windows"` would otherwise just vanish.
pub(super) fn alert_if_no_terminal(title: &str, text: &str) {
    if io::stderr().as_raw_handle().is_null() {
        let [title, text] = [title, text].map(|it| Vec::from_iter(it.encode_utf16().chain([0])));
        // SAFETY: both strings end in NUL, and null asks for no owner.
        unsafe { MessageBoxW(ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR) };
    }
}

/// Windows puts each new window further down, even if part of it is then off the screen.
fn center(window: HWND) {
    let (corner, room) = corner_and_size(monitor_of(window).rcWork);
    let (_, size) = corner_and_size(rect_of(window, GetWindowRect));
    put(window, corner + (room - size).max(IVec2::ZERO) / 2, size, 0);
}

fn put(window: HWND, pos: IVec2, size: IVec2, flags: u32) {
    // SAFETY: the window is ours.
    unsafe { SetWindowPos(window, HWND_TOP, pos.x, pos.y, size.x, size.y, flags) };
}

fn monitor_of(window: HWND) -> MONITORINFO {
    // SAFETY: the window is ours, zero is a valid `MONITORINFO`, and its length is set.
    unsafe {
        let mut info: MONITORINFO = mem::zeroed();
        info.cbSize = size_of_val(&info) as u32;
        GetMonitorInfoW(
            MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST),
            &mut info,
        );
        info
    }
}

fn rect_of(window: HWND, get: unsafe extern "system" fn(HWND, *mut RECT) -> i32) -> RECT {
    // SAFETY: the window is ours, zero is a valid `RECT`, and `get` only fills it.
    unsafe {
        let mut rect = mem::zeroed();
        get(window, &mut rect);
        rect
    }
}

fn corner_and_size(rect: RECT) -> (IVec2, IVec2) {
    let corner = ivec2(rect.left, rect.top);
    (corner, ivec2(rect.right, rect.bottom) - corner)
}
