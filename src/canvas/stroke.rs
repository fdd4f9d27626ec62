//! Turning a chain of points into the outline of a stroke, with flat ends and round joins.

use super::geometry::{Matrix, Point, point, snap};
use super::outline::Outline;

impl Outline {
    /// Adds the stroke `width` wide through `points`, which this uses as working memory.
    pub fn stroke(&mut self, points: &mut Vec<Point>, closed: bool, width: f64, crisp: bool) {
        if !(width > 0.0 && width.is_finite()) {
            return;
        }
        if !crisp {
            return self.stroke_smooth(points, closed, width);
        }
        let matrix = std::mem::replace(&mut self.matrix, Matrix::IDENTITY);
        let width = snap(width * matrix.zoom()).max(1.0);
        // An odd width is centred on pixels, and an even one between them.
        let offset = Point::splat(width % 2.0 / 2.0);
        for point in points.iter_mut() {
            *point = matrix.apply(*point).snap() + offset;
        }
        if width > 1.0 {
            self.stroke_smooth(points, closed, width);
        } else {
            points.extend(points.first().copied().filter(|_| closed));
            let xs = points.iter().map(|point| point.x);
            let middle = (xs.clone().fold(f64::MAX, f64::min) + xs.fold(f64::MIN, f64::max)) / 2.0;
            for pair in points.windows(2) {
                // A line that runs exactly between two pixels must take one of them, not both.
                let lean = point(0.003_f64.copysign(pair[0].mid(pair[1]).x - middle), 0.0);
                self.hairline(pair[0] + lean, pair[1] + lean);
            }
        }
        self.matrix = matrix;
    }

    /// Covers one pixel for each step along the longer axis between two pixel centres, both included.
    fn hairline(&mut self, from: Point, to: Point) {
        let span = to - from;
        let steps = span.x.abs().max(span.y.abs());
        let along = if steps == 0.0 {
            point(0.5, 0.0)
        } else {
            span * (0.5 / steps)
        };
        let axis = if span.x.abs() >= span.y.abs() {
            point(along.x, 0.0)
        } else {
            point(0.0, along.y)
        };
        let (from, to, across) = (from - along, to + along, axis.perp());
        for corner in [from - across, to - across, to + across, from + across] {
            self.add(corner);
        }
        self.close();
    }

    fn stroke_smooth(&mut self, points: &mut Vec<Point>, closed: bool, width: f64) {
        points.dedup();
        if closed && points.first() == points.last() {
            points.pop();
        }
        if points.len() < 2 {
            return;
        }
        for _ in 0..2 {
            self.left_side(points, closed, width / 2.0);
            if closed {
                self.close();
            }
            points.reverse();
        }
        self.close();
    }

    fn left_side(&mut self, points: &[Point], closed: bool, reach: f64) {
        let count = points.len();
        let leg = |from: usize| {
            let span = points[if from + 1 == count { 0 } else { from + 1 }] - points[from];
            (span.unit(), span.length())
        };
        let mut before = leg(if closed { count - 1 } else { 0 });
        for (index, &corner) in points.iter().enumerate() {
            let after = if closed || index + 1 < count {
                leg(index)
            } else {
                before
            };
            let (from, to) = (-before.0.perp(), -after.0.perp());
            let (sin, cos) = (before.0.cross(after.0), before.0.dot(after.0));
            if sin >= 0.0 {
                let rim = &|direction| corner + direction * reach;
                self.add(rim(from));
                if cos < 0.0 {
                    let tip = (before.0 - after.0).unit();
                    self.bend(rim, from, tip);
                    self.bend(rim, tip, to);
                } else if from != to {
                    self.bend(rim, from, to);
                }
            } else if -sin * reach * 2.0 < before.1.min(after.1) * (1.0 + cos).min(1.0) {
                self.add(corner + (from + to) * (reach / (1.0 + cos)));
            } else {
                // The legs are too short for their edges to meet. Going by the corner keeps both filled.
                self.add(corner + from * reach);
                self.add(corner);
                self.add(corner + to * reach);
            }
            before = after;
        }
    }
}
