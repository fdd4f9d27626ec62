//! Whether rectangles and circles overlap.

use super::{IntoVec2, Number, Rect, Vec2};

/// A circle, for overlap tests.
///
/// ```
/// # use onframe::prelude::*;
/// let ball = Circle::new((50, 50), 10);
/// assert!(ball.contains((55, 55)));
/// assert!(ball.overlaps(Rect::new((55, 0), (20, 100))));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Circle {
    /// The middle.
    pub center: Vec2,
    /// The distance from the middle to the edge.
    pub radius: f32,
}

impl Circle {
    /// The circle of `radius` around `center`.
    pub fn new(center: impl IntoVec2, radius: impl Number) -> Self {
        Self {
            center: center.into_vec2(),
            radius: radius.to_f32(),
        }
    }

    /// Whether `point` is inside. The edge is not.
    pub fn contains(self, point: impl IntoVec2) -> bool {
        self.overlaps(Self::new(point, 0))
    }

    /// Whether this overlaps `other`, a [`Rect`] or a [`Circle`]. Shapes that only touch do not.
    pub fn overlaps(self, other: impl Hitbox) -> bool {
        overlap(self.rounded(), other.rounded())
    }
}

impl Rect {
    /// Whether this overlaps `other`, a [`Rect`] or a [`Circle`]. Shapes that only touch do not.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let brick = Rect::new((0, 0), (40, 10));
    /// assert!(brick.overlaps(Rect::new((39, 9), (40, 10))));
    /// assert!(!brick.overlaps(Rect::new((40, 0), (40, 10))));
    /// assert!(brick.overlaps(Circle::new((20, 14), 5)));
    /// ```
    pub fn overlaps(self, other: impl Hitbox) -> bool {
        overlap(self.rounded(), other.rounded())
    }
}

/// What `overlaps` takes: a [`Rect`], a [`Circle`], or a reference to one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be tested for overlap",
    label = "expected a `Rect` or a `Circle`",
    note = "to test a point, use `contains`"
)]
pub trait Hitbox {
    /// The shape as every point within some distance of a rectangle.
    #[doc(hidden)]
    fn rounded(&self) -> (Rect, f32);
}

impl Hitbox for Rect {
    fn rounded(&self) -> (Rect, f32) {
        (*self, 0.0)
    }
}

impl Hitbox for Circle {
    fn rounded(&self) -> (Rect, f32) {
        (Rect::new(self.center, Vec2::ZERO), self.radius.abs())
    }
}

impl<H: Hitbox> Hitbox for &H {
    fn rounded(&self) -> (Rect, f32) {
        H::rounded(self)
    }
}

impl<H: Hitbox> Hitbox for &mut H {
    fn rounded(&self) -> (Rect, f32) {
        H::rounded(self)
    }
}

#[inline]
fn overlap((a, a_radius): (Rect, f32), (b, b_radius): (Rect, f32)) -> bool {
    let reach = a_radius + b_radius;
    // On each axis, the space between the two rectangles; negative where they share some.
    let (before, after) = (a.min() - b.max(), b.min() - a.max());
    let near = before.cmplt(Vec2::splat(reach)) & after.cmplt(Vec2::splat(reach));
    let gap = before.max(after).max(Vec2::ZERO);
    near.all() && (reach == 0.0 || gap.length_squared() < reach * reach)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    #[test]
    fn rects_overlap_exactly_when_they_share_a_pixel() {
        let mut rng = Rng::new(1);
        for _ in 0..2000 {
            let [a, b] = [(); 2].map(|()| {
                let pos = (rng.int(0..8), rng.int(0..8));
                Rect::new(pos, (rng.int(1..6), rng.int(1..6)))
            });
            let mut pixels = (0..256).map(|i| (i % 16, i / 16));
            let shared = pixels.any(|p| a.contains(p) && b.contains(p));
            assert_eq!(a.overlaps(b), shared, "{a:?} {b:?}");
        }
    }

    #[test]
    fn a_circle_overlaps_a_rect_when_a_point_of_the_rect_is_within_its_radius() {
        let mut rng = Rng::new(2);
        for _ in 0..2000 {
            let (x, y, r) = (rng.int(-8..14), rng.int(-8..14), rng.int(1..8));
            let (w, h) = (rng.int(1..6), rng.int(1..6));
            let near = |i: i32, j: i32| (i - x).pow(2) + (j - y).pow(2) < r * r;
            let expected = (0..=w).any(|i| (0..=h).any(|j| near(i, j)));
            let (circle, rect) = (Circle::new((x, y), r), Rect::new((0, 0), (w, h)));
            assert_eq!(circle.overlaps(rect), expected, "{circle:?} {rect:?}");
            assert_eq!(rect.overlaps(circle), expected, "{circle:?} {rect:?}");
        }
    }

    #[test]
    fn circles_that_only_touch_do_not_overlap() {
        let circle = Circle::new((0, 0), 2);
        assert!(!circle.overlaps(Circle::new((3, 4), 3)));
        assert!(circle.overlaps(Circle::new((3, 4), 3.01)));
    }

    #[test]
    fn a_shape_that_is_not_a_number_overlaps_nothing() {
        let rect = Rect::new((0, 0), (10, 10));
        assert!(!rect.overlaps(Rect::new((f32::NAN, 1), (5, 5))));
        assert!(!rect.overlaps(Circle::new((5, f32::NAN), 3)));
        assert!(!rect.overlaps(Circle::new((5, 5), f32::NAN)));
    }
}
