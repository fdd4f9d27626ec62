//! Lines of glyphs onto pixels.

use std::cell::Cell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use super::cache::{Cache, Key};
use super::face::Face;
use super::layout::Layout;
use super::missing::{self, Run};
use super::program::TextSetting;
use super::scripts;
use super::shape::{Fit, Shape};
use super::typeset::{Glyph, Kind};
use crate::canvas::{Canvas, Sprite};
use crate::math::{Affine2, Rect, Vec2, vec2};
use crate::raster::{Blend, Color};

/// Above this size on screen, glyphs are filled as outlines, which costs only what is visible.
const MAX_STAMP_SIZE: f32 = 256.0;
/// Stamps are made for sizes and positions in these fractions of a pixel.
const SIZE_STEPS: f32 = 16.0;
const SHIFT_STEPS: i32 = 4;
/// An outline is this share of the size, unless the font is blocky.
const BORDER: f32 = 1.0 / 16.0;
/// Glyphs from the system are taken this many ems at a time, or a word more.
const MAX_RUN: f32 = 24.0;

thread_local! {
    /// Shared by all canvases, so that a short-lived one does not start cold.
    static CACHE: Cell<Cache> = Cell::default();
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Shadow { outlined: bool },
    Outline,
    Letters,
}

pub(super) struct Painter<'a> {
    canvas: &'a mut Canvas,
    brush: Brush,
    cache: Cache,
    layout: &'a Layout<'a>,
    text: &'a str,
    /// How many bytes of the text are revealed.
    shown: usize,
}

/// How shapes are made and put down. Lengths are in the canvas's units unless they say pixels.
struct Brush {
    crisp: bool,
    zoom: f32,
    size: f32,
    /// The size on screen in `SIZE_STEPS` of a pixel, or 0 if stamps will not do.
    size_step: u32,
    /// The thickness of an outline, and whether its corners are square.
    border: f32,
    square: bool,
    color: Color,
    /// How much wider than the letters this layer is; `None` for the letters themselves.
    growth: Option<f32>,
    drop: f32,
    /// The line's start on its baseline, and the same in whole pixels.
    origin: Vec2,
    pixel: Vec2,
}

impl<'a> Painter<'a> {
    pub fn new(canvas: &'a mut Canvas, layout: &'a Layout, text: &'a str, shown: usize) -> Self {
        let [zoom, skew_y, skew_x, zoom_y] = canvas.transform().matrix2.to_cols_array();
        let pixels = layout.size * zoom;
        // A window's scale may differ a little between the axes. Under `Replace`, a stamp would
        // also replace the clear pixels around its glyph.
        let stamps = [skew_x, skew_y] == [0.0; 2]
            && (zoom_y / zoom - 1.0).abs() < 0.01
            && (1.0..=MAX_STAMP_SIZE).contains(&pixels)
            && canvas.blend() != Blend::Replace;
        let metrics = layout.chain.first.metrics;
        let square = metrics.blocky || canvas.pixel_art;
        let mut border = layout.size
            * if metrics.blocky {
                1.0 / metrics.em
            } else {
                BORDER
            };
        if stamps {
            let steps = if square { 1.0 } else { 4.0 };
            border = ((border * zoom * steps).round() / steps).clamp(1.0, 64.0) / zoom;
        }
        let brush = Brush {
            crisp: canvas.pixel_art,
            zoom,
            size: layout.size,
            size_step: if stamps { size_step(pixels) } else { 0 },
            border,
            square,
            color: Color::WHITE,
            growth: None,
            drop: 0.0,
            origin: Vec2::ZERO,
            pixel: Vec2::ZERO,
        };
        Self {
            canvas,
            brush,
            cache: CACHE.try_with(Cell::take).unwrap_or_default(),
            layout,
            text,
            shown,
        }
    }

