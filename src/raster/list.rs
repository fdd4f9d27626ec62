//! The commands waiting to be drawn.

use std::sync::Arc;

use super::{Bitmap, Command, Edge, Line, Op, Ramp, Round, Sample};

/// Limits at which the list is drawn and emptied, which bound its memory.
const MAX_COMMANDS: usize = 1 << 16;
const MAX_EDGES: usize = 1 << 18;
const MAX_BITMAP_PIXELS: usize = 1 << 22;

#[derive(Clone, Default)]
pub(crate) struct List {
    pub(super) commands: Vec<Command>,
    /// Each command's top, and above it the complement of its bottom, packed for a quick search.
    pub(super) spans: Vec<u32>,
    /// A rough guess at the time one core needs to draw it all, in 64ths of a nanosecond.
    pub(super) work: u64,
    /// About how many pixels the commands paint opaque.
    pub(super) solid: u64,
    /// It holds as many edges or bitmaps as it should.
    heavy: bool,
    pub rounds: Vec<Round>,
    pub lines: Vec<Line>,
    pub edges: Vec<Edge>,
    pub samples: Vec<Sample>,
    pub ramps: Vec<Ramp>,
    pub bitmaps: Vec<Arc<Bitmap>>,
    /// A hash table from a bitmap's address to its place in `bitmaps`. Entries may be stale.
    places: Vec<u16>,
    /// The size of every bitmap but the largest, which alone may be any size.
    bitmap_pixels: usize,
    largest_bitmap: usize,
}

impl List {
    /// Adds a command whose area is not empty.
    #[inline(always)]
    pub(super) fn push(&mut self, command: Command) {
        let area = command.area;
        let (width, height) = (
            (area.right - area.left) as u64,
            (area.bottom - area.top) as u64,
        );
        let pixels = width * height;
        let (work, solid) = match command.op {
            Op::Rect => (3 * pixels, pixels),
            Op::Fade(_) => (6 * pixels, 0),
            Op::Blit(blit) if !blit.opacity.is_cut_out() => (4 * pixels, 0),
            Op::Blit(blit) => (3 * pixels, pixels >> !blit.opacity.is_opaque() as u32),
            Op::Round(_) => (10 * pixels, pixels / 2),
            Op::Line(_) => (128 * (width + height), 0),
            Op::Polygon { start, end, .. } => {
                self.heavy |= end as usize >= MAX_EDGES;
                (4 * pixels + 1000 * (height + (end - start) as u64), 0)
            }
            Op::Sample(_) => (12 * pixels, 0),
        };
        self.work += work + 1000;
        self.solid += if command.color >= 0xff00_0000 {
            solid
        } else {
            0
        };
        self.spans
            .push(area.top as u32 | (!area.bottom as u32) << 16);
        self.commands.push(command);
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        // A gradient's number, which counts from 1, must fit a `u16`.
        self.commands.len() >= MAX_COMMANDS - 1 || self.heavy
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
        self.samples.clear();
        self.ramps.clear();
        self.bitmaps.clear();
        (self.work, self.solid, self.heavy) = (0, 0, false);
        (self.bitmap_pixels, self.largest_bitmap) = (0, 0);
    }

    /// The bitmap at `address` and its place in `bitmaps`, if it is known to be there.
    #[inline(always)]
    pub fn find_bitmap(&self, address: usize) -> Option<u16> {
        let place = *self.places.get(Self::hash(address))?;
        let bitmap = self.bitmaps.get(place as usize)?;
        (Arc::as_ptr(bitmap).addr() == address).then_some(place)
    }

    /// Keeps `bitmap` until the list is drawn. A command that uses it must follow.
    pub fn add_bitmap(&mut self, bitmap: Arc<Bitmap>) -> u16 {
        let (place, pixels) = (self.bitmaps.len() as u16, bitmap.padded.len());
        self.places.resize(1 << 12, 0);
        self.places[Self::hash(Arc::as_ptr(&bitmap).addr())] = place;
        self.bitmaps.push(bitmap);
        self.bitmap_pixels += pixels.min(self.largest_bitmap);
        self.largest_bitmap = self.largest_bitmap.max(pixels);
        self.heavy |= self.bitmap_pixels >= MAX_BITMAP_PIXELS;
        place
    }

    #[inline(always)]
    fn hash(address: usize) -> usize {
        ((address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 52) as usize
    }
}
