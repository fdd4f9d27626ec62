//! The one way that every kind of asset is loaded.

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::files::{self, Files, Source};
use crate::storage::Origin;

/// What [`Assets::load`](crate::Assets::load) can make of a file: an [`Image`](crate::Image), an
/// [`Animation`](crate::Animation), a [`Font`](crate::Font), a `String` or a `Vec<u8>`, and with
/// their features a `Sound` (`audio`) or a `Tilemap` (`tiled`).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be loaded from a file",
    note = "`Sound` needs onframe's feature `audio`, and `Tilemap` needs `tiled`"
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
    let (folder, path) = (None, files::portable(path));
    load_from(Ok(Source::Disk), Origin { folder, path }, false)
}

pub(super) fn load_from<T: Asset>(
    source: Result<Source>,
    origin: Origin,
    may_share: bool,
) -> Result<T> {
    let loaded = source.and_then(|source| {
        let path = match source {
            Source::Disk => files::search(None, &origin.path)?,
            _ => origin.path.clone(),
        };
        T::read(Files::new(source, origin, may_share), &path)
    });
    loaded.inspect_err(note_failure)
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
