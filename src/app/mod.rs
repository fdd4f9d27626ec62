//! The three ways in, and the wiring of tools and a platform to the engine.

mod builder;
mod game;
mod hooks;
mod run;

pub use builder::{App, AppBuilder};
pub use game::Game;
