//! The bytes of any Tiled file into a tree.

use anyhow::{Result, bail, ensure};
use encoding_rs::UTF_8;

use super::element::Element;
use super::{json, xml};

/// Parses a file whose root must be called `root`.
pub(super) fn parse(bytes: &[u8], root: &str) -> Result<Element> {
    let (text, encoding, garbled) = xml::declared_encoding(bytes).unwrap_or(UTF_8).decode(bytes);
    let element = match text.trim_start().chars().next() {
        Some('<' | '{') if garbled => {
            bail!("it is not valid {}; save it as UTF-8", encoding.name())
        }
        Some('<') => xml::parse(&text)?,
        Some('{') => json::parse(&text, root)?,
        Some(_) => bail!("it is not a Tiled {root} in XML or JSON"),
        None => bail!("the file is empty"),
    };
    let name = &element.name;
    ensure!(name == root, "it holds a {name:?}, not a Tiled {root}");
    Ok(element)
}
