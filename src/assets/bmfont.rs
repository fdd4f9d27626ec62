//! BMFont's text, XML and binary formats into a typeface.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail, ensure};

use crate::canvas::{Face, Image, Letter, Sheet};
use crate::math::{MAX_SIDE, Rect, Vec2, vec2};

/// One line of a BMFont file, such as `char id=65 x=0 ..`, with its names in lower case.
pub(super) struct Record {
    tag: String,
    values: BTreeMap<String, String>,
}

impl Record {
    fn number(&self, key: &str) -> Result<f32> {
        let tag = &self.tag;
        let which =
            || (self.values.get("id")).map_or(format!("`{tag}`"), |id| format!("`{tag} id={id}`"));
        let text = (self.values.get(key)).with_context(|| format!("{} has no `{key}`", which()))?;
        let limit = if matches!(key, "id" | "first" | "second") {
            f32::MAX
        } else {
            MAX_SIDE as f32
        };
        let number = text.parse().ok().filter(|n: &f32| n.abs() <= limit);
        number.with_context(|| {
            format!(
                "{} has `{key}={text}`, which is not a number up to {MAX_SIDE}",
                which()
            )
        })
    }

    fn optional(&self, key: &str) -> Result<f32> {
        match self.values.contains_key(key) {
            true => self.number(key),
            false => Ok(0.0),
        }
    }

    /// `None` for the -1 of the glyph that BMFont keeps for unknown characters.
    fn character(&self, key: &str) -> Result<Option<char>> {
        let code = self.number(key)?;
        Ok(char::from_u32(code as u32).filter(|_| code >= 0.0))
    }
}

/// The text and XML formats, which have the same tags and `key=value` pairs.
pub(super) fn text_records(bytes: &[u8]) -> Vec<Record> {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{FEFF}').trim_start();
    let xml = text.starts_with('<');
    let ends: &[char] = if xml { &['<'] } else { &['\n', '\r'] };
    let record = |line: &str| {
        let (tag, mut rest) = line.trim().split_once(char::is_whitespace)?;
        let mut values = BTreeMap::new();
        while let Some((before, after)) = rest.split_once('=') {
            let after = after.trim_start();
            let value;
            (value, rest) = match after.chars().next() {
                Some(quote @ ('"' | '\'')) => after[1..].split_once(quote),
                _ => after.split_once(char::is_whitespace),
            }
            .unwrap_or((after, ""));
            let key = before.split_whitespace().next_back().unwrap_or_default();
            let value = if xml {
                value.replace("&apos;", "'").replace("&amp;", "&")
            } else {
                value.into()
            };
            values.entry(key.to_lowercase()).or_insert(value);
        }
        let tag = tag.to_lowercase();
        Some(Record { tag, values })
    };
    text.split(ends).filter_map(record).collect()
}

/// The binary format: blocks of a kind, a length, and little-endian fields.
pub(super) fn binary_records(version: u8, mut blocks: &[u8]) -> Result<Vec<Record>> {
    const TRUNCATED: &str = "the BMFont file is truncated";
    ensure!(
        version == 3,
        "it is a binary BMFont file of version {version}; export it as text"
    );
    // Each field's name and size. Those of two bytes are signed.
    let fields = |tag: &str, layout: &[(&str, usize)], mut bytes: &[u8]| {
        let mut values = BTreeMap::new();
        for &(key, size) in layout {
            let value = match *bytes.split_off(..size).context(TRUNCATED)? {
                [a, b, c, d] => i32::from_le_bytes([a, b, c, d]),
                [a, b] => i16::from_le_bytes([a, b]).into(),
                ref other => other[0].into(),
            };
            values.insert(key.into(), value.to_string());
        }
        anyhow::Ok(Record {
            tag: tag.into(),
            values,
        })
    };
    #[rustfmt::skip]
    let (common, letter, pair) = (
        [("lineheight", 2), ("base", 2), ("", 6), ("flags", 1), ("alphachnl", 1)],
        [("id", 4), ("x", 2), ("y", 2), ("width", 2), ("height", 2), ("xoffset", 2), ("yoffset", 2),
         ("xadvance", 2), ("page", 1), ("chnl", 1)],
        [("first", 4), ("second", 4), ("amount", 2)],
    );
    let mut records = Vec::new();
    while let Some(&kind) = blocks.split_off_first() {
        let (length, rest) = blocks.split_first_chunk().context(TRUNCATED)?;
        let block;
        (block, blocks) =
            (rest.split_at_checked(u32::from_le_bytes(*length) as usize)).context(TRUNCATED)?;
        let (tag, layout, size): (_, &[_], _) = match kind {
            1 => ("info", &[("size", 2)], usize::MAX),
            2 => ("common", &common, usize::MAX),
            4 => ("char", &letter, 20),
            5 => ("kerning", &pair, 10),
            3 => {
                for (id, name) in String::from_utf8_lossy(block)
                    .split_terminator('\0')
                    .enumerate()
                {
                    let values = [("id".into(), id.to_string()), ("file".into(), name.into())];
                    records.push(Record {
                        tag: "page".into(),
                        values: values.into(),
                    });
                }
                continue;
            }
            _ => continue,
        };
        for bytes in block.chunks(size) {
            records.push(fields(tag, layout, bytes)?);
        }
    }
    Ok(records)
}

