//! Compares a frame with a stored picture.

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use crate::canvas::{Canvas, Image};
use crate::raster::Color;

const UPDATE: &str = "ONFRAME_UPDATE_SNAPSHOTS";

pub(super) fn check(canvas: &mut Canvas, name: &str) -> Result<()> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let update = env::var_os(UPDATE).is_some_and(|value| !value.is_empty() && value != "0");
    check_in(
        &package.join("tests").join("snapshots"),
        canvas,
        name,
        update,
    )
}

fn check_in(folder: &Path, canvas: &mut Canvas, name: &str, update: bool) -> Result<()> {
    let plain = Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    ensure!(
        plain && !name.is_empty(),
        "{name:?} cannot name a snapshot; use a name such as \"title\""
    );
    let canvas = &mut crate::tools::as_shown(canvas);
    let [stored, actual, diff] =
        ["png", "actual.png", "diff.png"].map(|end| folder.join(format!("{name}.{end}")));
    for stale in [&actual, &diff] {
        // Most often there is none.
        let _ = fs::remove_file(stale);
    }

    let found = stored
        .exists()
        .then(|| Image::from_bytes(&fs::read(&stored)?));
    let mismatch = match found {
        Some(Ok(expected)) => match difference(&expected, canvas) {
            None => return Ok(()),
            Some(mismatch) => Some(mismatch),
        },
        Some(Err(error)) if !update => {
            return Err(error).with_context(|| format!("cannot read {}", stored.display()));
        }
        _ => None,
    };
    let folder = stored.parent().unwrap_or(folder);
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    if update {
        return canvas.save(&stored);
    }
    canvas.save(&actual)?;
    let (stored, actual) = (stored.display(), actual.display());
    let Some((what, mut picture)) = mismatch else {
        bail!("there is no snapshot {stored}; look at {actual}, and set {UPDATE}=1 to store it");
    };
    picture.save(&diff)?;
    bail!(
        "{what} {stored}; see {actual} and {}, and set {UPDATE}=1 if the change is right",
        diff.display()
    )
}

/// What differs, in words and as red on a dimmed picture.
fn difference(expected: &Image, canvas: &mut Canvas) -> Option<(String, Canvas)> {
    let size = expected.size().max(canvas.size());
    let actual = canvas.to_image();
    let mut picture = Canvas::new(size.x, size.y);
    let (mut count, mut first) = (0, None);
    for pos in (0..size.y as u32).flat_map(|y| (0..size.x as u32).map(move |x| (x, y))) {
        let color = match (expected.pixel(pos), actual.pixel(pos)) {
            (Some(was), Some(is)) if was == is => Color::BLACK.lerp(is.with_alpha(1.0), 0.3),
            _ => {
                count += 1;
                first.get_or_insert(pos);
                Color::RED
            }
        };
        picture.set_pixel(pos, color);
    }
    let what = if expected.size() == actual.size() {
        format!("{count} pixels, the first at {:?}, differ from", first?)
    } else {
        format!(
            "the frame's size is {}, not {} as in",
            actual.size(),
            expected.size()
        )
    };
    Some((what, picture))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snapshot_fails_when_missing_passes_once_stored_and_shows_what_changed() -> Result<()> {
        let folder = env::temp_dir().join(format!("onframe-snapshots-{}", std::process::id()));
        let mut canvas = Canvas::new(8, 4);
        canvas.fill_circle((4, 2), 3, Color::GOLD.with_alpha(0.4));

        let missing = check_in(&folder, &mut canvas, "a", false)
            .unwrap_err()
            .to_string();
        assert!(
            missing.contains(UPDATE) && !folder.join("a.png").exists(),
            "{missing}"
        );
        check_in(&folder, &mut canvas, "a", true)?;
        check_in(&folder, &mut canvas, "a", false)?;
        assert!(!folder.join("a.actual.png").exists());

        // A raw pixel with no alpha shows in a window, so it must show here.
        canvas.pixels_mut()[8 + 5] = 0x0000ff;
        let changed = check_in(&folder, &mut canvas, "a", false)
            .unwrap_err()
            .to_string();
        assert!(
            changed.starts_with("1 pixels, the first at (5, 1)"),
            "{changed}"
        );
        assert_eq!(
            Image::load(folder.join("a.actual.png"))?.pixel((5, 1)),
            Some(Color::BLUE)
        );
        assert_eq!(
            Image::load(folder.join("a.diff.png"))?.pixel((5, 1)),
            Some(Color::RED)
        );

        assert!(check_in(&folder, &mut Canvas::new(8, 5), "a", false).is_err());
        assert!(check_in(&folder, &mut canvas, "../a", true).is_err());
        Ok(fs::remove_dir_all(folder)?)
    }
}
