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
#[derive(Clone, Copy, Debug)]
#[must_use]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub struct Camera {
    /// The world point in the middle of the canvas.
    pub center: Vec2,
    /// Canvas pixels to one world unit.
    pub zoom: f32,
    /// How far the camera is turned clockwise, so that the world seems turned the other way.
    pub angle: f32,
    // Public so that `..camera` can fill it in.
    #[doc(hidden)]
    #[cfg_attr(feature = "save", serde(skip))]
    pub tracking: Tracking,
}

/// What [`Camera::follow`] remembers, to be steady in pixel art. It changes only the picture.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tracking {
    pub(super) target: Vec2,
    /// From the centre to the whole pixel that stands for it, in canvas pixels.
    pub(super) lean: Vec2,
}

impl PartialEq for Camera {
    fn eq(&self, other: &Self) -> bool {
        (self.center, self.zoom, self.angle) == (other.center, other.zoom, other.angle)
    }
}

impl Camera {
    /// An upright camera that looks at `center`, at life size.
    pub fn new(center: impl IntoVec2) -> Self {
        Self {
            center: center.into_vec2(),
            zoom: 1.0,
            angle: 0.0,
            tracking: Tracking::default(),
        }
    }

    /// Shows things `zoom` times their size.
    pub fn zoom(self, zoom: impl Number) -> Self {
        Self {
            zoom: zoom.to_f32(),
            ..self
        }
    }

    /// Multiplies the zoom by `factor`, and keeps what is shown at `pos` there, on a canvas of
    /// `canvas_size`. A factor that is not above zero changes nothing.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let (mouse, size) = ((600, 100), (800, 450));
    /// let far = Camera::new((0, 0));
    /// let near = far.zoom_at(mouse, 2, size);
    /// assert_eq!(near.to_world(mouse, size), far.to_world(mouse, size));
    /// ```
    pub fn zoom_at(
        self,
        pos: impl IntoVec2,
        factor: impl Number,
        canvas_size: impl IntoVec2,
    ) -> Self {
        let (still, factor) = (self.to_world(pos, canvas_size), factor.to_f32());
        let (center, zoom) = (still + (self.center - still) / factor, self.zoom * factor);
        if factor > 0.0 && center.is_finite() && zoom.is_normal() {
            Self {
                center,
                zoom,
                ..self
            }
        } else {
            self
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

    /// Zooms and turns, with no shift.
    pub(super) fn lens(self) -> Matrix {
        let x = Point::from_angle(-f64::from(self.angle)) * f64::from(self.zoom);
        Matrix {
            x,
            y: x.perp(),
            shift: Point::ZERO,
        }
    }

    pub(super) fn matrix(self, canvas_size: Vec2) -> Matrix {
        let lens = self.lens();
        let shift = Point::from(canvas_size / 2.0) - lens.turn(self.center.into());
        Matrix { shift, ..lens }
    }

    /// The whole pixel, in the zoomed and turned world, that pixel art shows in the middle.
    pub(super) fn center_pixel(self) -> Point {
        (self.lens().turn(self.center.into()) + self.tracking.lean.into()).snap()
    }

    /// For pixel art. The centre is rounded just as a thing drawn there is, so the two move as one.
    pub(super) fn steady_matrix(self, canvas_size: Vec2) -> Matrix {
        let shift = Point::from(canvas_size / 2.0).snap() - self.center_pixel();
        Matrix {
            shift,
            ..self.lens()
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
