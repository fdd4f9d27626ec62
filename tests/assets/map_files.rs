use std::io::Write;

use base64::prelude::*;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

use super::*;

/// Three tiles of one pixel: red, green and blue.
pub const RGB: &str =
    r#"<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="rgb.png"/></tileset>"#;

/// A map of `width` x `height` cells, each `side` pixels wide and high.
pub fn tmx(width: u32, height: u32, side: u32, body: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="{width}" height="{height}" tilewidth="{side}" tileheight="{side}">
{body}
</map>"#
    )
}

pub fn layer(width: usize, attributes: &str, cells: &str) -> String {
    let height = cells.split(',').count() / width;
    format!(
        r#"<layer width="{width}" height="{height}" {attributes}><data encoding="csv">
{cells}
</data></layer>"#
    )
}

pub fn load(folder: &Folder, text: impl AsRef<[u8]>) -> Result<Tilemap> {
    folder.write("rgb.png", png(&["rgb"]));
    Tilemap::load(folder.write("level.tmx", text))
}

pub fn picture(map: &Tilemap) -> Vec<String> {
    let size = map.size();
    art(&drawn(size.x as u32, size.y as u32, |c| map.draw(c)))
}

#[test]
fn every_layer_encoding_gives_the_same_map() {
    let raw: Vec<u8> = [1_u32, 0, 3, 2]
        .iter()
        .flat_map(|n| n.to_le_bytes())
        .collect();
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    zlib.write_all(&raw).unwrap();
    gzip.write_all(&raw).unwrap();
    let fastest = ruzstd::encoding::CompressionLevel::Fastest;
    let packed = |how: &str, bytes: &[u8]| {
        let text = BASE64_STANDARD.encode(bytes);
        format!("encoding='base64' compression='{how}'>\n  {text}\n ")
    };
    for data in [
        "encoding='csv'>1,0,\n3,2".into(),
        ">\n <tile gid='1'/>\n <tile/>\n <tile gid='3'/><tile gid='2'></tile>\n".into(),
        packed("", &raw),
        packed("zlib", &zlib.finish().unwrap()),
        packed("gzip", &gzip.finish().unwrap()),
        packed(
            "zstd",
            &ruzstd::encoding::compress_to_vec(&raw[..], fastest),
        ),
    ] {
        let body = format!("{RGB}<layer width='2' height='2'><data {data}</data></layer>");
        let map = load(&Folder::new(), tmx(2, 2, 1, &body)).unwrap();
        assert_eq!(picture(&map), ["r.", "bg"], "{data}");
    }
}

#[test]
fn a_json_map_loads_like_an_xml_one() {
    let folder = Folder::new();
    let tileset = r#"{"type": "tileset", "tilewidth": 1, "tileheight": 1, "image": "rgb.png",
        "tiles": [{"id": 0, "type": "lava", "animation": [
            {"tileid": 0, "duration": 100}, {"tileid": 2, "duration": 100}]}]}"#;
    folder.write("set.tsj", tileset);
    let map = r#"{"type": "map", "width": 2, "height": 1, "tilewidth": 1.0, "tileheight": 1,
        "infinite": false, "tilesets": [{"firstgid": 1, "source": "set.tsj"}],
        "properties": [{"name": "boss", "type": "class", "value": {"lives": 3}}],
        "layers": [
          {"type": "tilelayer", "width": 2, "height": 1, "data": [1, 0]},
          {"type": "tilelayer", "width": 2, "height": 1, "data": [3, 3], "visible": false},
          {"type": "group", "offsetx": 1, "layers": [
            {"type": "tilelayer", "width": 1, "height": 1, "encoding": "base64", "data": "AgAAAA=="},
            {"type": "objectgroup", "objects": [{"type": "path", "x": 1, "y": 2,
              "polyline": [{"x": 0, "y": 0}, {"x": 2.5, "y": -1}]}]}]}]}"#;
    let map = load(&folder, map).unwrap();
    assert_eq!([picture(&map), picture(&map.at(0.1))], [["rg"], ["bg"]]);
    assert_eq!(map.properties().get("boss.lives"), Some(3));
    assert_eq!(map.find_tile("lava"), Some(Tile::new(1)));
    let points = &map.object("path").unwrap().points;
    assert_eq!(*points, [vec2(2.0, 2.0), vec2(4.5, 1.0)]);
}

