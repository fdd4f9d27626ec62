//! The loop turned inside out: the browser calls with each event and each animation frame.

use std::cell::RefCell;
use std::mem::replace;
use std::time::Duration;

use anyhow::Result;
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, PageTransitionEvent};

use super::page::{describe, document, from_millis, is_during_a_gesture, listen, now, window};
use super::pointer::Pointer;
use super::stage::Stage;
use super::{keys, notice};
use crate::audio::Cue;
use crate::input::{Event, Modifiers};
use crate::platform::pacer::Pacer;
use crate::platform::speaker::Speaker;
use crate::platform::step::{Screen, Step};
use crate::runtime::{Program, WindowRequests, period};
use crate::tools::Session;

#[rustfmt::skip]
const STAGE_EVENTS: &[&str] = &[
    "keydown", "keyup", "keypress", "pointerdown", "pointermove", "pointerup", "pointercancel",
    "wheel", "mousedown", "mouseup", "contextmenu", "focusin", "focusout", "fullscreenchange",
    "fullscreenerror", "input", "compositionstart", "compositionend", "paste", "copy", "cut",
    "beforecopy", "beforecut",
];

/// Empty once the program has ended. A panic leaves it borrowed, which stops every callback.
type Shared = &'static RefCell<Option<Driver>>;

struct Driver {
    session: &'static mut Session<dyn Program>,
    stage: Stage,
    pointer: Pointer,
    modifiers: Modifiers,
    /// What the program was last told.
    focused: bool,
    /// Its speaker is made at the first gesture: a device that is opened sooner stays silent.
    step: Step,
    /// Made afresh after any time that the game must not make up for.
    pacer: Option<Pacer>,
    due: Duration,
}

/// Hands `session` to the browser's callbacks. It returns only if the page cannot show it.
pub(crate) fn run(
    session: &mut Session<dyn Program + '_>,
    _headless: Option<u64>,
    _empty_loop: fn(),
) -> Result<()> {
    notice::expect_no_return();
    let stage = Stage::open(session.settings())
        .map_err(|error| describe(&error).context("cannot put a canvas on this page"))?;
    // SAFETY: only lifetimes change. This function leaves by the JavaScript exception below, which
    // under `panic = "abort"` runs no destructor and does not move the stack pointer back. So the
    // session, and every local of a caller that its hooks borrow, stays in place for good.
    let session = unsafe {
        std::mem::transmute::<&mut Session<dyn Program + '_>, &'static mut Session<dyn Program>>(
            session,
        )
    };
    start(session, stage);
    notice::leave_main()
}

/// Runs init, and asks the browser to call back.
fn start(session: &'static mut Session<dyn Program>, stage: Stage) {
    let mut step = Step::new(None, now);
    let focused = stage.has_focus();
    step.input.events.push(Event::Focus(focused));
    let (element, canvas) = (stage.element.clone(), stage.picture.element().clone());
    let shared: Shared = Box::leak(Box::new(RefCell::new(Some(Driver {
        session,
        stage,
        pointer: Pointer::default(),
        modifiers: Modifiers::default(),
        focused,
        step,
        pacer: None,
        due: Duration::ZERO,
    }))));

    let take = move |event| {
        attend(shared, &|driver| driver.take(&event));
    };
    listen(&canvas, &["contextrestored"], Box::new(take));
    listen(&element, STAGE_EVENTS, Box::new(take));
    listen(
        &window(),
        &["focus", "visibilitychange", "pagehide"],
        Box::new(take),
    );
    let watch = move |event: web_sys::Event| match event.dyn_ref::<ErrorEvent>() {
        // Running out of memory stops a frame as a panic does, but with no hook.
        Some(error) if shared.try_borrow().is_err() => {
            notice::show_failure(&format!("The program crashed: {}", error.message()));
        }
        Some(_) => {}
        // The Back button can bring back a page whose program ended when it was left.
        None if event.unchecked_ref::<PageTransitionEvent>().persisted() => notice::reload(),
        None => {}
    };
    listen(&window(), &["error", "pageshow"], Box::new(watch));

    if attend(shared, &|driver| driver.session.start()) {
        request_frame(shared);
    }
}

fn request_frame(shared: Shared) {
    let animate = Closure::once_into_js(move |millis: f64| {
        if attend(shared, &|driver| driver.animate(from_millis(millis))) {
            request_frame(shared);
        }
    });
    window()
        .request_animation_frame(animate.unchecked_ref())
        .unwrap_throw();
}

