//! The loaders against public files and other programs' pictures of them.
//!
//! `ONFRAME_TEST_DATA` names a folder that holds `png/` (PngSuite), `aseprite/` (the asefile crate's
//! test data) and `tiled/` (rs-tiled's assets). Run with `--features full -- --ignored`.

use std::path::{Path, PathBuf};
use std::process::Command;

use onframe::prelude::*;

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let root = std::env::var_os("ONFRAME_TEST_DATA").expect("ONFRAME_TEST_DATA is not set");
    let entries = Path::new(&root).join(folder).read_dir().unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let found: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|e| e == extension))
        .collect();
    assert!(!found.is_empty(), "no .{extension} files in {folder}");
    found
}

fn output(command: &mut Command) -> Vec<u8> {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {output:?}");
    output.stdout
}

#[test]
#[ignore = "needs ONFRAME_TEST_DATA and ImageMagick"]
fn pngs_decode_to_the_samples_that_imagemagick_reads() {
    for path in files("png", "png") {
        let stored = [
            "-set",
            "colorspace",
            "sRGB",
            "-depth",
            "16",
            "-endian",
            "MSB",
            "rgba:-",
        ];
        let samples = output(Command::new("convert").arg(&path).args(stored));
        let narrow = |&pair| (f64::from(u16::from_be_bytes(pair)) / 257.0).round() as u8;
        let bytes: Vec<_> = samples.as_chunks().0.iter().map(narrow).collect();
        let image = Image::load(&path).unwrap();
        let expected = Image::from_rgba(image.size().x, image.size().y, &bytes).unwrap();
        assert!(image == expected, "{path:?}");
    }
}

#[test]
#[cfg(feature = "gif")]
#[ignore = "needs ONFRAME_TEST_DATA and ImageMagick"]
fn bmp_and_gif_files_decode_as_imagemagick_reads_them() {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("converted");
    for path in files("png", "png") {
        for (format, compress) in [
            ("BMP", "RLE"),
            ("BMP", "None"),
            ("BMP2", "None"),
            ("BMP3", "None"),
            ("GIF", "LZW"),
        ] {
            let file = format!("{format}:{}", scratch.display());
            // An odd width needs padding.
            let options = [
                "-crop",
                "29x31+0+0",
                "+repage",
                "-compress",
                compress,
                &file,
            ];
            output(Command::new("convert").arg(&path).args(options));
            let plain = ["-set", "colorspace", "sRGB", "-depth", "8", "rgba:-"];
            let bytes = output(Command::new("convert").arg(&file).args(plain));
            let image = Image::load(&scratch).unwrap();
            let expected = Image::from_rgba(image.size().x, image.size().y, &bytes).unwrap();
            assert!(image == expected, "{path:?} as {format}");
        }
    }
}

#[test]
#[cfg(feature = "aseprite")]
#[ignore = "needs ONFRAME_TEST_DATA"]
fn aseprite_frames_are_the_ones_that_aseprite_exported() {
    for exported in files("aseprite", "png") {
        let stem = exported.file_stem().unwrap().to_str().unwrap();
        let (name, number) = stem.rsplit_once("_0").unwrap_or((stem, "1"));
        let path = exported.with_file_name(format!("{name}.aseprite"));
        // These files show each frame for a tenth of a second.
        let time = (number.parse::<f32>().unwrap() - 0.5) / 10.0;
        let animation = Animation::load(&path).unwrap();
        assert!(
            *animation.frame(time) == Image::load(&exported).unwrap(),
            "{stem}"
        );
    }
    for path in files("aseprite", "aseprite") {
        let first = Image::load(&path).unwrap();
        assert!(
            *Animation::load(&path).unwrap().frame(0) == first,
            "{path:?}"
        );
    }
}

#[test]
#[cfg(feature = "tiled")]
#[ignore = "needs ONFRAME_TEST_DATA and Tiled's tmxrasterizer"]
fn maps_are_drawn_as_tmxrasterizer_draws_them() {
    let picture = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tmxrasterizer.png");
    for path in files("tiled", "tmx") {
        let mut command = Command::new("tmxrasterizer");
        command
            .env("QT_QPA_PLATFORM", "offscreen")
            .arg("--no-smoothing");
        // It would also show the objects that are the game's to draw.
        let map = Tilemap::load(&path).unwrap();
        let is_scenery =
            |o: &MapObject| o.tile.is_some() && o.name.is_empty() && o.class.is_empty();
        for object in map
            .all_objects()
            .iter()
            .filter(|object| !is_scenery(object))
        {
            command.args(["--hide-layer", &object.layer]);
        }
        output(command.arg(&path).arg(&picture));
        let mut canvas = Canvas::new(map.size().x, map.size().y);
        map.draw(&mut canvas);
        assert!(
            canvas.to_image() == Image::load(&picture).unwrap(),
            "{path:?}"
        );
    }
}
