//! One run of a program: the engine with every tool around it. This is what a driver drives.

#[cfg(not(target_arch = "wasm32"))]
pub(super) mod handover;
mod mode;
mod replaying;
mod resuming;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;
use std::{iter, mem};

use anyhow::Result;

use self::mode::Mode;
use self::resuming::CatchUp;
use super::capture::Capture;
use super::dev::crash;
use super::dev::keys::Controls;
use super::dev::overlay::Overlay;
use super::dev::reload::Reloader;
use super::dev::rewind::{Bookmark, History};
use super::governor::Governor;
use super::replay::check::this_build;
use super::replay::recorder::Recorder;
use super::replay::recording::Recording;
use super::resolution::Resolution;
use super::router::Router;
use super::{FrameInput, FrameOutput, Host, Options, files};
use crate::hint;
use crate::input::Event;
use crate::runtime::{
    Ctx, Elapsed, Ending, Engine, Program, Settings, Stage, Stopwatch, WithHooks, period,
};
use crate::storage::HAS_FILES;

/// `P` is a concrete program where its state is wanted, and `dyn Program` wherever it runs.
pub(crate) struct Session<P: ?Sized> {
    mode: Mode,
    host: Host,
    seed: u64,
    catch_up: CatchUp,
    /// The picture is not what the program would draw now.
    stale: bool,
    /// The events of this frame, kept for their memory.
    batch: Vec<Event>,
    // The tools, in the order that a frame meets them.
    reloader: Reloader,
    resolution: Resolution,
    controls: Controls,
    router: Router,
    governor: Governor,
    recording: Recording,
    history: History,
    capture: Capture,
    overlay: Overlay,
    engine: Engine<P>,
}

impl<P> Session<P> {
    /// Fails if a file in `options` cannot be used. No hook has run yet, and no file is changed.
    pub fn new(settings: Settings, program: P, options: Options, host: Host) -> Result<Self> {
        if HAS_FILES {
            files::check(&options)?;
        }
        let capture = Capture::new(&options, settings.canvas_size(), host.now)?;
        let dev_tools = settings.dev_tools.unwrap_or(options.started_by_cargo);
        let mut recording = Recording::default();
        let mut mode = Mode::new(&options, &settings, &recording.journal)?;
        let recorded = mode.playback().map(|playback| playback.player.seed);
        let seed = recorded.or(options.seed).or(settings.seed);
        let seed = seed.unwrap_or(host.seed);
        recording.target = options.record.or(options.resume);
        if HAS_FILES && (recording.target.is_some() || (dev_tools && mode.is_live())) {
            recording.recorder = Some(Recorder::new(seed, &settings));
        }
        let ctx = Ctx::new(&settings, seed, Box::new(recording.journal.clone()));
        Ok(Self {
            mode,
            host,
            seed,
            catch_up: CatchUp::new(options.start_again),
            stale: false,
            batch: Vec::new(),
            reloader: Reloader::default(),
            resolution: Resolution::default(),
            controls: Controls::new(dev_tools, &settings),
            router: Router::new(settings.canvas_size()),
            governor: Governor::default(),
            recording,
            history: History::default(),
            capture,
            overlay: Overlay::default(),
            engine: Engine::new(settings, ctx, program),
        })
    }
}

impl<S> Session<WithHooks<'_, S>> {
    pub fn state(&self) -> &S {
        &self.engine.program.state.value
    }

    pub fn state_mut(&mut self) -> &mut S {
        &mut self.engine.program.state.value
    }

    pub fn into_state(self) -> S {
        self.engine.program.state.value
    }
}

impl<P: ?Sized> Session<P> {
    pub fn settings(&self) -> &Settings {
        &self.engine.settings
    }

    pub fn is_running(&self) -> bool {
        self.engine.ctx.running
    }

    /// Ends the program, as `ctx.quit()` does.
    pub fn stop(&mut self) {
        self.engine.ctx.quit();
    }
}

