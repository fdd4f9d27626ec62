//! Pictures to draw from.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use anyhow::{Context, Result, ensure};

use super::Canvas;
use super::geometry::{Clip, Point, index};
use crate::math::{IntoVec2, MAX_SIDE, Number, Rect, Vec2, vec2};
use crate::raster::{Area, Bitmap, Color, Opacity, SLACK, premultiply, unpremultiply};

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
    shared: Arc<Shared>,
    /// The part wanted, which a reloaded picture may not fill.
    wanted: Area,
    /// What that came to in the given version of the picture.
    view: View,
    version: u32,
}

#[derive(Clone, Copy)]
pub(super) struct View {
    pub region: Area,
    pub opacity: Opacity,
}

/// The pixels, which a reload swaps. The atomics let a draw call skip the lock.
struct Shared {
    bitmap: RwLock<Arc<Bitmap>>,
    address: AtomicUsize,
    version: AtomicU32,
}

impl View {
    fn new(bitmap: &Bitmap, wanted: Area) -> Self {
        let (width, height) = (bitmap.width as u16, bitmap.height as u16);
        let region = Area {
            left: wanted.left.min(width),
            top: wanted.top.min(height),
            right: wanted.right.min(width),
            bottom: wanted.bottom.min(height),
        };
        Self {
            region,
            opacity: bitmap.opacity(region),
        }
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
        let bitmap = Arc::new(Bitmap::new(width, height, pixels));
        let wanted = Area::of_size(MAX_SIDE, MAX_SIDE);
        let view = View::new(&bitmap, wanted);
        let address = AtomicUsize::new(Arc::as_ptr(&bitmap).addr());
        let shared = Shared {
            bitmap: RwLock::new(bitmap),
            address,
            version: AtomicU32::new(0),
        };
        Self {
            shared: Arc::new(shared),
            wanted,
            view,
            version: 0,
        }
    }

    /// The width and height in pixels.
    #[inline]
    pub fn size(&self) -> Vec2 {
        let region = self.view().region;
        vec2(region.width() as f32, region.height() as f32)
    }

    /// The colour of the pixel that holds `pos`, or `None` outside the image.
    pub fn pixel(&self, pos: impl IntoVec2) -> Option<Color> {
        self.color_at(pos.into_vec2())
    }

    fn color_at(&self, pos: Vec2) -> Option<Color> {
        let bitmap = self
            .shared
            .bitmap
            .read()
            .unwrap_or_else(PoisonError::into_inner);
        let (x, y) = index(pos, self.view_in(&bitmap).region)?;
        Some(unpremultiply(bitmap.pixels()[y * bitmap.width + x]))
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
        // The version is read first, so that a reload in between only makes it look stale.
        let version = self.shared.version.load(Ordering::Acquire);
        let view = View::new(&self.bitmap(), wanted);
        Self {
            shared: self.shared.clone(),
            wanted,
            view,
            version,
        }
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

    /// Gives this image, and every clone and region of it, the whole picture behind `other`.
    pub(crate) fn replace(&self, other: &Self) {
        let new = other.bitmap();
        let mut bitmap = self
            .shared
            .bitmap
            .write()
            .unwrap_or_else(PoisonError::into_inner);
        self.shared.version.fetch_add(1, Ordering::SeqCst);
        self.shared
            .address
            .store(Arc::as_ptr(&new).addr(), Ordering::SeqCst);
        *bitmap = new;
    }

    /// No clone or region of this image exists.
    pub(crate) fn is_unique(&self) -> bool {
        Arc::strong_count(&self.shared) == 1
    }

    /// Calls `read(width, rows)` with the premultiplied pixels.
    pub(crate) fn with_rows<R>(&self, read: &mut dyn FnMut(usize, &[&[u32]]) -> R) -> R {
        let bitmap = self.bitmap();
        let region = self.view_in(&bitmap).region;
        let row = |y: u16| {
            &bitmap.pixels()[y as usize * bitmap.width + region.left as usize..][..region.width()]
        };
        read(
            region.width(),
            &(region.top..region.bottom).map(row).collect::<Vec<_>>(),
        )
    }

    fn bitmap(&self) -> Arc<Bitmap> {
        self.shared
            .bitmap
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    #[inline(always)]
    fn is_current(&self) -> bool {
        self.shared.version.load(Ordering::Acquire) == self.version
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
        View::new(&self.bitmap(), self.wanted)
    }

    /// The view of a bitmap that was fetched from this image before the call.
    #[inline(always)]
    fn view_in(&self, bitmap: &Bitmap) -> View {
        if self.is_current() {
            self.view
        } else {
            View::new(bitmap, self.wanted)
        }
    }
}

impl Canvas {
    /// Keeps the image's pixels for the next command, and gives their place in the list. Gives
    /// `None` if another thread has just reloaded them, at a size that no longer holds `region`.
    #[inline(always)]
    pub(super) fn hold(&mut self, image: &Image, region: Area) -> Option<u16> {
        // A reload changes the version before the address, so they are read the other way round.
        let place = self
            .surface
            .list
            .find_bitmap(image.shared.address.load(Ordering::Acquire));
        if place.is_some() && image.is_current() {
            place
        } else {
            self.hold_anew(image, region, place)
        }
    }

    #[cold]
    fn hold_anew(&mut self, image: &Image, region: Area, place: Option<u16>) -> Option<u16> {
        let list = &mut self.surface.list;
        let place = place.unwrap_or_else(|| list.add_bitmap(image.bitmap()));
        let bitmap = &list.bitmaps[place as usize];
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
