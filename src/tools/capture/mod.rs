//! Screenshots and GIFs, asked for by a variable or by a key.

#[cfg(feature = "gif")]
mod gif;
#[cfg(feature = "gif")]
mod palette;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

#[cfg(feature = "gif")]
use self::gif::Film;
use super::Options;
use super::files::not_an_asset;
use crate::canvas::Canvas;
use crate::math::{IVec2, MAX_SIDE, Vec2};

pub(crate) struct Capture {
    screenshot: Option<PathBuf>,
    gif: Option<PathBuf>,
    film: Option<Film>,
    /// The pixels to a unit, if they are not one.
    zoom: Option<f32>,
    /// A key pressed in passing is no reason to end someone's game if the capture fails.
    pub started_by_key: bool,
    /// Time spent waiting for files, which the game must not make up for.
    pub delay: Duration,
}

impl Capture {
    pub fn new(options: &Options, size: Vec2) -> Result<Self> {
        if let Some(zoom) = options.zoom {
            let most = MAX_SIDE as f32 / size.max_element();
            ensure!(
                zoom <= most,
                "ONFRAME_ZOOM is {zoom}, but a picture has at most {MAX_SIDE} pixels a side; use {} or less",
                most.floor()
            );
        }
        let film = options
            .gif
            .clone()
            .map(Film::new)
            .transpose()
            .context("cannot obey ONFRAME_GIF")?;
        Ok(Self {
            screenshot: options.screenshot.clone(),
            gif: options.gif.clone(),
            film,
            zoom: options.zoom,
            started_by_key: false,
            delay: Duration::ZERO,
        })
    }

    /// Gives up any capture that would replace a file which the program has loaded.
    pub fn spare_assets(&mut self) -> Result<()> {
        not_an_asset(self.gif.as_deref()).inspect_err(|_| self.film = None)?;
        not_an_asset(self.screenshot.as_deref()).inspect_err(|_| self.screenshot = None)
    }

    /// The pixels that a canvas of `size` must be drawn on, whatever the window.
    pub fn resolution(&self, size: Vec2) -> Option<IVec2> {
        let zoom = self.zoom?.min(MAX_SIDE as f32 / size.max_element());
        Some((size * zoom).round().as_ivec2())
    }

    /// Lets `save` have the picture at the zoom that was asked for.
    pub fn zoomed<R>(
        &mut self,
        picture: &mut Canvas,
        save: impl FnOnce(&mut Self, &mut Canvas) -> R,
    ) -> R {
        let Some(pixels) = self.resolution(picture.size()) else {
            return save(self, picture);
        };
        let picture = picture.sharpest();
        if picture.size().as_ivec2() == pixels {
            return save(self, picture);
        }
        let mut enlarged = Canvas::new(pixels.x, pixels.y);
        enlarged.fill_with(picture);
        save(self, &mut enlarged)
    }

    pub fn filming(&self) -> bool {
        self.film.is_some()
    }

    /// Adds a frame that lasts `duration` to the GIF, if one is being made.
    pub fn film(&mut self, picture: &mut Canvas, duration: Duration) -> Result<()> {
        match self.film.as_mut().map(|film| film.add(picture, duration)) {
            Some(false) => self
                .film
                .take()
                .map_or(Ok(()), |film| film.finish(picture).map(drop)),
            _ => Ok(()),
        }
    }

    /// Starts or ends a GIF, and says which.
    pub fn toggle_film(&mut self, picture: &mut Canvas) -> Result<String> {
        if let Some(film) = self.film.take() {
            return Ok(format!("saved {}", film.finish(picture)?.display()));
        }
        self.film = Some(Film::new(unused_name("recording", "gif"))?);
        self.started_by_key = true;
        Ok("F7 ends the GIF".into())
    }

    pub fn screenshot(picture: &mut Canvas) -> Result<String> {
        let path = unused_name("screenshot", "png");
        as_shown(picture).save(&path)?;
        Ok(format!("saved {}", path.display()))
    }

    pub fn finish(&mut self, picture: &mut Canvas) -> Result<()> {
        self.spare_assets()?;
        let film = self
            .film
            .take()
            .map(|film| film.finish(picture))
            .transpose();
        let screenshot = self
            .screenshot
            .take()
            .map(|path| as_shown(picture).save(path))
            .transpose();
        screenshot.context("ONFRAME_SCREENSHOT must name a file that can be written")?;
        film.map(drop)
    }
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

/// Without the feature there can be no film.
#[cfg(not(feature = "gif"))]
enum Film {}

#[cfg(not(feature = "gif"))]
impl Film {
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
