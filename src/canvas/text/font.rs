//! A chain of typefaces that ends in the built-in ones.

use std::fmt;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};

use super::face::Face;
use super::program::TextSetting;
use super::{dots, sheet, smooth};
use crate::canvas::Image;
use crate::math::{IntoVec2, Vec2};
use crate::storage::{Current, Reloadable};

/// A typeface for [`TextStyle::font`](super::TextStyle::font). It is cheap to clone.
///
/// Three are built in: the smooth [`Font::default`], [`Font::pixel`] and [`Font::tiny`]. Others
/// come from [`Font::from_grid`] and [`Font::load`].
///
/// ```
/// # use onframe::prelude::*;
/// let tiny = Font::tiny();
/// assert_eq!(TextStyle::default().font(&tiny).measure("Score"), vec2(20.0, 6.0));
/// ```
#[derive(Clone)]
pub struct Font {
    /// Never empty.
    pub(crate) links: Arc<[Link]>,
}

#[derive(Clone)]
pub(crate) enum Link {
    Smooth,
    Pixel,
    Tiny,
    /// With what it was made from, which a state that is saved must hold.
    Own(
        Current<Face>,
        #[cfg_attr(not(feature = "save"), expect(dead_code))] Recipe,
    ),
}

#[derive(Clone)]
#[cfg_attr(not(all(feature = "save", feature = "ttf")), expect(dead_code))]
pub(crate) enum Recipe {
    /// The face's handle knows which.
    File,
    Bytes(Arc<Vec<u8>>),
    Grid(Image, Vec2, String),
}

impl Link {
    pub fn own(face: Reloadable<Face>, recipe: Recipe) -> Self {
        Self::Own(Current::new(face), recipe)
    }

    #[inline]
    fn face(&self) -> &Face {
        match self {
            Self::Smooth => &smooth::SMOOTH,
            Self::Pixel => &dots::PIXEL,
            Self::Tiny => &dots::TINY,
            Self::Own(face, _) => face,
        }
    }
}

impl Default for Font {
    /// The smooth, proportional font, with digits of equal width. It is a subset of Inter.
    fn default() -> Self {
        Self::of(Link::Smooth)
    }
}

impl Font {
    /// A font of 6 by 13 pixels, which is what `pixel_art` draws with unless given another.
    pub fn pixel() -> Self {
        Self::of(Link::Pixel)
    }

    /// A font of 4 by 6 pixels, for very small canvases.
    pub fn tiny() -> Self {
        Self::of(Link::Tiny)
    }

    /// A font from a sprite sheet whose cells show `characters`, row by row.
    ///
    /// A line break in `characters` goes on to the next row. The text's colour tints the cells, so
    /// white keeps their own. A sheet with letters of one case serves for both.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let sheet = Image::from_ascii(
    ///     "#.#.###.
    ///      ###..#..
    ///      #.#.###.",
    ///     &[('#', Color::WHITE)],
    /// )?;
    /// let font = Font::from_grid(&sheet, (4, 3), "HI")?;
    /// assert_eq!(TextStyle::default().font(&font).measure("Hi hi"), vec2(20.0, 3.0));
    /// # anyhow::Ok(())
    /// ```
    pub fn from_grid(sheet: &Image, cell: impl IntoVec2, characters: &str) -> Result<Self> {
        let (size, cell) = (sheet.size(), cell.into_vec2());
        let face = sheet::grid(sheet, cell, characters).with_context(|| {
            format!(
                "cannot make a font of {}x{} cells from a {}x{} sheet",
                cell.x, cell.y, size.x, size.y
            )
        })?;
        let recipe = Recipe::Grid(sheet.clone(), cell, characters.into());
        Ok(Self::of(Link::own(Reloadable::new(face), recipe)))
    }

    /// This font, with `other` for the characters that it lacks.
    ///
    /// ```no_run
    /// # use onframe::prelude::*;
    /// let font = Font::default().fallback(&Font::load("chinese.otf")?);
    /// # anyhow::Ok(())
    /// ```
    #[must_use]
    pub fn fallback(&self, other: &Font) -> Self {
        let links = self.links.iter().chain(&*other.links).cloned().collect();
        Self { links }
    }

    /// The pixel font or the smooth one, for a style that has no font to borrow.
    pub(crate) fn built_in(pixel: bool) -> &'static Self {
        static FONTS: LazyLock<[Font; 2]> = LazyLock::new(|| [Font::default(), Font::pixel()]);
        &FONTS[usize::from(pixel)]
    }

    pub(crate) fn of(link: Link) -> Self {
        let links = Arc::new([link]);
        Self { links }
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Font").finish_non_exhaustive()
    }
}

/// The faces that a text tries in turn: its font's, then two built-in ones.
#[derive(Clone, Copy)]
pub(super) struct Chain<'a> {
    pub first: &'a Face,
    own: &'a [Link],
    built_in: &'static [Link; 2],
}

impl<'a> Chain<'a> {
    pub fn new(font: Option<&'a Font>, mut pixel_art: bool) -> Self {
        static SMOOTH_FIRST: [Link; 2] = [Link::Smooth, Link::Pixel];
        static PIXEL_FIRST: [Link; 2] = [Link::Pixel, Link::Smooth];
        let mut own = font.map_or(&[][..], |font| &font.links);
        if TextSetting::OldReplay.get() {
            pixel_art = true;
            if let [Link::Smooth, rest @ ..] = own {
                own = rest;
            }
        }
        let blocky = pixel_art || own.first().is_some_and(|link| link.face().metrics.blocky);
        let built_in = if blocky { &PIXEL_FIRST } else { &SMOOTH_FIRST };
        Self {
            first: own.first().unwrap_or(&built_in[0]).face(),
            own,
            built_in,
        }
    }

    pub fn face(&self, place: u16) -> &'a Face {
        match usize::from(place).checked_sub(self.own.len()) {
            Some(index) => self.built_in[index].face(),
            None => self.own[usize::from(place)].face(),
        }
    }

    /// The place of the first built-in face.
    pub fn built_in(&self) -> u16 {
        self.own.len() as u16
    }

    /// The place of the first face that has the character, and its glyph and advance there.
    #[inline(always)]
    pub fn find(&self, ch: char) -> Option<(u16, (u16, f32))> {
        match self.first.find(ch) {
            Some(found) => Some((0, found)),
            None => (1..self.built_in() + 2).find_map(|n| Some((n, self.face(n).find(ch)?))),
        }
    }
}
