//! Loading assets again when their files change.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::files::{Files, stamp};

/// A loaded asset that can take new contents.
pub trait Reload: Send {
    /// Whether the program still has the asset.
    fn is_in_use(&self) -> bool;

    fn reload(&mut self, files: &mut Files, path: &Path) -> Result<()>;
}

struct Watched {
    asset: Box<dyn Reload>,
    path: PathBuf,
    files: Files,
    failing: bool,
}

/// Assets are loaded before there is an app to own this list.
static WATCHED: Mutex<Vec<Watched>> = Mutex::new(Vec::new());

static RELOADS: AtomicU32 = AtomicU32::new(0);

/// Changes whenever an asset may have, for those who keep pictures made from assets.
pub(crate) fn reloads() -> u32 {
    RELOADS.load(Relaxed)
}

fn watched() -> MutexGuard<'static, Vec<Watched>> {
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn watch(asset: Box<dyn Reload>, path: PathBuf, files: Files) {
    let mut all = watched();
    // The list keeps assets alive, so each load looks for dropped ones: at the latest thousand,
    // which frees the last level's, and at all before the list grows, which stays linear.
    let full = all.len() == all.capacity();
    let from = if full {
        0
    } else {
        all.len().saturating_sub(1000)
    };
    let dropped = all.extract_if(from.., |watched| !watched.asset.is_in_use());
    dropped.for_each(drop);
    if full {
        let kept = all.len();
        all.reserve(kept);
    }
    all.push(Watched {
        asset,
        path,
        files,
        failing: false,
    });
}

/// Loads again every asset whose files have changed. One that fails stays as it was, with a notice.
pub(crate) fn reload_changed() {
    let mut all = watched();
    all.retain(|watched| watched.asset.is_in_use());
    for notice in all.iter_mut().filter_map(Watched::poll) {
        eprintln!("onframe: {notice}");
    }
}

impl Watched {
    fn poll(&mut self) -> Option<String> {
        let mut changed = false;
        for (path, last) in &mut self.files.seen {
            let now = stamp(path);
            changed |= std::mem::replace(last, now) != now;
        }
        if !changed {
            return None;
        }
        let mut files = Files::new(self.files.source.clone());
        let outcome = self.asset.reload(&mut files, &self.path);
        RELOADS.fetch_add(1, Relaxed);
        // A failed load has stopped at the file that is at fault, so that one is watched too.
        self.files = files;
        let was_failing = std::mem::replace(&mut self.failing, outcome.is_err());
        let error = outcome.err().filter(|_| !was_failing)?;
        Some(format!("{error:#}; keeping the last good version"))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::canvas::{Canvas, Image};
    use crate::raster::Color;

    /// A folder for one test.
    struct Folder(PathBuf);

    impl Folder {
        fn new(test: &str) -> Self {
            let path = std::env::temp_dir().join(format!("onframe-{test}-{}", std::process::id()));
            fs::create_dir_all(&path).unwrap();
            Self(path)
        }

        /// Saves with a new time, since two saves may fall within one tick of the file system.
        fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
            let path = self.0.join(name);
            let before = stamp(&path);
            fs::write(&path, bytes).unwrap();
            if let Some((time, _)) = before {
                let file = fs::File::options().write(true).open(&path).unwrap();
                file.set_modified(time + std::time::Duration::from_secs(2))
                    .unwrap();
            }
            path
        }

        fn png(&self, width: u32, color: Color) -> Vec<u8> {
            let mut canvas = Canvas::new(width, 1);
            canvas.clear(color);
            canvas.save(self.0.join("scratch.png")).unwrap();
            fs::read(self.0.join("scratch.png")).unwrap()
        }

        /// Polls this folder's assets alone, as other tests have theirs in the list.
        fn notices(&self) -> Vec<String> {
            let mut all = watched();
            let ours = all.iter_mut().filter(|w| w.path.starts_with(&self.0));
            ours.filter_map(Watched::poll).collect()
        }
    }

    impl Drop for Folder {
        fn drop(&mut self) {
            let _ = fs::remove_dir_all(&self.0);
        }
    }

    #[test]
    fn a_half_written_image_is_reported_once_and_the_whole_one_reaches_every_region() {
        let folder = Folder::new("image-reload");
        let path = folder.write("a.png", folder.png(2, Color::RED));
        let right = Image::load(&path).unwrap().grid(1, 1).remove(1);
        let blue = folder.png(3, Color::BLUE);

        folder.write("a.png", &blue[..20]);
        assert!(matches!(&folder.notices()[..], [notice] if notice.contains("a.png")));
        folder.write("a.png", &blue[..45]);
        assert!(folder.notices().is_empty());
        fs::remove_file(&path).unwrap();
        assert!(folder.notices().is_empty());
        assert_eq!(right.pixel((0, 0)), Some(Color::RED));

        folder.write("a.png", &blue);
        assert!(folder.notices().is_empty());
        assert_eq!(right.pixel((0, 0)), Some(Color::BLUE));
    }

