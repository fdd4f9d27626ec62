//! Turns the time that frames take into a whole number of fixed ticks.

use std::time::Duration;

/// One tick, in the clock's unit: nanoseconds times the tick rate. That keeps 1/60 s exact.
const TICK: i64 = 1_000_000_000;

/// The most time that one frame makes up for.
const LONGEST_STALL: Duration = Duration::from_millis(250);

/// The time between events that happen `rate` times a second, to the nearest nanosecond.
pub(crate) fn period(rate: u32) -> Duration {
    let rate = u64::from(rate);
    Duration::from_nanos((1_000_000_000 + rate / 2) / rate)
}

/// How long a frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Elapsed {
    pub time: Duration,
    /// Updates cannot keep up, so the frame gets only those of a frame that is on time.
    pub overloaded: bool,
}

impl Elapsed {
    /// A frame with no update, whatever time is owed.
    pub const STILL: Self = Self {
        time: Duration::ZERO,
        overloaded: true,
    };
}

impl From<Duration> for Elapsed {
    fn from(time: Duration) -> Self {
        Self {
            time,
            overloaded: false,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Clock {
    rate: u32,
    usual_frame: Duration,
    /// Time that no tick has used yet. It is a little below zero after an early frame.
    spare: i64,
    /// Updates that have finished.
    pub ticks: u64,
    /// The sum of all frames, with stalls cut short.
    pub total: Duration,
    pub fps: f32,
    fps_since: Duration,
    fps_frames: u32,
}

impl Clock {
    pub fn new(tick_rate: u32, frame_rate: u32) -> Self {
        Self {
            rate: tick_rate,
            usual_frame: period(tick_rate.min(frame_rate)),
            spare: 0,
            ticks: 0,
            total: Duration::ZERO,
            fps: frame_rate as f32,
            fps_since: Duration::ZERO,
            fps_frames: 0,
        }
    }

    /// Adds a frame that took `elapsed`, and returns how many updates are now due.
    pub fn advance(&mut self, elapsed: impl Into<Elapsed>) -> u32 {
        let elapsed @ Elapsed { time, overloaded } = elapsed.into();
        if elapsed == Elapsed::STILL {
            return 0;
        }
        self.count_frame(time);
        let stall = if overloaded {
            Duration::ZERO
        } else {
            LONGEST_STALL
        };
        // A program that asks for two frames a second is not stalling.
        let elapsed = time.min(stall.max(self.usual_frame));
        self.total += elapsed;

        let rate = i64::from(self.rate);
        let mut added = elapsed.as_nanos() as i64 * rate;
        // No `Duration` is exactly 1/60 s, so one that misses only by rounding is taken as exact.
        let whole = (added + TICK / 2) / TICK;
        if (added - whole * TICK).abs() <= whole * rate {
            added = whole * TICK;
        }
        self.spare += added;

        // A display's frames jitter about the tick. Rounding down would turn that into frames of
        // no update and of two, so a frame of about one tick gets one while the debt stays small.
        let steady =
            (added - TICK).abs() < TICK / 10 && (self.spare - TICK * 3 / 2).abs() < TICK * 3 / 4;
        let due = if steady { 1 } else { self.spare.max(0) / TICK };
        self.spare -= due * TICK;
        due as u32
    }

    fn count_frame(&mut self, elapsed: Duration) {
        self.fps_frames += 1;
        self.fps_since = self.fps_since.saturating_add(elapsed);
        if self.fps_since >= Duration::from_millis(500) {
            self.fps = (f64::from(self.fps_frames) / self.fps_since.as_secs_f64()) as f32;
            (self.fps_frames, self.fps_since) = (0, Duration::ZERO);
        }
    }

    /// Moves to `ticks` of a clock that ran at `rate`, which may not be this one's.
    #[cfg(feature = "save")]
    pub fn set(&mut self, ticks: u64, rate: u32) {
        self.ticks = ticks * u64::from(self.rate) / u64::from(rate);
        self.total = Duration::from_secs(ticks) / rate;
    }

    pub fn dt(&self) -> f32 {
        1.0 / self.rate as f32
    }

    pub fn time(&self) -> f32 {
        (self.ticks as f64 / f64::from(self.rate)) as f32
    }

    pub fn alpha(&self) -> f32 {
        (self.spare as f32 / TICK as f32).clamp(0.0, 1.0_f32.next_down())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    #[test]
    fn equal_rates_give_one_update_in_every_frame() {
        for rate in [1, 3, 7, 60, 144, 9_999] {
            let mut clock = Clock::new(rate, rate);
            assert!(
                (0..100_000).all(|_| clock.advance(period(rate)) == 1),
                "at {rate}"
            );
            assert_eq!(clock.alpha(), 0.0);
        }
    }

    #[test]
    fn a_jittering_display_still_gives_one_update_in_every_frame() {
        let (mut clock, mut rng) = (Clock::new(60, 60), Rng::new(3));
        let mut last = 0;
        for frame in 1..10_000 {
            let now = frame * 1_000_000_000 / 60 + rng.below(1_500_000) - 750_000;
            assert_eq!(clock.advance(Duration::from_nanos(now - last)), 1);
            last = now;
        }
    }

    #[test]
    fn ticks_never_stray_from_the_time_that_has_passed() {
        let mut rng = Rng::new(4);
        for _ in 0..200 {
            let rate = 1 + rng.below(240) as u32;
            let usual = rng
                .below(2 * period(rate).as_nanos() as u64)
                .min(200_000_000);
            let mut clock = Clock::new(rate, rate);
            let (mut ticks, mut nanos) = (0.0, 0);
            for _ in 0..2_000 {
                let elapsed = usual + rng.below(usual / 8 + 1);
                nanos += elapsed;
                ticks += f64::from(clock.advance(Duration::from_nanos(elapsed)));
                let behind = nanos as f64 / 1e9 * f64::from(rate) - ticks;
                assert!((-0.26..1.26).contains(&behind), "{behind} at {rate}");
            }
        }
    }

    #[test]
    fn a_stall_is_made_up_for_a_quarter_of_a_second() {
        assert_eq!(Clock::new(60, 60).advance(Duration::MAX), 15);
        assert_eq!(Clock::new(60, 2).advance(period(2)), 30);
    }

    #[test]
    fn an_overloaded_frame_runs_one_update_and_counts_whole_towards_fps() {
        let mut clock = Clock::new(60, 60);
        let slow = Elapsed {
            time: Duration::from_millis(40),
            overloaded: true,
        };
        assert!((0..30).all(|_| clock.advance(slow) == 1));
        assert_eq!(clock.fps, 25.0);
    }
}
