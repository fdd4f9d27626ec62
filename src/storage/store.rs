//! The seam between saves and wherever they are kept.

use anyhow::Result;

/// Somewhere to keep texts by key. A key holds only ASCII letters, digits, `_`, `-` and `%`.
#[cfg_attr(not(feature = "save"), allow(dead_code))]
pub(crate) trait Store: Send + Sync {
    /// The text kept under `key`, or `None` if there is none.
    fn read(&mut self, key: &str) -> Result<Option<String>>;

    /// Replaces the text under `key`, wholly or not at all.
    fn write(&mut self, key: &str, text: &str) -> Result<()>;

    /// Where a person would find the text under `key`, for error messages.
    fn place(&self, key: &str) -> String {
        format!("the entry {key}")
    }
}
