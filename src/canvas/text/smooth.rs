//! The default font. It is stored in a format of our own, which needs no TrueType reader and so
//! adds nothing to the first build; fonts/README.md has its credits.
//!
//! The file is a list of numbers. Each is zigzagged (0, -1, 1, -2..) and takes one byte below 128,
//! or else its low seven bits plus 128 and then a second byte. In order:
//!
//! - A count of loops. Each is a length, then steps: 1 and a line's end, or 3 and a cubic curve's
//!   points. A point is an x and a y from the one before, with y running up.
//! - A count of glyphs. Each is its code point less the last one's, its advance, its row and
//!   column in the kerning table, and a count of parts: each a loop and the x and y of its start.
//! - The kerning table's width, then its rows.

use std::ops::Range;
use std::sync::LazyLock;

use super::face::{BOX, Face, Glyphs, Metrics};
use super::shape::{Fit, Pen, Shape};
use crate::math::{Vec2, vec2};

const EM: f32 = 1408.0;
const X_HEIGHT: f32 = 768.0;
const CAPITAL_HEIGHT: f32 = 1024.0;
const KERNING_STEP: f32 = 16.0;
/// In pixels to the em. Above these, a soft edge is too thin to notice.
const HINTED_SIZES: Range<f32> = 8.0..40.0;

pub(super) static SMOOTH: LazyLock<Face> = LazyLock::new(|| {
    let metrics = Metrics {
        em: EM,
        height: 1.2 * EM,
        // Capitals stand in the middle of the line.
        baseline: (1.2 * EM + CAPITAL_HEIGHT) / 2.0,
        bitmap: false,
        blocky: false,
    };
    Face::new(metrics, Smooth::read(include_bytes!("fonts/smooth.bin")))
});

/// Its ranges and positions are in `numbers`.
struct Smooth {
    numbers: Vec<i16>,
    loops: Vec<Range<usize>>,
    glyphs: Vec<Record>,
}

struct Record {
    code: u32,
    advance: f32,
    row: usize,
    column: usize,
    parts: Range<usize>,
}

impl Smooth {
    fn read(mut bytes: &[u8]) -> Self {
        let mut numbers = Vec::with_capacity(bytes.len());
        while let [first, rest @ ..] = bytes {
            let (mut zigzag, long) = (*first as i32 & 127, *first >= 128);
            if long {
                zigzag |= (rest[0] as i32) << 7;
            }
            numbers.push((zigzag >> 1 ^ -(zigzag & 1)) as i16);
            bytes = &rest[long as usize..];
        }

        let mut at = 0;
        // Reads a count, and passes over that many items of this size.
        let mut next = |item_size: usize| {
            let (count, start) = (numbers[at] as usize, at + 1);
            at = start + count * item_size;
            (count, start..at)
        };
        let loops = (0..next(0).0).map(|_| next(1).1).collect();
        let mut code = 0;
        let mut glyphs = Vec::new();
        for _ in 0..next(0).0 {
            code += next(0).0 as u32;
            glyphs.push(Record {
                code,
                advance: next(0).0 as f32,
                row: next(0).0,
                column: next(0).0,
                parts: next(3).1,
            });
        }
        let (width, table) = next(0);
        for glyph in &mut glyphs {
            glyph.row = table.start + glyph.row * width;
        }
        Self {
            numbers,
            loops,
            glyphs,
        }
    }

    fn trace(&self, id: u16, place: impl Fn(Vec2) -> Vec2) -> Pen {
        let mut pen = Pen::new();
        if id == BOX {
            let (left, right, top, wall) = (64.0, 586.0, CAPITAL_HEIGHT, 88.0);
            for [a, b, low, high] in [
                [left, right, 0.0, top],
                [right - wall, left + wall, wall, top - wall],
            ] {
                pen.start(place(vec2(a, low)));
                for corner in [vec2(a, high), vec2(b, high), vec2(b, low)] {
                    pen.step(&[place(corner)]);
                }
            }
            return pen;
        }
        let parts = &self.numbers[self.glyphs[usize::from(id)].parts.clone()];
        for &[index, x, y] in parts.as_chunks().0 {
            let mut point = vec2(x.into(), y.into());
            pen.start(place(point));
            let mut steps = &self.numbers[self.loops[index as usize].clone()];
            while let [count, rest @ ..] = steps {
                let (moves, later) = rest.split_at(2 * *count as usize);
                let mut points = [Vec2::ZERO; 3];
                for (placed, &[x, y]) in points.iter_mut().zip(moves.as_chunks().0) {
                    point += vec2(x.into(), y.into());
                    *placed = place(point);
                }
                pen.step(&points[..*count as usize]);
                steps = later;
            }
        }
        pen
    }
}

impl Glyphs for Smooth {
    fn find(&self, ch: char) -> Option<(u16, f32)> {
        let index = self.glyphs.binary_search_by_key(&ch.into(), |g| g.code);
        index.ok().map(|n| (n as u16, self.glyphs[n].advance))
    }

    /// Small text is stretched a little, so that the tops of its letters end on whole pixels.
    fn shape(&self, id: u16, fit: Option<Fit>) -> Shape {
        let hinted = fit.filter(|fit| HINTED_SIZES.contains(&(fit.scale * EM)));
        let [small, capital] = hinted.map_or([0.0; 2], |Fit { scale, .. }| {
            let [small, capital] = [X_HEIGHT, CAPITAL_HEIGHT].map(|n| (n * scale + 0.6).floor());
            // Two pixels leave room for the dot of an i.
            let capital = capital.max(small + 2.0);
            [small / scale - X_HEIGHT, capital / scale - CAPITAL_HEIGHT]
        });
        let stretch = |Vec2 { x, y }| {
            let lower = (y / X_HEIGHT).clamp(0.0, 1.0);
            let upper = ((y - X_HEIGHT) / (CAPITAL_HEIGHT - X_HEIGHT)).clamp(0.0, 1.0);
            vec2(x, y + lower * small + upper * (capital - small))
        };
        self.trace(id, stretch).finish(fit)
    }

    fn kerning(&self, left: u16, right: u16) -> f32 {
        let (left, right) = (&self.glyphs[left as usize], &self.glyphs[right as usize]);
        self.numbers[left.row + right.column] as f32 * KERNING_STEP
    }

    /// Centres it on the letter, and lifts it clear of a tall one.
    fn accent_offset(&self, letter: u16, accent: u16) -> Option<Vec2> {
        let (letter_min, letter_max) = self.trace(letter, |point| point).bounds()?;
        let (min, max) = self.trace(accent, |point| point).bounds()?;
        let x = (letter_min.x + letter_max.x - min.x - max.x) / 2.0;
        let lift = (letter_min.y - EM / 16.0 - max.y).min(0.0);
        Some(vec2(x, if max.y < 0.0 { lift } else { 0.0 }))
    }
}
