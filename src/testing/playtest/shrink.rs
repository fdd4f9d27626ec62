//! Makes a run as short as it can be while it still ends in the same finding.

use std::ops::Range;

use anyhow::Result;

use super::edit::Edit;
use super::effort::{Budget, Effort};
use super::job::{Job, Outcome};
use super::player::Controls;
use super::pool::Pool;
use super::shortcuts::{SLACK, Shortcuts};
use super::step::{Control, Step, frames, is_press, presses, tidy, used};
use crate::math::Rng;

/// How many edits are tried side by side. It is fixed, so that the cores change no result.
const AT_ONCE: usize = 8;

/// How many presses are searched for idle ones at a time.
const STRETCH: usize = 32;

/// Presses are tried two at a time in a run that has no more than this.
const FEW: usize = 48;

/// In a test each try that hangs leaves a thread behind, which may keep a core busy for good.
const MOST_LOST_THREADS: usize = 4;

/// What an edited run must still do.
#[derive(Clone, Copy)]
enum Aim {
    Finding,
    /// Left alone after this many frames, it gives this trace.
    Look(u64, u64),
}

pub(super) struct Shrinker<'a, 'b> {
    pool: &'a mut Pool<'b>,
    /// What each job is like, but for its steps.
    usual: Job,
    controls: &'a Controls,
    key: &'a str,
    best: Vec<Step>,
    rng: Rng,
    effort: Effort,
    shortcuts: Shortcuts<'a>,
}

impl<'a, 'b> Shrinker<'a, 'b> {
    /// A job like `run`, and no longer, that ends in the finding with this `key`.
    pub fn shrink(
        pool: &'a mut Pool<'b>,
        run: &Job,
        key: &'a str,
        controls: &'a Controls,
        budget: Budget,
    ) -> Result<Job> {
        let mut shrinker = Self {
            pool,
            usual: run.after(&[]),
            controls,
            key,
            best: run.steps.clone(),
            rng: Rng::new(run.seed),
            effort: Effort::new(budget, presses(&run.steps)),
            shortcuts: Shortcuts::new(run.seed, controls),
        };
        shrinker.take_turns()?;
        shrinker.effort.use_reserve();
        shrinker.simplify()?;
        shrinker.edit()?;
        Ok(run.after(&shrinker.best))
    }

    /// Each method may open the way for another.
    fn take_turns(&mut self) -> Result<()> {
        let mut before = usize::MAX;
        while presses(&self.best) < before {
            self.edit()?;
            before = presses(&self.best);
            self.edit_pairs()?;
            while self.may_search() && presses(&self.best) == before {
                self.search()?;
                let count = 2 * self.pool.jobs_per_round();
                let edits = Edit::variations(&self.best, self.controls, &mut self.rng, count);
                self.sweep(edits.into_iter(), Aim::Finding)?;
            }
        }
        Ok(())
    }

    fn play(&mut self, jobs: &mut [Job]) -> Result<Vec<Outcome>> {
        self.pool.deadline = self.effort.deadline();
        self.pool.play(jobs, 1)
    }

    fn goes_on(&self) -> bool {
        self.effort.goes_on() && self.pool.lost_threads < MOST_LOST_THREADS
    }

    /// Edits the run until no edit helps. The boldest come first, and leave less for the rest to do.
    fn edit(&mut self) -> Result<()> {
        let mut before = None;
        while before.replace(cost(&self.best)) != Some(cost(&self.best)) {
            for edit in [Edit::Mute, Edit::Cut] {
                // All but the last press, the last two, the last four, and so on.
                let count = presses(&self.best);
                let starts = halvings(count).map(|kept| 0..count.saturating_sub(kept));
                self.sweep(starts.map(edit), Aim::Finding)?;
            }
            self.sweep(used(&self.best).into_iter().map(Edit::Drop), Aim::Finding)?;
            for size in halvings(presses(&self.best)) {
                if size == STRETCH / 2 && presses(&self.best) > 2 * STRETCH {
                    self.mute_idle_presses()?;
                }
                self.along(size, Edit::Mute)?;
                self.along(size, Edit::Cut)?;
            }
            self.along(1, |press| Edit::Hold(press.start))?;
            self.simplify()?;
        }
        Ok(())
    }

