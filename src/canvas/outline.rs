//! Any shape that has no kernel of its own, as straight sides clipped to what can be seen.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::geometry::{Clip, Matrix, Point, point, whole};
use super::{Canvas, Paint};
use crate::raster::{Edge, Op};

/// How far, in pixels, a side may stray from its curve.
const TOLERANCE: f64 = 0.03;

/// How many times a curve may be halved: enough for one a hundred million pixels long.
pub(super) const MAX_DEPTH: u32 = 16;

/// Closed loops, filled by the non-zero rule.
pub(super) struct Outline {
    /// From the coordinates of the points given to canvas pixels.
    pub matrix: Matrix,
    pub clip: Clip,
    sides: Vec<[Point; 2]>,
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
            self.sides.push([std::mem::replace(last, point), point]);
        }
    }

    pub fn close(&mut self) {
        if let Some([first, last]) = self.ends.take() {
            self.sides.push([last, first]);
        }
    }

    /// Whether a curve needs no more halving: it strays by at most `error` from the side between
    /// the canvas points `a` and `b`, and its paint reaches `margin` further.
    pub fn is_flat(&self, a: Point, b: Point, error: f64, margin: f64) -> bool {
        let reach = Point::splat(error + margin + 1.0);
        !(error > TOLERANCE
            && self
                .clip
                .touched(a.min(b) - reach, a.max(b) + reach)
                .is_some())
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
        if depth == MAX_DEPTH || self.is_flat(from.1, to.1, error, error) {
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
        let mut from = point(1.0, 0.0);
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
    /// Fills the loops that `trace` adds.
    pub(super) fn fill_outline(&mut self, paint: &Paint, trace: &mut dyn FnMut(&mut Outline)) {
        let (matrix, clip) = (self.scope.matrix, self.scope.clip);
        let mut outline = Outline {
            matrix,
            clip,
            sides: std::mem::take(&mut self.sides),
            ends: None,
        };
        trace(&mut outline);
        outline.close();
        self.fill_sides(&outline.sides, paint);
        outline.sides.clear();
        self.sides = outline.sides;
    }

    fn fill_sides(&mut self, sides: &[[Point; 2]], paint: &Paint) {
        let (mut min, mut max, mut sum) =
            (Point::splat(f64::MAX), Point::splat(f64::MIN), Point::ZERO);
        for &[from, _] in sides {
            (min, max, sum) = (min.min(from), max.max(from), sum + from);
        }
        let Some(area) = self
            .scope
            .clip
            .touched(min, max)
            .filter(|_| sum.is_finite())
        else {
            return;
        };
        let (edges, crisp) = (&mut self.surface.list.edges, self.pixel_art);
        let start = edges.len() as u32;
        let (middle, clip) = (min.mid(max).x, &Clip::new(area));
        for &[from, to] in sides {
            if !crisp {
                add_edge(edges, start, clip, from, to);
                continue;
            }
            // A side through a pixel's centre moves away from the shape's middle, so that both
            // halves of a symmetric shape settle the tie alike.
            let mut nudged = |from: Point, to: Point| {
                let nudge = point(0.0013_f64.copysign(from.mid(to).x - middle), 0.0);
                add_edge(edges, start, clip, from + nudge, to + nudge);
            };
            if (from.x - middle) * (to.x - middle) < 0.0 {
                let crossing = point(
                    middle,
                    from.y + (to.y - from.y) * ((middle - from.x) / (to.x - from.x)),
                );
                nudged(from, crossing);
                nudged(crossing, to);
            } else {
                nudged(from, to);
            }
        }
        let op = Op::Polygon {
            start,
            end: edges.len() as u32,
            crisp,
        };
        self.paint(area, op, paint);
    }
}

/// Adds the part of a side that is level with `clip`. What lies to its left or right is pressed
/// flat against it, where it still counts toward the winding. The shape's edges begin at `start`.
#[inline(always)]
fn add_edge(edges: &mut Vec<Edge>, start: u32, clip: &Clip, from: Point, to: Point) {
    let (low, high) = (from.min(to), from.max(to));
    if (low.x >= clip.min.x)
        & (low.y >= clip.min.y)
        & (high.x <= clip.max.x)
        & (high.y <= clip.max.y)
    {
        add_inside(edges, clip, from, to, 1);
    } else {
        add_clipped(edges, clip, from, to);
        join_pressed(edges, start);
    }
}

/// Makes one of the last two edges if they run on from each other along a pixel's border.
/// Otherwise a zigzag that is out of view to one side would cost every row of every stroke.
fn join_pressed(edges: &mut Vec<Edge>, start: u32) {
    let [.., a, b] = edges[start as usize..] else {
        return;
    };
    let ends = |edge: Edge| match edge.winding {
        1 => (edge.top, edge.bottom),
        _ => (edge.bottom, edge.top),
    };
    let ((from, joint), (next, to)) = (ends(a), ends(b));
    if joint == next && [a.x_bottom, b.x_top, b.x_bottom] == [a.x_top; 3] && a.x_top % 65536 == 0 {
        edges.truncate(edges.len() - 2);
        if from != to {
            edges.push(Edge {
                top: from.min(to),
                bottom: from.max(to),
                winding: (to - from).signum(),
                ..a
            });
        }
    }
}

#[inline(always)]
fn add_inside(edges: &mut Vec<Edge>, clip: &Clip, from: Point, to: Point, winding: i32) {
    let fixed = |p: Point| (whole((p.x - clip.min.x) * 65536.0), whole(p.y * 65536.0));
    let (from, to) = (fixed(from), fixed(to));
    let down = from.1 < to.1;
    let ((x_top, top), (x_bottom, bottom), winding) = if down {
        (from, to, winding)
    } else {
        (to, from, -winding)
    };
    if top < bottom {
        edges.push(Edge {
            top,
            bottom,
            x_top,
            x_bottom,
            winding,
        });
    }
}

fn add_clipped(edges: &mut Vec<Edge>, clip: &Clip, from: Point, to: Point) {
    let (upper, lower, winding) = if from.y < to.y {
        (from, to, 1)
    } else {
        (to, from, -1)
    };
    let Clip { min, max, .. } = *clip;
    let (top, bottom) = (upper.y.max(min.y), lower.y.min(max.y));
    if top >= bottom {
        return;
    }
    let mut push = |a: Point, b: Point| {
        add_inside(
            edges,
            clip,
            a.max(min).min(max),
            b.max(min).min(max),
            winding,
        )
    };
    let slope = (lower.x - upper.x) / (lower.y - upper.y);
    // Working from the nearer end keeps a side exact where its other end is very far off.
    let base = if upper.dot(upper) < lower.dot(lower) {
        upper
    } else {
        lower
    };
    let mut start = point(base.x + (top - base.y) * slope, top);
    let end = point(base.x + (bottom - base.y) * slope, bottom);
    for wall in if slope > 0.0 {
        [min.x, max.x]
    } else {
        [max.x, min.x]
    } {
        if (start.x < wall) != (end.x < wall) {
            let crossing = point(
                wall,
                (base.y + (wall - base.x) / slope).max(start.y).min(bottom),
            );
            push(start, crossing);
            start = crossing;
        }
    }
    push(start, end);
}
