//! Moving a rectangle through a map's solid tiles.

use glam::{DVec2, dvec2};

use super::solids::Piece;
use super::tilemap::Tilemap;
use crate::math::{IntoVec2, Rect, Vec2};

/// The most rise for each step across that still makes a floor or a ceiling: about 56 degrees.
const STEEPEST: f64 = 1.51;
/// Shapes drawn by hand never quite meet, so a body steps over a ledge of this much of a cell.
const LEDGE: f32 = 0.05;
/// A body that has met this many things without moving is wedged between them.
const MAX_STALLS: u32 = 8;

/// What a body ran into during [`Tilemap::move_and_slide`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub struct Contacts {
    /// It was stopped while moving down, or it walked along a slope.
    pub floor: bool,
    /// It was stopped while moving left or right.
    pub wall: bool,
    /// It was stopped while moving up.
    pub ceiling: bool,
}

struct Body<'a> {
    map: &'a Tilemap,
    pos: DVec2,
    size: DVec2,
    /// Edges this near count as touching, since a body's position is rounded to `f32`.
    slack: f64,
    /// The highest ledge that it steps over; `None` among whole tiles, which meet exactly.
    ledge: Option<f64>,
}

#[derive(Clone, Copy)]
struct Hit {
    time: f64,
    touch: Touch,
    /// The axis along which the body is blocked.
    axis: usize,
    /// Whether it is blocked towards higher numbers: down, or to the right.
    forwards: bool,
    piece: Piece,
}

/// Of hits at one time, the first of these counts, or every seam would snag.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Touch {
    Slope,
    Face,
    Corner,
}

impl Tilemap {
    /// Moves `body` by `motion` pixels. It stops at [solid](Tilemap::solid) tiles and slides along
    /// them, at any speed. A body that starts inside a tile is free to leave it.
    ///
    /// On a slope it keeps its speed across, and stays on the ground while `motion` points down.
    /// A slope of more than 56 degrees is a wall.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let brick = Image::from_rgba(8, 8, &[200; 8 * 8 * 4])?;
    /// let map = Tilemap::from_ascii(&["....", "....", "####"], &[('#', &brick)])?;
    /// let mut player = Rect::new((0, 0), (6, 6));
    /// let hit = map.move_and_slide(&mut player, (20, 5000));
    /// assert!(hit.floor && !hit.wall);
    /// assert_eq!(player.pos, vec2(20.0, 10.0));
    /// # anyhow::Ok(())
    /// ```
    pub fn move_and_slide(&self, body: &mut Rect, motion: impl IntoVec2) -> Contacts {
        self.slide(body, motion.into_vec2())
    }

    fn slide(&self, rect: &mut Rect, motion: Vec2) -> Contacts {
        let slack = f64::from(self.size().max_element() * 2.0 * f32::EPSILON) + 1e-4;
        let mut body = Body {
            map: self,
            pos: rect.min().into(),
            // A mere point would slip down the seam between two tiles.
            size: rect.size.abs().as_dvec2().max(DVec2::splat(4.0 * slack)),
            slack,
            ledge: (self.map.has_shapes).then(|| f64::from(self.tile_size().y * LEDGE) + slack),
        };
        let sane = |d: f64| {
            if d.is_nan() {
                0.0
            } else {
                d.clamp(-1e30, 1e30)
            }
        };
        let contacts = body.slide(motion.as_dvec2().map(sane));
        rect.pos = body.pos.as_vec2() - rect.size.min(Vec2::ZERO);
        contacts
    }
}

impl Contacts {
    fn note(&mut self, axis: usize, forwards: bool) {
        match (axis, forwards) {
            (0, _) => self.wall = true,
            (_, true) => self.floor = true,
            (_, false) => self.ceiling = true,
        }
    }
}

