//! Saved values.

mod store;

pub(crate) use store::{MemoryStore, Store};
