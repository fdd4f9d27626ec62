//! Random numbers that are the same on every platform, since replays depend on them.

use std::ops::{Range, RangeInclusive};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;

use super::{Number, Vec2, vec2};

/// A range of any number type, written `a..b` or `a..=b`, as [`Ctx::random`](crate::Ctx::random)
/// takes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a range with two ends",
    label = "expected a range such as `0..10` or `0.0..=1.0`"
)]
pub trait Interval {
    /// The start, the end, and whether the end is included.
    #[doc(hidden)]
    fn ends(&self) -> (f64, f64, bool);
}

impl<N: Number> Interval for Range<N> {
    #[inline(always)]
    fn ends(&self) -> (f64, f64, bool) {
        (self.start.to_f64(), self.end.to_f64(), false)
    }
}

impl<N: Number> Interval for RangeInclusive<N> {
    #[inline(always)]
    fn ends(&self) -> (f64, f64, bool) {
        (self.start().to_f64(), self.end().to_f64(), true)
    }
}

/// A seeded stream of random numbers. An empty range gives its start.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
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

    #[inline(always)]
    pub fn float(&mut self, range: impl Interval) -> f32 {
        self.float_in(range.ends())
    }

    #[inline(always)]
    pub fn int(&mut self, range: impl Interval) -> i32 {
        self.int_in(range.ends())
    }

    /// Each order is equally likely (Fisher and Yates).
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }

    /// Points are drawn until one is in a ring, since `sin` and `cos` differ between platforms.
    pub fn direction(&mut self) -> Vec2 {
        loop {
            let point = vec2(self.float(-1..1), self.float(-1..1));
            if (0.01..1.0).contains(&point.length_squared()) {
                return point.normalize();
            }
        }
    }

    // These two are not generic, so they are optimised with this crate even if the user's is not.
    #[inline(never)]
    fn float_in(&mut self, (start, end, inclusive): (f64, f64, bool)) -> f32 {
        let unit = f64::from(self.bits()) / 2_f64.powi(32);
        let value = (start + (end - start) * unit) as f32;
        let (start, end) = (start as f32, end as f32);
        // Rounding to `f32` can land on the excluded end.
        let last = if inclusive { end } else { end.next_down() };
        value.min(last).max(start)
    }

    #[inline(never)]
    fn int_in(&mut self, (start, end, inclusive): (f64, f64, bool)) -> i32 {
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
    fn a_shuffle_gives_each_order_equally_often() {
        let (mut rng, mut seen) = (Rng::new(2), std::collections::BTreeMap::new());
        for _ in 0..6000 {
            let mut cards = [1, 2, 3];
            rng.shuffle(&mut cards);
            *seen.entry(cards).or_insert(0) += 1;
        }
        assert!(
            seen.len() == 6 && seen.values().all(|n| (900..1100).contains(n)),
            "{seen:?}"
        );
        rng.shuffle::<u8>(&mut []);
    }

    #[test]
    fn directions_have_length_one_and_do_not_favour_the_diagonals() {
        let (mut rng, mut seen) = (Rng::new(3), [0; 12]);
        for _ in 0..12_000 {
            let direction = rng.direction();
            assert!(direction.is_normalized());
            seen[(direction.to_angle().to_degrees() + 360.0) as usize / 30 % 12] += 1;
        }
        assert!(seen.iter().all(|n| (900..1100).contains(n)), "{seen:?}");
    }

    #[test]
    fn an_empty_range_gives_its_start() {
        let mut rng = Rng::new(1);
        assert_eq!(rng.int(5..5), 5);
        assert_eq!(rng.float(Range { start: 5, end: 2 }), 5.0);
    }
}
