//! Loading assets again when their files change.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::files::{Files, stamp};

/// A loaded asset that can take new contents.
pub trait Reload: Send {
    /// Whether the program still has the asset.
    fn is_in_use(&self) -> bool;

    fn reload(&mut self, files: &mut Files, path: &Path) -> Result<()>;
}

struct Watched {
    asset: Box<dyn Reload>,
    path: PathBuf,
    files: Files,
    failing: bool,
}

/// Assets are loaded before there is an app to own this list.
static WATCHED: Mutex<Vec<Watched>> = Mutex::new(Vec::new());

fn watched() -> MutexGuard<'static, Vec<Watched>> {
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn watch(asset: Box<dyn Reload>, path: PathBuf, files: Files) {
    let mut all = watched();
    // Pruning only before the list grows keeps loading many files linear.
    if all.len() == all.capacity() {
        all.retain(|watched| watched.asset.is_in_use());
        let kept = all.len();
        all.reserve(kept);
    }
    all.push(Watched {
        asset,
        path,
        files,
        failing: false,
    });
}

/// Loads again every asset whose files have changed. One that fails stays as it was, with a notice.
pub(crate) fn reload_changed() {
    let mut all = watched();
    all.retain(|watched| watched.asset.is_in_use());
    for notice in all.iter_mut().filter_map(Watched::poll) {
        eprintln!("onframe: {notice}");
    }
}

impl Watched {
    fn poll(&mut self) -> Option<String> {
        let mut changed = false;
        for (path, last) in &mut self.files.seen {
            let now = stamp(path);
            changed |= std::mem::replace(last, now) != now;
        }
        if !changed {
            return None;
        }
        let mut files = Files::new(self.files.source.clone());
        let outcome = self.asset.reload(&mut files, &self.path);
        // A failed load has stopped at the file that is at fault, so that one is watched too.
        self.files = files;
        let was_failing = std::mem::replace(&mut self.failing, outcome.is_err());
        let error = outcome.err().filter(|_| !was_failing)?;
        Some(format!("{error:#}; keeping the last good version"))
    }
}
