//! Saved values, writing files whole, and the handle for a value that can be reloaded.

mod file;
#[cfg(feature = "save")]
mod format;
mod reload;
#[cfg(feature = "save")]
mod saves;
mod store;

pub(crate) use file::replace_file;
#[cfg(all(feature = "save", not(target_arch = "wasm32")))]
pub(crate) use format::MAX_BYTES;
pub(crate) use reload::{Current, Origin, Reloadable, WeakReloadable, push_pruning};
#[cfg(feature = "save")]
pub(crate) use saves::{Unreadable, load, save};
pub(crate) use store::Store;
