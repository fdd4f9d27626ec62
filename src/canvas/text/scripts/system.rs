//! Glyphs from the fonts that are installed. They are first listed when a character is missing.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use fontdb::{Database, FaceInfo, ID, Stretch, Style};
use read_fonts::{FontRef, TableProvider};

use super::truetype::TrueType;
use crate::canvas::text::face::{Glyphs, Shaper};
use crate::canvas::text::missing::{EM, Run, is_invisible};
use crate::canvas::text::shape::{Fit, Pen, Shape};
use crate::math::{Affine2, vec2};

const SPACE: f32 = 0.28 * EM;
/// Parts of the names of plain fonts that go well with the default one, best first.
const PREFERRED: [&str; 9] = [
    "NotoSansCJKsc",
    "NotoSans",
    "SegoeUI",
    "YaHei",
    "PingFang",
    "HiraginoSans",
    "Sans",
    "UI",
    "Arial",
];
const MAX_NOT_FOUND: usize = 4096;

static INSTALLED: LazyLock<Mutex<Installed>> = LazyLock::new(|| Mutex::new(Installed::list()));

struct Installed {
    database: Database,
    /// Best first.
    ranked: Vec<ID>,
    open: Vec<Arc<TrueType>>,
    /// Words that no font has, since finding that out opens every file.
    not_found: HashSet<String>,
}

/// The run's glyphs, or `None` if a word of it is in no one font.
pub(in crate::canvas::text) fn from_system(run: &Run, fit: Option<Fit>) -> Option<Shape> {
    let mut installed = INSTALLED.lock().unwrap_or_else(PoisonError::into_inner);
    let (mut glyphs, mut width) = (Vec::new(), -SPACE);
    for word in run.text.split(' ') {
        width += SPACE;
        if word.is_empty() {
            continue;
        }
        let font = installed.font_for(word)?;
        let unit = EM / font.em();
        font.shape_word(word, run.right_to_left, &mut |shaped| {
            for glyph in shaped {
                let before = width;
                width += glyph.advance * unit;
                let x = if run.right_to_left { -width } else { before };
                glyphs.push((font.clone(), glyph.id, vec2(x, 0.0) + glyph.offset * unit));
            }
        });
    }
    let (stretch, shift) = run.fit(width);
    let start = shift
        + if run.right_to_left {
            width * stretch
        } else {
            0.0
        };
    let mut pen = Pen::new();
    for (font, id, origin) in glyphs {
        pen.place = Affine2::from_scale_angle_translation(
            vec2(stretch, -1.0) * EM / font.em(),
            0.0,
            vec2(start + origin.x * stretch, origin.y),
        );
        font.trace(id, &mut pen);
    }
    Some(pen.finish(fit))
}

impl Installed {
    fn list() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        // Apple's last resort has a placeholder for every character.
        let is_real = |face: &&FaceInfo| !face.post_script_name.contains("LastResort");
        let mut faces: Vec<_> = database.faces().filter(is_real).collect();
        faces.sort_by_cached_key(|face| {
            let name = &face.post_script_name;
            let odd = face.style != Style::Normal || face.stretch != Stretch::Normal;
            let preference = PREFERRED
                .iter()
                .take_while(|part| !name.contains(*part))
                .count();
            (
                odd,
                face.weight.0.abs_diff(400) > 100,
                face.monospaced,
                preference,
                face.weight.0.abs_diff(400),
                name.clone(),
            )
        });
        Self {
            ranked: faces.iter().map(|face| face.id).collect(),
            database,
            open: Vec::new(),
            not_found: HashSet::new(),
        }
    }

    fn font_for(&mut self, word: &str) -> Option<Arc<TrueType>> {
        let needed = || word.chars().filter(|&ch| !is_invisible(ch));
        // A colour font may have an outline for none of its characters.
        let draws = |font: &TrueType| {
            let mut pen = Pen::new();
            let mut ids = needed().map(|ch| font.find(ch));
            ids.all(|found| found.inspect(|&(id, _)| font.trace(id, &mut pen)).is_some())
                && pen.bounds().is_some()
        };
        if let Some(font) = self.open.iter().find(|font| draws(font)) {
            return Some(font.clone());
        }
        if self.not_found.contains(word) {
            return None;
        }
        let try_file = |bytes: &[u8], index| {
            let map = FontRef::from_index(bytes, index).ok()?.cmap().ok()?;
            let has = |ch| map.map_codepoint(ch).is_some_and(|id| id.to_u32() != 0);
            let font = needed()
                .all(has)
                .then(|| TrueType::new(bytes.to_vec().into(), index));
            font?.ok().filter(draws).map(Arc::new)
        };
        let found =
            (self.ranked.iter()).find_map(|&id| self.database.with_face_data(id, try_file)?);
        if self.not_found.len() == MAX_NOT_FOUND {
            self.not_found.clear();
        }
        match &found {
            Some(font) => self.open.push(font.clone()),
            None => _ = self.not_found.insert(word.into()),
        }
        found
    }
}
