//! Keys, text and focus. On Wayland a program repeats a held key by itself.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use anyhow::Result;
use wayland_client::WEnum;
use wayland_client::protocol::wl_keyboard::{self, KeyState, WlKeyboard};

use super::xkb::Layout;
use crate::input::Event;
use crate::platform::desktop::keys;

pub(super) struct Keyboard {
    pub device: Option<WlKeyboard>,
    /// That of the last key event, which a copy must quote.
    pub serial: u32,
    layout: Layout,
    /// The wait before the first repeat, and between the others. `None` if the user wants none.
    pace: Option<(Duration, Duration)>,
    /// The key that repeats, and when it next does.
    repeating: Option<(u32, Instant)>,
}

impl Keyboard {
    pub fn new() -> Result<Self> {
        Ok(Self {
            device: None,
            serial: 0,
            layout: Layout::new()?,
            pace: None,
            repeating: None,
        })
    }

    /// Repeats once at most, so that a stall does not end in a burst.
    pub fn repeat(&mut self, events: &mut Vec<Event>) {
        let now = Instant::now();
        if let (Some((code, due)), Some((_, between))) = (self.repeating, self.pace)
            && due <= now
        {
            self.repeating = Some((code, now.max(due + between)));
            self.report(code, true, events);
        }
    }

    fn report(&mut self, code: u32, down: bool, events: &mut Vec<Event>) {
        let held = self.layout.modifiers();
        events.extend(keys::linux(code).map(|key| Event::keyboard(key, down, held)));
        // With these a key is a command. AltGr is not among them.
        if down && !(held.ctrl || held.alt || held.meta) {
            self.layout.append_typed(code, events);
        } else if down {
            events.extend(self.layout.control_character(code).map(Event::Text));
        }
    }

    pub fn take(&mut self, event: wl_keyboard::Event, events: &mut Vec<Event>) {
        use wl_keyboard::Event::*;
        match event {
            Keymap { fd, size, .. } => {
                let mut text = vec![0; size as usize];
                // Other programs may share the file's position, so it must not be used.
                if File::from(fd).read_exact_at(&mut text, 0).is_ok() {
                    self.layout.load(text);
                }
            }
            Enter { .. } => events.push(Event::Focus(true)),
            Leave { .. } => {
                self.repeating = None;
                events.push(Event::Focus(false));
            }
            Key {
                key, state, serial, ..
            } => {
                self.serial = serial;
                let down = state == WEnum::Value(KeyState::Pressed);
                self.report(key, down, events);
                if !down {
                    self.repeating.take_if(|(code, _)| *code == key);
                } else if self.layout.repeats(key) {
                    self.repeating = self.pace.map(|(first, _)| (key, Instant::now() + first));
                }
            }
            Modifiers {
                mods_depressed,
                mods_latched,
                mods_locked,
                group,
                ..
            } => {
                self.layout
                    .set_state([mods_depressed, mods_latched, mods_locked], group);
            }
            RepeatInfo { rate, delay } => {
                let first = Duration::from_millis(delay.max(0) as u64);
                self.pace = (rate > 0).then(|| (first, Duration::from_secs(1) / rate as u32));
            }
            _ => {}
        }
    }
}
