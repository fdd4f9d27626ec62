//! Pictures to draw from.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::Canvas;
use super::geometry::{Clip, Point, index};
use crate::math::{IntoVec2, MAX_SIDE, Number, Rect, Vec2, vec2};
use crate::raster::{Area, Bitmap, Color, Opacity, SLACK, premultiply, unpremultiply};
use crate::storage::Reloadable;

/// A picture, or a region of one. Clones and regions share the pixels.
///
/// ```
/// # use onframe::prelude::*;
/// let heart = Image::from_ascii(
///     ".#.#.
///      #####
///      .###.
///      ..#..",
///     &[('#', Color::CRIMSON)],
/// )?;
/// assert_eq!(heart.size(), vec2(5.0, 4.0));
/// assert_eq!(heart.pixel((2, 3)), Some(Color::CRIMSON));
/// # anyhow::Ok(())
/// ```
#[derive(Clone)]
pub struct Image {
    pub(crate) bitmap: Reloadable<Bitmap>,
    /// The part wanted, which a reloaded picture may not fill.
    pub(crate) wanted: Area,
    /// What that came to in the given version of the bitmap, so that a draw call takes no lock.
    view: View,
    address: usize,
    version: u32,
}

#[derive(Clone, Copy)]
pub(super) struct View {
    pub region: Area,
    pub opacity: Opacity,
}

impl View {
    pub fn new(bitmap: &Bitmap, wanted: Area) -> Self {
        let region = bitmap.within(wanted);
        let opacity = bitmap.opacity(region);
        Self { region, opacity }
    }
}

impl Image {
    /// An image from rows of red, green, blue and straight alpha bytes.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let image = Image::from_rgba(2, 1, &[255, 0, 0, 255, 0, 0, 255, 255])?;
    /// assert_eq!(image.pixel((1, 0)), Some(Color::BLUE));
    /// # anyhow::Ok(())
    /// ```
    pub fn from_rgba(width: impl Number, height: impl Number, bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_of_size(width.to_f64(), height.to_f64(), bytes)
    }

    fn from_bytes_of_size(width: f64, height: f64, bytes: &[u8]) -> Result<Self> {
        let (width, height) = Self::check_size(width, height)?;
        let (needed, given) = (width * height * 4, bytes.len());
        ensure!(
            needed == given,
            "a {width}x{height} image needs {needed} RGBA bytes, but got {given}"
        );
        let mut pixels = Self::buffer(width, height);
        let colors = bytes.as_chunks().0.iter();
        pixels.extend(colors.map(|&[r, g, b, a]| premultiply(Color { r, g, b, a })));
        Ok(Self::from_premultiplied(width, height, pixels))
    }

    /// Pixel art from text, one character a pixel, coloured by `palette`.
    ///
    /// A dot or a space is transparent unless the palette says otherwise, and so is the rest of a
    /// short line. Indentation is dropped, as are blank lines before and after the picture, so
    /// start a line with dots, not spaces.
    pub fn from_ascii(art: &str, palette: &[(char, Color)]) -> Result<Self> {
        let rows = || art.trim().lines().map(str::trim);
        let width = rows().map(|row| row.chars().count()).max().unwrap_or(0);
        let (width, height) = Self::check_size(width as f64, rows().count() as f64)?;
        let mut pixels = Self::buffer(width, height);
        for (y, row) in rows().enumerate() {
            for (x, ch) in row.chars().enumerate() {
                let color = (palette
                    .iter()
                    .find(|entry| entry.0 == ch)
                    .map(|entry| entry.1))
                .or(matches!(ch, '.' | ' ').then_some(Color::TRANSPARENT))
                .with_context(|| {
                    format!(
                        "{ch:?} in row {}, column {} of the art is not in the palette",
                        y + 1,
                        x + 1
                    )
                })?;
                pixels.push(premultiply(color));
            }
            pixels.resize((y + 1) * width, 0);
        }
        Ok(Self::from_premultiplied(width, height, pixels))
    }

    /// Refuses a size that no image may have.
    pub(crate) fn check_size(width: f64, height: f64) -> Result<(usize, usize)> {
        let fits = |side: f64| (1.0..=MAX_SIDE as f64).contains(&side) && side.fract() == 0.0;
        ensure!(
            fits(width) && fits(height),
            "an image cannot be {width}x{height}; each side must be a whole number from 1 to {MAX_SIDE}"
        );
        Ok((width as usize, height as usize))
    }

    /// An empty buffer that [`Self::from_premultiplied`] will not have to grow.
    pub(crate) fn buffer(width: usize, height: usize) -> Vec<u32> {
        Vec::with_capacity(width * height + SLACK)
    }

    /// Takes `width * height` premultiplied pixels, of a size that passed [`Self::check_size`].
    pub(crate) fn from_premultiplied(width: usize, height: usize, pixels: Vec<u32>) -> Self {
        Self::of(Reloadable::new(Bitmap::new(width, height, pixels)))
    }

    pub(crate) fn of(bitmap: Reloadable<Bitmap>) -> Self {
        Self::part(bitmap, Area::of_size(MAX_SIDE, MAX_SIDE))
    }

    pub(crate) fn part(bitmap: Reloadable<Bitmap>, wanted: Area) -> Self {
        let (version, pixels) = bitmap.versioned();
        Self {
            bitmap,
            wanted,
            view: View::new(&pixels, wanted),
            address: Arc::as_ptr(&pixels).addr(),
            version,
        }
    }

