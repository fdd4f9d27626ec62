//! The places that the game has been, and the way to each.
//!
//! The search goes back to a seldom visited place and plays on from there, as Go-Explore does. What
//! makes a place is a guess, so several guesses run side by side, each with groups of its own: a
//! clock or a cloud of sparks is always somewhere new, and must not crowd out the hero or the score.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::{BuildHasherDefault, Hasher};

use super::job::View;
use super::step::{Step, frames, is_press, presses};
use crate::canvas::Digest;
use crate::math::Rng;

/// Past these a family of places, or the whole archive, starts again. They bound its memory.
const MOST_PLACES: usize = 100_000;
const MOST_STEPS: usize = 4_000_000;

/// A group with this many places is noise.
const NOISE: usize = 8_000;

/// The guesses at what makes a place.
#[derive(Clone, Copy, PartialEq)]
enum Guess {
    /// The user's own.
    Explored,
    /// What a text says, or how many things of a kind there are.
    Fact,
    /// All the facts that seldom change: the room, the key, the bricks that are left.
    Situation,
    /// Roughly where the things of one kind are, or the picture in a few blocks.
    Layout,
    /// The same, counted afresh in each situation.
    LayoutInSituation,
}

/// Each guess, and its share of the search.
const SHARES: [(Guess, u64); 5] = [
    (Guess::Explored, 10),
    (Guess::Fact, 4),
    (Guess::Situation, 2),
    (Guess::Layout, 3),
    (Guess::LayoutInSituation, 4),
];

/// The first `steps` steps of a branch. The default is the start of the game.
#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    branch: u32,
    steps: u32,
}

#[derive(Default)]
struct Branch {
    from: Spot,
    steps: Vec<Step>,
}

struct Place {
    way: Spot,
    presses: u32,
    frames: u32,
    visits: u32,
    /// The last run that came by. Each counts once.
    run: u32,
}

#[derive(Default)]
struct Group {
    /// Each place under a count of its visits that may be too low. Of equals the newest is first.
    queue: BinaryHeap<(Reverse<u32>, u32)>,
    size: usize,
    tries: u32,
}

#[derive(Default)]
struct Family {
    place_numbers: Numbers,
    places: Vec<Place>,
    group_numbers: Numbers,
    groups: Vec<Group>,
}

/// What is known of one kind of thing on the screen.
#[derive(Default)]
struct Kind {
    /// The last view that showed it, and what it was there.
    view: u64,
    fact: u64,
    places: u64,
    /// In how many views it was, and in how many of those its fact was not as in the view before.
    shown: u32,
    changed: u32,
    /// How many different ones it has had.
    facts: u32,
    layouts: u32,
}

impl Kind {
    fn is_steady(&self) -> bool {
        self.facts <= 32 && self.changed <= 4 + self.shown / 8
    }
}

#[derive(Default)]
pub(super) struct Archive {
    /// Whether the best way to a place has the fewest presses, rather than the fewest frames.
    thrifty: bool,
    branches: Vec<Branch>,
    stored_steps: usize,
    families: [Family; SHARES.len()],
    kind_numbers: Numbers,
    kinds: Vec<Kind>,
    runs: u32,
    views: u64,
}

impl Archive {
    pub fn new(thrifty: bool) -> Self {
        Self {
            thrifty,
            branches: vec![Branch::default()],
            ..Self::default()
        }
    }

    pub fn is_full(&self) -> bool {
        self.stored_steps > MOST_STEPS || self.kinds.len() > MOST_PLACES
    }

