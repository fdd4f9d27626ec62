//! Maps written as rows of characters.

use anyhow::{Context, Result};

use super::data::{Blocking, Content, Kind, Layer, Map};
use super::grid::Grid;
use super::object::{MapObject, Tile};
use super::tilemap::Tilemap;
use crate::canvas::Image;
use crate::math::{Rect, ivec2, vec2};
use crate::storage::Reloadable;

impl Tilemap {
    /// A map whose cells have the size of the legend's first image, in a layer called `"tiles"`.
    ///
    /// A character in the legend is a tile of that class. Of the others, a space or `.` is an empty
    /// cell, and the rest are objects with the character as their name and class.
    ///
    /// If the legend has a `.`, or else a space, that is the floor. It does not block, and it lies
    /// under the objects too and, in a layer called `"floor"`, under the other tiles.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let brick = Image::from_rgba(8, 8, &[200; 8 * 8 * 4])?;
    /// # let grass = brick.clone();
    /// let rows = [
    ///     "#..oo..#",
    ///     "#P.##..#",
    ///     "########",
    /// ];
    /// let map = Tilemap::from_ascii(&rows, &[('#', &brick), ('.', &grass)])?;
    /// assert_eq!(map.objects("o").count(), 2);
    /// assert!(!map.is_solid(map.object("P")?.rect.center()));
    /// # anyhow::Ok(())
    /// ```
    pub fn from_ascii(rows: &[impl AsRef<str>], legend: &[(char, &Image)]) -> Result<Self> {
        let rows: Vec<_> = rows.iter().map(AsRef::as_ref).collect();
        build(&rows, legend).map(Reloadable::new).map(Self::of)
    }
}

impl Default for Tilemap {
    /// One empty cell: a stand-in, for a state that gets its real map in init.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// assert!(!Tilemap::default().is_solid((0, 0)));
    /// ```
    fn default() -> Self {
        let blank = Image::from_premultiplied(1, 1, vec![0]);
        Self::from_ascii(&[" "], &[('.', &blank)]).expect("that is a whole map")
    }
}

fn build(rows: &[&str], legend: &[(char, &Image)]) -> Result<Map> {
    let tile_size = (legend.first().map(|(_, image)| image.size()))
        .filter(|size| size.min_element() > 0.0)
        .context("a map's legend must start with an image, which gives the size of a cell")?;
    let id = |ch| {
        (1..)
            .zip(legend)
            .find_map(|(id, &(key, _))| (key == ch).then_some(id))
    };
    let floor = id('.').or(id(' '));
    let mut map = Map {
        tile_size,
        rows: rows.iter().map(|&row| row.into()).collect(),
        legend: legend
            .iter()
            .map(|&(ch, image)| (ch, image.clone()))
            .collect(),
        floor,
        ..Map::default()
    };
    let (mut kinds, mut objects) = (vec![None], Vec::new());
    let mut overhang = 0.0_f32;
    for &(ch, image) in legend {
        let mut kind = Kind::new(image.clone());
        (kind.class, kind.is_floor) = (ch.into(), matches!(ch, ' ' | '.'));
        kind.measure(tile_size);
        overhang = overhang.max(kind.reach(Tile::new(1)));
        kinds.push(Some(kind));
    }

    let (mut tiles, mut beneath) = (Grid::default(), Grid::default());
    let (mut tile_row, mut floor_row) = (Vec::new(), Vec::new());
    for (y, row) in (0..).zip(rows) {
        for (x, ch) in (0..).zip(row.trim_end_matches(['\r', '\n']).chars()) {
            let (tile, under) = match (ch, id(ch)) {
                (' ' | '.', tile) => (tile, None),
                (_, Some(tile)) => (Some(tile), floor),
                (_, None) => {
                    let rect = Rect::new(ivec2(x, y).as_vec2() * tile_size, tile_size);
                    objects.push(object(objects.len() as u32 + 1, ch, rect));
                    (floor, None)
                }
            };
            tile_row.push(tile.unwrap_or(0));
            floor_row.push(under.unwrap_or(0));
        }
        map.size = (map.size).max(vec2(tile_row.len() as f32, y as f32 + 1.0) * tile_size);
        for (grid, row) in [(&mut tiles, &mut tile_row), (&mut beneath, &mut floor_row)] {
            grid.set(ivec2(0, y), row);
            row.clear();
        }
    }
    let layer = |name: &str, grid, blocking| Layer {
        names: [name.into()].into(),
        overhang,
        blocking,
        ..Layer::new(Content::Tiles(grid))
    };
    (map.layers).extend(floor.map(|_| layer("floor", beneath, Some(Blocking::Never))));
    map.layers.push(layer("tiles", tiles, None));
    (map.kinds, map.objects) = (kinds.into(), objects.into());
    Ok(map)
}

fn object(id: u32, name: char, rect: Rect) -> MapObject {
    let (min, max) = (rect.min(), rect.max());
    MapObject {
        id,
        name: name.into(),
        class: name.into(),
        rect,
        points: vec![min, vec2(max.x, min.y), max, vec2(min.x, max.y)],
        visible: true,
        ..MapObject::default()
    }
}
