//! The one way that every kind of asset is loaded.

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::files::{self, Files, Source};

/// What [`Assets::load`](crate::Assets::load) can make of a file: an [`Image`](crate::Image), a
/// `Font`, a `String` or a `Vec<u8>`, and with their features a `Sound` (`audio`), `Tilemap`
/// (`tiled`) or `Animation` (`aseprite`).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be loaded from a file",
    note = "`Sound` needs onframe's feature `audio`, `Tilemap` needs `tiled`, and `Animation` needs `aseprite`"
)]
pub trait Asset: Sized {
    #[doc(hidden)]
    fn read(files: Files, path: &Path) -> Result<Self>;
}

impl Asset for Vec<u8> {
    fn read(mut files: Files, path: &Path) -> Result<Self> {
        files.decode(path, |bytes| Ok(bytes.to_vec()))
    }
}

/// UTF-8, without its byte-order mark, and with `\n` for each `\r\n`.
impl Asset for String {
    fn read(mut files: Files, path: &Path) -> Result<Self> {
        files.decode(path, |bytes| {
            let text = str::from_utf8(bytes).context("it is not saved as UTF-8")?;
            Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n"))
        })
    }
}

pub(super) fn load<T: Asset>(path: &Path) -> Result<T> {
    let path = files::search(None, &files::portable(path)).inspect_err(note_failure)?;
    load_from(Source::Disk, &path)
}

pub(super) fn load_from<T: Asset>(source: Source, path: &Path) -> Result<T> {
    T::read(Files::new(source), path).inspect_err(note_failure)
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
