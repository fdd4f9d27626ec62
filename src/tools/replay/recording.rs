//! What is written down about a run: its frames, its saves and its checks.

use std::mem;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::check::{CHECK_EVERY, Recent};
use super::format::Line;
use super::journal::{Journal, Pretend};
use super::recorder::{Mark, Recorder};
use crate::input::Event;
use crate::math::Rng;
use crate::runtime::{Elapsed, Engine, Program, Stage};

/// A digest slows each draw call. So a recording that is kept only for a crash has one for every
/// frame only while render hooks take less than this, and otherwise for the frames with a check.
const QUICK_RENDER: Duration = Duration::from_micros(500);

/// The most that is kept in memory in case of a crash: hours of keyboard play.
pub(crate) const CRASH_LIMIT: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct Recording {
    pub recorder: Option<Recorder>,
    /// Where the user asked for the recording. Without it, one is kept only for a crash.
    pub target: Option<PathBuf>,
    /// Live coding replays it from memory, however long it is.
    pub is_unlimited: bool,
    /// It passed [`CRASH_LIMIT`], and was dropped.
    pub grew_too_long: bool,
    pub journal: Journal,
    /// Frames run so far.
    pub frames: u64,
    pub recent: Recent,
    /// Whether the last frame has no check yet.
    unchecked: bool,
    /// The run as the frame that is running found it. It stays if that frame fails.
    before: Option<(Recent, Rng)>,
}

/// A point that the recording can go back to.
#[derive(Clone)]
pub(crate) struct Position {
    recorded: Option<Mark>,
    saves: Pretend,
    frames: u64,
    recent: Recent,
    unchecked: bool,
}

impl Recording {
    pub fn open_target(&mut self) -> Result<()> {
        match (&mut self.recorder, &self.target) {
            (Some(recorder), Some(target)) => recorder.open(target),
            _ => Ok(()),
        }
    }

    /// Writes the coming frame down, and asks `engine` for its digest if a check will need that.
    pub fn before_frame(
        &mut self,
        events: &[Event],
        elapsed: Elapsed,
        engine: &mut Engine<dyn Program + '_>,
        replaying: bool,
    ) -> Result<()> {
        self.frames += 1;
        let quick = engine.stopwatch.stages[Stage::Render as usize] < QUICK_RENDER;
        let for_crash = self.recorder.is_some() && (quick || self.check_is_due());
        engine.digest = (replaying || self.target.is_some() || for_crash).then_some(0);
        self.before = Some((self.recent, engine.ctx.world.rng.clone()));
        if self.target.is_none() && !self.is_unlimited {
            let is_full = |recorder: &mut Recorder| recorder.bytes_in_memory() > CRASH_LIMIT;
            self.grew_too_long |= self.recorder.take_if(is_full).is_some();
        }
        let Some(recorder) = &mut self.recorder else {
            return Ok(());
        };
        recorder.add_frame(events, elapsed);
        recorder.flush()
    }

    /// Records what the program loaded. It is called after a failure too.
    pub fn note_saves(&mut self) {
        for line in self.journal.take_lines() {
            self.add(&line);
        }
    }

    /// Writes down what came of a frame that ran well, and returns the run as that frame found it.
    pub fn after_frame(&mut self, engine: &mut Engine<dyn Program + '_>) -> Option<(Recent, Rng)> {
        self.note_saves();
        self.recent.push(engine.digest.take());
        self.unchecked = true;
        let found = self.before.take();
        if self.check_is_due() || !engine.ctx.running {
            self.add_check(&engine.ctx.world.rng, || None);
        }
        if !engine.ctx.running {
            self.add(&Line::End);
        }
        found
    }

    fn check_is_due(&self) -> bool {
        self.frames.is_multiple_of(CHECK_EVERY.into())
    }

    /// Gives the last frame its check, or if it never ended marks it as failed in `build`.
    pub fn add_check(&mut self, rng: &Rng, build: fn() -> Option<u64>) {
        let unchecked = mem::take(&mut self.unchecked);
        if let Some((recent, rng)) = self.before.take() {
            self.add(&Line::Failed(recent.check(&rng), build()));
        } else if unchecked {
            self.add(&Line::Check(self.recent.check(rng)));
        }
    }

    fn add(&mut self, line: &Line) {
        if let Some(recorder) = &mut self.recorder {
            recorder.add(line);
        }
    }

    pub fn close(&mut self) -> Result<()> {
        self.note_saves();
        self.recorder.as_mut().map_or(Ok(()), Recorder::flush)
    }

    pub fn position(&self) -> Position {
        Position {
            recorded: self.recorder.as_ref().map(Recorder::mark),
            saves: self.journal.pretend(),
            frames: self.frames,
            recent: self.recent,
            unchecked: self.unchecked,
        }
    }

    pub fn go_back(&mut self, to: &Position) -> Result<()> {
        (self.frames, self.recent, self.unchecked) = (to.frames, to.recent, to.unchecked);
        self.journal.go_back(&to.saves);
        self.recorder
            .as_mut()
            .zip(to.recorded)
            .map_or(Ok(()), |(recorder, mark)| recorder.cut_back(mark))
    }
}
