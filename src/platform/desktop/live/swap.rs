//! The run that outlives its builds: the one that plays, the one that is taking over, and what
//! passes between them.

use std::mem;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::cargo::modified;
use super::game::{Game, Status};
use super::messages::{Frame, Reply, Request, VERSION};
use crate::audio::{Cue, Lasting};
use crate::canvas::Canvas;
use crate::input::{Devices, Event};
use crate::math::Vec2;
use crate::runtime::{Settings, WindowRequests, period};
use crate::tools::{FrameInput, Handover, Router};

/// How long the window waits for a frame before it sees to other things.
const FRAME_WAIT: Duration = Duration::from_millis(250);

/// A game that is silent for this long has hung. A new build gets more if starting is slow.
const HUNG: Duration = Duration::from_secs(2);

pub(super) struct Run {
    executable: PathBuf,
    playing: Option<Game>,
    next: Option<Game>,
    /// When `next` was started, how far it has caught up, and how long it may be silent.
    swap_began: Instant,
    progress: Option<f32>,
    patience: Duration,
    past: Handover,
    router: Router,
    /// The time of frames that the game was too busy to be asked for.
    owed: Duration,
    lasting: Lasting,
    /// Why `playing` has stopped, and why the newest build is not the one that plays.
    failure: Option<String>,
    pub refusal: Option<String>,
    pub has_quit: bool,
    pub swapped: bool,
    // The last output.
    pub settings: Settings,
    pub picture: Canvas,
    pub changed_rows: Range<usize>,
    pub size: Vec2,
    pub sounds: Vec<Cue>,
    pub window: WindowRequests,
    pub delay: Duration,
}

impl Run {
    pub fn new(executable: PathBuf, settings: &Settings) -> Self {
        let size = settings.canvas_size();
        let mut run = Self {
            executable,
            playing: None,
            next: None,
            swap_began: Instant::now(),
            progress: None,
            patience: Duration::MAX,
            past: Handover::default(),
            router: Router::new(size),
            owed: Duration::ZERO,
            lasting: Lasting::default(),
            failure: None,
            refusal: None,
            has_quit: false,
            swapped: false,
            settings: settings.clone(),
            picture: Canvas::new(size.x, size.y),
            changed_rows: 0..0,
            size,
            sounds: Vec::new(),
            window: WindowRequests::new(settings.title.clone()),
            delay: Duration::ZERO,
        };
        run.start_afresh();
        run
    }

    /// Forgets the run, and gives the newest build all the time that it needs.
    pub fn start_afresh(&mut self) {
        (self.playing, self.failure, self.patience) = (None, None, Duration::MAX);
        self.past = Handover::default();
        self.change_sound(Lasting::default());
        self.start_next(false);
    }

    /// A build has worked.
    pub fn take_new_build(&mut self) {
        let built = modified(&self.executable);
        let is_playing = |game: &Game| game.built == built && game.status != Status::Stopped;
        self.refusal = None;
        if !self.playing.as_ref().is_some_and(is_playing) {
            self.start_next(false);
        }
    }

    /// There has been another save, so there will be a newer one.
    pub fn drop_new_build(&mut self) {
        self.next.take_if(|_| self.playing.is_some());
    }

    fn start_next(&mut self, draw_all: bool) {
        (self.next, self.refusal, self.progress) = (None, None, None);
        self.swap_began = Instant::now();
        match Game::spawn(&self.executable, draw_all) {
            Ok(game) => self.next = Some(game),
            Err(error) => self.refuse(format!("{error:#}")),
        }
    }

    fn refuse(&mut self, why: String) {
        eprintln!("onframe: {why}");
        (self.next, self.refusal) = (None, Some(why));
    }

    pub fn is_swapping(&self) -> bool {
        self.next.is_some()
    }

    pub fn has_stopped(&self) -> bool {
        self.failure.is_some()
    }

    pub fn problem(&self) -> Option<&String> {
        self.refusal.as_ref().or(self.failure.as_ref())
    }

