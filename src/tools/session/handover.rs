//! Passing a run from one build to the next, for live coding.

use std::path::Path;

use anyhow::{Context, Result};

use super::{Mode, Session};
use crate::audio::{Cue, Lasting};
use crate::canvas::{Canvas, Sprite};
use crate::hint;
use crate::input::{Devices, Event};
use crate::math::{IVec2, Rng, Vec2};
use crate::raster::{Blend, Color};
use crate::runtime::Program;
use crate::tools::replay::format::Line;
use crate::tools::replay::playback::Playback;
use crate::tools::replay::recorder::Recorder;

/// All that is known of a run. With neither a recording nor a snapshot, it starts afresh.
#[derive(Clone, Default)]
pub(crate) struct Handover {
    pub recording: String,
    pub snapshot: Option<Snapshot>,
    /// The events that add up to what the user is holding.
    pub devices: Vec<Event>,
    /// The cues that add up to what is playing. It goes with a snapshot.
    pub sound: Vec<Cue>,
    pub switches: Switches,
}

/// A run at one moment, for a program that keeps its state.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub packed: (String, String),
    /// The events that add up to what the game believes is held.
    pub devices: Vec<Event>,
    /// The sizes and pixels of a kept background: the canvas, and any sharper twin.
    pub background: Vec<(IVec2, Vec<u8>)>,
}

/// What the dev keys have turned on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Switches {
    pub overlay: bool,
    pub paused: bool,
    pub slow: bool,
}

impl Session<dyn Program + '_> {
    /// Starts the program so that it goes on from `past`. `start_again` is as in `Options`.
    pub fn take_over(&mut self, past: Handover, start_again: fn() -> anyhow::Error) -> Result<()> {
        let controls = &mut self.controls;
        Switches {
            overlay: controls.overlay,
            paused: controls.paused,
            slow: controls.slow,
        } = past.switches;
        controls.live = true;
        let mut held = past.devices;
        held.retain(|&event| !controls.owns(event));
        self.router.skip(&held);
        self.catch_up.start_again = self.catch_up.start_again.and(Some(start_again));
        (self.recording.is_unlimited, self.stale) = (true, true);

        let keeps_state = self.engine.program.state().is_kept();
        match past.snapshot {
            Some(snapshot) if keeps_state => return self.restore(snapshot, &past.sound),
            Some(_) => {
                (self.overlay).notify("the state is no longer kept, so the run starts afresh")
            }
            None if past.recording.is_empty() => {}
            None => self.resume_from(&past.recording)?,
        }
        self.recording.recorder = Some(Recorder::new(self.seed, self.settings()));
        self.start()
    }

    fn resume_from(&mut self, recording: &str) -> Result<()> {
        // An edit may change these, for which a file would be refused.
        let settings = self.settings();
        let size = Line::Size(settings.size.0, settings.size.1).to_string();
        let tick_rate = Line::TickRate(settings.tick_rate).to_string();
        let mut lines: Vec<_> = recording.splitn(5, '\n').collect();
        let header = lines.get_mut(2..4).context("the run has no header")?;
        header.copy_from_slice(&[&size, &tick_rate]);

        let (name, text) = (Path::new("the run so far"), lines.join("\n"));
        let playback = Playback::open(name, Some(&text), settings, &self.recording.journal)?;
        // A seed that the program sets may have been edited.
        if settings.seed.is_none() {
            self.seed = playback.player.seed;
        }
        self.engine.ctx.world.rng = Rng::new(self.seed);
        self.mode = Mode::Resume(playback);
        Ok(())
    }

    /// Runs init for the starting state that new fields come from, and undoes all else that it did.
    fn restore(&mut self, snapshot: Snapshot, sound: &[Cue]) -> Result<()> {
        self.recording.recorder = None;
        self.recording.journal.set_read_only(true);
        let started = self.start();
        self.recording.journal.set_read_only(false);
        started?;

        let engine = &mut self.engine;
        engine.ctx.cues.clear();
        engine.ctx.world.sound = Lasting::default();
        sound
            .iter()
            .for_each(|cue| engine.ctx.world.sound.follow(cue));
        let devices = &mut engine.ctx.world.input.devices;
        devices.follow(&snapshot.devices, &mut Vec::new());
        if engine.settings.follow_window {
            engine.ctx.world.size = devices.window;
        }
        self.router.sent = *devices;
        if engine.settings.background.is_none() {
            paint_back(&mut engine.canvas, &snapshot.background);
        }
        let lost = engine
            .program
            .state()
            .unpack(&mut engine.ctx.world, &snapshot.packed)?;
        if !lost.is_empty() {
            let lost = lost.join("; ");
            self.overlay
                .notify(format_args!("not carried over: {lost}"));
        }
        Ok(())
    }

    /// `None` unless the program keeps its state.
    pub fn snapshot(&mut self) -> Option<Snapshot> {
        let engine = &mut self.engine;
        let packed = (engine.program.state()).pack(&engine.ctx.world, &engine.settings)?;
        let unfit = |error: &_| hint::once(format_args!("the state cannot be kept: {error:#}"));
        let packed = packed.inspect_err(unfit).ok()?;
        let mut devices = Vec::new();
        Devices::new(Vec2::ZERO).changes_to(&engine.ctx.world.input.devices, &mut devices);
        let mut background = Vec::new();
        if engine.settings.background.is_none() {
            let copy = |canvas: &mut Canvas| {
                let bytes: Vec<_> = canvas.pixels().iter().map(|it| it.to_ne_bytes()).collect();
                (canvas.size().as_ivec2(), bytes.into_flattened())
            };
            background.push(copy(&mut engine.canvas));
            if engine.canvas.sharpest().size().as_ivec2() != background[0].0 {
                background.push(copy(engine.canvas.sharpest()));
            }
        }
        Some(Snapshot {
            packed,
            devices,
            background,
        })
    }

    /// How much of the recording is as it was at the last call, and what follows that.
    pub fn newly_recorded(&mut self) -> (usize, String) {
        let is_needed = !self.engine.program.state().is_kept();
        // A kept state needs the recording only for a crash, and so only as much as any run does.
        self.recording.is_unlimited = is_needed;
        let recorder = self.recording.recorder.as_mut().filter(|_| is_needed);
        recorder.map(Recorder::take_changes).unwrap_or_default()
    }

    pub fn switches(&self) -> Switches {
        Switches {
            overlay: self.controls.overlay,
            paused: self.controls.paused,
            slow: self.controls.slow,
        }
    }
}

fn paint_back(canvas: &mut Canvas, background: &[(IVec2, Vec<u8>)]) {
    let mut layers = background.iter().map(|(size, bytes)| {
        let mut layer = Canvas::new(size.x, size.y);
        for (pixel, bytes) in layer.pixels_mut().iter_mut().zip(bytes.as_chunks().0) {
            *pixel = u32::from_ne_bytes(*bytes);
        }
        layer
    });
    let Some(mut coarse) = layers.next() else {
        return;
    };
    if let Some(mut fine) = layers.next() {
        canvas.fit(coarse.size(), fine.size().as_ivec2(), Color::BLACK);
        let fine = Sprite::from(&mut fine).size(coarse.size());
        canvas.with_blend(Blend::Replace, |canvas| canvas.draw(fine, Vec2::ZERO));
    }
    canvas.copy_from(&mut coarse);
}
