//! The map as users hold it, and the ways to read and change it.

use std::fmt;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::blocks::Blocks;
use super::data::{Layer, Map};
use super::grid::Grid;
use super::object::{MapObject, Properties, Tile};
use crate::canvas::{Digest, Image};
use crate::hint;
use crate::math::{IVec2, IntoVec2, Number, Rect, Vec2};
use crate::raster::Color;
use crate::storage::{Current, Reloadable};

/// Layers of tiles, and the objects placed on them. It spans from (0, 0) to [`Tilemap::size`].
///
/// It is cheap to clone, and a clone's tiles change apart from the original's.
///
/// ```
/// # use onframe::prelude::*;
/// let brick = Image::from_rgba(8, 8, &[200; 8 * 8 * 4])?;
/// let map = Tilemap::from_ascii(&["#.P.#", "#####"], &[('#', &brick)])?;
/// assert_eq!(map.size(), vec2(40.0, 16.0));
/// assert_eq!(map.object("P")?.rect, Rect::new((16, 0), (8, 8)));
/// map.draw(&mut Canvas::new(40, 16));
/// # anyhow::Ok(())
/// ```
#[derive(Clone)]
pub struct Tilemap {
    pub(crate) map: Current<Map>,
    pub(super) blocks: Blocks,
    /// A hash of the calls to `set_tile`, by which a replay's checks notice a changed map.
    pub(super) edits: Option<Digest>,
    /// These two are not part of the map, so they outlast a reload.
    pub(crate) time: f64,
    pub(crate) solid_names: Arc<[String]>,
}

