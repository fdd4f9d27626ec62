//! Turning a chain of points into a stroke.
//!
//! A smooth one becomes segments, which are drawn by distance. A crisp one has no partly covered
//! pixels to get bolder where it is retraced, so it becomes an outline.

use super::Stroke;
use super::geometry::{Matrix, Point, point, snap};
use super::outline::Outline;

impl Outline {
    /// Adds the stroke through `points`, which this uses as working memory. A point that is not
    /// finite breaks it.
    pub fn stroke(&mut self, points: &mut Vec<Point>, closed: bool, stroke: &Stroke) {
        if !stroke.is_drawn() {
            return;
        }
        let (matrix, mut stroke) = (self.matrix, *stroke);
        let margin = std::mem::take(&mut self.margin);
        if self.crisp {
            stroke = stroke.in_whole_pixels(matrix.zoom());
            for point in points.iter_mut() {
                *point = matrix.apply(*point).snap() + crisp_offset(stroke.width);
            }
            self.matrix = Matrix::IDENTITY;
        }
        if closed && points.first() != points.last() {
            points.extend(points.first().copied());
        }
        // A crisp line of no length is still a dot.
        if !(self.crisp && stroke.width == 1.0) {
            points.dedup();
        }
        let closed = closed && points.len() > 2 && points.iter().all(|point| point.is_finite());
        for chain in points.split_mut(|point| !point.is_finite()) {
            match stroke.dashes {
                Some(dashes) => self.dashes(chain, &stroke, dashes),
                None => self.chain(chain, closed, &stroke),
            }
        }
        (self.matrix, self.margin) = (matrix, margin);
    }

    /// Makes curves be followed closely wherever that matters to `stroke`.
    pub fn follow_for(&mut self, stroke: &Stroke) {
        self.margin = match stroke.dashes {
            // Dashes would jump if a curve got shorter as part of it went out of view.
            Some(_) => 4096.0,
            None => stroke.width * (self.matrix.x.length() + self.matrix.y.length()),
        };
    }

    fn dashes(&mut self, points: &[Point], stroke: &Stroke, [on, off]: [f64; 2]) {
        let (mut dash, mut phase) = (std::mem::take(&mut self.memory.dash), 0.0);
        let hairline = self.crisp && stroke.width == 1.0;
        let finish = |outline: &mut Self, dash: &mut Vec<Point>| {
            if !hairline {
                dash.dedup();
            }
            outline.chain(dash, false, stroke);
            dash.clear();
        };
        // A hairline is measured in its steps, and includes both ends of each dash.
        let measure = |span: Point| match hairline {
            true => span.x.abs().max(span.y.abs()),
            false => span.length(),
        };
        for pair in points.windows(2) {
            let seen = self.visible_part(pair[0], pair[1], stroke.width);
            if seen.is_none_or(|[from, _]| from != pair[0]) {
                finish(self, &mut dash);
            }
            if let Some([from, to]) = seen.filter(|[from, to]| from != to) {
                let length = measure(to - from);
                // Dashes finer than a pixel look no different for being that long.
                let pixel = length / self.matrix.turn(to - from).length();
                let period = (on + off).max(pixel);
                let on = on * (period / (on + off)) - f64::from(hairline);
                let at =
                    |distance: f64| from + (to - from) * (distance.clamp(0.0, length) / length);
                let mut start = -((phase + measure(from - pair[0])) % period);
                while start <= length {
                    if start >= 0.0 || start + on < 0.0 {
                        finish(self, &mut dash);
                    }
                    if start + on >= 0.0 {
                        dash.extend([
                            at(start),
                            if start + on < length {
                                at(start + on)
                            } else {
                                to
                            },
                        ]);
                    }
                    start += period;
                }
            }
            phase = (phase + measure(pair[1] - pair[0])) % (on + off);
        }
        finish(self, &mut dash);
        self.memory.dash = dash;
    }

    /// The points are finite, and a `closed` chain ends where it starts.
    fn chain(&mut self, points: &mut [Point], closed: bool, stroke: &Stroke) {
        if points.is_empty() {
        } else if self.crisp && stroke.width == 1.0 {
            let xs = points.iter().map(|point| point.x);
            let middle = (xs.clone().fold(f64::MAX, f64::min) + xs.fold(f64::MIN, f64::max)) / 2.0;
            for pair in points.windows(2) {
                // A line that runs exactly between two pixels must take one of them, not both.
                let lean = point(0.003_f64.copysign(pair[0].mid(pair[1]).x - middle), 0.0);
                self.hairline(pair[0] + lean, pair[1] + lean);
            }
        } else if self.by_distance(stroke.width) {
            self.add_segments(points, closed, stroke);
        } else if let [center] = *points {
            if stroke.round {
                self.ring(
                    &|direction| center + direction * (stroke.width / 2.0),
                    false,
                );
            }
        } else {
            let count = points.len() - usize::from(closed);
            for _ in 0..2 {
                self.left_side(&points[..count], closed, stroke);
                if closed {
                    self.close();
                }
                points[..count].reverse();
            }
            self.close();
        }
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

    fn left_side(&mut self, points: &[Point], closed: bool, stroke: &Stroke) {
        let (count, reach) = (points.len(), stroke.width / 2.0);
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
                if stroke.round && !closed && index + 1 == count {
                    self.bend(rim, from, before.0);
                    self.bend(rim, before.0, -from);
                } else if cos < 0.0 {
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

/// In pixel art a stroke of odd width is centred on pixels, and an even one between them.
pub(super) fn crisp_offset(width: f64) -> Point {
    Point::splat(snap(width) % 2.0 / 2.0)
}
