//! A polygon's sides as the kernel's edges, clipped to what can be seen.

use super::geometry::{Clip, Point, point, whole};
use super::{Canvas, Paint};
use crate::raster::{Edge, Op, SLACK};

impl Canvas {
    /// Fills the closed loops that `sides` make, by the non-zero rule.
    pub(super) fn fill_sides(&mut self, sides: &[[Point; 2]], paint: &Paint) {
        let (mut min, mut max, mut sum) =
            (Point::splat(f64::MAX), Point::splat(f64::MIN), Point::ZERO);
        for &[from, _] in sides {
            (min, max, sum) = (min.min(from), max.max(from), sum + from);
        }
        let Some(mut area) = self
            .scope
            .clip
            .touched(min, max)
            .filter(|_| sum.is_finite())
        else {
            return;
        };
        if area.width() > 4 * SLACK {
            // Strips that start on a cache line are quicker to fill.
            area.left = (area.left & !(SLACK as u16 - 1)).max(self.scope.clip.area.left);
        }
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
                let nudge = point(
                    0.0013_f64.copysign((from.x - middle) + (to.x - middle)),
                    0.0,
                );
                if from.x == middle {
                    add_edge(edges, start, clip, from, from + nudge);
                }
                add_edge(edges, start, clip, from + nudge, to + nudge);
                if to.x == middle {
                    add_edge(edges, start, clip, to + nudge, to);
                }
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
        add_inside(edges, clip, from, to);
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
            edges.push(Edge::new([a.x_top, from], [a.x_top, to]));
        }
    }
}

#[inline(always)]
fn add_inside(edges: &mut Vec<Edge>, clip: &Clip, from: Point, to: Point) {
    let fixed = |p: Point| [whole((p.x - clip.min.x) * 65536.0), whole(p.y * 65536.0)];
    let (from, to) = (fixed(from), fixed(to));
    if from != to {
        edges.push(Edge::new(from, to));
    }
}

fn add_clipped(edges: &mut Vec<Edge>, clip: &Clip, from: Point, to: Point) {
    let down = from.y < to.y;
    let (upper, lower) = if down { (from, to) } else { (to, from) };
    let Clip { min, max, .. } = *clip;
    let (top, bottom) = (upper.y.max(min.y), lower.y.min(max.y));
    if top > bottom {
        return;
    }
    let mut push = |a: Point, b: Point| {
        let (from, to) = if down { (a, b) } else { (b, a) };
        add_inside(edges, clip, from.max(min).min(max), to.max(min).min(max))
    };
    if upper.y == lower.y {
        return push(upper, lower);
    }
    let slope = (lower.x - upper.x) / (lower.y - upper.y);
    // Working from the nearer end keeps a side exact where its other end is very far off.
    let base = if upper.dot(upper) < lower.dot(lower) {
        upper
    } else {
        lower
    };
    // An end that is not cut off must meet its neighbour exactly.
    let at = |y: f64, end: Point| {
        if y == end.y {
            end
        } else {
            point(base.x + (y - base.y) * slope, y)
        }
    };
    let (mut start, end) = (at(top, upper), at(bottom, lower));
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
