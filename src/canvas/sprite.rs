//! Drawing images.

use super::digest::{Argument, Digest};
use super::gate::gate;
use super::geometry::{Matrix, Point, point};
use super::image::View;
use super::place::{Source, extent};
use super::{Canvas, Image};
use crate::math::{IntoVec2, Number, Vec2};
use crate::raster::{Area, Color};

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
    /// Its alpha is the amount.
    flash: Color,
    outline: Color,
    border: u16,
    /// It is of a layer that has skipped its drawing.
    pub(super) is_blind: bool,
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
            flash: Color::TRANSPARENT,
            outline: Color::TRANSPARENT,
            border: 0,
            is_blind: false,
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

    /// Filters it when it is scaled or turned, as a photograph needs. By default
    /// each pixel stays a sharp square.
    #[inline]
    pub fn smooth(self, smooth: bool) -> Self {
        Self { smooth, ..self }
    }

    /// Moves its colours `amount` of the way to `color`, from 0 to 1, and keeps its shape.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let bat = Image::from_ascii("#.#", &[('#', Color::PURPLE)])?;
    /// let mut canvas = Canvas::new(3, 1);
    /// canvas.draw(Sprite::new(&bat).flash(Color::WHITE, 1), (0, 0));
    /// assert_eq!(canvas.pixels(), [u32::MAX, 0, u32::MAX]);
    /// # anyhow::Ok(())
    /// ```
    pub fn flash(self, color: Color, amount: impl Number) -> Self {
        Self {
            flash: faded(color, amount.to_f32()),
            ..self
        }
    }

    /// Surrounds its shape with one of its own pixels of `color`, which no tint or flash changes.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let coin = Image::from_ascii("#", &[('#', Color::GOLD)])?;
    /// let mut canvas = Canvas::new(9, 9);
    /// canvas.draw(Sprite::new(&coin).outline(Color::BLACK), (4, 4));
    /// assert_eq!(canvas.pixel((3, 4)), Some(Color::BLACK));
    /// # anyhow::Ok(())
    /// ```
    #[inline]
    pub fn outline(self, color: Color) -> Self {
        Self {
            outline: color,
            ..self
        }
    }

    /// Makes [`Self::size`] stretch only the middle, and keep the outermost `border` pixels as
    /// thick as they are: for panels and buttons of any size.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let panel = Image::from_ascii("###\n#o#\n###", &[('#', Color::WHITE), ('o', Color::NAVY)])?;
    /// let mut canvas = Canvas::new(90, 30);
    /// canvas.draw(Sprite::new(&panel).nine_slice(1).size((90, 30)), (0, 0));
    /// assert_eq!(canvas.pixel((1, 1)), Some(Color::NAVY));
    /// # anyhow::Ok(())
    /// ```
    pub fn nine_slice(self, border: impl Number) -> Self {
        Self {
            border: (border.to_f32() + 0.5) as u16,
            ..self
        }
    }

    #[inline(always)]
    fn is_restyled(&self) -> bool {
        self.flash.a | self.outline.a != 0
    }
}

#[inline]
fn faded(color: Color, share: f32) -> Color {
    let a = (color.a as f32 * share.clamp(0.0, 1.0) + 0.5) as u8;
    Color { a, ..color }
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
        digest.option("flash", self.flash, Color::TRANSPARENT);
        digest.option("outline", self.outline, Color::TRANSPARENT);
        digest.option("nine_slice", u32::from(self.border), 0);
    }
}

