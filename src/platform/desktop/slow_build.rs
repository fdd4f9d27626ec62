//! Tells a beginner, once, why an unoptimised build misses its frame rate.

use std::time::{Duration, Instant};

pub(super) struct SlowBuildHint {
    /// Rises with each slow frame and falls with each quick one, so that one stall is not enough.
    strain: u32,
    settled: bool,
    /// Compiled with the user's code, and deleted by any optimiser.
    empty_loop: fn(),
}

impl SlowBuildHint {
    pub fn new(empty_loop: fn()) -> Self {
        Self {
            strain: 0,
            settled: false,
            empty_loop,
        }
    }

    pub fn frame_took(&mut self, work: Duration, allowed: Duration) {
        self.strain = if work > allowed {
            self.strain.saturating_add(1)
        } else {
            self.strain.saturating_sub(1)
        };
        let enough = self.strain >= 10 || (self.strain >= 3 && work > 10 * allowed);
        if enough && !std::mem::replace(&mut self.settled, true) && is_unoptimised(self.empty_loop)
        {
            eprintln!(
                "onframe: this unoptimised build misses its frame rate. Add to Cargo.toml:\n\n\
                 [profile.dev]\nopt-level = 2\ndebug = false\nlto = \"off\"\n"
            );
        }
    }
}

/// No `cfg` tells the optimisation level, but the time of an empty loop does.
fn is_unoptimised(empty_loop: fn()) -> bool {
    (0..3).all(|_| {
        let start = Instant::now();
        empty_loop();
        start.elapsed() > Duration::from_micros(50)
    })
}
