//! Numbers and points, shapes that overlap, random numbers, easing and timers.

pub mod ease;
mod number;
mod overlap;
mod random;
mod rect;
mod timer;

pub use glam::{Affine2, IVec2, Vec2, ivec2, vec2};
pub use number::{IntoVec2, Number};
pub use overlap::{Circle, Hitbox};
pub use random::Interval;
pub(crate) use random::Rng;
pub use rect::Rect;
pub use timer::Timer;

/// The most pixels along one side of a window, a canvas or an image.
pub(crate) const MAX_SIDE: usize = 16_384;
