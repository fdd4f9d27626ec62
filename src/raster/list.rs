//! The commands waiting to be drawn, sorted into bands.

use std::ops::Range;
use std::sync::Arc;

use super::{BAND, Bitmap, Command, Edge, Op, Ramp, Sample};

/// Limits at which the list is drawn and emptied, which bound its memory.
const MAX_COMMANDS: usize = 1 << 15;
const MAX_NANOS: u64 = 50_000_000;
const MAX_EDGES: usize = 1 << 18;
const MAX_BITMAP_PIXELS: usize = 1 << 22;

#[derive(Clone, Default)]
pub(crate) struct List {
    pub(super) commands: Vec<Command>,
    /// For each band, the commands that touch it, in order.
    pub(super) bins: Vec<Vec<u16>>,
    /// Every band outside this range is empty.
    pub(super) bands: Range<usize>,
    /// A rough guess at the time one core needs to draw it all.
    pub(super) nanos: u64,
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
        let bands = area.top as usize / BAND..(area.bottom as usize).div_ceil(BAND);
        let index = self.commands.len() as u16;
        if index == 0 {
            self.bands = bands.clone();
        }
        self.bands = self.bands.start.min(bands.start)..self.bands.end.max(bands.end);
        let (width, height) = (
            (area.right - area.left) as u64,
            (area.bottom - area.top) as u64,
        );
        self.nanos += 10 * bands.len() as u64
            + match command.op {
                Op::Rect | Op::Blit(_) | Op::Fade(_) => (width + 8) * height / 16,
                Op::Round(_) => (width + 8) * height / 6,
                Op::Line(line) => (width + height) * (4 + line.half.y as u64 / 4).min(height),
                Op::Polygon { start, end, .. } => {
                    width * height / 12 + 20 * (height + (end - start) as u64)
                }
                Op::Sample(_) => (width + 8) * height / 3,
            };
        for bin in &mut self.bins[bands] {
            bin.push(index);
        }
        self.commands.push(command);
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.commands.len() >= MAX_COMMANDS
            || self.nanos >= MAX_NANOS
            || self.edges.len() >= MAX_EDGES
            || self.bitmap_pixels >= MAX_BITMAP_PIXELS
    }

    pub(super) fn clear(&mut self) {
        for bin in &mut self.bins[std::mem::take(&mut self.bands)] {
            bin.clear();
        }
        self.commands.clear();
        self.edges.clear();
        self.samples.clear();
        self.ramps.clear();
        self.bitmaps.clear();
        (self.nanos, self.bitmap_pixels, self.largest_bitmap) = (0, 0, 0);
    }

    /// The place in `bitmaps` of the bitmap at `address`, if it is known to be there.
    #[inline(always)]
    pub fn find_bitmap(&self, address: usize) -> Option<u16> {
        let place = *self.places.get(Self::hash(address))?;
        let bitmap = self.bitmaps.get(place as usize)?;
        (Arc::as_ptr(bitmap).addr() == address).then_some(place)
    }

    /// Keeps `bitmap` until the list is drawn. A command that uses it must follow.
    pub fn add_bitmap(&mut self, bitmap: Arc<Bitmap>) -> u16 {
        let (place, pixels) = (self.bitmaps.len() as u16, bitmap.padded.len());
        self.places.resize(1 << 10, 0);
        self.places[Self::hash(Arc::as_ptr(&bitmap).addr())] = place;
        self.bitmap_pixels += pixels.min(self.largest_bitmap);
        self.largest_bitmap = self.largest_bitmap.max(pixels);
        self.bitmaps.push(bitmap);
        place
    }

    #[inline(always)]
    fn hash(address: usize) -> usize {
        ((address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as usize
    }
}
