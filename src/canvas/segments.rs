//! The segments of a smooth stroke, in the terms that its kernel measures distance in.

use super::Stroke;
use super::geometry::{Point, point};
use super::outline::Outline;
use crate::raster::Segment;

/// The kernel works in `f32`, which is fine enough for strokes from this thin to this wide.
const WIDTHS: std::ops::Range<f64> = 1e-4..4096.0;

/// A straight piece of a stroke, on the canvas.
#[derive(Clone, Copy)]
struct Leg {
    /// Where a unit along it and a unit across it go.
    forward: Point,
    sideways: Point,
    /// The unit vector at right angles to its ends.
    along: Point,
    /// In pixels from one end to the other, measured that way.
    length: f64,
}

impl Outline {
    /// Whether a stroke of `width` becomes segments, and not an outline.
    pub fn by_distance(&self, width: f64) -> bool {
        let most = self.matrix.x.length() + self.matrix.y.length();
        let least = self.matrix.x.cross(self.matrix.y).abs() / most;
        !self.by_area && WIDTHS.contains(&(width * least)) && WIDTHS.contains(&(width * most))
    }

    /// The part of a line whose stroke of `width` may be seen.
    #[inline]
    pub fn visible_part(&self, from: Point, to: Point, width: f64) -> Option<[Point; 2]> {
        let margin = (self.matrix.x.abs() + self.matrix.y.abs()) * width + Point::splat(2.0);
        let margin = margin.min(Point::splat(WIDTHS.end));
        let (min, max) = (self.clip.min - margin, self.clip.max + margin);
        let (a, b) = (self.matrix.apply(from), self.matrix.apply(to));
        let (low, high) = (a.min(b), a.max(b));
        if high.x < min.x || high.y < min.y || low.x > max.x || low.y > max.y {
            return None;
        }
        if low.x >= min.x && low.y >= min.y && high.x <= max.x && high.y <= max.y {
            return Some([from, to]);
        }
        // Working from the nearer end keeps a line exact where its other end is very far off.
        let reversed = b.dot(b) < a.dot(a);
        let ([a, b], [near, far]) = if reversed {
            ([b, a], [to, from])
        } else {
            ([a, b], [from, to])
        };
        let share = |wall: Point| point((wall.x - a.x) / (b.x - a.x), (wall.y - a.y) / (b.y - a.y));
        let (enters, leaves) = (share(min).min(share(max)), share(min).max(share(max)));
        let (enter, leave) = (
            enters.x.max(enters.y).max(0.0),
            leaves.x.min(leaves.y).min(1.0),
        );
        let at = |share: f64| {
            if share == 1.0 {
                far
            } else {
                near + (far - near) * share
            }
        };
        let (first, last) = (at(enter), at(leave));
        // A line from afar to afar has lost its place in rounding.
        let is_near = |point: Point| self.matrix.apply(point).length() < 1e5;
        (enter <= leave && is_near(first) && is_near(last)).then_some(if reversed {
            [last, first]
        } else {
            [first, last]
        })
    }

    /// No two neighbouring points are the same.
    pub fn add_segments(&mut self, points: &[Point], closed: bool, stroke: &Stroke) {
        let matrix = self.matrix;
        let (mirror, stretched) = (matrix.x.cross(matrix.y).signum(), !matrix.is_uniform());
        let leg = |span: Point| {
            let length = span.length();
            let direction = if length > 0.0 {
                span * (1.0 / length)
            } else {
                point(1.0, 0.0)
            };
            let (forward, sideways) = (matrix.turn(direction), matrix.turn(direction.perp()));
            let along = sideways.perp().unit() * -mirror;
            Leg {
                forward,
                sideways,
                along,
                length: length * along.dot(forward),
            }
        };
        let last = points.len() - 1;
        if last == 0 && !stroke.round {
            return;
        }
        // How far the stroke goes on from the start of a leg, or from its end, up to half a pixel.
        // Running on so far hides the seam with the next leg.
        let mut lead: f64 = if closed { 0.5 } else { 0.0 };
        let mut next = leg(points[last.min(1)] - points[0]);
        for index in 0..last.max(1) {
            let (this, end) = (next, last.min(index + 1));
            if end < last || closed {
                next = leg(points[end % last + 1] - points[end]);
            }
            if let Some([from, to]) = self.visible_part(points[index], points[end], stroke.width) {
                let (mut trail, mut ahead) = (if closed { 0.5 } else { 0.0 }, end);
                while trail < 0.5 && ahead < last.min(end + 16) {
                    trail += if ahead == end {
                        next.length
                    } else {
                        leg(points[ahead + 1] - points[ahead]).length
                    };
                    ahead += 1;
                }
                let mut ends = [lead.min(0.5), trail.min(0.5)];
                if stroke.round && !closed {
                    let cap = |is_end: bool| if is_end { WIDTHS.end } else { 0.5 };
                    ends = [cap(index == 0), cap(end == last)];
                }
                let line = [matrix.apply(from), matrix.apply(to)];
                self.add_segment(line, [this, next], ends, stroke.width / 2.0, stretched);
            }
            lead += this.length;
        }
    }

    #[inline(always)]
    fn add_segment(
        &mut self,
        [from, to]: [Point; 2],
        [leg, next]: [Leg; 2],
        [lead, trail]: [f64; 2],
        radius: f64,
        stretched: bool,
    ) {
        let across = if stretched {
            leg.forward.perp().unit()
        } else {
            leg.along.perp()
        };
        let units = point(leg.along.dot(leg.forward), across.dot(leg.sideways));
        let (length, reach) = (leg.along.dot(to - from), units.abs() * radius);
        // The steps that add a pixel to one distance and leave the other alone.
        let (forward, sideways) = (
            leg.forward * (1.0 / units.x),
            leg.sideways * (1.0 / units.y),
        );
        let (cos, sin) = (next.along.dot(forward), next.along.dot(sideways).abs());
        let wedge = if cos > 0.0 {
            (trail + 0.5 + (reach.y + 0.5) * sin) / cos
        } else {
            reach.x + 0.5
        };
        let near = -0.5 - lead.min(reach.x);
        let far = length + wedge.max(trail + 0.5).min(reach.x + 0.5);
        let center = from + forward * ((near + far) / 2.0);
        // Only pixel centres count.
        let half = forward.abs() * ((far - near) / 2.0) + sideways.abs() * (reach.y + 0.5)
            - Point::splat(0.45);
        if let Some(area) = self.clip.touched(center - half, center + half) {
            self.segments.push(Segment {
                area,
                start: from.to_vec2(),
                along: leg.along.to_vec2(),
                across: across.to_vec2(),
                next: next.along.to_vec2(),
                next_start: next.along.dot(to - from) as f32,
                length: length as f32,
                reach: reach.to_vec2(),
                lead: lead as f32,
                trail: trail as f32,
                extent: [near as f32, far as f32],
                stretched,
            });
        }
    }
}
