//! Tiled's JSON files into the tree that their XML twins would give.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::element::Element;

pub(super) fn parse(text: &str, root: &str) -> Result<Element> {
    let value: Value = serde_json::from_str(text).context("the JSON is truncated or damaged")?;
    Ok(convert(value["type"].as_str().unwrap_or(root), &value))
}

fn convert(name: &str, value: &Value) -> Element {
    let mut element = Element::named(name);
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
            "properties" => children.push(group("properties", each("property").collect())),
            "value" if field.is_object() => {
                let members = field.as_object().into_iter().flatten();
                let member = |(k, v)| convert("property", &json!({"name": k, "value": v}));
                children.push(group("properties", members.map(member).collect()));
            }
            "image" => {
                let image = json!({"source": field, "trans": value["transparentcolor"]});
                children.push(convert("image", &image));
            }
            "data" if name == "chunk" => element.text = cells(field),
            "data" | "chunks" => {
                let how = ["encoding", "compression"].map(|key| (key.into(), text(&value[key])));
                children.push(Element {
                    attributes: how.into(),
                    text: if key == "data" {
                        cells(field)
                    } else {
                        String::new()
                    },
                    ..group(
                        "data",
                        each("chunk").take_while(|_| key == "chunks").collect(),
                    )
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

/// Base64 as it is, or an array as CSV.
fn cells(data: &Value) -> String {
    text(data).trim_matches(['[', ']']).to_owned()
}
