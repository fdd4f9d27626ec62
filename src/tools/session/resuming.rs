//! Catching up on a recorded run, unseen and unheard, to go on from its end.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::{Mode, Session};
use crate::audio::Cue;
use crate::canvas::unseen;
use crate::math::{IVec2, Vec2};
use crate::runtime::Program;

/// How long a watched run catches up before it shows how far it has got.
const AT_A_TIME: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct CatchUp {
    /// The frame after which the run goes live.
    last_frame: u64,
    /// As in `Options`.
    pub start_again: Option<fn() -> anyhow::Error>,
    /// The time that its last part took, which the game must not make up for.
    pub delay: Duration,
    /// The sounds that a driver gets meanwhile: none.
    pub silence: Vec<Cue>,
}

impl CatchUp {
    pub fn new(start_again: Option<fn() -> anyhow::Error>) -> Self {
        Self {
            start_again,
            ..Self::default()
        }
    }
}

impl Session<dyn Program + '_> {
    /// How far catching up has got, from 0 to 1, until it is over.
    pub fn progress(&self) -> Option<f32> {
        let done = self.recording.frames as f32 / self.catch_up.last_frame.max(1) as f32;
        self.mode.is_resume().then_some(done)
    }

    /// Catches up for a while, and hands the program to the user if that was the last of it.
    pub(super) fn catch_up(&mut self) -> Result<()> {
        let Mode::Resume(playback) = &mut self.mode else {
            return Ok(());
        };
        if self.recording.frames == 0 {
            self.catch_up.last_frame =
                playback.frames_to_resume(self.engine.ctx.world.clock.clone())?;
        }
        let (start, resolution) = ((self.host.now)(), self.engine.resolution);
        while self.recording.frames < self.catch_up.last_frame && self.play_unseen(resolution)? {
            Cue::keep_lasting(&mut self.engine.ctx.cues);
            if (self.host.now)() - start > AT_A_TIME {
                return Ok(());
            }
        }
        self.catch_up.delay += (self.host.now)() - start;
        self.go_live()
    }

    /// Plays a recorded frame, and draws it only if the picture will be seen or may be read.
    fn play_unseen(&mut self, resolution: IVec2) -> Result<bool> {
        let frame = self.recording.frames + 1;
        let seen = frame == self.catch_up.last_frame || self.settings().background.is_none();
        // Most programs that read pixels do so in every frame, and the first one finds them out.
        let start_again = self.catch_up.start_again.filter(|_| !seen && frame > 1);
        self.engine.resolution = if seen { resolution } else { IVec2::ZERO };
        self.engine.canvas.set_blind(start_again.is_some());
        self.engine.canvas.take_read();
        // Rewind copies the state, and any layer in it.
        let layers_too = start_again.is_some() && self.is_out_of_reach(frame);
        unseen::set_frame(layers_too.then_some(frame));

        let played = catch_unwind(AssertUnwindSafe(|| self.play_recorded()));

        self.engine.canvas.set_blind(false);
        self.engine.resolution = resolution;
        unseen::set_frame(None);
        let was_read = self.engine.canvas.take_read();
        let is_last = frame == self.catch_up.last_frame && matches!(played, Ok(Ok(_)));
        // What it read was wrong, and what it made of that cannot be taken back.
        let misled = (was_read && start_again.is_some()) || unseen::has_misled(is_last);
        if let Some(start_again) = self.catch_up.start_again.take_if(|_| was_read || misled)
            && misled
        {
            return Err(start_again());
        }
        played.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Whether `frame` is too long before the end of a catch-up for rewind to reach it.
    pub(super) fn is_out_of_reach(&self, frame: u64) -> bool {
        let settings = self.settings();
        let frames_a_tick = u64::from(settings.nominal_frame_rate() / settings.tick_rate) + 1;
        self.mode.is_resume() && frame + settings.rewind * frames_a_tick < self.catch_up.last_frame
    }

    fn go_live(&mut self) -> Result<()> {
        let afresh = if self.controls.live && !self.controls.enabled {
            "run it again to start afresh"
        } else if self.controls.live {
            "F5 starts afresh"
        } else {
            "delete the file that ONFRAME_RESUME names to start afresh"
        };
        ensure!(
            self.is_running(),
            "the program now quits at frame {} of the run; {afresh}",
            self.recording.frames
        );
        if let Some(frame) = self.diverged() {
            self.overlay
                .notify(format_args!("the edit changed the game by frame {frame}"));
        }
        self.mode = Mode::Live;
        // Until the mouse moves, nobody knows better where it is.
        if self.router.real.mouse == Vec2::ZERO {
            self.router.real.mouse = self.router.sent.mouse;
        }
        self.open_saves();
        // Only now, so that a run which never gets this far leaves the file whole. It is rewritten,
        // since its checks must be those of the new code.
        self.recording.open_target()
    }

    pub(super) fn open_saves(&mut self) {
        let Some(saves) = self.host.saves.take() else {
            return;
        };
        for key in self.recording.journal.go_live(Some(saves)) {
            self.overlay.notify(format_args!(
                "the save \"{key}\" is not what the resumed run knows, so this run leaves it alone"
            ));
        }
    }
}
