//! Calls that change the transform, clip or blend mode for the length of a closure.

use super::corners::TurnedClip;
use super::digest::{Argument, Digest};
use super::geometry::{Clip, Matrix};
use super::scope::{Outer, Scope};
use super::{Camera, Canvas};
use crate::math::{Affine2, Rect};
use crate::raster::Blend;

#[derive(Clone, Copy)]
enum Change {
    Matrix(Matrix),
    Clip(Rect),
    Blend(Blend),
}

/// Ends a scope when dropped, so that a panic ends it too.
struct Entered<'a> {
    canvas: &'a mut Canvas,
    outer: Outer,
}

impl Drop for Entered<'_> {
    fn drop(&mut self) {
        self.canvas.admit(const { Digest::name("end") }, &[]);
        self.canvas.end(&self.outer);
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
        draw(self.enter_camera(camera).canvas)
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
        draw(self.enter_transform(transform).canvas)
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
        let name = const { Digest::name("with_clip") };
        draw(self.enter(name, &rect, Change::Clip(rect)).canvas)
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
        let name = const { Digest::name("with_blend") };
        draw(self.enter(name, &blend, Change::Blend(blend)).canvas)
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

    /// Whether a call may reach every pixel.
    pub(super) fn is_unclipped(&self) -> bool {
        let twin = self.sharp.as_ref().map(|sharp| &sharp.twin);
        self.scope.clip.area == self.surface.area()
            && self.corners.clips.is_empty()
            && twin.is_none_or(Self::is_unclipped)
    }

    /// Leaves every scope.
    pub(super) fn reset_scopes(&mut self) {
        self.scope = Scope::new(self.surface.area());
        self.corners.clips.clear();
        self.corners.spilled = false;
        if let Some(sharp) = &mut self.sharp {
            sharp.reset_scopes();
        }
        self.update_gate();
    }

    fn enter_camera(&mut self, camera: Camera) -> Entered<'_> {
        let change = self.transformed(match self.pixel_art {
            true => camera.steady_matrix(self.size()),
            false => camera.matrix(self.size()),
        });
        let entered = self.enter(const { Digest::name("with_camera") }, &camera, change);
        entered.canvas.scope.steady = entered.canvas.pixel_art;
        entered
    }

    fn enter_transform(&mut self, transform: Affine2) -> Entered<'_> {
        let change = self.transformed(transform.into());
        self.enter(const { Digest::name("with_transform") }, &transform, change)
    }

    fn transformed(&self, inner: Matrix) -> Change {
        let mut matrix = self.scope.matrix.after(inner);
        if self.pixel_art {
            // Otherwise things that stand still would shiver against each other as the view moves.
            matrix.shift = matrix.shift.snap();
        }
        Change::Matrix(matrix)
    }

    fn enter(&mut self, name: u64, argument: &dyn Argument, change: Change) -> Entered<'_> {
        self.admit(name, &[argument]);
        Entered {
            outer: self.begin(change),
            canvas: self,
        }
    }

    fn begin(&mut self, change: Change) -> Outer {
        if let Some(sharp) = &mut self.sharp {
            let outer = sharp.twin.begin(match change {
                Change::Matrix(matrix) => Change::Matrix(sharp.matrix().after(matrix)),
                other => other,
            });
            sharp.outer.push(outer);
        }
        let mut outer = Outer {
            scope: self.scope,
            area: self.surface.area(),
            ends_turned_clip: false,
        };
        match change {
            Change::Matrix(matrix) => self.scope = self.scope.with_matrix(matrix),
            Change::Blend(blend) => self.scope.blend = blend,
            Change::Clip(rect) => {
                let area = self
                    .snapped_box(rect.pos, rect.size)
                    .and_then(|(min, max)| self.scope.clip.cut(min, max));
                self.scope.clip = Clip::new(area.unwrap_or_default());
                if let Some(area) = area.filter(|_| !self.scope.upright) {
                    self.restore_corners();
                    let inverse = self.scope.matrix.inverse();
                    self.corners.clips.push(TurnedClip {
                        rect,
                        inverse,
                        area,
                    });
                    outer.ends_turned_clip = true;
                }
            }
        }
        self.update_gate();
        outer
    }

    fn end(&mut self, outer: &Outer) {
        // The scope's closure may have put a canvas of another size in this one's place.
        if self.surface.area() != outer.area {
            return;
        }
        if let Some(sharp) = &mut self.sharp
            && let Some(outer) = sharp.outer.pop()
        {
            sharp.twin.end(&outer);
        }
        if outer.ends_turned_clip {
            self.restore_corners();
            self.corners.clips.pop();
            // This may be the middle of a call, which will draw more without asking.
            self.keep_corners();
        }
        self.scope = outer.scope;
        self.update_gate();
    }
}
