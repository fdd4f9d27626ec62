//! Maps saved by the Tiled editor, as XML or JSON.

mod cells;
mod element;
mod json;
mod layers;
mod objects;
mod tileset;
mod values;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::BVec2;

use crate::assets::files::{Files, cannot_load, portable};
use crate::canvas::Image;
use crate::kit::map::data::{Blocking, Content, Layer, Map};
use crate::kit::map::grid::SIDE;
use crate::math::{IVec2, Vec2, ivec2};
use element::Element;
use tileset::Tileset;

/// In cells.
const MAX_SIDE: i32 = 65_536;
/// In all layers together.
const MAX_CELLS: usize = 200_000_000;

/// `earlier` stays in memory beside the map that replaces it, so it is left with little of its own.
pub(super) fn load(files: &mut Files, path: &Path, earlier: Option<&Map>) -> Result<Map> {
    earlier.inspect(|map| map.blocks.clear());
    let root = files.decode(path, |bytes| Element::parse(bytes, "map"))?;
    let loader = Loader {
        files,
        path,
        earlier,
        map: Map::default(),
        tilesets: Vec::new(),
        images: HashMap::new(),
        templates: HashMap::new(),
        infinite: root.flag("infinite", false),
        cells: 0,
    };
    loader.finish(&root).with_context(|| cannot_load(path))
}

/// A map being built, and the files read for it so far.
struct Loader<'a> {
    files: &'a mut Files,
    path: &'a Path,
    earlier: Option<&'a Map>,
    map: Map,
    tilesets: Vec<Tileset>,
    /// By path and transparent colour.
    images: HashMap<(PathBuf, String), Image>,
    templates: HashMap<PathBuf, Element>,
    infinite: bool,
    cells: usize,
}

/// The file that `reference` names when it is written in `file`.
fn beside(file: &Path, reference: &str) -> PathBuf {
    file.with_file_name("").join(portable(reference.as_ref()))
}

impl Loader<'_> {
    fn finish(mut self, root: &Element) -> Result<Map> {
        let orientation = root.get("orientation");
        ensure!(
            matches!(orientation, "orthogonal" | ""),
            "the map is {orientation}; only orthogonal maps are supported"
        );
        let tile_size = values::tile_size(root)?.as_vec2();
        let count = if self.infinite {
            IVec2::ONE
        } else {
            values::extent(root)?
        };
        let order = root.get("renderorder");
        self.map = Map {
            tile_size,
            size: count.as_vec2() * tile_size,
            parallax_origin: values::pair(root, "parallaxorigin", 0.0)?,
            background: values::color(root, "backgroundcolor")?,
            backwards: BVec2::new(order.starts_with("left"), order.ends_with("up")),
            properties: values::properties(root),
            ..Map::default()
        };
        for tileset in root.all("tileset") {
            self.tileset(tileset, tileset.required("firstgid")?, self.path)?;
        }
        self.layers(root, &Layer::new(Content::Nothing))?;

        let mut map = self.map;
        if self.infinite {
            fit_to_tiles(&mut map);
        }
        let blocks = |blocking: Option<_>| blocking.is_some_and(|b| b != Blocking::Never);
        map.marks_solids = map.layers.iter().any(|layer| blocks(layer.blocking))
            || (map.kinds.iter().flatten()).any(|k| blocks(k.blocking) || k.hitbox.is_some());
        Ok(map)
    }
}

/// Bounds an infinite map as Tiled does, and moves its top left corner to (0, 0).
fn fit_to_tiles(map: &mut Map) {
    let grids = map.layers.iter().filter_map(Layer::grid);
    let (min, max) = (grids.flat_map(|grid| grid.corners()))
        .map(|corner| (corner, corner + SIDE))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or((IVec2::ZERO, ivec2(1, 1)));
    let shift: Vec2 = (-min).as_vec2() * map.tile_size;
    map.size = (max - min).as_vec2() * map.tile_size;
    map.origin = shift;
    map.parallax_origin += shift;
    for layer in &mut map.layers {
        match &mut layer.content {
            Content::Tiles(grid) => grid.shift(-min),
            _ => layer.offset += shift,
        }
    }
    for object in Arc::make_mut(&mut map.objects) {
        object.rect.pos += shift;
        object.points.iter_mut().for_each(|point| *point += shift);
    }
}
