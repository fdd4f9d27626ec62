//! What the engine does with a whole frame.

use std::ops::Range;

use super::Canvas;
use crate::raster::Mirror;

impl Canvas {
    /// Draws what is recorded at one pixel a unit.
    pub(crate) fn flush(&mut self) {
        self.surface.flush();
    }

    /// Takes the size and pixels of `other`, and leaves every scope. Allocates only to grow.
    pub(crate) fn copy_from(&mut self, other: &mut Self) {
        self.surface
            .reset(other.surface.width, other.surface.height);
        self.reset_scopes();
        self.surface
            .pixels()
            .copy_from_slice(other.surface.pixels());
    }

    /// Replaces every pixel with `picture`, scaled to this size as a window would.
    pub(crate) fn fill_with(&mut self, picture: &mut Self) {
        let size = [self.surface.width, self.surface.height];
        self.surface.discard();
        picture.scale_into(self.surface.pixels(), size[0], [0, 0], size);
    }

    /// As [`scale_into`](Self::scale_into), for a window that `mirror` has been keeping. Returns the
    /// window's rows that may have changed.
    pub(crate) fn mirror_into(
        &mut self,
        mirror: &mut Mirror,
        window: &mut [u32],
        stride: usize,
        pos: [usize; 2],
        size: [usize; 2],
    ) -> Range<usize> {
        let corner = &mut window[pos[1] * stride + pos[0]..];
        let rows = mirror.update(&mut self.surface, !self.pixel_art, corner, stride, size);
        rows.start + pos[1]..rows.end + pos[1]
    }

    /// Scales the picture to `size` pixels at `pos` in `window`, whose rows are `stride` long.
    /// That rectangle must fit, and nothing outside it changes.
    ///
    /// The window's point `p` shows the canvas's point `(p - pos) * canvas size / size`.
    pub(crate) fn scale_into(
        &mut self,
        window: &mut [u32],
        stride: usize,
        pos: [usize; 2],
        size: [usize; 2],
    ) {
        let (level, from) = (
            self.surface.level,
            [self.surface.width, self.surface.height],
        );
        let target = window
            .get_mut(pos[1] * stride + pos[0]..)
            .unwrap_or_default();
        self.scaler.scale(
            level,
            self.surface.padded(),
            from,
            target,
            stride,
            size,
            !self.pixel_art,
        );
    }
}
