//! Lines of sight and of fire.

use glam::DVec2;

use super::solids::Piece;
use super::tilemap::Tilemap;
use crate::math::{IntoVec2, Vec2};

/// How far along a ray it is asked whether it starts inside, so that it may start on a surface.
const FIRST_STEP: f64 = 1e-3;

impl Tilemap {
    /// The first point on the line from `from` to `to` that is [solid](Tilemap::solid), or `None`
    /// if the way is clear. One-way platforms stop it only from above.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let brick = Image::from_rgba(8, 8, &[200; 8 * 8 * 4])?;
    /// let map = Tilemap::from_ascii(&["..#."], &[('#', &brick)])?;
    /// assert_eq!(map.raycast((4, 4), (28, 4)), Some(vec2(16.0, 4.0)));
    /// let can_see = map.raycast((4, 4), (12, 4)).is_none();
    /// # assert!(can_see);
    /// # anyhow::Ok(())
    /// ```
    pub fn raycast(&self, from: impl IntoVec2, to: impl IntoVec2) -> Option<Vec2> {
        self.cast(from.into_vec2().into(), to.into_vec2().into())
    }

    fn cast(&self, from: DVec2, to: DVec2) -> Option<Vec2> {
        let ray = Some(to - from).filter(|ray| ray.is_finite())?;
        let start = from + ray.clamp_length_max(FIRST_STEP);
        let time = self.along(
            [from, DVec2::ZERO, ray],
            [0.0, 1.0],
            &mut |min, max, end| {
                let mut first = f64::INFINITY;
                self.solids(min, max, &mut |solid| {
                    if !solid.one_way && solid.contains(start) {
                        first = 0.0;
                    }
                    solid.pieces(|piece| match meet(from, ray, piece) {
                        Some((time, from_above)) if from_above || !solid.one_way => {
                            first = first.min(time)
                        }
                        _ => {}
                    });
                });
                (first <= end).then_some(first)
            },
        )?;
        Some((from + ray * time).as_vec2())
    }
}

/// The share of `ray` at which it enters a piece, and whether it does so from above. A corner
/// counts, or it would pass between two tiles that meet there.
fn meet(from: DVec2, ray: DVec2, piece: Piece) -> Option<(f64, bool)> {
    let (low, high, towards) = (piece.min - from, piece.max - from, piece.normal.dot(ray));
    let (mut enter, mut leave) = (DVec2::NEG_INFINITY, DVec2::INFINITY);
    for axis in 0..2 {
        if ray[axis] != 0.0 {
            let (a, b) = (low[axis] / ray[axis], high[axis] / ray[axis]);
            (enter[axis], leave[axis]) = (a.min(b), a.max(b));
        } else if low[axis] > 0.0 || high[axis] <= 0.0 {
            return None;
        }
    }
    let (first, last) = (enter.max_element(), leave.min_element());
    let (time, from_above) = match piece.is_slope() {
        true => (
            (piece.level() - piece.normal.dot(from)) / towards,
            piece.normal.y < 0.0,
        ),
        false => (first, enter.y >= enter.x && ray.y > 0.0),
    };
    let enters = if piece.normal == DVec2::ZERO {
        last > 0.0
    } else {
        towards < 0.0
    };
    // The margin is for rounding, at the point where two edges meet.
    let within = first - 1e-12 * first.abs() <= time && time <= last + 1e-12 * last.abs();
    (enters && within && time >= 0.0).then_some((time, from_above))
}
