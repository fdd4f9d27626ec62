//! Rectangles and round shapes. A stroke lies inside its shape, so it has the fill's extent.

use std::f64::consts::TAU;

use super::gate::gate;
use super::geometry::{Matrix, Point, point, snap};
use super::{Canvas, Paint, Stroke};
use crate::math::{IntoVec2, Number, Vec2};
use crate::raster::{Op, Round};

const FILL: &Stroke = &Stroke::FILL;

/// The round kernel works in `f32`, which is fine enough up to this distance from the centre.
const LARGEST: f64 = 4096.0;

impl Canvas {
    /// Fills the rectangle of `size` with a corner at `pos`. Unless it is turned, its edges are
    /// rounded to whole pixels, so neighbours leave no seam.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(100, 100);
    /// canvas.fill_rect((10, 10), (30, 20), Color::TEAL);
    /// assert_eq!(canvas.pixel((39, 29)), Some(Color::TEAL));
    /// ```
    #[doc(alias("rect", "rectangle"))]
    #[inline]
    pub fn fill_rect(&mut self, pos: impl IntoVec2, size: impl IntoVec2, color: impl Into<Paint>) {
        let (pos, size, paint) = (pos.into_vec2(), size.into_vec2(), &color.into());
        gate!("fill_rect", self.paint_rect(pos, size, paint));
    }

    /// Draws `stroke` just inside the rectangle of `size` with a corner at `pos`.
    pub fn stroke_rect(
        &mut self,
        pos: impl IntoVec2,
        size: impl IntoVec2,
        stroke: impl Into<Stroke>,
        color: impl Into<Paint>,
    ) {
        let (pos, size) = (pos.into_vec2(), size.into_vec2());
        let (stroke, paint) = (&stroke.into(), &color.into());
        gate!(
            "stroke_rect",
            self.paint_round_rect(pos, size, 0.0, stroke, paint)
        );
    }

    /// Fills a rectangle whose corners have `radius`, or as much of it as fits.
    #[doc(alias("round_rect"))]
    pub fn fill_round_rect(
        &mut self,
        pos: impl IntoVec2,
        size: impl IntoVec2,
        radius: impl Number,
        color: impl Into<Paint>,
    ) {
        let (pos, size) = (pos.into_vec2(), size.into_vec2());
        let (radius, paint) = (radius.to_f64(), &color.into());
        gate!(
            "fill_round_rect",
            self.paint_round_rect(pos, size, radius, FILL, paint)
        );
    }

    /// Draws `stroke` just inside a rectangle whose corners have `radius`.
    pub fn stroke_round_rect(
        &mut self,
        pos: impl IntoVec2,
        size: impl IntoVec2,
        radius: impl Number,
        stroke: impl Into<Stroke>,
        color: impl Into<Paint>,
    ) {
        let (pos, size) = (pos.into_vec2(), size.into_vec2());
        let (radius, stroke, paint) = (radius.to_f64(), &stroke.into(), &color.into());
        gate!(
            "stroke_round_rect",
            self.paint_round_rect(pos, size, radius, stroke, paint)
        );
    }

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

    /// The whole-pixel corners of the upright box around a rectangle, if it is finite.
    #[inline(always)]
    pub(super) fn snapped_box(&self, pos: Vec2, size: Vec2) -> Option<(Point, Point)> {
        // Adding in `f32` gives the very number that a caller would place the next rectangle at.
        let (start, end) = (Point::from(pos), Point::from(pos + size));
        let (min, max) = if self.scope.identity {
            (start.min(end), start.max(end))
        } else {
            self.scope.matrix.bounds(start, end)
        };
        end.is_finite().then(|| (min.snap(), max.snap()))
    }

    /// `point`, moved to a whole canvas pixel in pixel art.
    pub(super) fn aligned(&self, point: Point) -> Point {
        let matrix = self.scope.matrix;
        if self.pixel_art {
            matrix.inverse().apply(matrix.apply(point).snap())
        } else {
            point
        }
    }

    /// A stroke's width if it has any, which in pixel art is a whole number of canvas pixels.
    #[inline(always)]
    pub(super) fn border(&self, width: f64) -> Option<f64> {
        let zoom = self.scope.zoom;
        (width > 0.0).then(|| {
            if self.pixel_art {
                snap(width * zoom).max(1.0) / zoom
            } else {
                width
            }
        })
    }

