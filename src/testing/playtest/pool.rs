//! Shares jobs out among the cores.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use anyhow::Result;

use super::job::{Job, Outcome};

/// A worker as seen from outside. Dropping it ends the worker.
pub(super) trait Link: Send {
    fn play(&mut self, job: &Job) -> Result<Outcome>;
}

pub(super) type Start<'a> = &'a (dyn Fn() -> Result<Box<dyn Link>> + Sync);

pub(super) struct Pool<'a> {
    start: Start<'a>,
    /// For each core, the worker that holds its copies.
    kept: Vec<Option<Box<dyn Link>>>,
    /// A hung process can be ended and a hung thread cannot, so then one hang ends the playtest.
    pub survives_hangs: bool,
    /// How many calls of `play` have left a thread hanging.
    pub lost_threads: usize,
    pub deadline: Option<Instant>,
}

impl<'a> Pool<'a> {
    pub fn new(start: Start<'a>, cores: usize, survives_hangs: bool) -> Self {
        Self {
            start,
            kept: (0..cores).map(|_| None).collect(),
            survives_hangs,
            lost_threads: 0,
            deadline: None,
        }
    }

    /// With a budget in frames, the result must not depend on the cores.
    pub fn jobs_per_round(&self) -> usize {
        self.deadline.map_or(48, |_| (8 * self.kept.len()).max(32))
    }

    /// Ends the workers, whose hooks may hold something spoilt.
    pub fn renew(&mut self) {
        self.kept.fill_with(|| None);
    }

    /// The outcome of each job. `together` jobs in a row go to one worker, to share a copy.
    pub fn play(&mut self, jobs: &mut [Job], together: usize) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        outcomes.resize_with(jobs.len(), || Outcome {
            timed_out: true,
            ..Outcome::default()
        });
        let helpers = jobs.len().div_ceil(together).saturating_sub(1);
        let queue = Mutex::new(jobs.chunks_mut(together).zip(outcomes.chunks_mut(together)));
        let (start, deadline, survives_hangs) = (self.start, self.deadline, self.survives_hangs);
        let (stuck, failure) = (AtomicBool::new(false), Mutex::new(Ok(())));
        let work = |kept: &mut Option<Box<dyn Link>>| {
            while let Some((jobs, outcomes)) = queue.lock().map_or(None, |mut queue| queue.next()) {
                for (job, outcome) in jobs.iter_mut().zip(outcomes) {
                    let left = deadline.map(|end| end.saturating_duration_since(Instant::now()));
                    job.time_limit = left.map_or(0, |left| left.as_millis() as u64);
                    if (left.is_some() && job.time_limit == 0) || stuck.load(Relaxed) {
                        return;
                    }
                    match play(start, kept, job) {
                        Ok(played) => *outcome = played,
                        Err(error) => return drop(failure.lock().map(|mut f| *f = Err(error))),
                    }
                    let hung = outcome.findings.iter().any(|finding| finding.is_hang);
                    stuck.fetch_or(hung && !survives_hangs, Relaxed);
                }
            }
        };
        let (first, others) = self.kept.split_first_mut().expect("there is a core");
        thread::scope(|scope| {
            for kept in others.iter_mut().take(helpers) {
                scope.spawn(|| work(kept));
            }
            work(first);
        });
        // Each core may have lost one, but the count must not depend on the cores.
        self.lost_threads += usize::from(stuck.into_inner());
        failure.into_inner().unwrap_or(Ok(()))?;
        Ok(outcomes)
    }
}

fn play(start: Start, kept: &mut Option<Box<dyn Link>>, job: &mut Job) -> Result<Outcome> {
    loop {
        let taken = kept.take_if(|_| !job.fresh);
        let mut link = taken.map_or_else(start, Ok)?;
        let outcome = link.play(job)?;
        if outcome.needs_sight {
            job.sighted = true;
            continue;
        }
        if !outcome.spent {
            *kept = Some(link);
        }
        return Ok(outcome);
    }
}