#[test]
fn line_ends_encodings_accents_and_letter_case_change_nothing() {
    let folder = Folder::new();
    folder.write("Mes décors/Été & co.png", png(&["rgb"]));
    let tileset = RGB.replace("rgb.png", "été &amp; CO.png");
    folder.write("Mes décors/tuiles.tsx", format!("\u{FEFF}{tileset}\r\n"));
    let body = r#"<tileset firstgid="1" source="..\mes décors\tuiles.tsx"/>
<properties><property name="sign">Voilà
&lt;3</property></properties>"#;
    let clean = tmx(2, 1, 1, &(body.to_owned() + &layer(2, "", "3,\n1")));
    let utf16 = format!("\u{FEFF}{}", clean.replace("UTF-8", "UTF-16"));
    let latin1 = clean.replace("UTF-8", "ISO-8859-1");
    for bytes in [
        clean.clone().into_bytes(),
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n")).into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        latin1.chars().map(|ch| ch as u8).collect(),
    ] {
        let map = Tilemap::load(folder.write("mes niveaux/forêt 1.tmx", bytes)).unwrap();
        assert_eq!(picture(&map), ["br"]);
        assert_eq!(map.properties().get("sign"), Some("Voilà\n<3".to_owned()));
    }
}

fn with_objects(folder: &Folder) -> String {
    let tileset = r#"<tileset tilewidth="1" tileheight="1"><image source="rgb.png"/>
        <tile id="1" type="coin"><properties>
            <property name="worth" value="1"/><property name="spins" value="true"/>
        </properties></tile></tileset>"#;
    folder.write("set.tsx", tileset);
    let template = r#"<template><tileset firstgid="1" source="../set.tsx"/>
        <object name="gem" gid="2" width="4" height="4">
            <properties><property name="worth" value="5"/></properties>
        </object></template>"#;
    folder.write("templates/gem.tx", template);
    let objects = r#"<tileset firstgid="10" source="set.tsx"/>
        <objectgroup name="things" offsetx="100">
            <object id="1" name="door" class="exit" x="1" y="2" width="3" height="4"/>
            <object id="2" gid="11" x="10" y="20" width="8" height="6"/>
            <object id="3" template="templates/gem.tx" x="0" y="8" width="2"/>
            <object id="4" name="beam" x="10" y="0" width="4" height="2" rotation="90"/>
            <object id="5" name="sign" x="0" y="0"><text>Hello</text></object>
        </objectgroup>"#;
    tmx(2, 1, 1, &[RGB, objects, &layer(2, "", "1,11")].concat())
}

#[test]
fn objects_have_their_place_and_inherit_from_tiles_and_templates() {
    let folder = Folder::new();
    let map = load(&folder, with_objects(&folder)).unwrap();
    let door = map.object("exit").unwrap();
    assert_eq!(
        (door.id, &door.name[..], &door.layer[..]),
        (1, "door", "things")
    );
    assert_eq!(door.rect, Rect::new((101, 2), (3, 4)));
    assert_eq!(
        map.object("beam").unwrap().rect,
        Rect::new((108, 0), (2, 4))
    );
    assert_eq!(map.object("sign").unwrap().text, "Hello");
    let facts = |o: &MapObject| {
        (
            o.rect,
            o.tile,
            o.properties.get("worth"),
            o.properties.get("spins"),
        )
    };
    let tile = Some(Tile::new(11));
    let expected = [
        (Rect::new((110, 14), (8, 6)), tile, Some(1), Some(true)),
        (Rect::new((100, 4), (2, 4)), tile, Some(5), Some(true)),
    ];
    assert_eq!(map.objects("coin").map(facts).collect::<Vec<_>>(), expected);
}

