//! The few parts of the browser that every file here needs.

use std::time::Duration;

use anyhow::anyhow;
use wasm_bindgen::prelude::*;
use web_sys::{Document, EventTarget, Window};

pub(super) fn window() -> Window {
    web_sys::window().expect_throw("onframe runs in a page, not in a worker")
}

pub(super) fn document() -> Document {
    window().document().unwrap_throw()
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
