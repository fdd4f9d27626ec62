//! The transform, clip and blend mode that draw calls are under.

use super::digest::{Argument, Digest};
use super::geometry::{Clip, Matrix, Point};
use super::{Camera, Canvas};
use crate::math::{Affine2, Rect};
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
    /// The left, top, right and bottom of where `set_pixel` may write straight to memory.
    pub direct: [f32; 4],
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
            direct: [0.0; 4],
        }
        .with_direct(true)
    }

    fn with_direct(self, open: bool) -> Self {
        let Area {
            left,
            top,
            right,
            bottom,
        } = self.clip.area;
        let allowed = open && self.identity && self.blend == Blend::Alpha;
        Self {
            direct: if allowed {
                [left as f32, top as f32, right as f32, bottom as f32]
            } else {
                [0.0; 4]
            },
            ..self
        }
    }
}

/// Ends a scope when dropped, so that a panic ends it too.
struct Entered<'a> {
    canvas: &'a mut Canvas,
    outer: Scope,
    area: Area,
}

impl Drop for Entered<'_> {
    #[inline]
    fn drop(&mut self) {
        if !self.canvas.gate.open {
            self.canvas.admit(const { Digest::name("end") }, &[]);
        }
        // The scope's closure may have put a canvas of another size in this one's place.
        if self.canvas.surface.area() == self.area {
            self.canvas.scope = self.outer;
        }
    }
}

impl Canvas {
    /// Runs `draw` in world coordinates, as `camera` sees them.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(100, 100);
    /// canvas.with_camera(Camera::new((500, 500)).zoom(2), |c| {
    ///     c.fill_rect((500, 500), (10, 10), Color::RED);
    /// });
    /// assert_eq!(canvas.pixel((69, 69)), Some(Color::RED));
    /// ```
    pub fn with_camera<R>(&mut self, camera: Camera, draw: impl FnOnce(&mut Self) -> R) -> R {
        self.enter("with_camera", &camera);
        self.within(self.transformed(camera.matrix(self.size())), draw)
    }

    /// Runs `draw` with its coordinates moved, turned, scaled or sheared by `transform`.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(100, 100);
    /// let tilt = Affine2::from_angle_translation(0.5, vec2(50.0, 50.0));
    /// canvas.with_transform(tilt, |c| c.fill_rect((-20, -5), (40, 10), Color::RED));
    /// assert_eq!(canvas.pixel((64, 58)), Some(Color::RED));
    /// ```
    pub fn with_transform<R>(
        &mut self,
        transform: Affine2,
        draw: impl FnOnce(&mut Self) -> R,
    ) -> R {
        self.enter("with_transform", &transform);
        self.within(self.transformed(transform.into()), draw)
    }

    /// Runs `draw`, letting it change only the pixels in `rect`, which is in the current coordinates.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(100, 100);
    /// canvas.with_clip(Rect::new((0, 0), (50, 100)), |c| c.clear(Color::RED));
    /// assert_eq!(canvas.pixel((50, 0)), Some(Color::TRANSPARENT));
    /// ```
    pub fn with_clip<R>(&mut self, rect: Rect, draw: impl FnOnce(&mut Self) -> R) -> R {
        self.enter("with_clip", &rect);
        let scope = self.clipped(rect);
        let before = self.keep_corners(scope.clip.area);
        let result = self.within(scope, draw);
        self.restore_corners(scope.clip.area, rect, &before);
        result
    }

    /// Runs `draw` with another way of combining colours.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(10, 10);
    /// canvas.clear(Color::RED);
    /// canvas.with_blend(Blend::Add, |c| c.fill_circle((5, 5), 4, Color::LIME));
    /// assert_eq!(canvas.pixel((5, 5)), Some(Color::YELLOW));
    /// ```
    pub fn with_blend<R>(&mut self, blend: Blend, draw: impl FnOnce(&mut Self) -> R) -> R {
        self.enter("with_blend", &blend);
        self.within(
            Scope {
                blend,
                ..self.scope
            },
            draw,
        )
    }

