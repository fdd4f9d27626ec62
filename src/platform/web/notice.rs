//! Errors and panics as text on the page, since a browser drops what a program prints.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, HtmlElement, PromiseRejectionEvent, console};

use super::page::{create, document, listen, window};
use super::stage;
use crate::assets::LAST_FAILURE;

const ID: &str = "onframe-notice";
const STYLE: &str = "position:absolute;left:0;right:0;bottom:0;max-height:100%;margin:0;\
    padding:1em;box-sizing:border-box;overflow:auto;white-space:pre-wrap;overflow-wrap:anywhere;\
    font:14px/1.4 monospace;color:#fff;user-select:text;cursor:auto";

/// The exception by which `run` leaves `main` without ending it.
const HANDOVER: &str = "onframe has handed the program to the browser; this is not an error";

static REACHED_RUN: AtomicBool = AtomicBool::new(false);

/// Assets are loaded before `run`, so their failures need a hook that is there before `main`.
/// `#[wasm_bindgen(start)]` would not do: it takes the place of `main`.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = watch_main;

extern "C" fn watch_main() {
    // The linker calls constructors on every entry into the module.
    static WATCHING: AtomicBool = AtomicBool::new(false);
    if WATCHING.swap(true, Relaxed) {
        return;
    }
    let Some(window) = web_sys::window() else {
        return;
    };
    std::panic::set_hook(Box::new(|panic| {
        show_failure(&format!("The program {panic}"))
    }));
    let after_main = Closure::once_into_js(|| {
        if !REACHED_RUN.load(Relaxed) {
            show_failure(&match &*LAST_FAILURE.lock().unwrap_throw() {
                Some(failure) => format!("Error: {failure}"),
                None => "`main` ended before it called `run`; `cargo run` shows why".into(),
            });
        }
    });
    let _ = window.set_timeout_with_callback(after_main.unchecked_ref());
}

/// Notes that `main` has reached `run`, and takes back anything said to the contrary.
pub(super) fn expect_no_return() {
    REACHED_RUN.store(true, Relaxed);
    if let Some(notice) = document().get_element_by_id(ID) {
        notice.remove();
    }
}

/// Returns to the browser from any depth, with the stack left as it is and the console clean.
pub(super) fn leave_main() -> ! {
    let silence = |event: web_sys::Event| {
        let thrown = match event.dyn_ref::<ErrorEvent>() {
            Some(event) => event.error(),
            None => event.unchecked_ref::<PromiseRejectionEvent>().reason(),
        };
        if thrown == HANDOVER {
            event.prevent_default();
        }
    };
    listen(
        &window(),
        &["error", "unhandledrejection"],
        Box::new(silence),
    );
    wasm_bindgen::throw_val(HANDOVER.into())
}

pub(crate) fn show_error(error: &anyhow::Error) {
    show_failure(&format!("Error: {error:#}"));
}

/// Shows `text`, unless an earlier failure is showing: that one is the cause.
pub(super) fn show_failure(text: &str) {
    if show(text, "#701c24").is_some() {
        console::error_1(&text.into());
    }
}

/// Offers to start again, since a page cannot close itself.
pub(super) fn show_end() {
    if let Some(notice) = show("Ended. Click here to start again.", "#000c;cursor:pointer") {
        listen(&notice, &["click"], Box::new(|_| reload()));
    }
}

pub(super) fn reload() {
    let _ = window().location().reload();
}

fn show(text: &str, background: &str) -> Option<HtmlElement> {
    let document = document();
    if document.get_element_by_id(ID).is_some() {
        return None;
    }
    let notice: HtmlElement = create("pre").ok()?;
    notice.set_id(ID);
    notice.set_text_content(Some(text));
    notice.set_attribute("role", "alert").ok()?;
    let style = format!("{STYLE};background:{background}");
    notice.style().set_css_text(&style);
    let parent = document.get_element_by_id(stage::ID);
    let parent = parent.or_else(|| document.document_element())?;
    parent.append_child(&notice).ok()?;
    Some(notice)
}
