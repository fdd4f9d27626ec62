//! One run of a program: the engine with every tool around it. This is what a driver drives.

#[cfg(not(target_arch = "wasm32"))]
pub(super) mod handover;
mod replaying;
mod resuming;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;
use std::{iter, mem};

use anyhow::{Context, Result};

use super::capture::Capture;
use super::dev::crash;
use super::dev::keys::Controls;
use super::dev::overlay::Overlay;
use super::dev::rewind::{Bookmark, History};
use super::governor::Governor;
use super::replay::check::this_build;
use super::replay::playback::Playback;
use super::replay::recorder::Recorder;
use super::replay::recording::Recording;
use super::resolution::{Cost, Resolution};
use super::router::Router;
use super::{FrameInput, FrameOutput, Options, files};
use crate::audio::Cue;
use crate::canvas::Canvas;
use crate::hint;
use crate::input::Event;
use crate::runtime::{
    Ctx, Elapsed, Ending, Engine, Program, Settings, Stage, Stopwatch, WithHooks, period,
};
use crate::storage::Store;

/// What a run needs from the outside world.
pub(crate) struct Host {
    /// Time since any fixed moment. It feeds the tools, never the game.
    pub now: fn() -> Duration,
    /// The seed to use if nobody chose one.
    pub seed: u64,
    pub saves: Option<Box<dyn Store>>,
    /// Whether someone is watching, so that the overlay shows and a replay keeps its pace.
    pub watched: bool,
    /// Loads again the files that have changed, and tells whether there was one.
    pub reload_assets: fn() -> bool,
}

impl Host {
    pub fn headless() -> Self {
        Self {
            now: || Duration::ZERO,
            seed: 0,
            saves: None,
            watched: false,
            reload_assets: || false,
        }
    }
}

/// Where the game's input comes from.
enum Mode {
    /// From the user.
    Live,
    /// From a recording, and the run ends with it.
    Replay(Playback),
    /// From a recording, at full speed, unseen and unheard; and then it goes live.
    Resume(Playback),
}

impl Mode {
    fn playback(&mut self) -> Option<&mut Playback> {
        match self {
            Self::Live => None,
            Self::Replay(playback) | Self::Resume(playback) => Some(playback),
        }
    }
}

/// `P` is a concrete program where its state is wanted, and `dyn Program` wherever it runs.
pub(crate) struct Session<P: ?Sized> {
    mode: Mode,
    host: Host,
    seed: u64,
    /// The frame at which a resumed run goes live.
    resume_at: u64,
    start_again: Option<fn() -> anyhow::Error>,
    /// The picture is not what the program would draw now.
    stale: bool,
    next_reload: Duration,
    /// The events of this frame, kept for their memory.
    batch: Vec<Event>,
    /// The sounds of a run that is catching up: none.
    silence: Vec<Cue>,
    // The tools, in the order that a frame meets them.
    controls: Controls,
    router: Router,
    governor: Governor,
    resolution: Resolution,
    recording: Recording,
    history: History,
    capture: Capture,
    overlay: Overlay,
    engine: Engine<P>,
}

