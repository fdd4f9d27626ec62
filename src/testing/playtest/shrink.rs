//! Makes a run as short as it can be while it still ends in the same finding.

use anyhow::Result;

use super::job::{Job, Outcome};
use super::places::{Numbers, Spot};
use super::player::Controls;
use super::pool::Pool;
use super::search::{Purpose, Round, Search};
use super::step::{Control, Held, Step, frames, presses, tidy};

/// How many edits are tried side by side. It is fixed, so that the cores change no result.
const AT_ONCE: usize = 4;

/// An edited run goes on for this many frames more, in case the finding only comes later.
const SLACK: u16 = 120;

/// The most shortcuts that are tried after a round of searching.
const SHORTCUTS: usize = 8;

#[derive(Clone, Copy)]
enum Edit {
    /// Leaves out all that one control does.
    Drop,
    /// Works another button in place of one.
    Swap,
    /// Leaves out this many steps and their time, but for how they leave the controls.
    Cut(usize),
    /// Leaves out this many steps, and keeps their time.
    Mute(usize),
    /// Waits for this part as long, in this many steps.
    Hurry(u16, usize),
}

pub(super) struct Shrinker<'a, 'b> {
    pub pool: &'a mut Pool<'b>,
    /// What each job is like, but for its steps.
    pub usual: Job,
    pub controls: &'a Controls,
    pub key: &'a str,
    pub best: Vec<Step>,
    /// The frames that it may yet play.
    pub budget: u64,
}

impl Shrinker<'_, '_> {
    /// Edits the run until no edit helps.
    pub fn edit(&mut self) -> Result<()> {
        loop {
            let before = cost(&self.best);
            let mut sizes = vec![6, 4, 3, 2, 1];
            while sizes[0] * 3 < self.best.len() {
                sizes.insert(0, sizes[0] * 2);
            }
            self.sweep(Edit::Drop)?;
            for size in sizes {
                self.sweep(Edit::Cut(size))?;
                self.sweep(Edit::Mute(size))?;
            }
            self.sweep(Edit::Swap)?;
            for size in [self.best.len().max(1), 1] {
                self.sweep(Edit::Hurry(u16::MAX, size))?;
                self.sweep(Edit::Hurry(2, size))?;
            }
            if cost(&self.best) == before {
                return Ok(());
            }
        }
    }

    /// Tries `edit` all along the run.
    fn sweep(&mut self, edit: Edit) -> Result<()> {
        let mut next = 0;
        while self.budget > 0 && !self.pool.is_late() {
            let (mut numbers, mut jobs, limit) = (Vec::new(), Vec::new(), cost(&self.best));
            while jobs.len() < AT_ONCE
                && let Some(steps) = edit.apply(&self.best, next, &self.controls.known)
            {
                let mut steps = tidy(&steps, u64::MAX);
                if cost(&steps) < limit {
                    steps.push(Step::pause(SLACK));
                    self.budget = self.budget.saturating_sub(frames(&steps));
                    jobs.push(self.usual.after(&steps));
                    numbers.push(next);
                }
                next += 1;
            }
            if jobs.is_empty() {
                break;
            }
            let outcomes = self.pool.play(&mut jobs, 1)?;
            if let Some(index) = self.take_best(&jobs, &outcomes) {
                next = numbers[index];
            }
        }
        Ok(())
    }

