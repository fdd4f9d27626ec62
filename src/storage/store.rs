//! The seam between saves and wherever they are kept.
#![cfg_attr(not(feature = "save"), allow(dead_code))]

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

/// Somewhere to keep texts by key. A key holds only ASCII letters, digits, `_`, `-` and `%`.
pub(crate) trait Store: Send + Sync {
    /// The text kept under `key`, or `None` if there is none.
    fn read(&mut self, key: &str) -> Result<Option<String>>;

    /// Replaces the text under `key`, wholly or not at all.
    fn write(&mut self, key: &str, text: &str) -> Result<()>;

    /// Leaves nothing under `key`, and what was there where a person can find it.
    fn set_aside(&mut self, key: &str) -> Result<()>;

    /// Where a person would find the text under `key`, for error messages.
    fn place(&self, key: &str) -> String {
        format!("the entry {key}")
    }

    /// Whether `key` holds another value than `text` does. With nothing under it, it does not.
    fn differs(&mut self, key: &str, text: Option<&str>) -> bool {
        matches!(self.read(key), Ok(Some(kept)) if Some(&*kept) != text)
    }

    /// Makes writing to a real `key` fail with `refusal`, or work again. Rewind makes a program
    /// forget that a load failed, and the save is still there to lose.
    fn protect(&mut self, _key: &str, _refusal: Option<String>) {}
}

/// The last load of each key. Copies are cheap, since rewind takes one each tick.
pub(crate) type Loads = Arc<BTreeMap<String, Load>>;

#[derive(Clone, Debug)]
pub(crate) struct Load {
    pub type_name: &'static str,
    pub try_to_read: fn(&str) -> Result<()>,
    /// A save of another type is well formed, so only this shows that it must be kept.
    pub failure: Option<String>,
}