    /// The upright box, in the current coordinates, around all that can be drawn on.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(100, 100);
    /// let seen = canvas.with_camera(Camera::new((0, 0)).zoom(2), |c| c.visible_rect());
    /// assert_eq!(seen, Rect::new((-25, -25), (50, 50)));
    /// ```
    pub fn visible_rect(&self) -> Rect {
        let Scope { matrix, clip, .. } = self.scope;
        if clip.area.is_empty() {
            return Rect::default();
        }
        let (min, max) = matrix.inverse().bounds(clip.min, clip.max);
        Rect::new(min.to_vec2(), (max - min).to_vec2())
    }

    /// From the current coordinates to canvas pixels.
    pub(crate) fn transform(&self) -> Affine2 {
        self.scope.matrix.into()
    }

    pub(crate) fn blend(&self) -> Blend {
        self.scope.blend
    }

    /// Leaves every scope.
    pub(super) fn reset_scopes(&mut self) {
        self.scope = Scope::new(self.surface.area()).with_direct(self.gate.open);
    }

    fn enter(&mut self, name: &str, argument: &dyn Argument) {
        if !self.gate.open {
            self.admit(Digest::name(name), &[argument]);
        }
    }

    fn within<R>(&mut self, scope: Scope, draw: impl FnOnce(&mut Self) -> R) -> R {
        let entered = Entered {
            outer: std::mem::replace(&mut self.scope, scope.with_direct(self.gate.open)),
            area: self.surface.area(),
            canvas: self,
        };
        draw(entered.canvas)
    }

    fn transformed(&self, inner: Matrix) -> Scope {
        let mut matrix = self.scope.matrix.after(inner);
        if self.pixel_art {
            // Otherwise things that stand still would shiver against each other as the view moves.
            matrix.shift = matrix.shift.snap();
        }
        let zoom = matrix.zoom();
        if !(matrix.is_finite() && (1e-30..1e30).contains(&zoom)) {
            return Scope {
                clip: Clip::new(Area::default()),
                ..self.scope
            };
        }
        Scope {
            matrix,
            zoom,
            upright: matrix.is_upright(),
            uniform: matrix.is_uniform(),
            shift_only: (matrix.x, matrix.y) == (Matrix::IDENTITY.x, Matrix::IDENTITY.y),
            identity: matrix == Matrix::IDENTITY,
            ..self.scope
        }
    }

    fn clipped(&self, rect: Rect) -> Scope {
        let area = self
            .snapped_box(rect.pos, rect.size)
            .and_then(|(min, max)| self.scope.clip.cut(min, max));
        Scope {
            clip: Clip::new(area.unwrap_or_default()),
            ..self.scope
        }
    }

    /// Commands are clipped to upright boxes only. For a turned clip, the pixels of its box are
    /// kept, and those outside it are put back afterwards.
    fn keep_corners(&mut self, area: Area) -> Vec<u32> {
        let mut kept = Vec::new();
        if !self.scope.upright && !self.gate.blind {
            let stride = self.surface.width;
            for y in area.top as usize..area.bottom as usize {
                kept.extend(
                    &self.surface.pixels()[y * stride + area.left as usize..][..area.width()],
                );
            }
        }
        kept
    }

    fn restore_corners(&mut self, area: Area, rect: Rect, kept: &[u32]) {
        let size = self.surface.area();
        if kept.is_empty() || area.right > size.right || area.bottom > size.bottom {
            return;
        }
        let inverse = self.scope.matrix.inverse();
        self.surface.for_each_row(area, &|y, row| {
            let kept = &kept[(y - area.top as usize) * area.width()..];
            for (x, pixel) in row.iter_mut().enumerate() {
                let center = Point {
                    x: (area.left as usize + x) as f64 + 0.5,
                    y: y as f64 + 0.5,
                };
                if !rect.contains(inverse.apply(center).to_vec2()) {
                    *pixel = kept[x];
                }
            }
        });
    }
}
