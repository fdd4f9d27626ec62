//! Circles, ellipses and arcs. A stroke lies inside its shape, so it has the fill's extent.

use std::f64::consts::TAU;

use super::gate::gate;
use super::geometry::{Point, point};
use super::rects::{FILL, LARGEST};
use super::{Canvas, Paint, Stroke};
use crate::math::{IntoVec2, Number, Vec2};

impl Canvas {
    /// Fills the circle of `radius` around `center`.
    #[doc(alias("circle"))]
    #[inline]
    pub fn fill_circle(
        &mut self,
        center: impl IntoVec2,
        radius: impl Number,
        color: impl Into<Paint>,
    ) {
        let (center, radius, paint) = (center.into_vec2(), radius.to_f32(), &color.into());
        gate!(
            "fill_circle",
            self.paint_circle(center, radius, FILL, paint)
        );
    }

    /// Draws `stroke` just inside the circle of `radius` around `center`.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(100, 100);
    /// canvas.stroke_circle((50, 50), 40, 5, Color::RED);
    /// assert_eq!(canvas.pixel((87, 50)), Some(Color::RED));
    /// assert_eq!(canvas.pixel((90, 50)), Some(Color::TRANSPARENT));
    /// ```
    pub fn stroke_circle(
        &mut self,
        center: impl IntoVec2,
        radius: impl Number,
        stroke: impl Into<Stroke>,
        color: impl Into<Paint>,
    ) {
        let (center, radius) = (center.into_vec2(), radius.to_f32());
        let (stroke, paint) = (&stroke.into(), &color.into());
        gate!(
            "stroke_circle",
            self.paint_circle(center, radius, stroke, paint)
        );
    }

    /// Fills the ellipse around `center` that reaches `radii` along x and y.
    #[doc(alias("ellipse"))]
    pub fn fill_ellipse(
        &mut self,
        center: impl IntoVec2,
        radii: impl IntoVec2,
        color: impl Into<Paint>,
    ) {
        let (center, radii, paint) = (center.into_vec2(), radii.into_vec2(), &color.into());
        gate!(
            "fill_ellipse",
            self.paint_ellipse(center, radii, FILL, paint)
        );
    }

    /// Draws `stroke` just inside the ellipse around `center` that reaches `radii` along x and y.
    pub fn stroke_ellipse(
        &mut self,
        center: impl IntoVec2,
        radii: impl IntoVec2,
        stroke: impl Into<Stroke>,
        color: impl Into<Paint>,
    ) {
        let (center, radii) = (center.into_vec2(), radii.into_vec2());
        let (stroke, paint) = (&stroke.into(), &color.into());
        gate!(
            "stroke_ellipse",
            self.paint_ellipse(center, radii, stroke, paint)
        );
    }

    /// Fills a slice of a circle from the angle `start`, clockwise through `sweep`. Angle 0 points
    /// right. A negative sweep runs the other way, and one of a turn or more is the whole circle.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(100, 100);
    /// canvas.fill_arc((50, 50), 40, 0.6, std::f32::consts::TAU - 1.2, Color::YELLOW);
    /// assert_eq!(canvas.pixel((20, 50)), Some(Color::YELLOW));
    /// assert_eq!(canvas.pixel((80, 50)), Some(Color::TRANSPARENT));
    /// ```
    #[doc(alias("arc"))]
    pub fn fill_arc(
        &mut self,
        center: impl IntoVec2,
        radius: impl Number,
        start: impl Number,
        sweep: impl Number,
        color: impl Into<Paint>,
    ) {
        let (center, radius) = (center.into_vec2(), radius.to_f32());
        let (start, sweep, paint) = (start.to_f64(), sweep.to_f64(), &color.into());
        gate!(
            "fill_arc",
            self.paint_arc(center, radius, [start, sweep], FILL, paint)
        );
    }

    /// Draws `stroke` just inside the curved edge of the slice that [`Canvas::fill_arc`] fills.
    pub fn stroke_arc(
        &mut self,
        center: impl IntoVec2,
        radius: impl Number,
        start: impl Number,
        sweep: impl Number,
        stroke: impl Into<Stroke>,
        color: impl Into<Paint>,
    ) {
        let (center, radius, start) = (center.into_vec2(), radius.to_f32(), start.to_f64());
        let (sweep, stroke, paint) = (sweep.to_f64(), &stroke.into(), &color.into());
        gate!(
            "stroke_arc",
            self.paint_arc(center, radius, [start, sweep], stroke, paint)
        );
    }