impl Session<dyn Program + '_> {
    /// Starts the program, lets `drive` run its frames, and finishes it whatever happens.
    pub fn run(&mut self, drive: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let ending = catch_unwind(AssertUnwindSafe(|| {
            self.start()?;
            drive(self)
        }));
        self.finish(ending)
            .unwrap_or_else(|panic| resume_unwind(panic))
    }

    pub fn start(&mut self) -> Result<()> {
        self.mention_old_checks();
        if self.mode.is_live() {
            self.open_saves();
        }
        let text = self.measure_as_recorded();
        self.engine.start()?;
        drop(text);
        self.choose_resolution(&FrameInput::default());
        self.recording.note_saves();
        self.capture.spare_assets()?;
        match self.mode {
            // In a window it is left to the frames, which show how far it has got.
            Mode::Resume(_) if self.host.watched => Ok(()),
            Mode::Resume(_) => self.catch_up(),
            _ => self.recording.open_target(),
        }
    }

    /// Runs a frame as the tools allow. There is no output once the program has ended.
    pub fn frame(&mut self, input: &FrameInput) -> Result<Option<FrameOutput<'_>>> {
        self.run_frame(input)?;
        Ok(self.is_running().then(|| self.output()))
    }

    /// As [`frame`](Self::frame), for a caller that may not want the output.
    pub fn run_frame(&mut self, input: &FrameInput) -> Result<()> {
        self.prepare(input);
        let mut elapsed = input.elapsed;
        if self.mode.is_resume() {
            self.catch_up()?;
            elapsed = period(self.settings().tick_rate);
        }

        let mut events = mem::take(&mut self.batch);
        let for_game = self.controls.filter(&input.events, &self.engine.ui);
        if self.mode.is_resume() {
            events = for_game.collect();
            self.router.skip(&events);
            self.engine.ctx.running &= !events.contains(&Event::Quit);
        } else {
            self.router.route(for_game, &mut events);
            self.advance(&events, elapsed)?;
        }
        self.batch = events;

        let picture = self.engine.picture();
        (self.capture).obey_keys(&mut self.controls, picture, &mut self.overlay);
        self.update_notices();
        Ok(())
    }

    /// Follows what has become of the window and the files. The game hears nothing of it.
    fn prepare(&mut self, input: &FrameInput) {
        if self.host.watched {
            self.overlay.begin_frame(input);
        }
        if self.controls.enabled && self.mode.is_live() {
            self.stale |= self.reloader.poll(&self.host);
        }
        if let Some(fullscreen) = input.fullscreen {
            self.engine.ctx.world.window.fullscreen = fullscreen;
        }
        self.choose_resolution(input);
    }

    fn choose_resolution(&mut self, input: &FrameInput) {
        let for_window = self.resolution.for_frame(&mut self.engine, input);
        let for_capture = self.capture.resolution(self.engine.ctx.size());
        self.engine.resolution = for_capture.unwrap_or(for_window);
    }

    fn update_notices(&mut self) {
        self.overlay.notices.task = self.progress().map(|done| ("catching up", Some(done)));
        if self.controls.enabled {
            self.controls.mention_clash(&self.engine.ctx);
            iter::from_fn(hint::take).for_each(|hint| self.overlay.notify(hint));
        }
    }

    /// Moves the game forwards, backwards or not at all.
    fn advance(&mut self, events: &[Event], elapsed: Duration) -> Result<()> {
        let quitting = events.contains(&Event::Quit);
        if self.controls.rewinding() && !quitting {
            return self.rewind(self.controls.slowed(elapsed));
        }
        let time = self.controls.game_time(elapsed);
        match (&self.mode, time.or(quitting.then_some(elapsed))) {
            (Mode::Live, Some(time)) => {
                let overloaded = self.governor.is_overloaded();
                self.play(events, Elapsed { time, overloaded })
            }
            (Mode::Live, None) => {
                let for_ui = self.router.pause(events, &self.engine.ui);
                if self.stale || !for_ui.is_empty() {
                    self.play(&for_ui, Elapsed::STILL)?;
                }
                Ok(())
            }
            _ if quitting => {
                self.end_replay()?;
                self.play(&[Event::Quit], Elapsed::default())
            }
            (_, Some(time)) => self.watch_replay(time),
            (_, None) => Ok(()),
        }
    }

    /// Runs one frame of the engine, and lets each tool see it.
    fn play(&mut self, events: &[Event], elapsed: Elapsed) -> Result<()> {
        let replaying = self.mode.playback().is_some();
        self.recording
            .before_frame(events, elapsed, &mut self.engine, replaying)?;
        self.router.note_sent(events);
        self.stale = false;
        let before = self.engine.ctx.world.clock.clone();
        self.engine.stopwatch = Stopwatch::start(self.host.now);

        let text = self.measure_as_recorded();
        self.engine.frame(events, elapsed)?;
        drop(text);

        self.note_timings(self.engine.ctx.ticks() - before.ticks);
        let found = self.recording.after_frame(&mut self.engine);
        self.compare(found);
        if !self.is_running() {
            return Ok(());
        }
        if self.controls.rewind_key.is_some() && !self.is_out_of_reach(self.recording.frames) {
            self.history.remember(&mut self.engine, || Bookmark {
                sent: self.router.sent,
                played: self.mode.playback().map(|playback| playback.player.at),
                recorded: self.recording.position(),
            });
        }
        self.add_to_gif(self.engine.ctx.world.clock.total - before.total)
    }

    fn note_timings(&mut self, updates: u64) {
        if self.controls.overlay {
            // Drawing is put off until the pixels are read, and belongs to render.
            self.engine.picture().sharpest().flush();
            self.engine.stopwatch.lap(Stage::Render);
        }
        let stages = self.engine.stopwatch.stages;
        self.overlay.timings.time_stages(stages);
        let game_time = period(self.settings().tick_rate) * updates as u32;
        self.governor
            .updates_took(stages[Stage::Update as usize], game_time);
    }

    fn rewind(&mut self, time: Duration) -> Result<()> {
        if let Some(bookmark) = self.history.go_back(time, &mut self.engine)? {
            self.router.sent = bookmark.sent;
            if let Some((playback, at)) = self.mode.playback().zip(bookmark.played) {
                playback.player.at = at;
            }
            self.recording.go_back(&bookmark.recorded)?;
        }
        self.add_to_gif(time)
    }

    fn add_to_gif(&mut self, duration: Duration) -> Result<()> {
        if self.mode.is_resume() {
            return Ok(());
        }
        (self.capture).add_frame(self.engine.picture(), duration, &mut self.overlay)
    }

    /// What the run asks of the world now.
    pub fn output(&mut self) -> FrameOutput<'_> {
        let is_played = self.mode.is_live() && !self.controls.paused;
        let world = &mut self.engine.ctx.world;
        world.window.locked = is_played && world.locks_mouse;
        let text = self.engine.ui.text_request().or(world.takes_text.clone());
        world.window.text = text.filter(|_| is_played);
        let (scale, resolution) = (self.settings().scale, self.engine.resolution);
        let (mut picture, ctx) = self.engine.picture_and_ctx();
        let size = picture.size();
        picture = picture.sharpest();
        if self.host.watched {
            let making_gif = self.capture.is_making_gif();
            let sizes = (size * scale as f32, resolution);
            picture = self
                .overlay
                .over(picture, sizes, Some(&self.controls), making_gif);
        }
        FrameOutput {
            picture,
            size,
            sounds: if self.mode.is_resume() {
                &mut self.catch_up.silence
            } else {
                &mut ctx.cues
            },
            window: &ctx.world.window,
            delay: mem::take(&mut self.capture.delay) + mem::take(&mut self.catch_up.delay),
        }
    }

    /// Runs the destroy hooks, closes every file, and returns the first thing that went wrong.
    pub fn finish(&mut self, ending: Ending) -> Ending {
        self.recording
            .add_check(&self.engine.ctx.world.rng, this_build);
        let ending = self.engine.finish(ending);
        let closed = self.recording.close();
        let failed = !matches!(ending, Ok(Ok(())));
        // A replay has no recording of its own, and nor has a state that came from another build.
        let was_recorded = self.recording.recorder.is_some() || self.recording.grew_too_long;
        let is_replay = matches!(self.mode, Mode::Replay(_));
        if HAS_FILES && failed && self.controls.enabled && was_recorded && !is_replay {
            crash::report(&mut self.recording, self.mode.is_resume());
        }
        let never_drew = failed && self.recording.frames == 0;
        let captured = if never_drew || !HAS_FILES {
            Ok(())
        } else {
            self.capture.finish(self.engine.picture())
        };
        let verdict = match self.mode {
            Mode::Replay(_) => self.end_replay(),
            _ => Ok(()),
        };
        ending.map(|result| result.and(closed).and(captured).and(verdict))
    }
}
