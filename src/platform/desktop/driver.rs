//! The two loops of a desktop program: in a window, and with none.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::Result;

use super::interrupt::Interrupt;
use super::slow_build::SlowBuildHint;
use super::window::Window;
use crate::input::Event;
use crate::platform::pacer::Pacer;
use crate::platform::speaker::Speaker;
use crate::runtime::{Program, Settings, period};
use crate::tools::{Host, Session};

/// The executable's name, which is the default title.
pub(crate) fn program_name() -> String {
    let path = env::current_exe().unwrap_or_default();
    path.file_stem()
        .unwrap_or("onframe".as_ref())
        .to_string_lossy()
        .into_owned()
}

pub(crate) fn options() -> Result<crate::tools::Options> {
    crate::tools::Options::from_env()
}

/// An error reaches the terminal when `main` returns it, but a Windows program may have none.
pub(crate) fn show_error(#[cfg_attr(not(windows), allow(unused))] error: &anyhow::Error) {
    #[cfg(windows)]
    if !options().is_ok_and(|options| options.headless.is_some()) {
        super::system::alert_if_no_terminal(&program_name(), &format!("{error:#}"));
    }
}

/// What a program in a window gets from the system.
pub(crate) fn host(#[cfg_attr(not(feature = "save"), allow(unused))] settings: &Settings) -> Host {
    Host {
        now,
        seed: RandomState::new().hash_one(()),
        #[cfg(feature = "save")]
        saves: Some(Box::new(super::save_folder::SaveFolder::new(
            &settings.save_name,
        ))),
        #[cfg(not(feature = "save"))]
        saves: None,
        watched: true,
    }
}

fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// Runs `session` to its end in a window, or for at most `headless` frames without one.
pub(crate) fn run(session: &mut Session<dyn Program + '_>, headless: Option<u64>) -> Result<()> {
    let interrupt = Interrupt::listen();
    if let Some(frames) = headless {
        return session.run(&mut |session| run_unseen(session, frames, &interrupt));
    }
    let mut window = Window::open(&session.engine.settings)?;
    session.run(&mut |session| run_in_window(session, &mut window, &interrupt))
}

fn run_unseen(
    session: &mut Session<dyn Program + '_>,
    frames: u64,
    interrupt: &Interrupt,
) -> Result<()> {
    let tick = period(session.engine.settings.tick_rate);
    for _ in 0..frames {
        if !session.is_running() {
            break;
        }
        session.frame(interrupt.asked().then_some(Event::Quit).as_slice(), tick)?;
        session.engine.ctx.cues.clear();
    }
    Ok(())
}

fn run_in_window(
    session: &mut Session<dyn Program + '_>,
    window: &mut Window,
    interrupt: &Interrupt,
) -> Result<()> {
    let usual = period(session.engine.settings.nominal_frame_rate());
    let mut pacer = Pacer::new(session.engine.settings.frame_rate, now());
    let mut elapsed = usual;
    let mut events = Vec::with_capacity(64);
    let mut hint = SlowBuildHint::default();
    let mut next_reload = Duration::ZERO;
    let mut speaker = Speaker::default();
    #[cfg(feature = "gamepad")]
    let mut gamepads = crate::platform::gamepad::Gamepads::default();

    while session.is_running() {
        let start = now();
        if session.is_live_development() && start >= next_reload {
            crate::assets::reload_changed();
            next_reload = start + Duration::from_millis(250);
        }
        events.clear();
        #[cfg(feature = "gamepad")]
        gamepads.poll(&mut events);
        window.poll(&mut events)?;
        events.extend(interrupt.asked().then_some(Event::Quit));

        session.frame(&events, elapsed)?;
        if !session.is_running() {
            break;
        }

        session
            .engine
            .ctx
            .cues
            .drain(..)
            .for_each(|cue| speaker.play(cue));
        window.grant(&session.engine.ctx.world.window);
        let size = session.engine.picture().size();
        session.present(&mut |screen| window.show(screen, size))?;

        let delay = session.take_delay() + window.take_delay();
        hint.frame_took(
            (now() - start).saturating_sub(delay),
            usual,
            &session.engine.program,
        );
        pacer.skip(delay);
        let sleep;
        (sleep, elapsed) = pacer.next(now());
        thread::sleep(sleep);
    }
    Ok(())
}
