//! The commands waiting to be drawn.

use std::sync::Arc;

use super::{Bitmap, Cell, Command, Edge, Line, Op, Ramp, Round, Sample, Segment, TileRow};

/// Limits at which the list is drawn and emptied, which bound its memory.
const MAX_COMMANDS: usize = 1 << 16;
const MAX_PARTS: usize = 1 << 18;
const MAX_BITMAP_PIXELS: usize = 1 << 22;

#[derive(Clone, Default)]
pub(crate) struct List {
    pub(super) commands: Vec<Command>,
    /// Each command's top, and above it the complement of its bottom, packed for a quick search.
    pub(super) spans: Vec<u32>,
    /// It holds as many edges, tiles or bitmaps as it should.
    heavy: bool,
    /// How many times it has been emptied, each of which voids every index into it.
    pub age: u64,
    pub rounds: Vec<Round>,
    pub lines: Vec<Line>,
    pub edges: Vec<Edge>,
    pub segments: Vec<Segment>,
    pub samples: Vec<Sample>,
    pub tile_rows: Vec<TileRow>,
    pub tiles: Vec<Cell>,
    pub ramps: Vec<Ramp>,
    pub bitmaps: Vec<Arc<Bitmap>>,
    /// A hash table from a bitmap's address to its place in `bitmaps`. Entries may be stale.
    places: Option<Box<[u16; 1 << 12]>>,
    /// The size of every bitmap but the largest, which alone may be any size.
    bitmap_pixels: usize,
    largest_bitmap: usize,
}

impl List {
    /// Adds a command whose area is not empty.
    #[inline(always)]
    pub(super) fn push(&mut self, command: Command) {
        self.spans
            .push(command.area.top as u32 | (!command.area.bottom as u32) << 16);
        self.commands.push(command);
        if matches!(
            command.op(),
            Op::Polygon { .. } | Op::Stroke { .. } | Op::Tiles(_)
        ) {
            self.heavy |= self.edges.len() + self.segments.len() + self.tiles.len() >= MAX_PARTS;
        }
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        // A gradient's number, which counts from 1, must fit a `u16`.
        self.commands.len() >= MAX_COMMANDS - 1 || self.heavy
    }

    /// Rough guesses, from a sample of the commands: the nanoseconds that one core needs to draw
    /// them, and the pixels that they paint opaque.
    pub(super) fn estimate(&self) -> (u64, u64) {
        let step = (self.commands.len() / 256) | 1;
        let (mut work, mut solid) = (0, 0);
        // The first is often a clear, and unlike the rest.
        let rest = self.commands.iter().skip(1 + step / 2).step_by(step);
        let first = self.commands.first().map(|first| (first, 1));
        for (command, times) in first.into_iter().chain(rest.map(|it| (it, step as u64))) {
            let (width, height) = (command.area.width() as u64, command.area.height() as u64);
            let pixels = width * height;
            // In 64ths of a nanosecond.
            let (cost, opaque) = match command.op() {
                Op::Rect => (3 * pixels, pixels),
                Op::Fade(_) => (6 * pixels, 0),
                Op::Blit(blit) if blit.opacity.is_opaque() => (3 * pixels, pixels),
                Op::Blit(blit) if blit.opacity.is_cut_out() => (3 * pixels, pixels / 2),
                Op::Blit(_) => (5 * pixels, 0),
                Op::Round(_) => (10 * pixels, pixels / 2),
                Op::Line(_) => (128 * (width + height), 0),
                Op::Polygon { start, end, .. } => {
                    (4 * pixels + 1000 * (height + (end - start) as u64), 0)
                }
                Op::Stroke { start, end } => (
                    pixels + 500 * (width + height) + 3000 * (end - start) as u64,
                    0,
                ),
                Op::Tiles(_) => (3 * pixels, 0),
                Op::Sample(_) => (16 * pixels, 0),
            };
            work += (cost + 1000) * times;
            solid += if command.color >= 0xff00_0000 {
                opaque * times
            } else {
                0
            };
        }
        (work / 64, solid)
    }

    /// The first row that any command touches, and the one after the last.
    pub(super) fn rows(&self) -> (usize, usize) {
        let (mut top, mut bottom) = (u16::MAX, u16::MAX);
        for &span in &self.spans {
            (top, bottom) = (top.min(span as u16), bottom.min((span >> 16) as u16));
        }
        (top as usize, !bottom as usize)
    }

    pub(super) fn clear(&mut self) {
        self.commands.clear();
        self.spans.clear();
        self.rounds.clear();
        self.lines.clear();
        self.edges.clear();
        self.segments.clear();
        self.samples.clear();
        self.tile_rows.clear();
        self.tiles.clear();
        self.ramps.clear();
        self.age += 1;
        self.bitmaps.clear();
        (self.bitmap_pixels, self.largest_bitmap, self.heavy) = (0, 0, false);
    }

    /// The place in `bitmaps` of the bitmap at `address`, if it is known to be there.
    #[inline(always)]
    pub fn find_bitmap(&self, address: usize) -> Option<u16> {
        let place = self.places.as_ref()?[Self::hash(address)];
        let bitmap = self.bitmaps.get(place as usize)?;
        (Arc::as_ptr(bitmap).addr() == address).then_some(place)
    }

    /// Keeps `bitmap` until the list is drawn. A command that uses it must follow.
    pub fn hold(&mut self, bitmap: &Arc<Bitmap>) -> u16 {
        if let Some(place) = self.find_bitmap(Arc::as_ptr(bitmap).addr()) {
            return place;
        }
        let (place, pixels) = (self.bitmaps.len() as u16, bitmap.padded.len());
        let places = self.places.get_or_insert_with(|| Box::new([0; _]));
        places[Self::hash(Arc::as_ptr(bitmap).addr())] = place;
        self.bitmaps.push(bitmap.clone());
        self.bitmap_pixels += pixels.min(self.largest_bitmap);
        self.largest_bitmap = self.largest_bitmap.max(pixels);
        // A row of tiles may add many before the list is next asked if it is full.
        self.heavy |=
            self.bitmap_pixels >= MAX_BITMAP_PIXELS || self.bitmaps.len() >= MAX_COMMANDS / 2;
        place
    }

    #[inline(always)]
    fn hash(address: usize) -> usize {
        ((address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 52) as usize
    }
}