impl<P> Session<P> {
    /// Fails if a file in `options` cannot be used. No hook has run yet, and no file is changed.
    pub fn new(settings: Settings, program: P, options: Options, host: Host) -> Result<Self> {
        files::check(&options)?;
        let capture = Capture::new(&options, settings.canvas_size())?;
        let dev_tools = settings.dev_tools.unwrap_or(options.started_by_cargo);
        let (mode, recording, seed) = choose_mode(&options, &settings, &host, dev_tools)?;
        let ctx = Ctx::new(&settings, seed, Box::new(recording.journal.clone()));
        Ok(Self {
            mode,
            host,
            seed,
            resume_at: 0,
            start_again: options.start_again,
            stale: false,
            next_reload: Duration::ZERO,
            batch: Vec::new(),
            silence: Vec::new(),
            controls: Controls::new(dev_tools, &settings),
            router: Router::new(settings.canvas_size()),
            governor: Governor::default(),
            resolution: Resolution::default(),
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

/// The mode that `options` ask for, with the run's recording and its seed.
fn choose_mode(
    options: &Options,
    settings: &Settings,
    host: &Host,
    dev_tools: bool,
) -> Result<(Mode, Recording, u64)> {
    let mut recording = Recording::default();
    let open = |path, text| Playback::open(path, text, settings, &recording.journal);
    let mut mode = if let Some(path) = &options.replay {
        let text = options.replay_text.as_deref();
        match open(path, text) {
            failed @ Err(_) if options.from_variables => {
                Mode::Replay(failed.context("cannot obey ONFRAME_REPLAY")?)
            }
            opened => Mode::Replay(opened?),
        }
    } else if let Some(path) = options.resume.as_ref().filter(|path| path.exists()) {
        Mode::Resume(open(path, None).context("cannot obey ONFRAME_RESUME")?)
    } else {
        Mode::Live
    };
    let recorded = mode.playback().map(|playback| playback.player.seed);
    let seed = recorded.or(options.seed).or(settings.seed);
    let seed = seed.unwrap_or(host.seed);
    recording.target = options.record.clone().or(options.resume.clone());
    if recording.target.is_some() || (dev_tools && matches!(mode, Mode::Live)) {
        recording.recorder = Some(Recorder::new(seed, settings));
    }
    Ok((mode, recording, seed))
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
        if matches!(self.mode, Mode::Live) {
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

    pub fn run_frame(&mut self, input: &FrameInput) -> Result<()> {
        if self.host.watched {
            self.overlay.notices.age(input.elapsed);
            (self.overlay.timings).begin_frame(input.elapsed, input.present_took);
        }
        self.reload_assets();
        if let Some(fullscreen) = input.fullscreen {
            self.engine.ctx.world.window.fullscreen = fullscreen;
        }
        self.choose_resolution(input);
        let mut batch = mem::take(&mut self.batch);
        let elapsed = match self.progress() {
            Some(_) => self
                .catch_up()
                .map(|()| period(self.settings().tick_rate))?,
            None => input.elapsed,
        };
        let resuming = self.progress();
        self.overlay.notices.task = resuming.map(|done| ("catching up", Some(done)));
        let for_game = self.controls.filter(&input.events, &self.engine.ui);
        if resuming.is_some() {
            batch = for_game.collect();
            self.router.skip(&batch);
            self.engine.ctx.running &= !batch.contains(&Event::Quit);
        } else {
            self.router.route(for_game, &mut batch);
            self.advance(&batch, elapsed)?;
        }
        self.batch = batch;
        self.obey_capture_keys();
        if self.controls.enabled {
            self.controls.mention_clash(&self.engine.ctx);
            iter::from_fn(hint::take).for_each(|hint| self.overlay.notify(hint));
        }
        Ok(())
    }

    /// Files may change under a program that is being developed, and is not a replay.
    fn reload_assets(&mut self) {
        if self.controls.enabled && matches!(self.mode, Mode::Live) {
            let now = (self.host.now)();
            if now >= self.next_reload {
                self.stale |= (self.host.reload_assets)();
                self.next_reload = now + Duration::from_millis(250);
            }
        }
    }

    fn choose_resolution(&mut self, input: &FrameInput) {
        let (size, settings) = (self.engine.ctx.world.size, &self.engine.settings);
        // Taken, since a paused frame runs no stage.
        let stages = mem::take(&mut self.engine.stopwatch.stages);
        let cost = Cost {
            elapsed: input.elapsed,
            period: period(settings.nominal_frame_rate()),
            busy: stages.iter().sum::<Duration>() + input.present_took,
            drawing: stages[Stage::Render as usize] + input.present_took,
        };
        let kept = settings.background.is_none() && !settings.follow_window;
        self.engine.resolution = (self.capture.resolution(size))
            .unwrap_or_else(|| self.resolution.choose(size, input.resolution, kept, cost));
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
        self.film(self.engine.ctx.world.clock.total - before.total)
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
        self.film(time)
    }

    fn film(&mut self, duration: Duration) -> Result<()> {
        if self.capture.filming() && !matches!(self.mode, Mode::Resume(_)) {
            let start = (self.host.now)();
            let film =
                |capture: &mut Capture, picture: &mut Canvas| capture.film(picture, duration);
            match self.capture.zoomed(self.engine.picture(), film) {
                Err(error) if self.capture.started_by_key => {
                    self.overlay.notify(format_args!("{error:#}"))
                }
                filmed => filmed?,
            }
            self.capture.delay += (self.host.now)() - start;
        }
        Ok(())
    }

    fn obey_capture_keys(&mut self) {
        let action = if mem::take(&mut self.controls.wants_screenshot) {
            |_: &mut Capture, picture: &mut Canvas| Capture::screenshot(picture)
        } else if mem::take(&mut self.controls.wants_gif_toggled) {
            Capture::toggle_film
        } else {
            return;
        };
        let start = (self.host.now)();
        match self.capture.zoomed(self.engine.picture(), action) {
            Ok(message) => self.overlay.notify(message),
            Err(error) => self.overlay.notify(format_args!("{error:#}")),
        }
        self.capture.delay += (self.host.now)() - start;
    }

    /// What the run asks of the world now.
    pub fn output(&mut self) -> FrameOutput<'_> {
        let is_played = matches!(self.mode, Mode::Live) && !self.controls.paused;
        let world = &mut self.engine.ctx.world;
        world.window.locked = is_played && world.locks_mouse;
        let text = self.engine.ui.text_request().or(world.takes_text.clone());
        world.window.text = text.filter(|_| is_played);
        let unheard = self.progress().is_some();
        let (scale, resolution) = (self.settings().scale, self.engine.resolution);
        let (mut picture, ctx) = self.engine.picture_and_ctx();
        let size = picture.size();
        picture = picture.sharpest();
        if self.host.watched {
            let filming = self.capture.filming();
            let sizes = (size * scale as f32, resolution);
            picture = self
                .overlay
                .over(picture, sizes, Some(&self.controls), filming);
        }
        FrameOutput {
            picture,
            size,
            sounds: if unheard {
                &mut self.silence
            } else {
                &mut ctx.cues
            },
            window: &ctx.world.window,
            delay: mem::take(&mut self.capture.delay),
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
        if failed && self.controls.enabled && was_recorded && !is_replay {
            crash::report(&mut self.recording, matches!(self.mode, Mode::Resume(_)));
        }
        let never_drew = failed && self.recording.frames == 0;
        let captured = if never_drew {
            Ok(())
        } else {
            self.capture.zoomed(self.engine.picture(), Capture::finish)
        };
        let verdict = match self.mode {
            Mode::Replay(_) => self.end_replay(),
            _ => Ok(()),
        };
        ending.map(|result| result.and(closed).and(captured).and(verdict))
    }
}
