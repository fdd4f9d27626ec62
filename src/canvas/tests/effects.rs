//! Layers, `filter`, `blur`, and looking at pixels inside a turned clip.

use super::calls::*;
use super::*;

/// Whether each pixel is inside `clip`.
fn inside((width, height): (usize, usize), clip: Rect) -> Vec<bool> {
    let pixels = drawn(width, height, |c| {
        c.with_clip(clip, |c| c.clear(Color::RED))
    });
    pixels.iter().map(|&pixel| pixel != 0).collect()
}

#[test]
fn a_layer_draws_as_its_image_does_however_it_changes_afterwards() {
    for seed in 0..60 {
        let [direct, copied] = [false, true].map(|copy| {
            let rng = &mut Rng::new(seed);
            let (sizes, images) = ([random_size(rng), random_size(rng)], [random_image(rng)]);
            let [mut canvas, mut layer] = sizes.map(|size| random_canvas(rng, size));
            for _ in 0..30 {
                let (pos, scale) = (random_point(rng, canvas.size()), rng.int(1..3));
                match rng.below(8) {
                    0 => layer.clear(random_color(rng)),
                    1 => draw_anything(rng, &mut layer, &images),
                    2 => layer.set_pixel((1, 1), random_color(rng)),
                    3 => layer = layer.clone(),
                    4 => layer.blur(1),
                    5 => canvas.flush(),
                    _ if copy => canvas.draw(Sprite::new(&layer.to_image()).scale(scale), pos),
                    _ => canvas.draw(Sprite::from(&mut layer).scale(scale), pos),
                }
            }
            [canvas.pixels().to_vec(), layer.pixels().to_vec()]
        });
        assert!(direct == copied, "seed {seed}");
    }
}

#[test]
fn a_layer_drawn_every_frame_keeps_its_one_buffer() {
    let (mut canvas, mut layer) = (Canvas::new(64, 64), Canvas::new(64, 64));
    let mut frame = || {
        canvas.clear(Color::BLACK);
        layer.clear(Color::RED);
        let buffer = layer.pixels().as_ptr();
        canvas.draw(&mut layer, (0, 0));
        buffer
    };
    let buffers = [(); 4].map(|()| frame());
    assert_eq!(buffers[1..], [buffers[1]; 3]);
}

#[test]
fn a_filter_replaces_the_clip_from_the_picture_as_it_was() {
    for seed in 0..100 {
        let rng = &mut Rng::new(seed);
        let (width, height) = random_size(rng);
        let mut canvas = random_canvas(rng, (width, height));
        let whole = Rect::new((0, 0), canvas.size());
        let clip = [whole, random_rect(rng, whole.size)][seed as usize % 2];
        let (mut before, step) = (canvas.clone(), vec2(rng.float(-9..9), rng.float(-9..9)));
        canvas.with_clip(clip, |c| c.filter(|picture, pos| picture.at(pos + step)));
        for (at, inside) in inside((width, height), clip).into_iter().enumerate() {
            let from = (center_of(at, width).floor() + step).clamp(Vec2::ZERO, whole.size - 1.0);
            let moved = premultiply(before.pixel(from).unwrap());
            let expected = if inside { moved } else { before.pixels()[at] };
            assert_eq!(canvas.pixels()[at], expected, "seed {seed}");
        }
    }
}

#[test]
fn a_picture_can_be_sampled_anywhere() {
    let mut canvas = Canvas::new(2, 1);
    canvas
        .pixels_mut()
        .copy_from_slice(&[Color::RED.into(), Color::BLUE.into()]);
    let picture = canvas.picture();
    for x in [f32::NAN, f32::NEG_INFINITY, -0.5, 2.0, 1e9, f32::INFINITY] {
        let nearest = if x > 1.0 { Color::BLUE } else { Color::RED };
        assert_eq!((picture.at((x, x)), picture.pixel((x, 0))), (nearest, None));
    }
    assert_eq!(picture.pixel((1.9, 0.9)), Some(Color::BLUE));
}

