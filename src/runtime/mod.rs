//! The engine: a function from events and elapsed time to calls of the program's hooks.

mod clock;
mod controls;
mod ctx;
mod engine;
mod hooks;
#[cfg(feature = "save")]
pub(crate) mod kept;
mod outcome;
mod picture;
#[cfg(feature = "save")]
mod saves;
mod settings;
mod sound;
mod state;
mod stopwatch;
mod watching;

pub(crate) use clock::{Clock, Elapsed, period};
pub use ctx::Ctx;
pub(crate) use ctx::{WindowRequests, World};
pub(crate) use engine::{Ending, Engine};
pub(crate) use hooks::{Program, WithHooks};
pub use outcome::Outcome;
pub(crate) use outcome::into_result;
pub(crate) use settings::{Settings, with_every_setting};
pub(crate) use stopwatch::{Stage, Stopwatch};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use watching::{RunningHook, Sense};
