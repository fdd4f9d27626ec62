//! Times `filter` against a plain loop, `blur` against libblur, and sharp drawing against the same
//! calls under a scale. All on one thread. Arguments are words that pick tables by name.

use std::hint::black_box;
use std::time::{Duration, Instant};

use libblur::{
    AnisotropicRadius, BlurImageMut, EdgeMode, EdgeMode2D, FastBlurChannels, ThreadingPolicy,
};
use onframe::__bench::Switches;
use onframe::prelude::*;

const SIZES: [(usize, usize); 3] = [(320, 180), (800, 450), (1920, 1080)];

type Scene<'a> = (&'a str, &'a dyn Fn(&mut Canvas));

/// The least time that `work` takes, in microseconds.
fn time(mut work: impl FnMut()) -> f64 {
    let (begun, mut best, mut runs) = (Instant::now(), Duration::MAX, 0);
    while runs < 3 || begun.elapsed() < Duration::from_millis(60) {
        let start = Instant::now();
        work();
        (best, runs) = (best.min(start.elapsed()), runs + 1);
    }
    best.as_secs_f64() * 1e6
}

fn pattern((width, height): (usize, usize)) -> Canvas {
    let mut canvas = Canvas::new(width, height);
    canvas.set_threads(Some(1));
    canvas.shade(|pos| Color::hex((pos.x as u32 * 7919) ^ (pos.y as u32 * 104_729) & 0xff_ffff));
    canvas
}

fn filter(name: &str, moved: impl Fn(Vec2) -> Vec2 + Sync) {
    for (width, height) in SIZES {
        let mut canvas = pattern((width, height));
        let (from, mut to) = (canvas.pixels().to_vec(), vec![0; width * height]);
        let ours = time(|| canvas.filter(|picture, pos| picture.at(moved(pos))));
        let plain = time(|| {
            for (y, row) in to.chunks_mut(width).enumerate() {
                for (x, pixel) in row.iter_mut().enumerate() {
                    let at = moved(vec2(x as i32 as f32, y as f32));
                    let x = (at.x as i32).clamp(0, width as i32 - 1) as usize;
                    let y = (at.y as i32).clamp(0, height as i32 - 1) as usize;
                    *pixel = from[y * width + x];
                }
            }
            black_box(&to);
        });
        println!(
            "| {name}, {width}x{height} | {ours:.0} | {plain:.0} | {:.2}x |",
            plain / ours
        );
    }
}

/// Both of libblur's modes here weigh pixels as onframe does, by a straight line.
fn blur() {
    for (width, height) in SIZES {
        for radius in [2, 10, 50] {
            let mut canvas = pattern((width, height));
            let mut bytes: Vec<u8> = canvas
                .pixels()
                .iter()
                .flat_map(|p| p.to_le_bytes())
                .collect();
            let channels = FastBlurChannels::Channels4;
            let mut image = BlurImageMut::borrow(&mut bytes, width as u32, height as u32, channels);
            let (reach, one) = (AnisotropicRadius::new(radius), ThreadingPolicy::Single);
            let edges = EdgeMode2D::new(EdgeMode::Clamp);
            let ours = time(|| canvas.blur(radius));
            let stack = time(|| libblur::stack_blur(&mut image, reach, one).unwrap());
            let fast = time(|| libblur::fast_gaussian(&mut image, reach, one, edges).unwrap());
            let ratio = stack.min(fast) / ours;
            println!(
                "| {width}x{height}, radius {radius} | {ours:.0} | {stack:.0} | {fast:.0} | {ratio:.2}x |"
            );
        }
    }
}

