//! One round of the search: jobs that start from seldom visited places, and what they teach.

use super::archive::{Archive, News};
use super::job::{Job, Outcome};
use super::places::Spot;
use super::player::{Controls, Player};
use super::step::{Control, Step, frames, presses};
use crate::math::Rng;

/// How many runs start from one place when a copy takes them there.
const TRIES: usize = 4;

const STYLES: usize = 24;

/// No run goes on from further in than this, so that each stays quick to replay.
pub(super) const LONGEST_RUN: u64 = 250_000;

/// Each job holds its whole way, so a round has fewer if they have more steps than this on average.
const STEPS_PER_JOB: usize = 20_000;

/// Why a job was made.
pub(super) enum Purpose {
    /// It goes on from this spot, in this style.
    Explore(Spot, u64),
    /// It works these controls, and the job after it is the same without them.
    Probe(Vec<Control>),
    /// Only its failures count.
    Other,
}

pub(super) struct Search {
    pub rng: Rng,
    pub controls: Controls,
    pub archive: Archive,
    /// If it is out to beat a run: the end of that, and the most presses that would.
    pub rival: Option<(Spot, usize)>,
    /// Styles of play that have lately found new scenes, and how many a run finds on average.
    styles: [u64; STYLES],
    usual_news: f32,
    /// Sets of controls of which one or more did something, each with the steps after which.
    suspects: Vec<(Vec<Step>, Vec<Control>)>,
}

#[derive(Default)]
pub(super) struct Round {
    pub jobs: Vec<Job>,
    pub purposes: Vec<Purpose>,
    /// The frames of its new steps.
    pub frames: u64,
}

impl Round {
    pub fn add(&mut self, job: Job, purpose: Purpose) {
        self.frames += frames(&job.steps[job.from..]);
        self.jobs.push(job);
        self.purposes.push(purpose);
    }
}

impl Job {
    /// A job like this one, whose new steps will follow `steps`.
    pub fn after(&self, steps: &[Step]) -> Self {
        Self {
            steps: steps.to_vec(),
            from: steps.len(),
            ..self.clone()
        }
    }

    /// How many jobs in a row share their old steps.
    pub fn tries(&self) -> usize {
        if self.fresh { 1 } else { TRIES }
    }
}

impl Search {
    pub fn new(seed: u64, controls: Controls, thrifty: bool) -> Self {
        Self {
            rng: Rng::new(seed),
            controls,
            archive: Archive::new(thrifty),
            rival: None,
            styles: std::array::from_fn(|style| style as u64),
            usual_news: 0.0,
            suspects: Vec::new(),
        }
    }

    /// Adds jobs like `usual` until there are `jobs` of them, or `budget` frames.
    pub fn explore(&mut self, round: &mut Round, usual: &Job, jobs: usize, budget: u64) {
        let most_presses = self.rival.map(|(_, most)| most);
        let mut steps = 0;
        while round.jobs.len() < jobs && round.frames < budget && steps < jobs * STEPS_PER_JOB {
            let mut spot = self.archive.choose(&mut self.rng, usual.tries() as u32);
            if let Some((end, _)) = self.rival.filter(|_| self.rng.below(2) == 0) {
                let steps = self.rng.below(end.steps.into()) as u32;
                spot = Spot { steps, ..end };
            }
            let mut way = self.archive.steps_to(spot);
            let spent = most_presses.map(|_| presses(&way));
            if frames(&way) > LONGEST_RUN || spent > most_presses || self.rng.below(24) == 0 {
                (spot, way) = (Spot::default(), Vec::new());
            }
            let spare = most_presses.map(|most| (most - presses(&way)) as u64);
            for _ in 0..usual.tries() {
                let mut job = usual.after(&way);
                job.wants_views = true;
                // Starting a game afresh costs as much as a great many frames.
                let is_long = usual.fresh && spare.is_none();
                let length = (40 + self.rng.below(200)) * if is_long { 10 } else { 1 };
                let presses = spare.map_or(u64::MAX, |spare| {
                    spare.min(self.rng.below(4) << (2 * self.rng.below(2)))
                });
                let wild = spare.is_none() && self.rng.below(12) == 0;
                let style = match self.rng.below(2 * STYLES as u64) as usize {
                    known @ ..STYLES => self.styles[known],
                    _ => self.rng.bits().into(),
                };
                Player::new(&self.controls, &mut self.rng, &mut job.steps)
                    .play(style, length, presses, wild);
                steps += job.steps.len();
                round.add(job, Purpose::Explore(spot, style));
            }
        }
    }