/// `page` reads an image that the file names.
pub(super) fn face(
    records: &[Record],
    page: &mut dyn FnMut(&str) -> Result<Image>,
) -> Result<Face> {
    let all = |tag| records.iter().filter(move |record| record.tag == tag);
    let Some(common) = all("common").next() else {
        bail!("it is not a TrueType, OpenType or BMFont file");
    };
    let (height, baseline) = (common.number("lineheight")?, common.number("base")?);
    ensure!(
        height >= 1.0,
        "its `lineHeight` is {height}, and must be at least 1"
    );
    // A negative size means that it was matched to the characters and not to the cell.
    let size = all("info")
        .next()
        .map_or(Ok(0.0), |info| info.optional("size"))?
        .abs();

    let mut pages = HashMap::new();
    for record in all("page") {
        let name = record
            .values
            .get("file")
            .context("a `page` has no `file`")?;
        let mut image = page(name)?;
        if common.values.contains_key("alphachnl") {
            image = with_alpha(image);
        }
        pages.insert(record.number("id")? as i32, (name, image));
    }

    let mut sheet = Sheet::default();
    for record in all("char") {
        let Some(ch) = record.character("id")? else {
            continue;
        };
        ensure!(
            !matches!(record.optional("chnl")?, 1.0 | 2.0 | 4.0),
            "its characters are packed into colour channels; export it without that option"
        );
        let pair = |x, y| anyhow::Ok(vec2(record.number(x)?, record.number(y)?));
        let rect = Rect::new(pair("x", "y")?, pair("width", "height")?);
        let number = record.optional("page")? as i32;
        let (name, page) = (pages.get(&number))
            .with_context(|| format!("{ch:?} is on page {number}, which it does not list"))?;
        let image = page.region(rect);
        // Some tools count a pixel of padding beyond the edge of the page.
        ensure!(
            rect.size.min_element() <= 0.0
                || image.size().cmpge((rect.size - 2.0).max(Vec2::ONE)).all(),
            "{ch:?} lies outside \"{name}\", which is {}x{}",
            page.size().x,
            page.size().y
        );
        let letter = Letter {
            image,
            corner: pair("xoffset", "yoffset")? - vec2(0.0, baseline),
            advance: record.number("xadvance")?,
        };
        sheet.letters.insert(ch, letter);
    }
    for record in all("kerning") {
        if let Some(pair) = record.character("first")?.zip(record.character("second")?) {
            sheet.kerning.insert(pair, record.number("amount")?);
        }
    }
    sheet.into_face(if size >= 1.0 { size } else { height }, height, baseline)
}

/// BMFont's own default is a page of white on black, whose brightness is meant as alpha.
fn with_alpha(page: Image) -> Image {
    let converted = page.with_rows(&mut |width, rows| {
        let pixels = || rows.iter().copied().flatten();
        let is_opaque_gray = |&pixel: &u32| pixel == 0xff00_0000 | ((pixel & 0xff) * 0x01_0101);
        pixels().all(is_opaque_gray).then(|| {
            let white = pixels().map(|pixel| (pixel & 0xff) * 0x0101_0101);
            Image::from_premultiplied(width, rows.len(), white.collect())
        })
    });
    converted.unwrap_or(page)
}