    pub fn start_layer(&mut self, layer: Layer, color: Color) {
        let (border, brush) = (self.brush.border, &mut self.brush);
        brush.color = color;
        (brush.growth, brush.drop) = match layer {
            Layer::Shadow { outlined: false } => (Some(0.0), border),
            Layer::Shadow { outlined: true } => (Some(border), border),
            Layer::Outline => (Some(border), 0.0),
            Layer::Letters => (None, 0.0),
        };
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

    fn face(&self, place: u16) -> Chosen<'a> {
        let face = self.layout.chain.face(place);
        Chosen {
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

/// A size in `SIZE_STEPS`. Large ones keep only eight bits, so that a title which grows and shrinks
/// finds its stamps again.
fn size_step(pixels: f32) -> u32 {
    let steps = (pixels * SIZE_STEPS + 0.5) as u32;
    let coarse = 1 << steps.ilog2().saturating_sub(7);
    (steps + coarse / 2) / coarse * coarse
}

impl Drop for Painter<'_> {
    fn drop(&mut self) {
        let _ = CACHE.try_with(|shared| shared.set(std::mem::take(&mut self.cache)));
    }
}

/// A face, with what is the same for all its glyphs.
struct Chosen<'a> {
    place: u16,
    face: &'a Face,
    key: Key,
    /// Its glyphs may start between pixels.
    shifts: bool,
}

impl Brush {
    /// All that a shape depends on but its glyph, with the lowest bits free for its shift.
    fn how(&self) -> u64 {
        let growth = self
            .growth
            .map_or(0, |n| 1 + (n / self.size * 4096.0).round() as u64);
        let (square, crisp) = (self.square as u64, self.crisp as u64);
        growth << 24 | (self.size_step as u64) << 4 | square << 3 | crisp << 2
    }

    /// A distance along the line as whole pixels, and `SHIFT_STEPS` of one more.
    #[inline(always)]
    fn split(&self, x: f32, shifts: bool) -> (i32, i32) {
        // A cast rounds down only above 0, and an accent may lie a little left of its line.
        const AHEAD: i32 = 4096;
        let pixels = x * self.zoom;
        if shifts && self.size_step > 0 {
            let steps = (pixels * SHIFT_STEPS as f32 + (AHEAD as f32 + 0.5)) as i32 - AHEAD;
            (
                steps >> const { SHIFT_STEPS.ilog2() },
                steps & (SHIFT_STEPS - 1),
            )
        } else {
            ((pixels + (AHEAD as f32 + 0.5)) as i32 - AHEAD, 0)
        }
    }

    /// This layer's shape of a glyph whose face has `em` units to the em.
    #[cold]
    fn make(
        &self,
        em: f32,
        shift: i32,
        crisp: bool,
        letter: &dyn Fn(Option<Fit>) -> Option<Shape>,
    ) -> Option<Shape> {
        let shape = letter((self.size_step > 0).then_some(Fit {
            scale: self.size_step as f32 / SIZE_STEPS / em,
            shift: shift as f32 / SHIFT_STEPS as f32,
            crisp,
        }))?;
        let pixels_to_a_unit = match shape {
            Shape::Stamp(..) => self.zoom,
            _ => em / self.size,
        };
        Some(match self.growth {
            Some(growth) => {
                let radius = (growth * pixels_to_a_unit * 4.0).round() / 4.0;
                shape.silhouette(radius.min(64.0), self.square)
            }
            None => shape,
        })
    }

    /// Draws a shape at `offset` from the line's origin, whose x is `whole` in pixels.
    #[inline(always)]
    fn put(
        &self,
        canvas: &mut Canvas,
        shape: &Shape,
        em: f32,
        whole: i32,
        offset: Vec2,
        color: Color,
    ) {
        if let Shape::Stamp(image, corner) = shape {
            let down = if offset.y == 0.0 {
                0.0
            } else {
                (offset.y * self.zoom).round()
            };
            let pixel = Vec2 {
                x: self.pixel.x + whole as f32 + corner.x,
                y: self.pixel.y + down + corner.y,
            };
            canvas.stamp(image, pixel, color);
        } else {
            self.put_scaled(canvas, shape, self.size / em, offset, color);
        }
    }

    #[inline(never)]
    fn put_scaled(
        &self,
        canvas: &mut Canvas,
        shape: &Shape,
        unit: f32,
        offset: Vec2,
        color: Color,
    ) {
        let place = Affine2::from_cols(Vec2::X * unit, Vec2::Y * unit, self.origin + offset);
        let growth = self.growth.unwrap_or(0.0) / unit;
        canvas.with_transform(place, |canvas| match shape {
            Shape::Blank | Shape::Stamp(..) => {}
            Shape::Picture(image, corner, smooth) => {
                canvas.draw(Sprite::new(image).tint(color).smooth(*smooth), *corner);
            }
            Shape::Outline(curve) => {
                canvas.fill_path(curve, color);
                if growth > 0.0 {
                    canvas.stroke_path(curve, 2.0 * growth, color);
                }
            }
        });
    }
}
