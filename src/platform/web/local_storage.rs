//! Saves as entries in the browser's local storage.

use anyhow::{Context, Result};
use web_sys::Storage;

use super::page::{describe, window};
use crate::storage::Store;

pub(super) struct LocalStorage {
    game_name: String,
}

impl LocalStorage {
    pub fn new(game_name: &str) -> Self {
        let game_name = game_name.to_owned();
        Self { game_name }
    }

    /// Every game on a site such as itch.io shares one storage.
    fn entry(&self, key: &str) -> String {
        format!("onframe/{}/{key}", self.game_name)
    }
}

impl Store for LocalStorage {
    fn read(&mut self, key: &str) -> Result<Option<String>> {
        // Blocked storage holds nothing, and must not stop a game that loads as it starts.
        let Ok(storage) = storage() else {
            return Ok(None);
        };
        let text = storage.get_item(&self.entry(key));
        text.map_err(|error| describe(&error).context(self.place(key)))
    }

    fn write(&mut self, key: &str, text: &str) -> Result<()> {
        let written = storage()?.set_item(&self.entry(key), text);
        written.map_err(|error| describe(&error).context(self.place(key)))
    }

    fn place(&self, key: &str) -> String {
        format!("\"{}\" in local storage", self.entry(key))
    }
}

fn storage() -> Result<Storage> {
    let storage = window().local_storage().ok().flatten();
    storage.context("the browser blocks local storage for this page")
}
