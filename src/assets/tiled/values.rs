//! Sizes, colours and properties as Tiled writes them.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::element::Element;
use crate::kit::Properties;
use crate::kit::map::data::Blocking;
use crate::math::{self, IVec2, Vec2, ivec2, vec2};
use crate::raster::Color;

/// In cells.
pub(super) const MAX_SIDE: i32 = 65_536;

/// The attributes that are called `prefix` with x and y after it.
pub(super) fn pair(element: &Element, prefix: &str, default: f32) -> Result<Vec2> {
    let [x, y] = ["x", "y"].map(|axis| element.or(&[prefix, axis].concat(), default));
    Ok(vec2(x?, y?))
}

/// A width and height in cells.
pub(super) fn extent(element: &Element) -> Result<IVec2> {
    size(element, ["width", "height"], MAX_SIDE)
}

pub(super) fn tile_size(element: &Element) -> Result<IVec2> {
    size(element, ["tilewidth", "tileheight"], math::MAX_SIDE as i32)
}

fn size(element: &Element, keys: [&str; 2], limit: i32) -> Result<IVec2> {
    let [width, height] = keys.map(|key| {
        let side: i64 = element.required(key)?;
        let name = &element.name;
        ensure!(
            (1..=limit.into()).contains(&side),
            "the {key} of a <{name}> is {side}; it must be from 1 to {limit}"
        );
        Ok(side as i32)
    });
    Ok(ivec2(width?, height?))
}

/// `RRGGBB` or `AARRGGBB`, with or without a `#`.
pub(super) fn color(element: &Element, key: &str) -> Result<Option<Color>> {
    let text = element.get(key);
    let digits = text.trim_start_matches('#');
    let argb = u32::from_str_radix(digits, 16).map(u32::to_be_bytes);
    Ok(match (digits.len(), argb) {
        (0, _) => None,
        (6, Ok([_, r, g, b])) => Some(Color::rgb(r, g, b)),
        (8, Ok([a, r, g, b])) => Some(Color::rgba(r, g, b, a)),
        _ => bail!("the {key} of a <{}> cannot be {text:?}", element.name),
    })
}

pub(super) fn properties(element: &Element) -> Properties {
    let mut properties = Properties::default();
    add_properties(element, "", &mut properties);
    properties
}

/// Later properties replace earlier ones.
pub(super) fn add_properties(element: &Element, prefix: &str, to: &mut Properties) {
    for property in element.all("properties").flat_map(|p| p.all("property")) {
        add_property(property, [prefix, property.get("name")].concat(), to);
    }
}

fn add_property(property: &Element, name: String, to: &mut Properties) {
    let all = Arc::make_mut(&mut to.0);
    if property.get("type") == "list" {
        // Unlike the members of a class, a list is replaced whole.
        let items = all.extract_if(format!("{name}.")..format!("{name}/"), |_, _| true);
        items.for_each(drop);
        for (index, item) in property.all("item").enumerate() {
            add_property(item, format!("{name}.{index}"), to);
        }
    } else if property.child("properties").is_some() {
        add_properties(property, &(name + "."), to);
    } else {
        let value = match property.get("value") {
            "" => &property.text,
            value => value,
        };
        all.insert(name, value.to_owned());
    }
}

pub(super) fn blocking(class: &str, properties: &Properties) -> Option<Blocking> {
    let mark = |name: &str| {
        let mut all = properties.iter();
        match all.find(|(key, _)| key.eq_ignore_ascii_case(name)) {
            Some((_, value)) => Some(matches!(value, "true" | "1")),
            None => class.eq_ignore_ascii_case(name).then_some(true),
        }
    };
    match (mark("one_way"), mark("solid")) {
        (Some(true), _) => Some(Blocking::FromAbove),
        (_, Some(true)) => Some(Blocking::Always),
        (_, Some(false)) => Some(Blocking::Never),
        (_, None) => None,
    }
}
