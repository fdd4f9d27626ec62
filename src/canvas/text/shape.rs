//! A glyph made ready to draw.

use crate::canvas::{Canvas, Curve, Image};
use crate::math::{Affine2, Vec2, vec2};
use crate::raster::Color;

/// A glyph that is larger than this stays an outline, whatever the size of its text.
pub(super) const MAX_STAMP: Vec2 = vec2(4096.0, 1024.0);

/// How a glyph meets the pixels.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    /// Pixels to a unit of its face.
    pub scale: f32,
    /// How far right of a whole pixel its origin is.
    pub shift: f32,
    pub crisp: bool,
}

pub(super) enum Shape {
    Blank,
    /// Pixels, and their top left corner from the glyph's origin.
    Stamp(Image, Vec2),
    /// The same, but each pixel is a unit of the face. With `true` it is enlarged smoothly.
    Picture(Image, Vec2, bool),
    /// In units of the face from the glyph's origin.
    Outline(Curve),
}

impl Shape {
    /// Rows of coverage whose top left corner is at `corner`, cropped to their ink.
    pub fn stamp(alpha: &[u8], width: usize, corner: Vec2) -> Self {
        let (mut left, mut top, mut right, mut bottom) = (usize::MAX, usize::MAX, 0, 0);
        for (y, row) in alpha.chunks(width.max(1)).enumerate() {
            let first = row.iter().position(|&a| a != 0);
            if let Some((first, last)) = first.zip(row.iter().rposition(|&a| a != 0)) {
                (left, right) = (left.min(first), right.max(last + 1));
                (top, bottom) = (top.min(y), y + 1);
            }
        }
        if bottom == 0 {
            return Self::Blank;
        }
        let mut pixels = Image::buffer(right - left, bottom - top);
        for y in top..bottom {
            let row = &alpha[y * width..][left..right];
            pixels.extend(row.iter().map(|&a| u32::from(a) * 0x0101_0101));
        }
        let image = Image::from_premultiplied(right - left, bottom - top, pixels);
        Self::Stamp(image, corner + vec2(left as f32, top as f32))
    }

    /// Its pixels in white, grown by `radius` pixels. An outline is grown as it is drawn.
    pub fn silhouette(self, radius: f32, square: bool) -> Self {
        match self {
            Self::Stamp(image, corner) => grow(&image, corner, radius, square),
            Self::Picture(image, corner, smooth) => match grow(&image, corner, radius, square) {
                Self::Stamp(image, corner) => Self::Picture(image, corner, smooth),
                blank => blank,
            },
            other => other,
        }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Blank => 0,
            Self::Stamp(image, _) | Self::Picture(image, ..) => {
                256 + 4 * image.size().element_product() as usize
            }
            Self::Outline(_) => 4096,
        }
    }
}

/// Spreads a disc or a square from each pixel of ink. A pixel's alpha tells how
/// far into it the letter's edge lies.
fn grow(image: &Image, corner: Vec2, radius: f32, square: bool) -> Shape {
    let reach = radius.ceil() as usize;
    let side = 2 * reach + 1;
    let spread: Vec<i32> = (0..side * side)
        .map(|index| {
            let away = vec2((index % side) as f32, (index / side) as f32) - reach as f32;
            let distance = match square {
                true => away.abs().max_element(),
                false => away.length(),
            };
            ((radius - distance) * 255.0) as i32
        })
        .collect();
    image.with_rows(&mut |width, rows| {
        let stride = width + 2 * reach;
        let mut grown = vec![0_u8; stride * (rows.len() + 2 * reach)];
        for (y, row) in rows.iter().enumerate() {
            for x in (0..width).filter(|&x| row[x] != 0) {
                let ink = row[x] >> 24;
                // A neighbour with as much ink covers all that lies on its side.
                let toward = |covered: bool| if covered { 0 } else { reach };
                let left = toward(x > 0 && row[x - 1] >> 24 >= ink);
                let right = toward(x + 1 < width && row[x + 1] >> 24 >= ink);
                let up = toward(y > 0 && rows[y - 1][x] >> 24 >= ink);
                let down = toward(y + 1 < rows.len() && rows[y + 1][x] >> 24 >= ink);
                for dy in reach - up..reach + down + 1 {
                    let (target, spread) =
                        (&mut grown[(y + dy) * stride + x..], &spread[dy * side..]);
                    let mut dx = reach - left;
                    while dx <= reach + right {
                        let more = ink as i32 + spread[dx];
                        if more > target[dx] as i32 {
                            target[dx] = if more > 255 { 255 } else { more as u8 };
                        }
                        dx += 1;
                    }
                }
            }
        }
        Shape::stamp(&grown, stride, corner - reach as f32)
    })
}

/// Collects an outline and the bounds of its points.
pub(super) struct Pen {
    /// From the points given to the face's units, with y running down.
    pub place: Affine2,
    curve: Curve,
    min: Vec2,
    max: Vec2,
}

impl Pen {
    /// For points whose y runs up, as in font files.
    pub fn new() -> Self {
        Self {
            place: Affine2::from_scale(vec2(1.0, -1.0)),
            curve: Curve::new(),
            min: Vec2::MAX,
            max: Vec2::MIN,
        }
    }

    /// Closes the loop so far, and starts another.
    pub fn start(&mut self, point: Vec2) {
        let point = self.mark(point);
        self.curve = std::mem::take(&mut self.curve).close().move_to(point);
    }

    /// Goes to the last of `points`, pulled toward up to two before it.
    pub fn step(&mut self, points: &[Vec2]) {
        let curve = std::mem::take(&mut self.curve);
        self.curve = match *points {
            [end] => curve.line_to(self.mark(end)),
            [a, end] => curve.quad_to(self.mark(a), self.mark(end)),
            [a, b, end] => curve.cubic_to(self.mark(a), self.mark(b), self.mark(end)),
            _ => curve,
        };
    }

    fn mark(&mut self, point: Vec2) -> Vec2 {
        let point = self.place.transform_point2(point);
        (self.min, self.max) = (self.min.min(point), self.max.max(point));
        point
    }

    /// The top left and bottom right of its points, if it has any.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        (self.min.x <= self.max.x).then_some((self.min, self.max))
    }

    pub fn finish(self, fit: Option<Fit>) -> Shape {
        let Some((min, max)) = self.bounds() else {
            return Shape::Blank;
        };
        let curve = self.curve.close();
        let Some(fit) = fit else {
            return Shape::Outline(curve);
        };
        let origin = vec2(fit.shift, 0.0);
        let corner = (min * fit.scale + origin).floor();
        let size = (max * fit.scale + origin).ceil() - corner;
        if !size.cmple(MAX_STAMP).all() {
            return Shape::Outline(curve);
        }
        let mut canvas = Canvas::new(size.x, size.y);
        canvas.set_pixel_art(fit.crisp);
        let place = Affine2::from_cols(Vec2::X * fit.scale, Vec2::Y * fit.scale, origin - corner);
        canvas.with_transform(place, |canvas| canvas.fill_path(&curve, Color::WHITE));
        let alpha: Vec<_> = canvas.pixels().iter().map(|&p| (p >> 24) as u8).collect();
        Shape::stamp(&alpha, canvas.size().x as usize, corner)
    }
}
