//! Sees a game go wrong: a panic, a hook's error, or a frame that does not end.

use std::any::Any;
use std::cell::RefCell;
use std::panic;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use super::job::{Finding, Outcome};
use crate::runtime::RunningHook;

/// Making a game and running its init may well take longer than a frame.
const INIT_PATIENCE: Duration = Duration::from_secs(60);

/// How often a watcher should look.
pub(super) const GLANCE: Duration = Duration::from_millis(50);

/// How far a worker has got, for another thread to see.
#[derive(Default)]
pub(super) struct Pulse {
    pub hook: Arc<RunningHook>,
    beats: AtomicU64,
    frame: AtomicU64,
    /// In milliseconds. It is 0 between jobs.
    pub patience: AtomicU64,
}

impl Pulse {
    /// Notes that frame number `frame` starts. Init is frame 0.
    pub fn beat(&self, frame: u64) {
        self.frame.store(frame, Relaxed);
        self.beats.store(self.beats.load(Relaxed) + 1, Relaxed);
    }

    pub fn frame(&self) -> u64 {
        self.frame.load(Relaxed)
    }

    /// The failure that ended a run, if one did.
    pub fn failure(
        &self,
        ending: Result<anyhow::Result<()>, Box<dyn Any + Send>>,
    ) -> Option<Finding> {
        let (key, message, place) = match ending {
            Ok(Ok(())) => return None,
            Ok(Err(error)) => {
                let (message, place) = (format!("{error:#}"), self.hook_place());
                (letters(&message) + &place, message, place)
            }
            Err(_) => {
                let seen = PANIC.with_borrow_mut(|seen| seen.replace(Default::default()));
                let (message, mut place) = seen.unwrap_or_default();
                if place.is_empty() {
                    place = self.hook_place();
                }
                (place.clone(), format!("panic: {message}"), place)
            }
        };
        Some(Finding {
            key,
            message,
            place,
            frame: self.frame(),
            ..Finding::default()
        })
    }

    fn hook_place(&self) -> String {
        let hook = self.hook.lock().map_or(None, |hook| *hook);
        hook.map_or("before any hook".into(), |(name, place)| {
            format!("{place}, where the {name} hook is added")
        })
    }
}

/// A failure that shows a position or a count is still one failure.
pub(super) fn letters(message: &str) -> String {
    message.replace(|ch: char| !ch.is_alphabetic(), "")
}

/// What one watcher remembers of a pulse: its last beat, and since when.
pub(super) struct Watchdog(u64, Instant);

impl Watchdog {
    pub fn new() -> Self {
        Self(0, Instant::now())
    }

    /// The outcome of the running job, if it has hung.
    pub fn glance(&mut self, pulse: &Pulse) -> Option<Outcome> {
        let (beats, frame) = (pulse.beats.load(Relaxed), pulse.frame());
        let patience = Duration::from_millis(pulse.patience.load(Relaxed));
        if beats != self.0 || patience.is_zero() {
            *self = Self(beats, Instant::now());
            return None;
        }
        let patience = if frame == 0 { INIT_PATIENCE } else { patience };
        (self.1.elapsed() > patience).then(|| {
            let place = pulse.hook_place();
            Outcome::fatal(Finding {
                key: format!("hang {place}"),
                message: format!("hang: a hook did not return within {patience:?}"),
                place,
                frame,
                is_hang: true,
                is_goal: false,
            })
        })
    }
}

impl Outcome {
    /// A job that took its worker with it.
    pub fn fatal(finding: Finding) -> Self {
        Self {
            frames: finding.frame,
            findings: vec![finding],
            spent: true,
            ..Self::default()
        }
    }
}

thread_local! {
    /// The message and place of the last panic, on a thread whose panics are kept quiet.
    static PANIC: RefCell<Option<(String, String)>> = const { RefCell::new(None) };
}

/// From now on this thread's panics are noted and not printed. Other threads are left as they are.
pub(super) fn note_panics() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let noted = PANIC.try_with(|seen| {
                let message = info.payload_as_str().unwrap_or("no message").to_owned();
                let place = info.location().map_or(String::new(), ToString::to_string);
                (seen.borrow_mut().as_mut()).map(|seen| *seen = (message, place))
            });
            if noted != Ok(Some(())) || cfg!(panic = "abort") {
                print(info);
            }
        }));
    });
    PANIC.set(Some(Default::default()));
}
