//! The assets folder: on disk while a game is made, inside the executable when it ships.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::files::{self, Source};
use super::load::{self, Asset};
use crate::storage::Origin;

/// Names the game's assets folder, and gives its [`Assets`].
///
/// A debug build reads the folder from disk and follows changes to it. Release and web builds
/// embed all of it, so the game is one file. The path starts at the folder of `Cargo.toml`; in a
/// workspace, at the workspace's.
///
/// For cargo to notice a file that is added to the folder, put this `build.rs` beside `Cargo.toml`:
/// `fn main() { println!("cargo::rerun-if-changed=assets"); }`
///
/// ```
/// # use onframe::prelude::*;
/// let assets = assets!("examples/assets");
/// let hero: Image = assets.load("hero.png")?;
/// # anyhow::Ok(())
/// ```
#[macro_export]
macro_rules! assets {
    ($folder:tt) => {{
        #[cfg(all(debug_assertions, not(target_arch = "wasm32")))]
        let assets = $crate::Assets::__on_disk(
            ::core::option_env!("CARGO_MANIFEST_DIR"),
            ::core::file!(),
            $folder,
        );
        #[cfg(not(all(debug_assertions, not(target_arch = "wasm32"))))]
        let assets = {
            use $crate::__include_dir as include_dir;
            static FOLDER: include_dir::Dir = include_dir::include_dir!($folder);
            $crate::Assets::__embedded(&FOLDER, $folder)
        };
        assets
    }};
}

/// A folder of images, sounds, fonts and maps, made by [`assets!`](crate::assets!).
#[derive(Clone, Debug)]
pub struct Assets {
    folder: &'static str,
    place: Place,
}

#[derive(Clone, Debug)]
enum Place {
    Disk { project: Option<PathBuf> },
    Embedded(&'static include_dir::Dir<'static>),
}

/// Every folder that the program has named, since an asset in a stored state has only the name.
static FOLDERS: Mutex<Vec<Assets>> = Mutex::new(Vec::new());

/// The asset that was once loaded from `origin`: one that the program holds, or else a new one.
#[cfg(feature = "save")]
pub(super) fn load_again<T: Asset>(origin: Origin) -> Result<T> {
    let source = origin.folder.as_deref().map_or(Ok(Source::Disk), |folder| {
        let folders = FOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        match folders.iter().find(|named| named.folder == folder) {
            Some(assets) => assets.source(),
            None => files::search(None, folder.as_ref()).map(Source::Folder),
        }
    });
    load::load_from(source, origin, true)
}

impl Assets {
    /// Loads the file at `path` inside the folder, as any [`Asset`].
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let hero = assets!("examples/assets").load::<Image>("hero.png")?;
    /// # anyhow::Ok(())
    /// ```
    pub fn load<T: Asset>(&self, path: impl AsRef<Path>) -> Result<T> {
        let (folder, path) = (Some(self.folder.into()), files::portable(path.as_ref()));
        load::load_from(self.source(), Origin { folder, path }, false)
    }

    fn new(folder: &'static str, place: Place) -> Self {
        let assets = Self { folder, place };
        let mut folders = FOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        folders.retain(|named| named.folder != folder);
        folders.push(assets.clone());
        assets
    }

    fn source(&self) -> Result<Source> {
        Ok(match &self.place {
            Place::Embedded(dir) => Source::Embedded(dir),
            Place::Disk { project } => {
                Source::Folder(files::search(project.clone(), self.folder.as_ref())?)
            }
        })
    }

    #[doc(hidden)]
    pub fn __on_disk(package: Option<&str>, source_file: &str, folder: &'static str) -> Self {
        // Embedding starts from the compiler's working directory, and so does `file!()`.
        let mut above = package.into_iter().flat_map(|p| Path::new(p).ancestors());
        let project = above.find(|root| root.join(source_file).is_file());
        let project = project.map(Path::to_owned);
        Self::new(folder, Place::Disk { project })
    }

    #[doc(hidden)]
    pub fn __embedded(dir: &'static include_dir::Dir<'static>, folder: &'static str) -> Self {
        Self::new(folder, Place::Embedded(dir))
    }
}
