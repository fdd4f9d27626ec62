//! One run of a program: the engine with every tool around it. This is what a driver drives.

mod playback;

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use anyhow::{Context, Result};

use super::Options;
use super::capture::Capture;
use super::dev::crash;
use super::dev::keys::Controls;
use super::dev::overlay::Overlay;
use super::dev::rewind::History;
use super::governor::Governor;
use super::replay::recorder::Recorder;
use super::replay::tape::Tape;
use crate::canvas::Canvas;
use crate::input::{Devices, Event, MouseAction};
use crate::runtime::{Ctx, Elapsed, Ending, Engine, Program, Settings, Stage, period};
use crate::storage::Store;

/// What a run needs from the outside world.
pub(crate) struct Host {
    /// Time since any fixed moment. It feeds the tools, never the game.
    pub now: fn() -> Duration,
    /// The seed to use if nobody chose one.
    pub seed: u64,
    pub saves: Option<Box<dyn Store>>,
    /// Whether someone is watching, so that a replay must keep its recorded pace.
    pub watched: bool,
}

impl Host {
    pub fn headless() -> Self {
        Self {
            now: || Duration::ZERO,
            seed: 0,
            saves: None,
            watched: false,
        }
    }
}

pub(crate) struct Session<P: ?Sized> {
    host: Host,
    seed: u64,
    resuming: bool,
    tape: Tape,
    controls: Controls,
    overlay: Overlay,
    capture: Capture,
    history: History,
    governor: Governor,
    /// The devices as they are, and as the engine has been told. They part while the game runs
    /// backwards or fast-forwards, and the next live frame makes up the difference.
    real: Devices,
    sent: Devices,
    /// How far a watched replay is ahead of the wall clock.
    lead: Duration,
    /// What happened during a pause, for the next frame that runs.
    held_back: Vec<Event>,
    batch: Vec<Event>,
    scratch: Vec<Event>,
    pub engine: Engine<P>,
}

impl<P> Session<P> {
    /// Fails if a file in `options` cannot be used. No hook has run yet, and no file is changed.
    pub fn new(settings: Settings, program: P, options: Options, mut host: Host) -> Result<Self> {
        let capture = Capture::new(&options)?;
        let controls = Controls::new(
            settings.dev_tools.unwrap_or(options.started_by_cargo),
            &settings,
        );
        let (tape, seed) = open_tape(&options, &settings, &mut host, controls.enabled)?;
        let ctx = Ctx::new(&settings, seed, Box::new(tape.journal.clone()));
        let devices = Devices::new(settings.canvas_size());
        Ok(Self {
            host,
            seed,
            resuming: options.resume.is_some() && tape.player.is_some(),
            tape,
            controls,
            overlay: Overlay::new(),
            capture,
            history: History::default(),
            governor: Governor::default(),
            real: devices,
            sent: devices,
            lead: Duration::ZERO,
            held_back: Vec::new(),
            batch: Vec::new(),
            scratch: Vec::new(),
            engine: Engine::new(settings, ctx, program),
        })
    }
}

