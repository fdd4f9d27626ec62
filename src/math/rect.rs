//! The upright rectangle.

use super::{IntoVec2, Vec2};

/// An upright rectangle. It holds its top and left edges, and not its bottom and right ones.
///
/// ```
/// # use onframe::prelude::*;
/// let paddle = Rect::new((10, 20), (80, 10));
/// assert!(paddle.contains((10, 20)));
/// assert!(!paddle.contains((90, 20)));
/// assert_eq!(paddle.center(), vec2(50.0, 25.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub pos: Vec2,
    /// The width and height.
    pub size: Vec2,
}

impl Rect {
    /// The rectangle of `size` with a corner at `pos`. A negative size mirrors it about `pos`.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// assert_eq!(Rect::new((100, 100), (-40, -40)), Rect::new((60, 60), (40, 40)));
    /// ```
    pub fn new(pos: impl IntoVec2, size: impl IntoVec2) -> Self {
        let size = size.into_vec2();
        Self {
            pos: pos.into_vec2() + size.min(Vec2::ZERO),
            size: size.abs(),
        }
    }

    /// The rectangle of `size` whose middle is `center`.
    pub fn from_center(center: impl IntoVec2, size: impl IntoVec2) -> Self {
        let size = size.into_vec2();
        Self::new(center.into_vec2() - size / 2.0, size)
    }

    /// The top left corner.
    #[inline]
    pub fn min(self) -> Vec2 {
        self.pos + self.size.min(Vec2::ZERO)
    }

    /// The bottom right corner.
    #[inline]
    pub fn max(self) -> Vec2 {
        self.pos + self.size.max(Vec2::ZERO)
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec2 {
        self.pos + self.size / 2.0
    }

    /// Whether `point` is inside.
    pub fn contains(self, point: impl IntoVec2) -> bool {
        let point = point.into_vec2();
        (point.cmpge(self.min()) & point.cmplt(self.max())).all()
    }
}
