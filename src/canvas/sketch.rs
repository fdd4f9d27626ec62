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
    /// Marks for all the text that `add` adds.
    pub fn of_text(add: impl FnOnce(&mut Digest)) -> impl Iterator<Item = Self> {
        let mut digest = Digest::rough(1.0);
        add(&mut digest);
        text_marks(0, digest.rough.unwrap_or_default())
    }
}

/// The words are one kind, and each number another, so that "score 470 lives 2" tells two things.
fn text_marks(kind: u64, Rough { places, text, .. }: Rough) -> impl Iterator<Item = Mark> {
    let parts = (0..).zip(text).filter(|&(_, fact)| fact != 0);
    parts.map(move |(part, fact)| Mark {
        kind: kind ^ part << 56,
        fact,
        places: if part == 0 { places } else { 0 },
    })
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
    let rough @ Rough { places, .. } = digest.rough.unwrap_or_default();
    let has_room = marks.len() < MOST_KINDS;
    if rough.text[0] == 0 {
        digest.word(bulk);
        let (kind, fact) = (digest.finish(), 1);
        if let Some(mark) = marks.iter_mut().rfind(|mark| mark.kind == kind) {
            (mark.fact, mark.places) = (mark.fact + 1, mark.places.wrapping_add(places));
        } else if has_room {
            marks.push(Mark { kind, fact, places });
        }
    } else if has_room {
        while marks.iter().any(|mark| mark.kind == digest.finish()) {
            digest.word(0);
        }
        marks.extend(text_marks(digest.finish(), rough));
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
            canvas.text(format_args!("score {score} lives 3"), (0, 0), Color::WHITE);
            <[_; 5]>::try_from(canvas.take_sketch()).unwrap()
        };
        let usual = sketch(11.0, 3, 0);
        let changed = |other: [_; 5]| (0..5).filter(move |&kind| other[kind] != usual[kind]);
        assert_eq!((usual[0].fact, usual[1].fact), (1, 3));
        assert_eq!(changed(sketch(19.0, 3, 0)).count(), 0);
        assert!(changed(sketch(21.0, 3, 0)).eq([0]));
        assert!(changed(sketch(11.0, 2, 10)).eq([1, 3]));
    }
}
