//! The ways in which a session plays a recording: watched, fast-forwarded, or inside a test.

use std::mem;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Session;
use crate::audio::Cue;
use crate::math::Rng;
use crate::runtime::Program;

impl Session<dyn Program + '_> {
    pub(super) fn play_recorded(&mut self, elapsed: Duration) -> Result<()> {
        if self.host.watched && !self.controls.paused {
            let waiting = self.lead > elapsed + elapsed / 2;
            self.lead = self.lead.saturating_sub(elapsed);
            if waiting {
                return Ok(());
            }
        }
        let agreed = self.tape.diverged.is_none();
        if !self.tape.cue_frame()? {
            self.engine.ctx.quit();
            return Ok(());
        }
        let before = self.engine.ctx.world.clock.total;
        self.play_take()?;
        self.lead += self.engine.ctx.world.clock.total - before;
        if agreed
            && self.host.watched
            && let Some(frame) = self.tape.diverged
        {
            self.overlay
                .notify(format_args!("frame {frame} differs from the recording"));
        }
        Ok(())
    }

    fn play_take(&mut self) -> Result<()> {
        let events = mem::take(&mut self.tape.take.events);
        self.play(&events, self.tape.take.elapsed)?;
        self.tape.take.events = events;
        if self.is_running() {
            Ok(())
        } else {
            self.tape.program_ended()
        }
    }

    /// Plays the whole file unseen and unheard, and hands the program to the user.
    pub(super) fn fast_forward(&mut self) -> Result<()> {
        let frames = self
            .tape
            .frames_to_resume(self.engine.ctx.world.clock.clone())?;
        while self.is_running() && self.tape.frames < frames && self.tape.cue_frame()? {
            self.play_take()?;
            Cue::keep_lasting(&mut self.engine.ctx.cues);
        }
        if let Some(frame) = self.tape.diverged {
            self.overlay
                .notify(format_args!("the edit changed the game by frame {frame}"));
        }
        ensure!(
            self.is_running(),
            "the program now quits at frame {} of the run that ONFRAME_RESUME names; \
             delete that file to start afresh",
            self.tape.frames
        );
        (self.tape.player, self.tape.take.check, self.tape.diverged) = (None, None, None);
        self.resuming = false;
        self.real.mouse = self.sent.mouse;
        for key in self.tape.journal.go_live(self.host.saves.take()) {
            self.overlay.notify(format_args!(
                "the save \"{key}\" is not what the resumed run knows, so this run leaves it alone"
            ));
        }
        Ok(())
    }

    /// Starts playing `path` in a session whose init has already run.
    pub fn replay_after_init(&mut self, path: &Path) -> Result<()> {
        let advice = "start with `app.replay(path)` in place of `app.headless()`";
        ensure!(
            self.tape.frames == 0,
            "a replay must begin at the first frame; {advice}"
        );

        let seed = self.tape.load(path, None, &self.engine.settings)?;
        let rng = &mut self.engine.ctx.world.rng;
        let missed_seed = seed != self.seed && *rng != Rng::new(self.seed);
        if missed_seed || self.tape.journal.expects_saves() {
            self.tape.player = None;
            let what = if missed_seed {
                "drawn random numbers"
            } else {
                "loaded its saves"
            };
            anyhow::bail!(
                "init has already {what} without \"{}\"; {advice}",
                path.display()
            );
        }
        if seed != self.seed {
            *rng = Rng::new(seed);
        }
        self.tape.recorder = None;
        Ok(())
    }

    pub fn play_to_the_end(&mut self) -> Result<()> {
        while self.is_running() && self.tape.cue_frame()? {
            self.play_take()?;
        }
        Ok(())
    }

    /// Ends a replay with the program still running, and tells whether it matched.
    pub fn eject(&mut self) -> Result<()> {
        let verdict = self.tape.verdict();
        (self.tape.player, self.real) = (None, self.sent);
        verdict
    }
}
