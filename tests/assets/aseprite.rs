//! The files are written here, from Aseprite's description of its format.

use super::animation::tenths;
use super::*;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// A length that counts itself, a type, and the rest.
fn block(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [words(&[body.len() as u16 + 6, 0, kind]), body].concat()
}

const VISIBLE: u16 = 1;
const REFERENCE: u16 = 64;
const GROUP: u16 = 1;
const TILEMAP: u16 = 2;

fn layer(flags: u16, kind: u16, level: u16) -> Vec<u8> {
    let fields = words(&[flags, kind, level, 0, 0, 0, 255, 0, 1]);
    block(0x2004, &[&fields, b"L", &[0; 4]])
}

fn cel(layer: u16, opacity: u8, z: u16, pixel: &str) -> Vec<u8> {
    let (place, size) = (words(&[layer, 0, 0]), words(&[1, 1]));
    block(
        0x2005,
        &[
            &place,
            &[opacity],
            &words(&[0, z]),
            &[0; 5],
            &size,
            &rgba(&[pixel]),
        ],
    )
}

/// Each tag is a name, first frame, last frame, direction and repeat count.
fn tags(tags: &[(&str, u16, u16, u8, u16)]) -> Vec<u8> {
    let mut body = words(&[tags.len() as u16, 0, 0, 0, 0]);
    for &(name, first, last, direction, repeat) in tags {
        body.extend(words(&[first, last]));
        body.push(direction);
        body.extend(words(&[repeat, 0, 0, 0, 0, 0, name.len() as u16]));
        body.extend(name.bytes());
    }
    block(0x2018, &[&body])
}

fn frame(milliseconds: u16, chunks: &[Vec<u8>]) -> Vec<u8> {
    let count = chunks.len() as u16;
    block(
        0xF1FA,
        &[
            &words(&[count, milliseconds, 0, count, 0]),
            &chunks.concat(),
        ],
    )
}

fn file(frames: &[Vec<u8>]) -> Vec<u8> {
    let header = words(&[frames.len() as u16, 1, 1, 32, 1]);
    block(0xA5E0, &[&header, &[0; 112], &frames.concat()])
}

fn tagged() -> Vec<u8> {
    let tags = tags(&[
        ("forward", 1, 2, 0, 0),
        ("reverse", 0, 2, 1, 0),
        ("bounce", 0, 2, 2, 0),
        ("bounce back", 0, 2, 3, 0),
        ("twice", 1, 2, 0, 2),
        ("three passes", 0, 2, 2, 3),
    ]);
    file(&[
        frame(100, &[layer(VISIBLE, 0, 0), tags, cel(0, 255, 0, "r")]),
        frame(200, &[cel(0, 255, 0, "g")]),
        frame(100, &[cel(0, 255, 0, "b")]),
    ])
}

#[test]
fn tags_play_with_the_files_times_directions_and_repeats() {
    let all = Animation::load(Folder::new().write("hero.aseprite", tagged())).unwrap();
    assert_eq!(tenths(&all, 8), "rggbrggb");
    for (tag, expected) in [
        ("forward", "ggbggbggbggb"),
        ("reverse", "bggrbggrbggr"),
        ("bounce", "rggbggrggbgg"),
        ("bounce back", "bggrggbggrgg"),
        ("twice", "ggbggbbbbbbb"),
        ("three passes", "rggbggrggbbb"),
    ] {
        assert_eq!(tenths(&all.tag(tag).unwrap(), 12), expected, "{tag}");
    }
    assert_fails(all.tag("run"), &["\"run\"", "\"bounce\""]);
}

#[test]
fn the_picture_is_the_one_that_aseprite_exports() {
    let pixel = |chunks: &[Vec<u8>]| {
        let image = Image::from_bytes(&file(&[frame(100, chunks)])).unwrap();
        image.pixel((0, 0)).unwrap()
    };
    let (plain, red) = (|| layer(VISIBLE, 0, 0), || cel(0, 255, 0, "r"));
    let blue = |layer| cel(layer, 255, 0, "b");
    assert_eq!(pixel(&[plain(), plain(), red(), blue(1)]), Color::BLUE);
    assert_eq!(pixel(&[plain(), cel(0, 51, 0, "r")]).a, 51);
    let raised = cel(0, 255, 1, "r");
    assert_eq!(pixel(&[plain(), plain(), raised, blue(1)]), Color::RED);
    let reference = layer(VISIBLE | REFERENCE, 0, 0);
    assert_eq!(pixel(&[plain(), reference, red(), blue(1)]), Color::RED);
    let (hidden, child) = (layer(0, GROUP, 0), layer(VISIBLE, 0, 1));
    assert_eq!(pixel(&[plain(), hidden, child, red(), blue(2)]), Color::RED);
}

#[test]
fn a_bad_file_is_an_error_and_never_a_panic() {
    let tilemap = file(&[frame(100, &[layer(VISIBLE, TILEMAP, 0)])]);
    assert_fails(Image::from_bytes(&tilemap), &["\"L\"", "tilemap"]);
    let (folder, whole) = (Folder::new(), tagged());
    for length in 6..whole.len() {
        assert_fails(Image::from_bytes(&whole[..length]), &["truncated"]);
    }
    // The size stays, or most copies would be huge blank pictures.
    for mut bytes in damaged(&whole, 2000) {
        bytes[8..12].copy_from_slice(&whole[8..12]);
        drop(Animation::load(folder.write("damaged.aseprite", bytes)));
    }
}