    /// An edit shifts all that follows it, which exact jumps or moves do not survive. So this
    /// searches anew with the run's own controls, for the end or for a cheaper way to any of its scenes.
    pub fn redo(&mut self, jobs: usize, mut budget: u64) -> Result<()> {
        let mut search = Search::new(self.usual.seed, self.controls.of(&self.best), true);
        // The best run in short steps, and for each of its scenes the last step that shows it.
        let (mut rival, mut scenes, mut is_stale) = (Vec::new(), Numbers::default(), true);
        // A run that will not get shorter does not get the whole budget.
        let mut patience = budget / 2;
        while presses(&self.best) > 1 && budget.min(patience) > 0 {
            let mut round = Round::default();
            if is_stale {
                rival = in_short_steps(&self.best);
                search.rival = Some((search.archive.keep(&rival), presses(&self.best) - 1));
                let job = Job {
                    steps: rival.clone(),
                    wants_views: true,
                    ..self.usual.after(&[])
                };
                round.add(job, Purpose::Explore(Spot::default(), 0));
            }
            search.explore(&mut round, &self.usual, jobs, budget);
            let outcomes = self.pool.play(&mut round.jobs, self.usual.tries())?;
            let news = search.learn(&round, &outcomes);
            if is_stale {
                scenes.clear();
                for &(scene, steps, _) in &news[0].1.route {
                    scenes.insert(scene, steps as u32);
                }
            }
            let mut shortcuts = Vec::new();
            for (number, news) in &news {
                let known = news.route.iter().filter(|(_, _, is_best)| *is_best);
                let joins = |&(scene, steps, _)| Some((steps, *scenes.get(&scene)? as usize));
                let mut best = None::<Vec<Step>>;
                for (steps, rest) in known.filter_map(joins) {
                    let way = &round.jobs[*number].steps[..steps];
                    if presses(way) < presses(&rival[..rest]) {
                        let joined = join(way, &rival, rest);
                        best = best
                            .filter(|best| presses(best) < presses(&joined))
                            .or(Some(joined));
                    }
                }
                if let Some(steps) = best.filter(|_| shortcuts.len() < SHORTCUTS) {
                    round.frames += frames(&steps) / 2;
                    shortcuts.push(self.usual.after(&steps));
                }
            }
            let before = presses(&self.best);
            self.take_best(&round.jobs, &outcomes);
            let outcomes = self.pool.play(&mut shortcuts, 1)?;
            self.take_best(&shortcuts, &outcomes);
            is_stale = presses(&self.best) < before;
            budget = budget.saturating_sub(round.frames);
            patience = if is_stale {
                budget
            } else {
                patience.saturating_sub(round.frames)
            };
            if self.pool.is_late() || search.archive.is_full() {
                break;
            }
        }
        Ok(())
    }

    /// Takes the best of the runs that did better, and tells which that was.
    fn take_best(&mut self, jobs: &[Job], outcomes: &[Outcome]) -> Option<usize> {
        let mut taken = None;
        for (index, (job, outcome)) in jobs.iter().zip(outcomes).enumerate() {
            if let Some(found) = outcome.findings.iter().find(|found| found.key == self.key) {
                let steps = tidy(&job.steps, found.frame);
                if cost(&steps) < cost(&self.best) {
                    (self.best, taken) = (steps, Some(index));
                }
            }
        }
        taken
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

/// After the presses it counts the controls, and keys as less than a pad's buttons.
fn cost(steps: &[Step]) -> (usize, usize, usize, u64) {
    let controls = used(steps)
        .into_iter()
        .map(|control| Control::COUNT + control.number());
    let inputs = steps.iter().filter(|step| step.control != Control::Nothing);
    (
        presses(steps),
        controls.sum(),
        inputs.count(),
        frames(steps),
    )
}

fn used(steps: &[Step]) -> Vec<Control> {
    Controls::default().of(steps).known
}

impl Edit {
    /// The `number`th way to make this edit, or `None` after the last.
    fn apply(self, steps: &[Step], number: usize, known: &[Control]) -> Option<Vec<Step>> {
        let mut edited = steps.to_vec();
        let span = |size: usize| {
            let start = number * if size > 6 { size / 2 } else { 1 };
            (start < steps.len()).then(|| start..steps.len().min(start + size))
        };
        let mute = |step: &mut Step| *step = Step::pause(step.wait);
        match self {
            Self::Drop => {
                let control = *used(steps).get(number)?;
                edited
                    .iter_mut()
                    .filter(|step| step.control == control)
                    .for_each(mute);
            }
            Self::Swap => {
                let old = *used(steps).get(number.checked_div(known.len())?)?;
                let new = known[number % known.len()];
                if old.button().is_some() && new.button().is_some() {
                    let steps = edited.iter_mut().filter(|step| step.control == old);
                    steps.for_each(|step| step.control = new);
                }
            }
            Self::Cut(size) => {
                let span = span(size)?;
                for at in span.clone() {
                    let control = steps[at].control;
                    let undone = steps[at + 1..span.end].iter().any(|s| s.control == control);
                    edited[at].wait = 0;
                    if undone || !control.lasts() {
                        mute(&mut edited[at]);
                    }
                }
            }
            Self::Mute(size) => edited[span(size)?].iter_mut().for_each(mute),
            Self::Hurry(part, size) => {
                for step in &mut edited[span(size)?] {
                    step.wait = step.wait.div_ceil(part);
                }
            }
        }
        Some(edited)
    }
}
