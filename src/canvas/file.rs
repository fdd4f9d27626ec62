//! Saving pictures.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Context, Result, ensure};

use super::{Canvas, Image};
use crate::raster::unpremultiply;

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

fn save_png(path: &Path, width: usize, rows: &[&[u32]]) -> Result<()> {
    // Knowing this lets the compiler leave the encoder out of a web page.
    ensure!(
        !cfg!(target_family = "wasm"),
        "cannot save {path:?}: a web page has no files"
    );
    let encode = || {
        let is_png = path
            .extension()
            .is_none_or(|ending| ending.eq_ignore_ascii_case("png"));
        ensure!(
            is_png,
            "pictures are saved as PNG, so the name must end in .png"
        );
        ensure!(width > 0 && !rows.is_empty(), "the image has no pixels");
        let mut bytes = Vec::with_capacity(width * rows.len() * 4);
        for &pixel in rows.iter().copied().flatten() {
            let color = unpremultiply(pixel);
            bytes.extend_from_slice(&[color.r, color.g, color.b, color.a]);
        }
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width as u32, rows.len() as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        writer.finish()?;
        Ok(file)
    };
    write_atomically(
        path,
        &encode().with_context(|| format!("cannot save {path:?}"))?,
    )
}

/// Writes beside `path` and then renames, so that a failure leaves the old file whole.
fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).with_context(|| format!("cannot save {path:?}"))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static SERIAL: AtomicU32 = AtomicU32::new(0);
    // Follow a link, rather than put a file in its place.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let old = fs::metadata(path).ok();
    match &old {
        Some(old) if !old.is_file() => return fs::write(path, bytes),
        Some(old) if old.permissions().readonly() => {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        _ => {}
    }
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    let beside = path.with_file_name(format!(".onframe-{}-{serial}.tmp", std::process::id()));
    let mut file = fs::File::create_new(&beside)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    if let Some(old) = old {
        // Some file systems have no permissions to keep.
        let _ = file.set_permissions(old.permissions());
    }
    drop(file);
    written
        .and_then(|()| fs::rename(&beside, path))
        .inspect_err(|_| {
            let _ = fs::remove_file(&beside);
        })
}
