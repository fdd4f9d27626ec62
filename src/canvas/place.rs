//! Putting an image's pixels on the canvas: as they are, or through a transform.

use std::sync::Arc;

use super::geometry::{Matrix, Point, point, whole};
use super::image::View;
use super::{Canvas, Image};
use crate::math::{Affine2, Vec2};
use crate::raster::{Area, Bitmap, Blit, Color, Command, Op, Sample};

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Image(&'a Image),
    /// A variant of an image's pixels.
    Made(&'a Arc<Bitmap>),
}

impl Source<'_> {
    #[inline(always)]
    fn hold(self, canvas: &mut Canvas, region: Area) -> Option<u16> {
        match self {
            Self::Image(image) => canvas.hold(image, region),
            Self::Made(bitmap) => (!region.is_empty()).then(|| canvas.surface.list.hold(bitmap)),
        }
    }

    /// A smaller copy to filter, if `density` pixels to one of the canvas's are too many.
    #[inline(always)]
    fn shrunk(self, region: Area, density: Point, smooth: bool) -> Option<Arc<Bitmap>> {
        if !smooth {
            return None;
        }
        let levels = [
            Bitmap::level_for(region.width(), density.x),
            Bitmap::level_for(region.height(), density.y),
        ];
        (levels != [0, 0]).then(|| match self {
            Self::Image(image) => image.bitmap.get().shrunk(region, levels),
            Self::Made(bitmap) => bitmap.shrunk(region, levels),
        })
    }
}

impl Canvas {
    /// Draws `image` pixel for pixel with its top left on the canvas pixel `pos`, whatever the
    /// transform. A white image with the tint for its colour is a glyph.
    pub(crate) fn stamp(&mut self, image: &Image, pos: Vec2, tint: Color) {
        self.blit(
            Source::Image(image),
            image.view(),
            pos.into(),
            [false; 2],
            tint,
        );
    }

    /// Draws `image` where `placement` takes its pixels, in the current coordinates.
    pub(crate) fn draw_placed(&mut self, image: &Image, placement: Affine2, tint: Color) {
        self.place(
            Source::Image(image),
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
    pub(super) fn blit(
        &mut self,
        source: Source,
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
            && let Some(bitmap) = source.hold(self, region)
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
    pub(super) fn place(
        &mut self,
        source: Source,
        view: View,
        mut matrix: Matrix,
        tint: Color,
        smooth: bool,
    ) {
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
                        source,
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
        if let Some(area) = area {
            self.sample(source, view, matrix, area, tint, smooth);
        }
    }

    /// Records an image that is scaled or turned, and can be seen in `area`.
    #[inline(always)]
    fn sample(
        &mut self,
        source: Source,
        View { region, opacity }: View,
        matrix: Matrix,
        area: Area,
        tint: Color,
        smooth: bool,
    ) {
        let mut inverse = matrix.inverse();
        let mut density = point(
            point(inverse.x.x, inverse.y.x).length(),
            point(inverse.x.y, inverse.y.y).length(),
        );
        // Beyond these the kernel's `f32` would overflow, and a sliver so thin shows nothing.
        let sane = |density: f64| (1e-15..1e8).contains(&density);
        if !(sane(density.x) && sane(density.y)) {
            return;
        }
        let (upright, middle) = (matrix.is_upright(), matrix.apply(extent(region) * 0.5));
        let (mut source, mut region, shrunk) =
            (source, region, source.shrunk(region, density, smooth));
        if let Some(shrunk) = &shrunk {
            let (from, to) = (extent(region), extent(shrunk.area()));
            let scale = point(to.x / from.x, to.y / from.y);
            (source, region) = (Source::Made(shrunk), shrunk.area());
            (inverse, density) = (
                Matrix::upright(scale, Point::ZERO).after(inverse),
                density * scale,
            );
        }
        let size = extent(region);
        let Some(bitmap) = source.hold(self, region) else {
            return;
        };
        let (half, mut squeeze) = (size * 0.5, point(1.0, 1.0));
        if !(upright || smooth) {
            // A hard edge reaches a little further, so that turned neighbours leave no pinholes.
            let grown = half + density * 0.002;
            squeeze = point(half.x / grown.x, half.y / grown.y);
        }
        // Floats are finest near the anchor. The clip must not move it, or it could change the picture.
        let anchor = middle.snap().max(Point::ZERO).min(self.size().into());
        let samples = &mut self.surface.list.samples;
        samples.push(Sample {
            bitmap,
            region,
            opacity,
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
pub(super) fn extent(region: Area) -> Point {
    point(
        (region.right - region.left).into(),
        (region.bottom - region.top).into(),
    )
}
