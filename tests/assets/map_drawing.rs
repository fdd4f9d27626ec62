use super::map_files::{RGB, layer, load, picture, tmx};
use super::*;

/// A map whose one tileset is cut from `sheet`.
fn with_sheet(sheet: &[&str], tileset: &str, map: impl FnOnce(&str) -> String) -> Tilemap {
    let folder = Folder::new();
    folder.write("sheet.png", png(sheet));
    let image = "<image source='sheet.png' trans='ff00ff'/>";
    load(
        &folder,
        map(&format!("<tileset firstgid='1' {tileset}{image}</tileset>")),
    )
    .unwrap()
}

fn through(camera: Camera, width: u32, height: u32, map: &Tilemap) -> Vec<String> {
    art(&drawn(width, height, |c| {
        c.with_camera(camera, |c| map.draw(c))
    }))
}

#[test]
fn all_eight_flips_swap_the_axes_first_and_then_mirror() {
    let cells = [0, 4, 2, 6, 1, 5, 3, 7].map(|flips: u32| (flips << 29 | 1).to_string());
    let map = with_sheet(&["rg", "b#"], "tilewidth='2' tileheight='2'>", |set| {
        tmx(8, 1, 2, &[set, &layer(8, "", &cells.join(","))].concat())
    });
    assert_eq!(picture(&map), ["rggrb##brbbrg##g", "b##brggrg##grbbr"]);
}

#[test]
fn margins_spacing_and_the_transparent_colour_are_left_out() {
    let sheet = ["#####", "#r#m#", "#####", "#g#b#", "#####"];
    let map = with_sheet(
        &sheet,
        "tilewidth='1' tileheight='1' margin='1' spacing='1'>",
        |set| tmx(4, 1, 1, &[set, &layer(4, "", "4,3,2,1")].concat()),
    );
    assert_eq!(picture(&map), ["bg.r"]);
}

#[test]
fn large_tiles_stand_on_their_cell_overlap_in_order_and_show_from_off_screen() {
    let map = |order: &str, offset: &str| {
        let tileset = format!("tilewidth='2' tileheight='3'>{offset}");
        with_sheet(&["rrbb"; 3], &tileset, |set| {
            let body = [set, &layer(3, "", "0,0,0,0,0,0,1,2,0")].concat();
            tmx(3, 3, 1, &body).replace("<map", &format!("<map renderorder='{order}'"))
        })
    };
    assert_eq!(picture(&map("right-down", "")), ["rbb"; 3]);
    assert_eq!(picture(&map("left-up", "")), ["rrb"; 3]);
    let moved = map("right-down", "<tileoffset x='-1' y='1'/>");
    assert_eq!(picture(&moved), ["...", "bb.", "bb."]);
    assert_eq!(through(Camera::new((2.5, 0.5)), 1, 1, &map("", "")), ["b"]);
}

#[test]
fn groups_pass_on_their_offset_opacity_tint_and_visibility() {
    let body = format!(
        "{RGB}<group name='outer' offsetx='1' opacity='0.5' tintcolor='#ff0000'>{}</group>
        <group visible='0'>{}</group>{}",
        layer(1, "offsetx='1' opacity='0.4'", "1"),
        layer(3, "", "2,2,2"),
        layer(1, "name='top'", "3"),
    );
    let map = load(&Folder::new(), tmx(3, 1, 1, &body)).unwrap();
    assert_eq!(picture(&map), ["b.?"]);
    let outer = drawn(3, 1, |canvas| map.draw_layer(canvas, "outer"));
    assert_eq!(art(&outer), ["..?"]);
    assert_eq!(outer.pixel((2, 0)), Some(Color::rgba(255, 0, 0, 51)));
}

#[test]
fn parallax_layers_lag_behind_the_camera_and_images_repeat() {
    let body = "<imagelayer parallaxx='0.5' repeatx='1'><image source='rgb.png'/></imagelayer>
        <imagelayer offsety='1'><image source='rgb.png'/></imagelayer>";
    let map = load(&Folder::new(), tmx(1, 1, 1, body)).unwrap();
    let from = |x| through(Camera::new((x, 1)), 6, 2, &map);
    assert_eq!(from(0), ["rgbrgb", "...rgb"]);
    assert_eq!(from(2), ["gbrgbr", ".rgb.."]);
}

