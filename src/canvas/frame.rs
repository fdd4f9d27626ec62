//! What the engine does with a whole frame.

use super::Canvas;

impl Canvas {
    /// Draws what is recorded.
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

    /// A hash of the size and pixels that is the same on every platform.
    pub(crate) fn checksum(&mut self) -> u64 {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        #[inline(always)]
        fn stir(hash: u64, low: u32, high: u32) -> u64 {
            let mixed = (hash ^ (low as u64 | (high as u64) << 32)).wrapping_mul(ODD);
            mixed ^ mixed >> 29
        }
        let size = stir(ODD, self.surface.width as u32, self.surface.height as u32);
        let (blocks, rest) = self.pixels().as_chunks::<8>();
        // Four chains, since each multiply must wait for the one before it.
        let [mut a, mut b, mut c, mut d] = [size; 4];
        for p in blocks {
            (a, b) = (stir(a, p[0], p[1]), stir(b, p[2], p[3]));
            (c, d) = (stir(c, p[4], p[5]), stir(d, p[6], p[7]));
        }
        let hash = [a, b, c, d].into_iter().fold(size, |hash, chain| {
            stir(hash, chain as u32, (chain >> 32) as u32)
        });
        rest.iter().fold(hash, |hash, &pixel| stir(hash, pixel, 0))
    }
}
