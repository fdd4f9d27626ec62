//! Slows a game down smoothly when its updates cannot keep up with the clock.
//!
//! If an update takes longer than a tick, each frame owes more updates than the one before, until
//! it runs a quarter of a second of them and the picture crawls. The lost time can never be made
//! up, so it is given up. A recording marks those frames, so replays stay exact.

use std::time::Duration;

#[derive(Default)]
pub(super) struct Governor {
    /// How many frames in a row have fallen behind. One alone is a stall, which is made up for.
    behind: u32,
}

impl Governor {
    /// Notes that updates which stand for `game_time` took `work`.
    pub fn updates_took(&mut self, work: Duration, game_time: Duration) {
        if !game_time.is_zero() {
            self.behind = if work > game_time {
                self.behind.saturating_add(1)
            } else {
                0
            };
        }
    }

    pub fn is_overloaded(&self) -> bool {
        self.behind >= 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: Duration = Duration::from_millis(10);

    #[test]
    fn one_stall_is_made_up_for_and_a_steady_overload_is_not() {
        let mut governor = Governor::default();
        governor.updates_took(20 * TICK, TICK);
        assert!(!governor.is_overloaded());
        governor.updates_took(21 * TICK, 20 * TICK);
        assert!(governor.is_overloaded());
        governor.updates_took(TICK / 2, TICK);
        assert!(!governor.is_overloaded());
    }
}
