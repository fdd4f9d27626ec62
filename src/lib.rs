//! A small framework for prototypes, teaching demos and jam games.

#![warn(missing_docs)]
#![cfg_attr(docsrs, feature(doc_cfg))]
// A page has no use for what only the desktop loop calls.
#![cfg_attr(target_arch = "wasm32", allow(dead_code))]

mod app;
mod assets;
mod audio;
mod canvas;
mod input;
#[cfg(doctest)]
mod manual;
mod math;
mod platform;
mod raster;
mod runtime;
mod storage;
mod testing;
mod tools;
mod ui;

pub use anyhow::{self, Result};
pub use app::{App, AppBuilder, Game};
pub use assets::*;
pub use audio::*;
pub use canvas::*;
pub use input::*;
pub use math::*;
pub use raster::*;
pub use runtime::{Ctx, Outcome};
pub use testing::Headless;
pub use ui::{SliderValue, Ui};

/// Everything a program needs: `use onframe::prelude::*;`.
pub mod prelude {
    pub use crate::*;
}
