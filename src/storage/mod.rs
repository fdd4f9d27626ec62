//! Saved values, writing files whole, and the handle for a value that can be reloaded.

mod file;
#[cfg(feature = "save")]
pub(crate) mod notation;
mod reload;
#[cfg(feature = "save")]
pub(crate) mod saves;
mod store;

pub(crate) use file::{HAS_FILES, replace_file};
pub(crate) use reload::{Current, Origin, Reloadable, WeakReloadable, push_pruning};
pub(crate) use store::{Loads, Store};