    /// Takes in a run that left `from` at step `first`, and gives `lucky` the number of steps after
    /// which each new fact showed.
    pub fn add(
        &mut self,
        from: Spot,
        (steps, first): (&[Step], usize),
        views: &[View],
        lucky: &mut dyn FnMut(usize),
    ) {
        (self.runs, self.views) = (self.runs + 1, self.views + 1);
        let (branch, mut needed) = (self.branches.len() as u32, first);
        let mut here = Place {
            way: from,
            presses: if self.thrifty {
                presses(&steps[..first]) as u32
            } else {
                0
            },
            frames: frames(&steps[..first]) as u32,
            visits: 0,
            run: self.runs,
        };
        let (mut at, mut last_situation) = (first, None);
        for view in views {
            for step in at..view.steps {
                here.presses += u32::from(self.thrifty && is_press(&steps[step..]));
                here.frames += u32::from(steps[step].wait);
            }
            let (is_first, steps) = (at == first, (view.steps - first) as u32);
            (at, here.way) = (view.steps, Spot { branch, steps });
            let (kept, new_fact) = self.add_view(view, &here, is_first, &mut last_situation);
            if kept {
                needed = at;
            }
            if new_fact {
                lucky(at);
            }
        }
        if needed > first {
            let steps = steps[first..needed].to_vec();
            // A branch takes about as much memory as eight steps.
            self.stored_steps += steps.len() + 8;
            self.branches.push(Branch { from, steps });
        }
    }

    /// Tells whether `here` is now the way to any place, and whether a steady fact was new.
    fn add_view(
        &mut self,
        view: &View,
        here: &Place,
        is_first: bool,
        last_situation: &mut Option<u64>,
    ) -> (bool, bool) {
        self.views += 1;
        let (mut kept, mut new_fact, mut situation) = (false, false, 0_u64);
        let families = &mut self.families;
        let mut visit = |guess: Guess, group: u64, place: u64| {
            let (is_new, is_best) = families[guess as usize].visit(group, place, here, guess);
            kept |= is_best;
            u32::from(is_new)
        };
        let mut moved = Vec::new();
        for mark in &view.marks {
            let number = number(
                &mut self.kind_numbers,
                mark.kind,
                &mut self.kinds,
                Kind::default,
            );
            let kind = &mut self.kinds[number];
            let stayed = kind.view + 1 == self.views;
            if !stayed || kind.fact != mark.fact {
                let is_new = visit(Guess::Fact, mark.kind, mark.fact);
                kind.facts += is_new;
                kind.changed = kind.changed.saturating_add(u32::from(!is_first));
                new_fact |= is_new > 0 && kind.is_steady();
            }
            if !stayed || kind.places != mark.places {
                kind.layouts += visit(Guess::Layout, mark.kind, mark.places);
                if !is_first && kind.layouts < 2_000 {
                    moved.push(mark);
                }
            }
            if kind.is_steady() {
                situation = situation.wrapping_add(pair(mark.kind, mark.fact));
            }
            kind.shown = kind.shown.saturating_add(u32::from(!is_first));
            (kind.view, kind.fact, kind.places) = (self.views, mark.fact, mark.places);
        }
        if last_situation.replace(situation) != Some(situation) {
            new_fact |= visit(Guess::Situation, 0, situation) > 0;
        }
        for mark in moved {
            visit(
                Guess::LayoutInSituation,
                pair(situation, mark.kind),
                mark.places,
            );
        }
        if view.picture != 0 {
            visit(Guess::Layout, 0, view.picture);
        }
        if view.explored != 0 {
            visit(Guess::Explored, 0, view.explored);
        }
        (kept, new_fact)
    }

    /// Where the next `tries` runs should start.
    pub fn choose(&mut self, rng: &mut Rng, tries: u32) -> Spot {
        let total = SHARES.iter().map(|(_, share)| share).sum();
        let chosen = (0..32).find_map(|_| {
            let mut roll = rng.below(total);
            let mut shares = SHARES.iter();
            let (guess, _) = shares.find(|(_, share)| {
                let hit = roll < *share;
                roll = roll.saturating_sub(*share);
                hit
            })?;
            self.families[*guess as usize].choose(rng, tries, self.runs, *guess)
        });
        // The place may be past saving, in mid fall or on the last life.
        let most = [1, 1, 1, 8, 40, 200][rng.below(6) as usize];
        let (mut spot, mut back) = (chosen.unwrap_or_default(), rng.below(most) as u32);
        while back > spot.steps && spot.branch > 0 {
            (back, spot) = (back - spot.steps, self.branches[spot.branch as usize].from);
        }
        spot.steps = spot.steps.saturating_sub(back);
        spot
    }

