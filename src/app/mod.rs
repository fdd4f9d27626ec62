//! The three ways in, and the wiring of tools and a platform to the engine.

mod builder;
mod game;
mod hooks;
#[cfg(not(target_arch = "wasm32"))]
mod playtest;
mod run;

pub use builder::{App, AppBuilder};
pub use game::Game;
#[cfg(not(target_arch = "wasm32"))]
pub use playtest::{IntoApp, Playtest, PlaytestReport};
