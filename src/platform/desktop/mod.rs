//! A program on Linux, Windows or macOS: its window, its save folder and its signals.

mod backend;
mod driver;
mod host;
mod interrupt;
mod keys;
mod live;
#[cfg(feature = "save")]
mod save_folder;
mod shortcuts;
mod slow_build;
#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "linux/mod.rs")]
mod system;
mod window;

pub(crate) use driver::run;
pub(crate) use host::{host, options, program_name, show_error};
