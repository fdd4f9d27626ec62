//! Searches anew with a run's own controls, for its end or a cheaper way to any of its scenes.
//!
//! An edit shifts all that follows it, which exact jumps or moves do not survive. This does not.

use anyhow::Result;

use super::archive::News;
use super::job::{Job, Outcome};
use super::places::{Numbers, Spot};
use super::player::Controls;
use super::pool::Pool;
use super::search::{Purpose, Round, Search};
use super::step::{Held, Step, frames, presses, tidy, used};

/// A changed run goes on for this many frames more, in case the finding only comes later.
pub(super) const SLACK: u16 = 120;

/// The most shortcuts that are tried in a round.
const MOST: usize = 8;

pub(super) struct Shortcuts<'a> {
    controls: &'a Controls,
    search: Search,
    /// The run to beat, in short steps.
    rival: Vec<Step>,
}

pub(super) struct Played {
    pub jobs: Vec<Job>,
    pub outcomes: Vec<Outcome>,
    pub frames: u64,
}

impl<'a> Shortcuts<'a> {
    pub fn new(seed: u64, controls: &'a Controls) -> Self {
        Self {
            controls,
            search: Search::new(seed, Controls::default(), true),
            rival: Vec::new(),
        }
    }

    /// Plays jobs like `usual` that may end as `best` does, with fewer presses.
    pub fn round(&mut self, pool: &mut Pool, usual: &Job, best: &[Step]) -> Result<Played> {
        if self.search.archive.is_full() {
            *self = Self::new(self.search.rng.bits().into(), self.controls);
        }
        let search = &mut self.search;
        if presses(best) != presses(&self.rival) {
            (self.rival, search.controls) = (in_short_steps(best), self.controls.of(best));
            search.rival = Some((search.archive.keep(&self.rival), presses(best) - 1));
        }
        let mut round = Round::default();
        search.explore(&mut round, usual, pool.jobs_per_round(), u64::MAX);
        // What makes a scene changes as the search learns, so each round plays the rival too.
        let mut job = usual.after(&[]);
        (job.steps, job.wants_views) = (self.rival.clone(), true);
        round.add(job, Purpose::Explore(Spot::default(), 0));
        let mut outcomes = pool.play(&mut round.jobs, usual.tries())?;
        let mut news = search.learn(&round, &outcomes);

        let route = news.pop().unwrap_or_default().1.route.into_iter();
        let scenes = route
            .map(|(scene, steps, _)| (scene, steps as u32))
            .collect();
        let shortcut =
            |(job, news): &(usize, News)| self.shortcut(&round.jobs[*job].steps, news, &scenes);
        let mut shortcuts: Vec<_> = news.iter().filter_map(shortcut).collect();
        shortcuts.sort_by_cached_key(|steps| presses(steps));
        let mut jobs: Vec<_> = shortcuts
            .iter()
            .take(MOST)
            .map(|steps| usual.after(steps))
            .collect();
        outcomes.extend(pool.play(&mut jobs, 1)?);
        let replayed: u64 = jobs.iter().map(|job| frames(&job.steps) / 2).sum();
        round.jobs.extend(jobs);
        Ok(Played {
            jobs: round.jobs,
            outcomes,
            frames: round.frames + replayed,
        })
    }

    /// The cheapest run that starts as `steps` do and ends as the rival does. `scenes` has the last
    /// step of the rival that shows each.
    fn shortcut(&self, steps: &[Step], news: &News, scenes: &Numbers) -> Option<Vec<Step>> {
        let known = news.route.iter().filter(|(_, _, is_best)| *is_best);
        let joins = known
            .filter_map(|&(scene, way, _)| Some((&steps[..way], *scenes.get(&scene)? as usize)));
        let saved = |(way, rest): &(&[Step], usize)| {
            presses(&self.rival[..*rest]).saturating_sub(presses(way))
        };
        let (way, rest) = joins.max_by_key(saved).filter(|join| saved(join) > 0)?;
        Some(join(way, &self.rival, rest))
    }
}

/// The game is looked at after each step, and any moment may be the one to leave from.
fn in_short_steps(steps: &[Step]) -> Vec<Step> {
    let mut short = Vec::new();
    for &step in steps {
        short.push(Step { wait: 0, ..step });
        for done in (0..step.wait).step_by(8) {
            short.push(Step::pause((step.wait - done).min(8)));
        }
    }
    short
}

/// `way`, and then `rival` from its step number `rest`, with the controls as it had them there.
fn join(way: &[Step], rival: &[Step], rest: usize) -> Vec<Step> {
    let (held, mut steps) = (Held::after(&rival[..rest]), way.to_vec());
    for control in used(&[way, rival].concat()) {
        steps.extend(control.lasts().then(|| control.at(held.get(control))));
    }
    steps.extend_from_slice(&rival[rest..]);
    steps.push(Step::pause(SLACK));
    tidy(&steps, u64::MAX)
}
