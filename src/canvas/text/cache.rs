//! Glyphs that were drawn lately.

use super::shape::Shape;

const MAX_BYTES: usize = 32 << 20;
const SLOT_BITS: u32 = 15;
/// Half the slots stay empty, which keeps searches short.
const MAX_GLYPHS: usize = 1 << (SLOT_BITS - 1);

#[derive(Clone, Copy)]
pub(super) struct Key {
    /// Which glyph, and how it is drawn.
    pub what: u64,
    pub how: u64,
}

/// A hash table that starts afresh when it is full. In an unoptimised build, a `HashMap` lookup
/// would cost more than drawing the glyph.
#[derive(Default)]
pub(super) struct Cache {
    /// One more than an index into `entries`, or 0.
    slots: Box<[u16]>,
    entries: Vec<(Key, Option<Shape>)>,
    bytes: usize,
}

impl Cache {
    #[inline]
    pub fn get(&mut self, key: Key, make: impl FnOnce() -> Option<Shape>) -> Option<&Shape> {
        if self.slots.is_empty() || self.bytes > MAX_BYTES || self.entries.len() == MAX_GLYPHS {
            *self = Self {
                slots: vec![0; 1 << SLOT_BITS].into(),
                ..Self::default()
            };
        }
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let mut slot =
            ((key.how.wrapping_mul(ODD) ^ key.what).wrapping_mul(ODD) >> (64 - SLOT_BITS)) as usize;
        while let Some(index) = (self.slots[slot] as usize).checked_sub(1) {
            let found = self.entries[index].0;
            if found.what == key.what && found.how == key.how {
                return self.entries[index].1.as_ref();
            }
            slot = (slot + 1) % (1 << SLOT_BITS);
        }
        let shape = make();
        self.bytes += shape.as_ref().map_or(0, Shape::bytes);
        self.entries.push((key, shape));
        self.slots[slot] = self.entries.len() as u16;
        self.entries[self.entries.len() - 1].1.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Vec2;

    #[test]
    fn a_glyph_is_made_once_and_the_cache_stays_within_its_bounds() {
        let mut cache = Cache::default();
        for key in 0..40_000 {
            let side = if key < 300 { 256 } else { 1 };
            cache.get(Key { what: key, how: 0 }, || {
                Some(Shape::stamp(&vec![1; side * side], side, Vec2::ZERO))
            });
            assert!(cache.bytes < 33 << 20 && cache.entries.len() <= 16_384);
        }
        cache.get(
            Key {
                what: 39_990,
                how: 0,
            },
            || unreachable!(),
        );
    }
}