    /// What the user is being kept waiting for.
    pub fn task(&self) -> Option<(&'static str, Option<f32>)> {
        let silent = |game: &Game| game.silence() > HUNG;
        if self.is_swapping() && self.swap_began.elapsed() > FRAME_WAIT {
            let task = self.progress.map_or("starting", |_| "catching up");
            return Some((task, self.progress));
        }
        let hung = self.playing.as_ref().is_some_and(silent);
        hung.then_some(("not responding; save a fix to go on", None))
    }

    /// Has the game play a frame, and tells whether it could be asked to. Input waits for one that
    /// is busy or being replaced.
    pub fn frame(&mut self, input: &FrameInput) -> bool {
        let mut events = Vec::new();
        self.router.route(input.events.iter().copied(), &mut events);
        let is_taking_over = (self.next.as_ref()).is_some_and(|next| next.status == Status::Busy);
        self.window.fullscreen = input.fullscreen.unwrap_or(self.window.fullscreen);
        match self.playing.as_mut().filter(|_| !is_taking_over) {
            Some(game) if game.status == Status::Idle => {
                self.router.note_sent(&events);
                game.ask(&Request::Frame(FrameInput {
                    events,
                    elapsed: input.elapsed + mem::take(&mut self.owed),
                    fullscreen: Some(self.window.fullscreen),
                    ..*input
                }));
                self.hear_playing(FRAME_WAIT);
                true
            }
            Some(game) if game.status == Status::Stopped => false,
            busy => {
                self.owed += busy.map_or(Duration::ZERO, |_| input.elapsed);
                self.router.hold_back(&events);
                false
            }
        }
    }

    fn hear_playing(&mut self, patience: Duration) {
        match self.playing.as_mut().and_then(|game| game.hear(patience)) {
            Some(Reply::Frame(frame)) => self.take_frame(frame),
            Some(Reply::Snapshot(snapshot)) => self.past.snapshot = snapshot,
            Some(Reply::Failed(why)) => self.stop(why),
            Some(Reply::Quit) => self.has_quit = true,
            _ => {}
        }
    }

    fn stop(&mut self, why: String) {
        (self.window.locked, self.window.cursor) = (false, true);
        self.failure = Some(why);
    }

    /// Sees to whatever either process has said. A new build is shown `input`'s window.
    pub fn listen(&mut self, input: &FrameInput) {
        self.hear_playing(Duration::ZERO);
        let Some(next) = &mut self.next else { return };
        match next.hear(Duration::ZERO) {
            Some(Reply::Ready(version, _)) if version != VERSION => {
                self.refuse("onframe itself has changed; start the program again".into());
            }
            Some(Reply::Ready(_, shape)) => next.shape = Some(shape),
            Some(Reply::Progress(done)) => self.progress = Some(done),
            Some(Reply::ReadsPixels) => self.start_next(true),
            Some(Reply::Frame(frame)) => self.swap(frame),
            // With no other to play on, it is the one whose destroy hooks are owed.
            Some(Reply::Failed(why)) if self.playing.is_none() => {
                self.playing = self.next.take();
                self.stop(why);
            }
            Some(Reply::Quit) if self.playing.is_none() => {
                (self.playing, self.has_quit) = (self.next.take(), true);
            }
            Some(Reply::Failed(why)) => (self.next, self.refusal) = (None, Some(why)),
            Some(Reply::Quit) => self.refuse("the new build quits at once, and was dropped".into()),
            _ if next.silence() > self.patience => {
                self.patience *= 2;
                self.refuse("the new build hangs; if it is only slow, save again".into());
            }
            _ => {}
        }
        if (self.next.as_ref()).is_some_and(|next| next.status == Status::Idle) {
            self.hand_over(input);
        }
    }

