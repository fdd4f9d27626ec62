//! Writes a file so that a failure leaves the old one whole.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Result, ensure};

/// Lets `write` fill a new file beside `path`, and then renames it to `path`.
#[cfg_attr(target_family = "wasm", expect(clippy::drop_non_drop))]
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    static SERIAL: AtomicU32 = AtomicU32::new(0);
    ensure!(!cfg!(target_family = "wasm"), "a web page has no files");
    // Follow a link, and write to a device or pipe, rather than put a file in its place.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let old = fs::metadata(path).ok();
    match &old {
        Some(old) if !old.is_file() => return write(&mut File::create(path)?),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::from(io::ErrorKind::PermissionDenied).into());
        }
        _ => {}
    }
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    let beside = path.with_file_name(format!(".onframe-{}-{serial}.tmp", std::process::id()));
    let mut file = File::create_new(&beside)?;
    if let Some(old) = old {
        // Some file systems have no permissions to keep.
        let _ = file.set_permissions(old.permissions());
    }
    let written = write(&mut file).and_then(|()| Ok(file.sync_all()?));
    drop(file);
    written
        .and_then(|()| Ok(fs::rename(&beside, path)?))
        .inspect_err(|_| drop(fs::remove_file(&beside)))
}
