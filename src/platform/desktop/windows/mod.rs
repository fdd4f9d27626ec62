//! Windows.
//!
//! minifb loses quick clicks and wheel turns, splits characters in two, and swallows Alt-F4. So a
//! window procedure of our own reads each message before minifb's does.

mod lock;
mod messages;

use std::os::windows::io::AsRawHandle;
use std::{io, mem, ptr};

use anyhow::Result;
use winapi::shared::windef::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, HICON, HWND, POINT, RECT,
};
use winapi::um::imm::*;
use winapi::um::winuser::*;

use self::lock::Lock;
use self::messages::Listener;
use crate::input::Event;
use crate::math::{IVec2, Rect, ivec2};
use crate::platform::desktop::backend::{Backend, Icon, Visibility, create, first_size};
use crate::runtime::Settings;

// winapi links the library but lacks this call.
unsafe extern "system" {
    fn ImmAssociateContextEx(window: HWND, context: HIMC, flags: u32) -> i32;
}
const IACE_DEFAULT: u32 = 0x10;

/// The fields are dropped in this order, so that the listener still has its window.
struct Windows {
    listener: Listener,
    minifb: minifb::Window,
    window: HWND,
    lock: Option<Lock>,
    icon: Option<OwnedIcon>,
    /// The style and place to go back to after fullscreen.
    windowed: Option<(i32, WINDOWPLACEMENT)>,
}

struct OwnedIcon(HICON);

impl Drop for OwnedIcon {
    fn drop(&mut self) {
        // SAFETY: it is ours, and its window has gone.
        unsafe { DestroyIcon(self.0) };
    }
}

pub(super) fn open(settings: &Settings, _name: &str) -> Result<Box<dyn Backend>> {
    // SAFETY: these take no pointers. Without the first, Windows enlarges the window and blurs it.
    let (density, room) = unsafe {
        SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
        let room = [SM_CXFULLSCREEN, SM_CYFULLSCREEN].map(|side| GetSystemMetrics(side));
        // That is the inside of a maximised window, whose frame is off the screen.
        let frame = 2 * GetSystemMetrics(SM_CXSIZEFRAME);
        (GetDpiForSystem() as f32 / 96.0, IVec2::from(room) - frame)
    };
    let size = first_size(settings, density, room);
    let minifb = create(&settings.title, size, settings.resizable)?;
    let window = minifb.get_window_handle().cast();
    center(window);
    let mut windows = Windows {
        listener: Listener::attach(window),
        minifb,
        window,
        lock: None,
        icon: None,
        windowed: None,
    };
    windows.take_text(None);
    Ok(Box::new(windows))
}

impl Backend for Windows {
    fn minifb(&mut self) -> &mut minifb::Window {
        &mut self.minifb
    }

    fn poll(&mut self, events: &mut Vec<Event>) -> Result<()> {
        self.minifb.update();
        self.listener.drain_into(events);
        events.extend(
            self.lock
                .as_mut()
                .map(|lock| Event::MouseDelta(lock.take_move().as_vec2())),
        );
        Ok(())
    }

    /// minifb repaints a damaged window by itself.
    fn visibility(&mut self) -> Visibility {
        // SAFETY: the window is ours.
        match unsafe { IsIconic(self.window) } {
            0 => Visibility::Intact,
            _ => Visibility::Hidden,
        }
    }

    fn set_icon(&mut self, Icon { side, pixels }: &Icon) {
        let (mask, side) = (vec![0; side * side / 8], *side as i32);
        // SAFETY: the window is ours, and the mask and pixels are of this size.
        unsafe {
            let colors = pixels.as_ptr().cast();
            let icon = CreateIcon(ptr::null_mut(), side, side, 1, 32, mask.as_ptr(), colors);
            for kind in [ICON_SMALL, ICON_BIG] {
                SendMessageW(self.window, WM_SETICON, kind as usize, icon as isize);
            }
            self.icon = Some(OwnedIcon(icon));
        }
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
        // SAFETY: the window is ours.
        unsafe { GetDpiForWindow(self.window) as f32 / 96.0 }
    }

    fn lock_mouse(&mut self, locked: bool) {
        self.lock = locked.then(|| Lock::new(self.window));
    }

    fn take_text(&mut self, area: Option<Rect>) {
        let flags = area.map_or(0, |_| IACE_DEFAULT);
        // SAFETY: the window is ours, null is no context, and zero is a valid `RECT`.
        unsafe {
            ImmAssociateContextEx(self.window, ptr::null_mut(), flags);
            let Some(area) = area else { return };
            // Windows shows the unfinished text there, and the candidates below it.
            let mut place = COMPOSITIONFORM {
                dwStyle: CFS_POINT,
                ptCurrentPos: POINT {
                    x: area.pos.x as i32,
                    y: area.max().y as i32,
                },
                rcArea: mem::zeroed(),
            };
            let context = ImmGetContext(self.window);
            ImmSetCompositionWindow(context, &mut place);
            ImmReleaseContext(self.window, context);
        }
    }

    fn copy(&mut self, text: &str) {
        if let Err(error) = clipboard_win::set_clipboard_string(text) {
            eprintln!("onframe: cannot copy: {error}");
        }
    }

    fn paste(&mut self) -> Option<String> {
        clipboard_win::get_clipboard_string().ok()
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
