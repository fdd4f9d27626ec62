//! Whether the files that the `ONFRAME_*` variables name may be written.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::Options;
use super::replay::format::MAGIC;
use crate::storage::HAS_FILES;

/// A kind of file: what it is called, its extension if it must have one, and how it starts.
struct Kind(&'static str, Option<&'static str>, &'static [u8]);

const REPLAY: Kind = Kind("replay", None, MAGIC.as_bytes());
const PNG: Kind = Kind("PNG", Some("png"), b"\x89PNG");
const GIF: Kind = Kind("GIF", Some("gif"), b"GIF8");

/// Refuses a path that would lose something or is sure to fail, before the user has played.
pub(super) fn check(options: &Options) -> Result<()> {
    let written = [
        ("ONFRAME_SCREENSHOT", &options.screenshot, PNG),
        ("ONFRAME_GIF", &options.gif, GIF),
        ("ONFRAME_RECORD", &options.record, REPLAY),
        ("ONFRAME_RESUME", &options.resume, REPLAY),
    ];
    let mut taken = Vec::from_iter(options.replay.iter().map(|p| ("ONFRAME_REPLAY", real(p))));
    for (variable, path, kind) in written {
        let Some(path) = path else { continue };
        let named = format!("{variable} is \"{}\"", path.display());
        let (file, folder) = (real(path), folder_of(path));
        if let Some((other, _)) = taken.iter().find(|(_, other)| *other == file) {
            bail!("{named}, which {other} names too; name another file");
        }
        taken.push((variable, file));
        ensure!(
            folder.is_dir(),
            "{named}, but there is no folder \"{}\"; create it first",
            folder.display()
        );
        ensure!(
            !path.is_dir(),
            "{named}, which is a folder; name a file in it"
        );
        let locked = path
            .metadata()
            .is_ok_and(|file| file.permissions().readonly());
        ensure!(!locked, "{named}, which is read-only; name another file");
        if let Kind(_, Some(wanted), _) = kind {
            let has = path
                .extension()
                .is_some_and(|end| end.eq_ignore_ascii_case(wanted));
            ensure!(has, "{named}; name a .{wanted} file");
        }
        ensure!(
            may_replace(path, &kind),
            "{named}, which is there already and is not a {}; name another file",
            kind.0
        );
    }
    Ok(())
}

/// Refuses to put a capture in the place of a file that the program has loaded.
pub(super) fn not_an_asset(path: Option<&Path>) -> Result<()> {
    match path.filter(|path| HAS_FILES && crate::assets::was_read(&real(path))) {
        Some(path) => bail!(
            "the program has loaded \"{}\", so no capture may replace it; name another file",
            path.display()
        ),
        None => Ok(()),
    }
}

fn may_replace(path: &Path, Kind(_, _, magic): &Kind) -> bool {
    let mut start = Vec::new();
    let read = |file: File| file.take(256).read_to_end(&mut start);
    // A device or a pipe holds nothing to lose, and reading one could wait for ever.
    if path.is_file() && File::open(path).and_then(read).is_err() {
        return false;
    }
    let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
    start.is_empty() || start.trim_ascii_start().starts_with(magic)
}

fn folder_of(path: &Path) -> &Path {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    folder.unwrap_or(Path::new("."))
}

/// The one name of a file, however it is reached, and whether or not it is there yet.
fn real(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default();
    fs::canonicalize(path)
        .or_else(|_| fs::canonicalize(folder_of(path)).map(|folder| folder.join(name)))
        .unwrap_or_else(|_| path.into())
}