#[test]
fn marks_made_in_tiled_say_what_blocks() {
    let folder = Folder::new();
    folder.write("tiles.png", png(&[&"r".repeat(40)[..]; 8]));
    let tileset = r#"<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="tiles.png"/>
        <tile id="1"><properties><property name="Solid" value="true"/></properties></tile>
        <tile id="2" type="one_way"/>
        <tile id="3"><objectgroup><object x="0" y="5" width="8" height="3"/></objectgroup></tile>
        </tileset>"#;
    let upside_down = 4 | 1 << 30;
    let first = layer(6, "", &format!("1,2,3,4,{upside_down},0"));
    let walls = layer(6, "class='solid' visible='0'", "0,0,0,0,0,1");
    let map = load(&folder, tmx(6, 1, 8, &[tileset, &first, &walls].concat())).unwrap();
    let ends = |from: i32, motion: i32| {
        [0, 1, 2, 3, 4, 5].map(|column| {
            let mut body = Rect::new((column * 8 + 2, from), (4, 4));
            map.move_and_slide(&mut body, (0, motion));
            body.pos.y as i32
        })
    };
    assert_eq!(ends(-20, 40), [20, -4, -4, 1, -4, -4]);
    assert_eq!(ends(20, -40), [-20, 8, -20, 8, 3, 8]);
}

#[test]
fn a_bad_map_is_an_error_that_names_the_file_and_the_cause() {
    let good = tmx(
        2,
        1,
        1,
        &(RGB.to_owned() + &layer(2, "name='ground'", "1,2")),
    );
    let side = r#"width="2" height="1""#;
    let deep = tmx(1, 1, 1, &"<group>".repeat(100_000));
    for (text, causes) in [
        (String::new(), &["empty"][..]),
        (good[..good.len() - 7].into(), &["truncated", "line 5"]),
        (RGB.into(), &["tileset", "not a Tiled map"]),
        (good.replace("orthogonal", "isometric"), &["isometric"]),
        (
            good.replace("rgb.png", "lost.png"),
            &["cannot find", "lost.png"],
        ),
        (good.replace("1,2", "1,9"), &["ground", "tile 9 at (1, 0)"]),
        (good.replace("1,2", "1"), &["ground", "1 of its 2 cells"]),
        (good.replace("1,2", "1,x"), &["ground", "cell 1"]),
        (good.replace("csv", "hex"), &["hex"]),
        (
            good.replace("tilewidth=\"1", "tilewidth=\"0"),
            &["tilewidth", "is 0"],
        ),
        (
            good.replace("name=", "opacity='NaN' name="),
            &["opacity", "NaN"],
        ),
        (good.replace(side, "width='99999' height='1'"), &["65536"]),
        (
            good.replace(side, "width='60000' height='60000'"),
            &["limit"],
        ),
        (
            good.replace("firstgid=\"1", "firstgid=\"4294967295"),
            &["limit"],
        ),
        (deep, &["64 deep"]),
    ] {
        assert_fails(
            load(&Folder::new(), text),
            &[&["level.tmx"], causes].concat(),
        );
    }
}

#[test]
fn a_damaged_map_never_panics() {
    let folder = Folder::new();
    for bytes in damaged(with_objects(&folder).as_bytes(), 1000) {
        if let Ok(map) = load(&folder, bytes) {
            drawn(8, 8, |canvas| map.draw(canvas));
        }
    }
}

