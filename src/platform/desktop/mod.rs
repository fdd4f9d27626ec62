//! A program on Linux, Windows or macOS: its window, its save folder and its signals.

mod driver;
mod interrupt;
mod keys;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(feature = "save")]
mod save_folder;
mod slow_build;
#[cfg(all(unix, not(target_vendor = "apple"), feature = "wayland"))]
mod wayland;
mod window;
#[cfg(windows)]
mod windows;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod x11;

pub(crate) use driver::{host, options, program_name, run, show_error};
