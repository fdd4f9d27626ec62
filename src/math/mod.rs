//! Numbers and points, rectangles and random numbers.

mod number;
mod random;
mod rect;

pub use glam::{Affine2, IVec2, Vec2, ivec2, vec2};
pub use number::{IntoVec2, Number};
pub use random::Interval;
pub(crate) use random::Rng;
pub use rect::Rect;
