use super::*;

const SIDE: f32 = 16.0;

fn map(rows: &[impl AsRef<str>]) -> Tilemap {
    let tile = drawn(16, 16, |canvas| canvas.clear(Color::WHITE));
    // Half of the maps number their tiles as a large tileset would.
    let unused = vec![('u', &tile); rows.len() % 2 * 99];
    Tilemap::from_ascii(
        rows,
        &[&[('#', &tile)], &unused[..], &[('.', &tile)]].concat(),
    )
    .unwrap()
}

fn middle(cell: IVec2) -> Vec2 {
    (cell.as_vec2() + 0.5) * SIDE
}

fn scattered(roll: &mut impl FnMut(usize) -> usize, percent: usize) -> Vec<String> {
    let (width, height) = (1 + roll(50), 1 + roll(40));
    let mut row = |_| {
        (0..width)
            .map(|_| if roll(100) < percent { '#' } else { '.' })
            .collect()
    };
    (0..height).map(&mut row).collect()
}

fn is_free(rows: &[String], cell: IVec2) -> bool {
    let row = rows.get(cell.y as usize);
    row.and_then(|row| row.as_bytes().get(cell.x as usize)) == Some(&b'.')
}

/// The cost of a step, at 5 straight and 7 diagonally, if it is allowed.
fn step_cost(rows: &[String], from: IVec2, to: IVec2) -> Option<i32> {
    let (step, corners) = (
        (to - from).abs(),
        [ivec2(from.x, to.y), ivec2(to.x, from.y), to],
    );
    let allowed = step.max_element() == 1 && corners.iter().all(|&cell| is_free(rows, cell));
    allowed.then_some(5 + 2 * step.min_element())
}

#[test]
fn a_path_is_legal_and_as_short_as_a_plain_flood_finds() {
    let mut roll = dice(4);
    let (mut found, mut refused) = (0, 0);
    for round in 0..60 {
        let rows = scattered(&mut roll, [5, 25, 40][round % 3]);
        let maze = map(&rows);
        let mut cell = || ivec2(roll(rows[0].len()) as i32, roll(rows.len()) as i32);
        let start = cell();
        let mut costs = std::collections::HashMap::new();
        let mut queue = std::collections::VecDeque::new();
        queue.extend(is_free(&rows, start).then_some((start, 0)));
        while let Some((at, cost)) = queue.pop_front() {
            if costs.get(&at).is_none_or(|&known| cost < known) {
                costs.insert(at, cost);
                let around = (0..9).map(|i| at + ivec2(i % 3, i / 3) - 1);
                queue.extend(around.filter_map(|to| Some((to, cost + step_cost(&rows, at, to)?))));
            }
        }
        for goal in (0..20).map(|_| cell()).filter(|&goal| goal != start) {
            let cost = maze.path(middle(start), middle(goal)).map(|path| {
                assert_eq!(path.last(), Some(&middle(goal)));
                let cells: Vec<_> = [start]
                    .into_iter()
                    .chain(path.iter().map(|&p| maze.cell_at(p)))
                    .collect();
                cells
                    .windows(2)
                    .map(|pair| step_cost(&rows, pair[0], pair[1]).unwrap())
                    .sum()
            });
            assert_eq!(
                cost,
                costs.get(&goal).copied(),
                "{start} to {goal} in {rows:#?}"
            );
            *(if cost.is_some() {
                &mut found
            } else {
                &mut refused
            }) += 1;
        }
    }
    assert!(found > 300 && refused > 300, "{found}, {refused}");
}

#[test]
fn a_path_ends_at_the_very_point_and_needs_both_ends_free_and_inside() {
    let room = map(&["..#", "..."]);
    assert_eq!(room.path((1, 1), (3, 5)), Some(vec![vec2(3.0, 5.0)]));
    assert_eq!(
        room.path((1, 1), (45, 30)),
        Some(vec![vec2(24.0, 24.0), vec2(45.0, 30.0)])
    );
    for bad in [
        vec2(40.0, 8.0),
        vec2(-1.0, 8.0),
        vec2(8.0, 32.0),
        Vec2::NAN,
        Vec2::MAX,
    ] {
        assert_eq!(
            [room.path((1, 1), bad), room.path(bad, (1, 1))],
            [None, None]
        );
    }
}

#[test]
fn a_ray_stops_where_small_steps_along_it_first_meet_a_wall() {
    let (mut roll, mut hits) = (dice(5), 0);
    for _ in 0..40 {
        let maze = map(&scattered(&mut roll, 6));
        for _ in 0..25 {
            let [from, to] =
                [(); 2].map(|()| vec2(roll(9000) as f32, roll(7000) as f32) / 9.7 - 60.0);
            let hit = maze.raycast(from, to);
            let clear = from.distance(hit.unwrap_or(to));
            let mut steps = (0..(clear * 2.0 - 0.1).ceil() as i32).map(|n| n as f32 / 2.0);
            assert!(
                !steps.any(|way| maze.is_solid(from.move_towards(to, way))),
                "{from} {to}"
            );
            if let Some(hit) = hit {
                assert!(hit.distance(from.move_towards(to, clear)) < 0.01);
                let near = Rect::new(hit - 0.01, (0.02, 0.02));
                assert!(
                    maze.tiles_in("tiles", near)
                        .iter()
                        .any(|(_, tile)| tile.id == 1)
                );
                hits += 1;
            }
        }
    }
    assert!((200..800).contains(&hits), "{hits}");
}

#[test]
fn a_ray_slips_through_no_seam_and_may_start_on_a_surface() {
    let corner = map(&[".#", "#."]);
    assert_eq!(corner.raycast((8, 8), (24, 24)), Some(vec2(16.0, 16.0)));
    assert_eq!(corner.raycast((24, 24), (8, 8)), Some(vec2(16.0, 16.0)));
    let wall = map(&["..", "##"]);
    assert_eq!(wall.raycast((16, 0), (16, 1e30)), Some(vec2(16.0, 16.0)));
    assert_eq!(wall.raycast((8, 16), (20, 0)), None);
    assert_eq!(wall.raycast((8, 16), (8, 20)), Some(vec2(8.0, 16.0)));
    assert_eq!(wall.raycast((8, 20), (8, 20)), Some(vec2(8.0, 20.0)));
    assert_eq!(wall.raycast((8, 8), (8, 8)), None);
    assert_eq!(wall.raycast((8, 8), (f32::NAN, 99)), None);
}

#[test]
fn a_dot_in_the_legend_is_a_floor_under_everything_that_blocks_nothing() {
    let (wall, floor, torch) = (image(&["rr"]), image(&["gg"]), image(&["b."]));
    let legend = [('#', &wall), ('.', &floor), ('t', &torch)];
    let mut map = Tilemap::from_ascii(&["#.Pt "], &legend).unwrap();
    assert_eq!(art(&drawn(10, 1, |c| map.draw(c))), ["rrggggbg.."]);
    assert_eq!(
        [0, 2, 4, 6, 8].map(|x| map.is_solid((x, 0))),
        [true, false, false, true, false]
    );
    assert_eq!(map.tile("tiles", (2, 0)), map.find_tile("."));
    assert_eq!(map.tile("tiles", (f32::NAN, 0)), None);
    assert_eq!(map.tile("tiles", map.cell_at((0, f32::NAN))), None);
    map.set_tile("tiles", (0, 0), None).unwrap();
    map.set_tile("tiles", (1, 0), map.find_tile("t")).unwrap();
    assert_eq!(art(&drawn(10, 1, |c| map.draw(c))), ["ggbgggbg.."]);
    assert!(map.solid(".").unwrap().is_solid((4, 0)));
}
