//! The places that the game has been, and the way to each.
//!
//! The search goes back to a seldom visited place and plays on from there, as Go-Explore does. What
//! makes a place is a guess, so several guesses run side by side, each with groups of its own: a
//! clock or a cloud of sparks is always somewhere new, and must not crowd out the hero or the score.

use super::job::View;
use super::places::{Numbers, Places, Spot, Way, number, pair};
use super::step::{Control, Step, frames, is_press, presses};
use crate::math::Rng;

/// Past these the search starts again. They bound its memory.
const MOST_STEPS: usize = 4_000_000;
const MOST_KINDS: usize = 10_000;

/// Some steps, and the spot that they go on from.
#[derive(Default)]
struct Branch {
    from: Spot,
    steps: Vec<Step>,
}

/// What is known of one kind of thing on the screen.
#[derive(Default)]
struct Kind {
    /// The last view that showed it, and what it was there.
    view: u64,
    fact: u64,
    places: u64,
    /// In how many views it was, and in how many of those its fact or its places had changed.
    shown: u64,
    changed: u64,
    moved: u64,
    /// How many different ones it has had.
    facts: u32,
    layouts: u32,
}

impl Kind {
    /// Like a level's number or the keys that are left, and unlike a clock or the count of sparks.
    fn has_calm_fact(&self) -> bool {
        self.facts <= 32 && self.changed <= 4 + self.shown / 8
    }

    /// Like a hero or some crates, and unlike bullets.
    fn has_calm_layout(&self) -> bool {
        self.layouts <= 500 || self.moved <= self.shown / 12
    }
}

#[derive(Default)]
pub(super) struct Archive {
    /// Whether the best way to a place has the fewest presses, rather than the fewest frames.
    thrifty: bool,
    branches: Vec<Branch>,
    stored_steps: usize,
    /// The user's own guess.
    explored: Places,
    /// For each kind, what its text says or how many there are.
    facts: Places,
    /// For each kind, roughly where they are; and the picture in a few blocks.
    layouts: Places,
    /// All the calm facts and layouts at once.
    scenes: Places,
    /// For each fact that the search has gone back to, the scenes in which it holds.
    around: Places,
    /// For each control, the calm facts that were reached without it. Random play soon spends a
    /// bomb or a potion, and nothing on the screen need show that.
    without: Places,
    kind_numbers: Numbers,
    kinds: Vec<Kind>,
    runs: u32,
    views: u64,
}

