//! Keys, text and focus.

use std::ffi::c_uint;
use std::rc::Rc;

use anyhow::{Context, Result};
use x11_dl::xlib::{self, Window, XEvent, XKeyEvent};

use super::connection::Connection;
use super::text::{self, InputMethod};
use crate::input::{Event, Key, Modifiers};
use crate::math::IVec2;
use crate::platform::desktop::keys;

pub(super) struct Keyboard {
    connection: Rc<Connection>,
    window: Window,
    keys: [Option<Key>; 256],
    /// When each code last came up.
    released: [xlib::Time; 256],
    focused: bool,
    /// Xlib's own method, which knows the layout and its dead keys.
    layout: InputMethod,
    /// The user's, such as fcitx. It is not started until the program takes text.
    users: Option<InputMethod>,
    /// While the program takes text, where the candidates go.
    spot: Option<IVec2>,
}

impl Keyboard {
    pub fn new(connection: Rc<Connection>, window: Window) -> Result<Self> {
        let layout = InputMethod::open(&connection, window, c"@im=none")
            .context("Xlib has no input method; on Debian or Ubuntu, install libx11-data")?;
        layout.set_focus(true);
        Ok(Self {
            keys: read_keys(&connection),
            connection,
            window,
            released: [0; 256],
            focused: true,
            layout,
            users: None,
            spot: None,
        })
    }

    pub fn take_text(&mut self, spot: Option<IVec2>) {
        if std::mem::replace(&mut self.spot, spot).is_some() != spot.is_some() {
            self.choose_method();
        }
        if let Some((method, spot)) = self.users.as_ref().zip(spot) {
            method.set_spot(spot);
        }
    }

    /// The user's input method, if it is the one that gets the keys.
    fn active(&self) -> Option<&InputMethod> {
        self.spot.and(self.users.as_ref())
    }

    /// Gives the focus to one of the two methods.
    fn choose_method(&mut self) {
        if self.users.is_none() && self.spot.is_some() && text::is_configured() {
            self.users = InputMethod::open(&self.connection, self.window, c"");
        }
        if let Some(method) = &self.users {
            if self.spot.is_none() {
                method.drop_unfinished_text();
            }
            method.set_focus(self.focused && self.spot.is_some());
        }
        self.layout
            .set_focus(self.focused && self.active().is_none());
    }

    /// Every event must come here, since an input method talks through them.
    pub fn take(&mut self, event: &XEvent, events: &mut Vec<Event>) {
        let mut filtered = *event;
        // SAFETY: the event came from this connection.
        let taken = unsafe { (self.connection.xlib.XFilterEvent)(&mut filtered, 0) } != xlib::False;
        if self.users.take_if(|method| method.has_ended()).is_some() {
            self.layout.set_focus(self.focused);
        }
        match event.get_type() {
            xlib::KeyPress => self.press(event.into(), (!taken).then(|| filtered.into()), events),
            // An input method may keep a release whose press it let through.
            xlib::KeyRelease => {
                let release = XKeyEvent::from(event);
                self.released[release.keycode as usize % 256] = release.time;
                events.extend(self.key(release, false));
            }
            // A grab, as in Alt-Tab, counts as losing focus: the releases go elsewhere during it.
            kind @ (xlib::FocusIn | xlib::FocusOut) => {
                self.focused = kind == xlib::FocusIn;
                self.choose_method();
                events.push(Event::Focus(self.focused));
            }
            // SAFETY: it is such an event.
            xlib::MappingNotify => unsafe {
                (self.connection.xlib.XRefreshKeyboardMapping)(&mut event.into());
                self.keys = read_keys(&self.connection);
            },
            _ => {}
        }
    }

    /// `passed` is the press as the input method let it through, if it did.
    fn press(&mut self, press: XKeyEvent, passed: Option<XKeyEvent>, events: &mut Vec<Event>) {
        // The user's method takes every press, and later sends back those that it has no use for.
        // Xlib's takes only dead keys, which are keys all the same.
        let code = press.keycode as usize % 256;
        let was_sent_back = self.active().is_some() && passed.is_some();
        if self.active().is_none() || was_sent_back {
            events.extend(self.key(press, true));
        }
        // Xlib spells Ctrl-1 and Alt-F as "1" and "f", but those are commands. AltGr is Mod5.
        // Composed text comes as a press of no key.
        let Modifiers {
            ctrl, alt, meta, ..
        } = modifiers(press.state);
        let is_text = code == 0 || !(ctrl || alt || meta);
        if let Some(passed) = passed {
            let typed = self.active().unwrap_or(&self.layout).typed(passed);
            let typed = typed.chars().filter(|ch| is_text || ch.is_control());
            events.extend(typed.map(Event::Text));
        }
        // By then the key may be up again.
        if was_sent_back && self.released[code].wrapping_sub(press.time) < 10_000 {
            events.extend(self.key(press, false));
        }
    }

    fn key(&self, event: XKeyEvent, down: bool) -> Option<Event> {
        let key = self.keys[event.keycode as usize % 256]?;
        Some(Event::keyboard(key, down, modifiers(event.state)))
    }
}

/// The key of each code. Codes differ between servers, but XKB's names for the positions do not.
fn read_keys(connection: &Connection) -> [Option<Key>; 256] {
    const CORE_KEYBOARD: c_uint = 0x100;
    const KEY_NAMES: c_uint = 1 << 9;
    let Connection { xlib: x, display } = connection;
    let mut keys = [None; 256];
    // SAFETY: the display is open, each pointer is checked, and there is a name for each code.
    unsafe {
        let map = (x.XkbGetMap)(*display, 0, CORE_KEYBOARD);
        if !map.is_null() && (x.XkbGetNames)(*display, KEY_NAMES, map) == 0 {
            let names = (*map).names.as_ref().filter(|names| !names.keys.is_null());
            let [least, most] = [(*map).min_key_code, (*map).max_key_code].map(usize::from);
            for (code, key) in keys.iter_mut().enumerate().take(most + 1).skip(least) {
                let name = names.map(|names| (*names.keys.add(code)).name.map(|ch| ch as u8));
                *key = name.and_then(keys::xkb);
            }
        }
        (x.XkbFreeKeyboard)(map, 0, xlib::True);
    }
    if keys.contains(&Some(Key::Space)) {
        return keys;
    }
    // A server with no names most likely passes on Linux's codes.
    std::array::from_fn(|code| keys::linux((code as u32).checked_sub(8)?))
}

fn modifiers(state: c_uint) -> Modifiers {
    Modifiers {
        shift: state & xlib::ShiftMask != 0,
        ctrl: state & xlib::ControlMask != 0,
        alt: state & xlib::Mod1Mask != 0,
        meta: state & xlib::Mod4Mask != 0,
    }
}
