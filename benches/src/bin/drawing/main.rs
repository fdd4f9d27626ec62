//! Times onframe's canvas beside other CPU renderers, and prints Markdown tables.
//!
//! Arguments: words that pick scenes by name, `--quick` to leave out the second table,
//! `--alone` to run only onframe, for a profiler, and
//! `--level=N` for the SIMD level N steps below the best.

mod ours;
mod pixman;
mod scene;
mod scenes;
mod sdl;
mod skia;
mod vello;

use std::time::{Duration, Instant};

use onframe::{Font, ivec2};

use scene::{Renderer, Scene};
use scenes::Setup;

const PEERS: [&str; 5] = ["tiny-skia", "vello_cpu", "SDL2", "pixman", "plain loop"];

/// Stands for whichever peer is the fastest.
const BEST: &str = "best";

/// The peer to beat, and by how much on one thread and with the default settings.
type Target = Option<(&'static str, f64, f64)>;

type Entry = (&'static str, fn(Setup) -> Scene, Target);

const SCENES: &[Entry] = &[
    ("opaque rects", |s| s.rects(255), Some(("pixman", 3.0, 3.0))),
    (
        "translucent rects",
        |s| s.rects(128),
        Some(("pixman", 3.4, 8.0)),
    ),
    (
        "cut-out sprites",
        |s| s.sprites(false, false),
        Some(("pixman", 4.0, 4.0)),
    ),
    (
        "soft sprites",
        |s| s.sprites(true, false),
        Some(("pixman", 4.5, 6.5)),
    ),
    (
        "rotated sprites",
        |s| s.rotated(false),
        Some(("vello_cpu", 4.0, 6.0)),
    ),
    ("tiles as sprites", Setup::tiles, Some(("pixman", 3.4, 5.5))),
    (
        "tiles as a map, cached",
        Setup::map,
        Some(("pixman", 5.0, 5.0)),
    ),
    ("circles", Setup::circles, Some(("vello_cpu", 8.0, 12.0))),
    ("lines", Setup::lines, Some(("vello_cpu", 5.0, 8.0))),
    ("polygons", Setup::polygons, Some(("vello_cpu", 2.6, 4.5))),
    (
        "opaque rects, a tenth",
        |s| s.tenth().rects(255),
        Some((BEST, 1.0, 2.0)),
    ),
    (
        "polygons, a tenth",
        |s| s.tenth().polygons(),
        Some(("vello_cpu", 1.0, 2.6)),
    ),
    ("scaling 4x", Setup::scaling, Some(("pixman", 2.5, 2.5))),
    (
        "text",
        |s| s.text(Font::default()),
        Some(("pixman", 2.0, 2.0)),
    ),
    (
        "text, pixel font",
        |s| s.text(Font::pixel()),
        Some(("pixman", 2.0, 2.0)),
    ),
    ("rotated sprites, bilinear", |s| s.rotated(true), None),
    ("tinted sprites", |s| s.sprites(true, true), None),
    ("scaled sprites", Setup::scaled, None),
    ("sprites under a camera", Setup::camera, None),
    ("set_pixel", Setup::set_pixel, None),
    ("shade", Setup::shade, None),
];

const USUAL: Setup = Setup {
    size: ivec2(1280, 720),
    share: 1.0,
    sprite: 32,
};

const VARIATIONS: [(&str, Setup); 6] = [
    (
        "a tenth",
        Setup {
            share: 0.1,
            ..USUAL
        },
    ),
    (
        "320x180",
        Setup {
            size: ivec2(320, 180),
            share: 0.03,
            ..USUAL
        },
    ),
    (
        "2557x1439",
        Setup {
            size: ivec2(2557, 1439),
            share: 0.3,
            ..USUAL
        },
    ),
    ("8 px", Setup { sprite: 8, ..USUAL }),
    (
        "100 px",
        Setup {
            sprite: 100,
            share: 0.04,
            ..USUAL
        },
    ),
    (
        "512 px",
        Setup {
            sprite: 512,
            share: 0.002,
            ..USUAL
        },
    ),
];

/// Milliseconds a frame.
struct Times {
    one_thread: f64,
    default: f64,
    peers: [Option<f64>; 5],
}

impl Times {
    fn best_peer(&self) -> (&'static str, f64) {
        let times = PEERS
            .into_iter()
            .zip(self.peers)
            .filter_map(|(name, time)| Some((name, time?)));
        times.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
    }
}

fn measure(name: &str, scene: &Scene, level: usize, budget: Duration) -> Times {
    fn boxed<'a>(renderer: impl Renderer + 'a) -> Box<dyn Renderer + 'a> {
        Box::new(renderer)
    }
    let has_items = scene.plain.is_none();
    let mut renderers = [
        Some(boxed(ours::Onframe::new(scene, Some(1), level))),
        Some(boxed(ours::Onframe::new(scene, None, level))),
        skia::Skia::new(scene).filter(|_| has_items).map(boxed),
        has_items.then(|| boxed(vello::Vello::new(scene))),
        sdl::Sdl::new(scene).map(boxed),
        pixman::Pixman::new(scene).filter(|_| has_items).map(boxed),
        (!has_items).then(|| boxed(ours::PlainLoop::new(scene))),
    ];
    let (mut best, mut spent) = ([f64::INFINITY; 7], [Duration::ZERO; 7]);
    const ROUNDS: u32 = 12;
    for round in 1..=ROUNDS {
        // Each draws until it has had its share of the time so far, so slow ones skip rounds.
        for (index, renderer) in renderers.iter_mut().enumerate() {
            let Some(renderer) = renderer else { continue };
            while spent[index] < budget * round / ROUNDS {
                let start = Instant::now();
                renderer.draw();
                let time = start.elapsed();
                spent[index] += time;
                best[index] = best[index].min(time.as_secs_f64() * 1e3);
            }
        }
    }
    let [Some(ours), Some(threaded), peers @ ..] = renderers.map(|r| r.map(|mut r| r.pixels()))
    else {
        unreachable!()
    };
    assert!(ours == threaded, "{name}: threads changed the picture");
    for (peer, pixels) in PEERS.iter().zip(peers) {
        let difference = pixels.map_or(0.0, |pixels| mean_difference(&ours, &pixels));
        // SDL2 turns sprites on whole pixels. For the rest, anti-aliasing and rounding differ a little.
        let allowed = if *peer == "SDL2" { 12.0 } else { 3.0 };
        assert!(
            difference < allowed,
            "{name}: {peer}'s picture differs by {difference:.1} levels of 255"
        );
    }
    let [one_thread, default, peers @ ..] = best;
    Times {
        one_thread,
        default,
        peers: peers.map(|time| time.is_finite().then_some(time)),
    }
}

