//! Mouse, pen and touch, all as one mouse.

use wasm_bindgen::prelude::*;
use web_sys::PointerEvent;

use super::stage::Stage;
use crate::input::{Event, MouseAction, MouseButton};
use crate::math::{Vec2, vec2};

#[wasm_bindgen]
extern "C" {
    /// What web-sys leaves out of a mouse event, or cuts to whole CSS pixels.
    type Precise;
    #[wasm_bindgen(method, getter = clientX)]
    fn x(this: &Precise) -> f64;
    #[wasm_bindgen(method, getter = clientY)]
    fn y(this: &Precise) -> f64;
    #[wasm_bindgen(method, getter = wheelDeltaX)]
    fn wheel_x(this: &Precise) -> f32;
    #[wasm_bindgen(method, getter = wheelDeltaY)]
    fn wheel_y(this: &Precise) -> f32;
}

/// One notch in `wheelDelta`. The standard `delta` has no fixed size for a notch.
const NOTCH: f32 = 120.0;

#[derive(Default)]
pub(super) struct Pointer {
    /// The pointer that last went down. Overlapping taps all count if the newest finger wins.
    id: i32,
    /// Its buttons, as bits in the order of `MouseButton::ALL`.
    held: u16,
    pos: Vec2,
}

impl Pointer {
    /// Appends what a `pointerdown`, `pointermove`, `pointerup` or `pointercancel` means.
    pub fn translate(&mut self, event: &PointerEvent, stage: &Stage, events: &mut Vec<Event>) {
        let kind = event.type_();
        if kind == "pointerdown" {
            self.hold(0, events);
            self.id = event.pointer_id();
            stage.capture(self.id);
        }
        let ours = event.pointer_id() == self.id;
        let hovering = self.held == 0 && event.pointer_type() != "touch";
        // A cancelled pointer has no position.
        if (ours || hovering) && kind != "pointercancel" {
            self.move_to(event, stage, events);
        }
        // A drag that began elsewhere on the page is no press.
        if ours && (self.held != 0 || kind == "pointerdown") {
            // A second button of a mouse comes as a move, so the set is compared each time.
            self.hold(event.buttons(), events);
        }
    }

    pub fn scroll(&mut self, event: &web_sys::MouseEvent, stage: &Stage, events: &mut Vec<Event>) {
        // With Ctrl the wheel zooms the page, and so does a pinch. Without the focus, a reader is
        // only scrolling past.
        if !event.ctrl_key() && stage.has_focus() {
            event.prevent_default();
            let wheel: &Precise = event.unchecked_ref();
            let notches = vec2(0.0 - wheel.wheel_x(), wheel.wheel_y()) / NOTCH;
            self.move_to(event, stage, events);
            events.push(Event::mouse(self.pos, MouseAction::Scrolled(notches)));
        }
    }

    fn move_to(&mut self, event: &web_sys::MouseEvent, stage: &Stage, events: &mut Vec<Event>) {
        let event: &Precise = event.unchecked_ref();
        self.pos = stage.to_canvas(event.x(), event.y());
        events.push(Event::mouse(self.pos, MouseAction::Moved));
    }

    fn hold(&mut self, buttons: u16, events: &mut Vec<Event>) {
        let changed = std::mem::replace(&mut self.held, buttons) ^ buttons;
        for (bit, &button) in MouseButton::ALL.iter().enumerate() {
            if changed >> bit & 1 == 1 {
                let down = buttons >> bit & 1 == 1;
                events.push(Event::button(button.into(), down, self.pos));
            }
        }
    }
}
