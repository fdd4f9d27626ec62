//! The window's process: it shows the run, watches the sources, and builds when they change.

use std::time::{Duration, Instant, SystemTime};
use std::{mem, process, thread};

use anyhow::Result;

use super::cargo::{Build, Target};
use super::sources::Sources;
use super::swap::Run;
use crate::input::{Event, KeyAction};
use crate::platform::desktop::host::{now, program_name};
use crate::platform::desktop::interrupt::Interrupt;
use crate::platform::desktop::window::Window;
use crate::platform::pacer::Pacer;
use crate::platform::speaker::Speaker;
use crate::platform::step::Step;
use crate::runtime::{Settings, period};
use crate::tools::{AFRESH, FrameOutput, Overlay};

/// How often to look for a save, and how often to look while a build or a swap is under way.
const LOOK: Duration = Duration::from_millis(30);
const EAGER_LOOK: Duration = Duration::from_millis(3);

/// A build that is over sooner needs no mention.
const LONG_BUILD: Duration = Duration::from_secs(1);

/// Returns only with an error. The rest of `main` is for the process that ran the game.
pub(super) fn run(target: Target, settings: &Settings, interrupt: &Interrupt) -> Result<()> {
    let mut live = Live {
        window: Window::open(settings, &program_name())?,
        step: Step::new(Some(Speaker::default()), now),
        overlay: Overlay::default(),
        was_covered: false,
        run: Run::new(target.executable.clone(), settings),
        sources: Sources::default(),
        last_look: Instant::now(),
        is_outdated: false,
        build: None,
        target,
    };
    live.sources.list(&live.target, live.target.began, false);
    let shown = live.show_until_closed(interrupt);

    let run = { live }.run;
    let status = run.end()?;
    shown?;
    process::exit(status.and_then(|status| status.code()).unwrap_or(1))
}

struct Live {
    window: Window,
    step: Step,
    overlay: Overlay,
    was_covered: bool,
    run: Run,
    target: Target,
    sources: Sources,
    last_look: Instant,
    /// There has been a save since the last build began.
    is_outdated: bool,
    build: Option<(Build, SystemTime)>,
}

impl Live {
    fn show_until_closed(&mut self, interrupt: &Interrupt) -> Result<()> {
        let (mut pacer, mut elapsed) = (Pacer::new(60, now()), Duration::ZERO);
        loop {
            self.window.poll(&mut self.step.input)?;
            self.step.gather(elapsed);
            let quitting = self.take_own_keys() || interrupt.asked();
            let played = self.run.frame(&self.step.input);
            if quitting || self.run.has_quit {
                return Ok(());
            }
            pacer.skip(self.show()? + self.window.take_delay());
            let sleep;
            (sleep, elapsed) = pacer.next(now());
            // With no limit on frames, a game that plays none would make this loop spin.
            self.work_for(if played { sleep } else { sleep.max(LOOK) });
            if mem::take(&mut self.run.swapped) {
                self.window.change_settings(&self.run.settings);
                self.show()?;
                pacer = Pacer::new(self.run.settings.frame_rate, now());
                elapsed = period(self.run.settings.nominal_frame_rate());
            }
        }
    }

    /// Acts on what is meant for this process, and tells whether the user wants to close.
    fn take_own_keys(&mut self) -> bool {
        let quit_key = self
            .run
            .settings
            .quit_key
            .filter(|_| self.run.has_stopped());
        let has_tools = self.run.settings.dev_tools != Some(false);
        let mut quitting = false;
        self.step.input.events.retain(|&event| match event {
            Event::Keyboard(keyboard) if has_tools && keyboard.key == AFRESH => {
                // A held key repeats its press, and only its release comes once.
                if keyboard.action == KeyAction::Released {
                    self.run.start_afresh();
                }
                false
            }
            _ => {
                quitting |=
                    event == Event::Quit || quit_key.is_some_and(|key| event.presses(key.into()));
                event != Event::Quit
            }
        });
        quitting
    }

    fn show(&mut self) -> Result<Duration> {
        let (run, notices) = (&mut self.run, &mut self.overlay.notices);
        let is_long = |began: &SystemTime| began.elapsed().is_ok_and(|time| time > LONG_BUILD);
        let building = self.build.as_ref().filter(|(_, began)| is_long(began));
        notices.task = building.map(|_| ("building", None)).or(run.task());
        notices.problem = run.problem().cloned();

        let changed = mem::take(&mut run.changed_rows);
        let is_covered = !notices.is_empty();
        if !mem::replace(&mut self.was_covered, is_covered) && !is_covered {
            self.window.expect_change_only_in(changed);
        }
        let sizes = (
            run.size * run.settings.scale as f32,
            self.step.input.resolution,
        );
        let output = FrameOutput {
            picture: self.overlay.over(&mut run.picture, sizes, None, false),
            size: run.size,
            sounds: &mut run.sounds,
            window: &run.window,
            delay: mem::take(&mut run.delay),
        };
        self.step.deliver(Some(output), &mut self.window)
    }

    /// Spends the time between frames on saves, builds and swaps. A new picture cuts it short.
    fn work_for(&mut self, time: Duration) {
        let end = Instant::now() + time;
        loop {
            self.tend_build();
            self.run.listen(&self.step.input);
            let is_eager = self.build.is_some() || self.run.is_swapping();
            let nap = if is_eager { EAGER_LOOK } else { LOOK };
            let left = end.saturating_duration_since(Instant::now());
            if self.run.swapped {
                return;
            }
            thread::sleep(left.min(nap));
            if left <= nap {
                return;
            }
        }
    }

    fn tend_build(&mut self) {
        if self.last_look.elapsed() >= LOOK {
            self.last_look = Instant::now();
            self.is_outdated |= self.sources.some_changed();
        }
        if let Some((build, began)) = &mut self.build {
            let Some(outcome) = build.outcome() else {
                return;
            };
            self.sources.list(&self.target, *began, outcome.is_err());
            self.is_outdated |= self.sources.any_changed();
            self.build = None;
            match outcome {
                _ if self.is_outdated => {}
                Ok(()) => self.run.take_new_build(),
                Err(error) => self.run.refusal = Some(error),
            }
        }
        if mem::take(&mut self.is_outdated) {
            self.run.drop_new_build();
            match self.target.build() {
                Ok(build) => self.build = Some((build, SystemTime::now())),
                Err(error) => self.run.refusal = Some(format!("{error:#}")),
            }
        }
    }
}
