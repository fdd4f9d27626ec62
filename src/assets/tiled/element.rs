//! Tiled's XML and JSON files as one kind of tree, in the shape of the XML.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use quick_xml::XmlVersion::Implicit1_0;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

pub(super) const MAX_DEPTH: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    /// Parses a file whose root must be called `root`.
    pub fn parse(bytes: &[u8], root: &str) -> Result<Self> {
        let (text, encoding, garbled) = declared_encoding(bytes).unwrap_or(UTF_8).decode(bytes);
        let element = match text.trim_start().chars().next() {
            Some('<' | '{') if garbled => {
                bail!("it is not valid {}; save it as UTF-8", encoding.name())
            }
            Some('<') => xml(&text)?,
            Some('{') => super::json::parse(&text, root)?,
            Some(_) => bail!("it is not a Tiled {root} in XML or JSON"),
            None => bail!("the file is empty"),
        };
        let name = &element.name;
        ensure!(name == root, "it holds a {name:?}, not a Tiled {root}");
        Ok(element)
    }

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

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(128)];
    match quick_xml::Reader::from_reader(head).read_event() {
        Ok(Event::Decl(declaration)) => {
            Some(Encoding::for_label(&declaration.encoding()?.ok()?)?.output_encoding())
        }
        _ => None,
    }
}

fn xml(text: &str) -> Result<Element> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    tree(&mut reader).with_context(|| {
        let read = text.bytes().take(reader.buffer_position() as usize);
        let line = 1 + read.filter(|&byte| byte == b'\n').count();
        format!("the XML is truncated or damaged at line {line}")
    })
}

fn tree(reader: &mut quick_xml::Reader<&[u8]>) -> Result<Element> {
    let mut open: Vec<Element> = Vec::new();
    loop {
        let text = match reader.read_event()? {
            Event::Start(start) => {
                ensure!(open.len() < MAX_DEPTH, "it nests over {MAX_DEPTH} deep");
                open.push(element(&start)?);
                continue;
            }
            Event::End(_) => {
                let done = open.pop().context("an end tag has no start")?;
                match open.last_mut() {
                    None => return Ok(done),
                    // An element for each cell would take fifty times the memory of its number.
                    Some(data)
                        if done.name == "tile" && matches!(&*data.name, "data" | "chunk") =>
                    {
                        data.text.truncate(data.text.trim_end().len());
                        data.text.extend(["0", done.get("gid"), ","]);
                    }
                    Some(parent) => parent.children.push(done),
                }
                continue;
            }
            Event::Text(text) => text.xml10_content()?,
            Event::CData(text) => text.xml10_content()?,
            Event::GeneralRef(name) => {
                let entity = format!("&{};", name.decode()?);
                unescape(&entity)?.into_owned().into()
            }
            Event::Eof => bail!("the file ends too early"),
            _ => continue,
        };
        if let Some(parent) = open.last_mut() {
            parent.text.push_str(&text);
        }
    }
}

fn element(start: &BytesStart) -> Result<Element> {
    let mut element = Element::named(str::from_utf8(start.name().as_ref())?);
    for attribute in start.attributes() {
        let attribute = attribute?;
        let key = str::from_utf8(attribute.key.as_ref())?.to_owned();
        let value = attribute.normalized_value(Implicit1_0)?.into_owned();
        element.attributes.push((key, value));
    }
    Ok(element)
}
