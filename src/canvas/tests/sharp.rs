//! Drawing at a window's resolution.

use super::calls::*;
use super::*;
use crate::math::{IVec2, ivec2};

fn sharp(size: Vec2, scale: f32) -> Canvas {
    let mut canvas = Canvas::new(size.x, size.y);
    canvas.fit(size, (size * scale).round().as_ivec2(), Color::BLACK);
    canvas.clear(Color::NAVY);
    canvas
}

/// The pixels of `draw` under a plain scale.
fn scaled(size: Vec2, scale: f32, draw: impl FnOnce(&mut Canvas)) -> Vec<u32> {
    let pixels = (size * scale).round();
    drawn(pixels.x as usize, pixels.y as usize, |canvas| {
        canvas.clear(Color::NAVY);
        canvas.with_transform(Affine2::from_scale(Vec2::splat(scale)), draw);
    })
}

fn draw_shapes(seed: u64, canvas: &mut Canvas, size: Vec2) {
    let rng = &mut Rng::new(seed);
    let image = random_image(rng);
    for _ in 0..12 {
        let (color, pos) = (random_color(rng), random_point(rng, size));
        let (transform, clip) = (random_transform(rng, size), random_rect(rng, size));
        let blend = BLENDS[rng.below(4) as usize];
        let mut call = |c: &mut Canvas| match rng.below(8) {
            0 => c.text("Sharp", pos, color),
            1 => c.fade(color, 0.3),
            2 | 3 => c.draw(random_sprite(rng, &image), pos),
            _ => Figure::random(rng, size).draw(c, color),
        };
        call(canvas);
        canvas.with_transform(transform, |c| {
            c.with_clip(clip, |c| c.with_blend(blend, &mut call));
        });
    }
}

#[test]
fn a_sharp_picture_equals_the_same_calls_under_a_scale() {
    let size = vec2(80.0, 48.0);
    for seed in 0..80 {
        let scale = [3.0, 2.0, 1.5, 1.25][seed as usize % 4];
        let mut canvas = sharp(size, scale);
        draw_shapes(seed, &mut canvas, size);
        let expected = scaled(size, scale, |c| draw_shapes(seed, c, size));
        assert_close(canvas.sharpest().pixels(), &expected, 0, seed);
    }
}

#[test]
fn nothing_that_a_program_reads_depends_on_the_resolution() {
    for seed in 0..60 {
        let (width, height) = random_size(&mut Rng::new(seed));
        let size = vec2(width as f32, height as f32);
        let [plain, varied] = [0.0, 3.0].map(|growth| {
            let (rng, window) = (&mut Rng::new(seed), &mut Rng::new(!seed));
            let (mut canvas, images) = (sharp(size, 1.0), [random_image(rng)]);
            let mut seen = Vec::new();
            for _ in 0..4 {
                let resolution = size * (1.0 + growth * window.float(-0.2..1.0));
                canvas.fit(size, resolution.as_ivec2(), Color::BLACK);
                canvas.start_digest();
                for _ in 0..40 {
                    let (pos, color) = (random_point(rng, size), random_color(rng));
                    let turn = random_transform(rng, size);
                    let (clip, scoped) = (random_rect(rng, size), rng.below(3) == 0);
                    let mut call = |c: &mut Canvas| match rng.below(16) {
                        0 => c.pixels_mut()[rng.below((width * height) as u64) as usize] ^= 0x10,
                        1 => c.shade(|at| color.with_alpha(at.x / 90.0)),
                        2 => c.filter(|picture, at| picture.at(at + 1.0)),
                        3 => c.blur(rng.int(0..4)),
                        4 => (0..rng.int(1..200))
                            .for_each(|n| c.set_pixel(pos + n as f32 / 9.0, color)),
                        5 => seen.push(format!("{:?} {:?}", c.pixel(pos), c.visible_rect())),
                        6 => c.set_pixel_art(rng.below(3) == 0),
                        _ => draw_anything(rng, c, &images),
                    };
                    match scoped {
                        true => canvas.with_transform(turn, |c| c.with_clip(clip, call)),
                        false => call(&mut canvas),
                    }
                }
                seen.push(canvas.finish_digest().to_string());
                canvas.sharpest().flush();
            }
            (seen, canvas.pixels().to_vec())
        });
        assert!(plain == varied, "seed {seed}");
    }
}

