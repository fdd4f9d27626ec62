//! Lines of glyphs onto pixels.

use std::cell::Cell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use super::brush::Brush;
use super::cache::{Cache, Key};
use super::face::Face;
use super::layout::Layout;
use super::missing::{self, Run};
use super::program::TextSetting;
use super::scripts;
use super::shape::Shape;
use super::typeset::{Glyph, Kind};
use crate::canvas::Canvas;
use crate::math::{Rect, Vec2, vec2};
use crate::raster::Color;

/// Glyphs from the system are taken this many ems at a time, or a word more.
const MAX_RUN: f32 = 24.0;

thread_local! {
    /// Shared by all canvases, so that a short-lived one does not start cold.
    static CACHE: Cell<Cache> = Cell::default();
}

pub(super) struct Painter<'a> {
    canvas: &'a mut Canvas,
    pub brush: Brush,
    cache: Cache,
    layout: &'a Layout<'a>,
    text: &'a str,
    /// How many bytes of the text are revealed.
    shown: usize,
}

impl<'a> Painter<'a> {
    pub fn new(canvas: &'a mut Canvas, layout: &'a Layout, text: &'a str, shown: usize) -> Self {
        Self {
            brush: Brush::new(canvas, layout),
            canvas,
            cache: CACHE.try_with(Cell::take).unwrap_or_default(),
            layout,
            text,
            shown,
        }
    }

    /// Draws the glyphs whose x is in `visible`, on a line whose top left is `back` before `pos`.
    pub fn line(&mut self, glyphs: &[Glyph], pos: Vec2, back: Vec2, visible: Range<f32>) {
        let (brush, scope) = (&mut self.brush, &self.canvas.scope);
        let down = vec2(0.0, self.layout.baseline);
        brush.origin = pos - back + down + brush.drop;
        // Each line starts on a whole pixel, so moving text keeps its look.
        let turned = |length: Vec2| scope.matrix.turn(length.into());
        let corner = scope.corner(scope.matrix.apply(pos.into()), turned(back));
        let drop = turned(Vec2::splat(brush.drop));
        brush.pixel = (corner.snap() + turned(down).snap() + drop.snap()).to_vec2();

        let mut face = self.face(0);
        let (mut index, mut boxes_until) = (0, 0);
        while index < glyphs.len() && (glyphs[index].at as usize) < self.shown {
            let glyph = &glyphs[index];
            if let Kind::Missing(_) = glyph.kind {
                // If no one font has a whole run, each of its characters is tried alone.
                let alone = index < boxes_until;
                let count = if alone {
                    1
                } else {
                    self.run_length(&glyphs[index..])
                };
                if self.system_run(&glyphs[index..index + count], &visible) {
                    index += count;
                    continue;
                } else if count > 1 {
                    boxes_until = index + count;
                    continue;
                }
                missing::report(&self.text[glyph.at as usize..]);
            }
            index += 1;
            if glyph.is_blank() || glyph.x < visible.start || glyph.x > visible.end {
                continue;
            }
            if glyph.face != face.place {
                face = self.face(glyph.face);
            }
            let (x, y) = (glyph.x + glyph.offset.x, glyph.offset.y);
            let brush = &self.brush;
            let (whole, shift) = brush.split(x, face.shifts);
            let key = Key {
                what: face.key.what | glyph.id as u64,
                how: face.key.how | shift as u64,
            };
            let (em, crisp) = (face.face.metrics.em, brush.crisp);
            let make = || {
                brush.make(em, shift, crisp, &|fit| {
                    Some(face.face.glyphs.shape(glyph.id, fit))
                })
            };
            if let Some(shape) = self.cache.get(key, make) {
                brush.put(self.canvas, shape, em, whole, Vec2 { x, y }, brush.color);
            }
        }
    }