/// What a run added.
#[derive(Default)]
pub(super) struct News {
    pub scenes: u32,
    /// Each scene of the run, the number of steps before it, and whether no way there is better.
    pub route: Vec<(u64, usize, bool)>,
    /// The number of steps after which each new calm fact showed.
    pub facts: Vec<usize>,
    /// The steps up to here are the best way to some place.
    needed: usize,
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
        self.stored_steps > MOST_STEPS || self.kinds.len() > MOST_KINDS
    }

    /// Takes in a run whose first `old` steps are the way to `from`.
    pub fn add(
        &mut self,
        from: Spot,
        steps: &[Step],
        old: usize,
        views: &[View],
        controls: &[Control],
    ) -> News {
        (self.runs, self.views) = (self.runs + 1, self.views + 1);
        let mut way = Way {
            spot: from,
            presses: presses(&steps[..if self.thrifty { old } else { 0 }]) as u32,
            frames: frames(&steps[..old]) as u32,
            run: self.runs,
        };
        let (mut news, mut done) = (News::default(), old);
        let mut unused = if self.thrifty {
            Vec::new()
        } else {
            controls.to_vec()
        };
        unused.retain(|&control| steps[..old].iter().all(|step| step.control != control));
        for view in views {
            for step in done..view.steps {
                way.presses += u32::from(self.thrifty && is_press(&steps[step..]));
                way.frames += u32::from(steps[step].wait);
                unused.retain(|&control| control != steps[step].control);
            }
            way.spot = Spot {
                branch: self.branches.len() as u32,
                steps: (view.steps - old) as u32,
            };
            self.add_view(view, way, &unused, done == old, &mut news);
            done = view.steps;
        }
        if news.needed > old {
            let steps = steps[old..news.needed].to_vec();
            // A branch takes about as much memory as eight steps.
            self.stored_steps += steps.len() + 8;
            self.branches.push(Branch { from, steps });
        }
        news
    }

    fn add_view(
        &mut self,
        view: &View,
        way: Way,
        unused: &[Control],
        is_first: bool,
        news: &mut News,
    ) {
        self.views += 1;
        let mut visit = |places: &mut Places, group: u64, place: u64, most: usize| {
            let (is_new, is_best) = places.visit(group, place, way, most);
            if is_best {
                news.needed = view.steps;
            }
            u32::from(is_new)
        };
        let (mut scene, mut everything, mut new_fact) = (0_u64, 0_u64, false);
        let mut anything_changed = is_first;
        for mark in &view.marks {
            let kinds = &mut self.kinds;
            let number = number(&mut self.kind_numbers, mark.kind, kinds, Kind::default);
            let kind = &mut kinds[number];
            let (stayed, counts) = (kind.view + 1 == self.views, u64::from(!is_first));
            if !stayed || kind.fact != mark.fact {
                let is_new = visit(&mut self.facts, mark.kind, mark.fact, 4_000);
                (kind.facts, kind.changed) = (kind.facts + is_new, kind.changed + counts);
                if kind.has_calm_fact() {
                    new_fact |= is_new > 0;
                    for control in unused.iter().filter(|_| kind.facts > 1) {
                        let fact = pair(mark.kind, mark.fact);
                        visit(&mut self.without, control.number() as u64, fact, 4_000);
                    }
                }
                anything_changed = true;
            }
            if !stayed || kind.places != mark.places {
                kind.layouts += visit(&mut self.layouts, mark.kind, mark.places, 4_000);
                kind.moved += counts;
                anything_changed = true;
            }
            (kind.view, kind.shown) = (self.views, kind.shown + counts);
            (kind.fact, kind.places) = (mark.fact, mark.places);
            if kind.has_calm_fact() {
                let layout = if kind.has_calm_layout() {
                    mark.places
                } else {
                    0
                };
                scene = scene.wrapping_add(pair(pair(mark.kind, mark.fact), layout));
            }
            everything = everything.wrapping_add(pair(mark.kind, mark.places));
        }
        if view.picture != 0 {
            visit(&mut self.layouts, 0, view.picture, 4_000);
        }
        if view.explored != 0 {
            news.scenes += visit(&mut self.explored, 0, view.explored, usize::MAX);
        }
        if anything_changed {
            news.scenes += visit(&mut self.scenes, 0, scene, usize::MAX);
            let facts = view.marks.iter().map(|mark| pair(mark.kind, mark.fact));
            for fact in facts.chain([pair(0, view.explored)]) {
                if self.around.has_group(fact) {
                    visit(&mut self.around, fact, scene, 4_000);
                    // Where little is calm, any variety is better than none.
                    visit(&mut self.around, fact, everything, 100);
                }
            }
        }
        if self.thrifty {
            let is_best = self.scenes.spot(0, scene) == Some(way.spot);
            news.route.push((scene, view.steps, is_best));
        }
        news.facts.extend(new_fact.then_some(view.steps));
    }

    /// Keeps `steps` as a branch from the start, and gives its end.
    pub fn keep(&mut self, steps: &[Step]) -> Spot {
        let (from, branch) = (Spot::default(), self.branches.len() as u32);
        self.branches.push(Branch {
            from,
            steps: steps.to_vec(),
        });
        self.stored_steps += steps.len();
        Spot {
            branch,
            steps: steps.len() as u32,
        }
    }

    /// Where the next `tries` runs should start.
    pub fn choose(&mut self, rng: &mut Rng, tries: u32) -> Spot {
        let chosen = (0..32).find_map(|_| {
            let (places, is_fact) = match rng.below(36) {
                ..18 => (&mut self.explored, true),
                18..29 => (&mut self.facts, true),
                29..32 => (&mut self.scenes, false),
                32..34 => (&mut self.without, false),
                _ => (&mut self.layouts, false),
            };
            let (fact, spot) = places.choose(rng, tries, self.runs)?;
            let nearby = (is_fact && rng.below(4) > 0).then(|| self.around.choose_in(fact, tries));
            Some(nearby.flatten().unwrap_or(spot))
        });
        // The place may be past saving, in mid fall or on the last life.
        let most = [1, 1, 1, 1, 8, 8, 40, 200][rng.below(8) as usize];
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
        let furthest = self.explored.furthest().or(self.scenes.furthest());
        self.steps_to(furthest.unwrap_or_default())
    }
}
