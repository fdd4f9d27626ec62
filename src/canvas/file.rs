//! Saving pictures.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Canvas, Image};
use crate::raster::unpremultiply;
use crate::storage::{HAS_FILES, replace_file};

impl Canvas {
    /// Saves the picture as a PNG file. If that fails, a file already there is left as it was.
    ///
    /// ```no_run
    /// # use onframe::prelude::*;
    /// Canvas::new(64, 64).save("empty.png")?;
    /// # anyhow::Ok(())
    /// ```
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let width = self.surface.width;
        save_png(
            path.as_ref(),
            width,
            &self.pixels().chunks(width).collect::<Vec<_>>(),
        )
    }
}

impl Image {
    /// Saves the image as a PNG file. If that fails, a file already there is left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.with_rows(&mut |width, rows| save_png(path.as_ref(), width, rows))
    }
}

/// Whether a picture can be saved under this name: it ends in `.png`, or has no ending.
fn is_png_name(path: &Path) -> bool {
    path.extension()
        .is_none_or(|ending| ending.eq_ignore_ascii_case("png"))
}

fn save_png(path: &Path, width: usize, rows: &[&[u32]]) -> Result<()> {
    ensure!(HAS_FILES, "cannot save {path:?}: a web page has no files");
    let encode = || {
        ensure!(
            is_png_name(path),
            "pictures are saved as PNG, so the name must end in .png"
        );
        ensure!(width > 0 && !rows.is_empty(), "the image has no pixels");
        let mut bytes = Vec::with_capacity(width * rows.len() * 4);
        for &pixel in rows.iter().copied().flatten() {
            let color = unpremultiply(pixel);
            bytes.extend_from_slice(&[color.r, color.g, color.b, color.a]);
        }
        let mut file = Vec::<u8>::new();
        let mut encoder = png::Encoder::new(&mut file, width as u32, rows.len() as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        writer.finish()?;
        Ok(file)
    };
    encode()
        .and_then(|bytes| replace_file(path, |file| Ok(file.write_all(&bytes)?)))
        .with_context(|| format!("cannot save {path:?}"))
}
