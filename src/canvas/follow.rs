//! A camera that follows something, and stays inside the level.

use super::Camera;
use super::camera::Tracking;
use super::geometry::{Point, point, snap};
use crate::math::{IntoVec2, Number, Rect, Vec2};

impl Camera {
    /// Moves `amount` of the way to `target`: 0.1 each update trails smoothly, and 1 keeps up.
    /// In pixel art, a target that moves steadily keeps one place on the screen.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let camera = Camera::new((0, 0)).follow((100, 40), 0.25);
    /// assert_eq!(camera.center, vec2(25.0, 10.0));
    /// ```
    pub fn follow(self, target: impl IntoVec2, amount: impl Number) -> Self {
        let amount = amount.to_f32().clamp(0.0, 1.0);
        let target = target.into_vec2();
        let center = self.center.lerp(target, amount);
        // One NaN would otherwise stay in the camera for good.
        if center.is_finite() {
            let tracking = self.track(target, center);
            Self {
                center,
                tracking,
                ..self
            }
        } else {
            self
        }
    }

    /// Chooses the pixel to show in the middle as the camera moves to `center`. Rounding the centre
    /// itself would cross to the next pixel at other moments than the target does. So the view
    /// keeps a whole number of pixels behind the target.
    fn track(self, target: Vec2, center: Vec2) -> Tracking {
        let (lens, view) = (self.lens(), self.center_pixel());
        let [old_target, old_center, new_target, new_center] =
            [self.tracking.target, self.center, target, center].map(|pos| lens.turn(pos.into()));
        let axis = |of: fn(Point) -> f64| {
            let (gap, old_gap) = (of(new_target - new_center), of(old_target - old_center));
            // A gap that has settled may lie on a half, where float error would round it both ways.
            let old_lag = snap(of(old_target)) - of(view);
            let settled = (gap - old_gap).abs() < 0.02 && (gap - old_lag).abs() < 0.8;
            let wanted = snap(of(new_target)) - if settled { old_lag } else { snap(gap) };
            // While the gap changes, that could step the view against the camera's own motion.
            let onward = (wanted - of(view)) * of(new_center - old_center) > 0.0;
            (if onward { wanted } else { of(view) }) - of(new_center)
        };
        let lean = point(axis(|p| p.x), axis(|p| p.y)).to_vec2();
        // An angle or a zoom that is not finite must not stay in it for good either.
        let lean = if lean.is_finite() { lean } else { Vec2::ZERO };
        Tracking { target, lean }
    }

    /// Moves as little as it takes for a canvas of `canvas_size` to show nothing outside `bounds`.
    /// Where `bounds` is narrower than the view, it is centred.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let level = Rect::new((0, 0), (2000, 300));
    /// let camera = Camera::new((10, 10)).within(level, (800, 450));
    /// assert_eq!(camera.center, vec2(400.0, 150.0));
    /// ```
    pub fn within(self, bounds: Rect, canvas_size: impl IntoVec2) -> Self {
        let half = (canvas_size.into_vec2() / (2.0 * self.zoom)).abs();
        let turn = Vec2::from_angle(self.angle).abs();
        let reach = turn * half.x + Vec2::new(turn.y, turn.x) * half.y;
        let (least, most) = (bounds.min() + reach, bounds.max() - reach);
        let inside = self.center.max(least).min(most);
        let center = Vec2::select(least.cmple(most), inside, bounds.center());
        // At an edge, leaning would show what is outside, or shake a view that should stand still.
        let room = (center - least).min(most - center) * self.zoom.abs();
        let room = if self.angle == 0.0 {
            room
        } else {
            Vec2::splat(room.min_element())
        };
        let room = room.max(Vec2::ZERO);
        let lean = self.tracking.lean.max(-room).min(room);
        let tracking = Tracking {
            lean,
            ..self.tracking
        };
        Self {
            center,
            tracking,
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Rng, vec2};

    #[test]
    fn a_bounded_camera_shows_nothing_outside_and_moves_no_further_than_it_must() {
        let (mut rng, size) = (Rng::new(1), vec2(320.0, 180.0));
        let level = Rect::new((-300, 100), (2000, 900));
        for _ in 0..1000 {
            let wanted = vec2(rng.float(-900..2400), rng.float(-500..1500));
            let camera = Camera::new(wanted).zoom(rng.float(0.5..4.0));
            let camera = camera.rotate(rng.float(-4..4)).within(level, size);
            let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
                .map(|corner| camera.to_world(corner * size, size))
                .map(|corner| (corner - level.min()).min(level.max() - corner));
            let margin = corners.into_iter().fold(Vec2::MAX, Vec2::min);
            for axis in 0..2 {
                assert!(margin[axis] > -0.01, "{camera:?}");
                assert!(camera.center[axis] == wanted[axis] || margin[axis] < 0.01);
            }
        }
    }

    #[test]
    fn following_never_overshoots_or_gets_lost() {
        let camera = Camera::new((5, 5)).zoom(3);
        assert_eq!(camera.follow((9, 1), 7), Camera::new((9, 1)).zoom(3));
        assert_eq!(camera.follow((f32::NAN, 1), 0.5), camera);
    }
}
