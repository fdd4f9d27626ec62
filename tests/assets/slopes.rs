use super::map_files::{layer, load, tmx};
use super::*;

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;

/// A map of 16-pixel tiles. Tile 1 is solid, and each later one has these collision objects.
fn shaped(shapes: &[String], width: usize, cells: &[u32]) -> Tilemap {
    let folder = Folder::new();
    folder.write("tile.png", png(&[&"r".repeat(16)[..]; 16]));
    let image = "<image source='tile.png'/>";
    let mut body = format!("<tileset firstgid='1'><tile id='0' type='solid'>{image}</tile>");
    for (id, shape) in (1..).zip(shapes) {
        body += &format!("<tile id='{id}'>{image}<objectgroup>{shape}</objectgroup></tile>");
    }
    let text: Vec<_> = cells.iter().map(u32::to_string).collect();
    body += &["</tileset>", &layer(width, "", &text.join(","))].concat();
    load(
        &folder,
        tmx(width as u32, (cells.len() / width) as u32, 16, &body),
    )
    .unwrap()
}

fn polygon(points: &str) -> String {
    format!("<object><polygon points='{points}'/></object>")
}

#[test]
fn each_box_of_a_tile_blocks_and_not_the_space_between() {
    let map = Tilemap::load("tests/assets/files/corner-tile.tmx").unwrap();
    assert!(!map.is_solid((26, 26)) && map.is_solid((18, 26)));
    let mut body = Rect::new((24, 40), (6, 6));
    assert!(map.move_and_slide(&mut body, (0, -40)).ceiling);
    assert_eq!(body.pos, vec2(24.0, 20.0));
    assert_eq!(map.raycast((26, 26), (0, 26)), Some(vec2(20.0, 26.0)));
    // The way out of the corner is round its arms.
    let path = map.path((26, 26), (8, 8)).unwrap();
    assert!(
        path.len() > 2 && map.raycast((26, 26), path[0]).is_none(),
        "{path:?}"
    );
}

#[test]
fn a_body_climbs_a_ramp_and_stands_still_on_it() {
    let map = Tilemap::load("tests/assets/files/slope.tmx").unwrap();
    let mut body = Rect::new((0, 26), (6, 6));
    (0..40).for_each(|_| assert!(map.move_and_slide(&mut body, (1, 1)).floor));
    assert_eq!(body.pos, vec2(40.0, 10.0));
    let mut body = Rect::new((18, 0), (6, 6));
    (0..9).for_each(|_| assert!(map.move_and_slide(&mut body, (0, 50)).floor));
    assert_eq!(body.pos, vec2(18.0, 18.0));
    assert!(map.is_solid((30, 20)) && !map.is_solid((18, 28)));
    assert_eq!(map.raycast((0, 28), (60, 28)), Some(vec2(20.0, 28.0)));
    assert_eq!(map.raycast((24, 24), (0, 0)), None);
}

#[test]
fn a_steep_slope_is_a_wall_to_slide_down() {
    let map = shaped(&[polygon("8,16 16,0 16,16")], 1, &[2, 2, 1]);
    let mut body = Rect::new((0, 28), (4, 4));
    for _ in 0..20 {
        map.move_and_slide(&mut body, (1, 0.1));
    }
    assert_eq!(body.pos, vec2(4.0, 28.0));
    let mut body = Rect::new((11, -4), (4, 4));
    let contacts = map.move_and_slide(&mut body, (0, 10));
    assert_eq!(contacts, Contacts::default());
    assert!(body.pos.abs_diff_eq(vec2(7.0, 6.0), 1e-4), "{body:?}");

    // No seam holds a body that presses against it.
    let cliff = shaped(
        &[polygon("8,16 16,0 16,16"), polygon("0,16 8,0 16,0 16,16")],
        1,
        &[2, 3],
    );
    let mut body = Rect::new((11, -2), (4, 4));
    (0..200).for_each(|_| assert!(!cliff.move_and_slide(&mut body, (1, 0.1)).floor));
    assert!(body.pos.abs_diff_eq(vec2(1.0, 18.0), 1e-2), "{body:?}");
}

