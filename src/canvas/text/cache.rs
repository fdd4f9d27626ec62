//! Glyphs that were drawn lately.

use super::shape::Shape;

const MAX_BYTES: usize = 32 << 20;
const SLOT_BITS: u32 = 15;
/// Half the slots stay empty, which keeps searches short.
const MAX_GLYPHS: usize = 1 << (SLOT_BITS - 1);

/// A hash table that starts afresh when it is full. In an unoptimised build, a `HashMap` lookup
/// would cost more than drawing the glyph.
#[derive(Default)]
pub(super) struct Cache {
    /// One more than an index into `entries`, or 0.
    slots: Box<[u16]>,
    entries: Vec<(u64, Shape)>,
    bytes: usize,
}

impl Cache {
    pub fn get(&mut self, key: u64, make: impl FnOnce() -> Shape) -> &Shape {
        if self.slots.is_empty() || self.bytes > MAX_BYTES || self.entries.len() == MAX_GLYPHS {
            *self = Self {
                slots: vec![0; 1 << SLOT_BITS].into(),
                ..Self::default()
            };
        }
        let mut slot = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize;
        loop {
            match self.slots[slot] as usize {
                0 => break,
                n if self.entries[n - 1].0 == key => return &self.entries[n - 1].1,
                _ => slot = (slot + 1) % (1 << SLOT_BITS),
            }
        }
        let shape = make();
        self.bytes += shape.bytes();
        self.entries.push((key, shape));
        self.slots[slot] = self.entries.len() as u16;
        &self.entries[self.entries.len() - 1].1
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
            cache.get(key, || {
                Shape::stamp(&vec![1; side * side], side, Vec2::ZERO)
            });
            assert!(cache.bytes < 33 << 20 && cache.entries.len() <= 16_384);
        }
        cache.get(39_990, || unreachable!());
    }
}
