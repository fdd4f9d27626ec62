//! A countdown kept in the game's state.

use super::Number;

/// A countdown kept in the state, so it pauses, replays and rewinds with the game.
///
/// ```
/// # use onframe::prelude::*;
/// let mut spawn = Timer::every(0.5);
/// let mut enemies = 0;
/// for _ in 0..120 {
///     if spawn.tick(1.0 / 60.0) { // in a game, `ctx.dt()`
///         enemies += 1;
///     }
/// }
/// assert_eq!(enemies, 4);
/// ```
///
/// The default timer has already finished, which suits a cooldown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub struct Timer {
    length: f64,
    elapsed: f64,
    /// How often it rang during the last tick.
    rings: u32,
    mode: Mode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
enum Mode {
    Once,
    Repeating,
    #[default]
    Finished,
}

/// Neither 0.1 nor 1/60 is exact as an `f32`, yet six ticks must make a tenth of a second.
/// A timer within this fraction of its length from the end is at the end.
const ROUNDING: f64 = 2.0 * f32::EPSILON as f64;

impl Timer {
    /// A timer that rings once, after `seconds`.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut fuse = Timer::after(1);
    /// assert!(!fuse.tick(0.75));
    /// assert!(fuse.tick(0.75) && fuse.is_finished());
    /// ```
    pub fn after(seconds: impl Number) -> Self {
        Self {
            length: seconds.to_f64().max(0.0),
            mode: Mode::Once,
            ..Self::default()
        }
    }

    /// A timer that rings every `seconds`. Left-over time is carried on, so it never drifts.
    pub fn every(seconds: impl Number) -> Self {
        Self {
            mode: Mode::Repeating,
            ..Self::after(seconds)
        }
    }

    /// Lets `dt` seconds pass, and tells whether the timer rang in them.
    pub fn tick(&mut self, dt: impl Number) -> bool {
        self.rings = 0;
        if self.mode == Mode::Finished {
            return false;
        }
        self.elapsed += dt.to_f64().max(0.0);
        let laps = if self.length > 0.0 {
            (self.elapsed / self.length * (1.0 + ROUNDING)).floor()
        } else {
            1.0
        };
        if laps >= 1.0 && self.mode == Mode::Once {
            (self.rings, self.elapsed, self.mode) = (1, self.length, Mode::Finished);
        } else if laps >= 1.0 {
            self.rings = laps as u32;
            let over = self.elapsed - laps * self.length;
            let rounding = over < self.elapsed * ROUNDING || self.length == 0.0;
            self.elapsed = if rounding { 0.0 } else { over.max(0.0) };
        }
        self.rings > 0
    }

    /// How often it rang in the last [`tick`](Self::tick): more than once if it repeats faster.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut sparks = Timer::every(0.25);
    /// sparks.tick(1.0);
    /// assert_eq!(sparks.rings(), 4);
    /// ```
    pub fn rings(&self) -> u32 {
        self.rings
    }

    /// Whether a timer made by [`after`](Self::after) has rung.
    pub fn is_finished(&self) -> bool {
        self.mode == Mode::Finished
    }

    /// How far it is on its way to ringing, from 0 to 1. Pass it to an [`ease`](crate::ease) function.
    pub fn progress(&self) -> f32 {
        if self.length > 0.0 {
            (self.elapsed / self.length) as f32
        } else {
            1.0
        }
    }

    /// The seconds until it rings.
    pub fn remaining(&self) -> f32 {
        (self.length - self.elapsed).max(0.0) as f32
    }

    /// Starts it again from the beginning.
    pub fn restart(&mut self) {
        *self = match self.mode {
            Mode::Repeating => Self::every(self.length),
            Mode::Once | Mode::Finished => Self::after(self.length),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timer_of_whole_ticks_rings_on_exactly_that_tick() {
        for rate in [24, 30, 50, 60, 120, 144] {
            let dt = 1.0 / rate as f32;
            for ticks in 1..200 {
                let seconds = ticks as f32 / rate as f32;
                let (mut once, mut again) = (Timer::after(seconds), Timer::every(seconds));
                for tick in 1..=ticks * 20 {
                    assert_eq!(once.tick(dt), tick == ticks, "{ticks} at {rate}");
                    assert_eq!(once.is_finished(), tick >= ticks);
                    assert_eq!(again.tick(dt), tick % ticks == 0, "{ticks} at {rate}");
                }
            }
        }
    }

    #[test]
    fn a_repeating_timer_does_not_drift_in_an_hour() {
        for (seconds, expected) in [(0.07, 51_428), (0.0013, 2_769_230)] {
            let mut timer = Timer::every(seconds);
            let mut rings = 0;
            for _ in 0..60 * 3600 {
                timer.tick(1.0_f32 / 60.0);
                rings += timer.rings();
            }
            assert_eq!(rings, expected);
        }
    }

    #[test]
    fn progress_runs_to_one_and_a_restart_takes_it_back() {
        let mut timer = Timer::after(2);
        timer.tick(0.5);
        assert_eq!((timer.progress(), timer.remaining()), (0.25, 1.5));
        assert!(timer.tick(9));
        assert_eq!((timer.progress(), timer.remaining()), (1.0, 0.0));
        timer.restart();
        assert_eq!((timer.progress(), timer.is_finished()), (0.0, false));
    }

    #[test]
    fn odd_lengths_and_steps_do_no_harm() {
        assert!(Timer::default().is_finished());
        assert!(Timer::after(f32::NAN).tick(0));
        assert!(!Timer::after(f32::INFINITY).tick(1e30));
        let mut timer = Timer::every(0);
        assert!(timer.tick(0.1) && timer.tick(0) && timer.rings() == 1);
        let mut timer = Timer::every(1);
        assert!(!timer.tick(f32::NAN) && !timer.tick(-5) && timer.tick(1));
        assert!(timer.tick(f32::INFINITY) && !timer.tick(0.5));
    }
}
