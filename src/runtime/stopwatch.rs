//! Times the stages of a frame, for the tools. No hook can see it.

use std::mem;
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Stage {
    Input,
    Update,
    Render,
}

pub(crate) struct Stopwatch {
    now: fn() -> Duration,
    last_lap: Duration,
    /// What each [`Stage`] has taken since the start.
    pub stages: [Duration; 3],
}

impl Stopwatch {
    pub fn start(now: fn() -> Duration) -> Self {
        Self {
            now,
            last_lap: now(),
            stages: Default::default(),
        }
    }

    /// Counts the time since the last lap towards `stage`.
    pub fn lap(&mut self, stage: Stage) {
        let now = (self.now)();
        self.stages[stage as usize] += now - mem::replace(&mut self.last_lap, now);
    }
}
