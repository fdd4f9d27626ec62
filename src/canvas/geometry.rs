//! Points and transforms in `f64`, so that a far-off camera or a huge shape keeps its precision.
//!
//! glam has such types, but they lengthen every first build, and are slower when not optimised.

use std::ops::{Add, Mul, Neg, Sub};

use crate::math::{Affine2, Vec2, vec2};
use crate::raster::Area;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[inline(always)]
pub(super) const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

/// Adding this leaves no bits for a fraction. `round` is a library call on plain x86-64.
const SHIFT: f64 = (3_u64 << 51) as f64;

/// Rounding steps up just short of each half, where float error in the positions that people
/// choose cannot send two touching edges different ways.
const LEAN: f64 = 0.002_137;

/// The nearest whole number.
#[inline(always)]
pub(super) fn snap(value: f64) -> f64 {
    value + LEAN + SHIFT - SHIFT
}

/// [`snap`], for a value that fits an `i32`.
#[inline(always)]
pub(super) fn whole(value: f64) -> i32 {
    (value + LEAN + SHIFT).to_bits() as i32
}

impl Point {
    pub const ZERO: Self = point(0.0, 0.0);

    #[inline(always)]
    pub fn splat(value: f64) -> Self {
        point(value, value)
    }

    pub fn from_angle(angle: f64) -> Self {
        let (sin, cos) = angle.sin_cos();
        // A quarter turn given as an `f32` should still be exactly upright.
        if sin.abs() < 1e-6 {
            point(cos.signum(), 0.0)
        } else if cos.abs() < 1e-6 {
            point(0.0, sin.signum())
        } else {
            point(cos, sin)
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// A quarter turn clockwise.
    #[inline(always)]
    pub fn perp(self) -> Self {
        point(-self.y, self.x)
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn unit(self) -> Self {
        self * (1.0 / self.length())
    }

    #[inline(always)]
    pub fn mid(self, other: Self) -> Self {
        (self + other) * 0.5
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        point(self.x.abs(), self.y.abs())
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        point(lesser(self.x, other.x), lesser(self.y, other.y))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        point(greater(self.x, other.x), greater(self.y, other.y))
    }

    #[inline(always)]
    pub fn snap(self) -> Self {
        point(snap(self.x), snap(self.y))
    }

    #[inline(always)]
    pub fn is_finite(self) -> bool {
        (self.x + self.y).is_finite()
    }

    #[inline(always)]
    pub fn to_vec2(self) -> Vec2 {
        vec2(self.x as f32, self.y as f32)
    }
}

// One instruction each, unlike `f64::min` and `f64::max`. A NaN on either side gives `b`.
#[inline(always)]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

impl From<Vec2> for Point {
    #[inline(always)]
    fn from(v: Vec2) -> Self {
        point(v.x as f64, v.y as f64)
    }
}

impl Add for Point {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Point {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        point(-self.x, -self.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

impl Mul for Point {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        point(self.x * other.x, self.y * other.y)
    }
}

/// An affine transform: where the unit steps along x and y go, and where the origin goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Matrix {
    pub x: Point,
    pub y: Point,
    pub shift: Point,
}

impl Matrix {
    pub const IDENTITY: Self = Self::upright(point(1.0, 1.0), Point::ZERO);

    #[inline(always)]
    pub const fn upright(scale: Point, shift: Point) -> Self {
        Self {
            x: point(scale.x, 0.0),
            y: point(0.0, scale.y),
            shift,
        }
    }

    #[inline(always)]
    pub fn turn(self, vector: Point) -> Point {
        self.x * vector.x + self.y * vector.y
    }

    #[inline(always)]
    pub fn apply(self, point: Point) -> Point {
        self.turn(point) + self.shift
    }

    /// `inner`, then this.
    #[inline(always)]
    pub fn after(self, inner: Self) -> Self {
        Self {
            x: self.turn(inner.x),
            y: self.turn(inner.y),
            shift: self.apply(inner.shift),
        }
    }

    /// Not finite if the transform flattens the plane.
    pub fn inverse(self) -> Self {
        let scale = 1.0 / self.x.cross(self.y);
        let (x, y) = (
            point(self.y.y, -self.x.y) * scale,
            point(-self.y.x, self.x.x) * scale,
        );
        Self {
            x,
            y,
            shift: -(x * self.shift.x + y * self.shift.y),
        }
    }

    pub fn is_finite(self) -> bool {
        (self.x + self.y + self.shift).is_finite()
    }

    /// Upright rectangles stay upright.
    #[inline(always)]
    pub fn is_upright(self) -> bool {
        self.x.y == 0.0 && self.y.x == 0.0 || self.x.x == 0.0 && self.y.y == 0.0
    }

    /// How much lengths grow on average.
    pub fn zoom(self) -> f64 {
        self.x.cross(self.y).abs().sqrt()
    }

    /// Circles stay circles.
    pub fn is_uniform(self) -> bool {
        let (x, y) = (self.x.dot(self.x), self.y.dot(self.y));
        (x - y).abs() + self.x.dot(self.y).abs() <= 1e-6 * x
    }

    /// The corners of the upright box around the transformed rectangle from `a` to `b`.
    #[inline(always)]
    pub fn bounds(self, a: Point, b: Point) -> (Point, Point) {
        let (xs, ys) = ([self.x * a.x, self.x * b.x], [self.y * a.y, self.y * b.y]);
        (
            xs[0].min(xs[1]) + ys[0].min(ys[1]) + self.shift,
            xs[0].max(xs[1]) + ys[0].max(ys[1]) + self.shift,
        )
    }
}

impl From<Affine2> for Matrix {
    fn from(affine: Affine2) -> Self {
        // As in `Point::from_angle`, a quarter turn should be exact.
        let axis = |v: Vec2| {
            Vec2::select(
                v.abs().cmplt(Vec2::splat(v.abs().max_element() * 1e-6)),
                Vec2::ZERO,
                v,
            )
            .into()
        };
        Self {
            x: axis(affine.matrix2.x_axis),
            y: axis(affine.matrix2.y_axis),
            shift: affine.translation.into(),
        }
    }
}

impl From<Matrix> for Affine2 {
    fn from(matrix: Matrix) -> Self {
        Self::from_cols(
            matrix.x.to_vec2(),
            matrix.y.to_vec2(),
            matrix.shift.to_vec2(),
        )
    }
}

/// The pixels that may be drawn on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clip {
    pub area: Area,
    pub min: Point,
    pub max: Point,
}

impl Clip {
    pub fn new(area: Area) -> Self {
        let min = point(area.left.into(), area.top.into());
        Self {
            area,
            min,
            max: point(area.right.into(), area.bottom.into()),
        }
    }

    /// The part inside of the box between two corners on whole pixels.
    #[inline(always)]
    pub fn cut(&self, min: Point, max: Point) -> Option<Area> {
        let (min, max) = (self.min.max(min), self.max.min(max));
        if min.x < max.x && min.y < max.y {
            Some(Area {
                left: whole(min.x) as u16,
                top: whole(min.y) as u16,
                right: whole(max.x) as u16,
                bottom: whole(max.y) as u16,
            })
        } else {
            None
        }
    }

    /// The pixels inside that the box between two corners touches.
    #[inline(always)]
    pub fn touched(&self, min: Point, max: Point) -> Option<Area> {
        self.cut(
            (min - Point::splat(0.5)).snap(),
            (max + Point::splat(0.496)).snap(),
        )
    }
}

/// The column and row that hold `pos`, which counts from the top left of `area`, if it is inside.
#[inline(always)]
pub(super) fn index(Vec2 { x, y }: Vec2, area: Area) -> Option<(usize, usize)> {
    if x >= 0.0
        && y >= 0.0
        && x < (area.right - area.left) as f32
        && y < (area.bottom - area.top) as f32
    {
        Some((
            (area.left + x as u16) as usize,
            (area.top + y as u16) as usize,
        ))
    } else {
        None
    }
}