#[test]
fn a_blur_is_a_weighted_mean_of_the_pixels_in_the_clip() {
    for seed in 0..120 {
        let rng = &mut Rng::new(seed);
        let (width, height) = (rng.int(1..50) as usize, rng.int(1..40) as usize);
        let mut canvas = random_canvas(rng, (width, height));
        let clip =
            [Rect::new((0, 0), (99, 99)), random_rect(rng, canvas.size())][seed as usize % 2];
        let radius: i32 = [1, 2, 3, 9, 60][rng.below(5) as usize];
        let (inside, mut expected) = (inside((width, height), clip), canvas.pixels().to_vec());
        for (stride, len) in [(width, height), (1, width)] {
            let before = expected.clone();
            for at in (0..before.len()).filter(|&at| inside[at]) {
                let place = at / stride % len;
                let index = |other: usize| at - place * stride + other * stride;
                let first = (0..len).find(|&other| inside[index(other)]).unwrap() as i32;
                let last = (0..len).rfind(|&other| inside[index(other)]).unwrap() as i32;
                expected[at] = u32::from_le_bytes([0, 1, 2, 3].map(|channel| {
                    let weighted = (-radius..=radius).map(|away| {
                        let pixel =
                            before[index((place as i32 + away).clamp(first, last) as usize)];
                        pixel.to_le_bytes()[channel] as i32 * (radius + 1 - away.abs())
                    });
                    (weighted.sum::<i32>() as f64 / (radius + 1).pow(2) as f64).round() as u8
                }));
            }
        }
        canvas.with_clip(clip, |c| c.blur(radius));
        assert_close(canvas.pixels(), &expected, 1, seed);
    }
}

#[test]
fn a_blur_of_any_radius_leaves_a_flat_picture_and_follows_the_zoom() {
    for radius in [-1.0, 0.0, 0.4, 7.0, 3999.0, 1e30, f64::INFINITY, f64::NAN] {
        let pixels = drawn(20, 20, |c| {
            c.clear(Color::CORAL);
            c.blur(radius);
        });
        assert_eq!(pixels, [premultiply(Color::CORAL); 400], "{radius}");
    }
    let [plain, zoomed] = [1, 3].map(|zoom| {
        drawn(20, 20, |c| {
            c.fill_rect((8, 8), (4, 4), Color::RED);
            c.with_camera(Camera::default().zoom(zoom), |c| c.blur(6 / zoom));
        })
    });
    assert_eq!(plain, zoomed);
}

#[test]
fn reading_inside_a_turned_clip_sees_the_clipped_picture() {
    type Read = fn(&mut Canvas) -> Vec<Option<Color>>;
    let reads: [Read; 4] = [
        |c| (0..1600).map(|at| c.pixel(center_of(at, 40))).collect(),
        |c| {
            (0..1600)
                .map(|at| c.picture().pixel(center_of(at, 40)))
                .collect()
        },
        |c| {
            let image = c.to_image();
            (0..1600).map(|at| image.pixel(center_of(at, 40))).collect()
        },
        |c| {
            let mut copy = c.clone();
            (0..1600).map(|at| copy.pixel(center_of(at, 40))).collect()
        },
    ];
    for seed in 0..40 {
        let (rng, read) = (&mut Rng::new(seed), reads[seed as usize % 4]);
        let mut canvas = random_canvas(rng, (40, 40));
        let turn = Affine2::from_angle_translation(rng.float(0.2..1.3), vec2(20.0, 20.0));
        let clips = [
            Rect::new((-12, -9), (24, 18)),
            Rect::new((-5, -20), (10, 40)),
        ];
        let inside = canvas.with_transform(turn, |c| {
            c.with_clip(clips[0], |c| {
                c.clear(Color::RED);
                read(c);
                c.with_clip(clips[1], |c| {
                    c.fill_circle((0, 0), 99, Color::BLUE);
                    read(c)
                })
            })
        });
        assert!(inside == reads[0](&mut canvas), "seed {seed}");
        for (at, color) in inside.into_iter().enumerate() {
            let place = turn.inverse().transform_point2(center_of(at, 40));
            let within = clips.map(|clip| clip.contains(place));
            assert_eq!(color == Some(Color::BLUE), within == [true; 2]);
            assert_eq!(color == Some(Color::RED), within == [true, false]);
        }
    }
}

#[test]
fn pixels_mut_obeys_no_clip_even_a_turned_one() {
    let pixels = drawn(20, 20, |c| {
        c.with_transform(Affine2::from_angle(0.7), |c| {
            c.with_clip(Rect::new((8, -4), (9, 9)), |c| {
                c.clear(Color::RED);
                c.pixels_mut().fill(7);
            })
        })
    });
    assert_eq!(pixels, [7; 400]);
}
