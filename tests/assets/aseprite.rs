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
    let bouncing = |tag| tenths(&all.tag(tag).unwrap().ping_pong(), 12);
    assert_eq!(bouncing("twice"), "ggbggbgggggg");
    assert_eq!(bouncing("three passes"), "rggbggrggbbb");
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

#[test]
fn backgrounds_large_palettes_and_tilemaps_load() {
    let load = |name: &str| Image::load(format!("tests/assets/files/{name}.aseprite")).unwrap();
    assert_eq!(
        load("background-index0").pixel((0, 0)),
        Some(Color::rgb(10, 20, 90))
    );
    assert_eq!(art(&load("rgba-257-colours")), ["rr"]);
    assert_eq!(art(&load("tilemap-layer")), ["r"]);
}

#[test]
fn each_frame_has_the_palette_of_its_time() {
    let palette = |color| {
        block(
            0x2019,
            &[&words(&[2, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0]), &rgba(&[color])],
        )
    };
    // A pixel of index 1, and a link to it.
    let first = block(0x2005, &[&[0; 6], &[255], &[0; 9], &words(&[1, 1]), &[1]]);
    let link = || block(0x2005, &[&[0; 6], &[255], &words(&[1]), &[0; 9]]);
    let mut bytes = file(&[
        frame(100, &[layer(VISIBLE, 0, 0), palette("r"), first]),
        frame(100, &[palette("b"), link()]),
        frame(100, &[link()]),
    ]);
    bytes[12] = 8;
    let cycle = Animation::load(Folder::new().write("cycle.ase", bytes)).unwrap();
    assert_eq!(tenths(&cycle, 3), "rbb");
}

#[test]
fn a_group_is_blended_as_one_picture_if_the_file_says_so() {
    let pixel = |flags, mode, opacity| {
        let mut group = layer(VISIBLE, GROUP, 0);
        (group[16], group[18]) = (mode, opacity);
        let layers = [
            layer(VISIBLE, 0, 0),
            group,
            layer(VISIBLE, 0, 1),
            layer(VISIBLE, 0, 1),
        ];
        let cels = [
            cel(0, 255, 0, "r"),
            cel(2, 255, 0, "g"),
            cel(3, 255, 0, "b"),
        ];
        let mut bytes = file(&[frame(100, &[&layers[..], &cels].concat())]);
        bytes[14] = flags;
        Image::from_bytes(&bytes).unwrap().pixel((0, 0)).unwrap()
    };
    const ADDITION: u8 = 16;
    assert_eq!(pixel(3, 0, 51), Color::rgb(204, 0, 51));
    assert_eq!(pixel(3, ADDITION, 255), Color::MAGENTA);
    assert_eq!(pixel(1, ADDITION, 0), Color::BLUE);
}

#[test]
fn the_tiles_of_a_tilemap_layer_may_be_flipped() {
    let zlib = |bytes: &[u8]| {
        let mut packed = Vec::new();
        let mut reader = flate2::read::ZlibEncoder::new(bytes, flate2::Compression::fast());
        std::io::Read::read_to_end(&mut reader, &mut packed).unwrap();
        packed
    };
    let pixels = zlib(&rgba(&["..", "..", "rg", "b#"]));
    let (fields, length) = (
        words(&[0, 0, 6, 0, 2, 0, 2, 2, 1]),
        words(&[pixels.len() as u16, 0]),
    );
    let tileset = block(0x2023, &[&fields, &[0; 16], &length, &pixels]);
    let cells = [1_u32, 0, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29].map(u32::to_le_bytes);
    let masks = [(1 << 29) - 1, 1 << 31, 1 << 30, 1 << 29]
        .map(u32::to_le_bytes)
        .concat();
    let head = [
        &[0; 6][..],
        &[255],
        &words(&[3]),
        &[0; 7],
        &words(&[5, 1, 32]),
    ]
    .concat();
    let tiles = block(0x2005, &[&head, &masks, &[0; 10], &zlib(&cells.concat())]);
    let mut bytes = file(&[frame(100, &[tileset, layer(VISIBLE, 2, 0), tiles])]);
    (bytes[8], bytes[10]) = (10, 2);
    assert_eq!(
        art(&Image::from_bytes(&bytes).unwrap()),
        ["rg..grb#rb", "b#..#brgg#"]
    );
}

#[test]
fn an_exported_sheet_is_an_animation_in_the_order_of_its_file() {
    let two = Animation::load("tests/assets/files/sheet.json").unwrap();
    let halves = Image::load("tests/assets/files/tiles.png")
        .unwrap()
        .grid(16, 16);
    assert_eq!(
        (two.duration(), [two.frame(0), two.frame(0.1)]),
        (0.2, [&halves[0], &halves[1]])
    );

    let folder = Folder::new();
    folder.write("Hero.png", png(&["rgb", "..#"]));
    let text = r#"{"frames": {
        "run 2": {"frame": {"x": 0, "y": 0, "w": 2, "h": 1}, "duration": 200},
        "run 10": {"frame": {"x": 1, "y": 0, "w": 1, "h": 1}, "duration": 100,
            "spriteSourceSize": {"x": 1, "y": 0}, "sourceSize": {"w": 2, "h": 1}},
        "fall": {"frame": {"x": 2, "y": 0, "w": 2, "h": 1}, "rotated": true}},
        "meta": {"image": "C:\\art\\hero.png", "frameTags": [
            {"name": "back", "from": 1, "to": 2, "direction": "reverse", "repeat": "1"}]}}"#;
    let hero = Animation::load(folder.write("hero.json", format!("\u{FEFF}{text}"))).unwrap();
    assert_eq!(
        [0.1, 0.2, 0.3].map(|time| art(hero.frame(time))),
        [["rg"], [".g"], ["b#"]]
    );
    assert_eq!(tenths(&hero.tag("back").unwrap(), 4), "b...");
    let outside = folder.write("hero.json", text.replace(r#""x": 2"#, r#""x": 3"#));
    assert_fails(
        Animation::load(outside),
        &["hero.json", "frame 2", "outside"],
    );
}