/// Does `work` if the program is running, finishes it if that ends it, and tells if it runs on.
fn attend(shared: Shared, work: &dyn Fn(&mut Driver) -> Result<()>) -> bool {
    let Ok(mut slot) = shared.try_borrow_mut() else {
        return false;
    };
    let Some(driver) = &mut *slot else {
        return false;
    };
    let result = work(driver);
    if result.is_ok() && driver.session.is_running() {
        return true;
    }
    driver.finish(result);
    *slot = None;
    false
}

impl Driver {
    fn take(&mut self, event: &web_sys::Event) -> Result<()> {
        let (stage, events) = (&mut self.stage, &mut self.step.input.events);
        let kind = event.type_();
        let first_new = events.len();
        match kind.as_str() {
            "keydown" | "keyup" => {
                keys::follow_modifiers(event.unchecked_ref(), &mut self.modifiers, events);
                keys::translate(event.unchecked_ref(), stage, events);
            }
            "keypress" if stage.field.request.is_some() => {}
            "keypress" => keys::type_letter(event.unchecked_ref(), events),
            "pointerdown" | "pointermove" | "pointerup" | "pointercancel" => {
                self.pointer.translate(event.unchecked_ref(), stage, events);
            }
            "wheel" => self.pointer.scroll(event.unchecked_ref(), stage, events),
            // These would open a menu, start scrolling, or go back a page.
            "mousedown" | "mouseup" | "contextmenu" => event.prevent_default(),
            "contextrestored" => stage.picture.forget(),
            "focus" => stage.follow_page_focus(),
            "focusin" | "visibilitychange" | "pagehide" => {}
            "focusout" => stage.disengage(),
            "fullscreenchange" | "fullscreenerror" => {
                self.step.input.fullscreen = (!stage.follow_fullscreen()).then_some(false);
            }
            _ => stage.field.translate(event, events),
        }
        // The focus can move at the driver's own request, while it is too busy to hear of that.
        let focused = kind != "focusout" && stage.has_focus();
        if replace(&mut self.focused, focused) != focused {
            events.insert(first_new, Event::Focus(focused));
        }
        stage.gesture |= matches!(kind.as_str(), "keydown" | "pointerdown" | "pointerup");

        match kind.as_str() {
            "visibilitychange" => {
                self.pointer.cancel(events);
                self.pacer = None;
                // A phone may end a hidden page unannounced, so this is the last chance to save.
                if document().hidden() {
                    return self.frame(Duration::ZERO);
                }
            }
            "pagehide" => {
                events.push(Event::Quit);
                return self.frame(Duration::ZERO);
            }
            // Safari wants the device opened inside the gesture's own event.
            _ => self.open_speaker(),
        }
        Ok(())
    }

    fn open_speaker(&mut self) {
        if cfg!(feature = "audio")
            && self.step.speaker.is_none()
            && is_during_a_gesture().unwrap_or(self.stage.gesture)
            // cpal panics in a browser that has Web Audio turned off.
            && window().get("AudioContext").is_some()
        {
            // Any cue opens the device, and this one changes nothing.
            (self.step.speaker.insert(Speaker::default())).play(Cue::StopMusic { fade: 0.0 });
        }
    }

    /// Runs a frame if one is due at `time`. The display may be faster than the frame rate.
    fn animate(&mut self, time: Duration) -> Result<()> {
        let settings = self.session.settings();
        // A display at the frame rate itself must not lose frames by calling a little early.
        let early = time + period(settings.nominal_frame_rate()) * 3 / 10 < self.due;
        // Firefox still calls a hidden page now and then.
        if early || document().hidden() {
            return Ok(());
        }
        let rate = settings.frame_rate;
        let pacer = self.pacer.get_or_insert_with(|| Pacer::new(rate, now()));
        let (wait, elapsed) = pacer.next(time);
        self.due = time + wait;

        if let Some((units, resolution)) = self.stage.measure() {
            self.step.input.events.push(Event::Resize(units));
            self.step.input.resolution = resolution;
        }
        self.frame(elapsed)
    }

    fn frame(&mut self, elapsed: Duration) -> Result<()> {
        self.open_speaker();
        let delay = self.step.run(self.session, &mut self.stage, elapsed)?;
        if let Some(pacer) = &mut self.pacer {
            pacer.skip(delay);
        }
        Ok(())
    }

    fn finish(&mut self, result: Result<()>) {
        // A panic never gets here: on the web it cannot be caught.
        match self.session.finish(Ok(result)) {
            Ok(Err(error)) => notice::show_error(&error),
            _ => notice::show_end(),
        }
        let title = self.session.output().window.title.clone();
        self.stage.apply(&WindowRequests::new(title));
        self.stage.disengage();
    }
}
