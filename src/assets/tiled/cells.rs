//! The cells of a tile layer, from each of Tiled's encodings.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::element::Element;

const DAMAGED: &str = "its cells are truncated or damaged";

/// Adds up to this many more cells to a row.
type Source<'a> = Box<dyn FnMut(usize, &mut Vec<u32>) -> Result<()> + 'a>;

/// Decodes `text`, in the encoding that `data` names, and gives `take` one row at a time.
pub(super) fn decode(
    data: &Element,
    text: &str,
    [width, height]: [usize; 2],
    take: &mut dyn FnMut(usize, &mut [u32]) -> Result<()>,
) -> Result<()> {
    let packed;
    let mut source = match data.get("encoding") {
        "" | "csv" => csv(text),
        "base64" => {
            let lines: Vec<_> = text.lines().map(str::trim).collect();
            packed = STANDARD.decode(lines.concat()).context(DAMAGED)?;
            binary(&packed, data.get("compression"))?
        }
        other => bail!("its encoding {other:?} is unknown"),
    };
    let (mut row, count) = (Vec::with_capacity(width), width * height);
    for y in 0..height {
        source(width, &mut row).with_context(|| format!("in row {y}"))?;
        let found = y * width + row.len();
        ensure!(row.len() == width, "it has {found} of its {count} cells");
        take(y, &mut row)?;
        row.clear();
    }
    source(1, &mut row)?;
    ensure!(row.is_empty(), "it has more than its {count} cells");
    Ok(())
}

fn csv(text: &str) -> Source<'_> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    Box::new(move |count, row| {
        let mut i = at;
        while row.len() < count && i < bytes.len() {
            let (start, mut value) = (i, 0_u64);
            while i < bytes.len() && bytes[i].is_ascii_digit() && value <= u32::MAX as u64 {
                value = value * 10 + (bytes[i] - b'0') as u64;
                i += 1;
            }
            let ended = i == bytes.len() || matches!(bytes[i], b',' | b' ' | b'\t' | b'\r' | b'\n');
            if !ended || value > u32::MAX as u64 {
                bail!("cell {} is not a tile's number", row.len());
            }
            if i > start {
                row.push(value as u32);
            }
            i += 1;
        }
        at = i;
        Ok(())
    })
}

fn binary<'a>(packed: &'a [u8], compression: &str) -> Result<Source<'a>> {
    let mut reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).context(DAMAGED)?),
        other => bail!("its compression {other:?} is unknown"),
    };
    let mut bytes = Vec::new();
    Ok(Box::new(move |count, row| {
        bytes.clear();
        let mut part = reader.by_ref().take(count as u64 * 4);
        part.read_to_end(&mut bytes).context(DAMAGED)?;
        row.extend(
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&cell| u32::from_le_bytes(cell)),
        );
        Ok(())
    }))
}
