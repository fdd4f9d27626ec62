//! Font files: BMFont, and with `ttf` TrueType and OpenType.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::files::{Files, beside, cannot_load};
use super::load::{Asset, load};
use super::{bmfont, watch};
use crate::canvas::{Face, Font, Image, Link, Recipe};

impl Font {
    /// Loads a BMFont file with its pages, or with the `ttf` feature a TrueType or OpenType font.
    /// The path is looked for as by [`Image::load`].
    ///
    /// ```no_run
    /// # use onframe::prelude::*;
    /// let font = Font::load("arcade.fnt")?;
    /// # anyhow::Ok(())
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        load(path.as_ref())
    }
}

impl Asset for Font {
    fn read(files: Files, path: &Path) -> Result<Self> {
        let face = watch::load(files, path, read)?;
        Ok(Self::of(Link::own(face, Recipe::File)))
    }
}

fn read(files: &mut Files, path: &Path, _earlier: Option<&Face>) -> Result<Arc<Face>> {
    let mut read = || {
        let bytes = files.read(path)?;
        ensure!(!bytes.is_empty(), "the file is empty");
        let records = match &*bytes {
            [b'B', b'M', b'F', version, blocks @ ..] => bmfont::binary_records(*version, blocks)?,
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => bail!("it is saved as UTF-16; save it as UTF-8"),
            // A TrueType font's header always has a zero, and text never does.
            _ if bytes.iter().take(12).any(|&byte| byte == 0) => {
                return truetype(bytes.into_owned());
            }
            _ => bmfont::text_records(&bytes),
        };
        let mut page = |name: &str| files.decode(&beside(path, name), Image::from_bytes);
        bmfont::face(&records, &mut page)
    };
    read().map(Arc::new).with_context(|| cannot_load(path))
}

fn truetype(_bytes: Vec<u8>) -> Result<Face> {
    #[cfg(feature = "ttf")]
    return Face::truetype(_bytes.into());
    #[cfg(not(feature = "ttf"))]
    bail!("TrueType and OpenType fonts need onframe's `ttf` feature")
}