impl Canvas {
    /// Draws an [`Image`] with its top left at `pos`, or a [`Sprite`] with its origin there.
    #[doc(alias("image", "sprite", "blit"))]
    #[inline]
    pub fn draw<'a>(&mut self, sprite: impl Into<Sprite<'a>>, pos: impl IntoVec2) {
        let (sprite, pos) = (sprite.into(), pos.into_vec2());
        if sprite.is_blind && !self.gate.blind {
            super::unseen::note_drawn();
        }
        gate!("draw", self.draw_sprite(sprite, pos));
    }

    // Inlined, so that for a plain image the compiler settles most of this.
    #[inline(always)]
    fn draw_sprite(&mut self, sprite: Sprite, pos: Vec2) {
        let tint = if sprite.opacity == 1.0 {
            sprite.tint
        } else {
            faded(sprite.tint, sprite.opacity)
        };
        if !(sprite.angle == 0.0 && sprite.scale == Vec2::ONE && self.scope.shift_only)
            || sprite.is_restyled()
        {
            self.draw_transformed(sprite, pos, tint);
        } else if sprite.flip_x
            || sprite.flip_y
            || sprite.origin != Vec2::ZERO
            || tint != Color::WHITE
        {
            let flips = [sprite.flip_x, sprite.flip_y];
            self.draw_unscaled(sprite.image, [pos, sprite.origin], flips, tint);
        } else {
            self.draw_plain(sprite.image, pos.x, pos.y);
        }
    }

    fn draw_plain(&mut self, image: &Image, x: f32, y: f32) {
        self.blit(
            Source::Image(image),
            image.view(),
            point(x as f64, y as f64) + self.scope.matrix.shift,
            [false; 2],
            Color::WHITE,
        );
    }

    fn draw_unscaled(
        &mut self,
        image: &Image,
        [pos, origin]: [Vec2; 2],
        flips: [bool; 2],
        tint: Color,
    ) {
        let anchor = Point::from(pos) + self.scope.matrix.shift;
        self.blit(
            Source::Image(image),
            image.view(),
            self.scope.corner(anchor, origin.into()),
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
            let (mut min, mut max) = outer.bounds(corner, corner + extent(view.region) * scale);
            if sprite.outline.a > 0 {
                let margin = outer.turn(scale.abs().max(Point::splat(1.0))).abs();
                (min, max) = (min - margin, max + margin);
            }
            let clip = &self.scope.clip;
            if self.scope.steady {
                (min, max) = (min - Point::splat(2.0), max + Point::splat(2.0));
            }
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
        matrix = self.scope.about(matrix, origin, extent(view.region));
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
        if (sprite.is_restyled() || sprite.border > 0) && !view.region.is_empty() {
            self.draw_styled(&sprite, view, matrix, tint);
        } else {
            self.place(
                Source::Image(sprite.image),
                view,
                matrix,
                tint,
                sprite.smooth,
            );
        }
    }

    /// Draws it in nine parts, or in one if it is not sliced. `matrix` takes its pixels to the canvas's.
    fn draw_styled(&mut self, sprite: &Sprite, view: View, matrix: Matrix, tint: Color) {
        let (mut source, mut whole, mut tint) = (Source::Image(sprite.image), view, tint);
        let made;
        if sprite.is_restyled() {
            let (bitmap, opaque) = (sprite.image.bitmap.get(), Color { a: 255, ..tint });
            made = bitmap.restyled(view.region, opaque, sprite.flash, sprite.outline);
            (source, whole) = (Source::Made(&made), View::new(&made, made.area()));
            tint = Color {
                a: tint.a,
                ..Color::WHITE
            };
        }
        let cuts = |side: usize, scale: f32| {
            let margin = u16::from(sprite.outline.a > 0);
            slice(side as u16, margin, sprite.border, scale.abs().into())
        };
        let columns = cuts(view.region.width(), sprite.scale.x);
        let rows = cuts(view.region.height(), sprite.scale.y);
        // The soft edges of turned parts would show as seams.
        let smooth = sprite.smooth && (sprite.border == 0 || matrix.is_upright());
        for (x, y) in (0..9).map(|part| (part % 3, part / 3)) {
            let region = Area {
                left: whole.region.left + columns[x].0,
                top: whole.region.top + rows[y].0,
                right: whole.region.left + columns[x + 1].0,
                bottom: whole.region.top + rows[y + 1].0,
            };
            // Another thread may have reloaded the image at a smaller size.
            if region.is_empty()
                || region.right > whole.region.right
                || region.bottom > whole.region.bottom
            {
                continue;
            }
            let corner = point(columns[x].1, rows[y].1);
            let (span, size) = (
                point(columns[x + 1].1, rows[y + 1].1) - corner,
                extent(region),
            );
            let part = Matrix::upright(point(span.x / size.x, span.y / size.y), corner);
            self.place(
                source,
                View { region, ..whole },
                matrix.after(part),
                tint,
                smooth,
            );
        }
    }
}

/// Four cuts across a side of an image that has a `margin` of outline: each as a pixel, and as
/// where it goes before `scale` stretches the whole.
fn slice(side: u16, margin: u16, border: u16, scale: f64) -> [(u16, f64); 4] {
    let (end, length) = (side + 2 * margin, f64::from(side));
    let border = border.min(side.saturating_sub(1) / 2);
    if border == 0 {
        let (start, end) = ((0, -f64::from(margin)), (end, length + f64::from(margin)));
        return [start, start, end, end];
    }
    // Corners that do not fit shrink until they meet.
    let step = (1.0 / scale).min(length / 2.0 / f64::from(border));
    let (inner, outer) = (f64::from(border) * step, f64::from(margin) * step);
    let cut = border + margin;
    [
        (0, -outer),
        (cut, inner),
        (end - cut, length - inner),
        (end, length + outer),
    ]
}
