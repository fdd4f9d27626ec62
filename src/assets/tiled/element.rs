//! Tiled's XML and JSON files as one kind of tree, in the shape of the XML.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow};

pub(super) const MAX_DEPTH: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    pub fn named(name: &str) -> Self {
        let name = name.to_owned();
        Self {
            name,
            ..Self::default()
        }
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Element> {
        self.all(name).next()
    }

    /// The attribute's text; empty if there is none.
    pub fn get(&self, key: &str) -> &str {
        let mut attributes = self.attributes.iter();
        attributes.find(|(k, _)| k == key).map_or("", |(_, v)| v)
    }

    pub fn optional<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        let text = self.get(key).trim();
        if text.is_empty() {
            return Ok(None);
        }
        // Floats also parse from "NaN" and "inf", which no map holds.
        let value = (text.parse().ok()).filter(|_| text.parse().is_ok_and(f32::is_finite));
        let bad = || anyhow!("the {key} of a <{}> cannot be {text:?}", self.name);
        value.map(Some).ok_or_else(bad)
    }

    pub fn or<T: FromStr>(&self, key: &str, default: T) -> Result<T> {
        Ok(self.optional(key)?.unwrap_or(default))
    }

    pub fn required<T: FromStr>(&self, key: &str) -> Result<T> {
        (self.optional(key)?).with_context(|| format!("a <{}> has no {key}", self.name))
    }

    pub fn flag(&self, key: &str, default: bool) -> bool {
        match self.get(key) {
            "" => default,
            text => matches!(text, "1" | "true"),
        }
    }

    /// Tiled 1.9 wrote `class` where the versions before and after it write `type`.
    pub fn class(&self) -> &str {
        match self.get("class") {
            "" => self.get("type"),
            class => class,
        }
    }
}