    fn paint_circle(&mut self, center: Vec2, radius: f32, stroke: &Stroke, paint: &Paint) {
        let (Some(border), true) = (
            self.border(stroke.width),
            radius > 0.0 && radius.is_finite(),
        ) else {
            return;
        };
        let zoom = self.scope.zoom;
        let (mut middle, mut reach) =
            (self.scope.matrix.apply(center.into()), radius as f64 * zoom);
        if self.pixel_art {
            (middle, Point { x: reach, .. }) = self.whole_pixels(middle, Point::splat(reach));
        }
        // Distance says too little about how much of a pixel a speck covers, or a pinhole leaves.
        let hole = reach - border * zoom;
        let pinhole = hole > 0.0 && hole < 0.5 && !self.pixel_art;
        if self.scope.uniform
            && (0.5..=LARGEST).contains(&reach)
            && !pinhole
            && stroke.dashes.is_none()
        {
            self.round(middle, Point::splat(reach), reach, border * zoom, paint);
        } else {
            self.oval(center, Point::splat(radius.into()), border, stroke, paint);
        }
    }

    fn paint_ellipse(&mut self, center: Vec2, radii: Vec2, stroke: &Stroke, paint: &Paint) {
        let radii = radii.abs();
        if radii.x == radii.y {
            self.paint_circle(center, radii.x, stroke, paint);
        } else if let (Some(width), true) = (
            self.border(stroke.width),
            radii.min_element() > 0.0 && radii.is_finite(),
        ) {
            self.oval(center, radii.into(), width, stroke, paint);
        }
    }

    /// Rounds the size before the place, so that a moving shape keeps its size.
    fn whole_pixels(&self, center: Point, radii: Point) -> (Point, Point) {
        let radii = (radii * 2.0).snap().max(Point::splat(1.0)) * 0.5;
        (self.scope.corner(center, radii).snap() + radii, radii)
    }

    /// The centre and radii of an ellipse, whose box in pixel art is on whole canvas pixels.
    fn aligned_oval(&self, center: Vec2, radii: Point) -> (Point, Point) {
        let matrix = self.scope.matrix;
        if !(self.pixel_art && self.scope.upright) {
            return (self.aligned(center.into()), radii);
        }
        let (center, radii) =
            self.whole_pixels(matrix.apply(center.into()), matrix.turn(radii).abs());
        (
            matrix.inverse().apply(center),
            matrix.inverse().turn(radii).abs(),
        )
    }

    fn oval(&mut self, center: Vec2, radii: Point, width: f64, stroke: &Stroke, paint: &Paint) {
        let (center, radii) = self.aligned_oval(center, radii);
        if stroke.dashes.is_some() {
            let width = width.min(radii.x.min(radii.y));
            return self.stroke_along(true, Stroke { width, ..*stroke }, paint, &|outline| {
                outline.only_halve = true;
                outline.ring(
                    &|direction| center + inset(radii, direction, width / 2.0),
                    false,
                );
            });
        }
        self.fill_outline(paint, &mut |outline| {
            outline.ring(&|direction| center + direction * radii, false);
            if width < radii.x.min(radii.y) {
                outline.only_halve = true;
                outline.ring(&|direction| center + inset(radii, direction, width), true);
            }
        });
    }

    fn paint_arc(
        &mut self,
        center: Vec2,
        radius: f32,
        [start, sweep]: [f64; 2],
        stroke: &Stroke,
        paint: &Paint,
    ) {
        let (Some(border), true) = (
            self.border(stroke.width),
            radius > 0.0 && (start + sweep + radius as f64).is_finite(),
        ) else {
            return;
        };
        if sweep.abs() >= TAU - 1e-6 && stroke.dashes.is_none() {
            return self.paint_circle(center, radius, stroke, paint);
        }
        let (center, radii) = self.aligned_oval(center, Point::splat(radius.into()));
        let (start, sweep) = (start % TAU, sweep.clamp(-TAU, TAU));
        if !stroke.is_plain() {
            let width = border.min(radii.x.min(radii.y));
            let middle = radii - Point::splat(width / 2.0);
            return self.stroke_along(false, Stroke { width, ..*stroke }, paint, &|outline| {
                outline.arc(&|direction| center + direction * middle, start, sweep);
            });
        }
        let inner = (radii - Point::splat(border)).max(Point::ZERO);
        self.fill_outline(paint, &mut |outline| {
            outline.arc(&|direction| center + direction * radii, start, sweep);
            outline.arc(
                &|direction| center + direction * inner,
                start + sweep,
                -sweep,
            );
        });
    }
}

/// The point `depth` inside the edge of an ellipse, from the edge point `direction * radii`.
fn inset(radii: Point, direction: Point, depth: f64) -> Point {
    if radii.x < radii.y {
        let swap = |p: Point| point(p.y, p.x);
        return swap(inset(swap(radii), swap(direction), depth));
    }
    let normal = direction * point(radii.y, radii.x);
    if depth * radii.x < radii.y * normal.length() || radii.x == radii.y {
        return direction * radii - normal.unit() * depth;
    }
    // Near a sharp end the points from above and below would cross, so the hole ends in a corner.
    let reach = (radii.x * radii.x - radii.y * radii.y) * (1.0 - (depth / radii.y).powi(2));
    point(reach.sqrt().copysign(direction.x), 0.0)
}
