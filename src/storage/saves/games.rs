//! One game's real saves, among those of all games.

use anyhow::Result;

use super::format::{Stored, hold_the_same};
use crate::storage::store::Store;

/// How many forgotten saves of one key are kept. Past that, each takes the place of the last.
const MAX_SET_ASIDE: u32 = 20;

/// Texts by game and entry: a folder of folders, or a browser's storage.
pub(crate) trait Entries: Send + Sync {
    fn read(&self, game: &str, entry: &str) -> Result<Option<String>>;
    fn write(&self, game: &str, entry: &str, text: &str) -> Result<()>;
    /// Whether there is such an entry, even one that cannot be read.
    fn has(&self, game: &str, entry: &str) -> bool;
    fn rename(&self, game: &str, from: &str, to: &str) -> Result<()>;
    fn place(&self, game: &str, entry: &str) -> String;
}

pub(crate) struct GameSaves<E> {
    entries: E,
    name: String,
    /// What this game may have been called when it wrote version 1 saves.
    earlier_names: Vec<String>,
}

impl<E: Entries> GameSaves<E> {
    /// `program_name` is the executable's name or the page's title.
    pub fn new(
        entries: E,
        (save_name, crate_name): (Option<&str>, Option<&str>),
        program_name: String,
    ) -> Self {
        let name = save_name.or(crate_name).unwrap_or(&program_name).to_owned();
        // Cargo calls the executable of the crate `my_game` by its package's name, `my-game`.
        let mut earlier_names = vec![program_name, name.replace('_', "-")];
        earlier_names.retain(|earlier| save_name.is_none() && *earlier != name);
        Self {
            entries,
            name,
            earlier_names,
        }
    }

    fn earlier_homes(&self, key: &str) -> impl Iterator<Item = &String> {
        let forgotten = self.entries.has(&self.name, &aside(key, 1));
        (self.earlier_names.iter()).filter(move |name| !forgotten && self.entries.has(name, key))
    }
}

/// A key has no dot, so this is no other key's entry.
fn aside(key: &str, number: u32) -> String {
    format!("{key}.forgotten-{number}")
}

impl<E: Entries> Store for GameSaves<E> {
    fn read(&mut self, key: &str) -> Result<Option<String>> {
        if let Some(text) = self.entries.read(&self.name, key)? {
            return Ok(Some(text));
        }
        for name in self.earlier_homes(key) {
            let text = self.entries.read(name, key)?.unwrap_or_default();
            // A later version there is the save of another game, whose crate has that name.
            if !matches!(Stored::parse(&text), Ok(Stored::Version2(_))) {
                // The copy outlives the next renaming. Without it the save is still found.
                let _ = self.entries.write(&self.name, key, &text);
                return Ok(Some(text));
            }
        }
        Ok(None)
    }

    fn write(&mut self, key: &str, text: &str) -> Result<()> {
        self.entries.write(&self.name, key, text)
    }

    fn set_aside(&mut self, key: &str) -> Result<()> {
        let (entries, name) = (&self.entries, &self.name);
        let free = (1..MAX_SET_ASIDE).find(|&number| !entries.has(name, &aside(key, number)));
        let aside = aside(key, free.unwrap_or(MAX_SET_ASIDE));
        if entries.has(name, key) {
            entries.rename(name, key, &aside)?;
        } else if let Some(earlier) = self.earlier_homes(key).next() {
            entries.write(
                name,
                &aside,
                &format!("// See {}\n", entries.place(earlier, key)),
            )?;
        }
        Ok(())
    }

    fn place(&self, key: &str) -> String {
        self.entries.place(&self.name, key)
    }

    fn differs(&mut self, key: &str, text: Option<&str>) -> bool {
        let same = |kept: &str| text.is_some_and(|text| hold_the_same(kept, text));
        matches!(self.read(key), Ok(Some(kept)) if !same(&kept))
    }
}
