//! Smaller copies of a picture, so that one drawn small shows every pixel's share and no moiré.
//!
//! Each level is √2 times smaller than the last. The usual halving would leave a choice between
//! a blurred level and one that still has detail too fine to show.

use std::sync::Arc;

use super::bitmap::Variant;
use super::lanes::*;
use super::{Area, Bitmap, SLACK};

/// How many of a copy's pixels may fall on one of the canvas's.
const DENSEST: f64 = 1.125;

impl Bitmap {
    /// The level for a side of `full` pixels, of which `density` fall on one of the canvas's.
    #[inline]
    pub fn level_for(full: usize, density: f64) -> u8 {
        let (mut level, most) = (0, (full as f64 / density * DENSEST).max(1.0));
        while side(full, level) as f64 > most {
            level += 1;
        }
        level
    }

    /// `region` at a level for its width and one for its height.
    pub fn shrunk(&self, region: Area, levels: [u8; 2]) -> Arc<Self> {
        let region = self.within(region);
        self.variant(region, Variant::Shrunk(levels), &|| {
            let size = [
                side(region.width(), levels[0]),
                side(region.height(), levels[1]),
            ];
            // Starting from a level two or three up makes a zoom cost no more than what it shows.
            match levels.map(|level| level.saturating_sub(2) & !1) {
                [0, 0] => self.resized(region, size),
                larger => {
                    let larger = self.shrunk(region, larger);
                    larger.resized(larger.area(), size)
                }
            }
        })
    }

    fn resized(&self, region: Area, [width, height]: [usize; 2]) -> Self {
        let shrink = |pixels: &[u32], stride, columns, filters: &[Filter]| dispatch!(Level::best(), simd => shrink_and_turn(simd, pixels, stride, columns, filters));
        let pixels = &self.padded[region.top as usize * self.width + region.left as usize..];
        let (across, down) = (
            filters(region.width(), width),
            filters(region.height(), height),
        );
        let turned = shrink(pixels, self.width, region.width(), &down);
        let mut pixels = shrink(&turned, height, height, &across);
        pixels.truncate(width * height);
        Self::new(width, height, pixels)
    }
}

/// Makes one row with each filter, and gives those rows as columns, so that a second call shrinks
/// the other way.
#[inline(always)]
fn shrink_and_turn<S: Lanes>(
    simd: S,
    pixels: &[u32],
    stride: usize,
    columns: usize,
    filters: &[Filter],
) -> Vec<u32> {
    let rows = filters.len();
    let mut turned = vec![0; columns.next_multiple_of(S::N) * rows + SLACK];
    for x in (0..columns).step_by(S::N) {
        for (y, (first, weights)) in filters.iter().enumerate() {
            let [mut blue, mut green, mut red, mut alpha] = [simd.float(0.5); 4];
            for (row, &weight) in (*first..).zip(weights) {
                let pixels = simd.load(pixels, row * stride + x);
                blue = blue + simd.magnitude(pixels & 255) * weight;
                green = green + simd.magnitude((pixels >> 8) & 255) * weight;
                red = red + simd.magnitude((pixels >> 16) & 255) * weight;
                alpha = alpha + simd.magnitude(pixels >> 24) * weight;
            }
            // The filter overshoots at an edge, and no colour may pass its alpha.
            let (most, mut mixed) = (alpha.min(255.0), simd.int(0));
            for channel in [alpha, red, green, blue] {
                mixed = (mixed << 8) | simd.truncate(channel.min_each(most).max(0.0));
            }
            for (lane, &pixel) in mixed.as_slice().iter().enumerate() {
                turned[(x + lane) * rows + y] = pixel;
            }
        }
    }
    turned
}

fn side(full: usize, level: u8) -> usize {
    let share = [1.0, std::f64::consts::FRAC_1_SQRT_2][level as usize % 2];
    ((full as f64 * share / f64::from(1 << (level / 2)) + 0.5) as usize).max(full.min(1))
}

/// The first pixel that one of a copy draws on, and the weights of it and of those after it.
type Filter = (usize, Vec<f32>);

/// A Catmull-Rom filter for each of `to` pixels.
fn filters(from: usize, to: usize) -> Vec<Filter> {
    let step = from as f32 / to as f32;
    let filter = |index: usize| {
        let center = (index as f32 + 0.5) * step - 0.5;
        let first = (center - 2.0 * step + 1.0) as usize;
        let weights = (first..from.min((center + 2.0 * step) as usize + 1)).map(|at| {
            match (at as f32 - center).abs() / step {
                t @ ..1.0 => (1.5 * t - 2.5) * t * t + 1.0,
                t => ((2.5 - 0.5 * t) * t - 4.0) * t + 2.0,
            }
        });
        let total: f32 = weights.clone().sum();
        (first, weights.map(|weight| weight / total).collect())
    };
    (0..to).map(filter).collect()
}