    /// The width and height in pixels.
    #[inline]
    pub fn size(&self) -> Vec2 {
        let region = match self.is_current() {
            true => self.view.region,
            false => self.reloaded_region(),
        };
        vec2(region.width() as f32, region.height() as f32)
    }

    /// The colour of the pixel that holds `pos`, or `None` outside the image.
    pub fn pixel(&self, pos: impl IntoVec2) -> Option<Color> {
        self.color_at(pos.into_vec2())
    }

    fn color_at(&self, pos: Vec2) -> Option<Color> {
        self.bitmap.with(|bitmap| {
            let (x, y) = index(pos, bitmap.within(self.wanted))?;
            Some(unpremultiply(bitmap.pixels()[y * bitmap.width + x]))
        })
    }

    /// The part of the image inside `rect`, rounded to whole pixels. Nothing is copied.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let sheet = Canvas::new(64, 64).to_image();
    /// assert_eq!(sheet.region(Rect::new((48, 0), (32, 8))).size(), vec2(16.0, 8.0));
    /// ```
    #[must_use]
    pub fn region(&self, rect: Rect) -> Self {
        let clip = Clip::new(self.wanted);
        let corner = |v: Vec2| Point::from(v).snap() + clip.min;
        let wanted = clip
            .cut(corner(rect.min()), corner(rect.max()))
            .unwrap_or_default();
        Self::part(self.bitmap.clone(), wanted)
    }

    /// Cuts a sprite sheet into cells of `width` by `height` pixels, row by row. Cells that would
    /// run over the edge are left out.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let frames = Canvas::new(64, 32).to_image().grid(16, 16);
    /// assert_eq!(frames.len(), 8);
    /// ```
    pub fn grid(&self, width: impl Number, height: impl Number) -> Vec<Self> {
        self.cells(vec2(width.to_f32(), height.to_f32()))
    }

    fn cells(&self, cell: Vec2) -> Vec<Self> {
        if !cell.cmpge(Vec2::ONE).all() {
            return Vec::new();
        }
        let count = ((self.size() + 0.01) / cell).as_ivec2();
        let corner = |index: i32| vec2((index % count.x) as f32, (index / count.x) as f32) * cell;
        (0..count.x * count.y)
            .map(|index| self.region(Rect::new(corner(index), cell)))
            .collect()
    }

    /// A copy in which each pixel's colour, alpha included, has gone through `change`. It is made
    /// afresh whenever this image's file is reloaded, so `change` must own what it uses.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let red = Image::from_ascii("#.", &[('#', Color::RED)])?;
    /// let blue = red.map(|color| Color { r: color.b, b: color.r, ..color });
    /// assert_eq!(blue.pixel((0, 0)), Some(Color::BLUE));
    /// # anyhow::Ok(())
    /// ```
    #[must_use]
    pub fn map(&self, change: impl Fn(Color) -> Color + Send + Sync + 'static) -> Self {
        let wanted = self.wanted;
        Self::of(self.bitmap.derive(move |bitmap| {
            let region = bitmap.within(wanted);
            let mut pixels = Self::buffer(region.width(), region.height());
            for row in bitmap.rows(region) {
                pixels.extend(row.iter().map(|&p| premultiply(change(unpremultiply(p)))));
            }
            Bitmap::new(region.width(), region.height(), pixels)
        }))
    }

    /// Calls `read(width, rows)` with the premultiplied pixels.
    pub(crate) fn with_rows<R>(&self, read: &mut dyn FnMut(usize, &[&[u32]]) -> R) -> R {
        let bitmap = self.bitmap.get();
        let region = bitmap.within(self.wanted);
        read(region.width(), &bitmap.rows(region).collect::<Vec<_>>())
    }

    #[inline(always)]
    fn is_current(&self) -> bool {
        self.bitmap.version() == self.version
    }

    #[inline(always)]
    pub(super) fn view(&self) -> View {
        if self.is_current() {
            self.view
        } else {
            self.reloaded_view()
        }
    }

    #[cold]
    fn reloaded_view(&self) -> View {
        View::new(&self.bitmap.get(), self.wanted)
    }

    #[cold]
    fn reloaded_region(&self) -> Area {
        self.bitmap.get().within(self.wanted)
    }
}

impl Canvas {
    /// Keeps the image's pixels for the next command, and gives their place in the list. Gives
    /// `None` if another thread has just reloaded them, at a size that no longer holds `region`.
    #[inline(always)]
    pub(super) fn hold(&mut self, image: &Image, region: Area) -> Option<u16> {
        // The version is read last: while it is current, no other bitmap can have had the address.
        let place = self.surface.list.find_bitmap(image.address);
        if place.is_some() && image.is_current() {
            place
        } else {
            self.hold_anew(image, region)
        }
    }

    #[cold]
    fn hold_anew(&mut self, image: &Image, region: Area) -> Option<u16> {
        let bitmap = image.bitmap.get();
        let place = self.surface.list.hold(&bitmap);
        (region.right as usize <= bitmap.width && region.bottom as usize <= bitmap.height)
            .then_some(place)
    }
}

/// Images are equal if their pixels are.
impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.with_rows(&mut |_, ours| other.with_rows(&mut |_, theirs| ours == theirs))
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.size().x, self.size().y)
    }
}
