//! Image files into pixels.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::files::Files;
use super::formats::unreadable;
use super::load::{Asset, load};
use super::watch;
use crate::canvas::Image;
use crate::raster::{Color, premultiply};

impl Asset for Image {
    fn read(files: Files, path: &Path) -> Result<Self> {
        let bitmap = watch::load(files, path, |files, path, _| {
            Ok(files.decode(path, Self::from_bytes)?.bitmap.get())
        });
        bitmap.map(Self::of)
    }
}

impl Image {
    /// Loads a PNG or BMP file or, with the features of those names, a `jpeg` file or the first
    /// frame of a `gif` or `aseprite` file.
    ///
    /// A relative path is looked for in the working directory, beside the executable, and beside
    /// `Cargo.toml`. To ship the file inside the executable, use [`assets!`](crate::assets!).
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let hero = Image::load("examples/assets/hero.png")?;
    /// # anyhow::Ok(())
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        load(path.as_ref())
    }

    /// Decodes the contents of any file that [`Image::load`] takes.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let hero = Image::from_bytes(&std::fs::read("examples/assets/hero.png")?)?;
    /// # anyhow::Ok(())
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => png(bytes),
            #[cfg(feature = "jpeg")]
            [0xFF, 0xD8, ..] => super::jpeg::decode(bytes),
            #[cfg(feature = "gif")]
            [b'G', b'I', b'F', b'8', ..] => super::gif::first_frame(bytes),
            #[cfg(feature = "aseprite")]
            [_, _, _, _, 0xE0, 0xA5, ..] => super::aseprite::first_frame(bytes),
            [b'B', b'M', ..] => super::bmp::decode(bytes),
            _ => Err(unreadable(
                bytes,
                "a PNG, JPEG, BMP, GIF or Aseprite file; save it as PNG",
            )),
        }
    }
}

fn png(bytes: &[u8]) -> Result<Image> {
    const DAMAGED: &str = "the PNG file is truncated or damaged";
    /// A larger image is read once for nothing, so that a stub of one takes no memory.
    const TRUSTED_PIXELS: usize = 1 << 24;
    let open = || {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        decoder
    };
    let size = open().read_header_info().context(DAMAGED)?.size();
    let (width, height) = Image::check_size(size.0.into(), size.1.into())?;
    if width * height > TRUSTED_PIXELS {
        let mut trial = open().read_info().context(DAMAGED)?;
        while trial.next_row().context(DAMAGED)?.is_some() {}
    }

    let mut decoder = open();
    decoder.set_transformations(png::Transformations::EXPAND | png::Transformations::ALPHA);
    let mut reader = decoder.read_info().context(DAMAGED)?;
    let format = reader.output_color_type();
    let mut pixels = Image::buffer(width, height);
    if reader.info().interlaced {
        let length = reader.output_buffer_size();
        let mut samples = vec![0; length.context("it does not fit in memory")?];
        let frame = reader.next_frame(&mut samples).context(DAMAGED)?;
        append(&samples[..frame.buffer_size()], format, &mut pixels);
    } else {
        while let Some(row) = reader.next_row().context(DAMAGED)? {
            append(row.data(), format, &mut pixels);
        }
    }
    ensure!(pixels.len() == width * height, DAMAGED);
    Ok(Image::from_premultiplied(width, height, pixels))
}

/// Adds pixels from grey or colour samples that have alpha.
fn append(samples: &[u8], format: (png::ColorType, png::BitDepth), pixels: &mut Vec<u32>) {
    let narrowed: Vec<u8>;
    let samples = if format.1 == png::BitDepth::Sixteen {
        // The decoder's own narrowing truncates.
        let nearest = |&pair| ((u32::from(u16::from_be_bytes(pair)) + 128) / 257) as u8;
        narrowed = samples.as_chunks().0.iter().map(nearest).collect();
        &narrowed
    } else {
        samples
    };
    if format.0 == png::ColorType::GrayscaleAlpha {
        let gray = |&[v, a]: &[u8; 2]| premultiply(Color::rgba(v, v, v, a));
        pixels.extend(samples.as_chunks().0.iter().map(gray));
    } else {
        let color = |&[r, g, b, a]: &[u8; 4]| premultiply(Color { r, g, b, a });
        pixels.extend(samples.as_chunks().0.iter().map(color));
    }
}
