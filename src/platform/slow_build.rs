//! Tells a beginner, once, why an unoptimised build misses its frame rate.

use std::hint::black_box;
use std::time::{Duration, Instant};

#[derive(Default)]
pub(super) struct SlowBuildHint {
    /// Rises with each slow frame and falls with each quick one, so that one stall is not enough.
    strain: u32,
    settled: bool,
}

impl SlowBuildHint {
    pub fn frame_took(&mut self, work: Duration, allowed: Duration) {
        self.strain = if work > allowed {
            self.strain + 1
        } else {
            self.strain.saturating_sub(1)
        };
        let enough = self.strain >= 10 || (self.strain >= 3 && work > 10 * allowed);
        if enough && !std::mem::replace(&mut self.settled, true) && is_unoptimised() {
            eprintln!(
                "onframe: this unoptimised build misses its frame rate. Add to Cargo.toml:\n\n\
                 [profile.dev.package.\"*\"]\nopt-level = 3\n"
            );
        }
    }
}

/// No `cfg` tells the optimisation level, so time a loop that any optimiser deletes.
fn is_unoptimised() -> bool {
    (0..3).all(|_| {
        let start = Instant::now();
        black_box((0..200_000_u64).fold(0, u64::wrapping_add));
        start.elapsed() > Duration::from_micros(100)
    })
}
