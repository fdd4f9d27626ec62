//! Objects, and the templates that they start from.

use std::path::{Component, Path};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::element::Element;
use super::loader::{Loader, beside};
use super::{document, values};
use crate::kit::map::data::Layer;
use crate::kit::{MapObject, Tile};
use crate::math::{Rect, Vec2, vec2};

impl Loader<'_> {
    pub(super) fn objects(&mut self, group: &Element, layer: &Layer) -> Result<()> {
        for element in group.all("object") {
            let object = match element.get("template") {
                "" => self.object(element, layer),
                reference => {
                    let template = self.template(&beside(self.path, reference))?;
                    self.object(&overlay(template, element), layer)
                }
            };
            let id = element.get("id");
            let object = object.with_context(|| format!("in object {id}"))?;
            Arc::make_mut(&mut self.map.objects).push(object);
        }
        Ok(())
    }

    fn object(&self, element: &Element, layer: &Layer) -> Result<MapObject> {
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
            anchor = (sets.max_by_key(|set| set.first_id)).map_or(Vec2::Y, |set| set.anchor);
            size = kind.image.size();
            object.class = kind.class.clone();
            object.properties = kind.properties.clone();
        }
        if !element.class().is_empty() {
            object.class = element.class().to_owned();
        }
        values::add_properties(element, "", &mut object.properties);
        object.points = outline(element, anchor, size)?;
        object.points.iter_mut().for_each(|p| *p += layer.offset);
        object.rect = bounds(&object.points);
        Ok(object)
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

/// The object's points where they lie in its layer. `size` stands in if it states none.
pub(super) fn outline(object: &Element, anchor: Vec2, size: Vec2) -> Result<Vec<Vec2>> {
    let mut shapes = object.children.iter().rev();
    let mut points = match shapes.find(|child| matches!(&*child.name, "polygon" | "polyline")) {
        Some(shape) => (shape.get("points").split_whitespace())
            .map(|text| point(text).with_context(|| format!("{text:?} is not a point")))
            .collect::<Result<_>>()?,
        None => {
            let size = vec2(object.or("width", size.x)?, object.or("height", size.y)?);
            let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
            corners.map(|corner| (corner - anchor) * size).to_vec()
        }
    };
    let pos = values::pair(object, "", 0.0)?;
    // In `f64`, so that a quarter turn leaves whole numbers whole.
    let (sin, cos) = object.or("rotation", 0.0_f64)?.to_radians().sin_cos();
    let turn = vec2(cos as f32, sin as f32);
    points.iter_mut().for_each(|p| *p = pos + turn.rotate(*p));
    Ok(points)
}

fn point(text: &str) -> Option<Vec2> {
    let (x, y) = text.split_once(',')?;
    Some(vec2(x.parse().ok()?, y.parse().ok()?)).filter(|point| point.is_finite())
}

pub(super) fn bounds(points: &[Vec2]) -> Rect {
    let min = points.iter().copied().reduce(Vec2::min).unwrap_or_default();
    let max = points.iter().copied().fold(min, Vec2::max);
    Rect::new(min, max - min)
}
