//! Tiled's JSON files into the tree that their XML twins would give.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde_json::value::RawValue;
use serde_json::{Value, from_str, json};

use super::element::{Element, MAX_DEPTH};

pub(super) fn parse(text: &str, root: &str) -> Result<Element> {
    let value = with_cells_as_text(text, 1).context("the JSON is truncated or damaged")?;
    ensure!(
        value["jsonVersion"].is_null(),
        "it is an LDtk project; turn on its export of Tiled TMX files, and load one of those"
    );
    Ok(convert(value["type"].as_str().unwrap_or(root), &value))
}

/// Parses a map, layer or chunk. A `Value` for each cell would take eight times its memory.
fn with_cells_as_text(text: &str, depth: usize) -> Result<Value> {
    ensure!(depth <= MAX_DEPTH, "it nests over {MAX_DEPTH} deep");
    let field = |(key, raw): (String, &RawValue)| {
        let raw = raw.get();
        let value = match &key[..] {
            "data" if raw.starts_with('[') => raw[1..raw.len() - 1].into(),
            "layers" | "chunks" if raw.starts_with('[') => (from_str::<Vec<&RawValue>>(raw)?
                .iter())
            .map(|item| with_cells_as_text(item.get(), depth + 1))
            .collect::<Result<_>>()?,
            _ => from_str::<Value>(raw)?,
        };
        Ok((key, value))
    };
    let fields: BTreeMap<_, _> = from_str(text)?;
    fields.into_iter().map(field).collect()
}

/// Tiled 1.1 and older wrote a tileset's tiles, and apart from them their properties, by ID.
fn old_tiles(tileset: &Value) -> impl Iterator<Item = Element> {
    let mut tiles = tileset["tiles"].as_object().cloned().unwrap_or_default();
    for (id, properties) in tileset["tileproperties"].as_object().into_iter().flatten() {
        if let Value::Object(tile) = tiles.entry(id).or_insert(json!({})) {
            tile.insert("properties".into(), properties.clone());
        }
    }
    tiles.into_iter().map(|(id, tile)| {
        let mut tile = convert("tile", &tile);
        tile.attributes.push(("id".into(), id));
        tile
    })
}

fn convert(name: &str, value: &Value) -> Element {
    let mut element = Element::named(name);
    element.children.extend(old_tiles(value));
    for (key, field) in value.as_object().into_iter().flatten() {
        let items = field.as_array().into_iter().flatten();
        let each = |name| items.clone().map(move |item| convert(name, item));
        let group = |name, children| Element {
            children,
            ..Element::named(name)
        };
        let children = &mut element.children;
        match &key[..] {
            "type" if matches!(name, "map" | "tileset" | "template") || is_layer(name) => {}
            "layers" => children.extend(items.map(|layer| match layer["type"].as_str() {
                Some(kind) if is_layer(kind) => convert(kind, layer),
                _ => convert("layer", layer),
            })),
            "tilesets" => children.extend(each("tileset")),
            "tiles" => children.extend(each("tile")),
            "objects" => children.extend(each("object")),
            "animation" => children.push(group("animation", each("frame").collect())),
            "value" if field.is_array() => {
                element.attributes.insert(0, ("type".into(), "list".into()));
                children.extend(items.map(|item| match item.get("value") {
                    Some(_) => convert("item", item),
                    None => convert("item", &json!({"value": item})),
                }));
            }
            // The members of a class; and all properties, in Tiled 1.1 and older.
            "value" | "properties" if field.is_object() => {
                let members = field.as_object().into_iter().flatten();
                let member = |(k, v)| convert("property", &json!({"name": k, "value": v}));
                children.push(group("properties", members.map(member).collect()));
            }
            "properties" => children.push(group("properties", each("property").collect())),
            "ellipse" | "capsule" if field == true => children.push(Element::named(key)),
            "image" => {
                let image = json!({"source": field, "trans": value["transparentcolor"]});
                children.push(convert("image", &image));
            }
            "data" if name == "chunk" => element.text = text(field),
            "data" | "chunks" => {
                let how = ["encoding", "compression"].map(|key| (key.into(), text(&value[key])));
                children.push(Element {
                    attributes: how.into(),
                    text: field.as_str().unwrap_or_default().to_owned(),
                    ..group("data", each("chunk").collect())
                });
            }
            "polygon" | "polyline" => {
                let points: String = items.map(|p| format!("{},{} ", p["x"], p["y"])).collect();
                children.push(convert(key, &json!({"points": points})));
            }
            "text" if name == "text" => element.text = text(field),
            _ if field.is_object() => children.push(convert(key, field)),
            _ => element.attributes.push((key.clone(), text(field))),
        }
    }
    element
}

fn is_layer(name: &str) -> bool {
    matches!(name, "layer" | "group" | "objectgroup" | "imagelayer")
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        // Scripts often write a whole number as `16.0`.
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}
