//! The transform, clip and blend mode that draw calls are under.

use super::geometry::{Clip, Matrix, Point};
use crate::raster::{Area, Blend};

#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub matrix: Matrix,
    pub clip: Clip,
    pub blend: Blend,
    /// Facts about the matrix, worked out once.
    pub zoom: f64,
    pub upright: bool,
    pub uniform: bool,
    pub shift_only: bool,
    pub identity: bool,
    /// Inside a camera, in pixel art.
    pub steady: bool,
}

/// What the end of a scope goes back to.
#[derive(Clone, Copy)]
pub(super) struct Outer {
    pub scope: Scope,
    pub area: Area,
    pub ends_turned_clip: bool,
}

impl Scope {
    pub fn new(area: Area) -> Self {
        Self {
            matrix: Matrix::IDENTITY,
            clip: Clip::new(area),
            blend: Blend::Alpha,
            zoom: 1.0,
            upright: true,
            uniform: true,
            shift_only: true,
            identity: true,
            steady: false,
        }
    }

    /// Under a matrix that flattens the plane or is not finite, nothing is drawn.
    pub fn with_matrix(self, matrix: Matrix) -> Self {
        let zoom = matrix.zoom();
        if !(matrix.is_finite() && (1e-30..1e30).contains(&zoom)) {
            let clip = Clip::new(Area::default());
            return Self { clip, ..self };
        }
        Self {
            matrix,
            zoom,
            upright: matrix.is_upright(),
            uniform: matrix.is_uniform(),
            shift_only: (matrix.x, matrix.y) == (Matrix::IDENTITY.x, Matrix::IDENTITY.y),
            identity: matrix == Matrix::IDENTITY,
            ..self
        }
    }

    /// The canvas point that lies `back` canvas pixels before the canvas point `anchor`.
    ///
    /// A steady camera moves when what it follows reaches the next pixel. The corner of a centred
    /// sprite must move at that same moment, so the two parts are rounded apart.
    #[inline(always)]
    pub fn corner(&self, anchor: Point, back: Point) -> Point {
        if self.steady {
            anchor.snap() - back.snap()
        } else {
            anchor - back
        }
    }

    /// `matrix` for an image of `size`, shifted so that `origin` lands where its corner did.
    pub fn about(&self, mut matrix: Matrix, origin: Point, size: Point) -> Matrix {
        if !(self.steady && origin != Point::ZERO && matrix.is_upright()) {
            matrix.shift = matrix.apply(-origin);
            return matrix;
        }
        matrix.shift = self.corner(matrix.shift, matrix.turn(origin));
        // Its far edges now follow from its size, which is rounded up so that no seam opens.
        for (axis, side) in [(&mut matrix.x, size.x), (&mut matrix.y, size.y)] {
            let length = axis.length() * side;
            *axis = *axis * ((length - 0.01).ceil() / length);
        }
        matrix
    }
}
