//! The function keys that drive the dev tools, and what they have switched on.

use std::time::Duration;

use crate::hint;
use crate::input::{Devices, Event, Key, KeyAction, Keyboard};
use crate::math::Vec2;
use crate::runtime::{Ctx, Settings, period};
use crate::ui::Ui;

const OVERLAY: Key = Key::F1;
const PAUSE: Key = Key::F2;
const STEP: Key = Key::F3;
const SLOW: Key = Key::F4;
pub(crate) const AFRESH: Key = Key::F5;
const SCREENSHOT: Key = Key::F6;
const GIF: Key = Key::F7;
const REWIND: Key = Key::F8;

pub(crate) struct Controls {
    pub enabled: bool,
    /// Live coding, whose window keeps one more key.
    pub live: bool,
    /// `None` if time cannot run backwards.
    pub rewind_key: Option<Key>,
    pressed_any: bool,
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
            live: false,
            rewind_key: (settings.rewind_key)
                .or((enabled && settings.rewind > 0).then_some(REWIND)),
            pressed_any: false,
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

    /// The keys that never reach the program, with their uses.
    pub fn list(&self) -> impl Iterator<Item = (Key, &'static str)> {
        let keys = [
            (self.enabled, OVERLAY, "overlay"),
            (self.enabled, PAUSE, "pause"),
            (self.enabled, STEP, "step"),
            (self.enabled, SLOW, "slow"),
            (self.enabled && self.live, AFRESH, "start afresh"),
            (self.enabled, SCREENSHOT, "screenshot"),
            (self.enabled, GIF, "GIF"),
        ];
        let keys = keys.into_iter().filter(|(taken, ..)| *taken);
        (keys.map(|(_, key, name)| (key, name))).chain(self.rewind_key.map(|key| (key, "rewind")))
    }

    pub fn owns(&self, event: Event) -> bool {
        matches!(event, Event::Keyboard(keyboard) if self.list().any(|(key, _)| key == keyboard.key))
    }

    /// Says so if the program wants a key that it will never get.
    pub fn mention_clash(&self, ctx: &Ctx) {
        let asked = ctx.asked.buttons();
        let taken = self.list().map(|(key, _)| key);
        let mut taken = taken.filter(|&key| key == REWIND || Some(key) != self.rewind_key);
        // With a hook for every key, only a press shows that it may miss one.
        if taken.any(|key| asked.has(key)) || (ctx.hears_every_key && self.pressed_any) {
            hint::once(format_args!(
                "F1 to F8 go to the dev tools, and not to the game; \
                 `.dev_tools(false)` gives them back, as a shipped game has them"
            ));
        }
    }

    pub fn badges(&self) -> impl Iterator<Item = &'static str> {
        let badges = [
            (
                self.rewinding() && self.rewind_key == Some(REWIND) && self.enabled,
                "rewinding",
            ),
            (self.paused, "paused: F2 plays, F3 steps"),
            (self.slow, "quarter speed: F4"),
        ];
        (badges.into_iter()).filter_map(|(shown, badge)| shown.then_some(badge))
    }

    /// Acts on the events that are meant for the tools, and yields those for the game.
    pub fn filter(&mut self, events: &[Event], ui: &Ui) -> impl Iterator<Item = Event> {
        let quit_key = self.quit_key.filter(|&key| !ui.types(key));
        events.iter().flat_map(move |&event| {
            let quits = quit_key.is_some_and(|key| event.presses(key.into()));
            let kept = (!self.take(event)).then_some(event);
            kept.into_iter().chain(quits.then_some(Event::Quit))
        })
    }

    /// Acts on `event`, and tells whether it was meant for the tools alone.
    fn take(&mut self, event: Event) -> bool {
        if event == Event::Focus(false) {
            self.keys = Devices::new(Vec2::ONE);
        }
        let ours = self.owns(event);
        if ours && let Some(Event::Keyboard(Keyboard { key, action, .. })) = self.keys.accept(event)
        {
            match (key, action) {
                _ if Some(key) == self.rewind_key => return true,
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
            self.pressed_any = true;
        }
        ours
    }

    pub fn rewinding(&self) -> bool {
        self.rewind_key.is_some_and(|key| self.keys.holds(key))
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
