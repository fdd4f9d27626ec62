//! Drawing images.

use super::digest::{Argument, Digest};
use super::gate::gate;
use super::geometry::{Matrix, Point, point, whole};
use super::image::View;
use super::{Canvas, Image};
use crate::math::{Affine2, IntoVec2, Number, Vec2};
use crate::raster::{Area, Blit, Color, Command, Op, Sample};

/// An image and how to draw it. Each method replaces that setting.
///
/// ```
/// # use onframe::prelude::*;
/// let arrow = Image::from_ascii("ab", &[('a', Color::RED), ('b', Color::BLUE)])?;
/// let mut canvas = Canvas::new(20, 10);
/// canvas.draw(Sprite::new(&arrow).scale(10).flip_x(true), (0, 0));
/// assert_eq!(canvas.pixel((9, 9)), Some(Color::BLUE));
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sprite<'a> {
    image: &'a Image,
    origin: Vec2,
    scale: Vec2,
    angle: f32,
    tint: Color,
    opacity: f32,
    flip_x: bool,
    flip_y: bool,
    smooth: bool,
}

impl<'a> Sprite<'a> {
    /// The image as it is.
    #[inline(always)]
    pub fn new(image: &'a Image) -> Self {
        Self {
            image,
            origin: Vec2::ZERO,
            scale: Vec2::ONE,
            angle: 0.0,
            tint: Color::WHITE,
            opacity: 1.0,
            flip_x: false,
            flip_y: false,
            smooth: false,
        }
    }

    /// The point, in the image's pixels, that lands on the position and that the sprite turns and
    /// grows about. By default it is the top left.
    pub fn origin(self, origin: impl IntoVec2) -> Self {
        Self {
            origin: origin.into_vec2(),
            ..self
        }
    }

    /// Puts the origin in the middle.
    #[inline]
    pub fn centered(self) -> Self {
        self.origin(self.image.size() / 2.0)
    }

    /// Turns it clockwise by `angle` radians.
    pub fn rotate(self, angle: impl Number) -> Self {
        Self {
            angle: angle.to_f32(),
            ..self
        }
    }

    /// Draws it `scale` times its size.
    pub fn scale(self, scale: impl Number) -> Self {
        Self {
            scale: Vec2::splat(scale.to_f32()),
            ..self
        }
    }

    /// Stretches it to `size`, in place of a scale.
    pub fn size(self, size: impl IntoVec2) -> Self {
        Self {
            scale: size.into_vec2() / self.image.size(),
            ..self
        }
    }

    /// Mirrors it left to right, in the same place.
    #[inline]
    pub fn flip_x(self, flip_x: bool) -> Self {
        Self { flip_x, ..self }
    }

    /// Mirrors it top to bottom, in the same place.
    #[inline]
    pub fn flip_y(self, flip_y: bool) -> Self {
        Self { flip_y, ..self }
    }

    /// Multiplies its colours, alpha included, by `tint`.
    #[inline]
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Makes it see-through, from 0 (invisible) to 1.
    pub fn opacity(self, opacity: impl Number) -> Self {
        Self {
            opacity: opacity.to_f32(),
            ..self
        }
    }

    /// Filters it bilinearly when it is scaled or turned. By default each pixel stays a sharp square.
    #[inline]
    pub fn smooth(self, smooth: bool) -> Self {
        Self { smooth, ..self }
    }

    #[inline]
    fn faded_tint(&self) -> Color {
        Color {
            a: (self.tint.a as f32 * self.opacity.clamp(0.0, 1.0) + 0.5) as u8,
            ..self.tint
        }
    }
}

impl<'a> From<&'a Image> for Sprite<'a> {
    #[inline(always)]
    fn from(image: &'a Image) -> Self {
        Self::new(image)
    }
}

impl<'a> From<&'a mut Image> for Sprite<'a> {
    #[inline(always)]
    fn from(image: &'a mut Image) -> Self {
        Self::new(image)
    }
}

/// The image counts by its size and its place in its sheet, so that art can be redrawn.
impl Argument for Sprite<'_> {
    fn add_to(&self, digest: &mut Digest) {
        let region = self.image.view().region;
        digest.add([region.left, region.top, region.right, region.bottom].map(u32::from));
        digest.option("origin", self.origin, Vec2::ZERO);
        digest.option("scale", self.scale, Vec2::ONE);
        digest.option("angle", self.angle, 0.0);
        digest.option("tint", self.tint, Color::WHITE);
        digest.option("opacity", self.opacity, 1.0);
        digest.option("flip_x", self.flip_x, false);
        digest.option("flip_y", self.flip_y, false);
        digest.option("smooth", self.smooth, false);
    }
}

