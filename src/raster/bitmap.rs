//! An image's pixels, and what is known about their opacity.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Area, BAND, Color, SLACK};

/// The side of the squares whose opacity is kept, so that a region need not scan its pixels.
const BLOCK: usize = 8;

/// Which kinds of pixel an image may hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Opacity(pub(super) u8);

impl Opacity {
    pub const INVISIBLE: Self = Self(Self::CLEAR);

    const CLEAR: u8 = 1;
    const PARTIAL: u8 = 2;
    const SOLID: u8 = 4;
    /// Not white, whatever its alpha.
    const COLORED: u8 = 8;

    #[inline(always)]
    pub fn is_opaque(self) -> bool {
        self.0 & !Self::COLORED == Self::SOLID
    }

    /// Every pixel is either opaque or invisible.
    #[inline(always)]
    pub fn is_cut_out(self) -> bool {
        self.0 & Self::PARTIAL == 0
    }

    #[inline(always)]
    pub fn is_white(self) -> bool {
        self.0 & Self::COLORED == 0
    }
}

/// How a bitmap was made from a region of another.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Variant {
    Restyled([Color; 3]),
    Shrunk([u8; 2]),
}

#[derive(Default)]
struct Variants {
    made: HashMap<(Area, Variant), Arc<Bitmap>>,
    pixels: usize,
}

/// Premultiplied pixels that never change.
pub(crate) struct Bitmap {
    /// No other bitmap has had this number.
    pub(super) id: u64,
    pub width: usize,
    pub height: usize,
    /// The rows, then [`SLACK`] spare pixels.
    pub(super) padded: Vec<u32>,
    blocks: Vec<u8>,
    solid_columns: OnceLock<Vec<u32>>,
    variants: Mutex<Variants>,
}

impl Bitmap {
    pub fn new(width: usize, height: usize, mut pixels: Vec<u32>) -> Self {
        assert_eq!(pixels.len(), width * height);
        let across = width.div_ceil(BLOCK);
        let mut blocks = vec![0; across * height.div_ceil(BLOCK)];
        let mut columns = vec![0_u8; width];
        for y in 0..height {
            let (row, kinds) = (&pixels[y * width..][..width], &mut columns[..width]);
            // A `while` loop is several times faster than an iterator in an unoptimised build.
            let mut x = 0;
            while x < width {
                let pixel = row[x];
                kinds[x] |= 1 << ((pixel != 0) as u8 + (pixel >= 0xff00_0000) as u8)
                    | ((pixel != pixel.rotate_left(8)) as u8 * Opacity::COLORED);
                x += 1;
            }
            if (y + 1) % BLOCK == 0 || y + 1 == height {
                let row = &mut blocks[y / BLOCK * across..];
                for (block, kinds) in row.iter_mut().zip(columns.chunks(BLOCK)) {
                    *block = kinds.iter().fold(0, |all, kind| all | kind);
                }
                columns.fill(0);
            }
        }
        pixels.reserve_exact(SLACK);
        pixels.extend([0; SLACK]);
        Self {
            blocks,
            ..Self::unscanned(width, height, pixels)
        }
    }

    /// For pixels that are drawn too few times to repay a look at their opacity.
    pub(super) fn unscanned(width: usize, height: usize, padded: Vec<u32>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self {
            id: MADE.fetch_add(1, Ordering::Relaxed),
            width,
            height,
            padded,
            blocks: Vec::new(),
            solid_columns: OnceLock::new(),
            variants: Mutex::default(),
        }
    }

    pub fn pixels(&self) -> &[u32] {
        &self.padded[..self.width * self.height]
    }

    pub fn area(&self) -> Area {
        Area::of_size(self.width, self.height)
    }

    /// The part of `wanted` that exists.
    pub fn within(&self, wanted: Area) -> Area {
        let (width, height) = (self.width as u16, self.height as u16);
        Area {
            left: wanted.left.min(width),
            top: wanted.top.min(height),
            right: wanted.right.min(width),
            bottom: wanted.bottom.min(height),
        }
    }

    pub fn rows(&self, region: Area) -> impl Iterator<Item = &[u32]> {
        let start = move |y: u16| y as usize * self.width + region.left as usize;
        (region.top..region.bottom).map(move |y| &self.pixels()[start(y)..][..region.width()])
    }

    /// What `make` gives, which is kept for next time. Variants go with their bitmap, or all at
    /// once when they take four times its memory.
    pub(super) fn variant(&self, region: Area, how: Variant, make: &dyn Fn() -> Self) -> Arc<Self> {
        let variants = || self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (region, how);
        if let Some(made) = variants().made.get(&key) {
            return made.clone();
        }
        let (made, mut variants) = (Arc::new(make()), variants());
        if variants.pixels > 4 * self.width * self.height + (1 << 14) {
            *variants = Variants::default();
        }
        variants.pixels += made.width * made.height + 64;
        variants.made.insert(key, made.clone());
        made
    }

    /// For each 32 rows, a word for each column with a bit for each opaque pixel. A row of empty
    /// words comes first, and another last.
    #[inline]
    pub(super) fn solid_columns(&self) -> &[u32] {
        self.solid_columns.get_or_init(|| {
            let mut words = vec![0; (self.height.div_ceil(BAND) + 2) * self.width + SLACK];
            for (y, row) in self.pixels().chunks(self.width).enumerate() {
                for (word, &pixel) in words[(y / BAND + 1) * self.width..].iter_mut().zip(row) {
                    *word |= u32::from(pixel >= 0xff00_0000) << (y % BAND);
                }
            }
            words
        })
    }

    /// The kinds of pixel in `region`, and perhaps some from just outside it.
    pub fn opacity(&self, region: Area) -> Opacity {
        if region.is_empty() {
            return Opacity::INVISIBLE;
        }
        if self.blocks.is_empty() {
            return Opacity(Opacity::CLEAR | Opacity::PARTIAL | Opacity::SOLID | Opacity::COLORED);
        }
        let blocks = |from: u16, to: u16| from as usize / BLOCK..(to as usize).div_ceil(BLOCK);
        let mut kinds = 0;
        for y in blocks(region.top, region.bottom) {
            let row = &self.blocks[y * self.width.div_ceil(BLOCK)..];
            for block in &row[blocks(region.left, region.right)] {
                kinds |= block;
            }
        }
        Opacity(kinds)
    }
}
