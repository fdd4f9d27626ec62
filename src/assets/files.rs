//! Finding and reading files, by the same rules on disk and inside the executable.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, DirEntry};

use crate::storage::Origin;

const MAX_FILE_MB: u64 = 256;
const NOT_EMBEDDED: &str = "it was not in the assets folder when the program was built; cargo \
    notices an added file only if a build.rs prints \"cargo::rerun-if-changed=\" and the folder's name";

/// Where the paths of one load lead.
#[derive(Clone, Debug)]
pub enum Source {
    Disk,
    /// A folder that no path may leave, since the rest would not be embedded.
    Folder(PathBuf),
    Embedded(&'static Dir<'static>),
}

/// What tells one version of a file from the next; `None` while it is missing.
pub(super) type Stamp = Option<(SystemTime, u64)>;

pub(super) fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The canonical name of each file that has been loaded, since no capture may replace one.
static READ: LazyLock<Mutex<HashSet<PathBuf>>> = LazyLock::new(Mutex::default);

pub(crate) fn was_read(file: &Path) -> bool {
    READ.lock().is_ok_and(|read| read.contains(file))
}

/// Reads the files of one asset, and lists them for reloading.
pub struct Files {
    pub(super) source: Source,
    pub(super) origin: Origin,
    /// Whether an asset that the program already holds of this origin will do.
    pub(super) may_share: bool,
    pub(super) seen: Vec<(PathBuf, Stamp)>,
}

impl Files {
    pub(super) fn new(source: Source, origin: Origin, may_share: bool) -> Self {
        let seen = Vec::new();
        Self {
            source,
            origin,
            may_share,
            seen,
        }
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<Cow<'static, [u8]>> {
        let path = match &self.source {
            Source::Embedded(dir) => return embedded(dir, &inside(path)?).map(Cow::Borrowed),
            Source::Folder(folder) => folder.join(inside(path)?),
            Source::Disk => path.to_owned(),
        };
        let path = any_case(&path).unwrap_or(path);
        // Stamped first, so that a write during the read shows as a change.
        self.seen.push((path.clone(), stamp(&path)));
        let Ok(metadata) = fs::metadata(&path) else {
            bail!("cannot find \"{}\"", path.display());
        };
        ensure!(metadata.is_file(), "it is not a file");
        ensure!(
            metadata.len() <= MAX_FILE_MB << 20,
            "it is larger than the limit of {MAX_FILE_MB} MB"
        );
        if let (Ok(file), Ok(mut read)) = (path.canonicalize(), READ.lock()) {
            read.insert(file);
        }
        Ok(fs::read(&path)?.into())
    }

    /// Reads a file and decodes it, naming it in any error.
    pub(super) fn decode<T>(
        &mut self,
        path: &Path,
        decode: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        (self.read(path).and_then(|bytes| decode(&bytes))).with_context(|| cannot_load(path))
    }
}

/// The file that `reference` names when it is written in `file`.
pub(super) fn beside(file: &Path, reference: &str) -> PathBuf {
    file.with_file_name("").join(portable(reference.as_ref()))
}

pub(super) fn cannot_load(path: &Path) -> String {
    format!("cannot load \"{}\"", path.display())
}

/// Takes a backslash as Windows does, on every platform.
pub(super) fn portable(path: &Path) -> PathBuf {
    match path.to_str() {
        Some(text) if cfg!(not(windows)) => text.replace('\\', "/").into(),
        _ => path.to_owned(),
    }
}

/// Looks for `path` in `first`, the working directory, beside the executable, and in the project.
pub(super) fn search(first: Option<PathBuf>, path: &Path) -> Result<PathBuf> {
    let name = path.display();
    ensure!(
        cfg!(not(target_arch = "wasm32")),
        "cannot find \"{name}\": a web page has no files; embed them with `assets!`"
    );
    if path.is_absolute() {
        return any_case(path).with_context(|| format!("cannot find \"{name}\""));
    }
    let exe = env::current_exe().unwrap_or_default();
    let mut above_exe = exe.ancestors().skip(1).map(Path::to_owned);
    let candidates = [
        first,
        env::current_dir().ok(),
        above_exe.clone().next(),
        env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from),
        above_exe.find(|folder| folder.join("Cargo.toml").is_file()),
    ];
    let mut looked = Vec::new();
    for folder in candidates.into_iter().flatten() {
        if let Some(found) = any_case(&folder.join(path)) {
            return Ok(found);
        }
        let folder = folder.join("").display().to_string();
        if !looked.contains(&folder) {
            looked.push(folder);
        }
    }
    bail!("cannot find \"{name}\"; looked in {}", looked.join(", "))
}

/// The existing path that differs from `path` in letter case at most.
fn any_case(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.to_owned());
    }
    let mut found = PathBuf::new();
    for part in path.components() {
        let exact = found.join(part);
        found = if exact.exists() {
            exact
        } else {
            let entries = fs::read_dir(&found).ok()?.flatten().map(|e| e.path());
            entries.filter(|e| is_named(e, part.as_os_str())).min()?
        };
    }
    Some(found)
}

fn is_named(path: &Path, name: &OsStr) -> bool {
    let lower = |name: &OsStr| name.to_string_lossy().to_lowercase();
    path.file_name().map(lower) == Some(lower(name))
}

/// `path` with no `.` or `..`, unless it leads out of the folder.
fn inside(path: &Path) -> Result<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => bail!("it is outside the assets folder, so it would not ship; move it inside"),
        }
    }
    Ok(plain)
}

fn embedded(root: &'static Dir<'static>, path: &Path) -> Result<&'static [u8]> {
    let mut entry: Option<&DirEntry> = None;
    for name in path {
        let entries = entry.map_or(root.entries(), DirEntry::children).iter();
        entry = entries
            .filter(|e| is_named(e.path(), name))
            .min_by_key(|e| (e.path().file_name() != Some(name), e.path()));
        if entry.is_none() {
            break;
        }
    }
    let file = entry.and_then(DirEntry::as_file);
    Ok(file.context(NOT_EMBEDDED)?.contents())
}
