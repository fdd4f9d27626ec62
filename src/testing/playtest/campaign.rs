//! A whole playtest: it searches, and shrinks, confirms and writes up what it finds.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::effort::Budget;
use super::job::{Finding, Job, Outcome, draft, folder};
use super::player::{Controls, Player};
use super::pool::Pool;
use super::search::{LONGEST_RUN, Round, Search};
use super::shrink::Shrinker;
use super::step::{Step, frames, tidy};
use super::words::describe;
use crate::canvas::Digest;

/// With this many failures there is enough to do, and the rest are often the same in other words.
const MOST_FAILURES: usize = 10;

/// The most frames that shrinking one run may take, unless the run is very long.
const SHRINK_FRAMES: u64 = 900_000;

pub(crate) struct Plan {
    pub seed: u64,
    /// The search ends after this many frames, or this long.
    pub frames: u64,
    pub time: Option<Duration>,
    pub goals: Vec<String>,
    /// Whether there is anything to go on for once each goal is reached.
    pub has_rules: bool,
    pub cores: usize,
    /// A frame that takes this long has hung.
    pub patience: Duration,
}

/// A failure or a goal, written up.
#[derive(Debug)]
pub(crate) struct Found {
    /// The goal's name, or what went wrong and where.
    pub what: String,
    pub input: String,
    pub replay: PathBuf,
}

#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub frames: u64,
    pub runs: u64,
    pub tick_rate: u64,
    /// The time spent searching.
    pub took: Duration,
    pub is_shrinking: bool,
    pub failures: Vec<Found>,
    pub goals: Vec<Found>,
    /// The run that got furthest, if a goal was missed.
    pub furthest: Option<Found>,
}

pub(super) struct Campaign<'a> {
    plan: &'a Plan,
    pool: Pool<'a>,
    search: Search,
    /// What each job is like, but for its steps.
    usual: Job,
    /// The key of each finding that has been dealt with.
    seen: Vec<String>,
    repeats: bool,
    /// Nothing more can be played.
    is_over: bool,
    summary: Summary,
    tell: &'a mut dyn FnMut(&Summary),
}

impl<'a> Campaign<'a> {
    /// Plays to the end of `plan`, and shows `tell` how it stands after each round.
    pub fn run(
        plan: &'a Plan,
        pool: Pool<'a>,
        tell: &'a mut dyn FnMut(&Summary),
    ) -> Result<Summary> {
        let mut campaign = Self {
            plan,
            search: Search::new(plan.seed, Controls::default(), false),
            usual: Job {
                seed: plan.seed,
                // Each hang costs this much, so the search suspects early and confirms later.
                patience: plan.patience.as_millis() as u64
                    / if pool.survives_hangs { 5 } else { 1 },
                ..Job::default()
            },
            pool,
            seen: Vec::new(),
            repeats: true,
            is_over: false,
            summary: Summary::default(),
            tell,
        };
        campaign.meet()?;
        let mut rounds = 0_u64;
        while campaign.goes_on() {
            campaign.round(rounds)?;
            rounds += 1;
            if rounds.is_power_of_two() && rounds.ilog2().is_multiple_of(2) {
                campaign.audit_furthest()?;
            }
        }
        campaign.pool.deadline = None;
        if campaign.summary.goals.len() < plan.goals.len() && !campaign.is_over {
            let job = campaign
                .usual
                .after(&tidy(&campaign.search.archive.furthest(), u64::MAX));
            campaign.summary.furthest = Some(campaign.record(&job, "furthest")?.0);
        }
        Ok(campaign.summary)
    }

    fn goes_on(&self) -> bool {
        let (plan, summary) = (self.plan, &self.summary);
        let is_won = !plan.goals.is_empty() && summary.goals.len() == plan.goals.len();
        let has_time = plan.time.is_none_or(|time| summary.took < time);
        let has_work = (plan.has_rules || !is_won) && summary.failures.len() < MOST_FAILURES;
        has_time && has_work && summary.frames < plan.frames && !self.is_over
    }

    /// Runs the game's first frames, to learn what it asks for and whether it can be copied.
    fn meet(&mut self) -> Result<()> {
        let mut jobs = [Job {
            steps: vec![Step::pause(2)],
            fresh: true,
            ..self.usual.clone()
        }];
        let outcomes = self.pool.play(&mut jobs, 1)?;
        self.search.controls.learn(&outcomes[0]);
        self.usual.fresh = !outcomes[0].can_copy;
        self.summary.tick_rate = outcomes[0].tick_rate;
        self.take_in(&jobs, &outcomes)?;
        self.is_over |= outcomes[0].frames == 0;
        Ok(())
    }

