//! Times every drawing call on an 800x450 canvas, on small and large inputs, on one thread.
//!
//! Arguments are words that pick calls by name.

use std::hint::black_box;
use std::time::{Duration, Instant};

use onframe::__bench::Switches;
use onframe::prelude::*;

const GLASS: Color = Color::rgba(250, 120, 40, 130);
const SOLID: Color = Color::GOLD;

/// Draws one thing, given a point and a size in pixels.
type Call<'a> = (&'static str, &'a dyn Fn(&mut Canvas, Vec2, f32));

type Job<'a> = (&'static str, &'a dyn Fn(&mut Canvas));

/// The least time that `frame` takes, in microseconds.
fn time(mut frame: impl FnMut(&mut Canvas)) -> f64 {
    let mut canvas = Canvas::new(800, 450);
    canvas.set_threads(Some(1));
    canvas.shade(|pos| Color::rgb(pos.x as u8, pos.y as u8, 60));
    let (begun, mut best, mut runs) = (Instant::now(), Duration::MAX, 0);
    while runs < 2 || begun.elapsed() < Duration::from_millis(40) {
        let start = Instant::now();
        frame(&mut canvas);
        black_box(canvas.pixels());
        (best, runs) = (best.min(start.elapsed()), runs + 1);
    }
    best.as_secs_f64() * 1e6
}

