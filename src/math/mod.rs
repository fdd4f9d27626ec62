//! Numbers and points, shapes that overlap, random numbers, noise, easing and timers.

pub mod ease;
mod float;
mod noise;
mod number;
mod overlap;
mod random;
mod rect;
mod timer;

pub use std::f32::consts::{PI, TAU};

pub use float::FloatExt;
pub use glam::{Affine2, IVec2, Vec2, ivec2, vec2};
pub use noise::{NoisePoint, noise};
pub use number::{IntoVec2, Number};
pub use overlap::{Circle, Hitbox};
pub use random::Interval;
pub(crate) use random::Rng;
pub use rect::Rect;
pub use timer::Timer;

/// The most pixels along one side of a window, a canvas or an image.
pub(crate) const MAX_SIDE: usize = 16_384;