#[test]
fn a_name_in_another_encoding_than_the_stated_one_is_an_error() {
    let xml = tmx(1, 1, 1, "<objectgroup><object name='clé'/></objectgroup>");
    for text in [xml, json(r#""class": "clé""#)] {
        let latin1: Vec<_> = text.chars().map(|ch| ch as u8).collect();
        assert_fails(load(&Folder::new(), latin1), &["level.tmx", "UTF-8"]);
    }
}

/// A JSON map of two cells, with the tiles of `RGB`.
fn json(fields: &str) -> String {
    format!(
        r#"{{"width": 2, "height": 1, "tilewidth": 1, "tileheight": 1,
        "tilesets": [{{"firstgid": 1, "tilewidth": 1, "tileheight": 1, "image": "rgb.png"}}],
        {fields}}}"#
    )
}

#[test]
fn the_chunks_of_an_infinite_json_map_are_lists_or_base64() {
    for (encoding, data) in [("csv", "[ 3,\r\n\t2 ]"), ("base64", r#""AwAAAAIAAAA=""#)] {
        let text = json(&format!(
            r#""infinite": true, "layers": [{{"name": "a", "encoding": "{encoding}",
            "chunks": [{{"x": -16, "y": 0, "width": 2, "height": 1, "data": {data}}}]}}]"#
        ));
        let map = load(&Folder::new(), text).unwrap();
        assert_eq!(picture(&map)[0][..3], *"bg.");
        assert_eq!(map.origin(), vec2(16.0, 0.0));
    }
}

#[test]
fn a_bad_json_map_is_an_error() {
    let cells = |data| format!(r#""layers": [{{"width": 2, "height": 1, "data": {data}}}]"#);
    let deep = r#""layers": [{"#.repeat(999) + &"}]".repeat(999);
    for (fields, cause) in [
        (cells("[1, 2"), "line 3"),
        (cells("[1, [2]]"), "cell 1"),
        (cells("[]"), "0 of its 2 cells"),
        (deep, "64 deep"),
    ] {
        assert_fails(load(&Folder::new(), json(&fields)), &["level.tmx", cause]);
    }
}

#[test]
fn the_json_of_tiled_1_1_keeps_its_properties_and_tiles() {
    let map = Tilemap::load("tests/assets/files/old-format.json").unwrap();
    let shown = drawn(32, 16, |canvas| map.draw(canvas));
    assert_eq!(shown, Image::load("tests/assets/files/tiles.png").unwrap());
    assert!(map.is_solid((8, 8)) && !map.is_solid((24, 8)));

    let text = json(
        r#""properties": {"wind": 3}, "propertytypes": {"wind": "int"}, "layers": [
        {"type": "objectgroup", "objects": [{"gid": 2, "properties": {"a": true}}]}]"#,
    );
    let tiles = r#""tiles": {"1": {"type": "gem"}}, "tileproperties": {"1": {"b": 2}}, "image""#;
    let map = load(&Folder::new(), text.replace(r#""image""#, tiles)).unwrap();
    assert_eq!(map.properties().get("wind"), Some(3));
    let properties: Vec<_> = map.object("gem").unwrap().properties.iter().collect();
    assert_eq!(properties, [("a", "true"), ("b", "2")]);
}

#[test]
fn the_items_of_a_list_are_numbered() {
    let xml = Tilemap::load("tests/assets/files/list.tmx").unwrap();
    let list = r#""properties": [{"name": "waves", "type": "list",
        "value": [{"type": "int", "value": 3}, {"type": "int", "value": 5}]}]"#;
    for map in [xml, load(&Folder::new(), json(list)).unwrap()] {
        let properties: Vec<_> = map.properties().iter().collect();
        assert_eq!(properties, [("waves.0", "3"), ("waves.1", "5")]);
    }
}

#[test]
fn a_tile_object_lies_where_its_tilesets_offset_shows_it() {
    let map = Tilemap::load("tests/assets/files/tile-object-offset.tmx").unwrap();
    assert_eq!(map.object("a").unwrap().rect, Rect::new((20, 24), (16, 16)));
}

#[test]
fn an_ldtk_project_is_refused_with_what_to_export() {
    assert_fails(
        Tilemap::load("tests/assets/files/empty.ldtk"),
        &["LDtk", "TMX"],
    );
}
