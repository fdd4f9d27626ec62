//! Whether rectangles and circles overlap.
//!
//! Games call these in their innermost loops, so they make no calls even when unoptimised.

use super::rect::ends;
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
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub struct Circle {
    /// The middle.
    pub center: Vec2,
    /// The distance from the middle to the edge.
    pub radius: f32,
}

impl Circle {
    /// The circle of `radius` around `center`.
    #[inline(always)]
    pub fn new(center: impl IntoVec2, radius: impl Number) -> Self {
        Self {
            center: center.into_vec2(),
            radius: radius.to_f32(),
        }
    }

    /// Whether `point` is inside. The edge is not.
    #[inline(always)]
    pub fn contains(self, point: impl IntoVec2) -> bool {
        let point = point.into_vec2();
        let (x, y) = (point.x - self.center.x, point.y - self.center.y);
        x * x + y * y < self.radius * self.radius
    }

    /// Whether this overlaps `other`, a [`Rect`] or a [`Circle`]. Shapes that only touch do not.
    #[inline(always)]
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
    #[inline(always)]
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
    #[inline(always)]
    fn rounded(&self) -> (Rect, f32) {
        (*self, 0.0)
    }
}

impl Hitbox for Circle {
    #[inline(always)]
    fn rounded(&self) -> (Rect, f32) {
        let (pos, size) = (self.center, Vec2::ZERO);
        (Rect { pos, size }, self.radius.abs())
    }
}

impl<H: Hitbox> Hitbox for &H {
    #[inline(always)]
    fn rounded(&self) -> (Rect, f32) {
        H::rounded(self)
    }
}

impl<H: Hitbox> Hitbox for &mut H {
    #[inline(always)]
    fn rounded(&self) -> (Rect, f32) {
        H::rounded(self)
    }
}

#[inline(always)]
fn overlap((a, a_radius): (Rect, f32), (b, b_radius): (Rect, f32)) -> bool {
    let reach = a_radius + b_radius;
    let x = gap(ends(a.pos.x, a.size.x), ends(b.pos.x, b.size.x));
    let y = gap(ends(a.pos.y, a.size.y), ends(b.pos.y, b.size.y));
    // Only off a corner, with a gap on both axes, is the rounding felt.
    x < reach && y < reach && (x <= 0.0 || y <= 0.0 || x * x + y * y < reach * reach)
}

/// The space between two spans on one axis; negative where they share some.
#[inline(always)]
fn gap(a: (f32, f32), b: (f32, f32)) -> f32 {
    let (before, after) = (a.0 - b.1, b.0 - a.1);
    if before > after || before.is_nan() {
        before
    } else {
        after
    }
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
    fn a_circle_contains_the_points_nearer_than_its_radius() {
        let circle = Circle::new((1, 1), 5);
        assert!(circle.contains((4, 4.9)) && circle.contains((-3.9, 1)));
        assert!(!circle.contains((4, 5)) && !circle.contains((f32::NAN, 1)));
    }

    #[test]
    fn a_negative_size_written_into_a_rect_mirrors_it() {
        let (pos, size) = (Vec2::splat(10.0), Vec2::splat(-4.0));
        let rect = Rect { pos, size };
        assert!(rect.contains((6, 9)) && !rect.contains((10, 9)));
        assert!(rect.overlaps(Circle::new((5, 8), 2)) && !rect.overlaps(Circle::new((12, 8), 2)));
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
        assert!(!rect.overlaps(Rect::new((1, 1), (f32::NAN, 5))));
        assert!(!rect.overlaps(Circle::new((5, f32::NAN), 3)));
        assert!(!rect.overlaps(Circle::new((5, 5), f32::NAN)));
    }
}
