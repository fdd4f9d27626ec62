//! A replay that is being played, and whether the run agrees with it.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::check::{Check, this_build};
use super::journal::Journal;
use super::player::{Frame, Player};
use crate::runtime::{Clock, Settings};

pub(crate) struct Playback {
    pub player: Player,
    /// The frame that is being played.
    pub frame: Frame,
    journal: Journal,
    /// The last frame that matched its check, and the first that did not.
    agreed: u64,
    pub diverged: Option<u64>,
    /// How far a watched replay is ahead of the wall clock.
    pub lead: Duration,
}

impl Playback {
    /// Opens `path`, or `text` under that name. Its saves will come out of `journal`.
    pub fn open(
        path: &Path,
        text: Option<&str>,
        settings: &Settings,
        journal: &Journal,
    ) -> Result<Self> {
        let mut frame = Frame::default();
        let player = Player::open(path, text, settings, &mut frame)?;
        journal.prepare(&mut frame.saves);
        Ok(Self {
            player,
            frame,
            journal: journal.clone(),
            agreed: 0,
            diverged: None,
            lead: Duration::ZERO,
        })
    }

    /// Moves on to the next frame, or returns `false` if there is none.
    pub fn advance(&mut self) -> Result<bool> {
        let found = self.player.read_frame(&mut self.frame)?;
        self.journal.prepare(&mut self.frame.saves);
        Ok(found)
    }

    /// Lets `elapsed` of wall time pass, and tells whether the next frame is due.
    pub fn is_due(&mut self, elapsed: Duration) -> bool {
        let due = self.lead <= elapsed + elapsed / 2;
        self.lead = self.lead.saturating_sub(elapsed);
        due
    }

    /// How many frames to catch up on, by `clock`. What closed the last run would close this one
    /// too, so the input that its last update saw is left out.
    pub fn frames_to_resume(&mut self, mut clock: Clock) -> Result<u64> {
        let (start, mut frame) = (self.player.at, Frame::default());
        let (mut frames, mut settled) = (0, 0);
        while self.player.read_frame(&mut frame)? {
            if frame.ended_the_program {
                frames = settled;
                break;
            }
            frames += 1;
            if clock.advance(frame.elapsed) > 0 {
                settled = frames;
            }
        }
        self.player.at = start;
        Ok(frames)
    }

    /// Compares the run with the check of frame `number`, which has just run, if it has one.
    pub fn compare(&mut self, number: u64, agrees: impl FnOnce(Check) -> bool) {
        if let Some(check) = self.frame.check {
            self.judge(number, agrees(check));
        }
    }

    /// Frame `number` has run well. If it failed when it was recorded, this tells whether that
    /// can be a fix: the run was the same up to it, and the program has been built again since.
    pub fn outlived_failure(&mut self, number: u64, agreed: impl FnOnce(Check) -> bool) -> bool {
        let Some((check, build)) = self.frame.failure else {
            return false;
        };
        self.judge(number - 1, agreed(check));
        self.judge(number, build.is_none() || build != this_build());
        self.diverged.is_none()
    }

    fn judge(&mut self, number: u64, same: bool) {
        match self.diverged {
            None if same => self.agreed = number,
            None => self.diverged = Some(number.max(1)),
            Some(_) => {}
        }
    }

    /// Notes that frame `number` ended the program, which differs if the recorded one went on.
    pub fn program_ended(&mut self, number: u64) -> Result<()> {
        if !self.frame.ended_the_program && self.advance()? {
            self.diverged.get_or_insert(number);
        }
        Ok(())
    }

    /// An error if the run has not been the recorded one.
    pub fn verdict(&self) -> Result<()> {
        let Some(frame) = self.diverged else {
            return Ok(());
        };
        Err(anyhow!(
            "this run differs from \"{}\" at frame {frame}, and last matched it at frame {}: the \
             program has changed, or uses something that a replay does not hold, such as a clock \
             or the order of a HashMap",
            self.player.path.display(),
            self.agreed.min(frame - 1),
        ))
    }
}
