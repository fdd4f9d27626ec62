//! The drawing rules, checked on random pictures against a plain reference.

mod calls;
mod effects;
mod frames;
mod images;
mod mirror;
mod reference;
mod rules;
mod sharp;
mod situations;
mod steady;
mod strokes;
mod styles;

use super::*;
use crate::math::{Affine2, Rect, Rng};
use crate::raster::{Blend, Color, Level, premultiply};

const BLENDS: [Blend; 4] = [Blend::Alpha, Blend::Add, Blend::Multiply, Blend::Replace];

/// Odd sizes, from smaller than a vector to several bands.
fn random_size(rng: &mut Rng) -> (usize, usize) {
    let limit = [12, 70, 70, 200][rng.below(4) as usize];
    (
        1 + rng.below(limit) as usize,
        1 + rng.below(limit.min(110)) as usize,
    )
}

fn random_level(rng: &mut Rng) -> Level {
    let index = rng.below(Level::all().count() as u64);
    Level::all().nth(index as usize).unwrap()
}

/// The middle of the pixel at an index.
fn center_of(at: usize, width: usize) -> Vec2 {
    vec2((at % width) as f32, (at / width) as f32) + 0.5
}

fn random_color(rng: &mut Rng) -> Color {
    let [r, g, b, a] = rng.bits().to_le_bytes();
    Color::rgba(r, g, b, [a, 255][rng.below(2) as usize])
}

fn random_point(rng: &mut Rng, size: Vec2) -> Vec2 {
    let point = vec2(
        rng.float(-10.0..size.x + 10.0),
        rng.float(-10.0..size.y + 10.0),
    );
    if rng.below(3) == 0 {
        point.round()
    } else {
        point
    }
}

/// Opaque, cut out, a white glyph, or anything.
fn random_image(rng: &mut Rng) -> Image {
    let (width, height, kind) = (rng.int(1..50), rng.int(1..50), rng.below(5));
    let width = if rng.below(10) == 0 {
        width + 130
    } else {
        width
    };
    let mut pixel = |_| {
        let Color { r, g, b, a } = random_color(rng);
        let cut = if r < 50 { 0 } else { 255 };
        [
            [r, g, b, 255],
            [r, g, b, cut],
            [255, 255, 255, cut],
            [255, 255, 255, a],
            [r, g, b, a],
        ][kind as usize]
    };
    let bytes: Vec<u8> = (0..width * height).flat_map(&mut pixel).collect();
    Image::from_rgba(width, height, &bytes).unwrap()
}

/// A canvas full of noise, at a random SIMD level and thread count.
fn random_canvas(rng: &mut Rng, (width, height): (usize, usize)) -> Canvas {
    let mut canvas = Canvas::new(width, height);
    canvas.surface.level = random_level(rng);
    canvas.surface.threads = Some([1, 1, 3][rng.below(3) as usize]);
    canvas
        .pixels_mut()
        .fill_with(|| premultiply(random_color(rng)));
    canvas
}

fn drawn(width: usize, height: usize, draw: impl FnOnce(&mut Canvas)) -> Vec<u32> {
    let mut canvas = Canvas::new(width, height);
    draw(&mut canvas);
    canvas.pixels().to_vec()
}

/// The largest difference in any channel.
fn distance(a: u32, b: u32) -> u8 {
    let (a, b) = (a.to_le_bytes(), b.to_le_bytes());
    (0..4)
        .map(|channel| a[channel].abs_diff(b[channel]))
        .max()
        .unwrap()
}

#[track_caller]
fn assert_close(a: &[u32], b: &[u32], allowed: u8, case: impl std::fmt::Debug) {
    assert_eq!(a.len(), b.len());
    if let Some(at) = (0..a.len()).find(|&at| a[at] != b[at] && distance(a[at], b[at]) > allowed) {
        panic!(
            "pixel {at} is {:08x}, not {:08x}, in {case:?}",
            a[at], b[at]
        );
    }
}

/// Draws in pixel art with `#` as the colour. A pixel blended twice shows as `?`.
#[track_caller]
fn assert_art(expected: &str, draw: impl FnOnce(&mut Canvas, Color)) {
    let rows: Vec<_> = expected.split_whitespace().collect();
    let pixels = drawn(rows[0].len(), rows.len(), |canvas| {
        canvas.set_pixel_art(true);
        draw(canvas, Color::rgba(255, 255, 255, 100));
    });
    let letter = |pixel: &u32| match pixel {
        0 => '.',
        0x6464_6464 => '#',
        _ => '?',
    };
    let art: Vec<String> = pixels
        .chunks(rows[0].len())
        .map(|row| row.iter().map(letter).collect())
        .collect();
    assert!(art == rows, "drew\n{}", art.join("\n"));
}
