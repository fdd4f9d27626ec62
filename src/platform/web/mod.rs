//! A web page in place of a window. minifb's own web back end cannot scale, and loses input.

mod driver;
mod keys;
#[cfg(feature = "save")]
mod local_storage;
mod notice;
mod pointer;
mod stage;

use std::time::Duration;

use anyhow::{Result, anyhow};
use wasm_bindgen::prelude::*;
use web_sys::{Document, EventTarget, Window};

use crate::runtime::Program;
use crate::tools::{Host, Options, Session};
pub(crate) use notice::show_error;

#[cfg(panic = "unwind")]
compile_error!("on the web onframe needs `panic = \"abort\"`, which is that target's default");

/// The id of the element that holds a replay, if the page has one.
const REPLAY_ID: &str = "onframe-replay";

/// The page's title, or with none its path. It is the default title and `save_name`.
pub(crate) fn program_name() -> String {
    let title = Some(document().title()).filter(|title| !title.is_empty());
    title.unwrap_or_else(|| window().location().pathname().unwrap_or_default())
}

/// What a program in a page gets from the browser.
pub(crate) fn host(#[cfg_attr(not(feature = "save"), allow(unused))] save_name: &str) -> Host {
    Host {
        now,
        seed: js_sys::Math::random().to_bits(),
        #[cfg(feature = "save")]
        saves: Some(Box::new(local_storage::LocalStorage::new(save_name))),
        #[cfg(not(feature = "save"))]
        saves: None,
        watched: true,
    }
}

/// What the page asks of this run, as the `ONFRAME_*` variables do on a desktop.
pub(crate) fn options() -> Result<Options> {
    let replay = document().get_element_by_id(REPLAY_ID);
    Ok(Options {
        replay: replay.is_some().then(|| format!("#{REPLAY_ID}").into()),
        replay_text: replay.and_then(|element| element.text_content()),
        ..Options::from_env()?
    })
}

/// Hands `session` to the browser's callbacks. It returns only if the page cannot show it.
pub(crate) fn run(
    session: &mut Session<dyn Program + '_>,
    _headless: Option<u64>,
    _empty_loop: fn(),
) -> Result<()> {
    notice::expect_no_return();
    let stage = stage::Stage::open(session.settings())
        .map_err(|error| describe(&error).context("cannot put a canvas on this page"))?;
    // SAFETY: only lifetimes change. This function leaves by the JavaScript exception below, which
    // under `panic = "abort"` runs no destructor and does not move the stack pointer back. So the
    // session, and every local of a caller that its hooks borrow, stays in place for good.
    let session = unsafe {
        std::mem::transmute::<&mut Session<dyn Program + '_>, &'static mut Session<dyn Program>>(
            session,
        )
    };
    driver::start(session, stage);
    notice::leave_main()
}

fn window() -> Window {
    web_sys::window().expect_throw("onframe runs in a page, not in a worker")
}

fn document() -> Document {
    window().document().unwrap_throw()
}

fn now() -> Duration {
    from_millis(window().performance().unwrap_throw().now())
}

fn from_millis(millis: f64) -> Duration {
    Duration::from_nanos((millis * 1e6) as u64)
}

/// Calls `handler` with each event of these kinds, for as long as the page lives.
fn listen(target: &EventTarget, kinds: &[&str], handler: Box<dyn Fn(web_sys::Event)>) {
    let handler = Closure::wrap(handler).into_js_value();
    for kind in kinds {
        target
            .add_event_listener_with_callback(kind, handler.unchecked_ref())
            .unwrap_throw();
    }
}

/// A JavaScript exception as an error.
fn describe(exception: &JsValue) -> anyhow::Error {
    let text = exception.unchecked_ref::<js_sys::Object>().to_string();
    anyhow!(String::from(text))
}
