//! Live coding. The process that cargo started keeps the window, the speaker and the history of the
//! run, and calls no hook. Each build runs as a child of it, one frame for each request.
//!
//! ```text
//!  window.rs -- sources.rs, cargo.rs
//!      |
//!   swap.rs
//!      |
//!   game.rs  == link.rs, messages.rs ==  serve.rs -- Session
//! ```

mod cargo;
mod game;
mod link;
mod messages;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod serve;
mod sources;
mod swap;
mod window;

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use super::interrupt::Interrupt;
use super::slow_build::SlowBuildHint;
use crate::runtime::Program;
use crate::tools::Session;

/// Plays this process's part in live coding, if it has one.
pub(super) fn run(
    session: &mut Session<dyn Program + '_>,
    interrupt: &Interrupt,
    hint: &mut SlowBuildHint,
) -> Option<Result<()>> {
    let is_wanted = session.settings().live;
    // A new build starts at the top of `main`, so it could never find its way to a later app.
    static HAS_RUN: AtomicBool = AtomicBool::new(false);
    if HAS_RUN.swap(true, Ordering::Relaxed) {
        if is_wanted {
            crate::hint::once(format_args!("only the first app of a program can be live"));
        }
        return None;
    }
    if let Some(link) = link::ToWindow::inherit() {
        return Some(link.and_then(|link| serve::serve(session, link, hint)));
    }
    let target = is_wanted.then(cargo::Target::of_this_program)??;
    Some(window::run(target, session.settings(), interrupt))
}