impl Canvas {
    /// Draws an [`Image`] with its top left at `pos`, or a [`Sprite`] with its origin there.
    #[inline]
    pub fn draw<'a>(&mut self, sprite: impl Into<Sprite<'a>>, pos: impl IntoVec2) {
        let (sprite, pos) = (sprite.into(), pos.into_vec2());
        gate!("draw", self.sprite(sprite, pos));
    }

    // Inlined, so that for a plain image the compiler settles most of this.
    #[inline(always)]
    fn sprite(&mut self, sprite: Sprite, pos: Vec2) {
        let tint = if sprite.opacity == 1.0 {
            sprite.tint
        } else {
            sprite.faded_tint()
        };
        if !(sprite.angle == 0.0 && sprite.scale == Vec2::ONE && self.scope.shift_only) {
            self.draw_transformed(sprite, pos, tint);
        } else if sprite.flip_x
            || sprite.flip_y
            || sprite.origin != Vec2::ZERO
            || tint != Color::WHITE
        {
            self.draw_unscaled(
                sprite.image,
                Point::from(pos) - sprite.origin.into(),
                [sprite.flip_x, sprite.flip_y],
                tint,
            );
        } else {
            self.draw_plain(sprite.image, pos.x, pos.y);
        }
    }

    fn draw_plain(&mut self, image: &Image, x: f32, y: f32) {
        self.blit(
            image,
            image.view(),
            point(x as f64, y as f64) + self.scope.matrix.shift,
            [false; 2],
            Color::WHITE,
        );
    }

    fn draw_unscaled(&mut self, image: &Image, corner: Point, flips: [bool; 2], tint: Color) {
        self.blit(
            image,
            image.view(),
            corner + self.scope.matrix.shift,
            flips,
            tint,
        );
    }

    fn draw_transformed(&mut self, sprite: Sprite, pos: Vec2, tint: Color) {
        let (view, outer) = (sprite.image.view(), self.scope.matrix);
        let (scale, origin) = (Point::from(sprite.scale), Point::from(sprite.origin));
        if sprite.angle == 0.0 && self.scope.upright {
            // Most of a scrolling world is out of view, so find that out before anything else.
            let corner = Point::from(pos) - origin * scale;
            let (min, max) = outer.bounds(corner, corner + extent(view.region) * scale);
            let clip = &self.scope.clip;
            if (max.x < clip.min.x)
                | (max.y < clip.min.y)
                | (min.x > clip.max.x)
                | (min.y > clip.max.y)
            {
                return;
            }
        }
        let turn = if sprite.angle == 0.0 {
            point(1.0, 0.0)
        } else {
            Point::from_angle(sprite.angle.into())
        };
        let mut matrix = outer.after(Matrix {
            x: turn * scale.x,
            y: turn.perp() * scale.y,
            shift: pos.into(),
        });
        if self.pixel_art && self.scope.upright && !matrix.is_upright() {
            matrix.shift = matrix.shift.snap();
        }
        matrix.shift = matrix.apply(-origin);
        if sprite.flip_x {
            (matrix.shift, matrix.x) = (
                matrix.shift + matrix.x * view.region.width() as f64,
                -matrix.x,
            );
        }
        if sprite.flip_y {
            (matrix.shift, matrix.y) = (
                matrix.shift + matrix.y * view.region.height() as f64,
                -matrix.y,
            );
        }
        self.place(sprite.image, view, matrix, tint, sprite.smooth);
    }

    /// Draws `image` pixel for pixel with its top left on the canvas pixel `pos`, whatever the
    /// transform. A white image with the tint for its colour is a glyph.
    pub(crate) fn stamp(&mut self, image: &Image, pos: Vec2, tint: Color) {
        self.blit(image, image.view(), pos.into(), [false; 2], tint);
    }

    /// Draws `image` where `placement` takes its pixels, in the current coordinates.
    pub(crate) fn draw_placed(&mut self, image: &Image, placement: Affine2, tint: Color) {
        self.place(
            image,
            image.view(),
            self.scope.matrix.after(placement.into()),
            tint,
            false,
        );
    }

    #[inline(always)]
    fn push_image(&mut self, area: Area, tint: Color, op: Op) {
        self.surface
            .push(Command::new(area, op, tint, 0, self.scope.blend));
    }

    /// `corner` is in canvas pixels.
    #[inline(always)]
    fn blit(
        &mut self,
        image: &Image,
        view: View,
        corner: Point,
        [flip_x, flip_y]: [bool; 2],
        tint: Color,
    ) {
        let (View { region, opacity }, clip) = (view, self.scope.clip.area);
        let (x, y) = if corner.x.abs() + corner.y.abs() < 1e6 {
            (whole(corner.x), whole(corner.y))
        } else {
            return;
        };
        let (left, right) = (
            x.max(clip.left as i32),
            (x + (region.right - region.left) as i32).min(clip.right as i32),
        );
        let (top, bottom) = (
            y.max(clip.top as i32),
            (y + (region.bottom - region.top) as i32).min(clip.bottom as i32),
        );
        if left < right
            && top < bottom
            && let Some(bitmap) = self.hold(image, region)
        {
            let area = Area {
                left: left as u16,
                top: top as u16,
                right: right as u16,
                bottom: bottom as u16,
            };
            let (left, top) = ((left - x) as u16, (top - y) as u16);
            let x = if flip_x {
                region.right - 1 - left
            } else {
                region.left + left
            };
            let y = if flip_y {
                region.bottom - 1 - top
            } else {
                region.top + top
            };
            self.push_image(
                area,
                tint,
                Op::Blit(Blit {
                    bitmap,
                    x,
                    y,
                    flip_x,
                    flip_y,
                    opacity,
                }),
            );
        }
    }

    /// `matrix` takes the image's pixels to the canvas's.
    fn place(&mut self, image: &Image, view: View, mut matrix: Matrix, tint: Color, smooth: bool) {
        if !matrix.is_finite() || view.region.is_empty() {
            return;
        }
        let region = view.region;
        let size = extent(region);
        let upright = matrix.is_upright();
        let area = if upright {
            let (start, end) = (matrix.shift.snap(), matrix.apply(size).snap());
            let span = end - start;
            matrix = if matrix.x.y == 0.0 {
                if span.abs() == size {
                    return self.blit(
                        image,
                        view,
                        start.min(end),
                        [span.x < 0.0, span.y < 0.0],
                        tint,
                    );
                }
                Matrix::upright(point(span.x / size.x, span.y / size.y), start)
            } else {
                Matrix {
                    x: point(0.0, span.y / size.x),
                    y: point(span.x / size.y, 0.0),
                    shift: start,
                }
            };
            self.scope.clip.cut(start.min(end), start.max(end))
        } else {
            let (min, max) = matrix.bounds(Point::ZERO, size);
            let fringe = Point::splat(if smooth { 0.5 } else { 0.0 });
            self.scope.clip.touched(min - fringe, max + fringe)
        };
        let Some(area) = area else { return };
        let inverse = matrix.inverse();
        let density = point(
            point(inverse.x.x, inverse.y.x).length(),
            point(inverse.x.y, inverse.y.y).length(),
        );
        // Beyond these the kernel's `f32` would overflow, and a sliver so thin shows nothing.
        let sane = |density: f64| (1e-15..1e8).contains(&density);
        if !(sane(density.x) && sane(density.y)) {
            return;
        }
        let Some(bitmap) = self.hold(image, region) else {
            return;
        };
        let (half, mut squeeze) = (size * 0.5, point(1.0, 1.0));
        if !(upright || smooth) {
            // A hard edge reaches a little further, so that turned neighbours leave no pinholes.
            let grown = half + density * 0.002;
            squeeze = point(half.x / grown.x, half.y / grown.y);
        }
        // Floats are finest near the anchor. The clip must not move it, or it could change the picture.
        let anchor = matrix
            .apply(half)
            .snap()
            .max(Point::ZERO)
            .min(self.size().into());
        let samples = &mut self.surface.list.samples;
        samples.push(Sample {
            bitmap,
            region,
            anchor: anchor.to_vec2(),
            origin: ((inverse.apply(anchor + Point::splat(0.5)) - half) * squeeze + half).to_vec2(),
            per_x: (inverse.x * squeeze).to_vec2(),
            per_y: (inverse.y * squeeze).to_vec2(),
            sharpness: density.to_vec2().recip(),
            margin: (density * if smooth { 0.52 } else { 0.02 } + size * 1e-5).to_vec2(),
            smooth,
            upright,
        });
        let op = Op::Sample(samples.len() as u32 - 1);
        self.push_image(area, tint, op);
    }
}

#[inline(always)]
fn extent(region: Area) -> Point {
    point(
        (region.right - region.left).into(),
        (region.bottom - region.top).into(),
    )
}