    fn round(&mut self, number: u64) -> Result<()> {
        let started = Instant::now();
        self.pool.deadline = self
            .plan
            .time
            .map(|time| started + time - self.summary.took);
        if self.search.archive.is_full() {
            self.usual.seed = self.search.rng.bits().into();
            self.search = Search::new(self.usual.seed, self.search.controls.clone(), false);
            self.pool.renew();
        }
        let (mut round, left) = (Round::default(), self.plan.frames - self.summary.frames);
        // The first rounds are small, so that a slow game gets through them.
        let jobs = self.pool.jobs_per_round().min(8 << number.min(8));
        self.search.explore(&mut round, &self.usual, jobs, left);
        if round.frames < left {
            let anew = number < 16 || number.is_multiple_of(4);
            self.search.probe(&mut round, &self.usual, anew);
            let long = self
                .search
                .rng
                .below((self.summary.frames / 8).min(LONGEST_RUN));
            match number % 32 {
                0 | 8 | 24 => self.search.ramble(&mut round, &self.usual, 300, true),
                16 => self
                    .search
                    .ramble(&mut round, &self.usual, long.min(left), false),
                _ => {}
            }
        }
        let outcomes = self.pool.play(&mut round.jobs, self.usual.tries())?;
        self.search.learn(&round, &outcomes);
        self.summary.took += started.elapsed();
        self.take_in(&round.jobs, &outcomes)
    }

    fn take_in(&mut self, jobs: &[Job], outcomes: &[Outcome]) -> Result<()> {
        for (job, outcome) in jobs.iter().zip(outcomes) {
            let played = outcome
                .frames
                .saturating_sub(frames(&job.steps[..job.from]));
            if played > 0 || !outcome.timed_out {
                self.summary.frames += played.max(1);
                self.summary.runs += 1;
            }
            let is_usual = job.seed == self.usual.seed;
            self.usual.sighted |= is_usual && job.sighted;
            for finding in &outcome.findings {
                let counts = is_usual || !finding.is_goal;
                let has_room = self.summary.failures.len() < MOST_FAILURES && !self.is_over;
                if counts && has_room && !self.seen.contains(&finding.key) {
                    self.follow_up(job, finding)?;
                }
            }
        }
        (self.tell)(&self.summary);
        Ok(())
    }

    fn follow_up(&mut self, job: &Job, finding: &Finding) -> Result<()> {
        let mut found = job.after(&tidy(&job.steps, finding.frame));
        (found.wants_views, found.wants_trace) = (false, false);
        self.is_over |= finding.is_hang && !self.pool.survives_hangs;
        self.summary.is_shrinking = true;
        (self.tell)(&self.summary);
        let shrunk = self.shrink(found.clone(), finding)?;
        self.summary.is_shrinking = false;
        self.pool.deadline = None;
        let name = if finding.is_goal { "goal" } else { "failure" };
        for job in [&shrunk, &found] {
            let (mut written, outcome) = self.record(job, name)?;
            if let Some(again) = outcome.findings.iter().find(|f| f.key == finding.key) {
                if finding.is_hang {
                    self.usual.patience = self.plan.patience.as_millis() as u64 / 20;
                }
                written.what = again.headline();
                self.add(finding, written);
                // That run drew every frame and ran the destroy hooks, which few others do.
                let confirmed = Job {
                    fresh: true,
                    sighted: true,
                    ..job.clone()
                };
                let is_new = |other: &&Finding| !other.is_goal && !self.seen.contains(&other.key);
                return match outcome.findings.iter().find(is_new) {
                    Some(other) => self.follow_up(&confirmed, other),
                    None => Ok(()),
                };
            }
            // It is of no use, and one that stays does no harm.
            let _ = fs::remove_file(written.replay);
        }
        if finding.is_hang {
            // It was only a slow frame.
            self.usual.patience = self.plan.patience.as_millis() as u64;
            (self.is_over, self.pool.lost_threads) = (false, 0);
        } else if !job.fresh {
            self.give_up_copies();
        } else {
            self.report_unrepeatable(&found)?;
            if !finding.is_goal {
                let (mut written, _) = self.record(&found, name)?;
                written.what =
                    finding.headline() + "\n    it did not happen again with the same input";
                self.add(finding, written);
            }
            self.seen.push(finding.key.clone());
        }
        Ok(())
    }

    fn add(&mut self, finding: &Finding, written: Found) {
        self.seen.push(finding.key.clone());
        match finding.is_goal {
            true => self.summary.goals.push(written),
            false => self.summary.failures.push(written),
        }
        (self.tell)(&self.summary);
    }

