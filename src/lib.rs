//! A small framework for prototypes, teaching demos and jam games.

mod assets;
mod audio;
mod canvas;
mod input;
mod math;
mod raster;
mod storage;

pub use anyhow::{self, Result};
pub use assets::*;
pub use audio::*;
pub use canvas::*;
pub use input::*;
pub use math::*;
pub use raster::*;
pub use storage::*;

/// Everything a program needs: `use onframe::prelude::*;`.
pub mod prelude {
    pub use crate::*;
}