    fn face(&self, place: u16) -> CurrentFace<'a> {
        let face = self.layout.chain.face(place);
        CurrentFace {
            place,
            face,
            key: Key {
                what: (face.serial as u64) << 32 | (face.glyphs.version() as u16 as u64) << 16,
                how: self.brush.how(),
            },
            shifts: !face.metrics.bitmap && !self.brush.crisp,
        }
    }

    /// How many glyphs the system should draw together, so that they join and share their room.
    fn run_length(&self, glyphs: &[Glyph]) -> usize {
        let (first, size) = (glyphs[0], self.layout.size);
        // Chinese characters and emoji stand alone, and so are cached one by one.
        let is_wide = |glyph: &Glyph| {
            self.text[glyph.at as usize..].starts_with(|ch| missing::width(ch) >= 1.0)
        };
        let mut count = 1;
        for (index, glyph) in glyphs.iter().enumerate().skip(1) {
            let far = (glyph.x - first.x).abs() / (MAX_RUN * size);
            match glyph.kind {
                _ if is_wide(&first) || is_wide(glyph) || glyph.level != first.level => break,
                Kind::Missing(_) if far < 1.5 => count = index + 1,
                Kind::Space if far < 1.0 => {}
                _ => break,
            }
        }
        count
    }

    /// Draws missing characters from the system's fonts. False if those lack them too.
    #[inline(never)]
    fn system_run(&mut self, glyphs: &[Glyph], visible: &Range<f32>) -> bool {
        let (first, last) = (glyphs[0], glyphs[glyphs.len() - 1]);
        let span = |a: &Glyph, b: &Glyph| a.x.min(b.x)..(a.x + a.advance).max(b.x + b.advance);
        let room = span(&first, &last);
        if room.end < visible.start || room.start > visible.end {
            return true;
        }
        let (Kind::Missing(length), false) = (last.kind, TextSetting::UnderTest.get()) else {
            return false;
        };
        let brush = &self.brush;
        let run = Run {
            text: &self.text[first.at as usize..last.at as usize + length as usize],
            right_to_left: first.level & 1 == 1,
            room: ((room.end - room.start) / brush.size * missing::EM).round(),
        };
        let (whole, shift) = brush.split(room.start, true);
        let key = Key {
            what: BuildHasherDefault::<DefaultHasher>::new().hash_one((
                run.text,
                run.right_to_left,
                run.room as u32,
            )),
            how: brush.how() | shift as u64,
        };
        // Never crisp, since these fonts lose whole strokes that way.
        let make = || {
            brush.make(missing::EM, shift, false, &|fit| {
                scripts::from_system(&run, fit)
            })
        };
        let Some(shape) = self.cache.get(key, make) else {
            return false;
        };
        let color = match shape {
            // An emoji keeps its colours.
            Shape::Stamp(image, _) | Shape::Picture(image, ..)
                if !image.view().opacity.is_white() =>
            {
                Color {
                    a: brush.color.a,
                    ..Color::WHITE
                }
            }
            _ => brush.color,
        };
        let put = |canvas: &mut Canvas| {
            brush.put(
                canvas,
                shape,
                missing::EM,
                whole,
                vec2(room.start, 0.0),
                color,
            )
        };
        if (last.at as usize) < self.shown {
            put(self.canvas);
        } else {
            let revealed = glyphs.iter().rfind(|g| (g.at as usize) < self.shown);
            let Range { start, end } = span(&first, revealed.unwrap_or(&first));
            let size = vec2(end - start, 4.0 * brush.size);
            let part = Rect::new(brush.origin + vec2(start, -size.y / 2.0), size);
            self.canvas.with_clip(part, put);
        }
        true
    }
}

impl Drop for Painter<'_> {
    fn drop(&mut self) {
        let _ = CACHE.try_with(|shared| shared.set(std::mem::take(&mut self.cache)));
    }
}

/// A face, with what is the same for all its glyphs.
struct CurrentFace<'a> {
    place: u16,
    face: &'a Face,
    key: Key,
    /// Its glyphs may start between pixels.
    shifts: bool,
}
