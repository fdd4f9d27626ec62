//! Each kind of asset: its `load`, its decoder, and how it takes a changed file.

use std::path::Path;

use anyhow::{Context, Result};

use super::files::Files;
use super::load::{Asset, load};
use super::watch::Reload;
use crate::canvas::Image;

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

impl Image {
    /// Loads a PNG file, or with their features a JPEG file or an Aseprite file's first frame.
    ///
    /// A relative path is looked for in the working directory, beside the executable, and beside
    /// `Cargo.toml`. To ship the file inside the executable, use [`assets!`](crate::assets!).
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let hero = Image::load("examples/assets/hero.png")?;
    /// # anyhow::Ok(())
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        load(path.as_ref())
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
    use crate::kit::animation::{Animation, Reel};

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

    fn reel(files: &mut Files, path: &Path, _earlier: Option<&Reel>) -> Result<Reel> {
        files.decode(path, crate::assets::aseprite::reel)
    }

    impl Asset for Animation {
        fn read(files: &mut Files, path: &Path) -> Result<Self> {
            reel(files, path, None).map(Self::of)
        }

        fn reloader(&self) -> Option<Box<dyn Reload>> {
            Some(self.reel.reloader(reel))
        }
    }
}

#[cfg(feature = "tiled")]
mod map {
    use super::*;
    use crate::{assets::tiled, kit::Tilemap};

    impl Tilemap {
        /// Loads an orthogonal map saved by Tiled, with its tilesets, templates and images.
        /// The path is looked for as by [`Image::load`].
        ///
        /// ```
        /// # use onframe::prelude::*;
        /// let map = Tilemap::load("examples/assets/level.tmx")?;
        /// let coins: Vec<Rect> = map.objects("coin").map(|coin| coin.rect).collect();
        /// # anyhow::Ok(())
        /// ```
        pub fn load(path: impl AsRef<Path>) -> Result<Self> {
            load(path.as_ref())
        }
    }

    impl Asset for Tilemap {
        fn read(files: &mut Files, path: &Path) -> Result<Self> {
            tiled::load(files, path, None).map(Self::of)
        }

        fn reloader(&self) -> Option<Box<dyn Reload>> {
            Some(self.map.reloader(tiled::load))
        }
    }
}
