//! Rectangles, sharp or round. A stroke lies inside its shape, so it has the fill's extent.

use super::gate::gate;
use super::geometry::{Matrix, Point, point, snap};
use super::{Canvas, Paint, Stroke};
use crate::math::{IntoVec2, Number, Vec2};
use crate::raster::{Op, Round};

pub(super) const FILL: &Stroke = &Stroke::FILL;

/// The round kernel works in `f32`, which is fine enough up to this distance from the centre.
pub(super) const LARGEST: f64 = 4096.0;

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
    pub(super) fn round(
        &mut self,
        center: Point,
        half: Point,
        radius: f64,
        width: f64,
        paint: &Paint,
    ) {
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
}
