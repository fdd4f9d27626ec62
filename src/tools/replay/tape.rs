//! The run as a recording: what is being played, what is being written, and whether they agree.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::format::Line;
use super::journal::{Journal, Pretend};
use super::player::{Cursor, Player, Take};
use super::recorder::{Mark, Recorder};
use crate::input::Event;
use crate::runtime::{Clock, Elapsed, Engine, Program, Settings};

/// Frames between checksums. More often would make recording cost over 1% of a large frame.
const CHECK_EVERY: u64 = 30;

/// The most that is kept in memory in case of a crash: hours of keyboard play.
pub(crate) const CRASH_LIMIT: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct Tape {
    pub player: Option<Player>,
    pub take: Take,
    pub recorder: Option<Recorder>,
    /// Where the user asked for the recording. Without it, one is kept only for a crash.
    pub target: Option<PathBuf>,
    pub journal: Journal,
    /// Frames run so far.
    pub frames: u64,
    /// The last frame that matched its checksum.
    agreed: u64,
    pub diverged: Option<u64>,
    /// Whether the picture is that of the last frame, and has no checksum yet.
    unchecked: bool,
}

/// A point that the tape can go back to.
#[derive(Clone)]
pub(crate) struct Position {
    played: Option<Cursor>,
    recorded: Option<Mark>,
    saves: Pretend,
    frames: u64,
}

impl Tape {
    /// Starts playing `path`, or `text` under that name, and returns its seed.
    pub fn load(&mut self, path: &Path, text: Option<&str>, settings: &Settings) -> Result<u64> {
        let player = Player::open(path, text, settings, &mut self.take)?;
        self.journal.prepare(&mut self.take.saves);
        Ok(self.player.insert(player).seed)
    }

    /// Puts the next recorded frame in `take`, or returns `false` if there is none.
    pub fn cue_frame(&mut self) -> Result<bool> {
        let Some(player) = &mut self.player else {
            return Ok(false);
        };
        let found = player.read_frame(&mut self.take)?;
        self.journal.prepare(&mut self.take.saves);
        Ok(found)
    }

    /// How many frames to fast-forward, on `clock`. What closed the last run would close this one
    /// too, so the input that its last update saw is left out.
    pub fn frames_to_resume(&mut self, mut clock: Clock) -> Result<u64> {
        let Some(player) = &mut self.player else {
            return Ok(0);
        };
        let (start, mut take) = (player.at, Take::default());
        let (mut frames, mut settled) = (0, 0);
        while player.read_frame(&mut take)? {
            if take.ended_the_program {
                frames = settled;
                break;
            }
            frames += 1;
            if clock.advance(take.elapsed) > 0 {
                settled = frames;
            }
        }
        player.at = start;
        Ok(frames)
    }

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
        if let Some(expected) = self.take.check.take().filter(|_| self.diverged.is_none()) {
            if checksum(engine) == expected {
                self.agreed = self.frames;
            } else {
                self.diverged = Some(self.frames);
            }
        }
        if self.frames.is_multiple_of(CHECK_EVERY) || !engine.ctx.running {
            self.add_check(engine);
        }
        if !engine.ctx.running {
            self.add(&Line::End);
        }
    }

    pub fn add_check(&mut self, engine: &mut Engine<dyn Program + '_>) {
        if std::mem::take(&mut self.unchecked) && self.target.is_some() {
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

    /// Marks the replay as diverged if the program ended where the recorded one went on.
    pub fn program_ended(&mut self) -> Result<()> {
        if !self.take.ended_the_program && self.cue_frame()? {
            self.diverged.get_or_insert(self.frames);
        }
        Ok(())
    }

    /// An error if the run has not been the recorded one.
    pub fn verdict(&self) -> Result<()> {
        let Some((frame, player)) = self.diverged.zip(self.player.as_ref()) else {
            return Ok(());
        };
        Err(anyhow!(
            "this run differs from \"{}\" at frame {frame}, and last matched it at frame {}: the \
             program has changed, or uses something that a replay does not hold, such as a clock",
            player.path.display(),
            self.agreed.min(frame - 1),
        ))
    }

    pub fn position(&self) -> Position {
        Position {
            played: self.player.as_ref().map(|player| player.at),
            recorded: self.recorder.as_ref().map(Recorder::mark),
            saves: self.journal.pretend(),
            frames: self.frames,
        }
    }

    pub fn go_back(&mut self, to: &Position) -> Result<()> {
        (self.frames, self.unchecked) = (to.frames, false);
        if let Some((player, at)) = self.player.as_mut().zip(to.played) {
            player.at = at;
        }
        self.journal.go_back(&to.saves);
        self.recorder
            .as_mut()
            .zip(to.recorded)
            .map_or(Ok(()), |(recorder, mark)| recorder.cut_back(mark))
    }
}

/// The picture and the random stream. The state itself cannot be hashed, having no bounds.
fn checksum(engine: &mut Engine<dyn Program + '_>) -> u64 {
    engine.picture().checksum() ^ u64::from(engine.ctx.world.rng.clone().bits())
}
