//! Turns AppKit's events into ours.

use objc2::rc::Retained;
use objc2_app_kit::{NSEvent, NSEventMask, NSEventModifierFlags, NSEventType, NSView};

use crate::input::{Event, Key, Modifiers, MouseAction, MouseButton};
use crate::math::{Vec2, vec2};
use crate::platform::desktop::keys;

pub(super) const BUTTONS: NSEventMask = NSEventMask::LeftMouseDown
    .union(NSEventMask::LeftMouseUp)
    .union(NSEventMask::RightMouseDown)
    .union(NSEventMask::RightMouseUp)
    .union(NSEventMask::OtherMouseDown)
    .union(NSEventMask::OtherMouseUp);

/// The buttons by AppKit's numbers.
const NUMBERED: [MouseButton; 5] = {
    use MouseButton::*;
    [Left, Right, Middle, Back, Forward]
};

/// The points of a trackpad's scroll that count as one notch of a wheel.
const NOTCH: f32 = 30.0;

pub(super) struct Input {
    pub events: Vec<Event>,
    view: Retained<NSView>,
    pos: Vec2,
    /// A bit for each button that was reported down, by its number.
    held: usize,
}

impl Input {
    pub fn new(view: Retained<NSView>) -> Self {
        Self {
            events: Vec::new(),
            view,
            pos: Vec2::ZERO,
            held: 0,
        }
    }

    pub fn drain_into(&mut self, events: &mut Vec<Event>) {
        // When a press starts a resize, AppKit keeps the release from monitors.
        let lost = self.held & !NSEvent::pressedMouseButtons();
        for number in (0..NUMBERED.len()).filter(|number| lost >> number & 1 == 1) {
            self.button(number, false);
        }
        events.append(&mut self.events);
    }

    pub fn take(&mut self, event: &NSEvent) {
        // Such as the About panel's.
        if self.view.window().map(|window| window.windowNumber()) != Some(event.windowNumber()) {
            return;
        }
        match event.r#type() {
            NSEventType::KeyDown => {
                self.key(event, true);
                self.text(event);
            }
            NSEventType::KeyUp => self.key(event, false),
            NSEventType::FlagsChanged => self.modifier(event),
            NSEventType::LeftMouseDown
            | NSEventType::RightMouseDown
            | NSEventType::OtherMouseDown => self.press(event),
            NSEventType::LeftMouseUp | NSEventType::RightMouseUp | NSEventType::OtherMouseUp => {
                self.locate(event);
                self.button(event.buttonNumber() as usize, false);
            }
            NSEventType::MouseMoved
            | NSEventType::LeftMouseDragged
            | NSEventType::RightMouseDragged
            | NSEventType::OtherMouseDragged => self.motion(event),
            NSEventType::ScrollWheel => self.scroll(event),
            _ => {}
        }
    }

    /// Takes the mouse's position from `event`, and tells whether it is over the picture.
    fn locate(&mut self, event: &NSEvent) -> bool {
        let point = self
            .view
            .convertPoint_fromView(event.locationInWindow(), None);
        let size = self.view.bounds().size;
        // AppKit's y runs up.
        self.pos = vec2(point.x as f32, (size.height - point.y) as f32);
        let size = vec2(size.width as f32, size.height as f32);
        self.pos.min_element() >= 0.0 && self.pos.cmplt(size).all()
    }

    fn press(&mut self, event: &NSEvent) {
        // The title bar's clicks come here too.
        if self.locate(event) {
            self.button(event.buttonNumber() as usize, true);
        }
    }

    fn motion(&mut self, event: &NSEvent) {
        if self.locate(event) || self.held != 0 {
            self.events.push(Event::mouse(self.pos, MouseAction::Moved));
        }
    }

    fn button(&mut self, number: usize, down: bool) {
        if let Some(&button) = NUMBERED.get(number) {
            self.held = self.held & !(1 << number) | usize::from(down) << number;
            self.events
                .push(Event::button(button.into(), down, self.pos));
        }
    }

    fn scroll(&mut self, event: &NSEvent) {
        self.locate(event);
        let by = vec2(
            -event.scrollingDeltaX() as f32,
            event.scrollingDeltaY() as f32,
        );
        // A wheel sends one event a notch, with a distance that grows with its speed.
        let notches = if event.hasPreciseScrollingDeltas() {
            by / NOTCH
        } else {
            by.normalize_or_zero()
        };
        if notches != Vec2::ZERO {
            self.events
                .push(Event::mouse(self.pos, MouseAction::Scrolled(notches)));
        }
    }

    fn key(&mut self, event: &NSEvent, down: bool) {
        let key = keys::mac(event.keyCode().into());
        self.events
            .extend(key.map(|key| Event::keyboard(key, down, modifiers(event))));
    }

    fn modifier(&mut self, event: &NSEvent) {
        // The `NX_DEVICE` masks of `IOLLEvent.h` tell the left key from the right.
        let mask = match keys::mac(event.keyCode().into()) {
            Some(Key::LeftCtrl) => 0x1,
            Some(Key::LeftShift) => 0x2,
            Some(Key::RightShift) => 0x4,
            Some(Key::LeftMeta) => 0x8,
            Some(Key::RightMeta) => 0x10,
            Some(Key::LeftAlt) => 0x20,
            Some(Key::RightAlt) => 0x40,
            Some(Key::RightCtrl) => 0x2000,
            // Only its light is reported, so each change is a tap.
            Some(Key::CapsLock) => {
                self.key(event, true);
                0
            }
            _ => return,
        };
        self.key(event, event.modifierFlags().0 & mask != 0);
    }

    fn text(&mut self, event: &NSEvent) {
        // With these a key is a command. Option is how a Mac types more characters.
        let Modifiers { ctrl, meta, .. } = modifiers(event);
        if let Some(typed) = event.characters().filter(|_| !ctrl && !meta) {
            // AppKit spells arrows and function keys with these.
            let is_text = |ch: &char| !('\u{F700}'..='\u{F8FE}').contains(ch);
            let typed = typed.to_string();
            self.events
                .extend(typed.chars().filter(is_text).map(Event::Text));
        }
    }
}

fn modifiers(event: &NSEvent) -> Modifiers {
    let flags = event.modifierFlags();
    Modifiers {
        shift: flags.contains(NSEventModifierFlags::Shift),
        ctrl: flags.contains(NSEventModifierFlags::Control),
        alt: flags.contains(NSEventModifierFlags::Option),
        meta: flags.contains(NSEventModifierFlags::Command),
    }
}
