//! Keeps the game's idea of the devices true through pauses, rewinds and replays.

use std::mem;

use crate::input::{Devices, Event, MouseAction, MouseButton};
use crate::math::Vec2;
use crate::ui::Ui;

/// Past this many held-back events, only what they add up to is told.
const MOST_HELD_BACK: usize = 2_000;

pub(crate) struct Router {
    /// The devices as they are, and as the engine has been told. They part while the game runs
    /// backwards or catches up, and the next live frame makes up the difference.
    pub real: Devices,
    pub sent: Devices,
    /// What happened during a pause, for the next frame that runs.
    held_back: Vec<Event>,
    /// A press has landed on a widget during a pause, and is still held.
    on_widget: bool,
    scratch: Vec<Event>,
}

impl Router {
    pub fn new(window: Vec2) -> Self {
        Self {
            real: Devices::new(window),
            sent: Devices::new(window),
            held_back: Vec::new(),
            on_widget: false,
            scratch: Vec::new(),
        }
    }

    /// Fills `batch` with what a live frame would get: whatever it has missed, and then `events`.
    pub fn route(&mut self, events: impl Iterator<Item = Event>, batch: &mut Vec<Event>) {
        batch.clear();
        batch.append(&mut self.held_back);
        if batch.is_empty() && self.sent != self.real {
            self.sent.changes_to(&self.real, batch);
        }
        let missed = batch.len();
        batch.extend(events);
        self.real.follow(&batch[missed..], &mut self.scratch);
    }

    pub fn note_sent(&mut self, events: &[Event]) {
        self.sent.follow(events, &mut self.scratch);
    }

    /// Counts all that has happened as told.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn drop_backlog(&mut self) {
        self.held_back.clear();
        self.sent = self.real;
    }

    /// Takes note of events that the game is not to see.
    pub fn skip(&mut self, events: &[Event]) {
        self.real.follow(events, &mut self.scratch);
    }

    /// Holds back the events of a paused frame, but for those that work a widget, which it returns.
    pub fn pause(&mut self, events: &[Event], ui: &Ui) -> Vec<Event> {
        // A drag may have ended after the last pause did.
        self.on_widget &= self.sent.holds(MouseButton::Left);
        let (for_ui, rest): (Vec<_>, Vec<_>) = events.iter().partition(|&&event| {
            let Event::Mouse(mouse) = event else {
                return false;
            };
            match mouse.action {
                MouseAction::Pressed(MouseButton::Left) => {
                    self.on_widget = ui.clone().filter(event, &self.sent) != Some(event);
                    self.on_widget
                }
                MouseAction::Released(MouseButton::Left) => mem::take(&mut self.on_widget),
                action => self.on_widget && action == MouseAction::Moved,
            }
        });
        self.hold_back(&rest);
        for_ui
    }

    pub fn hold_back(&mut self, events: &[Event]) {
        let is_move = |event: &Event| matches!(event, Event::Mouse(mouse) if mouse.action == MouseAction::Moved);
        for event in events {
            self.held_back
                .pop_if(|last| is_move(last) && is_move(event));
            self.held_back.push(*event);
        }
        if self.held_back.len() > MOST_HELD_BACK {
            self.held_back.clear();
        }
    }
}
