//! Tells a beginner, once, why an unoptimised build misses its frame rate.

use std::time::{Duration, Instant};

use crate::runtime::Program;

#[derive(Default)]
pub(super) struct SlowBuildHint {
    /// Rises with each slow frame and falls with each quick one, so that one stall is not enough.
    strain: u32,
    settled: bool,
}

impl SlowBuildHint {
    pub fn frame_took(&mut self, work: Duration, allowed: Duration, program: &dyn Program) {
        self.strain = if work > allowed {
            self.strain.saturating_add(1)
        } else {
            self.strain.saturating_sub(1)
        };
        let enough = self.strain >= 10 || (self.strain >= 3 && work > 10 * allowed);
        if enough && !std::mem::replace(&mut self.settled, true) && is_unoptimised(program) {
            eprintln!(
                "onframe: this unoptimised build misses its frame rate. Add to Cargo.toml:\n\n\
                 [profile.dev]\nopt-level = 1\n\n[profile.dev.package.\"*\"]\nopt-level = 3\n"
            );
        }
    }
}

/// No `cfg` tells the optimisation level, but the time of an empty loop does.
fn is_unoptimised(program: &dyn Program) -> bool {
    (0..3).all(|_| {
        let start = Instant::now();
        program.idle();
        start.elapsed() > Duration::from_micros(50)
    })
}
