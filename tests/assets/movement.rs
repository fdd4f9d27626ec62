use super::*;

fn map(rows: &[impl AsRef<str>]) -> Tilemap {
    let tile = drawn(16, 16, |canvas| canvas.clear(Color::WHITE));
    Tilemap::from_ascii(rows, &[('#', &tile), ('~', &tile)]).unwrap()
}

fn contacts(floor: bool, wall: bool, ceiling: bool) -> Contacts {
    Contacts {
        floor,
        wall,
        ceiling,
    }
}

#[test]
fn rows_of_characters_become_tiles_and_objects() {
    let (red, blue) = (image(&["r"]), image(&["b"]));
    let mut map = Tilemap::from_ascii(&["r.P", " b"], &[('r', &red), ('b', &blue)]).unwrap();
    assert_eq!(map.object("P").unwrap().rect, Rect::new((2, 0), (1, 1)));
    let before = map.clone();
    map.set_tile("tiles", (2, 1), map.find_tile("r")).unwrap();
    map.set_tile("tiles", (0, 0), None).unwrap();
    assert_eq!(art(&drawn(3, 2, |c| before.draw(c))), ["r..", ".b."]);
    assert_eq!(art(&drawn(3, 2, |c| map.draw(c))), ["...", ".br"]);
    let found = map.tiles_in("tiles", Rect::new((0, 0), (2, 9)));
    assert_eq!(found, [(ivec2(1, 1), Tile::new(2))]);
    assert_eq!(map.tile_class(found[0].1), "b");

    assert_fails(map.set_tile("walls", (0, 0), None), &["walls", "tiles"]);
    assert_fails(map.set_tile("tiles", (3, 0), None), &["outside"]);
    assert_fails(map.set_tile("tiles", (0, 0), Tile::new(3)), &["tile 3"]);
    assert_fails(map.object("exit"), &["exit"]);
    assert_fails(map.solid("wall"), &["wall"]);
}

#[test]
fn each_side_stops_a_body_at_any_speed_and_is_reported() {
    let room = map(&["#####", "#   #", "#   #", "#####"]);
    for speed in [50.0, 1e4, 1e30, f32::INFINITY] {
        for (motion, end, expected) in [
            (vec2(0.0, speed), (30, 38), contacts(true, false, false)),
            (vec2(0.0, -speed), (30, 16), contacts(false, false, true)),
            (vec2(-speed, 0.0), (16, 20), contacts(false, true, false)),
            (vec2(speed, speed), (54, 38), contacts(true, true, false)),
        ] {
            let mut body = Rect::new((30, 20), (10, 10));
            assert_eq!(room.move_and_slide(&mut body, motion), expected);
            assert_eq!(body, Rect::new(end, (10, 10)));
        }
    }
}

#[test]
fn a_fast_diagonal_move_hits_a_lone_tile_on_its_line() {
    let lone = map(&["....", "....", "..#.", "...."]);
    let mut body = Rect::new((0, 4), (8, 8));
    assert!(lone.move_and_slide(&mut body, (100, 100)).wall);
    assert_eq!(body.pos, vec2(24.0, 104.0));
}

#[test]
fn no_seam_snags_a_body_that_presses_along_a_floor_or_a_wall() {
    let floor = map(&[" ".repeat(1000), "#".repeat(1000)]);
    let wall = map(&[" #"; 1000]);
    for (side, step) in [(16.0, 16.0), (8.0, 4.0), (7.3, 3.7), (0.0, 8.0)] {
        let mut walker = Rect::new((0.0, 16.0 - side), (side, side));
        let mut slider = Rect::new((16.0 - side, 0.0), (side, side));
        if side == 0.0 {
            (walker.pos.y, slider.pos.x) = (15.0, 15.0);
        }
        for _ in 0..(15_900.0 / step) as i32 {
            let walked = floor.move_and_slide(&mut walker, (step, 4.0));
            assert_eq!(walked, contacts(true, false, false), "{walker:?}");
            let slid = wall.move_and_slide(&mut slider, (4.0, step));
            assert_eq!(slid, contacts(false, true, false), "{slider:?}");
        }
        assert!(walker.pos.x > 15_800.0 && slider.pos.y > 15_800.0);
    }
}

#[test]
fn a_body_fits_a_gap_of_its_own_size_and_can_leave_a_tile_that_it_starts_in() {
    let tunnel = map(&[".###", "....", "####"]);
    let mut body = Rect::new((0, 16), (16, 16));
    assert!(!tunnel.move_and_slide(&mut body, (40, 1)).wall);
    assert_eq!(body.pos, vec2(40.0, 16.0));
    let mut stuck = Rect::new((20, 4), (8, 8));
    tunnel.move_and_slide(&mut stuck, (f32::NAN, 99));
    assert_eq!(stuck.pos, vec2(20.0, 24.0));
}

#[test]
fn every_tile_is_solid_until_some_are_named() {
    let pool = map(&["~#"]);
    assert!(pool.is_solid((8, 8)));
    let pool = pool.solid("#").unwrap();
    assert!(!pool.is_solid((15.9, 8)) && pool.is_solid((16, 8)));
}

#[test]
fn a_body_thrown_about_a_closed_maze_never_enters_a_wall() {
    let mut roll = dice(2);
    for _ in 0..30 {
        let mut cell = |x: usize, y: usize| {
            let edge = x.is_multiple_of(39) || y.is_multiple_of(19);
            if edge || (x + y > 6 && roll(6) == 0) {
                '#'
            } else {
                ' '
            }
        };
        let rows: Vec<String> = (0..20)
            .map(|y| (0..40).map(|x| cell(x, y)).collect())
            .collect();
        let maze = map(&rows);
        let size = vec2(roll(240) as f32, roll(240) as f32) / 10.0 + 1.0;
        let mut body = Rect::new((16, 16), size);
        for _ in 0..300 {
            let scale = [0.001, 0.13, 1.0, 16.0, 1e5][roll(5)];
            let motion = vec2(roll(41) as f32 - 20.0, roll(41) as f32 - 20.0) * scale;
            let start = body.pos;
            if maze.move_and_slide(&mut body, motion) == Contacts::default() {
                assert!(body.pos.abs_diff_eq(start + motion, 1e-3));
            }
            let (min, max) = ((body.min() + 1e-3) / 16.0, (body.max() - 1e-3) / 16.0);
            for row in &rows[min.y as usize..=max.y as usize] {
                assert!(!row[min.x as usize..=max.x as usize].contains('#'));
            }
        }
    }
}

#[test]
fn a_body_from_far_outside_the_map_still_hits_it() {
    let wall = map(&["#"]);
    for far in [1e3, 1e7, 1e12] {
        let mut body = Rect::new((-far, 4), (8, 8));
        assert!(wall.move_and_slide(&mut body, (3.0 * far, 0)).wall, "{far}");
        assert_eq!(body.pos, vec2(-8.0, 4.0));
    }
}
