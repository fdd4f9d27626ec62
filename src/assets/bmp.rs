//! BMP files into pixels.
//!
//! No library will do: `zune-bmp` misreads rows of four-bit pixels and refuses common runs, and
//! `image` brings a whole colour-management library with it.

use anyhow::{Context, Result, bail};

use crate::canvas::Image;
use crate::raster::{Color, premultiply};

const DAMAGED: &str = "the BMP file is truncated or damaged";
/// The length of the oldest kind of header, which has smaller fields.
const OS2: usize = 12;

fn number(bytes: &[u8], at: usize, length: usize) -> Result<u32> {
    let bytes = bytes.get(at..).and_then(|rest| rest.get(..length));
    let bytes = bytes.context(DAMAGED)?.iter();
    Ok(bytes.rfold(0, |n, &byte| n << 8 | u32::from(byte)))
}

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let field = |at, length| number(bytes, at, length);
    let header = usize::from(field(14, 4)? as u16);
    let [width, height, bits, compression] = match header {
        OS2 => [field(18, 2)?, field(20, 2)?, field(24, 2)?, 0],
        _ => [field(18, 4)?, field(22, 4)?, field(28, 2)?, field(30, 4)?],
    };
    let (top_first, height) = ((height as i32) < 0, (height as i32).unsigned_abs());
    let (width, height) = Image::check_size(width.into(), height.into())?;
    let (head, data) = (bytes.split_at_checked(field(10, 4)? as usize)).context(DAMAGED)?;
    let bits = bits as usize;

    let alpha_mask = if header >= 56 || compression == 6 {
        field(66, 4)?
    } else {
        0
    };
    let masks = match (compression, bits) {
        (0, 1 | 2 | 4 | 8) | (1, 8) | (2, 4) => None,
        (0, 16) => Some([0x7C00, 0x03E0, 0x001F, 0]),
        (0, 24 | 32) => Some([0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000]),
        (3 | 6, 16 | 32) => Some([field(54, 4)?, field(58, 4)?, field(62, 4)?, alpha_mask]),
        _ => bail!("it is a rare kind of BMP file, or a damaged one; save it as PNG"),
    };
    let entries = head.get(14 + header..).context(DAMAGED)?;
    let entries = entries
        .chunks_exact(if header == OS2 { 3 } else { 4 })
        .take(256);
    let palette: Vec<_> = entries.map(|c| Color::rgb(c[2], c[1], c[0])).collect();

    let (in_runs, length) = (matches!(compression, 1 | 2), (width * bits).div_ceil(8));
    let row = |y: usize| data.get(y * length.next_multiple_of(4)..)?.get(..length);
    // Gives each pixel's stored value, row by row as the file has them.
    let read = |put: &mut dyn FnMut(usize, usize, u32)| {
        if in_runs {
            return runs(data, bits, put);
        }
        for y in 0..height {
            let row = row(y)?;
            (0..width).for_each(|x| put(x, y, value(row, x, bits)));
        }
        Some(())
    };
    // A first reading, so that a stub takes no memory. Many files have an alpha that is all zero.
    let mut all = 0;
    read(&mut |_, _, value| all |= value).context(DAMAGED)?;
    let has_alpha = masks.is_some_and(|masks| all & masks[3] != 0);

    let mut pixels = vec![0; width * height];
    read(&mut |x, y, value| {
        let color = match masks.map(|masks| masks.map(|mask| level(value, mask))) {
            Some([r, g, b, a]) => Color::rgba(r, g, b, if has_alpha { a } else { 255 }),
            None => palette.get(value as usize).copied().unwrap_or(Color::BLACK),
        };
        if x < width && y < height {
            pixels[if top_first { y } else { height - 1 - y } * width + x] = premultiply(color);
        }
    });
    Ok(Image::from_premultiplied(width, height, pixels))
}

fn value(row: &[u8], x: usize, bits: usize) -> u32 {
    match bits {
        ..8 => u32::from(row[x * bits / 8] << (x * bits % 8) >> (8 - bits)),
        _ => number(row, x * bits / 8, bits / 8).unwrap_or(0),
    }
}

/// The bits of `value` under `mask`, from 0 to 255.
fn level(value: u32, mask: u32) -> u8 {
    let mask = u64::from(mask.max(1));
    (((u64::from(value) & mask) * 255 + mask / 2) / mask) as u8
}

/// Reads run-length encoding, in which a pair that starts with zero is a command.
fn runs(mut data: &[u8], bits: usize, put: &mut dyn FnMut(usize, usize, u32)) -> Option<()> {
    let (mut x, mut y) = (0, 0);
    loop {
        let (count, values) = match *data.split_off(..2)? {
            [0, 0] => {
                (x, y) = (0, y + 1);
                continue;
            }
            [0, 1] => return Some(()),
            [0, 2] => {
                let by = data.split_off(..2)?;
                (x, y) = (x + usize::from(by[0]), y + usize::from(by[1]));
                continue;
            }
            [0, count] => (
                count,
                data.split_off(..(usize::from(count) * bits).div_ceil(16) * 2)?,
            ),
            ref pair => (pair[0], &pair[1..]),
        };
        for index in 0..usize::from(count) {
            put(x, y, value(values, index % (values.len() * 8 / bits), bits));
            x += 1;
        }
    }
}
