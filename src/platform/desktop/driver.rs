//! The two loops of a desktop program: in a window, and with none.

use std::thread;

use anyhow::Result;

use super::host::{now, program_name};
use super::interrupt::Interrupt;
use super::live;
use super::slow_build::SlowBuildHint;
use super::window::Window;
use crate::input::Event;
use crate::platform::pacer::Pacer;
use crate::platform::speaker::Speaker;
use crate::platform::step::Step;
use crate::runtime::{Program, period};
use crate::tools::{FrameInput, Session};

/// Runs `session` to its end in a window, or for at most `headless` frames without one.
pub(crate) fn run(
    session: &mut Session<dyn Program + '_>,
    headless: Option<u64>,
    empty_loop: fn(),
) -> Result<()> {
    let interrupt = Interrupt::listen();
    if let Some(frames) = headless {
        return session.run(&mut |session| run_unseen(session, frames, &interrupt));
    }
    let mut hint = SlowBuildHint::new(empty_loop);
    if let Some(ended) = live::run(session, &interrupt, &mut hint) {
        return ended;
    }
    let mut window = Window::open(session.settings(), &program_name())?;
    session.run(&mut |session| run_in_window(session, &mut window, &interrupt, &mut hint))
}

fn run_in_window(
    session: &mut Session<dyn Program + '_>,
    window: &mut Window,
    interrupt: &Interrupt,
    hint: &mut SlowBuildHint,
) -> Result<()> {
    let usual = period(session.settings().nominal_frame_rate());
    let mut step = Step::new(Some(Speaker::default()), now);
    let mut pacer = Pacer::new(session.settings().frame_rate, now());
    let mut elapsed = usual;

    while session.is_running() {
        let start = now();
        window.poll(&mut step.input)?;
        (step.input.events).extend(interrupt.asked().then_some(Event::Quit));

        let delay = step.run(session, window, elapsed)? + window.take_delay();

        hint.frame_took((now() - start).saturating_sub(delay), usual);
        pacer.skip(delay);
        let sleep;
        (sleep, elapsed) = pacer.next(now());
        if session.is_running() {
            thread::sleep(sleep);
        }
    }
    Ok(())
}

fn run_unseen(
    session: &mut Session<dyn Program + '_>,
    frames: u64,
    interrupt: &Interrupt,
) -> Result<()> {
    let mut input = FrameInput {
        elapsed: period(session.settings().tick_rate),
        ..FrameInput::default()
    };
    for _ in 0..frames {
        if !session.is_running() {
            break;
        }
        input.events = Vec::from_iter(interrupt.asked().then_some(Event::Quit));
        if let Some(output) = session.frame(&input)? {
            output.sounds.clear();
        }
    }
    Ok(())
}
