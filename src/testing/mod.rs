//! Running a program in a test, with no window.

mod headless;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod playtest;
mod snapshot;

pub use headless::Headless;
