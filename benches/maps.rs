//! Times searching, changing and copying tile maps: `cargo bench --bench maps`.
//!
//! Each figure is the least of many runs.

use std::hint::black_box;
use std::time::{Duration, Instant};

use onframe::prelude::*;
use rand_pcg::rand_core::Rng;

fn time<T>(name: &str, mut run: impl FnMut() -> T) {
    let (begun, mut least) = (Instant::now(), Duration::MAX);
    while begun.elapsed() < Duration::from_millis(200) {
        let start = Instant::now();
        black_box(run());
        least = least.min(start.elapsed());
    }
    println!("{:>9.4} ms  {name}", least.as_secs_f64() * 1e3);
}

/// A maze with one winding way between any two cells, until `holes` walls are knocked out.
fn maze(side: usize, seed: u64, holes: usize) -> Vec<String> {
    let mut rng = rand_pcg::Pcg32::new(seed, 0);
    let mut roll = |limit: usize| rng.next_u32() as usize % limit;
    let (mut cells, mut trail) = (vec![vec!['#'; side]; side], vec![(1_usize, 1_usize)]);
    cells[1][1] = '.';
    while let Some(&(x, y)) = trail.last() {
        let mut ways = vec![
            (x + 2, y),
            (x, y + 2),
            (x.wrapping_sub(2), y),
            (x, y.wrapping_sub(2)),
        ];
        ways.retain(|&(x, y)| x < side && y < side && cells[y][x] == '#');
        if ways.is_empty() {
            trail.pop();
            continue;
        }
        let (to_x, to_y) = ways[roll(ways.len())];
        (cells[to_y][to_x], cells[y.midpoint(to_y)][x.midpoint(to_x)]) = ('.', '.');
        trail.push((to_x, to_y));
    }
    (0..holes).for_each(|_| cells[roll(side)][roll(side)] = '.');
    cells.into_iter().map(String::from_iter).collect()
}

fn main() -> Result<()> {
    let tile = Image::from_rgba(16, 16, &[255; 16 * 16 * 4])?;
    let build = |rows: &[String]| Tilemap::from_ascii(rows, &[('#', &tile), ('.', &tile)]);
    let middle = |n: usize| Vec2::splat(n as f32 * 16.0 + 8.0);

    for (seed, holes) in [
        (1, 0),
        (2, 0),
        (3, 0),
        (4, 0),
        (5, 0),
        (6, 2000),
        (7, 20_000),
    ] {
        let map = build(&maze(256, seed, holes))?;
        let steps = map
            .path(middle(1), middle(255))
            .map_or(0, |path| path.len());
        let name = format!("path of {steps} steps across a maze of 256 with {holes} holes");
        time(&name, || map.path(middle(1), middle(255)));
    }
    for side in [256, 2048] {
        let field = build(&vec![".".repeat(side); side])?;
        time(&format!("path across an open field of {side}"), || {
            field.path(middle(1), middle(side - 1))
        });
        time(&format!("ray across an open field of {side}"), || {
            field.raycast(middle(1), middle(side - 1))
        });

        let mut map = build(&maze(side, 8, side * side / 4))?;
        let steps = map
            .path(middle(101), middle(109))
            .map_or(0, |path| path.len());
        time(
            &format!("path of {steps} steps in a maze of {side}"),
            || map.path(middle(101), middle(109)),
        );
        time(&format!("360 rays in a maze of {side}"), || {
            let far = |n| middle(101) + Vec2::from_angle((n as f32).to_radians()) * 4096.0;
            (0..360)
                .filter_map(|n| map.raycast(middle(101), far(n)))
                .count()
        });
        let wall = map.find_tile("#");
        for (x, y) in (0..9)
            .filter(|&n| n != 4)
            .map(|n| (200 + n % 3, 200 + n / 3))
        {
            map.set_tile("tiles", (x, y), wall)?;
        }
        time(
            &format!("no path into a sealed cell in a maze of {side}"),
            || map.path(middle(1), middle(201)),
        );
        time(
            &format!("600 copies of a map of {side}, each with a change"),
            || {
                let mut map = map.clone();
                let mut tick = |n| {
                    map.set_tile("tiles", (n % 256, n / 3), None)
                        .map(|()| map.clone())
                };
                (0..600).map(&mut tick).collect::<Vec<_>>()
            },
        );
    }
    Ok(())
}
