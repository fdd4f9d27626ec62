//! The outside world: window, web page, speaker, gamepad and pacing.
#![allow(unsafe_code)]

mod desktop;
#[cfg(feature = "gamepad")]
mod gamepad;
mod interrupt;
mod pacer;
#[cfg(feature = "save")]
mod save_folder;
mod slow_build;
mod speaker;
mod viewport;
mod window;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod x11;

pub(crate) use desktop::{host, program_name, run};
