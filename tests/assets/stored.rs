use super::*;

/// The text of a value, and the value that comes back from it.
fn and_back<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> (String, T) {
    let text = serde_json::to_string(value).unwrap();
    let back = serde_json::from_str(&text).unwrap();
    (text, back)
}

#[test]
fn assets_made_in_code_come_back_whole() {
    let picture = image(&["rg.", "b#m"]).region(Rect::new((1, 0), (2, 2)));
    assert_eq!(art(&and_back(&picture).1), ["g.", "#m"]);
    let empty = picture.region(Rect::new((9, 9), (1, 1)));
    assert_eq!(and_back(&empty).1.size(), Vec2::ZERO);
    assert_eq!(and_back(&Sound::coin()).1, Sound::coin());
    let flap = Animation::new(image(&["rgb"]).grid(1, 1), 10)
        .ping_pong()
        .once();
    assert_eq!(animation::tenths(&and_back(&flap).1, 7), "rgbgrrr");

    let (red, green, blue) = (image(&["r"]), image(&["g"]), image(&["b"]));
    let map = Tilemap::from_ascii(&["#P~#"], &[('#', &red), ('.', &green), ('~', &blue)]);
    let mut map = map.unwrap().solid("#").unwrap();
    map.set_tile("tiles", (3, 0), None).unwrap();
    let (_, map) = and_back(&and_back(&map).1);
    assert_eq!(art(&drawn(4, 1, |canvas| map.draw(canvas))), ["rgbg"]);
    assert_eq!(
        [0, 2, 3].map(|x| map.is_solid((x, 0))),
        [true, false, false]
    );
    let player = map.object("P").unwrap();
    assert_eq!(and_back(player).1, *player);
}

#[test]
fn a_floor_that_was_changed_under_a_tile_comes_back_changed() -> Result<()> {
    let (red, green, blue) = (image(&["r"]), image(&["g"]), image(&["b"]));
    let mut map = Tilemap::from_ascii(&["..."], &[('#', &red), ('.', &green), ('~', &blue)])?;
    for x in 0..3 {
        map.set_tile("tiles", (x, 0), map.find_tile("#"))?;
    }
    map.set_tile("floor", (1, 0), map.find_tile("~"))?;
    map.set_tile("floor", (2, 0), None)?;
    let (_, map) = and_back(&map);
    assert_eq!(art(&drawn(3, 1, |c| map.draw_layer(c, "floor"))), ["gb."]);
    assert_eq!(art(&drawn(3, 1, |c| map.draw(c))), ["rrr"]);
    Ok(())
}

#[test]
fn assets_from_files_come_back_by_name_with_their_changes() {
    let [_, assets] = files::both_ways();
    let hero = assets
        .load::<Image>("assets/hero.png")
        .unwrap()
        .grid(16, 16)
        .remove(3);
    let (text, back) = and_back(&hero);
    assert!(back == hero && text.len() < 100, "{text}");

    let folder = Folder::new();
    let level = map_files::tmx(
        2,
        1,
        1,
        &[map_files::RGB, &map_files::layer(2, "name='a'", "1,2")].concat(),
    );
    let mut map = map_files::load(&folder, &level).unwrap();
    map.set_tile("a", (0, 0), Tile::new(3)).unwrap();
    let (text, back) = and_back(&map);
    assert_eq!(map_files::picture(&back), ["bg"]);

    drop((map, back));
    folder.write("level.tmx", level.replace("1,2", "1,1"));
    assert_eq!(
        map_files::picture(&serde_json::from_str(&text).unwrap()),
        ["br"]
    );
    drop(folder);
    assert_fails(
        serde_json::from_str::<Tilemap>(&text).map_err(Into::into),
        &["level.tmx"],
    );
}
