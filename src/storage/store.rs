//! The seam between saves and wherever they are kept.

use std::collections::BTreeMap;

use anyhow::Result;

/// Somewhere to keep texts by key. A key holds only ASCII letters, digits, `_`, `-` and `%`.
pub(crate) trait Store {
    /// The text kept under `key`, or `None` if there is none.
    fn read(&mut self, key: &str) -> Result<Option<String>>;

    /// Replaces the text under `key`, wholly or not at all.
    fn write(&mut self, key: &str, text: &str) -> Result<()>;

    /// Where a person would find the text under `key`, for error messages.
    fn place(&self, key: &str) -> String {
        format!("the entry {key}")
    }
}

/// A store that starts empty and is forgotten when the program ends.
#[derive(Clone, Debug, Default)]
pub(crate) struct MemoryStore(BTreeMap<String, String>);

impl Store for MemoryStore {
    fn read(&mut self, key: &str) -> Result<Option<String>> {
        Ok(self.0.get(key).cloned())
    }

    fn write(&mut self, key: &str, text: &str) -> Result<()> {
        self.0.insert(key.to_owned(), text.to_owned());
        Ok(())
    }
}