fn open_tape(
    options: &Options,
    settings: &Settings,
    host: &mut Host,
    dev_tools: bool,
) -> Result<(Tape, u64)> {
    let mut tape = Tape::default();
    let seed = if let Some(path) = &options.replay {
        tape.load(path, options.replay_text.as_deref(), settings)
            .context("cannot obey ONFRAME_REPLAY")?
    } else if let Some(path) = options.resume.as_ref().filter(|path| path.exists()) {
        tape.load(path, None, settings)
            .context("cannot obey ONFRAME_RESUME")?
    } else {
        tape.journal.go_live(host.saves.take());
        options.seed.or(settings.seed).unwrap_or(host.seed)
    };
    tape.target = options.record.clone().or(options.resume.clone());
    if tape.target.is_some() || (dev_tools && tape.player.is_none()) {
        tape.recorder = Some(Recorder::new(seed, settings));
    }
    Ok((tape, seed))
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
        self.engine.start()?;
        self.tape.note_saves();
        if self.resuming {
            self.fast_forward()?;
        }
        // Only now, so that a run which never got going leaves an older file whole. A resumed file
        // is rewritten, since its checksums must be those of the new code.
        self.tape.open_target()
    }

    pub fn is_running(&self) -> bool {
        self.engine.ctx.running
    }

    /// Whether files may change under the program: it is being developed, and is not a replay.
    pub fn is_live_development(&self) -> bool {
        self.controls.enabled && self.tape.player.is_none()
    }

    /// Takes what the devices did in a frame that took `elapsed`, and does what the tools allow.
    pub fn frame(&mut self, events: &[Event], elapsed: Duration) -> Result<()> {
        let mut batch = mem::take(&mut self.batch);
        self.route(events, &mut batch);
        if self.controls.enabled || self.controls.can_rewind {
            self.overlay.begin_frame(elapsed);
        }
        let quitting = batch.contains(&Event::Quit);
        if self.controls.rewinding() && !quitting {
            let back = self.controls.slowed(elapsed);
            self.history
                .go_back(back, &mut self.engine, &mut self.tape, &mut self.sent)?;
            self.film(back)?;
        } else if self.tape.player.is_some() && quitting {
            self.tape.verdict()?;
            self.tape.player = None;
            self.play(&[Event::Quit], Elapsed::default())?;
        } else if let Some(elapsed) = self
            .controls
            .game_time(elapsed)
            .or(quitting.then_some(elapsed))
        {
            if self.tape.player.is_some() {
                self.play_recorded(elapsed)?;
            } else {
                let (time, overloaded) = (elapsed, self.governor.is_overloaded());
                self.play(&batch, Elapsed { time, overloaded })?;
            }
        } else if self.tape.player.is_none() {
            self.hold_back(&batch);
        }
        batch.clear();
        self.batch = batch;
        self.obey_capture_keys();
        Ok(())
    }

    /// Fills `batch` with the events that a live frame would get.
    fn route(&mut self, events: &[Event], batch: &mut Vec<Event>) {
        batch.append(&mut self.held_back);
        if batch.is_empty() && self.sent != self.real {
            self.sent.changes_to(&self.real, batch);
        }
        let missed = batch.len();
        for &event in events {
            if !self.controls.take(event) {
                batch.push(event);
            }
            if self
                .engine
                .settings
                .quit_key
                .is_some_and(|key| event.presses(key.into()))
            {
                batch.push(Event::Quit);
            }
        }
        self.real.follow(&batch[missed..], &mut self.scratch);
    }

    /// Keeps the events of a paused frame. Past a limit, only what they add up to is told later.
    fn hold_back(&mut self, events: &[Event]) {
        const LIMIT: usize = 2_000;
        let is_move = |event: &Event| matches!(event, Event::Mouse(mouse) if mouse.action == MouseAction::Moved);
        for event in events {
            self.held_back
                .pop_if(|last| is_move(last) && is_move(event));
            self.held_back.push(*event);
        }
        if self.held_back.len() > LIMIT {
            self.held_back.clear();
        }
    }

    /// Runs one frame of the engine, and lets the tools see it.
    fn play(&mut self, events: &[Event], elapsed: Elapsed) -> Result<()> {
        self.tape.before_frame(events, elapsed)?;
        self.sent.follow(events, &mut self.scratch);
        let before = self.engine.ctx.world.clock.total;
        self.timed_frame(events, elapsed)?;
        self.tape.after_frame(&mut self.engine);
        if self.is_running() {
            self.history
                .remember(&mut self.engine, &self.tape, self.sent);
            self.film(self.engine.ctx.world.clock.total - before)?;
        }
        Ok(())
    }

    fn timed_frame(&mut self, events: &[Event], elapsed: Elapsed) -> Result<()> {
        let (now, ticks) = (self.host.now, self.engine.ctx.ticks());
        let (mut took, mut since) = ([Duration::ZERO; 3], now());
        let mut lap = |stage: Stage| {
            let end = now();
            took[stage as usize] += end - mem::replace(&mut since, end);
        };
        self.engine.frame(events, elapsed, &mut lap)?;
        if self.controls.overlay {
            // Drawing is put off until the pixels are read, and belongs to render.
            self.engine.picture().flush();
            lap(Stage::Render);
        }
        for (stage, took) in took.into_iter().enumerate() {
            self.overlay.time_stage(stage, took);
        }
        let updated =
            period(self.engine.settings.tick_rate) * (self.engine.ctx.ticks() - ticks) as u32;
        self.governor
            .updates_took(took[Stage::Update as usize], updated);
        Ok(())
    }

    fn film(&mut self, duration: Duration) -> Result<()> {
        if self.capture.filming() && !self.resuming {
            let start = (self.host.now)();
            match self.capture.film(self.engine.picture(), duration) {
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
        match action(&mut self.capture, self.engine.picture()) {
            Ok(message) => self.overlay.notify(message),
            Err(error) => self.overlay.notify(format_args!("{error:#}")),
        }
        self.capture.delay += (self.host.now)() - start;
    }

    /// Time that tools took since the last call, which a driver must keep from the game's clock.
    pub fn take_delay(&mut self) -> Duration {
        mem::take(&mut self.capture.delay)
    }

    /// Gives `show` what belongs in the window: the picture, or a multiple of it with the overlay.
    pub fn present(&mut self, show: &mut dyn FnMut(&mut Canvas) -> Result<()>) -> Result<()> {
        let (scale, start) = (self.engine.settings.scale, (self.host.now)());
        show(self.overlay.over(
            self.engine.picture(),
            scale,
            &self.controls,
            self.capture.filming(),
        ))?;
        self.overlay
            .time_stage(Overlay::PRESENT, (self.host.now)() - start);
        Ok(())
    }

    /// Runs the destroy hooks, closes every file, and returns the first thing that went wrong.
    pub fn finish(&mut self, ending: Ending) -> Ending {
        if matches!(ending, Ok(Ok(()))) {
            self.tape.add_check(&mut self.engine);
        }
        let ending = self.engine.finish(ending);
        let closed = self.tape.close();
        let failed = !matches!(ending, Ok(Ok(())));
        if failed && self.controls.enabled && (self.resuming || self.tape.player.is_none()) {
            crash::report(&mut self.tape, self.resuming);
        }
        let never_drew = failed && self.tape.frames == 0;
        let captured = if never_drew {
            Ok(())
        } else {
            self.capture.finish(self.engine.picture())
        };
        ending.map(|result| {
            result
                .and(closed)
                .and(captured)
                .and_then(|()| self.tape.verdict())
        })
    }
}
