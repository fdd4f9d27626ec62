//! Pixels in the order that a browser wants them.

use super::SLACK;
use super::lanes::*;

/// Starts `rgba` with the opaque red, green, blue and alpha bytes of `count` pixels, each four as a
/// little-endian number. [`SLACK`] spare pixels must follow those in `padded`.
pub(crate) fn to_opaque_rgba(padded: &[u32], count: usize, rgba: &mut Vec<u32>) {
    rgba.resize(rgba.len().max(count + SLACK), 0);
    dispatch!(Level::best(), simd => swap(simd, padded, count, rgba));
}

// A build that is optimised for size would not vectorise a plain loop.
#[inline(always)]
fn swap<S: Lanes>(simd: S, padded: &[u32], count: usize, rgba: &mut [u32]) {
    let mut at = 0;
    while at < count {
        let pixels = simd.load(padded, at);
        let ends = pixels & 0xff_00ff;
        simd.store(
            rgba,
            at,
            (ends >> 16) | (ends << 16) | (pixels & 0xff00) | 0xff00_0000,
        );
        at += S::N;
    }
}

#[test]
fn red_comes_first_and_every_pixel_is_opaque() {
    let mut rgba = Vec::new();
    to_opaque_rgba(&[0x8011_2233; 19 + SLACK], 19, &mut rgba);
    assert!(
        rgba[..19]
            .iter()
            .all(|pixel| pixel.to_le_bytes() == [0x11, 0x22, 0x33, 0xff])
    );
}
