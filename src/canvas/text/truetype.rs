//! One TrueType or OpenType typeface.

use std::panic::catch_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use anyhow::{Result, bail, ensure};
use owned_ttf_parser::gpos::{PairAdjustment, PositioningSubtable};
use owned_ttf_parser::{AsFaceRef, GlyphId, OutlineBuilder, OwnedFace, RawFace, Tag};

use super::face::{EM, Face, Metrics};
use super::font::Font;
use super::shape::{Fit, Shape};
use crate::canvas::{Canvas, Curve};
use crate::math::{Affine2, Vec2, vec2};
use crate::raster::Color;

/// A glyph that is larger than this many pixels stays an outline, whatever the size of its text.
const MAX_STAMP_SIDE: f32 = 1024.0;

impl Font {
    /// Reads a TrueType or OpenType font, or the first of a collection.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let bytes = std::fs::read("tests/assets/files/gpos.ttf")?;
    /// let font = Font::from_bytes(&bytes)?;
    /// let style = TextStyle::new(Color::WHITE).font(&font).size(24);
    /// # anyhow::Ok(())
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self {
            faces: Arc::new([Arc::new(TrueType::new(bytes.to_vec())?) as _]),
        })
    }
}

struct TrueType {
    serial: u32,
    metrics: Metrics,
    data: OwnedFace,
    /// The size of the file's unit.
    unit: f32,
    kern_lookups: Vec<u16>,
    glyphs: Memo,
    pairs: Memo,
}

impl TrueType {
    /// In a debug build, the parser panics on a count that is impossibly large.
    fn new(bytes: Vec<u8>) -> Result<Self> {
        catch_unwind(|| Self::parse(bytes)).unwrap_or_else(|_| bail!("the font is damaged"))
    }

    fn parse(bytes: Vec<u8>) -> Result<Self> {
        static NEXT_SERIAL: AtomicU32 = AtomicU32::new(1);

        ensure!(
            !bytes.starts_with(b"wOF"),
            "it is a WOFF web font; use the TTF or OTF version"
        );
        let Ok(raw) = RawFace::parse(&bytes, 0) else {
            bail!("it is not a whole TrueType or OpenType font");
        };
        // The parser would pass over a table that is cut off, and every glyph would be blank.
        let mut tables = raw.table_records.into_iter();
        ensure!(
            tables.all(|t| u64::from(t.offset) + u64::from(t.length) <= bytes.len() as u64),
            "the font is truncated"
        );
        let data = OwnedFace::from_vec(bytes, 0)?;
        let face = data.as_face_ref();
        let tables = face.tables();
        ensure!(
            tables.glyf.is_some() || tables.cff.is_some(),
            "the font has no TrueType or CFF outlines; bitmap and colour fonts are not supported"
        );
        // These have such counts, and would otherwise first be parsed in a draw call.
        (tables.cmap.iter().flat_map(|cmap| cmap.subtables)).for_each(drop);

        let mut kern_lookups: Vec<u16> = (tables.gpos.iter())
            .flat_map(|gpos| gpos.features)
            .filter(|feature| feature.tag == Tag::from_bytes(b"kern"))
            .flat_map(|feature| feature.lookup_indices)
            .collect();
        kern_lookups.sort_unstable();
        kern_lookups.dedup();

        let unit = EM / f32::from(face.units_per_em());
        let [ascent, descent, gap] =
            [face.ascender(), face.descender(), face.line_gap()].map(|n| f32::from(n) * unit);
        Ok(Self {
            serial: NEXT_SERIAL.fetch_add(1, Relaxed),
            metrics: Metrics {
                height: (ascent - descent + gap).max(0.0),
                baseline: ascent + gap / 2.0,
            },
            data,
            unit,
            kern_lookups,
            glyphs: Memo::new(),
            pairs: Memo::new(),
        })
    }

    /// New fonts keep their kerning in the GPOS table, and old ones in the kern table.
    fn find_kerning(&self, left: GlyphId, right: GlyphId) -> i32 {
        let tables = self.data.as_face_ref().tables();
        let Some(gpos) = tables.gpos.filter(|_| !self.kern_lookups.is_empty()) else {
            return (tables.kern.iter())
                .flat_map(|kern| kern.subtables)
                .filter(|table| table.horizontal && !table.variable)
                .find_map(|table| table.glyphs_kerning(left, right))
                .map_or(0, i32::from);
        };
        let adjustment = |table| match table {
            PositioningSubtable::Pair(PairAdjustment::Format1 { coverage, sets }) => {
                sets.get(coverage.get(left)?)?.get(right)
            }
            PositioningSubtable::Pair(PairAdjustment::Format2 {
                coverage,
                classes,
                matrix,
            }) if coverage.contains(left) => {
                matrix.get((classes.0.get(left), classes.1.get(right)))
            }
            _ => None,
        };
        (self.kern_lookups.iter())
            .filter_map(|&index| gpos.lookups.get(index))
            .filter_map(|lookup| lookup.subtables.into_iter().find_map(adjustment))
            .map(|(first, _)| i32::from(first.x_advance))
            .sum()
    }
}

