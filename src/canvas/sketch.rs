//! A frame's draw calls summed up by kind, which tells the playtest roughly what is on the screen.

use super::digest::{Argument, Digest, Rough};

/// Things count as elsewhere once they have moved this part of the canvas's longer side.
pub(super) const GRAIN: f64 = 1.0 / 24.0;

/// Further kinds in one frame are left out.
const MOST_KINDS: usize = 96;

/// All that a frame drew of one kind: the same call with about the same colour and size, or the
/// same part of an image. Each text is a kind of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mark {
    pub kind: u64,
    /// How many there are, or a hash of the text.
    pub fact: u64,
    /// A hash of roughly where they are, in any order.
    pub places: u64,
}

impl Mark {
    /// One mark for all the text that `add` adds, if there is any.
    pub fn of(add: impl FnOnce(&mut Digest)) -> Option<Self> {
        let mut digest = Digest::rough(1.0);
        add(&mut digest);
        let (kind, Rough { text, .. }) = (0, digest.rough?);
        (text != 0).then_some(Self {
            kind,
            fact: text,
            places: 0,
        })
    }
}

#[inline(never)]
pub(super) fn add(marks: &mut Vec<Mark>, grain: f64, name: u64, arguments: &[&dyn Argument]) {
    let (mut digest, mut bulk) = (Digest::rough(grain), 0);
    digest.word(name);
    for (index, argument) in arguments.iter().enumerate() {
        argument.add_to(&mut digest);
        let last = digest
            .rough
            .as_mut()
            .map_or(0, |rough| std::mem::take(&mut rough.bulk));
        // Shapes take where, how large and what paint.
        if index == 1 && arguments.len() > 2 {
            bulk = last;
        }
    }
    let Rough { places, text, .. } = digest.rough.unwrap_or_default();
    digest.word(if text == 0 { bulk } else { 0 });
    let mut kind = digest.finish();
    while text != 0 && marks.iter().any(|mark| mark.kind == kind) {
        kind = kind.wrapping_add(1);
    }
    let fact = text.max(1);
    if let Some(mark) = marks.iter_mut().rfind(|mark| mark.kind == kind) {
        mark.fact = mark.fact.wrapping_add(fact);
        mark.places = mark.places.wrapping_add(places);
    } else if marks.len() < MOST_KINDS {
        marks.push(Mark { kind, fact, places });
    }
}

#[cfg(test)]
mod tests {
    use crate::prelude::*;

    #[test]
    fn a_sketch_counts_things_by_kind_and_overlooks_small_moves() {
        let sketch = |hero: f32, coins: usize, score: u32| {
            let mut canvas = Canvas::new(240, 100);
            canvas.sketch(true);
            canvas.start_digest();
            canvas.fill_rect((hero, 5), (8, 8), Color::WHITE);
            (0..coins).for_each(|coin| canvas.fill_circle((20 * coin, 50), 3, Color::GOLD));
            canvas.text(score, (0, 0), Color::WHITE);
            canvas.text("lives", (0, 20), Color::WHITE);
            <[_; 4]>::try_from(canvas.take_sketch()).unwrap()
        };
        let usual = sketch(11.0, 3, 0);
        let changed = |other: [_; 4]| (0..4).filter(move |&kind| other[kind] != usual[kind]);
        assert_eq!((usual[0].fact, usual[1].fact), (1, 3));
        assert_eq!(changed(sketch(19.0, 3, 0)).count(), 0);
        assert!(changed(sketch(21.0, 3, 0)).eq([0]));
        assert!(changed(sketch(11.0, 2, 10)).eq([1, 2]));
    }
}