#[test]
fn an_infinite_map_starts_at_its_top_left_chunk_however_far_apart_they_are() {
    let chunk = |x, id| format!("<chunk x='{x}' y='-16' width='1' height='1'>{id}</chunk>");
    let body = format!(
        "{RGB}<layer name='far'><data encoding='csv'>{}{}</data></layer>
        <layer><data encoding='csv'/></layer>
        <objectgroup><object name='here' x='0' y='0'/></objectgroup>",
        chunk(-64_000, 1),
        chunk(64_000, 3),
    );
    let text = tmx(1, 1, 1, &body).replace("<map", "<map infinite='1'");
    let map = load(&Folder::new(), text).unwrap();
    assert_eq!(
        (map.size(), map.origin()),
        (vec2(128_016.0, 16.0), vec2(64_000.0, 16.0))
    );
    assert_eq!(map.object("here").unwrap().rect.pos, map.origin());
    assert_eq!(art(&drawn(2, 1, |canvas| map.draw(canvas))), ["r."]);
    assert_eq!(through(Camera::new((128_000, 0.5)), 2, 1, &map), [".b"]);
}

#[test]
fn a_changing_map_looks_like_its_tiles_drawn_one_by_one_under_any_camera() {
    let (folder, mut roll) = (Folder::new(), dice(3));
    // Tiles of 20 x 20: opaque, cut out, translucent, and one that turns into the first.
    let mut sheet = Canvas::new(80, 20);
    sheet.shade(|p| {
        let alpha = [1.0, (p.x + p.y).floor() % 3.0, p.y / 20.0, 1.0][p.x as usize / 20];
        Color::hsv(p.x * 9.0 + p.y * 5.0, 1, 1).with_alpha(alpha)
    });
    sheet.save(folder.write("sheet.png", "")).unwrap();
    let tiles = sheet.to_image().grid(20, 20);
    let tileset = "<tileset firstgid='1' tilewidth='20' tileheight='20'><image source='sheet.png'/>
        <tile id='3'><animation><frame tileid='3' duration='1000'/><frame tileid='0' duration='1000'/>
        </animation></tile></tileset>";

    for choices in [[1, 1, 2], [0, 2, 2], [0, 2, 3], [1, 2, 3]] {
        let mut cells: Vec<usize> = (0..3 * 400).map(|_| choices[roll(3)]).collect();
        let text: Vec<_> = cells.iter().map(usize::to_string).collect();
        let layers = (text.chunks(400).enumerate())
            .map(|(i, cells)| layer(20, &format!("name='{i}'"), &cells.join(",")));
        let body = tileset.to_owned() + &layers.collect::<String>();
        let mut map = load(&folder, tmx(20, 20, 20, &body)).unwrap();
        for frame in 0..120 {
            let (i, id) = (roll(1200), roll(5));
            cells[i] = id;
            let tile = (id > 0).then(|| Tile::new(id as u32));
            map.set_tile(&(i / 400).to_string(), (i % 20, i / 20 % 20), tile)
                .unwrap();

            let center = vec2(roll(3600) as f32, roll(3600) as f32) / 8.0 - 25.0;
            let camera = Camera::new(center).zoom([1.0, 1.0, 2.0, 3.0, 0.5, 1.75][roll(6)]);
            let blend = if roll(8) == 0 {
                Blend::Add
            } else {
                Blend::Alpha
            };
            let view = |draw: &dyn Fn(&mut Canvas)| {
                drawn(271, 145, |canvas| {
                    canvas.clear(Color::TEAL);
                    canvas.with_blend(blend, |canvas| canvas.with_camera(camera, draw));
                })
            };
            let expected = view(&|canvas| {
                for (i, &id) in cells.iter().enumerate().filter(|&(_, &id)| id > 0) {
                    let shown = if id == 4 && frame % 2 == 1 { 1 } else { id };
                    canvas.draw(&tiles[shown - 1], (i % 20 * 20, i / 20 % 20 * 20));
                }
            });
            let actual = view(&|canvas| map.at(frame).draw(canvas));
            assert!(actual == expected, "{choices:?}, frame {frame}, {camera:?}");
        }
    }
}

