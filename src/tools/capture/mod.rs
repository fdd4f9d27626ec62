//! Screenshots and GIFs, asked for by a variable or by a key.

#[cfg(feature = "gif")]
mod gif;
#[cfg(feature = "gif")]
mod palette;

use std::mem;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

#[cfg(feature = "gif")]
use self::gif::GifWriter;
use super::Options;
use super::dev::keys::Controls;
use super::dev::overlay::Overlay;
use super::files::not_an_asset;
use crate::canvas::Canvas;
use crate::math::{IVec2, MAX_SIDE, Vec2};
use crate::storage::HAS_FILES;

pub(crate) struct Capture {
    /// The files that the variables name.
    screenshot_path: Option<PathBuf>,
    gif_path: Option<PathBuf>,
    gif: Option<GifWriter>,
    /// The pixels to a unit, if they are not one.
    zoom: Option<f32>,
    /// A key pressed in passing is no reason to end someone's game if the capture fails.
    started_by_key: bool,
    now: fn() -> Duration,
    /// Time spent waiting for files, which the game must not make up for.
    pub delay: Duration,
}

impl Capture {
    pub fn new(options: &Options, size: Vec2, now: fn() -> Duration) -> Result<Self> {
        if let Some(zoom) = options.zoom {
            let most = MAX_SIDE as f32 / size.max_element();
            ensure!(
                zoom <= most,
                "ONFRAME_ZOOM is {zoom}, but a picture has at most {MAX_SIDE} pixels a side; use {} or less",
                most.floor()
            );
        }
        let gif = options.gif.clone().map(GifWriter::new).transpose();
        Ok(Self {
            screenshot_path: options.screenshot.clone(),
            gif_path: options.gif.clone(),
            gif: gif.context("cannot obey ONFRAME_GIF")?,
            zoom: options.zoom,
            started_by_key: false,
            now,
            delay: Duration::ZERO,
        })
    }

    /// Gives up any capture that would replace a file which the program has loaded.
    pub fn spare_assets(&mut self) -> Result<()> {
        let gif = not_an_asset(self.gif_path.as_deref()).inspect_err(|_| self.gif = None);
        let screenshot = not_an_asset(self.screenshot_path.as_deref());
        gif.and(screenshot.inspect_err(|_| self.screenshot_path = None))
    }

    /// The pixels that a canvas of `size` must be drawn on, whatever the window.
    pub fn resolution(&self, size: Vec2) -> Option<IVec2> {
        let zoom = self.zoom?.min(MAX_SIDE as f32 / size.max_element());
        Some((size * zoom).round().as_ivec2())
    }

    pub fn is_making_gif(&self) -> bool {
        self.gif.is_some()
    }

    /// Adds a frame that lasts `duration` to the GIF, if one is being made.
    pub fn add_frame(
        &mut self,
        picture: &mut Canvas,
        duration: Duration,
        overlay: &mut Overlay,
    ) -> Result<()> {
        if !self.is_making_gif() {
            return Ok(());
        }
        let added = self.with_zoomed(picture, |capture, picture| {
            let broken = capture.gif.take_if(|gif| !gif.add(picture, duration));
            broken.map_or(Ok(()), |gif| gif.finish(picture).map(drop))
        });
        match added {
            Err(error) if self.started_by_key => overlay.notify(format_args!("{error:#}")),
            added => added?,
        }
        Ok(())
    }

    /// Does what the screenshot key or the GIF key has asked for, and says what came of it.
    pub fn obey_keys(&mut self, keys: &mut Controls, picture: &mut Canvas, overlay: &mut Overlay) {
        let done = if mem::take(&mut keys.wants_screenshot) {
            self.with_zoomed(picture, |_, picture| save_screenshot(picture))
        } else if mem::take(&mut keys.wants_gif_toggled) {
            self.with_zoomed(picture, Self::toggle_gif)
        } else {
            return;
        };
        overlay.notify(done.unwrap_or_else(|error| format!("{error:#}")));
    }

    /// Ends the GIF, and saves the screenshot that a variable asks for. One may fail without the other.
    pub fn finish(&mut self, picture: &mut Canvas) -> Result<()> {
        let spared = self.spare_assets();
        spared.and(self.with_zoomed(picture, |capture, picture| {
            let gif = capture.gif.take().map(|gif| gif.finish(picture));
            if let Some(path) = capture.screenshot_path.take() {
                let saved = as_shown(picture).save(path);
                saved.context("ONFRAME_SCREENSHOT must name a file that can be written")?;
            }
            gif.transpose().map(drop)
        }))
    }

    fn toggle_gif(&mut self, picture: &mut Canvas) -> Result<String> {
        if let Some(gif) = self.gif.take() {
            return Ok(format!("saved {}", gif.finish(picture)?.display()));
        }
        self.gif = Some(GifWriter::new(unused_name("recording", "gif"))?);
        self.started_by_key = true;
        Ok("F7 ends the GIF".into())
    }

    /// Lets `save` have the picture at the zoom that was asked for, and counts its time as delay.
    fn with_zoomed<R>(
        &mut self,
        picture: &mut Canvas,
        save: impl FnOnce(&mut Self, &mut Canvas) -> Result<R>,
    ) -> Result<R> {
        ensure!(HAS_FILES, "a web page has no files to keep a capture in");
        let start = (self.now)();
        let saved = match self.resolution(picture.size()) {
            None => save(self, picture),
            Some(pixels) if picture.sharpest().size().as_ivec2() == pixels => {
                save(self, picture.sharpest())
            }
            Some(pixels) => {
                let mut enlarged = Canvas::new(pixels.x, pixels.y);
                enlarged.fill_with(picture.sharpest());
                save(self, &mut enlarged)
            }
        };
        self.delay += (self.now)() - start;
        saved
    }
}

fn save_screenshot(picture: &Canvas) -> Result<String> {
    let path = unused_name("screenshot", "png");
    as_shown(picture).save(&path)?;
    Ok(format!("saved {}", path.display()))
}

/// A copy as a window shows it. Windows ignore alpha, which raw pixels often leave at zero.
pub(crate) fn as_shown(picture: &Canvas) -> Canvas {
    let mut shown = picture.clone();
    for pixel in shown.pixels_mut() {
        *pixel |= 0xff00_0000;
    }
    shown
}

fn unused_name(stem: &str, extension: &str) -> PathBuf {
    let mut names = (1_u64..).map(|number| PathBuf::from(format!("{stem}-{number}.{extension}")));
    names
        .find(|name| !name.exists())
        .expect("numbers outlast files")
}

/// Without the feature there can be none.
#[cfg(not(feature = "gif"))]
enum GifWriter {}

#[cfg(not(feature = "gif"))]
impl GifWriter {
    fn new(_: PathBuf) -> Result<Self> {
        anyhow::bail!("GIFs need the `gif` feature; run again with `--features onframe/gif`")
    }

    fn add(&mut self, _: &mut Canvas, _: Duration) -> bool {
        match *self {}
    }

    fn finish(self, _: &mut Canvas) -> Result<PathBuf> {
        match self {}
    }
}