    pub fn steps_to(&self, mut spot: Spot) -> Vec<Step> {
        let mut parts = Vec::new();
        while spot.branch > 0 {
            let branch = &self.branches[spot.branch as usize];
            parts.push(&branch.steps[..spot.steps as usize]);
            spot = branch.from;
        }
        parts.reverse();
        parts.concat()
    }

    /// The way to the place that takes longest to get to, by the best guess that there is.
    pub fn furthest(&self) -> Vec<Step> {
        let guesses = [Guess::Explored, Guess::LayoutInSituation, Guess::Layout];
        let furthest = guesses.into_iter().find_map(|guess| {
            let places = self.families[guess as usize].places.iter();
            places.max_by_key(|place| place.frames)
        });
        furthest.map_or(Vec::new(), |place| self.steps_to(place.way))
    }
}

impl Family {
    /// Tells whether the place is new, and whether `here` is now the best way to it.
    fn visit(&mut self, group: u64, place: u64, here: &Place, guess: Guess) -> (bool, bool) {
        let key = pair(group, place);
        let known = self.place_numbers.get(&key).copied();
        let mut requeue = known.is_none();
        if let Some(known) = known {
            let place = &mut self.places[known as usize];
            place.visits += u32::from(std::mem::replace(&mut place.run, here.run) != here.run);
            if (here.presses, here.frames) >= (place.presses, place.frames) {
                return (false, false);
            }
            // With a press to spare, all that lies beyond it is worth another try.
            requeue = here.presses < place.presses;
            let visits = if requeue { 0 } else { place.visits };
            *place = Place { visits, ..*here };
        } else if self.places.len() >= MOST_PLACES {
            *self = Self::default();
        }
        if requeue {
            let group = number(
                &mut self.group_numbers,
                group,
                &mut self.groups,
                Group::default,
            );
            let group = &mut self.groups[group];
            if known.is_none() && group.size >= NOISE && guess.can_be_noise() {
                return (false, false);
            }
            let number = number(&mut self.place_numbers, key, &mut self.places, || Place {
                ..*here
            });
            group.queue.push((Reverse(0), number as u32));
            group.size += usize::from(known.is_none());
        }
        (known.is_none(), true)
    }

    /// The least visited place of a group that has not had many tries.
    fn choose(&mut self, rng: &mut Rng, tries: u32, runs: u32, guess: Guess) -> Option<Spot> {
        let (count, mut best) = (self.groups.len() as u64, None::<usize>);
        for _ in 0..count.min(3) {
            // The newest groups are likeliest to be where the game has got to.
            let among = if rng.below(3) == 0 {
                count.min(16)
            } else {
                count
            };
            let number = (count - 1 - rng.below(among)) as usize;
            let group = &mut self.groups[number];
            let is_noise = group.size >= NOISE && guess.can_be_noise();
            let is_dull = group.least_visits(&self.places) > 4 + runs / 16;
            if !is_noise && !is_dull {
                let tries = group.tries;
                best = best
                    .filter(|&best| self.groups[best].tries <= tries)
                    .or(Some(number));
            }
        }
        let group = &mut self.groups[best?];
        let place = &mut self.places[group.queue.peek()?.1 as usize];
        group.tries += tries;
        place.visits += tries;
        Some(place.way)
    }
}

impl Guess {
    fn can_be_noise(self) -> bool {
        !matches!(self, Self::Explored | Self::Situation)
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

fn pair(first: u64, second: u64) -> u64 {
    let mut digest = Digest::default();
    digest.word(first);
    digest.word(second);
    digest.finish()
}

/// The place in `items` of the one with this key, which is added if there is none.
fn number<T>(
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
type Numbers = HashMap<u64, u32, BuildHasherDefault<AsItIs>>;

#[derive(Default)]
struct AsItIs(u64);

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
