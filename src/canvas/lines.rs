//! Lines, and shapes with straight sides.

use super::gate::gate;
use super::geometry::Point;
use super::{Canvas, Paint};
use crate::math::{IntoVec2, Number, Vec2, vec2};
use crate::raster::{Line, Op};

/// The line kernel works in `f32`, and visits every pixel. Beyond these, a polygon is better.
const FARTHEST: f64 = 20_000.0;
const WIDEST: f64 = 24.0;

impl Canvas {
    /// Draws a line `width` wide, with flat ends. In pixel art both end pixels are included.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(20, 20);
    /// canvas.line((2, 10), (18, 10), 2, Color::RED);
    /// assert_eq!(canvas.pixel((2, 9)), Some(Color::RED));
    /// ```
    #[inline]
    pub fn line(
        &mut self,
        from: impl IntoVec2,
        to: impl IntoVec2,
        width: impl Number,
        color: impl Into<Paint>,
    ) {
        let (from, to) = (from.into_vec2(), to.into_vec2());
        let (width, paint) = (width.to_f64(), &color.into());
        gate!("line", self.segment(from, to, width, paint));
    }

    fn segment(&mut self, from: Vec2, to: Vec2, width: f64, paint: &Paint) {
        let scope = &self.scope;
        let (a, b) = (
            scope.matrix.apply(from.into()),
            scope.matrix.apply(to.into()),
        );
        let (reach, far) = (width * scope.zoom / 2.0, a.abs().max(b.abs()));
        if self.pixel_art || !scope.uniform || reach > WIDEST / 2.0 || far.x.max(far.y) > FARTHEST {
            return self.stroke_points(&[from, to], width, paint);
        }
        let length = (b - a).length();
        let direction = (b - a) * (1.0 / length);
        let fringe =
            direction.perp().abs() * (reach + 0.5) + direction.abs() * 0.5 - Point::splat(0.5);
        if length > 1e-9
            && reach > 0.0
            && let Some(area) = scope.clip.touched(a.min(b) - fringe, a.max(b) + fringe)
        {
            let half = vec2(length as f32 / 2.0, reach as f32);
            let line = Line {
                center: a.mid(b).to_vec2(),
                direction: direction.to_vec2(),
                half,
            };
            let lines = &mut self.surface.list.lines;
            lines.push(line);
            let op = Op::Line(lines.len() as u32 - 1);
            self.paint(area, op, paint);
        }
    }

    /// Draws lines `width` wide from each point to the next, with round joins. A last point
    /// equal to the first closes the loop.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(100, 100);
    /// let wave = (0..100).map(|x| (x, 50.0 + (x as f32 / 8.0).sin() * 30.0));
    /// canvas.polyline(wave, 2, Color::LIME);
    /// ```
    pub fn polyline(
        &mut self,
        points: impl IntoIterator<Item: IntoVec2>,
        width: impl Number,
        color: impl Into<Paint>,
    ) {
        let (width, paint) = (width.to_f64(), &color.into());
        let points = &mut points.into_iter().map(IntoVec2::into_vec2);
        self.with_points(points, &|canvas, points| {
            gate!("polyline", canvas.stroke_points(points, width, paint));
        });
    }

    /// Fills the polygon through `points`. It may be concave, and where it crosses itself every
    /// part that it winds around is filled.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(100, 100);
    /// canvas.fill_polygon([(50, 0), (80, 95), (0, 35), (100, 35), (20, 95)], Color::GOLD);
    /// assert_eq!(canvas.pixel((50, 50)), Some(Color::GOLD));
    /// ```
    pub fn fill_polygon(
        &mut self,
        points: impl IntoIterator<Item: IntoVec2>,
        color: impl Into<Paint>,
    ) {
        let paint = &color.into();
        let points = &mut points.into_iter().map(IntoVec2::into_vec2);
        self.with_points(points, &|canvas, points| {
            gate!("fill_polygon", canvas.fill_points(points, paint));
        });
    }

    /// Fills the triangle with corners `a`, `b` and `c`.
    pub fn fill_triangle(
        &mut self,
        a: impl IntoVec2,
        b: impl IntoVec2,
        c: impl IntoVec2,
        color: impl Into<Paint>,
    ) {
        let corners = [a.into_vec2(), b.into_vec2(), c.into_vec2()];
        let paint = &color.into();
        gate!(
            "fill_triangle",
            self.triangle(corners, f64::INFINITY, paint)
        );
    }

    /// Draws the outermost `width` of the triangle with corners `a`, `b` and `c`.
    pub fn stroke_triangle(
        &mut self,
        a: impl IntoVec2,
        b: impl IntoVec2,
        c: impl IntoVec2,
        width: impl Number,
        color: impl Into<Paint>,
    ) {
        let corners = [a.into_vec2(), b.into_vec2(), c.into_vec2()];
        let (width, paint) = (width.to_f64(), &color.into());
        gate!("stroke_triangle", self.triangle(corners, width, paint));
    }

    fn triangle(&mut self, corners: [Vec2; 3], width: f64, paint: &Paint) {
        let Some(width) = self.border(width) else {
            return;
        };
        let [a, b, c] = corners.map(|corner| self.aligned(corner.into()));
        self.fill_outline(paint, &mut |outline| {
            [a, b, c].into_iter().for_each(|corner| outline.add(corner));
            outline.close();
            // The hole is the triangle shrunk about the centre of its inscribed circle.
            let sides = [(b - c).length(), (c - a).length(), (a - b).length()];
            let perimeter = sides[0] + sides[1] + sides[2];
            let center = (a * sides[0] + b * sides[1] + c * sides[2]) * (1.0 / perimeter);
            let shrink = 1.0 - width * perimeter / (b - a).cross(c - a).abs();
            if shrink > 0.0 {
                [c, b, a]
                    .into_iter()
                    .for_each(|corner| outline.add(center + (corner - center) * shrink));
            }
        });
    }

    fn with_points(
        &mut self,
        points: &mut dyn Iterator<Item = Vec2>,
        draw: &dyn Fn(&mut Self, &[Vec2]),
    ) {
        let mut list = std::mem::take(&mut self.given_points);
        list.clear();
        list.extend(points);
        draw(self, &list);
        self.given_points = list;
    }

    fn fill_points(&mut self, points: &[Vec2], paint: &Paint) {
        let crisp = self.pixel_art;
        self.fill_outline(paint, &mut |outline| {
            for &point in points {
                let point = outline.matrix.apply(point.into());
                outline.add_on_canvas(if crisp { point.snap() } else { point });
            }
        });
    }

    fn stroke_points(&mut self, given: &[Vec2], width: f64, paint: &Paint) {
        let (mut points, crisp) = (std::mem::take(&mut self.points), self.pixel_art);
        points.extend(given.iter().map(|&point| Point::from(point)));
        let closed = points.len() > 2 && points.first() == points.last();
        self.fill_outline(paint, &mut |outline| {
            outline.stroke(&mut points, closed, width, crisp)
        });
        points.clear();
        self.points = points;
    }
}
