//! The mouse, its lock, and fingers.

use std::ffi::{c_int, c_uint, c_ulong};
use std::rc::Rc;

use x11_dl::xinput2::{self, XIDeviceEvent, XIEventMask, XInput2};
use x11_dl::xlib::{self, Window, XEvent, XGenericEventCookie};

use super::connection::Connection;
use crate::input::{Event, MouseAction, MouseButton, TouchAction, Touchscreen};
use crate::math::{IVec2, ivec2, vec2};

const TOUCHES: [(c_int, TouchAction); 3] = [
    (xinput2::XI_TouchBegin, TouchAction::Pressed),
    (xinput2::XI_TouchUpdate, TouchAction::Moved),
    (xinput2::XI_TouchEnd, TouchAction::Released),
];

pub(super) struct Pointer {
    connection: Rc<Connection>,
    window: Window,
    /// Where the next move starts.
    pos: IVec2,
    /// While the mouse is locked, where it will come back.
    home: Option<IVec2>,
    grabbed: bool,
    /// The request that moves the mouse, and where to, until an event shows that it has.
    warp: Option<(c_ulong, IVec2)>,
    touchscreen: Touchscreen,
}

impl Pointer {
    pub fn new(connection: Rc<Connection>, window: Window) -> Self {
        listen_for_touches(&connection, window);
        Self {
            connection,
            window,
            pos: IVec2::ZERO,
            home: None,
            grabbed: false,
            warp: None,
            touchscreen: Touchscreen::default(),
        }
    }

    pub fn take(&mut self, event: &XEvent, events: &mut Vec<Event>) {
        // Moves that the server had already made are from the old place, however late they come.
        let serial = xlib::XAnyEvent::from(event).serial;
        if let Some((_, to)) = self.warp.take_if(|(request, _)| serial >= *request) {
            self.pos = to;
        }
        match event.get_type() {
            kind @ (xlib::ButtonPress | xlib::ButtonRelease) => {
                let xlib::XButtonEvent { x, y, button, .. } = event.into();
                let action = mouse_action(button, kind == xlib::ButtonPress);
                events.extend(action.map(|action| Event::mouse(ivec2(x, y).as_vec2(), action)));
            }
            xlib::MotionNotify => {
                let xlib::XMotionEvent { x, y, .. } = event.into();
                events.extend(self.move_to(ivec2(x, y)));
            }
            xlib::EnterNotify if !self.grabbed => {
                let xlib::XCrossingEvent { x, y, .. } = event.into();
                events.extend(self.move_to(ivec2(x, y)));
            }
            xlib::GenericEvent => self.touch(event.into(), events),
            _ => {}
        }
    }

    fn move_to(&mut self, pos: IVec2) -> Option<Event> {
        let by = pos - std::mem::replace(&mut self.pos, pos);
        if self.grabbed {
            return Some(Event::MouseDelta(by.as_vec2()));
        }
        // Just after a lock has ended, the mouse is not home yet.
        let moved = Event::mouse(pos.as_vec2(), MouseAction::Moved);
        self.warp.is_none().then_some(moved)
    }

    fn touch(&mut self, mut cookie: XGenericEventCookie, events: &mut Vec<Event>) {
        let Connection { xlib: x, display } = &*self.connection;
        let Some(&(_, action)) = TOUCHES.iter().find(|(kind, _)| *kind == cookie.evtype) else {
            return;
        };
        // SAFETY: the display is open, and touches are the only such events that were asked for.
        let touch = unsafe {
            if (x.XGetEventData)(*display, &mut cookie) == xlib::False {
                return;
            }
            let touch = *cookie.data.cast::<XIDeviceEvent>();
            (x.XFreeEventData)(*display, &mut cookie);
            touch
        };
        let pos = vec2(touch.event_x as f32, touch.event_y as f32);
        events.extend(
            self.touchscreen
                .touch(touch.detail as u32, Some(pos), action),
        );
    }

    pub fn lock(&mut self, locked: bool) {
        let home = std::mem::replace(&mut self.home, locked.then_some(self.pos));
        if let Some(home) = home.filter(|_| std::mem::take(&mut self.grabbed)) {
            self.warp_to(home);
            // SAFETY: the display is open.
            unsafe {
                (self.connection.xlib.XUngrabPointer)(self.connection.display, xlib::CurrentTime)
            };
            self.connection.flush();
        }
    }

    /// Brings a locked mouse back to `middle`. It is not fenced in, which would cut a quick move
    /// short: wherever it is, it stays hidden and its clicks come here.
    pub fn hold(&mut self, middle: IVec2) {
        let Connection { xlib: x, display } = &*self.connection;
        if self.home.is_some() && !self.grabbed {
            let mask = xlib::ButtonPressMask | xlib::ButtonReleaseMask | xlib::PointerMotionMask;
            let (mask, mode, time) = (mask as c_uint, xlib::GrabModeAsync, xlib::CurrentTime);
            // SAFETY: the display is open. It fails while the window manager has the mouse.
            let answer = unsafe {
                (x.XGrabPointer)(
                    *display,
                    self.window,
                    xlib::False,
                    mask,
                    mode,
                    mode,
                    0,
                    0,
                    time,
                )
            };
            self.grabbed = answer == xlib::GrabSuccess;
            if self.grabbed {
                self.warp_to(middle);
            }
        } else if self.grabbed && self.pos != middle && self.warp.is_none() {
            self.warp_to(middle);
        }
    }

    fn warp_to(&mut self, to: IVec2) {
        let Connection { xlib: x, display } = &*self.connection;
        self.warp = Some((self.connection.next_request(), to));
        // SAFETY: the display is open.
        unsafe { (x.XWarpPointer)(*display, 0, self.window, 0, 0, 0, 0, to.x, to.y) };
        self.connection.flush();
    }
}

/// Where this cannot be done, the server makes the first finger a mouse.
fn listen_for_touches(connection: &Connection, window: Window) {
    let Ok(input) = XInput2::open() else { return };
    let mut bits = [0; 4];
    for (kind, _) in TOUCHES {
        xinput2::XISetMask(&mut bits, kind);
    }
    let mut mask = XIEventMask {
        deviceid: xinput2::XIAllMasterDevices,
        mask_len: bits.len() as c_int,
        mask: bits.as_mut_ptr(),
    };
    let (mut major, mut minor) = (2, 2);
    // SAFETY: the display is open, and the mask's length is that of its bits.
    unsafe {
        if (input.XIQueryVersion)(connection.display, &mut major, &mut minor) == 0 {
            (input.XISelectEvents)(connection.display, window, &mut mask, 1);
        }
    }
}

fn mouse_action(number: c_uint, down: bool) -> Option<MouseAction> {
    // Each notch of a wheel is a click of a button from 4 to 7.
    let notch = |x, y| down.then_some(MouseAction::Scrolled(vec2(x, y)));
    let button = match number {
        1 => MouseButton::Left,
        2 => MouseButton::Middle,
        3 => MouseButton::Right,
        4 => return notch(0.0, 1.0),
        5 => return notch(0.0, -1.0),
        6 => return notch(-1.0, 0.0),
        7 => return notch(1.0, 0.0),
        8 => MouseButton::Back,
        9 => MouseButton::Forward,
        _ => return None,
    };
    Some(if down {
        MouseAction::Pressed(button)
    } else {
        MouseAction::Released(button)
    })
}
