//! What a desktop program gets from the system, apart from its window.

use std::env;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::runtime::Settings;
use crate::tools::{Host, Options};

/// The executable's name, which is the default title.
pub(crate) fn program_name() -> String {
    let path = env::current_exe().unwrap_or_default();
    path.file_stem()
        .unwrap_or("onframe".as_ref())
        .to_string_lossy()
        .into_owned()
}

pub(crate) fn options() -> Result<Options> {
    Options::from_env()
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
            settings.save_name.as_deref(),
            settings.crate_name,
            program_name(),
        ))),
        #[cfg(not(feature = "save"))]
        saves: None,
        watched: true,
    }
}

pub(super) fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
