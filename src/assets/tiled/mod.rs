//! Maps saved by the Tiled editor, as XML or JSON.
//!
//! The `tiled` crate would not do: it reads neither JSON maps nor cells written as XML elements,
//! and it builds zstd from C.

mod cells;
mod document;
mod element;
mod json;
mod layers;
mod loader;
mod objects;
mod shapes;
mod tileset;
mod values;
mod xml;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::BVec2;

use super::files::{Files, cannot_load};
use super::load::{Asset, load};
use super::watch;
use crate::kit::Tilemap;
use crate::kit::map::data::{Blocking, Content, Layer, Map};
use crate::kit::map::grid::SIDE;
use crate::math::{IVec2, Vec2};
use element::Element;
use layers::INFINITE_ORIGIN;
use loader::Loader;

impl Tilemap {
    /// Loads an orthogonal map saved by Tiled, with its tilesets, templates and images.
    /// The path is looked for as by [`Image::load`](crate::Image::load).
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
    fn read(files: Files, path: &Path) -> Result<Self> {
        watch::load(files, path, read).map(Self::of)
    }
}

fn read(files: &mut Files, path: &Path, earlier: Option<&Map>) -> Result<Arc<Map>> {
    let root = files.decode(path, |bytes| document::parse(bytes, "map"))?;
    let loader = Loader {
        files,
        path,
        earlier,
        map: Map::default(),
        tilesets: Vec::new(),
        images: Default::default(),
        templates: Default::default(),
        infinite: root.flag("infinite", false),
    };
    let map = loader.finish(&root).with_context(|| cannot_load(path))?;
    Ok(map.into())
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
        layers::check_size(root)?;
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
        map.marks_solids = map.has_shapes
            || map.layers.iter().any(|layer| blocks(layer.blocking))
            || map.kinds.iter().flatten().any(|kind| blocks(kind.blocking));
        Ok(map)
    }
}

/// Bounds an infinite map as Tiled does, and moves its top left corner to (0, 0).
fn fit_to_tiles(map: &mut Map) {
    let grids = map.layers.iter().filter_map(Layer::grid);
    let (min, max) = (grids.flat_map(|grid| grid.chunks()))
        .map(|(corner, _)| (corner, corner + SIDE))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or((INFINITE_ORIGIN, INFINITE_ORIGIN + 1));
    let shift: Vec2 = (INFINITE_ORIGIN - min).as_vec2() * map.tile_size;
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
