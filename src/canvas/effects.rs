//! Calls that work out every pixel inside the clip: `shade`, `filter` and `blur`.

use super::digest::Digest;
use super::geometry::{Point, point};
use super::sharp::{Enlarge, Sharp};
use super::{Canvas, Picture};
use crate::math::{Number, Vec2, vec2};
use crate::raster::{self, Area, Blend, Color, Level, Surface};

/// How many colours are worked out before they are blended, few enough to stay in cache.
const RUN: usize = 256;

/// `fill(x, y, run)` writes straight colours for the pixels from `(x, y)` rightwards.
type Fill<'a> = &'a (dyn Fn(usize, usize, &mut [u32]) + Sync);

/// Writes `color(start + step * index)` all along `run`.
#[inline(always)]
fn color_run(start: Vec2, step: Vec2, run: &mut [u32], color: &impl Fn(Vec2) -> Color) {
    // This is compiled with the caller, often unoptimised, where iterators are slow.
    let (mut index, len) = (0, run.len());
    while index < len {
        let steps = index as i32 as f32;
        let (x, y) = (start.x + step.x * steps, start.y + step.y * steps);
        run[index] = color(Vec2 { x, y }).bits();
        index += 1;
    }
}

impl Canvas {
    /// Paints every pixel inside the clip with `color(pos)`, on all cores.
    ///
    /// `pos` is the pixel's top left corner in the current coordinates, so with no transform it is
    /// the pixel's column and row.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(256, 256);
    /// canvas.shade(|pos| Color::rgb(pos.x as u8, pos.y as u8, 0));
    /// assert_eq!(canvas.pixel((7, 9)), Some(Color::rgb(7, 9, 0)));
    /// ```
    pub fn shade(&mut self, color: impl Fn(Vec2) -> Color + Sync) {
        self.shade_runs(&|start, step, run| color_run(start, step, run, &color));
    }

    fn shade_runs(&mut self, colors: &(dyn Fn(Vec2, Vec2, &mut [u32]) + Sync)) {
        let (area, blend) = (self.scope.clip.area, self.scope.blend);
        let inverse = self.scope.matrix.inverse();
        let fill = |x: usize, y: usize, run: &mut [u32]| {
            let start = inverse.apply(point(x as f64, y as f64));
            colors(start.to_vec2(), inverse.x.to_vec2(), run);
        };
        let draw = self.admit(const { Digest::name("shade") }, &[]);
        if area.is_empty() {
            return;
        }
        if let Some(digest) = &mut self.gate.digest {
            for (x, y) in samples(area) {
                let mut color = [0];
                fill(x, y, &mut color);
                digest.add(color);
            }
        }
        self.gate.only_pixels = false;
        if !draw {
            return;
        }
        let sharp = self.take_detailed_twin();
        self.keep_corners();
        let Some(mut sharp) = sharp else {
            return paint(&mut self.surface, area, blend, &fill);
        };
        // The colours are worked out once, and blended over both pictures.
        let (matrix, width, level) = (sharp.matrix(), self.surface.width, self.surface.level);
        let layer = &mut sharp.spare;
        layer.surface.reset(width, self.surface.height);
        layer.surface.for_each_row(area, &|y, row| {
            let runs = (area.left as usize..).step_by(RUN).zip(row.chunks_mut(RUN));
            runs.for_each(|(x, run)| fill(x, y, run));
        });
        let straight = &*layer.surface.pixels();
        self.surface.for_each_row(area, &|y, row| {
            let colors = &straight[y * width + area.left as usize..][..row.len()];
            raster::blend_run(level, row, colors, blend);
        });
        layer
            .surface
            .for_each_row(area, &|_, row| premultiply(level, row));
        let how = Enlarge {
            area,
            blend,
            smooth: false,
        };
        Sharp::enlarge(&mut sharp.twin, matrix, layer, how);
        self.sharp = Some(sharp);
        self.update_gate();
    }