    /// Tries the edits that leave as many presses, but plainer or sooner.
    fn simplify(&mut self) -> Result<()> {
        self.swap_buttons()?;
        self.along(1, |press| Edit::Click(press.start))?;
        for size in [presses(&self.best).max(1), 1] {
            self.along(size, |presses| Edit::Hurry(presses, u16::MAX))?;
            self.along(size, |presses| Edit::Hurry(presses, 2))?;
        }
        Ok(())
    }

    /// Tries an edit on spans of `size` presses, all along the run.
    fn along(&mut self, size: usize, edit: fn(Range<usize>) -> Edit) -> Result<()> {
        let starts = (0..presses(&self.best).max(1)).step_by(if size > 4 { size } else { 1 });
        self.sweep(starts.map(|start| edit(start..start + size)), Aim::Finding)
    }

    fn swap_buttons(&mut self) -> Result<()> {
        let (mut swaps, is_button) = (Vec::new(), |control: &&Control| control.button().is_some());
        for &old in used(&self.best).iter().filter(is_button) {
            let others = self.controls.known.iter().filter(is_button);
            swaps.extend(others.map(|&new| Edit::Swap(old, new)));
        }
        self.sweep(swaps.into_iter(), Aim::Finding)
    }

    fn edit_pairs(&mut self) -> Result<()> {
        let count = presses(&self.best);
        if count > FEW {
            return Ok(());
        }
        let pairs = (0..count).flat_map(|late| (0..late).map(move |early| (early, late)));
        let edits = pairs.flat_map(|(early, late)| {
            [
                Edit::Merge(late, early),
                Edit::Merge(early, late),
                Edit::Pair(early, late),
            ]
        });
        self.sweep(edits, Aim::Finding)
    }

    /// Most presses of a long run change nothing, and that shows a moment later. So this plays each
    /// try only to the end of a stretch, and only the result to the end of the run.
    fn mute_idle_presses(&mut self) -> Result<()> {
        for stretch in (0..presses(&self.best) / STRETCH).rev() {
            if !self.goes_on() {
                break;
            }
            let (start, sure) = (stretch * STRETCH, self.best.clone());
            let frame = frame_of_press(&sure, start + STRETCH);
            let mut look = [self.job(&sure, Aim::Look(frame, 0))];
            let [trace] = self.play(&mut look)?[0].trace[..] else {
                continue;
            };
            for size in halvings(STRETCH / 2) {
                let end = (start + STRETCH + presses(&self.best)).saturating_sub(presses(&sure));
                let spans = (start..end).step_by(size).map(|at| at..end.min(at + size));
                self.sweep(spans.map(Edit::Mute), Aim::Look(frame, trace))?;
            }
            let hopeful = std::mem::replace(&mut self.best, sure);
            if presses(&hopeful) < presses(&self.best) {
                let mut jobs = [self.job(&hopeful, Aim::Finding)];
                let outcomes = self.play(&mut jobs)?;
                self.take_best(&jobs, &outcomes);
            }
        }
        Ok(())
    }

