//! Saves as entries in the browser's local storage.

use anyhow::{Context, Result};
use web_sys::Storage;

use super::page::{describe, window};
use crate::storage::saves::Entries;

pub(super) struct LocalStorage;

/// Every game on a site such as itch.io shares one storage.
fn item(game: &str, entry: &str) -> String {
    format!("onframe/{game}/{entry}")
}

impl Entries for LocalStorage {
    fn read(&self, game: &str, entry: &str) -> Result<Option<String>> {
        // Blocked storage holds nothing, and must not stop a game that loads as it starts.
        let Ok(storage) = storage() else {
            return Ok(None);
        };
        let text = storage.get_item(&item(game, entry));
        text.map_err(|error| describe(&error).context(self.place(game, entry)))
    }

    fn write(&self, game: &str, entry: &str, text: &str) -> Result<()> {
        let written = storage()?.set_item(&item(game, entry), text);
        written.map_err(|error| describe(&error).context(self.place(game, entry)))
    }

    fn has(&self, game: &str, entry: &str) -> bool {
        matches!(self.read(game, entry), Ok(Some(_)))
    }

    fn rename(&self, game: &str, from: &str, to: &str) -> Result<()> {
        let text = self.read(game, from)?.unwrap_or_default();
        // Removed first, since a full storage has no room for both.
        let removed = storage()?.remove_item(&item(game, from));
        removed.map_err(|error| describe(&error))?;
        (self.write(game, to, &text)).inspect_err(|_| drop(self.write(game, from, &text)))
    }

    fn place(&self, game: &str, entry: &str) -> String {
        format!("\"{}\" in local storage", item(game, entry))
    }
}

fn storage() -> Result<Storage> {
    let storage = window().local_storage().ok().flatten();
    storage.context("the browser blocks local storage for this page")
}
