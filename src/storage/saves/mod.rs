//! Values that outlive a run.

mod format;
mod games;
mod values;

#[cfg_attr(target_arch = "wasm32", expect(unused_imports))]
pub(crate) use format::MAX_BYTES;
pub(crate) use games::{Entries, GameSaves};
pub(crate) use values::{forget, load, save};
