//! A view of a world larger than the canvas.

use super::digest::{Argument, Digest};
use super::geometry::{Matrix, Point};
use crate::math::{IntoVec2, Number, Vec2};

/// Where the middle of the canvas looks, how closely, and which way up; see
/// [`Canvas::with_camera`](super::Canvas::with_camera).
///
/// ```
/// # use onframe::prelude::*;
/// let camera = Camera::new((1000, 500)).zoom(2);
/// assert_eq!(camera.to_screen((1010, 510), (800, 450)), vec2(420.0, 245.0));
/// assert_eq!(camera.to_world((420, 245), (800, 450)), vec2(1010.0, 510.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub struct Camera {
    /// The world point in the middle of the canvas.
    pub center: Vec2,
    /// Canvas pixels to one world unit.
    pub zoom: f32,
    /// How far the camera is turned clockwise, so that the world seems turned the other way.
    pub angle: f32,
}

impl Camera {
    /// An upright camera that looks at `center`, at life size.
    pub fn new(center: impl IntoVec2) -> Self {
        Self {
            center: center.into_vec2(),
            zoom: 1.0,
            angle: 0.0,
        }
    }

    /// Shows things `zoom` times their size.
    pub fn zoom(self, zoom: impl Number) -> Self {
        Self {
            zoom: zoom.to_f32(),
            ..self
        }
    }

    /// Sets the camera's angle, in radians.
    pub fn rotate(self, angle: impl Number) -> Self {
        Self {
            angle: angle.to_f32(),
            ..self
        }
    }

    /// The world point shown at `pos`, such as the mouse, on a canvas of `canvas_size`.
    pub fn to_world(self, pos: impl IntoVec2, canvas_size: impl IntoVec2) -> Vec2 {
        let matrix = self.matrix(canvas_size.into_vec2());
        matrix.inverse().apply(pos.into_vec2().into()).to_vec2()
    }

    /// Where the world point `pos` is shown on a canvas of `canvas_size`.
    pub fn to_screen(self, pos: impl IntoVec2, canvas_size: impl IntoVec2) -> Vec2 {
        self.matrix(canvas_size.into_vec2())
            .apply(pos.into_vec2().into())
            .to_vec2()
    }

    pub(super) fn matrix(self, canvas_size: Vec2) -> Matrix {
        let x = Point::from_angle(-f64::from(self.angle)) * f64::from(self.zoom);
        let matrix = Matrix {
            x,
            y: x.perp(),
            shift: Point::ZERO,
        };
        Matrix {
            shift: Point::from(canvas_size / 2.0) - matrix.turn(self.center.into()),
            ..matrix
        }
    }
}

impl Argument for Camera {
    fn add_to(&self, digest: &mut Digest) {
        digest.add((self.center, [self.zoom, self.angle]));
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::new(Vec2::ZERO)
    }
}