#[test]
fn ellipses_lines_and_turned_boxes_block_where_they_are() {
    let shapes = [
        "<object width='16' height='16'><ellipse/></object>",
        "<object y='8'><polyline points='0,0 16,0'/></object>",
        "<object x='8' width='8' height='8' rotation='45'/>",
        "<object x='8' y='8'><point/></object>",
    ];
    let map = shaped(&shapes.map(String::from), 4, &[2, 3, 4, 5]);
    for (x, top) in [
        (3.0, 8.0 - 39_f32.sqrt()),
        (20.0, 8.0),
        (43.0, 3.0),
        (56.0, 99.0),
    ] {
        let mut body = Rect::new((x, -1), (0.01, 1));
        map.move_and_slide(&mut body, (0, 99));
        let seen = map.raycast((x, -9), (x, 99)).map_or(99.0, |hit| hit.y);
        assert!(
            (body.max().y - top).abs().max((seen - top).abs()) < 0.2,
            "{x}: {body:?}, {seen}"
        );
    }
}

#[test]
fn a_walker_follows_any_hills_at_full_speed_and_never_leaves_the_ground() {
    let mut roll = dice(6);
    for round in 0..24 {
        // Drawn by hand, in every other round: each corner is off by up to a fifth of a pixel.
        let error = [0.0, 0.2][round % 2];
        let mut ramp = |left: i32, right: i32| {
            let corners = [(0, 16 - left), (16, 16 - right), (16, 16), (0, 16)];
            let mut off = |n: i32| n as f32 + error * (roll(21) as f32 / 10.0 - 1.0);
            let corners = corners[(left == 0) as usize..].iter();
            polygon(
                &corners
                    .map(|&(x, y)| format!("{},{} ", off(x), off(y)))
                    .collect::<String>(),
            )
        };
        let shapes = [ramp(0, 16), ramp(0, 8), ramp(8, 16)];
        // The ground's y at each column's left edge, and the tile at its surface.
        let (mut heights, mut tops) = (vec![320_i32], Vec::new());
        while tops.len() < 40 {
            let parts: &[(u32, i32)] = match roll(5) {
                0 => &[(1, 0)],
                1 => &[(2, -16)],
                2 => &[(2 | FLIP_X, 16)],
                3 => &[(3, -8), (4, -8)],
                _ => &[(4 | FLIP_X, 8), (3 | FLIP_X, 8)],
            };
            for &(tile, drop) in parts {
                let from = heights[tops.len()];
                tops.push((tile, from.min(from + drop) / 16));
                heights.push(from + drop);
            }
        }
        let cell = |y| {
            tops.iter()
                .map(move |&(tile, top)| if y == top { tile } else { (y > top).into() })
        };
        let map = shaped(
            &shapes,
            tops.len(),
            &(0..40).flat_map(cell).collect::<Vec<_>>(),
        );
        let ground = |x: f32| {
            let [a, b] = [0, 1].map(|i| heights[(x / 16.0) as usize + i] as f32);
            a + (b - a) * (x / 16.0).fract()
        };
        for _ in 0..6 {
            let size = [
                vec2(6.0, 6.0),
                vec2(16.0, 16.0),
                vec2(9.3, 21.7),
                vec2(27.0, 5.0),
            ][roll(4)];
            let (speed, gravity) = (
                [0.7, 1.0, 2.0, 3.3, 8.0][roll(5)],
                [0.01, 0.3, 1.0, 9.0][roll(4)],
            );
            let mut body = Rect::new((9, 0), size);
            map.move_and_slide(&mut body, (0, 999));
            for step in [speed, -speed]
                .map(|step| vec![step; (590.0 / speed) as usize])
                .concat()
            {
                let before = body;
                let contacts = map.move_and_slide(&mut body, (step, gravity));
                let (left, right) = (body.min().x, body.max().x);
                let peaks = (left as i32 / 16 + 1..=right as i32 / 16).map(|i| i as f32 * 16.0);
                let highest = peaks.chain([left, right]).map(ground).fold(999.0, f32::min);
                assert!(
                    contacts
                        == Contacts {
                            floor: true,
                            ..Contacts::default()
                        }
                        && (left - before.pos.x - step).abs() < 2e-3
                        && (body.max().y - highest).abs() < 2e-3 + 3.0 * error,
                    "round {round}: {before:?} by {step}, {gravity}: {body:?}, {contacts:?}, ground at {highest}"
                );
            }
        }
    }
}

