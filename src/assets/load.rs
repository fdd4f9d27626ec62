//! The one way that every kind of asset is loaded.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;

use super::files::{self, Files, Source};
use super::watch::{self, Reload};

/// What [`Assets::load`](super::Assets::load) can make of a file: an [`Image`](crate::Image), a
/// `String` or a `Vec<u8>`, and with their features a `Font` (`ttf`), `Sound` (`audio`), `Tilemap`
/// (`tiled`) or `Animation` (`aseprite`).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be loaded from a file",
    note = "`Font` needs onframe's feature `ttf`, `Sound` needs `audio`, `Tilemap` needs `tiled`, and `Animation` needs `aseprite`"
)]
pub trait Asset: Sized {
    #[doc(hidden)]
    fn read(files: &mut Files, path: &Path) -> Result<Self>;

    #[doc(hidden)]
    fn reloader(&self) -> Option<Box<dyn Reload>> {
        None
    }
}

pub(super) fn load<T: Asset>(path: &Path) -> Result<T> {
    let path = files::search(None, &files::portable(path)).inspect_err(note_failure)?;
    load_from(Source::Disk, path)
}

pub(super) fn load_from<T: Asset>(source: Source, path: PathBuf) -> Result<T> {
    let mut files = Files::new(source);
    let asset = T::read(&mut files, &path).inspect_err(note_failure)?;
    if let Some(reloader) = asset.reloader().filter(|_| !files.seen.is_empty()) {
        watch::watch(reloader, path, files);
    }
    Ok(asset)
}

/// Why the last load failed. A browser drops the error that `main` returns, so the page shows this.
pub(crate) static LAST_FAILURE: Mutex<Option<String>> = Mutex::new(None);

fn note_failure(error: &anyhow::Error) {
    if cfg!(target_arch = "wasm32")
        && let Ok(mut last) = LAST_FAILURE.lock()
    {
        *last = Some(format!("{error:#}"));
    }
}
