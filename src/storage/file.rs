//! Writes a file so that a failure, a kill or a power cut leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

/// A web page has none. Asking first also keeps the code that makes files out of its download.
pub(crate) const HAS_FILES: bool = !cfg!(target_family = "wasm");

/// A temporary file that nothing has written to for this long was left by a killed program.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// Lets `write` fill a new file beside `path`, and then renames it to `path`.
///
/// The crates that do this would put `rand` and `nix`, or `rustix`, in everyone's first build.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    ensure!(HAS_FILES, "a web page has no files");
    // Follow a link, and write to a device or pipe, rather than put a file in its place.
    let path = &fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(path).ok();
    match &old {
        Some(old) if !old.is_file() => return write(&mut File::create(path)?),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::from(ErrorKind::PermissionDenied).into());
        }
        _ => {}
    }
    let (temporary, file) = create_beside(path)?;
    let fill = |mut file: File| {
        if let Some(old) = old {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(old.permissions());
        }
        write(&mut file)?;
        anyhow::Ok(file.sync_all()?)
    };
    fill(file)
        .and_then(|()| Ok(fs::rename(&temporary, path)?))
        .inspect_err(|_| drop(fs::remove_file(&temporary)))?;
    // The new name lasts once its folder is on the disk. Windows cannot open a folder, nor needs to.
    if let Some(Ok(folder)) = path.parent().map(File::open) {
        let _ = folder.sync_all();
    }
    Ok(())
}

fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut number = 0;
    loop {
        let temporary = path.with_file_name(format!(".onframe-{number}.tmp"));
        match File::create_new(&temporary) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return Ok((temporary, created?)),
        }
        let written = fs::metadata(&temporary).and_then(|file| file.modified());
        if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)) {
            let _ = fs::remove_file(temporary);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_only_abandoned_files_are_cleared() -> Result<()> {
        let folder = std::env::temp_dir().join(format!("onframe-replace-{}", std::process::id()));
        fs::create_dir_all(&folder)?;
        let path = folder.join("file");
        File::create(folder.join(".onframe-0.tmp"))?.set_modified(SystemTime::UNIX_EPOCH)?;
        fs::write(folder.join(".onframe-1.tmp"), "another writer")?;

        replace_file(&path, |file| Ok(file.write_all(b"old")?))?;
        let failed = replace_file(&path, |file| {
            file.write_all(b"new")?;
            anyhow::bail!("the disk is full")
        });
        assert!(failed.is_err());

        let read = |entry: io::Result<fs::DirEntry>| fs::read_to_string(entry?.path());
        let mut left: Vec<_> = fs::read_dir(&folder)?.flat_map(read).collect();
        left.sort();
        assert_eq!(left, ["another writer", "old"]);
        Ok(fs::remove_dir_all(folder)?)
    }
}
