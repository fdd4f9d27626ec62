//! Any shape that has no kernel of its own, as straight sides clipped to what can be seen.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::geometry::{Clip, Matrix, Point, point};
use super::{Canvas, Paint};
use crate::raster::{Area, Op, Segment};

/// How far, in pixels, a side may stray from its curve.
const TOLERANCE: f64 = 0.03;

/// How many times a curve may be halved: enough for one a hundred million pixels long.
pub(super) const MAX_DEPTH: u32 = 16;

/// Working memory, kept so that a warm frame allocates nothing.
#[derive(Default)]
pub(super) struct Memory {
    pub sides: Vec<[Point; 2]>,
    pub dash: Vec<Point>,
}

/// Closed loops, filled by the non-zero rule, or the segments of strokes.
pub(super) struct Outline {
    /// From the coordinates of the points given to canvas pixels.
    pub matrix: Matrix,
    pub clip: Clip,
    pub crisp: bool,
    /// Strokes become loops too, so that they are of one piece with the others.
    pub by_area: bool,
    /// Curves may have corners, or their points are to be moved to whole pixels.
    pub only_halve: bool,
    /// How far out of view curves are still followed closely.
    pub margin: f64,
    pub segments: Vec<Segment>,
    pub memory: Memory,
    /// The first and the latest point of the open loop, on the canvas.
    ends: Option<[Point; 2]>,
}

impl Outline {
    pub fn add(&mut self, point: Point) {
        self.add_on_canvas(self.matrix.apply(point));
    }

    #[inline]
    pub fn add_on_canvas(&mut self, point: Point) {
        let [_, last] = self.ends.get_or_insert([point; 2]);
        if *last != point {
            self.memory
                .sides
                .push([std::mem::replace(last, point), point]);
        }
    }

    pub fn close(&mut self) {
        if let Some([first, last]) = self.ends.take() {
            self.memory.sides.push([last, first]);
        }
    }

    /// Takes back the points of the one line or loop that has been added.
    pub fn take_points(&mut self) -> impl Iterator<Item = Point> {
        self.ends = None;
        let first = self.memory.sides.first().map(|[from, _]| *from);
        first
            .into_iter()
            .chain(self.memory.sides.drain(..).map(|[_, to]| to))
    }

    /// Whether a curve needs no more halving: it strays by at most `error` from the side between
    /// the canvas points `a` and `b`.
    pub fn is_flat(&self, a: Point, b: Point, error: f64) -> bool {
        let reach = Point::splat(2.0 * error + self.margin + 1.0);
        !(error > TOLERANCE
            && self
                .clip
                .touched(a.min(b) - reach, a.max(b) + reach)
                .is_some())
    }

    /// Into how many equal steps to cut a curve that strays by `error`, unless it is to be halved.
    /// That is slower, but skips what is out of view and finds corners.
    pub fn even_steps(&self, error: f64) -> Option<u32> {
        let steps = (error / TOLERANCE).sqrt();
        (steps < 32.0 && !self.only_halve).then(|| steps as u32 + 1)
    }

    /// Adds `curve(direction)` for each unit direction after `from` up to `to`, at most a quarter
    /// turn away.
    pub fn bend(&mut self, curve: &dyn Fn(Point) -> Point, from: Point, to: Point) {
        let end = |direction| (direction, self.matrix.apply(curve(direction)));
        self.halve(curve, end(from), end(to), 0);
    }

    fn halve(
        &mut self,
        curve: &dyn Fn(Point) -> Point,
        from: (Point, Point),
        to: (Point, Point),
        depth: u32,
    ) {
        let direction = (from.0 + to.0).unit();
        let middle = (direction, self.matrix.apply(curve(direction)));
        let error = (middle.1 - from.1.mid(to.1)).length();
        if depth == MAX_DEPTH || self.is_flat(from.1, to.1, error) {
            self.add_on_canvas(to.1);
        } else if let Some(steps) = self.even_steps(1.5 * error) {
            let angle = from.0.cross(to.0).atan2(from.0.dot(to.0)) / f64::from(steps);
            let ((sin, cos), mut direction) = (angle.sin_cos(), from.0);
            for _ in 1..steps {
                direction = direction * cos + direction.perp() * sin;
                self.add(curve(direction));
            }
            self.add_on_canvas(to.1);
        } else {
            self.halve(curve, from, middle, depth + 1);
            self.halve(curve, middle, to, depth + 1);
        }
    }

    /// Adds `curve(direction)` from the angle `start` through `sweep`, at most a turn either way.
    pub fn arc(&mut self, curve: &dyn Fn(Point) -> Point, start: f64, sweep: f64) {
        let pieces = (sweep.abs() / FRAC_PI_2 - 1e-6).ceil().max(1.0);
        let mut from = Point::from_angle(start);
        self.add(curve(from));
        for piece in 1..=pieces as u32 {
            let to = Point::from_angle(start + sweep * f64::from(piece) / pieces);
            self.bend(curve, from, to);
            from = to;
        }
    }

    /// Adds a whole loop, which runs backwards if it is a `hole`.
    pub fn ring(&mut self, curve: &dyn Fn(Point) -> Point, hole: bool) {
        self.arc(curve, 0.0, if hole { -TAU } else { TAU });
        self.close();
    }

    /// Adds a rectangle with corners of the given `radii`, which runs backwards if it is a `hole`.
    pub fn round_rect(&mut self, min: Point, max: Point, radii: Point, hole: bool) {
        let (min, max) = (min + radii, max - radii);
        let mut from = point(-1.0, 0.0);
        for _ in 0..4 {
            let to = if hole { -from.perp() } else { from.perp() };
            let side = from + to;
            let center = point(
                if side.x > 0.0 { max.x } else { min.x },
                if side.y > 0.0 { max.y } else { min.y },
            );
            self.add(center + from * radii);
            if radii != Point::ZERO {
                self.bend(&|direction| center + direction * radii, from, to);
            }
            from = to;
        }
        self.close();
    }
}

impl Canvas {
    /// Paints the loops or the strokes that `trace` adds.
    pub(super) fn fill_outline(&mut self, paint: &Paint, trace: &mut dyn FnMut(&mut Outline)) {
        let segments = std::mem::take(&mut self.surface.list.segments);
        let start = segments.len();
        let mut outline = Outline {
            matrix: self.scope.matrix,
            clip: self.scope.clip,
            crisp: self.pixel_art,
            by_area: self.pixel_art,
            only_halve: self.pixel_art,
            margin: 0.0,
            segments,
            memory: std::mem::take(&mut self.outlines),
            ends: None,
        };
        trace(&mut outline);
        outline.close();
        let Outline {
            segments,
            mut memory,
            ..
        } = outline;
        let area = segments[start..]
            .iter()
            .map(|segment| segment.area)
            .reduce(Area::union);
        let (start, end) = (start as u32, segments.len() as u32);
        self.surface.list.segments = segments;
        match area {
            Some(area) => self.paint(area, Op::Stroke { start, end }, paint),
            None => self.fill_sides(&memory.sides, paint),
        }
        memory.sides.clear();
        self.outlines = memory;
    }
}