impl Tilemap {
    pub(crate) fn of(map: Reloadable<Map>) -> Self {
        Self {
            map: Current::new(map),
            blocks: Blocks::default(),
            edits: None,
            time: 0.0,
            solid_names: Arc::default(),
        }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> Vec2 {
        self.map.size
    }

    /// The width and height of a cell in pixels.
    pub fn tile_size(&self) -> Vec2 {
        self.map.tile_size
    }

    /// Where Tiled's (0, 0) lies. It is (0, 0) too, unless the map is infinite.
    pub fn origin(&self) -> Vec2 {
        self.map.origin
    }

    /// The background colour set in Tiled. Drawing the map does not paint it.
    pub fn background(&self) -> Option<Color> {
        self.map.background
    }

    /// This map with its animated tiles as they are `time` seconds from the start:
    /// `map.at(ctx.time()).draw(canvas)`.
    #[must_use]
    pub fn at(&self, time: impl Number) -> Self {
        let time = time.to_f64();
        Self {
            time,
            ..self.clone()
        }
    }

    /// The column and row under a point in pixels.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let brick = Image::from_rgba(8, 8, &[200; 8 * 8 * 4])?;
    /// let map = Tilemap::from_ascii(&["###"], &[('#', &brick)])?;
    /// assert_eq!(map.cell_at((20, 3)), ivec2(2, 0));
    /// assert_eq!(map.cell_rect((2, 0)), Rect::new((16, 0), (8, 8)));
    /// # anyhow::Ok(())
    /// ```
    pub fn cell_at(&self, pos: impl IntoVec2) -> IVec2 {
        whole_cell(pos.into_vec2() / self.tile_size())
    }

    /// The pixels that a cell covers.
    pub fn cell_rect(&self, cell: impl IntoVec2) -> Rect {
        let size = self.tile_size();
        Rect::new(cell.into_vec2().floor() * size, size)
    }

    /// The tile at a column and row of the named layer, if there is one.
    pub fn tile(&self, layer: &str, cell: impl IntoVec2) -> Option<Tile> {
        let cell = whole_cell(cell.into_vec2());
        let tile = Tile::unpack(self.hinted_layer(layer)?.2.get(cell));
        (tile.id != 0).then_some(tile)
    }

    /// Each cell of the named layer that holds a tile and overlaps `area`, which is in pixels.
    pub fn tiles_in(&self, layer: &str, area: Rect) -> Vec<(IVec2, Tile)> {
        let mut found = Vec::new();
        if let Some((_, Layer { offset, .. }, grid)) = self.hinted_layer(layer) {
            let cells = (self.map).cells_under(area.min() - offset, area.max() - offset);
            grid.tiles(cells, |cell, tile| found.push((cell, Tile::unpack(tile))));
        }
        found
    }

    /// Puts a tile, or `None`, at a column and row of the named layer.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let brick = Image::from_rgba(8, 8, &[200; 8 * 8 * 4])?;
    /// let mut map = Tilemap::from_ascii(&["#."], &[('#', &brick)])?;
    /// map.set_tile("tiles", (1, 0), map.tile("tiles", (0, 0)))?;
    /// map.set_tile("tiles", (0, 0), None)?;
    /// assert_eq!(map.tile("tiles", (1, 0)), map.find_tile("#"));
    /// # anyhow::Ok(())
    /// ```
    pub fn set_tile(
        &mut self,
        layer: &str,
        cell: impl IntoVec2,
        tile: impl Into<Option<Tile>>,
    ) -> Result<()> {
        self.put_over_floor(layer, cell.into_vec2().floor(), tile.into())
    }

    /// In a map made in code, a floor tile that is covered moves down to the floor's own layer.
    fn put_over_floor(&mut self, layer: &str, cell: Vec2, tile: Option<Tile>) -> Result<()> {
        if let Some((1, old)) = self.put(layer, cell, tile)?
            && self.map.floor == Some(old)
            && tile.is_some()
        {
            self.map.edit().layers[0].set(cell.as_ivec2(), old);
        }
        Ok(())
    }

    /// Changes one cell and no other. Gives the layer's index and what the cell held, if that differs.
    pub(crate) fn put(
        &mut self,
        layer: &str,
        cell: Vec2,
        tile: Option<Tile>,
    ) -> Result<Option<(usize, u32)>> {
        let Some((index, _, grid)) = self.tile_layer(layer) else {
            bail!("{}", self.no_layer(layer, true));
        };
        let count = self.size() / self.tile_size();
        ensure!(
            Rect::new(Vec2::ZERO, count).contains(cell),
            "cell {cell} is outside the map of {count} cells"
        );
        let reach = match tile.map(|tile| (tile, self.map.kind(tile))) {
            Some((tile, Some(kind))) => kind.reach(tile),
            Some((tile, None)) => bail!("the map has no tile {}", tile.id),
            None => 0.0,
        };
        let (cell, new) = (cell.as_ivec2(), tile.map_or(0, Tile::pack));
        let old = grid.get(cell);
        if old == new {
            return Ok(None);
        }
        let edits = self.edits.get_or_insert_default();
        edits.add((layer, [cell.x as u32, cell.y as u32, new]));
        let layer = &mut self.map.edit().layers[index];
        layer.overhang = layer.overhang.max(reach);
        layer.set(cell, new);
        Ok(Some((index, old)))
    }

    /// Says that `name` is none of the map's layers, or of its tile layers, and lists those.
    pub(super) fn no_layer(&self, name: &str, of_tiles: bool) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let layers = (self.map.layers.iter()).filter(|l| !of_tiles || l.grid().is_some());
            let names: Vec<_> = layers.map(Layer::name).collect();
            let kind = if of_tiles { "tile layer" } else { "layer" };
            write!(f, "the map has no {kind} {name:?}; it has {names:?}")
        })
    }

    #[track_caller]
    fn hinted_layer(&self, name: &str) -> Option<(usize, &Layer, &Grid)> {
        let found = self.tile_layer(name);
        if found.is_none() {
            hint::once(format_args!("{}", self.no_layer(name, true)));
        }
        found
    }

    fn tile_layer(&self, name: &str) -> Option<(usize, &Layer, &Grid)> {
        let layers = self.map.layers.iter().enumerate();
        (layers.filter(|(_, layer)| layer.name() == name))
            .find_map(|(index, layer)| Some((index, layer, layer.grid()?)))
    }

    /// The first tile of this class in the map's tilesets.
    pub fn find_tile(&self, class: &str) -> Option<Tile> {
        let mut kinds = self.map.kinds.iter();
        let id = kinds.position(|kind| kind.as_ref().is_some_and(|k| k.class == class))?;
        Some(Tile::new(id as u32))
    }

    /// The class of a tile; empty if it has none.
    pub fn tile_class(&self, tile: Tile) -> &str {
        self.map.kind(tile).map_or("", |kind| &kind.class)
    }

    /// The picture of a tile, not flipped, at the time given to [`Tilemap::at`].
    pub fn tile_image(&self, tile: Tile) -> Option<&Image> {
        Some(self.map.kind(tile)?.image_at(self.time))
    }

    /// The properties of a tile.
    pub fn tile_properties(&self, tile: Tile) -> Option<&Properties> {
        Some(&self.map.kind(tile)?.properties)
    }

    /// The properties of the named layer or group.
    pub fn layer_properties(&self, layer: &str) -> Option<&Properties> {
        let found = self.map.layers.iter().find(|l| l.name() == layer);
        if found.is_none() {
            hint::once(format_args!("{}", self.no_layer(layer, false)));
        }
        Some(&found?.properties)
    }

    /// The properties of the map.
    pub fn properties(&self) -> &Properties {
        &self.map.properties
    }

    /// Every object, layer by layer from the bottom.
    pub fn all_objects(&self) -> &[MapObject] {
        &self.map.objects
    }

    /// The objects that have this class or name.
    pub fn objects(&self, class_or_name: &str) -> impl Iterator<Item = &MapObject> {
        let all = self.all_objects().iter();
        all.filter(move |o| o.class == class_or_name || o.name == class_or_name)
    }

    /// The first object with this name or, failing that, of this class.
    pub fn object(&self, name_or_class: &str) -> Result<&MapObject> {
        let all = self.all_objects();
        let named = all.iter().find(|object| object.name == name_or_class);
        match named.or_else(|| all.iter().find(|object| object.class == name_or_class)) {
            Some(object) => Ok(object),
            None => bail!("the map has no object with the name or class {name_or_class:?}"),
        }
    }
}

impl fmt::Debug for Tilemap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Tilemap")
            .field("size", &self.size())
            .field("tile_size", &self.tile_size())
            .finish_non_exhaustive()
    }
}

/// Rounds down. A NaN is far outside any map, where a cast would put it in the first cell.
fn whole_cell(cell: Vec2) -> IVec2 {
    Vec2::select(cell.is_nan_mask(), Vec2::MIN, cell.floor()).as_ivec2()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::Canvas;

    #[test]
    fn each_call_with_a_misspelt_layer_gives_one_hint_that_lists_the_layers() {
        let mut canvas = Canvas::new(1, 1);
        let map = Tilemap::from_ascii(&["#"], &[('#', &canvas.to_image())]).unwrap();
        let mut hints = |layer| {
            map.draw_layer(&mut canvas, layer);
            map.tile(layer, (0, 0));
            map.tiles_in(layer, Rect::new((0, 0), (1, 1)));
            map.layer_properties(layer);
            std::iter::from_fn(hint::take).collect::<Vec<_>>()
        };
        assert!(hints("tiles").is_empty());
        let given = hints("tlies");
        assert_eq!(given.len(), 4);
        let ending = r#"layer "tlies"; it has ["tiles"]"#;
        assert!(given.iter().all(|hint| hint.ends_with(ending)), "{given:?}");
        assert!(hints("tlies").is_empty());
    }
}
