//! The few parts of the browser that every file here needs.

use std::time::Duration;

use anyhow::anyhow;
use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{Document, EventTarget, HtmlElement, Window};

pub(super) fn window() -> Window {
    web_sys::window().expect_throw("onframe runs in a page, not in a worker")
}

pub(super) fn document() -> Document {
    window().document().unwrap_throw()
}

pub(super) fn create<T: JsCast>(tag: &str) -> Result<T, JsValue> {
    Ok(document().create_element(tag)?.unchecked_into())
}

pub(super) fn set(element: &HtmlElement, property: &str, value: &str) {
    // Only a computed style refuses to be changed.
    let _ = element.style().set_property(property, value);
}

/// Calls a method that a browser may lack, or refuse now or later. Tells whether it may succeed.
pub(super) fn ask(target: &JsValue, method: &str) -> bool {
    thread_local!(static IGNORE: Closure<dyn FnMut(JsValue)> = Closure::new(drop));
    let method = Reflect::get(target, &method.into()).and_then(JsCast::dyn_into::<Function>);
    let answer = method.and_then(|method| method.call0(target));
    if let Some(promise) = answer.as_ref().ok().and_then(JsCast::dyn_ref::<Promise>) {
        let _ = IGNORE.with(|ignore| promise.catch(ignore));
    }
    answer.is_ok()
}

/// Whether the user has just pressed, clicked or tapped, if the browser can tell.
pub(super) fn is_during_a_gesture() -> Option<bool> {
    let activation = window().navigator().user_activation();
    activation.is_object().then(|| activation.is_active())
}

pub(super) fn now() -> Duration {
    from_millis(window().performance().unwrap_throw().now())
}

pub(super) fn from_millis(millis: f64) -> Duration {
    Duration::from_nanos((millis * 1e6) as u64)
}

/// Calls `handler` with each event of these kinds, for as long as the page lives.
pub(super) fn listen(target: &EventTarget, kinds: &[&str], handler: Box<dyn Fn(web_sys::Event)>) {
    let handler = Closure::wrap(handler).into_js_value();
    for kind in kinds {
        target
            .add_event_listener_with_callback(kind, handler.unchecked_ref())
            .unwrap_throw();
    }
}

/// A JavaScript exception as an error.
pub(super) fn describe(exception: &JsValue) -> anyhow::Error {
    let text = exception.unchecked_ref::<js_sys::Object>().to_string();
    anyhow!(String::from(text))
}