fn point(index: usize) -> Vec2 {
    vec2(
        (index as f32 * 0.618_034).fract() * 800.0,
        (index as f32 * 0.754_877).fract() * 450.0,
    )
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let chosen = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    let discs = [false, true].map(|crisp| {
        [4, 40, 400].map(|side| {
            let mut canvas = Canvas::new(side, side);
            canvas.set_pixel_art(crisp);
            canvas.fill_circle(canvas.size() / 2.0, side / 2, SOLID);
            canvas.to_image()
        })
    });
    let disc = |crisp: bool, size: f32| {
        Sprite::new(&discs[crisp as usize][size.log10() as usize]).centered()
    };
    let leaf = |p: Vec2, s: f32| {
        Curve::new()
            .move_to(p - s / 2.0)
            .quad_to(p + vec2(s, -s) / 2.0, p + s / 2.0)
            .quad_to(p + vec2(-s, s) / 2.0, p - s / 2.0)
    };
    let glow = |p: Vec2, s: f32| Gradient::radial(p, s / 2.0, SOLID, Color::TRANSPARENT);
    let flashes = std::cell::Cell::new(0);
    let crisp = |c: &mut Canvas| c.set_pixel_art(true);

    let calls: &[Call] = &[
        ("fill_rect", &|c, p, s| {
            c.fill_rect(p - s / 2.0, (s, s), SOLID)
        }),
        ("fill_rect, translucent", &|c, p, s| {
            c.fill_rect(p - s / 2.0, (s, s), GLASS)
        }),
        ("fill_rect, gradient", &|c, p, s| {
            c.fill_rect(
                p - s / 2.0,
                (s, s),
                Gradient::linear(p, p + s, SOLID, Color::RED),
            )
        }),
        ("fill_rect, turned", &|c, p, s| {
            c.with_transform(Affine2::from_angle_translation(0.4, p), |c| {
                c.fill_rect((-s / 2.0, -s / 2.0), (s, s), SOLID)
            })
        }),
        ("stroke_rect", &|c, p, s| {
            c.stroke_rect(p - s / 2.0, (s, s), 1, SOLID)
        }),
        ("fill_round_rect", &|c, p, s| {
            c.fill_round_rect(p - s / 2.0, (s, s), s / 5.0, SOLID)
        }),
        ("stroke_round_rect", &|c, p, s| {
            c.stroke_round_rect(p - s / 2.0, (s, s), s / 5.0, 1, SOLID)
        }),
        ("fill_circle", &|c, p, s| c.fill_circle(p, s / 2.0, SOLID)),
        ("fill_circle, additive", &|c, p, s| {
            c.with_blend(Blend::Add, |c| c.fill_circle(p, s / 2.0, GLASS))
        }),
        ("fill_circle, gradient", &|c, p, s| {
            c.fill_circle(p, s / 2.0, glow(p, s))
        }),
        ("stroke_circle", &|c, p, s| {
            c.stroke_circle(p, s / 2.0, 1, SOLID)
        }),
        ("fill_ellipse", &|c, p, s| {
            c.fill_ellipse(p, (s / 2.0, s / 3.0), SOLID)
        }),
        ("stroke_ellipse", &|c, p, s| {
            c.stroke_ellipse(p, (s / 2.0, s / 3.0), 1, SOLID)
        }),
        ("fill_arc", &|c, p, s| c.fill_arc(p, s / 2.0, 1, 4, SOLID)),
        ("stroke_arc", &|c, p, s| {
            c.stroke_arc(p, s / 2.0, 1, 4, 1, SOLID)
        }),
        ("fill_triangle", &|c, p, s| {
            c.fill_triangle(p - s / 2.0, p + s / 2.0, p + vec2(s, -s) / 3.0, SOLID)
        }),
        ("stroke_triangle", &|c, p, s| {
            c.stroke_triangle(p - s / 2.0, p + s / 2.0, p + vec2(s, -s) / 3.0, 1, SOLID)
        }),
        ("line", &|c, p, s| {
            c.line(p - s / 2.0, p + s / 2.0, 1, SOLID)
        }),
        ("line, pixel art", &|c, p, s| {
            crisp(c);
            c.line(p - s / 2.0, p + s / 2.0, 1, SOLID);
        }),
        ("line, round", &|c, p, s| {
            c.line(p - s / 2.0, p + s / 2.0, Stroke::new(3).round(), SOLID)
        }),
        ("line, dashed", &|c, p, s| {
            c.line(p - s / 2.0, p + s / 2.0, Stroke::new(1).dashed(6, 4), SOLID)
        }),
        ("stroke_circle, dashed", &|c, p, s| {
            c.stroke_circle(p, s / 2.0, Stroke::new(1).dashed(6, 4), SOLID)
        }),
        ("arrow", &|c, p, s| {
            c.arrow(p - s / 2.0, p + s / 2.0, 1, SOLID)
        }),
        ("fill_path", &|c, p, s| c.fill_path(&leaf(p, s), SOLID)),
        ("stroke_path", &|c, p, s| {
            c.stroke_path(&leaf(p, s), 2, SOLID)
        }),
        ("draw, cut out", &|c, p, s| c.draw(disc(true, s), p)),
        ("draw, soft", &|c, p, s| c.draw(disc(false, s), p)),
        ("draw, flipped", &|c, p, s| {
            c.draw(disc(true, s).flip_x(true), p)
        }),
        ("draw, tinted", &|c, p, s| {
            c.draw(disc(false, s).tint(GLASS), p)
        }),
        ("draw, outlined", &|c, p, s| {
            c.draw(disc(true, s).outline(GLASS), p)
        }),
        ("draw, flashed afresh", &|c, p, s| {
            flashes.set(flashes.get() + 1);
            c.draw(
                disc(true, s).flash(Color::hex(flashes.get() % 9999), 0.5),
                p,
            )
        }),
        ("draw, in nine slices", &|c, p, s| {
            c.draw(disc(true, s / 10.0).nine_slice(1).size((s, s)), p)
        }),
        ("draw, shrunk and smooth", &|c, p, s| {
            c.draw(disc(true, 400.0).size((s * 0.8, s * 0.8)).smooth(true), p)
        }),
        ("draw, additive", &|c, p, s| {
            c.with_blend(Blend::Add, |c| c.draw(disc(false, s), p))
        }),
        ("draw, enlarged", &|c, p, s| {
            c.draw(disc(true, s / 10.0).size((s, s)), p)
        }),
        ("draw, turned", &|c, p, s| {
            c.draw(disc(true, s).rotate(0.4), p)
        }),
        ("draw, turned and smooth", &|c, p, s| {
            c.draw(disc(true, s).rotate(0.4).smooth(true), p)
        }),
    ];
    println!("| microseconds a call | 4 px | 40 px | 400 px |\n|---|---|---|---|");
    for (name, call) in calls.iter().filter(|call| chosen(call.0)) {
        // Few enough that none is skipped for being hidden.
        let cells = [(4.0, 5000), (40.0, 200), (400.0, 1)].map(|(size, count)| {
            let place = |index| {
                if count == 1 {
                    vec2(400.0, 225.0)
                } else {
                    point(index)
                }
            };
            format!(
                "{:.2}",
                time(|c| (0..count).for_each(|index| call(c, place(index), size))) / count as f64
            )
        });
        println!("| {name} | {} |", cells.join(" | "));
    }

    let (page, file) = (
        "The quick brown fox jumps over the lazy dog. ".repeat(20),
        std::env::temp_dir().join("onframe-calls.png"),
    );
    let wave = || (0..600).map(|x| (100 + x, 225.0 + (x as f32 / 20.0).sin() * 150.0));
    let whole = Rect::new((0, 0), (800, 450));
    let jobs: &[Job] = &[
        ("clear", &|c| c.clear(SOLID)),
        ("fade", &|c| c.fade(SOLID, 0.1)),
        ("translucent overlay", &|c| {
            c.fill_rect((0, 0), (800, 450), GLASS)
        }),
        ("gradient sky", &|c| {
            c.fill_rect(
                (0, 0),
                (800, 450),
                Gradient::linear((0, 0), (0, 450), SOLID, Color::RED),
            )
        }),
        ("shade", &|c| {
            c.shade(|pos| Color::rgb(pos.x as u8, pos.y as u8, 0))
        }),
        ("shade, translucent", &|c| {
            c.shade(|pos| Color::rgba(pos.x as u8, pos.y as u8, 0, 99))
        }),
        ("set_pixel on every pixel", &|c| {
            (0..450).for_each(|y| (0..800).for_each(|x| c.set_pixel((x, y), SOLID)))
        }),
        ("pixel of every pixel", &|c| {
            (0..450).for_each(|y| (0..800).for_each(|x| _ = black_box(c.pixel((x, y)))))
        }),
        ("1,000 rects, each then read", &|c| {
            for index in 0..1000 {
                c.fill_rect(point(index), (8, 8), SOLID);
                black_box(c.pixel(point(index)));
            }
        }),
        ("1,000 cameras and clips", &|c| {
            (0..1000).for_each(|index| {
                c.with_clip(whole, |c| {
                    c.with_camera(Camera::new(point(index)), |c| _ = black_box(c))
                })
            })
        }),
        ("polyline of 600 points", &|c| c.polyline(wave(), 2, SOLID)),
        ("image.map of 400x400", &|_| {
            _ = black_box(discs[0][2].map(|color| Color {
                r: color.b,
                ..color
            }))
        }),
        ("a smooth 800x450 picture first drawn small", &|c| {
            let picture = c.to_image();
            c.draw(Sprite::new(&picture).scale(0.2).smooth(true), (0, 0))
        }),
        ("polygon of 600 points", &|c| c.fill_polygon(wave(), SOLID)),
        ("circle a million pixels wide", &|c| {
            c.fill_circle((400, 500_020), 500_000, SOLID)
        }),
        ("text of 900 characters", &|c| {
            c.text(&page, (0, 0), TextStyle::new(SOLID).wrap(800))
        }),
        ("to_image", &|c| _ = black_box(c.to_image())),
        ("save", &|c| c.save(&file).unwrap()),
    ];
    println!("\n| whole job | microseconds |\n|---|---|");
    for (name, job) in jobs.iter().filter(|job| chosen(job.0)) {
        println!("| {name} | {:.0} |", time(job));
    }
    let _ = std::fs::remove_file(file);
    for size in [[1600, 900], [1920, 1080]]
        .into_iter()
        .filter(|_| chosen("window"))
    {
        let mut window = vec![0; size[0] * size[1]];
        println!(
            "| scaling to a {}x{} window | {:.0} |",
            size[0],
            size[1],
            time(|c| c.scale_into(&mut window, size[0], [0, 0], size))
        );
    }
    if chosen("memory") {
        ten_million_calls(disc(true, 4.0));
    }
}

/// Prints the most memory that the process has held, where the system tells.
fn ten_million_calls(sprite: Sprite) {
    let (mut canvas, start) = (Canvas::new(800, 450), Instant::now());
    for index in 0..2_000_000 {
        let pos = point(index % 9973);
        canvas.fill_rect(pos, (3, 3), GLASS);
        canvas.fill_circle(pos, 2, Gradient::radial(pos, 2, SOLID, GLASS));
        canvas.line(pos, pos + 3.0, 1, SOLID);
        canvas.fill_triangle(pos, pos + 3.0, pos + vec2(3.0, 0.0), SOLID);
        canvas.draw(sprite.rotate(1), pos);
    }
    black_box(canvas.pixels());
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!(
        "\nTen million calls in one frame: {:.1?}, peak memory {}",
        start.elapsed(),
        peak.unwrap_or("unknown").trim()
    );
}