    fn paint_rect(&mut self, pos: Vec2, size: Vec2, paint: &Paint) {
        if !self.scope.upright {
            self.paint_round_rect(pos, size, 0.0, FILL, paint);
        } else if let Some((min, max)) = self.snapped_box(pos, size)
            && let Some(area) = self.scope.clip.cut(min, max)
        {
            self.paint(area, Op::Rect, paint);
        }
    }

    fn paint_round_rect(
        &mut self,
        pos: Vec2,
        size: Vec2,
        radius: f64,
        stroke: &Stroke,
        paint: &Paint,
    ) {
        let (Some(width), Some((min, max)), false) = (
            self.border(stroke.width),
            self.snapped_box(pos, size),
            radius.is_nan(),
        ) else {
            return;
        };
        let radius = Point::splat(radius.max(0.0).min(size.abs().min_element() as f64 / 2.0));
        let matrix = self.scope.matrix;
        if stroke.dashes.is_some() {
            let (mut start, mut end, mut width) =
                (Point::from(pos), Point::from(pos + size), width);
            if self.scope.upright {
                (start, end) = matrix.inverse().bounds(min, max);
                width = snap(width * self.scope.zoom).max(1.0) / self.scope.zoom;
            }
            let size = (end - start).abs();
            let width = width.min(size.x.min(size.y) / 2.0);
            let inset = Point::splat(width / 2.0);
            return self.stroke_along(false, Stroke { width, ..*stroke }, paint, &|outline| {
                let radii = (radius - inset).max(Point::ZERO);
                outline.round_rect(start.min(end) + inset, start.max(end) - inset, radii, false);
            });
        }
        if !self.scope.upright {
            let (start, end) = (Point::from(pos), Point::from(pos + size));
            return self.round_outline(
                matrix,
                start.min(end),
                start.max(end),
                radius,
                Point::splat(width),
                paint,
            );
        }
        let (scale, half) = ((matrix.x + matrix.y).abs(), (max - min) * 0.5);
        let width = (scale * width).snap().max(Point::splat(1.0));
        let radii = (radius * scale).min(half);
        if radii.x.min(radii.y) <= 0.5 {
            self.frame(min, max, width, paint);
        } else if self.scope.uniform && half.x.max(half.y) <= LARGEST {
            self.round(min.mid(max), half, radii.x.min(radii.y), width.x, paint);
        } else {
            self.round_outline(Matrix::IDENTITY, min, max, radii, width, paint);
        }
    }

    /// Four rectangles that do not overlap, on whole canvas pixels.
    fn frame(&mut self, min: Point, max: Point, width: Point, paint: &Paint) {
        let near = (min + width).min(max);
        let far = (max - width).max(near);
        for (from, to) in [
            (min, point(max.x, near.y)),
            (point(min.x, near.y), point(near.x, far.y)),
            (point(far.x, near.y), point(max.x, far.y)),
            (point(min.x, far.y), max),
        ] {
            if let Some(area) = self.scope.clip.cut(from, to) {
                self.paint(area, Op::Rect, paint);
            }
        }
    }

    fn round_outline(
        &mut self,
        matrix: Matrix,
        min: Point,
        max: Point,
        radii: Point,
        width: Point,
        paint: &Paint,
    ) {
        self.fill_outline(paint, &mut |outline| {
            outline.matrix = matrix;
            outline.round_rect(min, max, radii, false);
            let (min, max) = (min + width, max - width);
            if min.x < max.x && min.y < max.y {
                outline.round_rect(min, max, (radii - width).max(Point::ZERO), true);
            }
        });
    }

    /// Takes canvas pixels.
    #[inline(always)]
    fn round(&mut self, center: Point, half: Point, radius: f64, width: f64, paint: &Paint) {
        if let Some(area) = self.scope.clip.touched(center - half, center + half) {
            let round = Round {
                center: center.to_vec2(),
                half: half.to_vec2(),
                radius: radius as f32,
                width: width.min(LARGEST) as f32,
                crisp: self.pixel_art,
            };
            let rounds = &mut self.surface.list.rounds;
            rounds.push(round);
            let op = Op::Round(rounds.len() as u32 - 1);
            self.paint(area, op, paint);
        }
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
