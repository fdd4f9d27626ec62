//! Loading assets again when their files change.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::files::{Files, stamp};
use crate::storage::{Reloadable, WeakReloadable, push_pruning};

/// Reads a value from its file. It is given the version that it replaces, to share parts with.
type Read<T> = fn(&mut Files, &Path, Option<&T>) -> Result<Arc<T>>;

trait Watched: Any + Send {
    /// The files that it was last read from, or `None` once the program has dropped it.
    fn files(&self) -> Option<&Files>;

    /// Reloads it if a file has changed, and gives whether it did. A run of failures is one `Err`.
    fn poll(&mut self) -> Result<bool>;
}

struct Watch<T> {
    asset: WeakReloadable<T>,
    read: Read<T>,
    path: PathBuf,
    files: Files,
    failing: bool,
}

/// Assets are loaded before there is an app to own this list. It keeps none of them alive.
static WATCHED: Mutex<Vec<Box<dyn Watched>>> = Mutex::new(Vec::new());

fn watched() -> MutexGuard<'static, Vec<Box<dyn Watched>>> {
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Reads a value, which from then on follows every file that `read` opened.
pub(super) fn load<T: Send + Sync + 'static>(
    mut files: Files,
    path: &Path,
    read: Read<T>,
) -> Result<Reloadable<T>> {
    let held = |watch: &dyn Any| {
        let watch = watch.downcast_ref::<Watch<T>>()?;
        (watch.files.origin == files.origin).then(|| watch.asset.upgrade())?
    };
    if files.may_share
        && let Some(asset) = watched().iter().find_map(|watch| held(&**watch))
    {
        return Ok(asset);
    }
    let value = read(&mut files, path, None)?;
    let asset = Reloadable::with_origin(value, Some(files.origin.clone()));
    let watch = Box::new(Watch {
        asset: asset.downgrade(),
        read,
        path: path.to_owned(),
        files,
        failing: false,
    });
    push_pruning(&mut watched(), watch, |other| other.files().is_some());
    Ok(asset)
}

/// Loads again every asset whose files have changed, and gives whether there was one. One that
/// fails stays as it was, with a notice.
pub(crate) fn reload_changed() -> bool {
    // The lock is not held while a program's own code remakes what it derived from an asset.
    let mut all = std::mem::take(&mut *watched());
    all.retain(|watch| watch.files().is_some());
    let mut changed = false;
    for watch in &mut all {
        match watch.poll() {
            Ok(reloaded) => changed |= reloaded,
            Err(error) => eprintln!("onframe: {error:#}; keeping the last good version"),
        }
    }
    watched().append(&mut all);
    changed
}

impl<T: Send + Sync + 'static> Watched for Watch<T> {
    fn files(&self) -> Option<&Files> {
        self.asset.upgrade().map(|_| &self.files)
    }

    fn poll(&mut self) -> Result<bool> {
        let changed = (self.files.seen.iter()).any(|(path, last)| stamp(path) != *last);
        let Some(asset) = self.asset.upgrade().filter(|_| changed) else {
            return Ok(false);
        };
        // A failed load stops at the file that is at fault, so that one is watched too.
        self.files.seen.clear();
        let outcome = (self.read)(&mut self.files, &self.path, Some(&asset.get()));
        let was_failing = std::mem::replace(&mut self.failing, outcome.is_err());
        match outcome {
            Ok(value) => asset.replace(value),
            Err(error) if !was_failing => return Err(error),
            Err(_) => {}
        }
        Ok(!self.failing)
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
            let is_ours = |files: &Files| files.origin.path.starts_with(&self.0);
            let ours = all.iter_mut().filter(|w| w.files().is_some_and(is_ours));
            ours.filter_map(|w| Some(format!("{:#}", w.poll().err()?)))
                .collect()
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
    fn an_image_knows_its_file_and_is_freed_when_it_is_dropped_or_reloaded() {
        let folder = Folder::new("image-leak");
        let path = folder.write("a.png", folder.png(1, Color::RED));
        let image = Image::load(&path).unwrap();
        assert_eq!(image.bitmap.origin().unwrap().path, path);
        let first = Arc::downgrade(&image.bitmap.get());
        folder.write("a.png", folder.png(1, Color::BLUE));
        assert!(folder.notices().is_empty());
        let second = Arc::downgrade(&image.bitmap.get());
        drop(image);
        assert_eq!([first.strong_count(), second.strong_count()], [0, 0]);

        (0..1000).for_each(|_| drop(Image::load(&path).unwrap()));
        assert!(watched().len() < 100);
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
        assert!(Arc::ptr_eq(&first.bitmap.get(), &same.bitmap.get()));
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
