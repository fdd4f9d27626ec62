//! Sprites with a flash or an outline.

use std::sync::Arc;

use super::bitmap::Variant;
use super::pixel::{narrow, premultiply, spread};
use super::{Area, Bitmap, Color, SLACK};

impl Bitmap {
    /// `region` multiplied by the opaque `tint`, and then moved toward `flash` by as much as its
    /// alpha says. An `outline` that is not invisible makes it one pixel larger on every side.
    pub fn restyled(&self, region: Area, tint: Color, flash: Color, outline: Color) -> Arc<Self> {
        let region = self.within(region);
        self.variant(region, Variant::Restyled([tint, flash, outline]), &|| {
            let margin = usize::from(outline.a > 0);
            let (width, height) = (region.width() + 2 * margin, region.height() + 2 * margin);
            let mut pixels = Vec::with_capacity(width * height + SLACK);
            pixels.resize(width * height, 0);
            for (y, row) in self.rows(region).enumerate() {
                let painted = &mut pixels[(y + margin) * width + margin..][..row.len()];
                painted.copy_from_slice(row);
                recolor(painted, tint, flash);
            }
            if margin > 0 {
                surround(&mut pixels, width, premultiply(outline));
            }
            Self::new(width, height, pixels)
        })
    }
}

fn recolor(pixels: &mut [u32], tint: Color, flash: Color) {
    if tint == Color::WHITE && flash.a == 0 {
        return;
    }
    // What each channel keeps of itself, and takes from the pixel's alpha, in 65,536ths.
    let weight = |a: u8, b: u8| (a as u32 * b as u32 * 65_536 + 32_512) / 65_025;
    let keep = [tint.b, tint.g, tint.r].map(|channel| weight(channel, 255 - flash.a));
    let take = [flash.b, flash.g, flash.r].map(|channel| weight(channel, flash.a));
    for pixel in pixels {
        let alpha = *pixel >> 24;
        let blue = (*pixel & 255) * keep[0] + alpha * take[0] + 32_768;
        let green = (*pixel >> 8 & 255) * keep[1] + alpha * take[1] + 32_768;
        let red = (*pixel >> 16 & 255) * keep[2] + alpha * take[2] + 32_768;
        *pixel = alpha << 24 | red & 0xff_0000 | green >> 8 & 0xff00 | blue >> 16;
    }
}

/// Fills each pixel up with `color` until it is as covered as the most opaque of its four neighbours.
fn surround(pixels: &mut [u32], width: usize, color: u32) {
    // The first and last columns are empty, so a neighbour on another row does no harm.
    let mut alphas = vec![0; pixels.len() + 2 * width];
    for (alpha, pixel) in alphas[width..].iter_mut().zip(&*pixels) {
        *alpha = (pixel >> 24) as u8;
    }
    for (pixel, near) in pixels.iter_mut().zip(alphas.windows(2 * width + 1)) {
        let most = near[0]
            .max(near[width - 1])
            .max(near[width + 1])
            .max(near[2 * width]);
        if most > near[width] {
            *pixel += narrow(spread(color) * (most - near[width]) as u64);
        }
    }
}
