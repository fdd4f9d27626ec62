use super::*;
use crate::raster::{Mirror, SLACK};

/// One call of each kind. `nudge` changes one thing about it, and leaves its place in the list.
fn draw_one(canvas: &mut Canvas, seed: u64, nudge: u64, images: &[Image]) {
    let rng = &mut Rng::new(seed);
    let [a, b, c] = [(); 3].map(|()| random_point(rng, canvas.size()));
    let (color, image) = (
        random_color(rng),
        &images[(seed + nudge / 2) as usize % images.len()],
    );
    let shift = (nudge % 2) as f32 * 0.3;
    match rng.below(8) {
        0 => canvas.fill_rect((a + shift).round(), (20, 9), color),
        1 => canvas.fill_circle(a, 12.0 + shift, color),
        2 => canvas.line(a, b + shift, 3, color),
        3 => canvas.fill_polygon([a, b, c + shift], color),
        4 => canvas.draw(Sprite::new(image).flip_x(shift > 0.0), a.round()),
        5 => canvas.draw(Sprite::new(image).rotate(1.0 + shift), a),
        6 => canvas.polyline([a, b + shift, c], 2, color),
        _ => canvas.fill_circle(
            a,
            20,
            Gradient::linear(a, b + 9.0 * shift, color, Color::RED),
        ),
    }
}

#[test]
fn a_mirror_always_equals_a_frame_drawn_whole_and_reports_every_row_that_changed() {
    for seed in 0..150 {
        let rng = &mut Rng::new(seed);
        let (width, height) = random_size(rng);
        let size = match seed % 4 {
            0 => [width * 3, height * 3],
            1 => random_size(rng).into(),
            _ => [width, height],
        };
        let pos = [0, 1].map(|_| rng.below(2) as usize * 3);
        let stride = size[0] + 2 * pos[0];
        let images = [(); 2].map(|()| random_image(rng).region(Rect::new((0, 0), (8, 8))));
        let (mut canvas, mut mirror) = (random_canvas(rng, (width, height)), Mirror::default());
        let mut window = vec![7; stride * (size[1] + pos[1]) + SLACK];
        let mut calls = Vec::from_iter((0..4).map(|_| (u64::from(rng.bits()), 0)));
        for frame in 0..12 {
            let (change, index) = (rng.below(7), rng.below(4) as usize);
            match change {
                0 | 1 => calls[index].1 = rng.below(4),
                2 => calls.swap(0, index),
                3 => calls.insert(index, (rng.bits().into(), 0)),
                _ => {}
            }
            if change != 4 {
                canvas.clear(Color::NAVY);
            }
            for &(seed, nudge) in &calls {
                draw_one(&mut canvas, seed, nudge, &images);
            }
            if change == 5 {
                canvas.set_pixel(random_point(rng, canvas.size()), Color::WHITE);
            }
            let (before, mut expected) = (window.clone(), vec![7; window.len()]);
            canvas.clone().scale_into(&mut expected, stride, pos, size);
            let rows = canvas.mirror_into(&mut mirror, &mut window, stride, pos, size);
            assert_close(&window, &expected, 0, (seed, frame));
            let mut changed = (0..window.len()).filter(|&at| window[at] != before[at]);
            assert!(
                changed.all(|at| rows.contains(&(at / stride))),
                "{seed}, {frame}"
            );
        }
    }
}

#[test]
fn a_mirror_touches_only_the_bands_where_something_moved() {
    let (mut canvas, mut mirror) = (Canvas::new(50, 200), Mirror::default());
    let mut window = vec![0; 50 * 200 + SLACK];
    let rows = [10, 10, 11].map(|x| {
        canvas.clear(Color::NAVY);
        canvas.fill_circle((x, 80), 9, Color::GOLD);
        canvas.text("still", (0, 150), Color::WHITE);
        canvas.mirror_into(&mut mirror, &mut window, 50, [0, 0], [50, 200])
    });
    assert_eq!(rows, [0..200, 0..0, 64..96]);
}

#[test]
fn a_mirror_follows_kept_pictures_however_they_change_and_whichever_is_shown() {
    for seed in 0..150 {
        let rng = &mut Rng::new(seed);
        let (width, height) = random_size(rng);
        let images = [random_image(rng)];
        let mut canvases = [(); 2].map(|()| random_canvas(rng, (width, height)));
        let (mut mirror, mut window) = (Mirror::default(), vec![7; width * height + SLACK]);
        for frame in 0..20 {
            let canvas = &mut canvases[usize::from(rng.below(6) == 0)];
            for _ in 0..rng.below(3) {
                match rng.below(9) {
                    0 => canvas.clear(random_color(rng)),
                    1 => canvas.set_pixel(random_point(rng, canvas.size()), Color::WHITE),
                    2 => canvas.pixels_mut()[rng.below((width * height) as u64) as usize] = !0,
                    3 => canvas.blur(2),
                    4 => Canvas::new(1, 1).draw(&mut *canvas, (0, 0)),
                    5 => canvas.flush(),
                    _ => draw_one(canvas, rng.bits().into(), 0, &images),
                }
            }
            canvas.mirror_into(&mut mirror, &mut window, width, [0, 0], [width, height]);
            let expected = canvas.clone().pixels().to_vec();
            assert_close(&window[..width * height], &expected, 0, (seed, frame));
        }
    }
}

#[test]
fn a_mirror_looks_at_a_kept_picture_only_where_it_was_drawn_on() {
    let (mut canvas, mut mirror) = (Canvas::new(50, 200), Mirror::default());
    let mut window = vec![0; 50 * 200 + SLACK];
    canvas.mirror_into(&mut mirror, &mut window, 50, [0, 0], [50, 200]);
    // Any row that is compared will now differ.
    window.fill(7);
    canvas.fill_rect((0, 80), (9, 5), Color::GOLD);
    let rows = canvas.mirror_into(&mut mirror, &mut window, 50, [0, 0], [50, 200]);
    assert_eq!(rows, 80..85);
}
