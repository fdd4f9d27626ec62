//! Layers and their groups.

use anyhow::{Context, Result, bail, ensure};
use glam::BVec2;

use super::cells;
use super::element::Element;
use super::loader::Loader;
use super::values::{self, MAX_SIDE};
use crate::canvas::Image;
use crate::kit::Tile;
use crate::kit::map::data::{Content, Layer};
use crate::kit::map::grid::Grid;
use crate::math::{IVec2, ivec2};
use crate::raster::Color;

/// In all layers together.
const MAX_CELLS: u64 = 200_000_000;

/// Where the grids of an infinite map have Tiled's (0, 0), until it is known how far they reach.
pub(super) const INFINITE_ORIGIN: IVec2 = IVec2::splat(MAX_SIDE);

/// A repeated image is made at least this long, so that a view takes few copies.
const REPEAT_SIDE: usize = 256;

/// Refuses too many cells before any is decoded.
pub(super) fn check_size(map: &Element) -> Result<()> {
    fn count(element: &Element) -> u64 {
        let below: u64 = element.children.iter().map(count).sum();
        let has_cells = |data: &Element| !data.text.trim().is_empty();
        match &element.name[..] {
            "layer" if below > 0 || !element.child("data").is_some_and(has_cells) => below,
            "layer" | "chunk" => values::extent(element).map_or(0, |n| n.x as u64 * n.y as u64),
            _ => below,
        }
    }
    let cells = count(map);
    ensure!(
        cells <= MAX_CELLS,
        "the layers have {cells} cells, over the limit of {MAX_CELLS}"
    );
    Ok(())
}

/// A tile layer being filled.
#[derive(Default)]
struct Tiles {
    grid: Grid,
    overhang: f32,
}

impl Loader<'_> {
    /// Adds the layers in `parent`, which inherit from `group`.
    pub(super) fn layers(&mut self, parent: &Element, group: &Layer) -> Result<()> {
        for element in &parent.children {
            if let "layer" | "imagelayer" | "objectgroup" | "group" = &element.name[..] {
                let name = element.get("name");
                (self.layer(element, group)).with_context(|| format!("in layer {name:?}"))?;
            }
        }
        Ok(())
    }

    fn layer(&mut self, element: &Element, group: &Layer) -> Result<()> {
        let mode = element.get("mode");
        ensure!(
            matches!(mode, "" | "normal"),
            "the blend mode {mode:?} is not supported"
        );
        let mut layer = group.clone();
        let name = element.get("name").to_owned();
        layer.names = group.names.iter().cloned().chain([name]).collect();
        layer.properties = values::properties(element);
        layer.visible &= element.flag("visible", true);
        layer.offset += values::pair(element, "offset", 0.0)?;
        layer.parallax *= values::pair(element, "parallax", 1.0)?;
        layer.blocking = values::blocking(element.class(), &layer.properties).or(group.blocking);
        let Color { r, g, b, a } = values::color(element, "tintcolor")?.unwrap_or(Color::WHITE);
        for (channel, by) in layer.tint.iter_mut().zip([r, g, b, a]) {
            *channel *= f32::from(by) / 255.0;
        }
        layer.tint[3] *= element.or("opacity", 1.0_f32)?.clamp(0.0, 1.0);

        match &element.name[..] {
            "layer" => {
                let mut tiles = Tiles::default();
                self.read_tiles(element, &mut tiles)?;
                (layer.content, layer.overhang) = (Content::Tiles(tiles.grid), tiles.overhang);
            }
            "imagelayer" => {
                let [x, y] = ["repeatx", "repeaty"].map(|key| element.flag(key, false));
                if let Some(image) = self.image(element, self.path)? {
                    let repeat = BVec2::new(x, y);
                    let image = repeated(image, repeat);
                    layer.content = Content::Image { image, repeat };
                }
            }
            "objectgroup" => layer.content = self.objects(element, &layer)?,
            _ => self.layers(element, &layer)?,
        }
        self.map.layers.push(layer);
        Ok(())
    }

    fn read_tiles(&mut self, layer: &Element, tiles: &mut Tiles) -> Result<()> {
        let data = layer.child("data").context("it has no <data>")?;
        // An empty layer of an infinite map has neither chunks nor cells.
        let empty = self.infinite && data.text.trim().is_empty();
        if data.child("chunk").is_none() && !empty {
            let size = values::extent(layer)?;
            self.paste(tiles, IVec2::ZERO, size, data, &data.text)?;
        }
        for chunk in data.all("chunk") {
            let corner = ivec2(chunk.required("x")?, chunk.required("y")?);
            ensure!(
                corner.min_element() >= -MAX_SIDE && corner.max_element() <= MAX_SIDE,
                "a chunk at {corner} is over the limit of {MAX_SIDE} cells from the origin"
            );
            self.paste(tiles, corner, values::extent(chunk)?, data, &chunk.text)?;
        }
        Ok(())
    }

    fn paste(
        &mut self,
        tiles: &mut Tiles,
        corner: IVec2,
        size: IVec2,
        data: &Element,
        text: &str,
    ) -> Result<()> {
        let [width, height] = [size.x as usize, size.y as usize];
        let origin = if self.infinite {
            INFINITE_ORIGIN
        } else {
            IVec2::ZERO
        };
        ensure!(
            (corner + origin).min_element() >= 0,
            "a chunk at {corner} is outside the map, which is not infinite"
        );
        cells::decode(data, text, [width, height], &mut |y, row| {
            let y = corner.y + y as i32;
            for (x, cell) in (corner.x..).zip(&mut *row) {
                let tile = Tile::unpack(*cell);
                match self.map.kind(tile) {
                    Some(kind) if kind.reach(tile) > tiles.overhang => {
                        tiles.overhang = kind.reach(tile)
                    }
                    Some(_) => {}
                    None if tile.id == 0 => *cell = 0,
                    None => bail!("tile {} at ({x}, {y}) is in no tileset", tile.id),
                }
            }
            tiles.grid.set(origin + ivec2(corner.x, y), row);
            Ok(())
        })
    }
}

fn repeated(image: Image, along: BVec2) -> Image {
    image.with_rows(&mut |width, rows| {
        let copies = |on, side| if on { REPEAT_SIDE.div_ceil(side) } else { 1 };
        let (across, down) = (copies(along.x, width), copies(along.y, rows.len()));
        if across * down == 1 {
            return image.clone();
        }
        let once: Vec<_> = rows.iter().flat_map(|row| row.repeat(across)).collect();
        Image::from_premultiplied(width * across, rows.len() * down, once.repeat(down))
    })
}