    /// Tries `edits` from the last to the first, and keeps each that helps.
    fn sweep(&mut self, edits: impl Iterator<Item = Edit>, aim: Aim) -> Result<()> {
        let mut edits: Vec<_> = edits.collect();
        // Where most edits help, most of a batch would have to be tried again.
        let least = if self.pool.lost_threads > 0 { 1 } else { 2 };
        let mut at_once = least;
        while !edits.is_empty() && self.goes_on() {
            let (mut tries, mut jobs, limit) = (Vec::new(), Vec::new(), cost(&self.best));
            while jobs.len() < at_once
                && let Some(edit) = edits.pop()
            {
                if let Some(steps) = edit.apply(&self.best).filter(|steps| cost(steps) < limit) {
                    jobs.push(self.job(&steps, aim));
                    tries.push((edit, steps));
                }
            }
            let outcomes = self.play(&mut jobs)?;
            let mut helpful = Vec::new();
            for ((edit, steps), (job, outcome)) in tries.into_iter().zip(jobs.iter().zip(&outcomes))
            {
                let shorter = match aim {
                    Aim::Finding => self.up_to_finding(job, outcome),
                    Aim::Look(_, trace) => (outcome.trace == [trace]).then_some(steps),
                };
                helpful.extend(shorter.filter(|s| cost(s) < limit).map(|s| (edit, s)));
            }
            at_once = match helpful.len() {
                0 if self.pool.lost_threads == 0 => AT_ONCE.min(2 * at_once),
                _ => least,
            };
            let mut helpful = helpful.into_iter();
            if let Some((_, steps)) = helpful.next() {
                self.best = steps;
            }
            edits.extend(helpful.rev().map(|(edit, _)| edit));
            if matches!(aim, Aim::Finding) {
                self.effort.note(presses(&self.best));
                while self.may_search() && self.effort.owes_search() {
                    self.search()?;
                }
            }
        }
        Ok(())
    }

    /// A job that shows whether `steps` meet `aim`. It counts the frames that are not the best run's.
    fn job(&mut self, steps: &[Step], aim: Aim) -> Job {
        let shared = steps.iter().zip(&self.best).take_while(|(a, b)| a == b);
        let shared = shared.count();
        let mut job = self.usual.after(steps);
        match aim {
            Aim::Finding => {
                job.from = shared;
                job.steps.push(Step::pause(SLACK));
            }
            Aim::Look(frame, _) => {
                job = self.usual.after(&tidy(steps, frame));
                job.wants_trace = true;
                job.steps.push(Step::pause(SLACK / 8));
            }
        }
        let copied = if job.fresh { 0 } else { shared.min(job.from) };
        self.effort.frames_played += frames(&job.steps[copied..]);
        job
    }

    /// A round of searching could lose a thread on every core.
    fn may_search(&self) -> bool {
        self.goes_on() && presses(&self.best) > 1 && self.pool.lost_threads == 0
    }

    fn search(&mut self) -> Result<()> {
        let before = self.effort.record();
        self.pool.deadline = self.effort.deadline();
        let played = self.shortcuts.round(self.pool, &self.usual, &self.best)?;
        self.effort.frames_played += played.frames;
        self.take_best(&played.jobs, &played.outcomes);
        self.effort.credit_search(before);
        Ok(())
    }

    fn take_best(&mut self, jobs: &[Job], outcomes: &[Outcome]) {
        for (job, outcome) in jobs.iter().zip(outcomes) {
            let steps = self.up_to_finding(job, outcome);
            if let Some(steps) = steps.filter(|steps| cost(steps) < cost(&self.best)) {
                self.best = steps;
            }
        }
        self.effort.note(presses(&self.best));
    }

    fn up_to_finding(&self, job: &Job, outcome: &Outcome) -> Option<Vec<Step>> {
        let found = outcome.findings.iter().find(|found| found.key == self.key);
        found.map(|found| tidy(&job.steps, found.frame))
    }
}

/// Powers of two, from the first that covers `count` down to 1.
fn halvings(count: usize) -> impl Iterator<Item = usize> {
    (0..=count.next_power_of_two().ilog2())
        .rev()
        .map(|power| 1 << power)
}

/// The frames before press number `press`, or all of them if there is none.
fn frame_of_press(steps: &[Step], press: usize) -> u64 {
    let at = (0..steps.len())
        .filter(|&at| is_press(&steps[at..]))
        .nth(press);
    frames(&steps[..at.unwrap_or(steps.len())])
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
