//! From a place on a slider to a number, and back.

use std::mem;

use super::row::{Row, decimals, rewrite};
use crate::math::Number;

/// How many presses of a key take a slider from one end to the other.
const NUDGES: f64 = 10.0;

impl Row {
    /// Shows `value`, or the one that the user picked, which it returns.
    pub(super) fn slide(
        &mut self,
        value: f64,
        (start, end, inclusive): (f64, f64, bool),
        whole: bool,
    ) -> Option<f64> {
        let (start, end) = match whole {
            true => whole_ends(start, end, inclusive),
            false => (start, end),
        };
        let span = end - start;
        let decimals = if whole { 0 } else { decimals(span) };
        let steps = f64::from(10_u32.pow(decimals as u32));

        let mut picked = self
            .dragged_to
            .take()
            .map(|to| start + span * f64::from(to));
        if self.nudges != 0 {
            let nudge = ((span.abs() / NUDGES * steps).floor().max(1.0) / steps).copysign(span);
            picked = Some(picked.unwrap_or(value) + nudge * f64::from(mem::take(&mut self.nudges)));
        }
        // The value is the round number that is shown, not one near it.
        let round = |value: f64| (value * steps).round() / steps;
        let picked = picked.map(|to| round(to).max(start.min(end)).min(start.max(end)));

        let value = picked.unwrap_or(value);
        let level = ((value - start) / span) as f32;
        self.level = if level.is_nan() {
            0.0
        } else {
            level.clamp(0.0, 1.0)
        };
        rewrite(&mut self.value, &format_args!("{value:.decimals$}"));
        picked
    }
}

/// The first and last whole numbers of a range, which may run downwards. An empty one has its start.
fn whole_ends(start: f64, end: f64, inclusive: bool) -> (f64, f64) {
    let way = if end < start { -1.0 } else { 1.0 };
    let (first, end) = ((start * way).ceil(), end * way);
    let last = if inclusive {
        end.floor()
    } else {
        end.ceil() - 1.0
    };
    // Adding zero takes the sign off a -0.
    (first * way + 0.0, last.max(first) * way + 0.0)
}

/// A number that a [`Ui::slider`](crate::Ui::slider) can set: any of Rust's number types.
pub trait SliderValue: Number {
    #[doc(hidden)]
    const WHOLE: bool;
    #[doc(hidden)]
    fn from_f64(value: f64) -> Self;
}

macro_rules! slider_values {
    ($whole:literal: $($number:ty)*) => {$(
        impl SliderValue for $number {
            const WHOLE: bool = $whole;

            fn from_f64(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}
slider_values!(false: f32 f64);
slider_values!(true: i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slider_of_whole_numbers_picks_none_outside_its_range() {
        for (range, expected) in [
            ((1.0, 10.0, false), [1.0, 9.0]),
            ((5.0, 5.0, false), [5.0, 5.0]),
            ((10.0, 0.0, false), [10.0, 1.0]),
            ((10.0, 0.0, true), [10.0, 0.0]),
            ((0.5, 3.5, true), [1.0, 3.0]),
            ((-2.5, 2.5, false), [-2.0, 2.0]),
        ] {
            let mut row = Row::default();
            let picked = [0.0, 1.0].map(|end| {
                row.dragged_to = Some(end);
                row.slide(0.0, range, true)
            });
            assert_eq!(picked, expected.map(Some), "{range:?}");
        }
    }
}
