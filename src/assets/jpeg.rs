//! JPEG files into pixels, the right way up.

use anyhow::{Context, Result, ensure};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::canvas::Image;

const DAMAGED: &str = "the JPEG file is truncated or damaged";

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGBA);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().context(DAMAGED)?;
    let info = decoder.info().context(DAMAGED)?;
    let (width, height) = Image::check_size(info.width.into(), info.height.into())?;
    // Every block of 8 x 8 takes a bit at least.
    ensure!(width * height / 512 <= bytes.len(), DAMAGED);
    // Without its end mark it may be half written, and would be let through with a grey lower half.
    let start = decoder.inner_reader().position().ok().context(DAMAGED)? as usize;
    let ends = bytes
        .windows(2)
        .skip(start)
        .any(|pair| pair == [0xFF, 0xD9]);
    let options = options.set_strict_mode(!ends);
    decoder.set_options(options);
    let rgba = if decoder.input_colorspace() == Some(ColorSpace::RGB) {
        // The decoder adds no alpha to the rare file that stores plain RGB.
        decoder.set_options(options.jpeg_set_out_colorspace(ColorSpace::RGB));
        let rgb = decoder.decode().context(DAMAGED)?;
        let pixels = rgb.as_chunks().0.iter();
        pixels.flat_map(|&[r, g, b]| [r, g, b, 255]).collect()
    } else {
        decoder.decode().context(DAMAGED)?
    };
    match decoder.exif().and_then(|exif| orientation(exif)) {
        Some(turn @ 2..=8) => upright(&rgba, width, height, turn),
        _ => Image::from_rgba(width, height, &rgba),
    }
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

fn upright(rgba: &[u8], width: usize, height: usize, orientation: u32) -> Result<Image> {
    let mirror_x = matches!(orientation, 2 | 3 | 7 | 8);
    let mirror_y = matches!(orientation, 3 | 4 | 6 | 7);
    let swap = |x, y| if orientation >= 5 { (y, x) } else { (x, y) };
    let (across, down) = swap(width, height);
    let stored = rgba.as_chunks::<4>().0;
    let mut turned = Vec::with_capacity(stored.len());
    for y in 0..down {
        turned.extend((0..across).map(|x| {
            let (x, y) = swap(x, y);
            let x = if mirror_x { width - 1 - x } else { x };
            let y = if mirror_y { height - 1 - y } else { y };
            stored[y * width + x]
        }));
    }
    Image::from_rgba(across, down, turned.as_flattened())
}
