//! The mouse, a pen and fingers.

use wasm_bindgen::prelude::*;
use web_sys::PointerEvent;

use super::stage::Stage;
use crate::input::{Event, MouseAction, MouseButton, TouchAction, Touchscreen};
use crate::math::{Vec2, vec2};

#[wasm_bindgen]
extern "C" {
    /// What web-sys leaves out of a mouse event, or cuts to whole CSS pixels.
    type Precise;
    #[wasm_bindgen(method, getter = clientX)]
    fn x(this: &Precise) -> f64;
    #[wasm_bindgen(method, getter = clientY)]
    fn y(this: &Precise) -> f64;
    #[wasm_bindgen(method, getter = movementX)]
    fn moved_x(this: &Precise) -> f32;
    #[wasm_bindgen(method, getter = movementY)]
    fn moved_y(this: &Precise) -> f32;
    #[wasm_bindgen(method, getter = wheelDeltaX)]
    fn wheel_x(this: &Precise) -> f32;
    #[wasm_bindgen(method, getter = wheelDeltaY)]
    fn wheel_y(this: &Precise) -> f32;
}

/// One notch in `wheelDelta`. The standard `delta` has no fixed size for a notch.
const NOTCH: f32 = 120.0;

#[derive(Default)]
pub(super) struct Pointer {
    /// The buttons of the mouse or pen, as bits in the order of `MouseButton::ALL`.
    held: u16,
    pos: Vec2,
    touchscreen: Touchscreen,
    /// A finger on a game that is not being played. It is a tap unless the page scrolls.
    undecided: Option<i32>,
}

impl Pointer {
    /// Appends what a `pointerdown`, `pointermove`, `pointerup` or `pointercancel` means.
    pub fn translate(&mut self, event: &PointerEvent, stage: &mut Stage, events: &mut Vec<Event>) {
        let kind = event.type_();
        if kind == "pointerdown" {
            stage.field.clear();
        }
        if event.pointer_type() == "touch" {
            return self.touch(&kind, event, stage, events);
        }
        if kind == "pointerdown" {
            stage.engage();
            stage.capture(event.pointer_id());
        }
        // A cancelled pointer has no position.
        if kind != "pointercancel" {
            self.move_to(event, stage, events);
        }
        // A drag that began elsewhere on the page is no press.
        if self.held != 0 || kind == "pointerdown" {
            // A second button of a mouse comes as a move, so the set is compared each time.
            self.hold(event.buttons(), events);
        }
    }

    fn touch(
        &mut self,
        kind: &str,
        event: &PointerEvent,
        stage: &mut Stage,
        events: &mut Vec<Event>,
    ) {
        let id = event.pointer_id();
        let pos = (kind != "pointercancel").then(|| position(event, stage));
        let mut send = |action| events.extend(self.touchscreen.touch(id as u32, pos, action));
        match kind {
            "pointerdown" if stage.is_engaged() => send(TouchAction::Pressed),
            "pointerdown" => self.undecided = Some(id),
            "pointermove" => send(TouchAction::Moved),
            "pointerup" => {
                if self.undecided.take_if(|first| *first == id).is_some() {
                    send(TouchAction::Pressed);
                }
                send(TouchAction::Released);
                // An iPhone opens its keyboard only during this event.
                stage.engage();
            }
            _ => send(TouchAction::Released),
        }
    }

    /// Lifts every finger. A phone that changes apps may never say that they have lifted.
    pub fn cancel(&mut self, events: &mut Vec<Event>) {
        events.extend(self.touchscreen.cancel());
    }

    pub fn scroll(&mut self, event: &web_sys::MouseEvent, stage: &Stage, events: &mut Vec<Event>) {
        // With Ctrl the wheel zooms the page, and so does a pinch.
        if !event.ctrl_key() && stage.is_engaged() {
            event.prevent_default();
            let wheel: &Precise = event.unchecked_ref();
            let notches = vec2(0.0 - wheel.wheel_x(), wheel.wheel_y()) / NOTCH;
            self.move_to(event, stage, events);
            events.push(Event::mouse(self.pos, MouseAction::Scrolled(notches)));
        }
    }

    fn move_to(&mut self, event: &web_sys::MouseEvent, stage: &Stage, events: &mut Vec<Event>) {
        if stage.holds_the_mouse() {
            let event: &Precise = event.unchecked_ref();
            let moved = vec2(event.moved_x(), event.moved_y()) / stage.unit();
            events.extend((moved != Vec2::ZERO).then_some(Event::MouseDelta(moved)));
        } else {
            self.pos = position(event, stage);
            events.push(Event::mouse(self.pos, MouseAction::Moved));
        }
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

fn position(event: &web_sys::MouseEvent, stage: &Stage) -> Vec2 {
    let event: &Precise = event.unchecked_ref();
    stage.to_canvas(event.x(), event.y())
}
