//! The upright rectangle.

use super::{IntoVec2, Number, Vec2};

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
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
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
    #[inline(always)]
    pub fn new(pos: impl IntoVec2, size: impl IntoVec2) -> Self {
        let (mut pos, mut size) = (pos.into_vec2(), size.into_vec2());
        if size.x < 0.0 || size.y < 0.0 {
            (pos, size) = (Self { pos, size }.min(), size.abs());
        }
        Self { pos, size }
    }

    /// The rectangle of `size` whose middle is `center`.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// assert_eq!(Rect::from_center((50, 50), (20, 10)), Rect::new((40, 45), (20, 10)));
    /// ```
    #[inline(always)]
    pub fn from_center(center: impl IntoVec2, size: impl IntoVec2) -> Self {
        let (center, size) = (center.into_vec2(), size.into_vec2());
        Self::new((center.x - size.x / 2.0, center.y - size.y / 2.0), size)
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

    /// This rectangle with `margin` more on every side. A negative margin shrinks it, at most to
    /// its middle.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let screen = Rect::new((0, 0), (800, 450));
    /// assert_eq!(screen.grow(20), Rect::new((-20, -20), (840, 490)));
    /// assert_eq!(screen.grow(-300), Rect::new((300, 225), (200, 0)));
    /// ```
    #[must_use]
    pub fn grow(self, margin: impl Number) -> Self {
        let size = self.size.abs() + 2.0 * margin.to_f32();
        Self::from_center(self.center(), size.max(Vec2::ZERO))
    }

    /// Whether `point` is inside.
    #[inline(always)]
    pub fn contains(self, point: impl IntoVec2) -> bool {
        let point = point.into_vec2();
        let (left, right) = ends(self.pos.x, self.size.x);
        let (top, bottom) = ends(self.pos.y, self.size.y);
        left <= point.x && point.x < right && top <= point.y && point.y < bottom
    }
}

/// The lower and the upper end of a span on one axis.
#[inline(always)]
pub(super) fn ends(start: f32, length: f32) -> (f32, f32) {
    if length < 0.0 {
        (start + length, start)
    } else {
        (start, start + length)
    }
}
