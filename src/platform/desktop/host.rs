//! What a desktop program gets from the system, apart from its window.

use std::convert::Infallible;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, io};

use anyhow::Result;

use crate::runtime::Settings;
use crate::tools::{Host, Options};

/// Set for a program that has been started again because it reads pixels.
pub(super) const DRAW_ALL: &str = "ONFRAME_DRAW_ALL";

/// The executable's name, which is the default title.
pub(crate) fn program_name() -> String {
    let path = env::current_exe().unwrap_or_default();
    path.file_stem()
        .unwrap_or("onframe".as_ref())
        .to_string_lossy()
        .into_owned()
}

pub(crate) fn options() -> Result<Options> {
    let may_skip_drawing = env::var_os(DRAW_ALL).is_none();
    Ok(Options {
        start_again: may_skip_drawing.then_some(start_again),
        ..Options::from_env()?
    })
}

/// The command that started this program.
pub(super) fn same_command(executable: &Path) -> Command {
    let mut command = Command::new(executable);
    command.args(env::args_os().skip(1));
    command
}

fn start_again() -> anyhow::Error {
    let run = |executable: PathBuf| -> io::Result<Infallible> {
        let mut command = same_command(&executable);
        command.env(DRAW_ALL, "1");
        #[cfg(unix)]
        return Err(std::os::unix::process::CommandExt::exec(&mut command));
        #[cfg(windows)]
        std::process::exit(command.status()?.code().unwrap_or(1));
    };
    let Err(error) = env::current_exe().and_then(run);
    anyhow::Error::new(error).context("cannot start again, to catch up with the drawing on")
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
        saves: Some(Box::new(crate::storage::saves::GameSaves::new(
            super::save_folder::SaveFolder::new(),
            settings.save_names(),
            program_name(),
        ))),
        #[cfg(not(feature = "save"))]
        saves: None,
        watched: true,
        reload_assets: crate::assets::reload_changed,
    }
}

pub(super) fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
