//! Maps written as rows of characters.

use anyhow::{Context, Result};

use super::data::{Content, Kind, Layer, Map};
use super::grid::Grid;
use super::object::{MapObject, Tile};
use super::tilemap::Tilemap;
use crate::canvas::Image;
use crate::math::{Rect, ivec2, vec2};
use crate::storage::Reloadable;

impl Tilemap {
    /// A map with one layer, called `"tiles"`, whose cells have the size of the legend's first image.
    ///
    /// A character in the legend is a tile of that class. Of the others, a space or `.` is an empty
    /// cell, and the rest are objects with the character as their name and class.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let brick = Image::from_rgba(8, 8, &[200; 8 * 8 * 4])?;
    /// let rows = [
    ///     "#  oo  #",
    ///     "#P ##  #",
    ///     "########",
    /// ];
    /// let map = Tilemap::from_ascii(&rows, &[('#', &brick)])?;
    /// assert_eq!(map.objects("o").count(), 2);
    /// # anyhow::Ok(())
    /// ```
    pub fn from_ascii(rows: &[impl AsRef<str>], legend: &[(char, &Image)]) -> Result<Self> {
        let rows: Vec<_> = rows.iter().map(AsRef::as_ref).collect();
        build(&rows, legend).map(Reloadable::new).map(Self::of)
    }
}

fn build(rows: &[&str], legend: &[(char, &Image)]) -> Result<Map> {
    let tile_size = (legend.first().map(|(_, image)| image.size()))
        .filter(|size| size.min_element() > 0.0)
        .context("a map's legend must start with an image, which gives the size of a cell")?;
    let mut map = Map {
        tile_size,
        legend: legend.iter().map(|&(_, image)| image.clone()).collect(),
        ..Map::default()
    };
    let (mut kinds, mut objects) = (vec![None], Vec::new());
    let mut overhang = 0.0_f32;
    for &(ch, image) in legend {
        let mut kind = Kind::new(image.clone());
        kind.class = ch.into();
        kind.measure(tile_size);
        overhang = overhang.max(kind.reach(Tile::new(1)));
        kinds.push(Some(kind));
    }

    let mut grid = Grid::default();
    let mut cells = Vec::new();
    for (y, row) in (0..).zip(rows) {
        cells.clear();
        for (x, ch) in (0..).zip(row.trim_end_matches(['\r', '\n']).chars()) {
            let index = legend.iter().position(|&(key, _)| key == ch);
            cells.push(index.map_or(0, |index| index as u32 + 1));
            if index.is_none() && !matches!(ch, ' ' | '.') {
                let rect = Rect::new(ivec2(x, y).as_vec2() * tile_size, tile_size);
                let (min, max) = (rect.min(), rect.max());
                objects.push(MapObject {
                    id: objects.len() as u32 + 1,
                    name: ch.into(),
                    class: ch.into(),
                    rect,
                    points: vec![min, vec2(max.x, min.y), max, vec2(min.x, max.y)],
                    visible: true,
                    ..MapObject::default()
                });
            }
        }
        grid.set(ivec2(0, y), &cells);
        map.size = (map.size).max(vec2(cells.len() as f32, y as f32 + 1.0) * tile_size);
    }
    map.layers.push(Layer {
        names: vec!["tiles".into()],
        overhang,
        ..Layer::new(Content::Tiles(grid))
    });
    (map.kinds, map.objects) = (kinds.into(), objects.into());
    Ok(map)
}
