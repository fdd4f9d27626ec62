//! Switches for the benchmarks, which are outside this crate. They are no part of its API.

use super::Canvas;
use crate::math::IVec2;
use crate::raster::{Color, Level};

/// What a benchmark needs of a canvas to compare like with like.
pub trait Switches {
    /// A fixed number of threads, or `None` to choose by the work.
    fn set_threads(&mut self, threads: Option<usize>);

    /// The SIMD level `steps` below the best. False if there is none.
    fn set_simd_level(&mut self, steps: usize) -> bool;

    /// Begins a frame that is drawn for a window of so many pixels.
    fn set_resolution(&mut self, resolution: IVec2);

    /// The picture that such a window would be given.
    fn sharpest(&mut self) -> &mut Canvas;

    /// Scales the picture as a window does, to `size` at `pos` in rows that are `stride` long.
    fn scale_into(&mut self, window: &mut [u32], stride: usize, pos: [usize; 2], size: [usize; 2]);
}

impl Switches for Canvas {
    fn set_threads(&mut self, threads: Option<usize>) {
        self.surface.threads = threads;
        if let Some(sharp) = &mut self.sharp {
            sharp.twin.set_threads(threads);
            sharp.spare.set_threads(threads);
        }
    }

    fn set_resolution(&mut self, resolution: IVec2) {
        self.fit(self.size(), resolution, Color::BLACK);
    }

    fn sharpest(&mut self) -> &mut Canvas {
        Canvas::sharpest(self)
    }

    fn set_simd_level(&mut self, steps: usize) -> bool {
        let level = Level::all().nth(steps);
        level.map(|level| self.surface.level = level).is_some()
    }

    fn scale_into(&mut self, window: &mut [u32], stride: usize, pos: [usize; 2], size: [usize; 2]) {
        Canvas::scale_into(self, window, stride, pos, size);
    }
}
