//! The mouse.

use std::mem;

use anyhow::Result;
use wayland_client::protocol::wl_pointer::{self, Axis, ButtonState, WlPointer};
use wayland_client::protocol::wl_shm::WlShm;
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, WEnum};
use wayland_cursor::CursorTheme;

use crate::input::{Event, MouseAction, MouseButton};
use crate::math::{Vec2, vec2};

/// The distance that libinput reports for one notch of a wheel.
const NOTCH: f32 = 15.0;
/// Linux's `BTN_LEFT`, and the buttons from there on.
const FIRST_BUTTON: u32 = 0x110;
const BUTTONS: [MouseButton; 5] = {
    use MouseButton::*;
    [Left, Right, Middle, Back, Forward]
};

pub(super) struct Pointer {
    pub device: Option<WlPointer>,
    pos: Vec2,
    /// The serial of the last entry into the window, which a change of cursor must quote.
    entry: u32,
    /// Whether the distance that comes next has been reported already, in notches.
    notched: bool,
    shown: bool,
    arrow: WlSurface,
    tip: (u32, u32),
    /// It owns the arrow's pixels.
    _theme: CursorTheme,
}

impl Pointer {
    pub fn new(connection: &Connection, arrow: WlSurface, shm: WlShm) -> Result<Self> {
        let mut theme = CursorTheme::load_or(connection, shm, "default", 24)?;
        let mut tip = (0, 0);
        if let Some(frames) = theme.get_cursor("left_ptr") {
            tip = frames[0].hotspot();
            arrow.attach(Some(&frames[0]), 0, 0);
            arrow.commit();
        }
        Ok(Self {
            device: None,
            pos: Vec2::ZERO,
            entry: 0,
            notched: false,
            shown: true,
            arrow,
            tip,
            _theme: theme,
        })
    }

    pub fn show_cursor(&mut self, shown: bool) {
        self.shown = shown;
        self.set_cursor();
    }

    /// minifb sets a cursor of its own at each entry and click. That one has the wrong size and
    /// tip, and would not hide until the next click, so this follows it each time.
    fn set_cursor(&self) {
        if let Some(device) = &self.device {
            let (x, y) = (self.tip.0 as i32, self.tip.1 as i32);
            device.set_cursor(self.entry, self.shown.then_some(&self.arrow), x, y);
        }
    }

    pub fn translate(&mut self, event: wl_pointer::Event) -> Option<Event> {
        use wl_pointer::Event::*;
        let action = match event {
            Enter {
                serial,
                surface_x,
                surface_y,
                ..
            } => {
                (self.entry, self.pos) = (serial, vec2(surface_x as f32, surface_y as f32));
                self.set_cursor();
                MouseAction::Moved
            }
            Motion {
                surface_x,
                surface_y,
                ..
            } => {
                self.pos = vec2(surface_x as f32, surface_y as f32);
                MouseAction::Moved
            }
            Button { button, state, .. } => {
                self.set_cursor();
                let button = *BUTTONS.get(button.checked_sub(FIRST_BUTTON)? as usize)?;
                let down = state == WEnum::Value(ButtonState::Pressed);
                return Some(Event::button(button.into(), down, self.pos));
            }
            AxisDiscrete { axis, discrete } => {
                self.notched = true;
                scrolled(axis, discrete as f32)
            }
            Axis { axis, value, .. } if !mem::take(&mut self.notched) => {
                scrolled(axis, value as f32 / NOTCH)
            }
            _ => return None,
        };
        Some(Event::mouse(self.pos, action))
    }
}

/// Wayland counts down as positive.
fn scrolled(axis: WEnum<Axis>, notches: f32) -> MouseAction {
    MouseAction::Scrolled(match axis {
        WEnum::Value(Axis::HorizontalScroll) => vec2(notches, 0.0),
        _ => vec2(0.0, -notches),
    })
}
