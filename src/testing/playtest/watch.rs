//! Sees a game go wrong: a panic, a hook's error, or a frame that does not end.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::job::{Finding, Outcome};
use crate::runtime::RunningHook;
use crate::tools::panics;

/// Making a game and running its init may well take longer than a frame.
const INIT_PATIENCE: Duration = Duration::from_secs(60);

/// How often a watcher should look.
pub(super) const GLANCE: Duration = Duration::from_millis(10);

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
                let (message, mut place) = panics::take_last();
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

/// What one watcher remembers of a pulse.
pub(super) struct Watchdog {
    beats: u64,
    glanced: Instant,
    /// For how long it has seen no beat.
    waited: Duration,
}

impl Watchdog {
    pub fn new() -> Self {
        Self {
            beats: 0,
            glanced: Instant::now(),
            waited: Duration::ZERO,
        }
    }

    /// The outcome of the running job, if it has hung.
    pub fn glance(&mut self, pulse: &Pulse) -> Option<Outcome> {
        let (beats, frame) = (pulse.beats.load(Relaxed), pulse.frame());
        let patience = Duration::from_millis(pulse.patience.load(Relaxed));
        // If the watcher was held up, as on a machine that is busy or asleep, so was the game.
        self.waited += self.glanced.elapsed().min(2 * GLANCE);
        self.glanced = Instant::now();
        if beats != self.beats || patience.is_zero() {
            (self.beats, self.waited) = (beats, Duration::ZERO);
            return None;
        }
        let patience = if frame == 0 { INIT_PATIENCE } else { patience };
        (self.waited > patience).then(|| {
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
