//! The engine: a function from events and elapsed time to calls of the program's hooks.

mod clock;
mod ctx;
mod engine;
mod hooks;
mod outcome;
#[cfg(feature = "save")]
mod saves;
mod settings;
mod sound;

pub(crate) use clock::{Clock, Elapsed, period};
pub use ctx::Ctx;
pub(crate) use ctx::{WindowWishes, World};
pub(crate) use engine::{Ending, Engine, Stage};
pub(crate) use hooks::{Hooks, Program, WithHooks};
pub use outcome::Outcome;
pub(crate) use outcome::into_result;
pub(crate) use settings::Settings;