impl Face for TrueType {
    fn serial(&self) -> u32 {
        self.serial
    }

    fn metrics(&self) -> Metrics {
        self.metrics
    }

    fn glyph(&self, ch: char) -> Option<(u16, f32)> {
        let found = self.glyphs.get(ch.into(), || {
            let face = self.data.as_face_ref();
            let id = face.glyph_index(ch).unwrap_or_default();
            u32::from(id.0) << 16 | u32::from(face.glyph_hor_advance(id).unwrap_or(0))
        });
        let id = (found >> 16) as u16;
        (id != 0).then(|| (id, f32::from(found as u16) * self.unit))
    }

    fn kerning(&self, left: u16, right: u16) -> f32 {
        let pair = u32::from(left) << 16 | u32::from(right);
        let find = || self.find_kerning(GlyphId(left), GlyphId(right)) as u32;
        self.pairs.get(pair, find) as i32 as f32 * self.unit
    }

    fn shape(&self, id: u16, fit: Option<Fit>) -> Shape {
        let mut pen = Pen {
            curve: Curve::new(),
            scale: vec2(self.unit, -self.unit),
            min: Vec2::MAX,
            max: Vec2::MIN,
        };
        let drawn = self.data.as_face_ref().outline_glyph(GlyphId(id), &mut pen);
        if drawn.is_none() {
            return Shape::Blank;
        }
        let Some(fit) = fit else {
            return Shape::Outline(pen.curve);
        };
        let origin = vec2(fit.shift, 0.0);
        let corner = (pen.min * fit.scale + origin).floor();
        let size = (pen.max * fit.scale + origin).ceil() - corner;
        if size.max_element() > MAX_STAMP_SIDE {
            return Shape::Outline(pen.curve);
        }
        let mut canvas = Canvas::new(size.x, size.y);
        canvas.set_pixel_art(fit.crisp);
        let place = Affine2::from_cols(Vec2::X * fit.scale, Vec2::Y * fit.scale, origin - corner);
        canvas.with_transform(place, |canvas| canvas.fill_path(&pen.curve, Color::WHITE));
        let alpha: Vec<_> = canvas.pixels().iter().map(|&p| (p >> 24) as u8).collect();
        Shape::stamp(&alpha, canvas.size().x as usize, corner)
    }
}

/// Collects an outline, and the bounds of its points, with y running down.
struct Pen {
    curve: Curve,
    scale: Vec2,
    min: Vec2,
    max: Vec2,
}

impl Pen {
    fn add<const N: usize>(
        &mut self,
        points: [(f32, f32); N],
        step: fn(Curve, [Vec2; N]) -> Curve,
    ) {
        let points = points.map(|point| Vec2::from(point) * self.scale);
        self.min = points.into_iter().fold(self.min, Vec2::min);
        self.max = points.into_iter().fold(self.max, Vec2::max);
        self.curve = step(std::mem::take(&mut self.curve), points);
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.add([(x, y)], |curve, [end]| curve.move_to(end));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add([(x, y)], |curve, [end]| curve.line_to(end));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.add([(x1, y1), (x, y)], |curve, [a, end]| curve.quad_to(a, end));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let points = [(x1, y1), (x2, y2), (x, y)];
        self.add(points, |curve, [a, b, end]| curve.cubic_to(a, b, end));
    }

    // Filling closes every outline.
    fn close(&mut self) {}
}

/// Remembers recent answers from the font's tables, which are slow to search.
struct Memo(Box<[AtomicU64]>);

impl Memo {
    const BITS: u32 = 13;

    fn new() -> Self {
        // No character, and no pair of glyphs, has the key of all ones.
        let empty = |_| AtomicU64::new(u64::MAX);
        Self((0..1 << Self::BITS).map(empty).collect())
    }

    fn get(&self, key: u32, find: impl FnOnce() -> u32) -> u32 {
        let slot = &self.0[(key.wrapping_mul(0x9E37_79B9) >> (32 - Self::BITS)) as usize];
        let entry = slot.load(Relaxed);
        if (entry >> 32) as u32 == key {
            return entry as u32;
        }
        let value = find();
        slot.store(u64::from(key) << 32 | u64::from(value), Relaxed);
        value
    }
}
