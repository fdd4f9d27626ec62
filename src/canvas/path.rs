//! Bézier paths.

use super::digest::{Argument, Digest};
use super::gate::gate;
use super::geometry::Point;
use super::outline::{MAX_DEPTH, Outline};
use super::{Canvas, Paint, Stroke};
use crate::math::{IntoVec2, Vec2};

/// A path of lines and Bézier curves, for [`Canvas::fill_path`] and [`Canvas::stroke_path`].
///
/// It is not called `Path`, so that it cannot be mistaken for a file's.
///
/// ```
/// # use onframe::prelude::*;
/// let heart = Curve::new()
///     .move_to((50, 90))
///     .cubic_to((-20, 35), (25, -10), (50, 30))
///     .cubic_to((75, -10), (120, 35), (50, 90))
///     .close();
/// let mut canvas = Canvas::new(100, 100);
/// canvas.fill_path(&heart, Color::CRIMSON);
/// assert_eq!(canvas.pixel((50, 50)), Some(Color::CRIMSON));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Curve {
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Move(Vec2),
    Line(Vec2),
    Quad([Vec2; 2]),
    Cubic([Vec2; 3]),
    Close,
}

impl Curve {
    /// An empty path. It starts at the first point it is given.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a new piece at `pos`. A piece inside another that runs the other way is a hole.
    pub fn move_to(self, pos: impl IntoVec2) -> Self {
        self.then(Step::Move(pos.into_vec2()))
    }

    /// Goes straight to `end`.
    pub fn line_to(self, end: impl IntoVec2) -> Self {
        self.then(Step::Line(end.into_vec2()))
    }

    /// Curves to `end`, pulled toward `control`.
    pub fn quad_to(self, control: impl IntoVec2, end: impl IntoVec2) -> Self {
        self.then(Step::Quad([control.into_vec2(), end.into_vec2()]))
    }

    /// Curves to `end`, leaving toward `first` and arriving from `second`.
    pub fn cubic_to(self, first: impl IntoVec2, second: impl IntoVec2, end: impl IntoVec2) -> Self {
        self.then(Step::Cubic([
            first.into_vec2(),
            second.into_vec2(),
            end.into_vec2(),
        ]))
    }

    /// Goes straight back to the start of this piece, and joins it.
    pub fn close(self) -> Self {
        self.then(Step::Close)
    }

    fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }
}

impl Argument for Curve {
    fn add_to(&self, digest: &mut Digest) {
        for step in &self.steps {
            match step {
                Step::Move(pos) => digest.add((0_u32, pos)),
                Step::Line(end) => digest.add((1_u32, end)),
                Step::Quad(points) => digest.add((2_u32, points)),
                Step::Cubic(points) => digest.add((3_u32, points)),
                Step::Close => digest.add(4_u32),
            }
        }
    }
}

impl Canvas {
    /// Fills every part that `path` winds around, closing any open piece.
    #[doc(alias("path"))]
    pub fn fill_path(&mut self, path: &Curve, color: impl Into<Paint>) {
        let paint = &color.into();
        gate!("fill_path", self.paint_path(path, None::<&Stroke>, paint));
    }

    /// Draws `stroke` centred on `path`, with round joins. A point that is not finite leaves a gap.
    pub fn stroke_path(
        &mut self,
        path: &Curve,
        stroke: impl Into<Stroke>,
        color: impl Into<Paint>,
    ) {
        let (stroke, paint) = (Some(&stroke.into()), &color.into());
        gate!("stroke_path", self.paint_path(path, stroke, paint));
    }

    fn paint_path(&mut self, path: &Curve, stroke: Option<&Stroke>, paint: &Paint) {
        let mut points = std::mem::take(&mut self.points);
        let finish = |outline: &mut Outline, points: &mut Vec<Point>, closed| {
            match stroke {
                // A piece that was only begun has no dot.
                Some(_) if points.len() < 2 => {}
                Some(stroke) => outline.stroke(points, closed, stroke),
                None => points.iter().for_each(|&point| outline.add(point)),
            }
            outline.close();
            points.clear();
        };
        self.fill_outline(paint, &mut |outline| {
            stroke.inspect(|stroke| outline.follow_for(stroke));
            for step in &path.steps {
                let start = |first: Vec2| points.last().copied().unwrap_or(first.into());
                let cubic = match *step {
                    Step::Move(pos) => {
                        finish(outline, &mut points, false);
                        points.push(pos.into());
                        continue;
                    }
                    Step::Line(end) => {
                        points.push(end.into());
                        continue;
                    }
                    Step::Close => {
                        let first = points.first().copied();
                        finish(outline, &mut points, true);
                        points.extend(first);
                        continue;
                    }
                    Step::Quad([control, end]) => {
                        let pulled = |end: Point| (end + Point::from(control) * 2.0) * (1.0 / 3.0);
                        [
                            start(control),
                            pulled(start(control)),
                            pulled(end.into()),
                            end.into(),
                        ]
                    }
                    Step::Cubic([a, b, end]) => [start(a), a.into(), b.into(), end.into()],
                };
                if points.is_empty() {
                    points.push(cubic[0]);
                }
                flatten(outline, cubic, 0, &mut points);
            }
            finish(outline, &mut points, false);
        });
        self.points = points;
    }
}

/// Adds points along a cubic curve, after its first, halving it only where it can be seen.
fn flatten(outline: &Outline, [a, b, c, d]: [Point; 4], depth: u32, points: &mut Vec<Point>) {
    let matrix = outline.matrix;
    let bow = |a: Point, b: Point, c: Point| matrix.turn(a.mid(c) - b).length();
    let (first, second) = (bow(a, b, c), bow(b, c, d));
    if !(first + second).is_finite() {
        return points.extend([Point::splat(f64::NAN), d]);
    }
    let error = 1.5 * first.max(second);
    if depth == MAX_DEPTH || outline.is_flat(matrix.apply(a), matrix.apply(d), error) {
        return points.push(d);
    }
    if let Some(steps) = outline.even_steps(error) {
        let (one, two, three) = (
            (b - a) * 3.0,
            (a + c - b * 2.0) * 3.0,
            d - a + (b - c) * 3.0,
        );
        let shares = (1..steps).map(|step| f64::from(step) / f64::from(steps));
        points.extend(shares.map(|t| a + (one + (two + three * t) * t) * t));
        return points.push(d);
    }
    let (ab, bc, cd) = (a.mid(b), b.mid(c), c.mid(d));
    let (left, right) = (ab.mid(bc), bc.mid(cd));
    let middle = left.mid(right);
    flatten(outline, [a, ab, left, middle], depth + 1, points);
    flatten(outline, [middle, right, cd, d], depth + 1, points);
}