#[test]
fn a_body_thrown_about_a_cave_of_polygons_never_enters_one() {
    let mut roll = dice(8);
    let shapes = [
        "0,16 16,0 16,16",
        "0,16 16,8 16,16",
        "0,16 16,8 16,0",
        "0,0 16,0 9,5 16,16 1,13",
        "3.3,1.7 12.1,0.4 7.7,15.2",
    ];
    for _ in 0..20 {
        let cell = |i: usize| match (i % 16, i / 16) {
            (0 | 15, _) | (_, 0 | 11) => 1,
            (1 | 2, 1 | 2) => 0,
            _ if roll(3) > 0 => 0,
            _ => (1 + roll(6) as u32) | (roll(8) as u32) << 29,
        };
        let cave = shaped(
            &shapes.map(polygon),
            16,
            &(0..16 * 12).map(cell).collect::<Vec<_>>(),
        );
        let mut body = Rect::new(
            (16, 16),
            vec2(roll(140) as f32, roll(140) as f32) / 10.0 + 1.0,
        );
        for _ in 0..150 {
            let scale = [0.001, 0.05, 0.13, 1.0, 1e5][roll(5)];
            let motion = vec2(roll(41) as f32 - 20.0, roll(41) as f32 - 20.0) * scale;
            // The same push again and again drives it into corners.
            for _ in 0..8 {
                let before = body;
                cave.move_and_slide(&mut body, motion);
                let inner = body.grow(-0.01);
                let corners =
                    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|c| inner.pos + c * inner.size);
                let is_clear = |i: usize| cave.raycast(corners[i], corners[(i + 1) % 4]).is_none();
                assert!((0..4).all(is_clear), "{before:?} by {motion}: {body:?}");
                assert!(Rect::new((16, 16), (224, 160)).contains(body.center()));
            }
        }
    }
}

#[test]
fn a_sloping_ceiling_guides_a_body_along_and_a_wedge_stops_it() {
    let roof = 2 | FLIP_Y;
    let map = shaped(
        &[polygon("0,16 16,0 16,16")],
        3,
        &[roof, 1, 1, 0, roof, 1, 1, 1, 1],
    );
    let mut body = Rect::new((-6, 0), (4, 4));
    for _ in 0..20 {
        assert!(!map.move_and_slide(&mut body, (1, 0)).wall);
    }
    assert!(body.pos.abs_diff_eq(vec2(14.0, 18.0), 1e-3), "{body:?}");
    assert!(map.move_and_slide(&mut body, (99, 0)).wall);
    assert!(body.pos.abs_diff_eq(vec2(24.0, 28.0), 1e-3), "{body:?}");
}

#[test]
fn a_jump_leaves_a_slope_and_passes_up_through_a_one_way_one() {
    let one_way = "</objectgroup><properties><property name='one_way' value='true'/></properties><objectgroup>";
    let map = shaped(&[polygon("0,16 16,0 16,16") + one_way], 1, &[2]);
    let mut body = Rect::new((4, 30), (4, 4));
    assert_eq!(map.move_and_slide(&mut body, (0, -40)), Contacts::default());
    assert!(map.move_and_slide(&mut body, (0, 99)).floor);
    assert_eq!(body.pos, vec2(4.0, 4.0));
    assert_eq!(map.move_and_slide(&mut body, (1, -3)), Contacts::default());
    assert_eq!(body.pos, vec2(5.0, 1.0));
    assert_eq!(map.raycast((8, 30), (8, -9)), None);
    assert_eq!(map.raycast((8, -9), (8, 30)), Some(vec2(8.0, 8.0)));
}
