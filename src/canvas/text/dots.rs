//! The two built-in pixel fonts; fonts/README.md has their credits.
//!
//! A file lists its code points, each less the one before it, as two big-endian bytes. Then come
//! their glyphs: a byte a row from the top, with the leftmost pixel in the high bit.

use std::sync::LazyLock;

use super::face::{BOX, Face, Glyphs, Metrics};
use super::shape::{Fit, Pen, Shape};
use crate::math::vec2;

pub(super) static PIXEL: LazyLock<Face> =
    LazyLock::new(|| face(6, 13, 11.0, include_bytes!("fonts/pixel.bin")));
pub(super) static TINY: LazyLock<Face> =
    LazyLock::new(|| face(4, 6, 5.0, include_bytes!("fonts/tiny.bin")));

/// The rows of the pixel font's box.
static BOX_ROWS: [u8; 13] = [
    0, 0, 0xF8, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0xF8, 0, 0,
];

struct Dots {
    width: usize,
    height: usize,
    baseline: f32,
    codes: Vec<u32>,
    rows: &'static [u8],
}

fn face(width: usize, height: usize, baseline: f32, file: &'static [u8]) -> Face {
    let metrics = Metrics {
        em: height as f32,
        height: height as f32,
        baseline,
        bitmap: true,
        blocky: true,
    };
    let (steps, rows) = file.split_at(file.len() / (2 + height) * 2);
    let mut code = 0;
    let codes = steps.as_chunks().0.iter().map(|&step| {
        code += u32::from(u16::from_be_bytes(step));
        code
    });
    Face::new(
        metrics,
        Dots {
            width,
            height,
            baseline,
            codes: codes.collect(),
            rows,
        },
    )
}

impl Glyphs for Dots {
    fn find(&self, ch: char) -> Option<(u16, f32)> {
        let index = self.codes.binary_search(&ch.into()).ok()?;
        Some((index as u16, self.width as f32))
    }

    fn shape(&self, id: u16, fit: Option<Fit>) -> Shape {
        match fit {
            Some(fit) => self.stamp(id, fit),
            None => self.outline(id),
        }
    }
}

impl Dots {
    /// Whether the glyph has ink at a column and row. There is none outside its cell.
    fn ink(&self, glyph: u16) -> impl Fn(usize, usize) -> bool {
        let rows = match glyph {
            BOX => &BOX_ROWS,
            _ => &self.rows[usize::from(glyph) * self.height..],
        };
        move |x, y| x < self.width && y < self.height && rows[y] << x & 0x80 != 0
    }

    /// The glyph's inked columns and rows.
    fn dots(&self, glyph: u16) -> impl Iterator<Item = (usize, usize)> {
        let ink = self.ink(glyph);
        (0..self.width * self.height)
            .map(|i| (i % self.width, i / self.width))
            .filter(move |&(x, y)| ink(x, y))
    }

    /// The glyph's cell at `scale` times its size.
    ///
    /// Plain scaling by 1.5 would make some stems one pixel wide and others two. So every dot is a
    /// square of one size that starts on a whole pixel, and gaps between neighbours are bridged.
    /// At whole scales that comes to plain scaling.
    fn stamp(&self, glyph: u16, Fit { scale, crisp, .. }: Fit) -> Shape {
        let [width, height] =
            [self.width, self.height].map(|side| (side as f32 * scale).ceil() as usize);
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
                    let more =
                        (share(x, left, right) * share(y, top, bottom) * 255.0).round() as u8;
                    let pixel = &mut alpha[y * width + x];
                    *pixel = match average {
                        true => pixel.saturating_add(more),
                        false => more.max(*pixel),
                    };
                }
            }
        };
        let ink = self.ink(glyph);
        for (x, y) in self.dots(glyph) {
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
        Shape::stamp(&alpha, width, vec2(0.0, -(self.baseline * scale).round()))
    }

    /// A rectangle for each upright run of dots.
    fn outline(&self, glyph: u16) -> Shape {
        let (ink, mut pen) = (self.ink(glyph), Pen::new());
        for (x, y) in self
            .dots(glyph)
            .filter(|&(x, y)| !ink(x, y.wrapping_sub(1)))
        {
            let (left, top) = (x as f32, self.baseline - y as f32);
            let bottom = top - (y..).take_while(|&y| ink(x, y)).count() as f32;
            pen.start(vec2(left, top));
            for corner in [(left + 1.0, top), (left + 1.0, bottom), (left, bottom)] {
                pen.step(&[corner.into()]);
            }
        }
        pen.finish(None)
    }
}