fn mean_difference(a: &[u32], b: &[u32]) -> f64 {
    assert_eq!(a.len(), b.len());
    let channels = |(a, b): (&u32, &u32)| {
        [0, 8, 16].map(|shift| ((a >> shift) as u8).abs_diff((b >> shift) as u8))
    };
    a.iter()
        .zip(b)
        .flat_map(channels)
        .map(u64::from)
        .sum::<u64>() as f64
        / (a.len() * 3) as f64
}

fn ratio(ratio: f64, target: Option<f64>) -> String {
    match target {
        Some(target) if ratio < target => format!("**{ratio:.2}x, missed** ({target})"),
        Some(target) => format!("{ratio:.1}x ({target})"),
        None => format!("{ratio:.1}x"),
    }
}

fn header(cells: &[&str]) {
    println!("| {} |\n|{}", cells.join(" | "), "---|".repeat(cells.len()));
}

fn main() {
    let (flags, words): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|word| word.starts_with("--"));
    let level = flags
        .iter()
        .find_map(|flag| flag.strip_prefix("--level="))
        .map_or(0, |n| n.parse().expect("a level"));
    let chosen = || {
        SCENES
            .iter()
            .filter(|scene| words.is_empty() || words.iter().any(|word| scene.0.contains(word)))
    };

    if flags.iter().any(|flag| flag == "--alone") {
        for &(name, scene, _) in chosen() {
            let (scene, mut best, begun) = (scene(USUAL), Duration::MAX, Instant::now());
            let mut ours = ours::Onframe::new(&scene, Some(1), level);
            while begun.elapsed() < Duration::from_secs(1) {
                let start = Instant::now();
                ours.draw();
                best = best.min(start.elapsed());
            }
            println!("{name}: {best:.2?}");
        }
        return;
    }

    let ours = [
        "onframe, 1 thread",
        "onframe, default",
        "against",
        "1 thread (target)",
        "default (target)",
    ];
    header(&[&["scene"], &PEERS[..], &ours].concat());
    for &(name, scene, target) in chosen() {
        let times = measure(name, &scene(USUAL), level, Duration::from_millis(300));
        let named = target.filter(|target| target.0 != BEST);
        let (peer, time) = named.map_or(times.best_peer(), |(peer, ..)| {
            (
                peer,
                times.peers[PEERS.iter().position(|&name| name == peer).unwrap()].unwrap(),
            )
        });
        println!(
            "| {name} | {} | {:.3} | {:.3} | {peer} | {} | {} |",
            times
                .peers
                .map(|time| time.map_or(String::new(), |time| format!("{time:.2}")))
                .join(" | "),
            times.one_thread,
            times.default,
            ratio(time / times.one_thread, target.map(|target| target.1)),
            ratio(time / times.default, target.map(|target| target.2)),
        );
    }
    if flags.iter().any(|flag| flag == "--quick") {
        return;
    }

    println!();
    header(
        &[
            &["1 thread against the best peer"],
            &VARIATIONS.map(|variation| variation.0)[..],
        ]
        .concat(),
    );
    let is_varied =
        |entry: &&Entry| !entry.0.ends_with("tenth") && entry.1(VARIATIONS[1].1).plain.is_none();
    for &(name, scene, _) in chosen().filter(is_varied) {
        let cells = VARIATIONS.map(|(_, setup)| {
            if setup.sprite != USUAL.sprite && (!name.contains("sprites") || name.contains("tiles"))
            {
                return String::new();
            }
            let times = measure(name, &scene(setup), level, Duration::from_millis(60));
            let ratio = times.best_peer().1 / times.one_thread;
            if ratio < 1.0 {
                format!("**{ratio:.2}x, missed**")
            } else {
                format!("{ratio:.1}x")
            }
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
}
