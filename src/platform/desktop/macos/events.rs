//! Turns AppKit's events into ours.

use objc2::rc::Retained;
use objc2_app_kit::{NSEvent, NSEventMask, NSEventModifierFlags, NSEventType, NSView};
use objc2_foundation::NSPoint;

use super::text::TextView;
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

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    safe fn LMGetKbdType() -> u8;
    safe fn KBGetLayoutType(keyboard: i16) -> u32;
}

pub(super) struct Input {
    pub events: Vec<Event>,
    /// What the program was last told.
    pub focused: bool,
    pub locked: bool,
    text: Retained<TextView>,
    view: Retained<NSView>,
    pos: Vec2,
    /// A bit for each button that was reported down, by its number.
    held: usize,
}

impl Input {
    pub fn new(view: Retained<NSView>, text: Retained<TextView>) -> Self {
        Self {
            events: Vec::new(),
            focused: false,
            locked: false,
            text,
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
        // A candidate can be picked with the mouse.
        self.type_text(&self.text.take_typed());
        events.append(&mut self.events);
    }

    pub fn focus(&mut self, focused: bool) {
        if std::mem::replace(&mut self.focused, focused) != focused {
            self.events.push(Event::Focus(focused));
        }
    }

    /// Pixels for each point, on the screen that the window is on.
    pub fn density(&self) -> f32 {
        let window = self.view.window();
        window.map_or(1.0, |window| window.backingScaleFactor() as f32)
    }

    /// The pixel under a point of the window, and whether that is in the picture.
    pub fn pixel_at(&self, point: NSPoint) -> (Vec2, bool) {
        let point = self.view.convertPoint_fromView(point, None);
        let size = self.view.bounds().size;
        // AppKit's y runs up.
        let pos = vec2(point.x as f32, (size.height - point.y) as f32);
        let size = vec2(size.width as f32, size.height as f32);
        (
            pos * self.density(),
            pos.min_element() >= 0.0 && pos.cmplt(size).all(),
        )
    }

    pub fn take(&mut self, event: &NSEvent) {
        // Such as the About panel's.
        if self.view.window().map(|window| window.windowNumber()) != Some(event.windowNumber()) {
            return;
        }
        match event.r#type() {
            NSEventType::KeyDown => self.key_down(event),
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
        let inside;
        (self.pos, inside) = self.pixel_at(event.locationInWindow());
        inside
    }

    fn press(&mut self, event: &NSEvent) {
        // The title bar's clicks come here too.
        if self.locate(event) {
            self.button(event.buttonNumber() as usize, true);
        }
    }

    fn motion(&mut self, event: &NSEvent) {
        if self.locked {
            let by = vec2(event.deltaX() as f32, event.deltaY() as f32);
            self.events.push(Event::MouseDelta(by * self.density()));
        } else if self.locate(event) || self.held != 0 {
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
        let key = key_of(event);
        self.events
            .extend(key.map(|key| Event::keyboard(key, down, modifiers(event))));
    }

    fn modifier(&mut self, event: &NSEvent) {
        // The `NX_DEVICE` masks of `IOLLEvent.h` tell the left key from the right.
        let mask = match key_of(event) {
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

    fn key_down(&mut self, event: &NSEvent) {
        // With these a key is a command. Option is how a Mac types more characters.
        let Modifiers { ctrl, meta, .. } = modifiers(event);
        if ctrl || meta {
            self.key(event, true);
            // Command leaves a letter as it is, where Ctrl would make its control character.
            let typed = event.characters().unwrap_or_default().to_string();
            let letter = typed.bytes().next().filter(u8::is_ascii_alphabetic);
            let control = letter.map(|letter| Event::Text((letter & 0x1f).into()));
            return self.events.extend(control);
        }
        let taken = self.text.offer(event);
        if taken != Some(true) {
            self.key(event, true);
        }
        self.type_text(&match taken {
            Some(_) => self.text.take_typed(),
            None => event.characters().unwrap_or_default().to_string(),
        });
    }

    fn type_text(&mut self, typed: &str) {
        // AppKit spells arrows and function keys with these.
        let is_text = |ch: &char| !('\u{F700}'..='\u{F8FE}').contains(ch);
        self.events
            .extend(typed.chars().filter(is_text).map(Event::Text));
    }
}

fn key_of(event: &NSEvent) -> Option<Key> {
    let is_iso = KBGetLayoutType(LMGetKbdType().into()) == u32::from_be_bytes(*b"ISO ");
    keys::mac(event.keyCode().into(), is_iso)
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
