//! Easing curves: each maps a progress from 0 to 1 onto a movement from 0 to 1.
//!
//! `_in` starts slowly, `_out` ends slowly, and `_in_out` does both. `back` and `elastic` overshoot.
//!
//! ```
//! # use onframe::prelude::*;
//! let mut slide = Timer::after(1.0);
//! slide.tick(0.5);
//! let pos = vec2(0.0, 0.0).lerp(vec2(100.0, 0.0), ease::quad_out(slide.progress()));
//! assert_eq!(pos.x, 75.0);
//! ```
//!
//! A progress below 0 or above 1 counts as that end, so a movement stays where it arrived.

macro_rules! curves {
    ($($name:ident $doc:literal)*) => {$(
        #[doc = $doc]
        pub fn $name(progress: f32) -> f32 {
            clamped(simple_easing::$name, progress)
        }
    )*};
}

curves! {
    sine_in "Starts very gently."
    sine_out "Stops very gently."
    sine_in_out "Starts and stops very gently."
    quad_in "Starts gently, as a falling thing does."
    quad_out "Stops gently, as a sliding thing does."
    quad_in_out "Starts and stops gently."
    cubic_in "Starts slowly and ends fast."
    cubic_out "Starts fast and ends slowly."
    cubic_in_out "Is slow at both ends and fast between them."
    expo_in "Barely moves, then rushes."
    expo_out "Rushes, then barely moves."
    expo_in_out "Rushes in the middle alone."
    back_in "Pulls back before it goes."
    back_out "Goes a little too far and returns."
    back_in_out "Pulls back, then goes a little too far."
    elastic_in "Shakes more and more, then goes."
    elastic_out "Arrives and shakes like a spring."
    elastic_in_out "Shakes at both ends."
    bounce_in "Bounces off the start."
    bounce_out "Bounces on arrival, like a dropped ball."
    bounce_in_out "Bounces at both ends."
}

fn clamped(curve: fn(f32) -> f32, progress: f32) -> f32 {
    match progress {
        1.0.. => 1.0,
        _ if progress > 0.0 => curve(progress),
        _ => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_rests_at_its_ends() {
        for curve in [quad_out, sine_in, back_in_out, elastic_out, bounce_out] {
            let ends = [f32::NAN, -3.0, 0.0, 1.0, 7.0].map(curve);
            assert_eq!(ends, [0.0, 0.0, 0.0, 1.0, 1.0]);
        }
        assert_eq!(cubic_in(0.5), 0.125);
    }
}
