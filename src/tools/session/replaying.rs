//! The ways in which a session plays a recording: watched, to catch up, or inside a test.

use std::mem;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::{Mode, Session};
use crate::canvas::TextSetting;
use crate::math::{Rng, Vec2};
use crate::runtime::Program;
use crate::tools::replay::check::Recent;
use crate::tools::replay::playback::Playback;

impl Session<dyn Program + '_> {
    /// Plays the next recorded frame. It returns `false` if there is none, or the program has ended.
    pub(super) fn play_recorded(&mut self) -> Result<bool> {
        let Some(playback) = self.mode.playback().filter(|_| self.engine.ctx.running) else {
            return Ok(false);
        };
        if !playback.advance()? {
            return Ok(false);
        }
        let (events, elapsed) = (
            mem::take(&mut playback.frame.events),
            playback.frame.elapsed,
        );
        let before = self.engine.ctx.world.clock.total;
        self.play(&events, elapsed)?;
        if let Some(playback) = self.mode.playback() {
            playback.frame.events = events;
            playback.lead += self.engine.ctx.world.clock.total - before;
            if !self.engine.ctx.running {
                playback.program_ended(self.recording.frames)?;
            }
        }
        Ok(true)
    }

    /// Holds the frame that has just run against its recording. `found` is the run before it.
    pub(super) fn compare(&mut self, found: Option<(Recent, Rng)>) {
        let (Some(playback), Some((before, rng_before))) = (self.mode.playback(), found) else {
            return;
        };
        let (number, rng) = (self.recording.frames, &self.engine.ctx.world.rng);
        playback.compare(number, |check| self.recording.recent.agrees(check, rng));
        if playback.outlived_failure(number, |check| before.agrees(check, &rng_before)) {
            self.overlay
                .notify(format_args!("frame {number} no longer fails"));
        }
    }

    pub(super) fn mention_old_checks(&mut self) {
        let player = self.mode.playback().map(|playback| &playback.player);
        if let Some(player) = player.filter(|player| player.has_old_checks) {
            self.overlay.notify(format_args!(
                "\"{}\" is of version 1, whose checks are set aside; \
                 a run that goes differently will not be noticed",
                player.path.display()
            ));
        }
    }

    /// Until the result is dropped, a replay of version 1 has the default font that it was made with.
    pub(super) fn measure_as_recorded(&mut self) -> impl Drop + use<> {
        let version = self.mode.playback().map(|playback| playback.player.version);
        TextSetting::OldReplay.set(version == Some(1))
    }

    pub(super) fn diverged(&mut self) -> Option<u64> {
        self.mode.playback()?.diverged
    }

    /// Plays a recorded frame if one is due, and ends the program after the last.
    pub(super) fn watch_replay(&mut self, elapsed: Duration) -> Result<()> {
        let paced = self.host.watched && !self.controls.paused;
        if paced && (self.mode.playback()).is_some_and(|playback| !playback.is_due(elapsed)) {
            return Ok(());
        }
        let agreed = self.diverged().is_none();
        if !self.play_recorded()? {
            self.stop();
        }
        if let Some(frame) = self.diverged().filter(|_| agreed && self.host.watched) {
            self.overlay
                .notify(format_args!("frame {frame} differs from the recording"));
        }
        Ok(())
    }

    /// Starts playing `path` in a session whose init has already run.
    pub fn replay_after_init(&mut self, path: &Path) -> Result<()> {
        let advice = "start with `app.replay(path)` in place of `app.headless()`";
        ensure!(
            self.recording.frames == 0,
            "a replay must begin at the first frame; {advice}"
        );
        let playback = Playback::open(path, None, self.settings(), &self.recording.journal)?;
        let (seed, path) = (playback.player.seed, path.display());
        let rng = &mut self.engine.ctx.world.rng;
        ensure!(
            seed == self.seed || *rng == Rng::new(self.seed),
            "init has already drawn random numbers without \"{path}\"; {advice}"
        );
        ensure!(
            !self.recording.journal.expects_saves(),
            "init has already loaded its saves without \"{path}\"; {advice}"
        );
        if seed != self.seed {
            *rng = Rng::new(seed);
        }
        (self.mode, self.recording.recorder) = (Mode::Replay(playback), None);
        self.mention_old_checks();
        Ok(())
    }

    pub fn play_to_the_end(&mut self) -> Result<()> {
        while self.play_recorded()? {}
        Ok(())
    }

    /// Goes on live from where a replay has got to, and tells whether it matched.
    pub fn end_replay(&mut self) -> Result<()> {
        self.router.real = self.router.sent;
        let mut mode = mem::replace(&mut self.mode, Mode::Live);
        mode.playback()
            .map_or(Ok(()), |playback| playback.verdict())
    }

    /// Where the game believes that the mouse is.
    pub fn mouse(&self) -> Vec2 {
        self.engine.ctx.mouse()
    }
}
