//! Lines, and shapes with straight sides.

use super::gate::gate;
use super::geometry::{Matrix, Point};
use super::outline::Outline;
use super::stroker::crisp_offset;
use super::{Canvas, Paint, Stroke};
use crate::math::{IntoVec2, Vec2, vec2};
use crate::raster::{Line, Op};

/// The line kernel works in `f32`, and visits every pixel. Beyond these, a polygon is better.
const FARTHEST: f64 = 20_000.0;
const WIDEST: f64 = 24.0;

impl Canvas {
    /// Draws a line; `stroke` is its width or a [`Stroke`]. In pixel art both end pixels are included.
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
        stroke: impl Into<Stroke>,
        color: impl Into<Paint>,
    ) {
        let (from, to) = (from.into_vec2(), to.into_vec2());
        let (stroke, paint) = (&stroke.into(), &color.into());
        gate!("line", self.segment(from, to, stroke, paint));
    }

    fn segment(&mut self, from: Vec2, to: Vec2, stroke: &Stroke, paint: &Paint) {
        let scope = &self.scope;
        let (a, b) = (
            scope.matrix.apply(from.into()),
            scope.matrix.apply(to.into()),
        );
        let (reach, far) = (stroke.width * scope.zoom / 2.0, a.abs().max(b.abs()));
        let fits = scope.uniform && reach <= WIDEST / 2.0 && far.x.max(far.y) <= FARTHEST;
        if self.pixel_art || !fits || !stroke.is_plain() {
            return self.stroke_through(&[from, to], paint, &|outline, points| {
                // One line cannot retrace itself.
                outline.by_area |= stroke.dashes.is_none();
                if (from + to).is_finite() {
                    outline.stroke(points, false, stroke);
                }
            });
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

    /// Draws lines from each point to the next, with round joins. A last point equal to the first
    /// closes the loop. A point that is not finite leaves a gap, as in the graph of 1/x.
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
        stroke: impl Into<Stroke>,
        color: impl Into<Paint>,
    ) {
        let (stroke, paint) = (&stroke.into(), &color.into());
        let points = &mut points.into_iter().map(IntoVec2::into_vec2);
        self.with_points(points, &|canvas, points| {
            gate!("polyline", canvas.stroke_points(points, stroke, paint));
        });
    }

    /// Draws a line with a head whose tip is at `to`. The head is five widths long, or most of a
    /// shorter arrow.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(100, 100);
    /// canvas.arrow((10, 50), (90, 50), 4, Color::RED);
    /// assert_eq!(canvas.pixel((72, 55)), Some(Color::RED));
    /// assert_eq!(canvas.pixel((68, 55)), Some(Color::TRANSPARENT));
    /// ```
    pub fn arrow(
        &mut self,
        from: impl IntoVec2,
        to: impl IntoVec2,
        stroke: impl Into<Stroke>,
        color: impl Into<Paint>,
    ) {
        let (from, to) = (from.into_vec2(), to.into_vec2());
        let (stroke, paint) = (&stroke.into(), &color.into());
        gate!("arrow", self.paint_arrow(from, to, stroke, paint));
    }

    fn paint_arrow(&mut self, from: Vec2, to: Vec2, stroke: &Stroke, paint: &Paint) {
        if !stroke.is_drawn() {
            return;
        }
        self.stroke_through(&[from, to], paint, &|outline, points| {
            let (mut stroke, mut offset) = (*stroke, Point::ZERO);
            if outline.crisp {
                let matrix = std::mem::replace(&mut outline.matrix, Matrix::IDENTITY);
                points
                    .iter_mut()
                    .for_each(|end| *end = matrix.apply(*end).snap());
                stroke = stroke.in_whole_pixels(matrix.zoom());
                offset = crisp_offset(stroke.width);
            }
            let (tip, span) = (points[1], points[1] - points[0]);
            let (along, head) = (span.unit(), (5.0 * stroke.width).min(0.7 * span.length()));
            if !along.is_finite() {
                return;
            }
            // A head of a few crisp pixels must be wider to look like one.
            let spread = if outline.crisp && stroke.width == 1.0 {
                0.55
            } else {
                0.4
            };
            let (base, side) = (
                tip - along * head,
                along.perp() * (spread * head).max(0.5 * stroke.width),
            );
            // The pixel at a crisp tip is included, as at the end of a line.
            for corner in [base - side, tip + along * offset.x, base + side] {
                outline.add(corner + offset);
            }
            outline.close();
            // A crisp shaft's end is rounded, which must not open a gap.
            points[1] = base + along * f64::from(outline.crisp).min(head);
            outline.by_area = true;
            outline.stroke(points, false, &stroke);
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
    #[doc(alias("polygon"))]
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
    #[doc(alias("triangle"))]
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
            self.paint_triangle(corners, &Stroke::FILL, paint)
        );
    }

    /// Draws `stroke` just inside the triangle with corners `a`, `b` and `c`.
    pub fn stroke_triangle(
        &mut self,
        a: impl IntoVec2,
        b: impl IntoVec2,
        c: impl IntoVec2,
        stroke: impl Into<Stroke>,
        color: impl Into<Paint>,
    ) {
        let corners = [a.into_vec2(), b.into_vec2(), c.into_vec2()];
        let (stroke, paint) = (&stroke.into(), &color.into());
        gate!(
            "stroke_triangle",
            self.paint_triangle(corners, stroke, paint)
        );
    }

    fn paint_triangle(&mut self, corners: [Vec2; 3], stroke: &Stroke, paint: &Paint) {
        let Some(width) = self.border(stroke.width) else {
            return;
        };
        let [a, b, c] = corners.map(|corner| self.aligned(corner.into()));
        // Moving the sides in shrinks the triangle about the centre of its inscribed circle.
        let sides = [(b - c).length(), (c - a).length(), (a - b).length()];
        let perimeter = sides[0] + sides[1] + sides[2];
        let center = (a * sides[0] + b * sides[1] + c * sides[2]) * (1.0 / perimeter);
        let radius = (b - a).cross(c - a).abs() / perimeter;
        let inset = |corner: Point, depth: f64| corner + (center - corner) * (depth / radius);
        if stroke.dashes.is_some() {
            let width = width.min(radius);
            return self.stroke_along(false, Stroke { width, ..*stroke }, paint, &|outline| {
                [a, b, c, a]
                    .into_iter()
                    .for_each(|corner| outline.add(inset(corner, width / 2.0)));
            });
        }
        self.fill_outline(paint, &mut |outline| {
            [a, b, c].into_iter().for_each(|corner| outline.add(corner));
            outline.close();
            if width < radius {
                [c, b, a]
                    .into_iter()
                    .for_each(|corner| outline.add(inset(corner, width)));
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

    fn stroke_points(&mut self, given: &[Vec2], stroke: &Stroke, paint: &Paint) {
        let closed = given.len() > 2 && given.first() == given.last();
        self.stroke_through(given, paint, &|outline, points| {
            outline.stroke(points, closed, stroke)
        });
    }

    /// Draws `stroke` centred on the line that `trace` adds, which runs inside a shape's edge.
    /// With `fit`, its dashes are stretched to a whole number, so that a ring shows no seam.
    pub(super) fn stroke_along(
        &mut self,
        fit: bool,
        stroke: Stroke,
        paint: &Paint,
        trace: &dyn Fn(&mut Outline),
    ) {
        self.stroke_through(&[], paint, &|outline, points| {
            outline.follow_for(&stroke);
            trace(outline);
            // Only a hairline needs its points on whole pixels. A wider curve would get lumps.
            outline.crisp &= stroke.width * outline.matrix.zoom() < 1.5;
            let offset = if outline.crisp {
                crisp_offset(1.0)
            } else {
                Point::ZERO
            };
            let inverse = outline.matrix.inverse();
            points.extend(
                outline
                    .take_points()
                    .map(|point| inverse.apply(point - offset)),
            );
            let length: f64 = points
                .windows(2)
                .map(|pair| (pair[1] - pair[0]).length())
                .sum();
            let dashes = stroke.dashes.map(|[on, off]| {
                let count = length / (on + off);
                let stretch = if fit && count > 1.0 {
                    count / count.round()
                } else {
                    1.0
                };
                [on * stretch, off * stretch]
            });
            if length.is_finite() {
                outline.stroke(points, false, &Stroke { dashes, ..stroke });
            }
        });
    }

    /// Paints what `trace` makes of a copy of the `given` points.
    fn stroke_through(
        &mut self,
        given: &[Vec2],
        paint: &Paint,
        trace: &dyn Fn(&mut Outline, &mut Vec<Point>),
    ) {
        let mut points = std::mem::take(&mut self.points);
        points.extend(given.iter().map(|&point| Point::from(point)));
        self.fill_outline(paint, &mut |outline| trace(outline, &mut points));
        points.clear();
        self.points = points;
    }
}