    /// Adds a run of plain random play, in a new game with a seed of its own.
    pub fn ramble(&mut self, round: &mut Round, usual: &Job, frames: u64, sighted: bool) {
        let mut job = Job {
            seed: self.rng.bits().into(),
            fresh: true,
            sighted: sighted || usual.sighted,
            ..usual.clone()
        };
        let (controls, rng) = (&self.controls, &mut self.rng);
        for part in [frames / 8, frames / 8, frames - frames / 4] {
            let (style, wild) = (rng.bits().into(), rng.below(4) == 0);
            Player::new(controls, rng, &mut job.steps).play(style, part, u64::MAX, wild);
        }
        round.add(job, Purpose::Other);
    }

    /// Adds pairs of jobs that find the controls which only a hook knows of. All of those are tried
    /// at once, and if the game draws anything else for it, then each half of them.
    pub fn probe(&mut self, round: &mut Round, usual: &Job, anew: bool) {
        if anew && self.suspects.is_empty() {
            let spot = self.archive.choose(&mut self.rng, 0);
            let mut unknown = self.controls.mysteries();
            self.rng.shuffle(&mut unknown);
            self.suspects.push((self.archive.steps_to(spot), unknown));
        }
        for (way, controls) in self
            .suspects
            .split_off(self.suspects.len().saturating_sub(8))
        {
            let mut with = usual.after(&way);
            with.wants_trace = true;
            Player::new(&self.controls, &mut self.rng, &mut with.steps).try_each(&controls);
            let mut without = with.clone();
            for step in &mut without.steps[way.len()..] {
                if controls.contains(&step.control) || step.control != Control::Pointer {
                    *step = Step::pause(step.wait);
                }
            }
            round.add(with, Purpose::Probe(controls));
            round.add(without, Purpose::Other);
        }
    }

    /// Gives the news of each job that explored, with its number.
    pub fn learn(&mut self, round: &Round, outcomes: &[Outcome]) -> Vec<(usize, News)> {
        let mut all_news = Vec::new();
        for (number, (job, outcome)) in round.jobs.iter().zip(outcomes).enumerate() {
            if self.rival.is_none() {
                self.controls.learn(outcome);
            }
            match &round.purposes[number] {
                &Purpose::Explore(spot, style) => {
                    let news = self.archive.add(
                        spot,
                        &job.steps,
                        job.from,
                        &outcome.views,
                        &self.controls.known,
                    );
                    for &steps in &news.facts {
                        let recent = job.steps[job.from..steps].iter().rev().take(6);
                        for step in recent.filter(|step| step.control == Control::Pointer) {
                            self.controls.add_lucky(step.value());
                        }
                    }
                    self.usual_news += (news.scenes as f32 - self.usual_news) / 64.0;
                    if news.scenes as f32 > self.usual_news {
                        self.styles[self.rng.below(STYLES as u64) as usize] = style;
                    }
                    all_news.push((number, news));
                }
                Purpose::Probe(controls) => {
                    let without = &outcomes[number + 1];
                    if outcome.trace == without.trace || outcome.timed_out || without.timed_out {
                        continue;
                    }
                    if let [control] = controls[..] {
                        self.controls.add(control);
                    } else {
                        for half in controls.chunks(controls.len().div_ceil(2).max(1)) {
                            (self.suspects).push((job.steps[..job.from].to_vec(), half.to_vec()));
                        }
                    }
                }
                Purpose::Other => {}
            }
        }
        all_news
    }
}