    /// Replaces every pixel inside the clip with `color(picture, pos)`, on all cores.
    ///
    /// `picture` is the whole canvas as it was before the call, and `pos` is the pixel's column and
    /// row, whatever the transform.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut canvas = Canvas::new(64, 64);
    /// canvas.fill_rect((30, 0), (1, 64), Color::RED);
    /// canvas.filter(|picture, pos| picture.at((pos.x + (pos.y / 4.0).sin() * 3.0, pos.y)));
    /// assert_eq!(canvas.pixel((28, 6)), Some(Color::RED));
    /// ```
    pub fn filter(&mut self, color: impl Fn(&Picture, Vec2) -> Color + Sync) {
        self.filter_runs(&|picture, start, run| {
            // What depends only on the row is worked out once, since the compiler sees that y stays.
            let (mut index, len) = (0, run.len());
            while index < len {
                let (x, y) = (start.x + index as i32 as f32, start.y);
                run[index] = color(&picture, Vec2 { x, y }).bits();
                index += 1;
            }
        });
    }

    fn filter_runs(&mut self, colors: &(dyn Fn(Picture, Vec2, &mut [u32]) + Sync)) {
        // Its colours come from onframe's own drawing, so none goes into the digest.
        if !self.admit(const { Digest::name("filter") }, &[]) {
            return self.gate.only_pixels = false;
        }
        if self.is_unclipped() {
            self.forget_detail(false);
        }
        self.rework(false, &|surface, area| {
            let (whole, level) = (surface.area(), surface.level);
            surface.rewrite(area, &|before, y, row| {
                colors(
                    Picture::new(before, whole),
                    vec2(area.left.into(), y as f32),
                    row,
                );
                premultiply(level, row);
            });
        });
    }

    /// Blurs what is inside the clip, so that each pixel spreads `radius` in every direction, in
    /// the current coordinates. The cost hardly depends on the radius.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut glow = Canvas::new(64, 64);
    /// glow.fill_circle((32, 32), 10, Color::CYAN);
    /// glow.blur(8);
    /// assert!(glow.pixel((45, 32)).is_some_and(|color| color.a > 0));
    /// ```
    pub fn blur(&mut self, radius: impl Number) {
        self.blur_by(radius.to_f64());
    }

    fn blur_by(&mut self, radius: f64) {
        let draw = self.admit(const { Digest::name("blur") }, &[&radius]);
        self.gate.only_pixels = false;
        let pixels = Point::splat(radius * self.scope.zoom).snap().x;
        if draw && pixels >= 1.0 && radius.is_finite() {
            self.rework(true, &|surface, area| surface.blur(area, pixels as usize));
        }
    }

    /// Lets `change` replace the pixels inside the clip, and shows the result on the twin.
    fn rework(&mut self, smooth: bool, change: &dyn Fn(&mut Surface, Area)) {
        let area = self.scope.clip.area;
        self.gate.only_pixels = false;
        if area.is_empty() {
            return;
        }
        let sharp = self.take_detailed_twin();
        self.restore_corners();
        self.keep_corners();
        change(&mut self.surface, area);
        if let Some(mut sharp) = sharp {
            let (matrix, blend) = (sharp.matrix(), Blend::Replace);
            Sharp::enlarge(
                &mut sharp.twin,
                matrix,
                self,
                Enlarge {
                    area,
                    blend,
                    smooth,
                },
            );
            self.sharp = Some(sharp);
            self.update_gate();
        }
    }
}

fn paint(surface: &mut Surface, area: Area, blend: Blend, fill: Fill) {
    let level = surface.level;
    surface.for_each_row(area, &|y, row| {
        let mut colors = [0; RUN];
        for (x, pixels) in (area.left as usize..).step_by(RUN).zip(row.chunks_mut(RUN)) {
            let colors = &mut colors[..pixels.len()];
            fill(x, y, colors);
            raster::blend_run(level, pixels, colors, blend);
        }
    });
}

/// Makes pixels of straight colours, in place.
fn premultiply(level: Level, row: &mut [u32]) {
    let mut colors = [0; RUN];
    for pixels in row.chunks_mut(RUN) {
        let colors = &mut colors[..pixels.len()];
        colors.copy_from_slice(pixels);
        raster::blend_run(level, pixels, colors, Blend::Replace);
    }
}

/// The pixels of `area` that stand for a whole `shade` in the digest, no two in a row or column.
fn samples(area: Area) -> impl Iterator<Item = (usize, usize)> {
    const COUNT: usize = 61;
    let along = |start: u16, len: usize, step: usize| start as usize + len * step / COUNT;
    (0..COUNT).map(move |step| {
        let x = along(area.left, area.width(), step);
        (x, along(area.top, area.height(), step * 22 % COUNT))
    })
}