    fn hand_over(&mut self, input: &FrameInput) {
        match &mut self.playing {
            Some(game) if game.status == Status::Idle && self.past.snapshot.is_some() => {
                game.ask(&Request::Snapshot);
                self.hear_playing(HUNG);
            }
            Some(game) if game.status == Status::Busy => self.hear_playing(FRAME_WAIT),
            _ => {}
        }
        // The press that made a game fail or hang, and all that followed, must not reach the next.
        if (self.playing.as_ref()).is_some_and(|game| game.status != Status::Idle) {
            self.router.drop_backlog();
        }
        let mut handover = self.past.clone();
        Devices::new(Vec2::ZERO).changes_to(&self.router.sent, &mut handover.devices);
        if handover.snapshot.is_some() {
            self.lasting.restore(&mut handover.sound);
        }
        let input = FrameInput {
            elapsed: period(self.settings.nominal_frame_rate()),
            fullscreen: Some(self.window.fullscreen),
            resolution: input.resolution,
            ..FrameInput::default()
        };
        if let Some(next) = &mut self.next {
            next.ask(&Request::Start(handover, input));
        }
    }

    fn swap(&mut self, frame: Frame) {
        if self.progress.is_none() {
            self.patience = HUNG + 3 * self.swap_began.elapsed();
        }
        (self.playing, self.failure) = (self.next.take(), None);
        (self.owed, self.swapped) = (Duration::ZERO, true);
        if let Some(shape) = self.playing.as_ref().and_then(|game| game.shape.as_ref()) {
            shape.apply_to(&mut self.settings);
        }
        // A state that was carried over asks for nothing again, and all of its sound goes on.
        if self.past.snapshot.take().is_none() || frame.snapshot.is_none() {
            let mut lasting = Lasting::default();
            frame.sounds.iter().for_each(|cue| lasting.follow(cue));
            self.change_sound(lasting);
        }
        self.take_frame(frame);
    }

    fn change_sound(&mut self, lasting: Lasting) {
        self.lasting.changes_to(&lasting, &mut self.sounds);
        self.lasting = lasting;
    }

    fn take_frame(&mut self, mut frame: Frame) {
        if let Err(error) = self.take_picture(&frame) {
            return self.stop(format!("cannot read the game's picture: {error}"));
        }
        self.past.recording.truncate(frame.recorded.0);
        self.past.recording += &frame.recorded.1;
        self.past.snapshot = frame.snapshot.or(self.past.snapshot.take());
        self.past.switches = frame.switches;
        frame.sounds.iter().for_each(|cue| self.lasting.follow(cue));
        self.sounds.append(&mut frame.sounds);
        (self.size, self.window) = (frame.size, frame.window);
        self.delay += frame.delay;
    }

    fn take_picture(&mut self, frame: &Frame) -> std::io::Result<()> {
        let Some(game) = &mut self.playing else {
            return Ok(());
        };
        if self.picture.size().as_ivec2() != frame.pixels {
            self.picture = Canvas::new(frame.pixels.x, frame.pixels.y);
        }
        self.picture.set_pixel_art(frame.pixel_art);
        let (width, (top, bottom)) = (frame.pixels.x as usize, frame.rows);
        if top < bottom {
            let changed = top * width..bottom * width;
            let shared = &game.link.picture.first(changed.end)?[changed.clone()];
            self.picture.pixels_mut()[changed].copy_from_slice(shared);
            let Range { start, end } = self.changed_rows;
            self.changed_rows = if start < end { start.min(top) } else { top }..end.max(bottom);
        }
        Ok(())
    }

    /// Ends the program as the user asked. There is no status if the game had to be killed.
    pub fn end(mut self) -> Result<Option<ExitStatus>> {
        let starting = self.next.take().filter(|next| next.status == Status::Busy);
        let Some(mut game) = self.playing.take().or(starting) else {
            return Ok(None);
        };
        let deadline = Instant::now() + HUNG.saturating_sub(game.silence());
        while game.status == Status::Busy {
            game.hear(FRAME_WAIT);
            if game.status == Status::Busy && Instant::now() > deadline {
                eprintln!("onframe: the game was not responding, so no destroy hook has run");
                return Ok(None);
            }
        }
        if game.status == Status::Idle {
            let mut events = Vec::new();
            self.router.route([Event::Quit].into_iter(), &mut events);
            game.ask(&Request::Frame(FrameInput {
                events,
                ..FrameInput::default()
            }));
        }
        game.end().map(Some)
    }
}