    fn shrink(&mut self, mut run: Job, finding: &Finding) -> Result<Job> {
        let (least, most) = (Duration::from_secs(3), Duration::from_secs(30));
        let time = self.plan.time.map(|time| time.clamp(least, most));
        self.pool.deadline = time.map(|time| Instant::now() + time);
        if finding.is_hang {
            run.patience = self.plan.patience.as_millis() as u64 / 50;
        } else if run.fresh && !self.usual.fresh {
            // What a run with a seed of its own has met is quicker to shrink in the usual game.
            let mut quicker = [self.usual.after(&run.steps)];
            let outcomes = self.pool.play(&mut quicker, 1)?;
            if outcomes[0].findings.iter().any(|f| f.key == finding.key) {
                [run] = quicker;
            }
        }
        let frames = (SHRINK_FRAMES.min(self.plan.frames)).max(300 * frames(&run.steps));
        let budget = time.map_or(Budget::Frames(frames), |time| {
            Budget::Time(Instant::now(), time)
        });
        let controls = &self.search.controls;
        Shrinker::shrink(&mut self.pool, &run, &finding.key, controls, budget)
    }

    /// Plays `job` in a new game with every frame drawn, and keeps that as a replay.
    fn record(&mut self, job: &Job, name: &str) -> Result<(Found, Outcome)> {
        static DRAFTS: AtomicU64 = AtomicU64::new(1);
        let number = u64::from(std::process::id()) << 32 | DRAFTS.fetch_add(1, Relaxed);
        let cannot = || format!("cannot keep a replay in {}", folder().display());
        fs::create_dir_all(folder()).with_context(cannot)?;
        let mut jobs = [Job {
            fresh: true,
            sighted: true,
            draft: number,
            patience: self.plan.patience.as_millis() as u64,
            ..job.clone()
        }];
        let outcome = self.pool.play(&mut jobs, 1)?.remove(0);
        // Named after what it holds, so that tests which run side by side never share a name.
        let hash = Digest::name(&fs::read_to_string(draft(number)).with_context(cannot)?);
        let replay = folder().join(format!("{name}-{:010x}.replay", hash >> 24));
        fs::rename(draft(number), &replay).with_context(cannot)?;
        let input = describe(&job.steps, &outcome.labels, self.summary.tick_rate);
        let what = name.into();
        Ok((
            Found {
                what,
                input,
                replay,
            },
            outcome,
        ))
    }

    /// Plays one long run in two new games and by way of copies. All three should draw the same.
    fn audit_furthest(&mut self) -> Result<()> {
        if !self.repeats || !self.goes_on() {
            return Ok(());
        }
        let started = Instant::now();
        self.pool.deadline = self
            .plan
            .time
            .map(|time| started + (time - self.summary.took) / 4);
        let mut job = self.usual.after(&self.search.archive.furthest());
        let search = &mut self.search;
        let style = search.rng.bits().into();
        Player::new(&search.controls, &mut search.rng, &mut job.steps).play(
            style,
            120,
            u64::MAX,
            false,
        );
        job.wants_trace = true;
        let fresh = Job {
            fresh: true,
            from: 0,
            ..job.clone()
        };
        let mut jobs = vec![fresh.clone(), fresh];
        jobs.extend((!job.fresh).then_some(Job { from: 0, ..job }));
        let outcomes = self.pool.play(&mut jobs, 1)?;
        self.summary.took += started.elapsed();
        self.pool.deadline = None;
        let parting = |other: &Outcome| {
            let mut pairs = outcomes[0].trace.iter().zip(&other.trace);
            pairs.position(|(one, other)| one != other)
        };
        if let Some(step) = parting(&outcomes[1]) {
            let job = self.usual.after(&tidy(&jobs[0].steps[..=step], u64::MAX));
            self.report_unrepeatable(&job)?;
        } else if outcomes.get(2).and_then(parting).is_some() {
            self.give_up_copies();
        }
        Ok(())
    }

    /// Some of the game is outside its state, or behind an `Rc`, and a copy does not bring it back.
    fn give_up_copies(&mut self) {
        self.usual.fresh = true;
        self.search = Search::new(self.usual.seed, self.search.controls.clone(), false);
        self.pool.renew();
    }

    fn report_unrepeatable(&mut self, job: &Job) -> Result<()> {
        if std::mem::replace(&mut self.repeats, false) {
            let (mut written, _) = self.record(job, "unrepeatable")?;
            written.what = "the game is not repeatable: the same input gave two different runs\n    \
                look for the order of a HashMap or HashSet, a clock, or another crate's random numbers"
                .into();
            self.summary.failures.push(written);
        }
        Ok(())
    }
}

impl Finding {
    fn headline(&self) -> String {
        match self.place.as_str() {
            _ if self.is_goal => self.key.clone(),
            "" => self.message.clone(),
            place => format!("{}\n    at {place}", self.message),
        }
    }
}