    #[test]
    fn a_map_made_in_code_shows_its_reloaded_images() {
        let folder = Folder::new("legend-reload");
        let tile = Image::load(folder.write("a.png", folder.png(64, Color::RED))).unwrap();
        let map = crate::Tilemap::from_ascii(&["##"; 128], &[('#', &tile)]).unwrap();
        let mut canvas = Canvas::new(1, 1);
        (0..3).for_each(|_| map.draw(&mut canvas));
        folder.write("a.png", folder.png(64, Color::BLUE));
        assert!(folder.notices().is_empty());
        map.draw(&mut canvas);
        assert_eq!(canvas.pixel((0, 0)), Some(Color::BLUE));
    }

    #[test]
    fn loading_an_image_every_frame_does_not_pile_up_copies() {
        let folder = Folder::new("image-leak");
        let path = folder.write("a.png", folder.png(1, Color::RED));
        (0..200).for_each(|_| drop(Image::load(&path).unwrap()));
        assert!(watched().iter().filter(|w| w.path == path).count() <= 1);
    }

    #[test]
    fn the_images_of_a_dropped_level_are_freed_by_the_next_load() {
        let folder = Folder::new("level-leak");
        let path = folder.write("a.png", folder.png(1, Color::RED));
        drop([(); 100].map(|()| Image::load(&path).unwrap()));
        let _next = Image::load(&path).unwrap();
        assert_eq!(watched().iter().filter(|w| w.path == path).count(), 1);
    }

    #[test]
    #[cfg(feature = "tiled")]
    fn a_reloaded_map_shares_its_unchanged_images_with_the_earlier_versions() {
        let folder = Folder::new("map-leak");
        let level = |trans: &str| {
            let tile = "tilewidth='1' tileheight='1'";
            format!(
                "<map width='1' height='1' {tile}><tileset firstgid='1' {tile}>
                <image source='a.png' trans='{trans}'/></tileset></map>"
            )
        };
        folder.write("a.png", folder.png(1, Color::RED));
        let map = crate::Tilemap::load(folder.write("a.tmx", level(""))).unwrap();
        let after_saving = |trans| {
            folder.write("a.tmx", level(trans));
            assert!(folder.notices().is_empty());
            map.tile_image(crate::Tile::new(1)).unwrap()
        };
        let [first, same, keyed] = ["", "", "ff0000"].map(after_saving);
        first.replace(&Image::from_rgba(1, 1, &[255; 4]).unwrap());
        assert_eq!(same.pixel((0, 0)), Some(Color::WHITE));
        assert_eq!(keyed.pixel((0, 0)), Some(Color::TRANSPARENT));
    }

    #[test]
    #[cfg(feature = "tiled")]
    fn a_map_follows_its_own_file_and_those_that_it_names() {
        use crate::kit::Tilemap;

        let folder = Folder::new("map-reload");
        let level = |image: &str, cells: &str| {
            let (tile, size) = ("tilewidth='1' tileheight='1'", "width='2' height='1'");
            format!(
                "<map {size} {tile}><tileset firstgid='1' {tile}><image source='{image}'/></tileset>
                <layer name='a' {size}><data encoding='csv'>{cells}</data></layer></map>"
            )
        };
        let colors = |map: &Tilemap| {
            let mut canvas = Canvas::new(2, 1);
            map.draw(&mut canvas);
            [0, 1].map(|x| canvas.pixel((x, 0)).unwrap())
        };
        folder.write("a.png", folder.png(1, Color::RED));
        let mut map = Tilemap::load(folder.write("a.tmx", level("a.png", "1,0"))).unwrap();
        map.set_tile("a", (0, 0), None).unwrap();

        folder.write("a.tmx", level("b.png", "0,1"));
        assert!(folder.notices()[0].contains("b.png"));
        for color in [Color::BLUE, Color::LIME] {
            folder.write("b.png", folder.png(1, color));
            assert!(folder.notices().is_empty());
            assert_eq!(colors(&map), [Color::TRANSPARENT, color]);
        }
    }

    #[test]
    #[cfg(feature = "audio")]
    fn a_changed_sound_replaces_the_loaded_one() {
        use crate::audio::Sound;

        let wav = |sample: u8| {
            let format = b"fmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0";
            [
                b"RIFF\x28\0\0\0WAVE",
                &format[..],
                b"data\x04\0\0\0",
                &[sample; 4],
            ]
            .concat()
        };
        let folder = Folder::new("sound-reload");
        let sound = Sound::load(folder.write("a.wav", wav(1))).unwrap();
        folder.write("a.wav", wav(2));
        assert!(folder.notices().is_empty());
        assert!(sound == Sound::from_bytes(&wav(2)).unwrap());
    }
}
