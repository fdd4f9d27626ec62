//! Clips that are turned.
//!
//! Commands are clipped to upright boxes only. So the pixels of the box are kept before drawing,
//! and those in its corners are put back before anything looks at them.

use super::Canvas;
use super::geometry::{Matrix, point};
use crate::math::Rect;
use crate::raster::Area;

#[derive(Clone, Default)]
pub(super) struct Corners {
    /// The turned clips in force, the innermost last.
    pub clips: Vec<TurnedClip>,
    /// The pixels of the innermost one's box, while `spilled`.
    kept: Vec<u32>,
    pub spilled: bool,
}

#[derive(Clone, Copy)]
pub(super) struct TurnedClip {
    pub rect: Rect,
    /// From canvas pixels to the coordinates of `rect`.
    pub inverse: Matrix,
    pub area: Area,
}

impl Corners {
    /// What the pixel really holds, if paint may have spilled on it.
    pub fn covered(&self, x: usize, y: usize) -> Option<u32> {
        let area = self.clips.last()?.area;
        let column = x
            .checked_sub(area.left.into())
            .filter(|&x| x < area.width())?;
        let row = y
            .checked_sub(area.top.into())
            .filter(|&y| y < area.height())?;
        let center = point(x as f64 + 0.5, y as f64 + 0.5);
        let holds = |clip: &TurnedClip| clip.rect.contains(clip.inverse.apply(center).to_vec2());
        (!self.clips.iter().all(holds)).then(|| self.kept[row * area.width() + column])
    }
}

impl Canvas {
    /// Call before drawing.
    #[inline(always)]
    pub(super) fn keep_corners(&mut self) {
        if let Some(&TurnedClip { area, .. }) = self.corners.clips.last()
            && !self.corners.spilled
        {
            self.keep_box(area);
        }
    }

    #[cold]
    fn keep_box(&mut self, area: Area) {
        let (stride, kept) = (self.surface.width, &mut self.corners.kept);
        let pixels = self.surface.pixels();
        kept.clear();
        for y in area.top as usize..area.bottom as usize {
            kept.extend_from_slice(&pixels[y * stride + area.left as usize..][..area.width()]);
        }
        self.corners.spilled = true;
    }

    /// Call before reading, and before the turned clips change.
    pub(super) fn restore_corners(&mut self) {
        let corners = &self.corners;
        if let Some(&TurnedClip { area, .. }) = corners.clips.last().filter(|_| corners.spilled) {
            self.surface.for_each_row(area, &|y, row| {
                for (x, pixel) in (area.left as usize..).zip(row) {
                    *pixel = corners.covered(x, y).unwrap_or(*pixel);
                }
            });
            self.corners.spilled = false;
        }
    }
}
