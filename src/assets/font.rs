//! Font files.

use std::path::Path;

use anyhow::Result;

use super::files::Files;
use super::load::{Asset, load};
use crate::canvas::Font;

impl Font {
    /// Loads a TrueType or OpenType font, or the first of a collection.
    /// The path is looked for as by [`Image::load`](crate::Image::load).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        load(path.as_ref())
    }
}

impl Asset for Font {
    fn read(mut files: Files, path: &Path) -> Result<Self> {
        files.decode(path, Self::from_bytes)
    }
}