impl Body<'_> {
    fn slide(&mut self, motion: DVec2) -> Contacts {
        let (start, mut contacts, mut sloped) = (self.pos, Contacts::default(), false);
        // What is left of the motion; the next step; and the share of the first that it uses up.
        let (mut left, mut step, mut share) = (motion, motion, 1.0);
        let mut stalls = 0;
        while left != DVec2::ZERO {
            let (hit, heading) = (self.first_hit(self.pos, step, left), left);
            let time = hit.map_or(1.0, |hit| hit.time);
            self.pos += step * time;
            left *= 1.0 - share * time;
            let moved = (step * time).abs().max_element() > self.slack;
            stalls = if moved { 0 } else { stalls + 1 };
            (step, share) = (left, 1.0);
            let Some(hit) = hit else { continue };
            if stalls > MAX_STALLS {
                let axis = usize::from(left.x == 0.0);
                contacts.note(axis, motion.y >= 0.0);
                (left[axis], step[axis]) = (0.0, 0.0);
                continue;
            }
            if let Some(down) = self.step_over(&hit, heading) {
                self.pos.y += down;
                contacts.floor |= motion.y > 0.0;
                (left.y, step.y) = (0.0, 0.0);
                continue;
            }
            let axis = hit.axis;
            // A jump that grazes a slope has not landed, nor has a fall along one met a wall.
            let against = if hit.forwards {
                motion[axis]
            } else {
                -motion[axis]
            };
            if against > 0.0 || against == 0.0 && axis == 1 && hit.forwards {
                contacts.note(axis, hit.forwards);
            }
            (left[axis], step[axis]) = (0.0, 0.0);
            self.rest_against(&hit);
            sloped |= hit.piece.is_slope();
            if hit.touch == Touch::Slope && left != DVec2::ZERO {
                (step, share) = self.follow(&hit, left[1 - axis]);
            }
        }
        if motion.y > 0.0 && self.pos.x != start.x {
            contacts.floor |= self.keep_to_ground(start, contacts.floor, sloped);
        }
        contacts
    }

    /// Takes the rounding out of the body's place.
    fn rest_against(&mut self, hit: &Hit) {
        let Hit { axis, piece, .. } = *hit;
        self.pos[axis] = match (hit.touch, hit.forwards) {
            (Touch::Slope, _) => self.pos[axis] - self.gap(self.pos, &piece) / piece.normal[axis],
            (_, true) => piece.min[axis] - self.size[axis],
            (_, false) => piece.max[axis],
        };
    }

    /// The corner of the body that faces a slope.
    fn corner(&self, pos: DVec2, slope: &Piece) -> DVec2 {
        DVec2::select(slope.normal.cmplt(DVec2::ZERO), pos + self.size, pos)
    }

    /// How far that corner is from the slope's line.
    fn gap(&self, pos: DVec2, slope: &Piece) -> f64 {
        slope.normal.dot(self.corner(pos, slope)) - slope.level()
    }

    /// The step along a slope that goes `distance` along the free axis, or else to the slope's
    /// end, and its share of that distance.
    fn follow(&self, hit: &Hit, distance: f64) -> (DVec2, f64) {
        let (Hit { axis, piece, .. }, free) = (*hit, 1 - hit.axis);
        let corner = self.corner(self.pos, &piece)[free];
        let room = match distance > 0.0 {
            true => piece.max[free] - corner,
            false => corner - piece.min[free],
        };
        let share = (room.max(self.slack / 4.0) / distance.abs()).min(1.0);
        let mut step = DVec2::splat(distance * share);
        step[axis] *= -piece.normal[free] / piece.normal[axis];
        (step, share)
    }

    /// Lowers a body that walked from `start` onto a slope that fell away beneath it.
    fn keep_to_ground(&mut self, start: DVec2, landed: bool, sloped: bool) -> bool {
        let Some(ledge) = self.ledge else {
            return false;
        };
        let floor = |pos, reach| {
            let hit = self.first_hit(pos, dvec2(0.0, reach), DVec2::Y);
            hit.filter(|hit| hit.axis == 1)
        };
        let reach = (self.pos.x - start.x).abs() * STEEPEST + ledge;
        let Some(below) = floor(self.pos, reach) else {
            return false;
        };
        let (before, drop) = (floor(start, 8.0 * self.slack), below.time * reach);
        let sloped = sloped || below.piece.is_slope() || before.is_some_and(|h| h.piece.is_slope());
        let keeps = (landed || before.is_some()) && (sloped || drop <= ledge);
        if keeps {
            self.pos.y += drop;
            self.rest_against(&below);
        }
        keeps
    }

    /// What a step from `pos` meets first, for a body whose own motion is `heading`.
    fn first_hit(&self, pos: DVec2, step: DVec2, heading: DVec2) -> Option<Hit> {
        let order = |hit: &Hit| (hit.time, hit.touch, hit.axis);
        let way = [pos, self.size, step];
        self.map.along(way, [0.0, 1.0], &mut |min, max, end| {
            let mut first = None::<Hit>;
            self.map.solids(min, max, &mut |solid| {
                solid.pieces(|piece| {
                    if let Some(hit) = self.hit(pos, step, piece)
                        && hit.time <= end
                        && (!solid.one_way || heading.y >= 0.0 && self.is_above(pos, step, &hit))
                        && first.is_none_or(|first| order(&hit) < order(&first))
                    {
                        first = Some(hit);
                    }
                });
            });
            first
        })
    }

    /// Whether a step meets a piece from above, or at least near enough to step onto it.
    fn is_above(&self, pos: DVec2, step: DVec2, hit: &Hit) -> bool {
        let (pos, piece) = (pos + step * hit.time, &hit.piece);
        let mut sunk = pos.y + self.size.y - piece.min.y;
        if piece.is_slope() && piece.normal.y < 0.0 {
            sunk = sunk.min(self.gap(pos, piece) / piece.normal.y);
        }
        match hit.axis {
            0 => self.ledge.is_some_and(|ledge| sunk < ledge),
            _ => hit.forwards,
        }
    }

    /// How far down the body must go to pass a wall that barely reaches its feet or head.
    fn step_over(&self, hit: &Hit, heading: DVec2) -> Option<f64> {
        let ledge = (self.ledge).filter(|_| hit.axis == 0 && heading.x != 0.0)?;
        let go = |pos: DVec2, step| {
            let hit = self.first_hit(pos, step, step);
            (pos + step * hit.map_or(1.0, |hit| hit.time), hit)
        };
        let mut sides = [-ledge, ledge].into_iter().filter(|y| y * heading.y <= 0.0);
        sides.find_map(|y| {
            let (aside, _) = go(self.pos, dvec2(0.0, y));
            // Further than the step aside would let it go on any slope that is a wall.
            let (ahead, wall) = go(aside, dvec2(0.7 * ledge.copysign(heading.x), 0.0));
            let (back, _) = go(ahead, dvec2(0.0, self.pos.y - aside.y));
            wall.is_none_or(|hit| hit.axis == 1)
                .then_some(back.y - self.pos.y)
        })
    }

    /// When a step from `pos` first pushes into `piece`, if it does.
    fn hit(&self, pos: DVec2, step: DVec2, piece: Piece) -> Option<Hit> {
        // A step along a slope is parallel to it only to within rounding.
        let towards = piece.normal.dot(step);
        let towards = if towards.abs() < 1e-9 * step.length() {
            0.0
        } else {
            towards
        };
        if towards > 0.0 {
            return None;
        }
        let (low, high) = (piece.min - self.size - pos, piece.max - pos);
        let [enter_x, leave_x] = self.overlap(low.x, high.x, step.x)?;
        let [enter_y, leave_y] = self.overlap(low.y, high.y, step.y)?;
        let [enter_slope, leave_slope] = if piece.is_slope() {
            let high = -self.gap(pos, &piece);
            self.overlap(high - piece.normal.abs().dot(self.size), high, towards)?
        } else {
            [f64::NEG_INFINITY, f64::INFINITY]
        };
        let time = enter_x.max(enter_y).max(enter_slope);
        if !(0.0..leave_x.min(leave_y).min(leave_slope)).contains(&time) {
            return None;
        }
        let (touch, axis) = match time {
            _ if (enter_slope - time) * towards < self.slack => {
                (Touch::Slope, usize::from(!is_steep(&piece)))
            }
            // Exactly on a corner, the body lands.
            _ if enter_x == enter_y => (Touch::Corner, 1),
            _ => (Touch::Face, usize::from(enter_y > enter_x)),
        };
        let forwards = match touch {
            Touch::Slope => piece.normal[axis] < 0.0,
            _ => step[axis] > 0.0,
        };
        Some(Hit {
            time,
            touch,
            axis,
            forwards,
            piece,
        })
    }

    /// The times at which a `step` along one axis enters and leaves the span from `low` to `high`.
    fn overlap(&self, low: f64, high: f64, step: f64) -> Option<[f64; 2]> {
        let [low, high] = [low, high].map(|gap| if gap.abs() < self.slack { 0.0 } else { gap });
        if step == 0.0 {
            return (low < 0.0 && high > 0.0).then_some([f64::NEG_INFINITY, f64::INFINITY]);
        }
        let (mut near, mut far) = if step > 0.0 {
            (low, high)
        } else {
            (-high, -low)
        };
        if self.ledge.is_some() {
            // A slope leads a body right past the corners of the tiles beneath it, which must not
            // catch it, and rounding may leave it a little deeper in them than elsewhere.
            far -= self.slack / 2.0;
            near = if near > -3.0 * self.slack {
                near.max(0.0)
            } else {
                near
            };
        }
        Some([near / step.abs(), far / step.abs()])
    }
}

fn is_steep(slope: &Piece) -> bool {
    slope.normal.x.abs() > STEEPEST * slope.normal.y.abs()
}
