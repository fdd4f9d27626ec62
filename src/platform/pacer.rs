//! Keeps frames to their rate, by absolute deadlines so that errors do not add up.

use std::time::Duration;

use crate::runtime::period;

/// Times are since any fixed moment; the caller reads the clock and sleeps.
pub(super) struct Pacer {
    /// Frames a second; zero for no limit.
    rate: u32,
    /// When frame 0 was due, or with no limit, when the last frame began.
    start: Duration,
    frames: u64,
}

impl Pacer {
    pub fn new(rate: u32, now: Duration) -> Self {
        Self {
            rate,
            start: now,
            frames: 0,
        }
    }

    /// Leaves `delay` out of the game's time.
    pub fn skip(&mut self, delay: Duration) {
        self.start += delay;
    }

    /// Returns how long to sleep, and the time that the next frame stands for.
    ///
    /// That time is a whole number of periods, not what a clock would show, so the scheduler's
    /// jitter never reaches the game.
    pub fn next(&mut self, now: Duration) -> (Duration, Duration) {
        let since_start = now.saturating_sub(self.start);
        if self.rate == 0 {
            self.start = now;
            return (Duration::ZERO, since_start);
        }
        let reached = (since_start.as_nanos() * u128::from(self.rate) / 1_000_000_000) as u64;
        let periods = reached.saturating_sub(self.frames).max(1);
        self.frames += periods;
        let due = Duration::from_secs(self.frames) / self.rate;
        let elapsed = period(self.rate).saturating_mul(periods.try_into().unwrap_or(u32::MAX));
        (due.saturating_sub(since_start), elapsed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn oversleeping_does_not_add_up() {
        let (mut pacer, mut now) = (Pacer::new(60, Duration::ZERO), Duration::ZERO);
        for _ in 0..600 {
            let (sleep, elapsed) = pacer.next(now + 3 * MS);
            assert_eq!(elapsed, Duration::from_nanos(16_666_667));
            now += 3 * MS + sleep + MS;
        }
        assert_eq!(now, 10_001 * MS);
    }

    #[test]
    fn a_late_frame_stands_for_the_periods_that_it_missed() {
        let mut pacer = Pacer::new(100, Duration::ZERO);
        assert_eq!(pacer.next(35 * MS), (Duration::ZERO, 30 * MS));
        assert_eq!(pacer.next(36 * MS), (4 * MS, 10 * MS));
        pacer.skip(500 * MS);
        assert_eq!(pacer.next(541 * MS), (9 * MS, 10 * MS));
    }
}
