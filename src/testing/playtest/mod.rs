//! The playtest: it plays a game by itself, to find its failures and to reach its goals.
//!
//! `campaign` runs the whole. Each round `search` picks `places` from the `archive`, and `player`
//! makes up `step`s to take from there. The `pool` hands each `job` to a `worker`, in one of the
//! `threads` or `processes`, under a `watch`. What is found goes to `shrink`, which tries
//! `edit`s and `shortcuts` on it for as long as `effort` allows, and is told in `words`.

mod archive;
mod campaign;
mod edit;
mod effort;
mod job;
mod places;
mod player;
mod pool;
mod processes;
mod search;
mod shortcuts;
mod shrink;
mod step;
mod threads;
mod watch;
mod words;
mod worker;

use std::io::{IsTerminal, stderr};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Result, bail};

use self::campaign::Campaign;
pub(crate) use self::campaign::{Found, Plan, Summary};
use self::pool::Pool;
pub(crate) use self::threads::Make;
pub(crate) use self::worker::Subject;
use crate::tools::replay_command;

impl Plan {
    pub fn new(seed: u64, frames: u64) -> Self {
        Self {
            seed,
            frames,
            time: None,
            goals: Vec::new(),
            has_rules: false,
            cores: thread::available_parallelism().map_or(1, usize::from),
            patience: Duration::from_secs(5),
        }
    }
}

/// Plays the games that `make` makes. It is an error if one fails or a goal is missed.
pub(crate) fn run_in_test(plan: &Plan, make: &Make) -> Result<Summary> {
    let start = || threads::start(make.clone());
    let summary = Campaign::run(plan, Pool::new(&start, plan.cores, false), &mut |_| {})?;
    let mut problems = Vec::new();
    for failure in &summary.failures {
        problems.push(failure.write_up(&failure.what, false)?);
    }
    for goal in &plan.goals {
        if !summary.goals.iter().any(|reached| reached.what == *goal) {
            let missed = format!("the goal {goal:?} was not reached");
            problems.push(match &summary.furthest {
                Some(run) => run.write_up(&(missed + "; this is the furthest run"), false)?,
                None => missed,
            });
        }
    }
    if problems.is_empty() {
        return Ok(summary);
    }
    bail!(
        "the playtest {}, and:\n\n{}",
        summary.played(),
        problems.join("\n\n")
    )
}

/// Obeys `ONFRAME_PLAYTEST`: plays this program for `time`, or `subject` if this is a worker.
pub(crate) fn run_as_program(subject: &mut dyn Subject, time: Duration, seed: u64) -> Result<()> {
    static APPS: AtomicUsize = AtomicUsize::new(0);
    let app = APPS.fetch_add(1, Relaxed);
    match env::var(processes::WORKER) {
        Ok(wanted) if wanted == app.to_string() => processes::serve(subject),
        Ok(_) => return Ok(()),
        Err(_) => {}
    }
    let plan = Plan {
        time: Some(time),
        ..Plan::new(seed, u64::MAX)
    };
    let (mut told, mut shown, mut width) = (0, Duration::ZERO, 0);
    let mut show = |line: String| {
        if stderr().is_terminal() {
            eprint!("\r{:width$}\r{line}", "");
            width = line.len();
        }
    };
    let mut tell = |summary: &Summary| {
        for failure in &summary.failures[told..] {
            show(String::new());
            let what = format!(
                "found after {:.1} s: {}",
                summary.took.as_secs_f32(),
                failure.what
            );
            eprintln!(
                "onframe: {}\n",
                failure.write_up(&what, true).unwrap_or(what)
            );
        }
        told = summary.failures.len();
        if summary.is_shrinking {
            show("playtest: shrinking the input of a failure".into());
        } else if summary.took >= shown {
            shown = summary.took + Duration::from_millis(200);
            let (done, frames) = (summary.took.as_secs(), summary.frames);
            show(format!(
                "playtest: {done} of {time:?}, {frames} frames, {told} found"
            ));
        }
    };
    let start = || processes::start(app);
    let summary = Campaign::run(&plan, Pool::new(&start, plan.cores, true), &mut tell);
    show(String::new());
    let summary = summary?;
    match summary.failures.len() {
        0 => eprintln!(
            "onframe: the playtest {}, and met no failure; there may be some that it did not reach",
            summary.played()
        ),
        1 => bail!("the playtest {}, and found 1 failure", summary.played()),
        count => bail!(
            "the playtest {}, and found {count} failures",
            summary.played()
        ),
    }
    Ok(())
}

impl Summary {
    pub fn played(&self) -> String {
        let (frames, runs) = (self.frames, self.runs);
        let length = match frames / self.tick_rate.max(1) {
            seconds @ ..120 => format!("{seconds} s"),
            seconds @ ..7_200 => format!("{} minutes", seconds / 60),
            seconds => format!("{} hours", seconds / 3_600),
        };
        format!("played {frames} frames ({length} of the game) in {runs} runs")
    }
}

impl Found {
    /// A test's executable is not the game, so there the command is cargo's.
    pub fn write_up(&self, what: &str, this_program: bool) -> Result<String> {
        let command = replay_command(&self.replay, this_program)?;
        Ok(format!(
            "{what}\n    {}\n    to see it, run\n    {command}",
            self.input
        ))
    }
}
