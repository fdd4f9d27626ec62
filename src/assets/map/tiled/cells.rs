//! The cells of a tile layer, from each of Tiled's encodings.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::element::Element;

/// Decodes `text`, which must hold `count` cells in the encoding that `data` names.
pub(super) fn decode(data: &Element, text: &str, count: usize) -> Result<Vec<u32>> {
    let cells = match data.get("encoding") {
        "" | "csv" => csv(text)?,
        "base64" => base64(text, data.get("compression"), count)?,
        other => bail!("its encoding {other:?} is unknown"),
    };
    ensure!(
        cells.len() >= count,
        "it has {} of its {count} cells",
        cells.len()
    );
    ensure!(cells.len() == count, "it has more than its {count} cells");
    Ok(cells)
}

fn csv(text: &str) -> Result<Vec<u32>> {
    let mut cells = Vec::new();
    let mut number = None::<u64>;
    for &byte in text.as_bytes().iter().chain(b",") {
        match byte {
            b'0'..=b'9' => {
                let value = number.unwrap_or(0) * 10 + u64::from(byte - b'0');
                ensure!(
                    value <= u32::MAX.into(),
                    "cell {} is too large",
                    cells.len()
                );
                number = Some(value);
            }
            b',' | b' ' | b'\t' | b'\r' | b'\n' => {
                if let Some(value) = number.take() {
                    cells.push(value as u32);
                }
            }
            _ => bail!("cell {} is not a tile's number", cells.len()),
        }
    }
    Ok(cells)
}

fn base64(text: &str, compression: &str, count: usize) -> Result<Vec<u32>> {
    const DAMAGED: &str = "its cells are truncated or damaged";
    let text: String = text.split_ascii_whitespace().collect();
    let packed = &STANDARD.decode(text).context(DAMAGED)?[..];
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).context(DAMAGED)?),
        other => bail!("its compression {other:?} is unknown"),
    };
    // One cell too many is enough to refuse the layer, however much more it would unpack to.
    let mut bytes = Vec::new();
    let mut reader = reader.take((count as u64 + 1) * 4);
    reader.read_to_end(&mut bytes).context(DAMAGED)?;
    let cells = bytes.as_chunks().0.iter();
    Ok(cells.map(|&cell| u32::from_le_bytes(cell)).collect())
}
