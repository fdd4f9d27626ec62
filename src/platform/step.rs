//! One frame, as every driver runs it: input in, and sounds, requests and a picture out.

use std::time::Duration;

use anyhow::Result;

use super::gamepad::Gamepads;
use super::speaker::Speaker;
use crate::audio::Cue;
use crate::canvas::Canvas;
use crate::math::Vec2;
use crate::runtime::{Program, WindowRequests};
use crate::tools::{FrameInput, FrameOutput, Session};

/// A window, or a part of a web page.
pub(super) trait Screen {
    /// Applies only what has changed since the last call.
    fn apply(&mut self, requests: &WindowRequests);

    /// Shows `picture`, which is a canvas of this `size` or an enlargement of one.
    fn show(&mut self, picture: &mut Canvas, size: Vec2) -> Result<()>;
}

pub(super) struct Step {
    /// The driver fills this as things happen.
    pub input: FrameInput,
    /// While there is none, only music and volume wait for it.
    pub speaker: Option<Speaker>,
    gamepads: Gamepads,
    now: fn() -> Duration,
}

impl Step {
    pub fn new(speaker: Option<Speaker>, now: fn() -> Duration) -> Self {
        Self {
            input: FrameInput::default(),
            speaker,
            gamepads: Gamepads::default(),
            now,
        }
    }

    /// Runs a frame that stands for `elapsed`, and returns the time that the tools held it up.
    pub fn run(
        &mut self,
        session: &mut Session<dyn Program + '_>,
        screen: &mut dyn Screen,
        elapsed: Duration,
    ) -> Result<Duration> {
        self.gather(elapsed);
        let output = session.frame(&self.input)?;
        self.deliver(output, screen)
    }

    pub fn gather(&mut self, elapsed: Duration) {
        self.gamepads.poll(&mut self.input.events);
        self.input.elapsed = elapsed;
    }

    pub fn deliver(
        &mut self,
        output: Option<FrameOutput<'_>>,
        screen: &mut dyn Screen,
    ) -> Result<Duration> {
        self.input.events.clear();
        self.input.fullscreen = None;
        let Some(output) = output else {
            return Ok(Duration::ZERO);
        };

        match &mut self.speaker {
            Some(speaker) => output.sounds.drain(..).for_each(|cue| speaker.play(cue)),
            None => Cue::keep_lasting(output.sounds),
        }
        screen.apply(output.window);
        let start = (self.now)();
        screen.show(output.picture, output.size)?;
        self.input.present_took = (self.now)() - start;
        Ok(output.delay)
    }
}
