//! Random numbers that are the same on every platform, since replays depend on them.

use std::ops::{Range, RangeInclusive};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;

use super::Number;

/// A range of any number type, written `a..b` or `a..=b`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a range with two ends",
    label = "expected a range such as `0..10` or `0.0..=1.0`"
)]
pub trait Interval {
    /// The start, the end, and whether the end is included.
    fn ends(&self) -> (f64, f64, bool);
}

impl<N: Number> Interval for Range<N> {
    fn ends(&self) -> (f64, f64, bool) {
        (self.start.to_f64(), self.end.to_f64(), false)
    }
}

impl<N: Number> Interval for RangeInclusive<N> {
    fn ends(&self) -> (f64, f64, bool) {
        (self.start().to_f64(), self.end().to_f64(), true)
    }
}

/// A seeded stream of random numbers. An empty range gives its start.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rng(Pcg32);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 54))
    }

    pub fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// One of `0..count`. The 64 random bits leave a bias under one part in 2^32.
    pub fn below(&mut self, count: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(count)) >> 64) as u64
    }

    pub fn float(&mut self, range: impl Interval) -> f32 {
        let (start, end, inclusive) = range.ends();
        let unit = f64::from(self.bits()) / 2_f64.powi(32);
        let value = (start + (end - start) * unit) as f32;
        let (start, end) = (start as f32, end as f32);
        // Rounding to `f32` can land on the excluded end.
        let last = if inclusive { end } else { end.next_down() };
        value.min(last).max(start)
    }

    pub fn int(&mut self, range: impl Interval) -> i32 {
        let (start, end, inclusive) = range.ends();
        let first = i64::from(start.ceil() as i32);
        let last = if inclusive {
            end.floor()
        } else {
            end.ceil() - 1.0
        };
        let count = (i64::from(last as i32) - first + 1).max(1);
        (first + self.below(count as u64) as i64) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_that_of_the_pcg_reference_demo() {
        let mut rng = Rng::new(42);
        let first = [(); 4].map(|()| rng.bits());
        assert_eq!(first, [0xa15c02b7, 0x7b47f409, 0xba1d3330, 0x83d2f293]);
    }

    #[test]
    fn ranges_are_drawn_from_the_stream_in_a_fixed_way() {
        let mut rng = Rng::new(42);
        // 0xa15c02b7 / 2^32, then 0xba1d3330_7b47f409 / 2^64 of 1000.
        assert_eq!(rng.float(0..1), 0.630_310_24);
        assert_eq!(rng.int(0..1000), 727);
    }

    #[test]
    fn the_excluded_end_never_comes_and_every_other_value_does() {
        let mut rng = Rng::new(1);
        let mut seen = [0; 7];
        for _ in 0..7000 {
            seen[(rng.int(-3..4) + 3) as usize] += 1;
            assert_eq!(rng.float(1.0..1.0_f32.next_up()), 1.0);
            assert!((1..=6).contains(&rng.int(1..=6)));
        }
        assert!(seen.iter().all(|n| (850..1150).contains(n)), "{seen:?}");
    }

    #[test]
    fn an_empty_range_gives_its_start() {
        let mut rng = Rng::new(1);
        assert_eq!(rng.int(5..5), 5);
        assert_eq!(rng.float(Range { start: 5, end: 2 }), 5.0);
    }
}
