//! Image files into pixels.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::load;
use crate::canvas::Image;

/// Straight RGBA, in rows from the top.
pub(super) struct Pixels {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

impl Image {
    /// Loads a PNG file, or with their features a JPEG file or an Aseprite file's first frame.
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
        load::load(path.as_ref())
    }

    /// Decodes the contents of any file that [`Image::load`] takes.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let hero = Image::from_bytes(&std::fs::read("examples/assets/hero.png")?)?;
    /// # anyhow::Ok(())
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Pixels::decode(bytes)?.into_image()
    }
}

impl Pixels {
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => png(bytes),
            #[cfg(feature = "jpeg")]
            [0xFF, 0xD8, ..] => super::jpeg::decode(bytes),
            #[cfg(not(feature = "jpeg"))]
            [0xFF, 0xD8, ..] => bail!("JPEG files need onframe's `jpeg` feature"),
            #[cfg(feature = "aseprite")]
            [_, _, _, _, 0xE0, 0xA5, ..] => super::aseprite::first_frame(bytes),
            #[cfg(not(feature = "aseprite"))]
            [_, _, _, _, 0xE0, 0xA5, ..] => {
                bail!("Aseprite files need onframe's `aseprite` feature")
            }
            [] => bail!("the file is empty"),
            _ => bail!("it is not a PNG, JPEG or Aseprite file; save it as PNG"),
        }
    }

    pub fn into_image(self) -> Result<Image> {
        Image::from_rgba(self.width, self.height, &self.rgba)
    }
}

fn png(bytes: &[u8]) -> Result<Pixels> {
    const DAMAGED: &str = "the PNG file is truncated or damaged";
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND | png::Transformations::ALPHA);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().context(DAMAGED)?.size();
    Image::check_size(width.into(), height.into())?;

    let mut reader = decoder.read_info().context(DAMAGED)?;
    let mut rgba = vec![
        0;
        reader
            .output_buffer_size()
            .context("it does not fit in memory")?
    ];
    let frame = reader.next_frame(&mut rgba).context(DAMAGED)?;
    ensure!((frame.width, frame.height) == (width, height), DAMAGED);
    if frame.bit_depth == png::BitDepth::Sixteen {
        // The decoder's own narrowing truncates.
        let nearest = |&pair| ((u32::from(u16::from_be_bytes(pair)) + 128) / 257) as u8;
        rgba = rgba.as_chunks().0.iter().map(nearest).collect();
    }
    if frame.color_type == png::ColorType::GrayscaleAlpha {
        let widen = |&[gray, alpha]: &[u8; 2]| [gray, gray, gray, alpha];
        let pixels: Vec<_> = rgba.as_chunks().0.iter().map(widen).collect();
        rgba = pixels.into_flattened();
    }
    Ok(Pixels {
        width,
        height,
        rgba,
    })
}