#[test]
fn pixel_calls_paint_whole_units_and_leave_the_rest_sharp() {
    let size = vec2(64.0, 32.0);
    let right = Rect::new((40, 0), (24, 32));
    let calls: [&dyn Fn(&mut Canvas); 4] = [
        &|c| (0..24 * 32).for_each(|n| c.set_pixel((40 + n % 24, n / 24), Color::RED)),
        &|c| {
            (0..24 * 32).for_each(|n| c.pixels_mut()[40 + n % 24 + n / 24 * 64] = Color::RED.into())
        },
        &|c| c.shade(|pos| Color::RED.with_alpha(u8::from(pos.x >= 40.0))),
        &|c| c.with_clip(right, |c| c.filter(|_, _| Color::RED)),
    ];
    for (index, call) in calls.into_iter().enumerate() {
        let scene = |c: &mut Canvas, call: &dyn Fn(&mut Canvas)| {
            c.fill_circle((16, 16), 12, Color::GOLD);
            call(c);
            c.fill_circle((52, 16), 5, Color::LIME);
        };
        let mut canvas = sharp(size, 3.0);
        scene(&mut canvas, call);
        let rect = |c: &mut Canvas| c.fill_rect(right.pos, right.size, Color::RED);
        let expected = scaled(size, 3.0, |c| scene(c, &rect));
        assert_close(canvas.sharpest().pixels(), &expected, 0, index);
    }
}

#[test]
fn shade_runs_once_a_unit_and_a_program_of_pixels_never_uses_the_twin() {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    let size = vec2(64.0, 32.0);
    for shape_first in [false, true] {
        let (mut canvas, runs) = (sharp(size, 3.0), AtomicUsize::new(0));
        if shape_first {
            canvas.fill_circle((9, 9), 5, Color::RED);
        }
        canvas.shade(|_| Color::hex(runs.fetch_add(1, Relaxed) as u32));
        assert_eq!(runs.into_inner(), 64 * 32);
        assert_eq!(canvas.sharpest().size() == size, !shape_first);
    }
}

#[test]
fn painting_over_a_shape_by_pixels_leaves_no_trace_of_it() {
    for seed in 0..30 {
        let (rng, size) = (&mut Rng::new(seed), vec2(64.0, 32.0));
        let mut canvas = sharp(size, rng.float(1.1..4.0));
        canvas.text(seed, random_point(rng, size), Color::WHITE);
        canvas.fill_circle(random_point(rng, size), 7, Color::WHITE);
        canvas.pixels_mut().fill(Color::NAVY.into());
        let shown = canvas.sharpest().pixels();
        assert!(
            shown.iter().all(|&p| p == premultiply(Color::NAVY)),
            "{seed}"
        );
    }
}

#[test]
fn a_kept_picture_survives_other_resolutions_and_sizes() {
    let size = vec2(40.0, 20.0);
    let mut canvas = sharp(size, 2.0);
    canvas.fill_rect((10, 5), (10, 10), Color::RED);
    for (size, scale) in [(size, 5), (size, 1), (size, 3), (size * 2.0, 3), (size, 2)] {
        canvas.fit(size, size.as_ivec2() * scale, Color::BLACK);
        canvas.line((0, 0), (1, 1), 1, Color::WHITE);
        let shown = canvas.sharpest();
        assert_eq!(shown.size(), size * scale as f32);
        assert_eq!(shown.pixel(ivec2(15, 10) * scale), Some(Color::RED));
        assert_eq!(shown.pixel(ivec2(25, 10) * scale), Some(Color::NAVY));
    }
}

#[test]
fn a_kept_picture_keeps_its_detail_as_the_canvas_grows_and_under_widgets() {
    let size = vec2(40.0, 20.0);
    let circle = |c: &mut Canvas| c.fill_circle((9, 9), 7, Color::GOLD);
    let mut canvas = sharp(size, 3.0);
    circle(&mut canvas);
    canvas.fit(size * 2.0, ivec2(240, 120), Color::NAVY);
    let mut copy = Canvas::new(1, 1);
    copy.copy_sharply(&mut canvas, ivec2(240, 120));
    for canvas in [&mut canvas, &mut copy] {
        assert!(canvas.sharpest().pixels() == scaled(size * 2.0, 3.0, circle));
    }
}

#[test]
fn any_resolution_gives_a_twin_that_the_canvas_fills() {
    let rng = &mut Rng::new(1);
    for _ in 0..300 {
        let size = ivec2(rng.int(1..90), rng.int(1..90)).as_vec2();
        let resolution = match rng.below(2) {
            0 => (size * rng.float(0.0..4.0)).round().as_ivec2(),
            _ => IVec2::new(rng.int(-9..200), rng.int(-9..200)),
        };
        let mut canvas = Canvas::new(1, 1);
        canvas.fit(size, resolution, Color::BLACK);
        canvas.clear(Color::BLACK);
        canvas.fill_rect((0, 0), size, Color::RED);
        let shown = canvas.sharpest().pixels();
        assert!(
            shown.iter().all(|&p| p == premultiply(Color::RED)),
            "{size} {resolution}"
        );
    }
}
