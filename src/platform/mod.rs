//! The outside world: window, web page, speaker, gamepad and pacing.
#![allow(unsafe_code)]

#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(feature = "gamepad")]
mod gamepad;
#[cfg(not(target_arch = "wasm32"))]
mod interrupt;
#[cfg(not(target_arch = "wasm32"))]
mod keys;
#[cfg(target_os = "macos")]
mod macos;
mod pacer;
#[cfg(all(feature = "save", not(target_arch = "wasm32")))]
mod save_folder;
#[cfg(not(target_arch = "wasm32"))]
mod slow_build;
mod speaker;
mod viewport;
#[cfg(all(unix, not(target_vendor = "apple"), feature = "wayland"))]
mod wayland;
#[cfg(target_arch = "wasm32")]
mod web;
#[cfg(not(target_arch = "wasm32"))]
mod window;
#[cfg(windows)]
mod windows;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod x11;

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use desktop::{host, options, program_name, run, show_error};
#[cfg(target_arch = "wasm32")]
pub(crate) use web::{host, options, program_name, run, show_error};
