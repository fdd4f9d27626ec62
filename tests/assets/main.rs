//! Text, files, animations and maps, through the public interface.

mod animation;
#[cfg(feature = "aseprite")]
mod aseprite;
mod files;
#[cfg(feature = "ttf")]
mod fonts;
mod images;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(feature = "tiled")]
mod map_drawing;
#[cfg(feature = "tiled")]
mod map_files;
mod movement;
#[cfg(feature = "tiled")]
mod platformer;
mod search;
#[cfg(feature = "tiled")]
mod slopes;
#[cfg(all(feature = "save", feature = "tiled"))]
mod stored;
mod text;

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use onframe::prelude::*;

/// An empty folder of this test's own.
struct Folder(PathBuf);

impl Folder {
    fn new() -> Self {
        let test = std::thread::current().name().unwrap().replace("::", "-");
        let name = format!("{test}-{}", std::process::id());
        Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name))
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

const PALETTE: [(char, Color); 6] = [
    ('.', Color::TRANSPARENT),
    ('#', Color::WHITE),
    ('r', Color::RED),
    ('g', Color::LIME),
    ('b', Color::BLUE),
    ('m', Color::MAGENTA),
];

fn rgba(rows: &[&str]) -> Vec<u8> {
    let color = |ch| PALETTE.iter().find(|&&(key, _)| key == ch).unwrap().1;
    let colors = rows.iter().flat_map(|row| row.chars()).map(color);
    colors.flat_map(|c| [c.r, c.g, c.b, c.a]).collect()
}

fn image(rows: &[&str]) -> Image {
    Image::from_rgba(rows[0].len() as u32, rows.len() as u32, &rgba(rows)).unwrap()
}

fn png(rows: &[&str]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, rows[0].len() as u32, rows.len() as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&rgba(rows)).unwrap();
    writer.finish().unwrap();
    bytes
}

/// The picture in the letters of `PALETTE`, with `?` for other colours.
fn art(image: &Image) -> Vec<String> {
    let size = image.size().as_ivec2();
    let letter = |color| {
        PALETTE
            .iter()
            .find(|p| Some(p.1) == color)
            .map_or('?', |p| p.0)
    };
    let row = |y| (0..size.x).map(|x| letter(image.pixel((x, y)))).collect();
    (0..size.y).map(row).collect()
}

fn drawn(width: u32, height: u32, draw: impl FnOnce(&mut Canvas)) -> Image {
    let mut canvas = Canvas::new(width, height);
    draw(&mut canvas);
    canvas.to_image()
}

#[track_caller]
fn assert_fails<T: Debug>(result: Result<T>, words: &[&str]) {
    let message = format!("{:#}", result.unwrap_err());
    for word in words {
        assert!(message.contains(word), "{word:?} is not in: {message}");
    }
}

/// Seeded whole numbers below a limit.
fn dice(seed: u64) -> impl FnMut(usize) -> usize {
    use rand_pcg::rand_core::Rng;
    let mut rng = rand_pcg::Pcg32::new(seed, 0);
    move |limit| rng.next_u32() as usize % limit
}

/// Copies of `file`, each with a few bytes changed.
fn damaged(file: &[u8], copies: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut roll = dice(7);
    (0..copies).map(move |_| {
        let mut copy = file.to_vec();
        for _ in 0..=roll(3) {
            copy[roll(file.len())] = [0, 1, b'9', 255, roll(256) as u8][roll(5)];
        }
        copy
    })
}
