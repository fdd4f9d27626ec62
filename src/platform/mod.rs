//! The outside world: window, web page, speaker, gamepad and pacing.
#![allow(unsafe_code)]

#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg_attr(not(feature = "gamepad"), path = "no_gamepad.rs")]
mod gamepad;
mod pacer;
mod speaker;
mod step;
mod viewport;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use desktop::{host, options, program_name, run, show_error};
#[cfg(target_arch = "wasm32")]
pub(crate) use web::{host, options, program_name, run, show_error};
