//! The assets folder: on disk while a game is made, inside the executable when it ships.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::{self, Source};
use super::load::{self, Asset};

/// Names the game's assets folder, and gives its [`Assets`].
///
/// A debug build reads the folder from disk and follows changes to it. Release and web builds
/// embed all of it, so the game is one file. The path starts at the folder of `Cargo.toml`; in a
/// workspace, at the workspace's.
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
pub struct Assets(Place);

#[derive(Clone, Debug)]
enum Place {
    Disk {
        project: Option<PathBuf>,
        folder: &'static str,
    },
    Embedded(&'static include_dir::Dir<'static>, &'static str),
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
        load::load_from(self.source()?, &files::portable(path.as_ref()))
    }

    fn source(&self) -> Result<Source> {
        Ok(match &self.0 {
            Place::Embedded(dir, folder) => Source::Embedded(dir, folder),
            Place::Disk { project, folder } => {
                Source::Folder(files::search(project.clone(), folder.as_ref())?)
            }
        })
    }

    #[doc(hidden)]
    pub fn __on_disk(package: Option<&str>, source_file: &str, folder: &'static str) -> Self {
        // Embedding starts from the compiler's working directory, and so does `file!()`.
        let mut above = package.into_iter().flat_map(|p| Path::new(p).ancestors());
        let project = above.find(|root| root.join(source_file).is_file());
        let project = project.map(Path::to_owned);
        Self(Place::Disk { project, folder })
    }

    #[doc(hidden)]
    pub fn __embedded(dir: &'static include_dir::Dir<'static>, folder: &'static str) -> Self {
        Self(Place::Embedded(dir, folder))
    }
}
