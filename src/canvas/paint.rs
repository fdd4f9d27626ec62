//! What shapes are filled with.

use super::Canvas;
use super::digest::{Argument, Digest};
use super::geometry::{Matrix, Point};
use crate::math::{IntoVec2, Number, Vec2, vec2};
use crate::raster::{Area, Color, Command, Op, Ramp, premultiply};

/// A blend between two colours, placed in the same coordinates as the shape it fills.
///
/// ```
/// # use onframe::prelude::*;
/// let mut canvas = Canvas::new(100, 100);
/// let sky = Gradient::linear((0, 0), (0, 80), Color::NAVY, Color::CORAL);
/// canvas.fill_rect((0, 0), (100, 100), sky);
/// assert_eq!(canvas.pixel((0, 90)), Some(Color::CORAL));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gradient {
    start: Vec2,
    span: Vec2,
    colors: [Color; 2],
    radial: bool,
}

impl Gradient {
    /// `start` at the point `from` and before it, and `end` at the point `to` and beyond.
    pub fn linear(from: impl IntoVec2, to: impl IntoVec2, start: Color, end: Color) -> Self {
        let from = from.into_vec2();
        Self {
            start: from,
            span: to.into_vec2() - from,
            colors: [start, end],
            radial: false,
        }
    }

    /// `inner` at `center`, and `outer` at `radius` from it and beyond.
    pub fn radial(center: impl IntoVec2, radius: impl Number, inner: Color, outer: Color) -> Self {
        let span = vec2(radius.to_f32(), 0.0);
        Self {
            start: center.into_vec2(),
            span,
            colors: [inner, outer],
            radial: true,
        }
    }
}

/// What every shape takes as its colour. Pass a [`Color`] or a [`Gradient`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    /// One colour.
    Color(Color),
    /// A blend between two.
    Gradient(Gradient),
}

impl From<Color> for Paint {
    #[inline(always)]
    fn from(color: Color) -> Self {
        Self::Color(color)
    }
}

impl From<&Color> for Paint {
    #[inline(always)]
    fn from(color: &Color) -> Self {
        Self::Color(*color)
    }
}

impl From<Gradient> for Paint {
    #[inline]
    fn from(gradient: Gradient) -> Self {
        Self::Gradient(gradient)
    }
}

impl Argument for Paint {
    fn add_to(&self, digest: &mut Digest) {
        match self {
            Self::Color(color) => digest.add(color),
            Self::Gradient(gradient) => {
                digest.add([gradient.start, gradient.span]);
                digest.add((gradient.colors, gradient.radial));
            }
        }
    }
}

impl Canvas {
    /// Records a shape under the current blend mode.
    #[inline(always)]
    pub(super) fn paint(&mut self, area: Area, op: Op, paint: &Paint) {
        let (color, ramp) = match paint {
            Paint::Color(color) => (*color, 0),
            Paint::Gradient(gradient) => self.ramp(gradient),
        };
        let blend = self.scope.blend;
        self.surface
            .push(Command::new(area, op, color, ramp, blend));
    }

    /// A gradient with no length is its second colour.
    fn ramp(&mut self, gradient: &Gradient) -> (Color, u16) {
        let span = Point::from(gradient.span);
        let unit = Matrix {
            x: span,
            y: span.perp(),
            shift: gradient.start.into(),
        };
        let to_canvas = self.scope.matrix.after(unit);
        let Matrix { x, y, .. } = to_canvas.inverse();
        if !(x.length() + y.length() < 1e6 && to_canvas.shift.length() < 1e12) {
            return (gradient.colors[1], 0);
        }
        let ramps = &mut self.surface.list.ramps;
        ramps.push(Ramp {
            colors: gradient.colors.map(premultiply),
            origin: to_canvas.shift.to_vec2(),
            per_x: x.to_vec2(),
            per_y: y.to_vec2(),
            radial: gradient.radial,
        });
        (Color::WHITE, ramps.len() as u16)
    }
}
