//! A table of places in groups: the best way to each, and how often runs have come by.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::{BuildHasherDefault, Hasher};

use crate::canvas::Digest;
use crate::math::Rng;

/// Past this many places or groups a table starts again, which bounds its memory.
const MOST: usize = 150_000;

/// The first `steps` steps of a branch of the archive. The default is the start of the game.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Spot {
    pub branch: u32,
    pub steps: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Way {
    pub spot: Spot,
    pub presses: u32,
    pub frames: u32,
    /// The last run that came by. Each counts as one visit.
    pub run: u32,
}

struct Place {
    key: u64,
    way: Way,
    visits: u32,
}

#[derive(Default)]
struct Group {
    /// Each place under a count of its visits that may be too low. Of equals the newest is first.
    queue: BinaryHeap<(Reverse<u32>, u32)>,
    size: usize,
    /// It had more places than it could take, as noise does.
    overflowed: bool,
    tries: u32,
}

#[derive(Default)]
pub(super) struct Places {
    place_numbers: Numbers,
    places: Vec<Place>,
    group_numbers: Numbers,
    groups: Vec<Group>,
}

impl Places {
    /// Tells whether the place is new, and whether `way` is now the best way to it. A group that
    /// has `most` places takes no more.
    pub fn visit(&mut self, group: u64, place: u64, way: Way, most: usize) -> (bool, bool) {
        let key = pair(group, place);
        let known = self.place_numbers.get(&key).copied();
        if let Some(known) = known {
            let place = &mut self.places[known as usize];
            let was = place.way;
            place.visits += u32::from(was.run != way.run);
            place.way.run = way.run;
            if (way.presses, way.frames) >= (was.presses, was.frames) {
                return (false, false);
            }
            place.way = way;
            if way.presses == was.presses {
                return (false, true);
            }
            // With a press to spare, all that lies beyond it is worth another try.
            place.visits = 0;
        } else if self.places.len() >= MOST {
            *self = Self::default();
        }
        let group = self.group(group);
        let group = &mut self.groups[group];
        if known.is_none() && group.size >= most {
            group.overflowed = true;
            return (false, false);
        }
        let new = || Place {
            key,
            way,
            visits: 0,
        };
        let number = number(&mut self.place_numbers, key, &mut self.places, new);
        group.queue.push((Reverse(0), number as u32));
        group.size += usize::from(known.is_none());
        (known.is_none(), true)
    }

    pub fn spot(&self, group: u64, place: u64) -> Option<Spot> {
        let number = *self.place_numbers.get(&pair(group, place))?;
        Some(self.places[number as usize].way.spot)
    }

    pub fn has_group(&self, group: u64) -> bool {
        self.group_numbers.contains_key(&group)
    }

    /// The key and the spot of the least visited place, in a group that has had few tries.
    pub fn choose(&mut self, rng: &mut Rng, tries: u32, runs: u32) -> Option<(u64, Spot)> {
        let (count, mut best) = (self.groups.len() as u64, None::<usize>);
        let mut wanted = 2;
        for _ in 0..count.min(12) {
            let number = rng.below(count) as usize;
            let group = &mut self.groups[number];
            // Runs come by all of its places anyway.
            let is_dull = count > 1 && group.least_visits(&self.places) > 4 + runs / 4;
            if !group.overflowed && !is_dull && wanted > 0 {
                let tries = group.tries;
                best = best.filter(|&best| self.groups[best].tries <= tries);
                (best, wanted) = (best.or(Some(number)), wanted - 1);
            }
        }
        self.take(best?, tries)
    }

    /// The least visited place of `group`, which is added if there is none.
    pub fn choose_in(&mut self, group: u64, tries: u32) -> Option<Spot> {
        if self.groups.len() >= MOST {
            *self = Self::default();
        }
        let group = self.group(group);
        self.take(group, tries).map(|(_, spot)| spot)
    }

    pub fn furthest(&self) -> Option<Spot> {
        let furthest = self.places.iter().max_by_key(|place| place.way.frames);
        furthest.map(|place| place.way.spot)
    }

    fn take(&mut self, group: usize, tries: u32) -> Option<(u64, Spot)> {
        let group = &mut self.groups[group];
        group.least_visits(&self.places);
        let place = &mut self.places[group.queue.peek()?.1 as usize];
        group.tries += tries;
        place.visits += tries;
        Some((place.key, place.way.spot))
    }

    fn group(&mut self, key: u64) -> usize {
        number(
            &mut self.group_numbers,
            key,
            &mut self.groups,
            Group::default,
        )
    }
}

impl Group {
    /// Brings the least visited place to the head of the queue.
    fn least_visits(&mut self, places: &[Place]) -> u32 {
        while let Some(mut head) = self.queue.peek_mut() {
            let visits = places[head.1 as usize].visits;
            if head.0.0 >= visits {
                return visits;
            }
            head.0.0 = visits;
        }
        u32::MAX
    }
}

pub(super) fn pair(first: u64, second: u64) -> u64 {
    let mut digest = Digest::default();
    digest.word(first);
    digest.word(second);
    digest.finish()
}

/// The index in `items` of the one with this key, which is added if there is none.
pub(super) fn number<T>(
    numbers: &mut Numbers,
    key: u64,
    items: &mut Vec<T>,
    new: impl FnOnce() -> T,
) -> usize {
    let number = *numbers.entry(key).or_insert(items.len() as u32) as usize;
    if number == items.len() {
        items.push(new());
    }
    number
}

/// Its keys are hashes already.
pub(super) type Numbers = HashMap<u64, u32, BuildHasherDefault<AsItIs>>;

#[derive(Default)]
pub(super) struct AsItIs(u64);

impl Hasher for AsItIs {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .first_chunk()
            .map_or(0, |word| u64::from_ne_bytes(*word));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
