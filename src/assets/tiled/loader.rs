//! What is known while a map is read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::element::Element;
use crate::assets::files::Files;
use crate::canvas::Image;
use crate::kit::map::data::Map;
use crate::math::Vec2;

/// A map being built, and the files read for it so far.
pub(super) struct Loader<'a> {
    pub files: &'a mut Files,
    pub path: &'a Path,
    /// The version that this one replaces. It may stay in memory, so they share their images.
    pub earlier: Option<&'a Map>,
    pub map: Map,
    pub tilesets: Vec<Tileset>,
    /// By path and transparent colour.
    pub images: HashMap<(PathBuf, String), Image>,
    pub templates: HashMap<PathBuf, Element>,
    pub infinite: bool,
}

pub(super) struct Tileset {
    pub first_id: u32,
    /// The point of a tile object that its position names, in fractions of its size.
    pub anchor: Vec2,
    /// How far its tiles are drawn from their places, in their own pixels.
    pub offset: Vec2,
    /// Its own file, if it is not written into the map.
    pub path: Option<PathBuf>,
}
