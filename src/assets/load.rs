//! The kinds of asset, and the one way that all of them are loaded.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::files::{self, Files, Source};
use super::watch::{self, Reload};
use crate::canvas::Image;

/// What [`Assets::load`](super::Assets::load) can make of a file: an [`Image`], a `String` or a
/// `Vec<u8>`, and with their features a `Font` (`ttf`), `Sound` (`audio`), `Tilemap` (`tiled`) or
/// `Animation` (`aseprite`).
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

impl Asset for Vec<u8> {
    fn read(files: &mut Files, path: &Path) -> Result<Self> {
        files.decode(path, |bytes| Ok(bytes.to_vec()))
    }
}

/// UTF-8, without its byte-order mark, and with `\n` for each `\r\n`.
impl Asset for String {
    fn read(files: &mut Files, path: &Path) -> Result<Self> {
        files.decode(path, |bytes| {
            let text = str::from_utf8(bytes).context("it is not saved as UTF-8")?;
            Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n"))
        })
    }
}

impl Asset for Image {
    fn read(files: &mut Files, path: &Path) -> Result<Self> {
        files.decode(path, Self::from_bytes)
    }

    fn reloader(&self) -> Option<Box<dyn Reload>> {
        Some(Box::new(self.clone()))
    }
}

impl Reload for Image {
    fn is_in_use(&self) -> bool {
        !self.is_unique()
    }

    fn reload(&mut self, files: &mut Files, path: &Path) -> Result<()> {
        Self::read(files, path).map(|new| self.replace(&new))
    }
}

#[cfg(feature = "ttf")]
mod font {
    use super::*;
    use crate::canvas::Font;

    impl Font {
        /// Loads a TrueType or OpenType font, or the first of a collection.
        /// The path is looked for as by [`Image::load`].
        pub fn load(path: impl AsRef<Path>) -> Result<Self> {
            load(path.as_ref())
        }
    }

    impl Asset for Font {
        fn read(files: &mut Files, path: &Path) -> Result<Self> {
            files.decode(path, Self::from_bytes)
        }
    }
}

#[cfg(feature = "audio")]
mod sound {
    use super::*;
    use crate::audio::Sound;

    impl Sound {
        /// Loads a WAV, Ogg Vorbis or MP3 file. The path is looked for as by [`Image::load`].
        pub fn load(path: impl AsRef<Path>) -> Result<Self> {
            load(path.as_ref())
        }
    }

    impl Asset for Sound {
        fn read(files: &mut Files, path: &Path) -> Result<Self> {
            files.decode(path, Self::from_bytes)
        }

        fn reloader(&self) -> Option<Box<dyn Reload>> {
            Some(Box::new(self.clone()))
        }
    }

    impl Reload for Sound {
        fn is_in_use(&self) -> bool {
            !self.is_unique()
        }

        fn reload(&mut self, files: &mut Files, path: &Path) -> Result<()> {
            Self::read(files, path).map(|new| self.replace(&new))
        }
    }
}

#[cfg(feature = "aseprite")]
mod animation {
    use super::*;
    use crate::assets::animation::{Animation, Reel};

    impl Animation {
        /// Loads all frames of an Aseprite file; [`Animation::tag`] picks a part of them.
        /// The path is looked for as by [`Image::load`].
        ///
        /// ```no_run
        /// # use onframe::prelude::*;
        /// let hero = Animation::load("hero.aseprite")?;
        /// let (run, die) = (hero.tag("run")?, hero.tag("die")?.once());
        /// # anyhow::Ok(())
        /// ```
        pub fn load(path: impl AsRef<Path>) -> Result<Self> {
            load(path.as_ref())
        }
    }

    fn reel(files: &mut Files, path: &Path) -> Result<Reel> {
        files.decode(path, crate::assets::aseprite::reel)
    }

    impl Asset for Animation {
        fn read(files: &mut Files, path: &Path) -> Result<Self> {
            reel(files, path).map(Self::of)
        }

        fn reloader(&self) -> Option<Box<dyn Reload>> {
            Some(self.reel.reloader(reel))
        }
    }
}

#[cfg(feature = "tiled")]
mod map {
    use super::*;
    use crate::assets::map::{Tilemap, tiled};

    impl Asset for Tilemap {
        fn read(files: &mut Files, path: &Path) -> Result<Self> {
            tiled::load(files, path).map(Self::of)
        }

        fn reloader(&self) -> Option<Box<dyn Reload>> {
            Some(self.map.reloader(tiled::load))
        }
    }
}
