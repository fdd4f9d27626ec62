//! Files of several frames.

use std::path::Path;

use anyhow::{Context, Result};

#[cfg(feature = "aseprite")]
use super::aseprite::sheet;
use super::files::{Files, cannot_load};
use super::formats::unreadable;
use super::load::{Asset, load};
use super::watch;
use crate::kit::animation::{Animation, Timeline};

impl Animation {
    /// Loads all frames of a file; [`Animation::tag`] picks a part of them. With the `aseprite`
    /// feature it reads an Aseprite file or the JSON of an exported sheet, and with `gif` a GIF.
    /// The path is looked for as by [`Image::load`](crate::Image::load).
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

impl Asset for Animation {
    fn read(files: Files, path: &Path) -> Result<Self> {
        let timeline = watch::load(files, path, |files, path, _| {
            Ok(read(files, path).with_context(|| cannot_load(path))?.into())
        });
        timeline.map(Self::of)
    }
}

fn read(files: &mut Files, path: &Path) -> Result<Timeline> {
    let bytes = files.read(path)?;
    match *bytes {
        #[cfg(feature = "gif")]
        [b'G', b'I', b'F', b'8', ..] => super::gif::timeline(&bytes),
        #[cfg(feature = "aseprite")]
        [_, _, _, _, 0xE0, 0xA5, ..] => super::aseprite::timeline(&bytes),
        #[cfg(feature = "aseprite")]
        _ if sheet::is_json(&bytes) => sheet::timeline(&bytes, files, path),
        _ => Err(unreadable(
            &bytes,
            "an Aseprite file, the JSON of a sheet, or a GIF",
        )),
    }
}
