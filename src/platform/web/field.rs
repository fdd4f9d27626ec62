//! A hidden text area. Only an element that can be edited gets an input method, a phone's keyboard
//! and the clipboard.

use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, HtmlElement, HtmlTextAreaElement};

use super::page::{create, set};
use crate::input::{Event, Key, KeyAction, Modifiers, TextRequest, pasted};
use crate::math::Rect;

/// Under 16 pixels, an iPhone zooms in on it.
const STYLE: &str = "position:absolute;margin:0;padding:0;border:0;outline:none;resize:none;\
    overflow:hidden;white-space:pre;font:16px/20px sans-serif;height:20px;background:#fff;color:#000;\
    opacity:0;pointer-events:none;user-select:text;-webkit-user-select:text";
const ATTRIBUTES: [[&str; 2]; 6] = [
    ["tabindex", "-1"],
    ["autocomplete", "off"],
    ["autocapitalize", "off"],
    ["autocorrect", "off"],
    ["spellcheck", "false"],
    ["enterkeyhint", "done"],
];
/// Keyboards correct no further back than a word or so.
const LONGEST: usize = 256;

pub(super) struct Field {
    pub element: HtmlTextAreaElement,
    pub request: Option<TextRequest>,
    /// What the element holds that the program has been told.
    sent: String,
    composing: bool,
    /// Where it lies on the stage, in CSS pixels.
    area: Rect,
}

impl Field {
    pub fn new(stage: &HtmlElement) -> Result<Self, JsValue> {
        let element: HtmlTextAreaElement = create("textarea")?;
        element.style().set_css_text(STYLE);
        for [name, value] in ATTRIBUTES {
            element.set_attribute(name, value)?;
        }
        stage.append_child(&element)?;
        Ok(Self {
            element,
            request: None,
            sent: String::new(),
            composing: false,
            area: Rect::default(),
        })
    }

    /// Follows the program's request, whose text shows at `area`.
    pub fn apply(&mut self, request: &Option<TextRequest>, area: Rect) {
        if self.request != *request {
            let wanted = request.as_ref().is_some_and(|request| !request.unsure);
            let keyboard = if wanted { "text" } else { "none" };
            let _ = self.element.set_attribute("inputmode", keyboard);
            self.request.clone_from(request);
        }
        if request.is_none() && (self.composing || !self.sent.is_empty()) {
            self.clear();
        }
        if std::mem::replace(&mut self.area, area) != area {
            let (pos, size) = (area.pos, area.size);
            for (name, pixels) in [
                ("left", pos.x),
                ("top", pos.y),
                ("width", size.x.max(120.0)),
            ] {
                set(&self.element, name, &format!("{}px", pixels as i32));
            }
        }
    }

    /// Forgets the text so far, since the program's own caret or text may have changed.
    pub fn clear(&mut self) {
        self.element.set_value("");
        self.sent.clear();
        self.set_composing(false);
    }

    /// Appends what an `input`, composition or clipboard event means.
    pub fn translate(&mut self, event: &web_sys::Event, events: &mut Vec<Event>) {
        let Some(request) = &self.request else {
            return;
        };
        let clipboard = || event.unchecked_ref::<ClipboardEvent>().clipboard_data();
        match event.type_().as_str() {
            "compositionstart" => self.set_composing(true),
            "compositionend" => {
                self.set_composing(false);
                self.send_changes(events);
            }
            "input" if self.composing => {}
            "input" => self.send_changes(events),
            "paste" => {
                event.prevent_default();
                let text = clipboard().and_then(|data| data.get_data("text/plain").ok());
                events.extend(pasted(&text.unwrap_or_default()));
                self.clear();
            }
            // Safari copies from an element with no selection only if `beforecopy` is cancelled.
            _ if request.selection.is_empty() => {}
            kind => {
                event.prevent_default();
                let _ = clipboard().map(|data| data.set_data("text/plain", &request.selection));
                if kind == "cut" {
                    events.extend(shortcut(Key::X));
                }
            }
        }
    }

    /// A phone's keyboard and a Mac's accent menu replace text, which a program gets as Backspace.
    fn send_changes(&mut self, events: &mut Vec<Event>) {
        let text = self.element.value();
        let pairs = text.chars().zip(self.sent.chars());
        let same = pairs.take_while(|(new, old)| new == old).count();
        let tap = |key| [KeyAction::Pressed, KeyAction::Released].map(|it| Event::key(key, it));
        for _ in self.sent.chars().skip(same) {
            events.extend(tap(Key::Backspace));
        }
        for letter in text.chars().skip(same) {
            match letter {
                '\n' => events.extend(tap(Key::Enter)),
                _ => events.push(Event::Text(letter)),
            }
        }
        self.sent = text;
        if self.sent.len() > LONGEST || self.sent.contains('\n') {
            self.clear();
        }
    }

    /// The program hears nothing of a word until it is finished, so the element shows it meanwhile.
    fn set_composing(&mut self, composing: bool) {
        if std::mem::replace(&mut self.composing, composing) != composing {
            set(&self.element, "opacity", if composing { "1" } else { "0" });
        }
    }
}

/// A tap of Ctrl and `key`, for the program's text field.
pub(super) fn shortcut(key: Key) -> [Event; 2] {
    let held = Modifiers {
        ctrl: true,
        ..Modifiers::default()
    };
    [true, false].map(|down| Event::keyboard(key, down, held))
}
