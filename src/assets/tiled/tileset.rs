//! Tilesets: sheets and collections of images.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::element::Element;
use super::loader::{Loader, Tileset};
use super::{document, shapes, values};
use crate::assets::files::{beside, cannot_load};
use crate::canvas::Image;
use crate::kit::animation::Frame;
use crate::kit::map::data::Kind;
use crate::math::{Rect, Vec2, ivec2, vec2};
use crate::raster::{Color, premultiply};

const MAX_ID: usize = 1 << 20;

impl Loader<'_> {
    /// Adds the tileset that `element` of `file` holds or refers to.
    pub(super) fn tileset(&mut self, element: &Element, first_id: u32, file: &Path) -> Result<()> {
        ensure!(first_id > 0, "a tileset's firstgid is 0");
        if element.get("source").is_empty() {
            let name = element.get("name");
            return (self.tiles(element, first_id, file, None))
                .with_context(|| format!("in tileset {name:?}"));
        }
        let path = beside(file, element.get("source"));
        let root = (self.files).decode(&path, |bytes| document::parse(bytes, "tileset"))?;
        (self.tiles(&root, first_id, &path, Some(path.clone()))).with_context(|| cannot_load(&path))
    }

    fn tiles(
        &mut self,
        set: &Element,
        first_id: u32,
        file: &Path,
        path: Option<PathBuf>,
    ) -> Result<()> {
        self.tilesets.push(Tileset {
            first_id,
            anchor: anchor(set.get("objectalignment")),
            offset: offset(set)?,
            path,
        });
        let id = |local: u32| first_id as usize + local as usize;

        if let Some(sheet) = self.image(set, file)? {
            let size = values::tile_size(set)?;
            let margin = i32::from(set.or::<u16>("margin", 0)?);
            let step = size + i32::from(set.or::<u16>("spacing", 0)?);
            // The image decides, not the stored count, since it may have grown since.
            let count = ((sheet.size().as_ivec2() - margin - size + step) / step).max(ivec2(0, 0));
            for local in (0..count.x * count.y).rev() {
                let corner = ivec2(local % count.x, local / count.x) * step + margin;
                self.add_kind(id(local as u32), sheet.region(Rect::new(corner, size)), set)?;
            }
        }
        for tile in set.all("tile") {
            if let Some(image) = self.image(tile, file)? {
                let whole = image.size();
                let size = vec2(tile.or("width", whole.x)?, tile.or("height", whole.y)?);
                let part = image.region(Rect::new(values::pair(tile, "", 0.0)?, size));
                self.add_kind(id(tile.required("id")?), part, set)?;
            }
        }

        for tile in set.all("tile") {
            let mut frames = Vec::new();
            for frame in tile.all("animation").flat_map(|a| a.all("frame")) {
                let local = frame.required("tileid")?;
                let kind = self.map.kinds.get(id(local)).and_then(Option::as_ref);
                let kind = kind.with_context(|| format!("an animation lacks its tile {local}"))?;
                frames.push(Frame {
                    image: kind.image.clone(),
                    seconds: f64::from(frame.required::<u32>("duration")?) / 1000.0,
                });
            }
            // Tiled keeps the notes on tiles that a smaller image no longer has.
            let kinds = Arc::make_mut(&mut self.map.kinds);
            let Some(Some(kind)) = kinds.get_mut(id(tile.required("id")?)) else {
                continue;
            };
            kind.frames = frames;
            kind.measure(self.map.tile_size);
            kind.class = tile.class().to_owned();
            kind.properties = values::properties(tile);
            kind.blocking = values::blocking(&kind.class, &kind.properties);
            let size = kind.image.size().max(Vec2::ONE);
            for object in tile.all("objectgroup").flat_map(|g| g.all("object")) {
                if let Some((shape, around)) = shapes::collision(object, size)? {
                    let beyond = (-around.min()).max(around.max() - size) * kind.scale;
                    self.map.shape_overhang = self.map.shape_overhang.max(beyond.max_element());
                    self.map.has_shapes = true;
                    kind.shapes.push(shape);
                }
            }
        }
        Ok(())
    }

    fn add_kind(&mut self, id: usize, image: Image, set: &Element) -> Result<()> {
        ensure!(id <= MAX_ID, "tile {id} is over the limit of {MAX_ID}");
        let (cell, size) = (self.map.tile_size, image.size().max(Vec2::ONE));
        let mut kind = Kind::new(image);
        kind.offset = offset(set)?;
        if set.get("tilerendersize") == "grid" {
            kind.scale = cell / size;
            if set.get("fillmode") == "preserve-aspect-fit" {
                kind.scale = Vec2::splat(kind.scale.min_element());
            }
            let gap = (cell - size * kind.scale) / 2.0;
            kind.offset = kind.offset * kind.scale + vec2(gap.x, -gap.y);
        }
        kind.measure(cell);
        let kinds = Arc::make_mut(&mut self.map.kinds);
        if kinds.len() <= id {
            kinds.resize(id + 1, None);
        }
        kinds[id] = Some(kind);
        Ok(())
    }

    /// The image of a tileset, tile or layer that is written in `file`.
    pub(super) fn image(&mut self, owner: &Element, file: &Path) -> Result<Option<Image>> {
        let Some(element) = owner.child("image") else {
            return Ok(None);
        };
        if element.get("source").is_empty() {
            ensure!(
                element.child("data").is_none(),
                "an image is stored inside the file; save it as a PNG file of its own"
            );
            return Ok(None);
        }
        let path = beside(file, element.get("source"));
        let key = (path, element.get("trans").to_owned());
        if let Some(image) = self.images.get(&key) {
            return Ok(Some(image.clone()));
        }
        let clear = values::color(element, "trans")?;
        let (hash, image) = self.files.decode(&key.0, |bytes| {
            let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((bytes, &key.1));
            let image = match (self.earlier.and_then(|map| map.decoded.get(&hash)), clear) {
                (Some(unchanged), _) => unchanged.clone(),
                (None, Some(clear)) => without(&Image::from_bytes(bytes)?, clear),
                (None, None) => Image::from_bytes(bytes)?,
            };
            Ok((hash, image))
        })?;
        Arc::make_mut(&mut self.map.decoded).insert(hash, image.clone());
        self.images.insert(key, image.clone());
        Ok(Some(image))
    }
}

/// The image with every pixel of one colour made transparent.
fn without(image: &Image, color: Color) -> Image {
    let key = premultiply(color);
    image.with_rows(&mut |width, rows| {
        let mut pixels = Image::buffer(width, rows.len());
        for row in rows {
            pixels.extend(
                row.iter()
                    .map(|&pixel| if pixel == key { 0 } else { pixel }),
            );
        }
        Image::from_premultiplied(width, rows.len(), pixels)
    })
}

fn offset(set: &Element) -> Result<Vec2> {
    let offset = set.child("tileoffset");
    offset.map_or(Ok(Vec2::ZERO), |offset| values::pair(offset, "", 0.0))
}

fn anchor(alignment: &str) -> Vec2 {
    let along = |start, end| match (alignment.contains(start), alignment.contains(end)) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => 0.5,
    };
    match alignment {
        "" | "unspecified" => Vec2::Y,
        _ => vec2(along("left", "right"), along("top", "bottom")),
    }
}
