//! What is written down about a run: its frames, its saves and its checks.

use std::mem;
use std::path::PathBuf;

use anyhow::Result;

use super::format::Line;
use super::journal::{Journal, Pretend};
use super::recorder::{Mark, Recorder};
use crate::input::Event;
use crate::runtime::{Elapsed, Engine, Program};

/// Frames between checksums. More often would make recording cost over 1% of a large frame.
const CHECK_EVERY: u64 = 30;

/// The most that is kept in memory in case of a crash: hours of keyboard play.
pub(crate) const CRASH_LIMIT: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct Recording {
    pub recorder: Option<Recorder>,
    /// Where the user asked for the recording. Without it, one is kept only for a crash.
    pub target: Option<PathBuf>,
    pub journal: Journal,
    /// Frames run so far.
    pub frames: u64,
    /// Whether the picture is that of the last frame, and has no checksum yet.
    unchecked: bool,
}

/// A point that the recording can go back to.
#[derive(Clone)]
pub(crate) struct Position {
    recorded: Option<Mark>,
    saves: Pretend,
    frames: u64,
}

impl Recording {
    pub fn open_target(&mut self) -> Result<()> {
        match (&mut self.recorder, &self.target) {
            (Some(recorder), Some(target)) => recorder.open(target),
            _ => Ok(()),
        }
    }

    pub fn before_frame(&mut self, events: &[Event], elapsed: Elapsed) -> Result<()> {
        self.frames += 1;
        if self.target.is_none() {
            self.recorder
                .take_if(|recorder| recorder.bytes_in_memory() > CRASH_LIMIT);
        }
        let Some(recorder) = &mut self.recorder else {
            return Ok(());
        };
        recorder.add_frame(events, elapsed);
        recorder.flush()
    }

    /// Records what the program loaded. It is called after a failure too.
    pub fn note_saves(&mut self) {
        for line in self.journal.take_news() {
            self.add(&line);
        }
    }

    pub fn after_frame(&mut self, engine: &mut Engine<dyn Program + '_>) {
        self.note_saves();
        self.unchecked |= engine.ctx.running;
        if self.frames.is_multiple_of(CHECK_EVERY) || !engine.ctx.running {
            self.add_check(engine);
        }
        if !engine.ctx.running {
            self.add(&Line::End);
        }
    }

    pub fn add_check(&mut self, engine: &mut Engine<dyn Program + '_>) {
        if mem::take(&mut self.unchecked) && self.target.is_some() {
            self.add(&Line::Check(checksum(engine)));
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
        }
    }

    pub fn go_back(&mut self, to: &Position) -> Result<()> {
        (self.frames, self.unchecked) = (to.frames, false);
        self.journal.go_back(&to.saves);
        self.recorder
            .as_mut()
            .zip(to.recorded)
            .map_or(Ok(()), |(recorder, mark)| recorder.cut_back(mark))
    }
}

/// The picture and the random stream. The state itself cannot be hashed, having no bounds.
pub(crate) fn checksum(engine: &mut Engine<dyn Program + '_>) -> u64 {
    engine.picture().checksum() ^ u64::from(engine.ctx.world.rng.clone().bits())
}