/// Frames of an 800x450 program, as a window of 2400x1350 gets them.
fn sharp() {
    let at = |n: usize| {
        vec2(
            n as f32 * 0.618_034 % 1.0 * 800.0,
            n as f32 * 0.754_877 % 1.0 * 450.0,
        )
    };
    let circles =
        |c: &mut Canvas, count| (0..count).for_each(|n| c.fill_circle(at(n), 4, Color::GOLD));
    let score = |c: &mut Canvas| c.text("Score 1200", (8, 8), Color::WHITE);
    let plasma = |c: &mut Canvas| c.shade(|pos| Color::rgba(pos.x as u8, pos.y as u8, 0, 128));
    let scenes: [Scene; 12] = [
        ("one circle", &|c| circles(c, 1)),
        ("2,000 circles", &|c| circles(c, 2000)),
        ("100,000 circles", &|c| circles(c, 100_000)),
        ("500 triangles", &|c| {
            (0..500).for_each(|n| {
                c.fill_triangle(at(n), at(n) + 20.0, at(n) + vec2(25.0, 0.0), Color::RED)
            })
        }),
        ("30 lines of text", &|c| {
            (0..30).for_each(|n| {
                c.text(
                    "The quick brown fox jumps over the lazy dog",
                    (0, n * 15),
                    Color::WHITE,
                )
            })
        }),
        ("1,000 set_pixel, text", &|c| {
            (0..1000).for_each(|n| c.set_pixel(at(n), Color::WHITE));
            score(c);
        }),
        ("set_pixel of every pixel", &|c| {
            (0..450).for_each(|y| (0..800).for_each(|x| c.set_pixel((x, y), Color::RED)))
        }),
        ("text, pixels_mut, text", &|c| {
            score(c);
            c.pixels_mut().fill(Color::RED.into());
            score(c);
        }),
        ("shade", &plasma),
        ("shade, text", &|c| {
            plasma(c);
            score(c);
        }),
        ("circles, shade", &|c| {
            circles(c, 2000);
            plasma(c);
        }),
        ("circles, blur", &|c| {
            circles(c, 2000);
            c.blur(6);
        }),
    ];
    let mut window = vec![0; 2400 * 1350];
    for (name, scene) in scenes {
        let [coarse, sharp] = [IVec2::ZERO, ivec2(2400, 1350)].map(|resolution| {
            let mut canvas = Canvas::new(800, 450);
            time(|| {
                canvas.set_resolution(resolution);
                canvas.set_threads(Some(1));
                canvas.clear(Color::BLACK);
                scene(&mut canvas);
                canvas
                    .sharpest()
                    .scale_into(&mut window, 2400, [0, 0], [2400, 1350]);
            })
        });
        let mut large = pattern((2400, 1350));
        let scaled = (!name.contains("pixel")).then(|| {
            time(|| {
                large.clear(Color::BLACK);
                large.with_transform(Affine2::from_scale(Vec2::splat(3.0)), scene);
                large.scale_into(&mut window, 2400, [0, 0], [2400, 1350]);
            })
        });
        let scaled = scaled.map_or(String::new(), |time| format!("{time:.0}"));
        println!("| {name} | {sharp:.0} | {coarse:.0} | {scaled} |");
    }
}

fn layer() {
    for size in SIZES {
        let (mut canvas, mut layer) = (pattern(size), pattern(size));
        let [direct, copied] = [false, true].map(|copy| {
            time(|| {
                layer.clear(Color::GRAY);
                canvas.with_blend(Blend::Multiply, |c| match copy {
                    true => c.draw(&layer.to_image(), (0, 0)),
                    false => c.draw(&mut layer, (0, 0)),
                });
                black_box(canvas.pixels());
            })
        });
        println!("| {}x{} | {direct:.0} | {copied:.0} |", size.0, size.1);
    }
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let table = |name: &str, columns: &[&str], rows: &dyn Fn()| {
        if words.is_empty() || words.iter().any(|word| word == name) {
            let rule = "---|".repeat(columns.len() + 1);
            println!(
                "\n| {name}, microseconds | {} |\n|{rule}",
                columns.join(" | ")
            );
            rows();
        }
    };
    table("filter", &["onframe", "two slices", "speed"], &|| {
        let time = black_box(0.3);
        filter("rows wobble", |p| {
            vec2(p.x + (p.y * 0.1 + time).sin() * 4.0, p.y)
        });
        filter("pixels wobble", |p| {
            p + vec2((p.y * 0.1 + time).sin(), (p.x * 0.1 + time).cos()) * 4.0
        });
    });
    table(
        "blur",
        &["onframe", "stack_blur", "fast_gaussian", "speed"],
        &blur,
    );
    table("layer", &["no copy", "to_image"], &layer);
    table("sharp", &["sharp", "sharp(false)", "under a scale"], &sharp);
}
