//! Saved values.

#[cfg(feature = "save")]
mod format;
#[cfg(feature = "save")]
mod saves;
mod store;

#[cfg(all(feature = "save", not(target_arch = "wasm32")))]
pub(crate) use format::MAX_BYTES;
#[cfg(feature = "save")]
pub(crate) use saves::{Unreadable, load, save};
pub(crate) use store::Store;
