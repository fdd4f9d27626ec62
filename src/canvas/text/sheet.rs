//! Fonts whose glyphs are parts of images.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};

use super::face::{Face, Glyphs, Metrics};
use super::shape::{Fit, MAX_STAMP, Shape};
use crate::canvas::{Canvas, Image, Sprite};
use crate::math::{Rect, Vec2, vec2};

/// Glyphs are numbered by a `u16`.
const MAX_LETTERS: usize = 65_535;

#[derive(Default)]
pub(crate) struct Sheet {
    pub letters: BTreeMap<char, Letter>,
    pub kerning: HashMap<(char, char), f32>,
}

pub(crate) struct Letter {
    pub image: Image,
    /// The image's top left corner from where the letter starts on the baseline.
    pub corner: Vec2,
    pub advance: f32,
}

struct SheetGlyphs {
    letters: Vec<(char, Letter)>,
    kerning: HashMap<(char, char), f32>,
    smooth: bool,
}

impl Sheet {
    /// A face whose natural size is `size`, and whose lines are `height` apart.
    pub fn into_face(self, size: f32, height: f32, baseline: f32) -> Result<Face> {
        let count = self.letters.len();
        ensure!(count > 0, "it has no characters");
        ensure!(
            count <= MAX_LETTERS,
            "it has {count} characters, and the limit is {MAX_LETTERS}"
        );
        let is_hard = |letter: &Letter| letter.image.view().opacity.is_cut_out();
        let blocky = self.letters.values().all(is_hard);
        let metrics = Metrics {
            em: size,
            height,
            baseline,
            bitmap: true,
            blocky,
        };
        let glyphs = SheetGlyphs {
            letters: self.letters.into_iter().collect(),
            kerning: self.kerning,
            smooth: !blocky,
        };
        Ok(Face::new(metrics, glyphs))
    }
}

/// The face of [`Font::from_grid`](super::Font::from_grid).
pub(super) fn grid(image: &Image, cell: Vec2, characters: &str) -> Result<Face> {
    ensure!(
        cell.cmpge(Vec2::ONE).all() && cell == cell.round(),
        "each side of a cell must be a whole number of pixels, and at least 1"
    );
    let [columns, rows] = (image.size() / cell).to_array().map(|n| n as usize);
    ensure!(columns * rows > 0, "a cell is larger than the sheet");
    // Most sheets leave an eighth of each cell below the letters.
    let baseline = cell.y - (cell.y / 8.0).floor();
    let letter = |image| Letter {
        image,
        corner: vec2(0.0, -baseline),
        advance: cell.x,
    };

    let (mut sheet, mut index) = (Sheet::default(), 0_usize);
    for line in characters.lines() {
        for ch in line.chars() {
            ensure!(
                index < columns * rows,
                "it has {rows} rows of {columns} cells, which end before {ch:?}"
            );
            let corner = vec2((index % columns) as f32, (index / columns) as f32) * cell;
            // The first wins, so that any character can pad the cells that are not wanted.
            (sheet.letters.entry(ch))
                .or_insert_with(|| letter(image.region(Rect::new(corner, cell))));
            index += 1;
        }
        index = (index + usize::from(line.is_empty())).next_multiple_of(columns);
    }
    ensure!(index > 0, "the list of characters is empty");
    (sheet.letters.entry(' ')).or_insert_with(|| letter(image.region(Rect::default())));
    sheet.into_face(cell.y, cell.y, baseline)
}

impl Glyphs for SheetGlyphs {
    fn find(&self, ch: char) -> Option<(u16, f32)> {
        let exact = |ch| self.letters.binary_search_by_key(&ch, |l| l.0).ok();
        let other_case = || {
            let (upper, lower) = (ch.to_uppercase(), ch.to_lowercase());
            // "ß" has no single capital.
            let upper = upper.clone().filter(|_| upper.len() == 1);
            upper.chain(lower).find_map(exact)
        };
        let index = exact(ch).or_else(other_case)?;
        Some((index as u16, self.letters[index].1.advance))
    }

    fn shape(&self, id: u16, fit: Option<Fit>) -> Shape {
        let letter = self.letters.get(usize::from(id));
        let Some((_, Letter { image, corner, .. })) = letter else {
            return Shape::Blank;
        };
        if image.size().min_element() == 0.0 {
            return Shape::Blank;
        }
        let Some(fit) = fit.filter(|fit| (image.size() * fit.scale).cmple(MAX_STAMP).all()) else {
            return Shape::Picture(image.clone(), *corner, self.smooth);
        };
        let [min, max] = [*corner, corner + image.size()].map(|p| (p * fit.scale + 0.5).floor());
        let mut canvas = Canvas::new(max.x - min.x, max.y - min.y);
        let smooth = !fit.crisp && (self.smooth || fit.scale < 1.0);
        let sprite = Sprite::new(image).size(canvas.size()).smooth(smooth);
        canvas.draw(sprite, (0, 0));
        Shape::Stamp(canvas.to_image(), min)
    }

    fn kerning(&self, left: u16, right: u16) -> f32 {
        let [left, right] = [left, right].map(|id| self.letters[usize::from(id)].0);
        self.kerning.get(&(left, right)).copied().unwrap_or(0.0)
    }

    fn version(&self) -> u32 {
        self.letters[0].1.image.bitmap.version()
    }
}
