//! The built-in font: misc-fixed 6x13 of the X Window System, extended to Unicode by Markus Kuhn
//! and others. Its licence reads: "Public domain font.  Share and enjoy."

use super::shape::{Fit, Shape};
use crate::canvas::Curve;
use crate::math::vec2;

pub(super) const WIDTH: usize = 6;
pub(super) const HEIGHT: usize = 13;
/// Rows above the baseline.
pub(super) const ASCENT: f32 = 11.0;
/// The glyph for a character that no font has.
const MISSING: u16 = u16::MAX;

/// Records in order of code point, printable ASCII first: the code point as two big-endian bytes,
/// then a byte a row from the top, with the leftmost pixel in the high bit.
static GLYPHS: &[[u8; 2 + HEIGHT]] = include_bytes!("misc-fixed-6x13.bin").as_chunks().0;
static BOX: [u8; HEIGHT] = [
    0, 0, 0xF8, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0xF8, 0, 0,
];

pub(super) fn glyph(ch: char) -> u16 {
    if let ' '..='~' = ch {
        return ch as u16 - ' ' as u16;
    }
    GLYPHS
        .binary_search_by_key(&(ch as u32), |g| u32::from_be_bytes([0, 0, g[0], g[1]]))
        .map_or(MISSING, |index| index as u16)
}

/// Whether the glyph has ink at a column and row. There is none outside its cell.
fn ink(glyph: u16) -> impl Fn(usize, usize) -> bool {
    let rows = GLYPHS.get(usize::from(glyph)).map_or(&BOX[..], |g| &g[2..]);
    move |x, y| x < WIDTH && y < HEIGHT && rows[y] << x & 0x80 != 0
}

/// The glyph's inked columns and rows.
fn dots(glyph: u16) -> impl Iterator<Item = (usize, usize)> {
    let ink = ink(glyph);
    (0..WIDTH * HEIGHT)
        .map(|i| (i % WIDTH, i / WIDTH))
        .filter(move |&(x, y)| ink(x, y))
}

/// The glyph's cell at `scale` times its size.
///
/// Plain scaling by 1.5 would make some stems one pixel wide and others two. So every dot is a
/// square of one size that starts on a whole pixel, and gaps between neighbours are bridged.
/// At whole scales that comes to plain scaling.
pub(super) fn stamp(glyph: u16, Fit { scale, crisp, .. }: Fit) -> Shape {
    let [width, height] = [WIDTH, HEIGHT].map(|side| (side as f32 * scale).ceil() as usize);
    let mut alpha = vec![0_u8; width * height];
    // Below its own size the font has more dots than pixels, so they are averaged.
    let average = scale < 1.0 && !crisp;
    // Under 1.5, the soft side of a stem would fill the one pixel between two letters.
    let pen = if crisp || (1.0..1.5).contains(&scale) {
        (scale + 0.3).floor().max(1.0)
    } else {
        scale
    };
    let start = |dot: usize| match average {
        true => dot as f32 * scale,
        false => ((dot as f32 + 0.5) * scale - pen / 2.0 + 0.5).floor(),
    };
    let mut stroke = |left: f32, top: f32, right: f32, bottom: f32| {
        let (right, bottom) = (right + pen, bottom + pen);
        let share = |i: usize, from: f32, to: f32| to.min(i as f32 + 1.0) - from.max(i as f32);
        for y in top as usize..height.min(bottom.ceil() as usize) {
            for x in left as usize..width.min(right.ceil() as usize) {
                let more = (share(x, left, right) * share(y, top, bottom) * 255.0).round() as u8;
                let pixel = &mut alpha[y * width + x];
                *pixel = match average {
                    true => pixel.saturating_add(more),
                    false => more.max(*pixel),
                };
            }
        }
    };
    let ink = ink(glyph);
    for (x, y) in dots(glyph) {
        let (left, top, below) = (start(x), start(y), start(y + 1));
        stroke(left, top, left, top);
        if average {
            continue;
        }
        if ink(x + 1, y) {
            let solid = ink(x, y + 1) && ink(x + 1, y + 1);
            stroke(left, top, start(x + 1), if solid { below } else { top });
        }
        if ink(x, y + 1) {
            stroke(left, top, left, below);
            continue;
        }
        for side in [x.wrapping_sub(1), x + 1] {
            let diagonal = ink(side, y + 1) && !ink(side, y);
            if diagonal && (start(side) - left).abs().max(below - top) > pen {
                let middle = [left + start(side), top + below].map(|sum| sum / 2.0);
                let [x, y] = if crisp {
                    middle.map(f32::floor)
                } else {
                    middle
                };
                stroke(x, y, x, y);
            }
        }
    }
    Shape::stamp(&alpha, width, vec2(0.0, -(ASCENT * scale).round()))
}

/// A rectangle for each upright run of dots.
pub(super) fn outline(glyph: u16) -> Shape {
    let ink = ink(glyph);
    let tops = dots(glyph).filter(|&(x, y)| !ink(x, y.wrapping_sub(1)));
    Shape::Outline(tops.fold(Curve::new(), |curve, (x, y)| {
        let top = y as f32 - ASCENT;
        let bottom = top + (y..).take_while(|&y| ink(x, y)).count() as f32;
        let curve = curve.move_to((x, top)).line_to((x + 1, top));
        curve.line_to((x + 1, bottom)).line_to((x, bottom))
    }))
}
