//! Objects, and the templates that they start from.

use std::borrow::Cow;
use std::path::{Component, Path};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::element::Element;
use super::loader::Loader;
use super::{document, shapes, values};
use crate::assets::files::beside;
use crate::kit::map::data::{Content, Layer, Scenery};
use crate::kit::{MapObject, Tile};
use crate::math::{Affine2, Vec2};

impl Loader<'_> {
    /// Adds the objects of a layer, and gives what the map draws of them.
    pub(super) fn objects(&mut self, group: &Element, layer: &Layer) -> Result<Content> {
        let mut scenery = Vec::new();
        for own in group.all("object") {
            let element = match own.get("template") {
                "" => Cow::Borrowed(own),
                file => Cow::Owned(overlay(self.template(&beside(self.path, file))?, own)),
            };
            (self.object(&element, layer, &mut scenery))
                .with_context(|| format!("in object {}", own.get("id")))?;
        }
        if group.get("draworder") != "index" {
            scenery.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        Ok(match scenery.is_empty() {
            true => Content::Nothing,
            false => Content::Scenery(scenery.into_iter().map(|(_, one)| one).collect()),
        })
    }

    /// Adds an object. If it is scenery, that goes in `scenery` too, with the y that orders it.
    fn object(
        &mut self,
        element: &Element,
        layer: &Layer,
        scenery: &mut Vec<(f32, Scenery)>,
    ) -> Result<()> {
        let tile = element.optional("gid")?.map(Tile::unpack);
        let mut object = MapObject {
            id: element.or("id", 0)?,
            name: element.get("name").to_owned(),
            layer: layer.name().to_owned(),
            rotation: element.or("rotation", 0.0_f32)?.to_radians(),
            tile: tile.filter(|tile| tile.id != 0),
            text: (element.all("text").last()).map_or(String::new(), |t| t.text.clone()),
            visible: layer.visible && element.flag("visible", true),
            ..MapObject::default()
        };
        let (mut anchor, mut size) = (Vec2::ZERO, Vec2::ZERO);
        if let Some(tile @ Tile { id, .. }) = object.tile {
            let kind = self.map.kind(tile);
            let kind = kind.with_context(|| format!("tile {id} is in no tileset"))?;
            let sets = self.tilesets.iter().filter(|set| set.first_id <= id);
            let set = sets.max_by_key(|set| set.first_id);
            anchor = set.map_or(Vec2::Y, |set| set.anchor);
            size = kind.image.size();
            // The offset of a tile grows with the object.
            anchor -= set.map_or(Vec2::ZERO, |set| set.offset) / size.max(Vec2::ONE);
            object.class = kind.class.clone();
            object.properties = kind.properties.clone();
        }
        if !element.class().is_empty() {
            object.class = element.class().to_owned();
        }
        values::add_properties(element, "", &mut object.properties);
        object.points = shapes::outline(element, anchor, size)?;
        if let (Some(tile), &[corner, right, _, below]) = (object.tile, &object.points[..])
            && object.name.is_empty()
            && object.class.is_empty()
            && element.flag("visible", true)
        {
            let shown = Scenery {
                tile,
                place: Affine2::from_cols(right - corner, below - corner, corner),
                bounds: shapes::bounds(&object.points),
                opacity: element.or("opacity", 1.0_f32)?.clamp(0.0, 1.0),
            };
            scenery.push((element.or("y", 0.0)?, shown));
        }
        object.points.iter_mut().for_each(|p| *p += layer.offset);
        object.rect = shapes::bounds(&object.points);
        Arc::make_mut(&mut self.map.objects).push(object);
        Ok(())
    }

    /// The template's object, with its tile numbered as in this map.
    fn template(&mut self, path: &Path) -> Result<Element> {
        if let Some(object) = self.templates.get(path) {
            return Ok(object.clone());
        }
        let root = (self.files).decode(path, |bytes| document::parse(bytes, "template"))?;
        let object = root.child("object").cloned();
        let mut object = object.with_context(|| format!("{path:?} has no <object>"))?;
        if let (Some(gid), Some(set)) = (object.optional("gid")?, root.child("tileset")) {
            let source = beside(path, set.get("source"));
            let is_source = |path: &Path| plain(path) == plain(&source);
            let mut sets = self.tilesets.iter();
            let first_id = match sets.find(|set| set.path.as_deref().is_some_and(is_source)) {
                Some(known) => known.first_id,
                None => {
                    let next = self.map.kinds.len().max(1) as u32;
                    self.tileset(set, next, path)?;
                    next
                }
            };
            let mut tile = Tile::unpack(gid);
            tile.id = (tile.id + first_id).saturating_sub(set.required("firstgid")?);
            (object.attributes).insert(0, ("gid".into(), tile.pack().to_string()));
        }
        self.templates.insert(path.to_owned(), object.clone());
        Ok(object)
    }
}

/// One spelling for every way to write a path.
fn plain(path: &Path) -> Vec<String> {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(parts.pop()),
            part => parts.push(part.as_os_str().to_string_lossy().to_lowercase()),
        }
    }
    parts
}

/// The first of an attribute counts, and the last of a child.
fn overlay(mut template: Element, object: &Element) -> Element {
    template.attributes.splice(..0, object.attributes.clone());
    template.children.extend_from_slice(&object.children);
    template
}
