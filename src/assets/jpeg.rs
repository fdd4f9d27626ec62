//! JPEG files into pixels, the right way up.

use anyhow::{Context, Result};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::image::Pixels;
use crate::canvas::Image;

const DAMAGED: &str = "the JPEG file is truncated or damaged";

pub(super) fn decode(bytes: &[u8]) -> Result<Pixels> {
    let options = DecoderOptions::default()
        // Otherwise a half-written file decodes, with a grey lower half.
        .set_strict_mode(true)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGBA);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().context(DAMAGED)?;
    let info = decoder.info().context(DAMAGED)?;
    let (width, height) = (u32::from(info.width), u32::from(info.height));
    Image::check_size(width.into(), height.into())?;
    let rgba = if decoder.input_colorspace() == Some(ColorSpace::RGB) {
        // The decoder adds no alpha to the rare file that stores plain RGB.
        decoder.set_options(options.jpeg_set_out_colorspace(ColorSpace::RGB));
        let rgb = decoder.decode().context(DAMAGED)?;
        let pixels = rgb.as_chunks().0.iter();
        pixels.flat_map(|&[r, g, b]| [r, g, b, 255]).collect()
    } else {
        decoder.decode().context(DAMAGED)?
    };
    let pixels = Pixels {
        width,
        height,
        rgba,
    };
    Ok(match decoder.exif().and_then(|exif| orientation(exif)) {
        Some(turn @ 2..=8) => upright(&pixels, turn),
        _ => pixels,
    })
}

/// Cameras store the sensor's rows, and note in this Exif tag how the camera was held.
fn orientation(exif: &[u8]) -> Option<u32> {
    const TAG: u32 = 0x0112;
    let number = |at: usize, length: usize| {
        let bytes = exif.get(at..)?.get(..length)?.iter();
        let append = |n: u32, &byte: &u8| n << 8 | u32::from(byte);
        Some(match exif.starts_with(b"II") {
            true => bytes.rev().fold(0, append),
            false => bytes.fold(0, append),
        })
    };
    let directory = number(4, 4)? as usize;
    (0..number(directory, 2)? as usize)
        .map(|index| directory + 2 + 12 * index)
        .find(|&entry| number(entry, 2) == Some(TAG))
        .and_then(|entry| number(entry + 8, 2))
}

fn upright(stored: &Pixels, orientation: u32) -> Pixels {
    let transposed = orientation >= 5;
    let mirror_x = matches!(orientation, 2 | 3 | 7 | 8);
    let mirror_y = matches!(orientation, 3 | 4 | 6 | 7);
    let swap = |x, y| if transposed { (y, x) } else { (x, y) };
    let (width, height) = swap(stored.width, stored.height);
    let source = stored.rgba.as_chunks::<4>().0;
    let mut rgba = Vec::with_capacity(source.len());
    for y in 0..height {
        rgba.extend((0..width).map(|x| {
            let (x, y) = swap(x, y);
            let x = if mirror_x { stored.width - 1 - x } else { x };
            let y = if mirror_y { stored.height - 1 - y } else { y };
            source[(y * stored.width + x) as usize]
        }));
    }
    Pixels {
        width,
        height,
        rgba: rgba.into_flattened(),
    }
}
