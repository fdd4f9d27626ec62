//! Tiled's XML files into a tree.

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use quick_xml::XmlVersion::Implicit1_0;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::element::{Element, MAX_DEPTH};

pub(super) fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(128)];
    match quick_xml::Reader::from_reader(head).read_event() {
        Ok(Event::Decl(declaration)) => {
            Some(Encoding::for_label(&declaration.encoding()?.ok()?)?.output_encoding())
        }
        _ => None,
    }
}

pub(super) fn parse(text: &str) -> Result<Element> {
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