#[test]
fn senseless_cameras_neither_panic_nor_hang() {
    let body = "<imagelayer repeatx='1' repeaty='1'><image source='rgb.png'/></imagelayer>";
    let map = load(
        &Folder::new(),
        tmx(1, 1, 1, &[RGB, body, &layer(1, "", "1")].concat()),
    );
    for number in [0.0, 1e-9, 1e30, -1e30, f32::NAN, f32::INFINITY] {
        through(
            Camera::new((0, 0)).zoom(number),
            9,
            9,
            map.as_ref().unwrap(),
        );
        through(Camera::new((number, 0)), 9, 9, map.as_ref().unwrap());
    }
}

#[test]
fn a_tileset_may_fit_its_tiles_to_the_grid() {
    let fitted = |mode| {
        let tileset =
            format!("tilewidth='2' tileheight='1' tilerendersize='grid' fillmode='{mode}'>");
        picture(&with_sheet(&["rb"], &tileset, |set| {
            tmx(1, 1, 4, &[set, &layer(1, "", "1")].concat())
        }))
    };
    assert_eq!(fitted("stretch"), ["rrbb"; 4]);
    assert_eq!(
        fitted("preserve-aspect-fit"),
        ["....", "rrbb", "rrbb", "...."]
    );
}

#[test]
fn tile_objects_with_no_name_or_class_are_drawn_in_their_layers_order() {
    let map = Tilemap::load("tests/assets/files/tile-object.tmx").unwrap();
    let shown = drawn(16, 16, |canvas| map.draw(canvas));
    assert_eq!(shown.pixel((8, 8)), Some(Color::rgb(127, 127, 127)));

    let scene = |order: &str| {
        let objects =
            "<object gid='1' x='0' y='2' width='2' height='2'/><object gid='2' x='1' y='1'/>
            <object gid='3' x='2' y='0' width='2' height='1' rotation='90'/>
            <object gid='1' x='3' y='1' name='a'/><object gid='1' x='3' y='1' type='b'/>
            <object gid='1' x='3' y='2' visible='0'/>";
        let body = format!("{RGB}<objectgroup draworder='{order}'>{objects}</objectgroup>");
        picture(&load(&Folder::new(), tmx(4, 2, 1, &body)).unwrap())
    };
    assert_eq!(scene("topdown"), ["rrb.", "rrb."]);
    assert_eq!(scene("index"), ["rgb.", "rrb."]);
}

#[test]
fn a_repeated_image_of_one_pixel_covers_any_view() {
    let folder = Folder::new();
    folder.write("sky.png", png(&["b"]));
    let body = "<imagelayer repeatx='1' repeaty='1'><image source='sky.png'/></imagelayer>";
    let map = load(&folder, tmx(1, 1, 1, body)).unwrap();
    for zoom in [1.0, 0.3, 1e-4] {
        let shown = through(Camera::new((7, 7)).zoom(zoom), 2560, 3, &map);
        assert_eq!(shown, vec!["b".repeat(2560); 3], "{zoom}");
    }
}

#[test]
fn no_zoom_or_turn_opens_a_seam_or_shows_a_neighbour_in_the_sheet() {
    let sheet = drawn(48, 48, |canvas| {
        canvas.clear(Color::RED);
        canvas.fill_rect((16, 16), (16, 16), Color::BLUE);
    });
    let rows = vec!["#".repeat(300); 300];
    let map = Tilemap::from_ascii(&rows, &[('#', &sheet.grid(16, 16)[4])]).unwrap();
    let mut roll = dice(9);
    for round in 0..300 {
        let zoom = (1 + roll(60)) as f32 / [10.0, 12.0, 32.0][roll(3)];
        let center = map.size() / 2.0 + vec2(roll(400) as f32, roll(400) as f32) / 8.0;
        let angle = if round % 5 == 0 {
            roll(628) as f32 / 100.0
        } else {
            0.0
        };
        let camera = Camera::new(center).zoom(zoom).rotate(angle);
        assert!(
            through(camera, 96, 71, &map) == vec!["b".repeat(96); 71],
            "{camera:?}"
        );
    }
}
