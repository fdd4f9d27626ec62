//! Running a program in a test, with no window.

mod headless;
mod snapshot;

pub use headless::Headless;
