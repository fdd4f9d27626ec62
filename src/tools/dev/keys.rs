//! The function keys that drive the dev tools, and what they have switched on.

use std::time::Duration;

use crate::input::{Devices, Event, Key, KeyAction, Keyboard};
use crate::math::Vec2;
use crate::runtime::{Settings, period};

pub(crate) const OVERLAY: Key = Key::F1;
pub(crate) const PAUSE: Key = Key::F2;
pub(crate) const STEP: Key = Key::F3;
pub(crate) const SLOW: Key = Key::F4;
pub(crate) const SCREENSHOT: Key = Key::F6;
pub(crate) const GIF: Key = Key::F7;
pub(crate) const REWIND: Key = Key::F8;

pub(crate) struct Controls {
    pub enabled: bool,
    pub can_rewind: bool,
    tick: Duration,
    quit_key: Option<Key>,
    keys: Devices,
    pub overlay: bool,
    pub paused: bool,
    pub slow: bool,
    steps: u32,
    pub wants_screenshot: bool,
    pub wants_gif_toggled: bool,
}

impl Controls {
    pub fn new(enabled: bool, settings: &Settings) -> Self {
        Self {
            enabled,
            can_rewind: settings.rewind > 0,
            tick: period(settings.tick_rate),
            quit_key: settings.quit_key,
            keys: Devices::new(Vec2::ONE),
            overlay: false,
            paused: false,
            slow: false,
            steps: 0,
            wants_screenshot: false,
            wants_gif_toggled: false,
        }
    }

    /// Acts on the events that are meant for the tools, and yields those for the game.
    pub fn filter(&mut self, events: &[Event]) -> impl Iterator<Item = Event> {
        events.iter().flat_map(|&event| {
            let quits = self.quit_key.is_some_and(|key| event.presses(key.into()));
            let kept = (!self.take(event)).then_some(event);
            kept.into_iter().chain(quits.then_some(Event::Quit))
        })
    }

    /// Acts on `event`, and tells whether it was meant for the tools alone.
    fn take(&mut self, event: Event) -> bool {
        let ours = match event {
            Event::Keyboard(Keyboard { key: REWIND, .. }) => self.can_rewind,
            Event::Keyboard(Keyboard {
                key: OVERLAY | PAUSE | STEP | SLOW | SCREENSHOT | GIF,
                ..
            }) => self.enabled,
            Event::Focus(false) => {
                self.keys = Devices::new(Vec2::ONE);
                false
            }
            _ => false,
        };
        if ours && let Some(Event::Keyboard(Keyboard { key, action, .. })) = self.keys.accept(event)
        {
            match (key, action) {
                (OVERLAY, KeyAction::Pressed) => self.overlay ^= true,
                (PAUSE, KeyAction::Pressed) => (self.paused, self.steps) = (!self.paused, 0),
                (STEP, KeyAction::Pressed) => (self.paused, self.steps) = (true, self.steps + 1),
                // Repeats can come faster than frames, and must not pile up.
                (STEP, KeyAction::Repeated) => {
                    (self.paused, self.steps) = (true, self.steps.max(1))
                }
                (SLOW, KeyAction::Pressed) => self.slow ^= true,
                (SCREENSHOT, KeyAction::Pressed) => self.wants_screenshot = true,
                (GIF, KeyAction::Pressed) => self.wants_gif_toggled = true,
                _ => {}
            }
        }
        ours
    }

    pub fn rewinding(&self) -> bool {
        self.keys.holds(REWIND)
    }

    pub fn slowed(&self, elapsed: Duration) -> Duration {
        if self.slow { elapsed / 4 } else { elapsed }
    }

    /// How much game time passes in a frame that took `elapsed`; `None` if the game stands still.
    pub fn game_time(&mut self, elapsed: Duration) -> Option<Duration> {
        if !self.paused {
            return Some(self.slowed(elapsed));
        }
        self.steps = self.steps.checked_sub(1)?;
        Some(self.tick)
    }
}
