//! Makes a run as short as it can be while it still ends in the same finding.

use anyhow::Result;

use super::job::{Job, Outcome};
use super::places::Spot;
use super::player::Controls;
use super::pool::Pool;
use super::search::{Purpose, Round, Search};
use super::step::{Control, Step, frames, presses, tidy};

/// How many edits are tried side by side. It is fixed, so that the cores change no result.
const AT_ONCE: usize = 4;

/// An edited run goes on for this many frames more, in case the finding only comes later.
const SLACK: u16 = 120;

/// Searching anew for a run with more presses than this would seldom beat it.
const MOST_TO_REDO: usize = 60;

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
            self.sweep(Edit::Swap)?;
            for size in sizes {
                self.sweep(Edit::Cut(size))?;
                self.sweep(Edit::Mute(size))?;
            }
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

    /// An edit shifts all that follows it, which a run with exact jumps does not survive. So this
    /// searches anew, with the run's own controls and one press fewer.
    pub fn redo(&mut self, jobs: usize, mut budget: u64) -> Result<()> {
        let mut search = Search::new(self.usual.seed, self.controls.of(&self.best), Some(0));
        let mut round = Round::default();
        let mut known = self.usual.after(&[]);
        for step in &self.best {
            // The game is looked at after each step, and any moment may be the one to leave from.
            let pauses = (0..step.wait)
                .step_by(8)
                .map(|done| (step.wait - done).min(8));
            known.steps.push(Step { wait: 0, ..*step });
            known.steps.extend(pauses.map(Step::pause));
        }
        known.wants_views = true;
        round.add(known, Purpose::Explore(Spot::default(), 0));
        while let count @ 2..=MOST_TO_REDO = presses(&self.best)
            && budget > 0
            && !(self.pool.is_late() || search.archive.is_full())
        {
            search.most_presses = Some(count - 1);
            search.explore(&mut round, &self.usual, jobs, budget);
            budget = budget.saturating_sub(round.frames);
            let outcomes = self.pool.play(&mut round.jobs, self.usual.tries())?;
            search.learn(&round, &outcomes);
            self.take_best(&round.jobs, &outcomes);
            round = Round::default();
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
