//! Smaller copies of a picture, so that one drawn small shows every pixel's share and no moiré.
//!
//! Each level is √2 times smaller than the last. The usual halving would leave a choice between
//! a blurred level and one that still has detail too fine to show.

use std::sync::Arc;

use glam::Vec4;

use super::bitmap::Variant;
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
        let rows: Vec<_> = self.rows(region).collect();
        let columns = filters(region.width(), width);
        let mut pixels = Vec::with_capacity(width * height + SLACK);
        let mut mixed = vec![Vec4::ZERO; region.width()];
        for (first, weights) in filters(region.height(), height) {
            mixed.fill(Vec4::ZERO);
            for (row, &weight) in rows[first..].iter().zip(&weights) {
                for (sum, pixel) in mixed.iter_mut().zip(*row) {
                    let [b, g, r, a] = pixel.to_le_bytes();
                    *sum += Vec4::new(b as f32, g as f32, r as f32, a as f32) * weight;
                }
            }
            pixels.extend(columns.iter().map(|(first, weights)| {
                let taps = mixed[*first..].iter().zip(weights);
                let sum = taps.fold(Vec4::splat(0.5), |sum, (&tap, &weight)| sum + tap * weight);
                // The filter overshoots at an edge, and no colour may pass its alpha.
                u32::from_le_bytes(sum.min(Vec4::splat(sum.w)).to_array().map(|c| c as u8))
            }));
        }
        Self::new(width, height, pixels)
    }
}

fn side(full: usize, level: u8) -> usize {
    let share = [1.0, std::f64::consts::FRAC_1_SQRT_2][level as usize % 2];
    ((full as f64 * share / f64::from(1 << (level / 2)) + 0.5) as usize).max(full.min(1))
}

/// For each of `to` pixels: the first of `from` pixels that it draws on, and their Catmull-Rom weights.
fn filters(from: usize, to: usize) -> Vec<(usize, Vec<f32>)> {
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
