//! Saved values, and writing files whole.

mod file;
#[cfg(feature = "save")]
mod format;
#[cfg(feature = "save")]
mod saves;
mod store;

pub(crate) use file::replace_file;
#[cfg(all(feature = "save", not(target_arch = "wasm32")))]
pub(crate) use format::MAX_BYTES;
#[cfg(feature = "save")]
pub(crate) use saves::{Unreadable, load, save};
pub(crate) use store::Store;
