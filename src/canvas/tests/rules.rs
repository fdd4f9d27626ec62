use super::calls::*;
use super::reference::{COARSE, FINE};
use super::*;

#[test]
#[cfg(all(target_arch = "x86_64", not(unoptimised)))]
fn the_plain_lanes_and_every_simd_level_of_this_processor_are_tested() {
    let levels = format!("{:?}", Level::all().collect::<Vec<_>>());
    for (name, present) in [
        ("Avx512", is_x86_feature_detected!("avx512vbmi2")),
        ("Avx2", is_x86_feature_detected!("avx2")),
        ("Sse2", true),
        ("Plain", true),
    ] {
        assert_eq!(levels.contains(name), present, "{name} in {levels}");
        if !present {
            // The test runner would hide what `eprintln!` writes.
            let notice = format!("NOT RUN: drawing with {name}, which this processor lacks\n");
            std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
        }
    }
}

#[test]
fn the_picture_is_the_same_at_every_simd_level_and_thread_count_and_drawn_call_by_call() {
    for seed in 0..60 {
        let rng = &mut Rng::new(seed);
        let largest = [(MAX_SIDE, 35), (19, MAX_SIDE)].get(seed as usize).copied();
        let (size, images) = (
            largest.unwrap_or(random_size(rng)),
            [(); 5].map(|()| random_image(rng)),
        );
        let mut start = random_canvas(rng, size);
        start.set_pixel_art(seed % 4 == 0);
        let play = |level: Level, threads: usize, one_by_one: bool| {
            let (mut canvas, mut rng) = (start.clone(), rng.clone());
            (canvas.surface.level, canvas.surface.threads) = (level, Some(threads));
            for _ in 0..[60, 20, 300][seed as usize % 3] {
                draw_anything(&mut rng, &mut canvas, &images);
                if one_by_one {
                    canvas.flush();
                }
            }
            canvas.pixels().to_vec()
        };
        let expected = play(Level::Plain, 1, true);
        assert!(
            expected.iter().all(|p| p
                .to_le_bytes()
                .iter()
                .all(|&channel| channel <= (p >> 24) as u8)),
            "{seed}"
        );
        for (level, threads) in Level::all().flat_map(|level| [(level, 1), (level, 3)]) {
            assert_close(
                &play(level, threads, false),
                &expected,
                0,
                (seed, level, threads),
            );
        }
    }
}

/// How far a pixel's coverage may be from the reference's.
fn allowed_error(figure: &Figure, transform: Affine2) -> f32 {
    let zoom = transform.matrix2.determinant().abs().sqrt();
    match *figure {
        Figure(Shape::Rect(.., 0.0), _) => 0.02,
        Figure(Shape::Triangle(_), _) | Figure(Shape::Points(_), None) => 0.04,
        // These are judged by distance, which says less of a bend as tight as a pixel.
        Figure(Shape::Circle(_, radius) | Shape::Rect(.., radius), _) if radius * zoom < 2.0 => {
            0.14
        }
        Figure(Shape::Circle(..) | Shape::Rect(..) | Shape::Line(..), _) => 0.09,
        Figure(Shape::Points(_), Some(_)) => 0.14,
        // A flat end is square to the curve's last side, not to the curve.
        Figure(Shape::Cubic(_), Some(width)) => 0.14 + 0.02 * width * zoom,
        Figure(Shape::Ellipse(..) | Shape::Arc(..) | Shape::Cubic(_), _) => 0.06,
    }
}

#[test]
fn shapes_cover_the_pixels_that_the_reference_says() {
    for seed in 0..500 {
        let rng = &mut Rng::new(seed);
        let (width, height) = (rng.int(1..60) as usize, rng.int(1..45) as usize);
        let size = vec2(width as f32, height as f32);
        let (figure, transform) = (Figure::random(rng, size), random_transform(rng, size));
        let pixels = drawn(width, height, |c| {
            c.surface.level = random_level(rng);
            c.with_transform(transform, |c| figure.draw(c, Color::WHITE));
        });
        let placed = reference::Placed::new(&figure, transform);
        for (at, pixel) in pixels.iter().enumerate() {
            let (center, coverage) = (center_of(at, width), (pixel >> 24) as f32 / 255.0);
            if placed.is_inside(center, 1.0, COARSE).map(f32::from) == Some(coverage) {
                continue;
            }
            let expected = placed.coverage(center);
            let error = (expected.start() - coverage).max(coverage - expected.end());
            assert!(
                error <= allowed_error(&figure, transform),
                "{seed}: {center} has {coverage}, not {expected:?}, in {figure:?}"
            );
        }
    }
}

#[test]
fn each_pixel_of_a_shape_is_blended_once_and_rounded_exactly() {
    for seed in 0..400 {
        let rng = &mut Rng::new(seed);
        let size = (rng.int(1..50) as usize, rng.int(1..40) as usize);
        let mut canvas = random_canvas(rng, size);
        let figure = Figure::random(rng, canvas.size());
        let transform = random_transform(rng, canvas.size());
        let (color, mode, crisp) = (random_color(rng), BLENDS[seed as usize % 4], seed % 3 == 0);
        let before = canvas.pixels().to_vec();
        canvas.set_pixel_art(crisp);
        canvas.with_blend(mode, |c| {
            c.with_transform(transform, |c| figure.draw(c, color))
        });
        let source = match mode {
            Blend::Alpha => reference::exact(color),
            _ => reference::channels(premultiply(color)),
        };
        let placed = reference::Placed::new(&figure, transform);
        let allowed = allowed_error(&figure, transform);
        for (at, (&before, &after)) in before.iter().zip(canvas.pixels()).enumerate() {
            let center = center_of(at, size.0);
            let blended = |coverage: f32| reference::blend(mode, before, source, coverage.into());
            let whole = placed.is_inside(center, 1.0, COARSE);
            if whole.is_some_and(|inside| after == blended(inside.into())) {
                continue;
            }
            // Pixel art moves an edge by a pixel or so, and widens what is thinner than one.
            let right = match placed.is_inside(center, if crisp { 5.0 } else { 2.0 }, FINE) {
                Some(true) => after == blended(1.0),
                _ if crisp => after == blended(1.0) || after == before,
                Some(false) => after == before,
                None => {
                    let (least, most) = placed.coverage(center).into_inner();
                    let steps = (0..=255).map(|step| step as f32 / 255.0);
                    steps
                        .filter(|coverage| (least - allowed..=most + allowed).contains(coverage))
                        .any(|coverage| distance(after, blended(coverage)) <= 1)
                }
            };
            assert!(
                right,
                "{seed}: {center} went from {before:08x} to {after:08x} in {figure:?}"
            );
            assert!(
                mode == Blend::Replace || before >> 24 < 255 || after >> 24 == 255,
                "{seed}"
            );
        }
    }
}

#[test]
fn blending_is_exact_for_every_colour_alpha_and_background() {
    for (turn, level) in Level::all().enumerate() {
        let mut canvas = Canvas::new(86, 86);
        canvas.surface.level = level;
        let triple = |index: usize| [0, 1, 2].map(|channel| (index * 3 + channel).min(255) as u8);
        for alpha in 0..=255 {
            for (at, pixel) in canvas.pixels_mut().iter_mut().enumerate() {
                let [b, g, r] = triple(at % 86);
                *pixel = Color::rgb(r, g, b).bits();
            }
            let before = canvas.pixels().to_vec();
            let color = |y: usize| (y * 3 + (alpha as usize + turn) % 3).min(255) as u8;
            let color = |y: usize| Color::rgba(color(y), color(y), color(y), alpha);
            (0..86).for_each(|y| canvas.fill_rect((0, y), (86, 1), color(y)));
            for (at, &after) in canvas.pixels().iter().enumerate() {
                assert_eq!(
                    after,
                    reference::blend(
                        Blend::Alpha,
                        before[at],
                        reference::exact(color(at / 86)),
                        1.0
                    )
                );
                assert_eq!(after, crate::raster::blend(before[at], color(at / 86)));
            }
        }
    }
}

#[test]
fn a_clip_hides_the_outside_and_leaves_the_inside_alone() {
    for seed in 0..600 {
        let rng = &mut Rng::new(seed);
        let (size, images) = (random_size(rng), [random_image(rng)]);
        let mut clipped = random_canvas(rng, size);
        let (mut free, before) = (clipped.clone(), clipped.pixels().to_vec());
        let clip = random_rect(rng, free.size());
        draw_anything(&mut rng.clone(), &mut free, &images);
        clipped.with_clip(clip, |c| draw_anything(rng, c, &images));
        for (at, &pixel) in clipped.pixels().iter().enumerate() {
            if clip.contains((at % size.0, at / size.0)) {
                assert!(distance(pixel, free.pixels()[at]) <= 2, "{seed} {at}");
            } else {
                assert_eq!(pixel, before[at], "{seed} {at}");
            }
        }
    }
}

#[test]
fn wild_numbers_never_panic_or_hang_and_those_not_finite_draw_nothing() {
    const WILD: [f32; 14] = [
        0.0,
        -0.0,
        1e-40,
        1e-9,
        0.5,
        7.0,
        30.0,
        4097.0,
        2e4,
        1e6,
        3e9,
        1e19,
        1e30,
        f32::MAX,
    ];
    let wild =
        |rng: &mut Rng| WILD[rng.below(14) as usize] * [1.0, 1.0, -1.0][rng.below(3) as usize];
    let point = |rng: &mut Rng| vec2(wild(rng), wild(rng));
    let image = random_image(&mut Rng::new(1));
    for seed in 0..4000 {
        let rng = &mut Rng::new(seed);
        let mut canvas = Canvas::new(37, 35);
        canvas.set_pixel_art(seed % 2 == 0);
        canvas.surface.level = random_level(&mut Rng::new(!seed));
        let broken = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY][rng.below(3) as usize];
        let bad_point =
            |rng: &mut Rng| [vec2(broken, 5.0), vec2(5.0, broken)][rng.below(2) as usize];
        Figure::from_numbers(rng, &bad_point, &wild).draw(&mut canvas, Color::RED);
        canvas.draw(random_sprite(rng, &image), bad_point(rng));
        canvas.draw(Sprite::new(&image).rotate(broken), (5, 5));
        canvas.draw(Sprite::new(&image).scale(broken), (5, 5));
        canvas.fill_circle((5, 5), broken, Color::RED);
        canvas.fill_ellipse((5, 5), bad_point(rng), Color::RED);
        canvas.fill_rect((5, 5), bad_point(rng), Color::RED);
        canvas.line((0, 0), (9, 9), broken, Color::RED);
        canvas.arrow((1, 1), bad_point(rng), 2, Color::RED);
        canvas.line((0, 0), (9, 9), Stroke::new(2).dashed(3, broken), Color::RED);
        canvas.set_pixel(bad_point(rng), Color::RED);
        canvas.with_camera(Camera::new((0, 0)).zoom(2), |c| {
            c.set_pixel(bad_point(rng), Color::RED)
        });
        canvas.with_camera(Camera::new((0, 0)).zoom(0.5), |c| {
            c.set_pixel(bad_point(rng), Color::RED)
        });
        canvas.with_clip(Rect::new(bad_point(rng), (9, 9)), |c| c.clear(Color::RED));
        canvas.with_camera(Camera::new(bad_point(rng)), |c| {
            c.fill_circle((0, 0), 99, Color::RED)
        });
        assert!(canvas.pixels().iter().all(|&pixel| pixel == 0), "{seed}");

        let transform = match rng.below(4) {
            0 => Affine2::from_cols(point(rng), point(rng), point(rng)),
            1 => Affine2::from_scale(Vec2::splat(wild(rng))),
            _ => random_transform(rng, canvas.size()),
        };
        canvas.with_transform(transform, |c| {
            Figure::from_numbers(rng, &point, &wild).draw(c, Color::RED);
            let stroke = Stroke::new(wild(rng)).dashed(wild(rng), wild(rng));
            let stroke = if seed % 3 == 0 {
                stroke.round()
            } else {
                stroke
            };
            Figure::from_numbers(rng, &point, &wild)
                .0
                .stroke(c, stroke, Color::RED);
            c.arrow(point(rng), point(rng), stroke, Color::RED);
            let gradient = Gradient::radial(point(rng), wild(rng), Color::RED, Color::BLUE);
            c.with_clip(Rect::new(point(rng), point(rng)), |c| {
                c.fill_rect((0, 0), (30, 30), gradient)
            });
            let sprite = Sprite::new(&image)
                .size(point(rng))
                .origin(point(rng))
                .rotate(wild(rng));
            let sprite = sprite.smooth(seed % 5 == 0).opacity(wild(rng));
            c.draw(sprite, point(rng));
            let styled = sprite.flash(Color::RED, wild(rng)).nine_slice(wild(rng));
            c.draw(styled.outline(Color::BLUE), point(rng));
            c.draw(&image.region(Rect::new(point(rng), point(rng))), point(rng));
            c.set_pixel(point(rng), Color::RED);
        });
        canvas.flush();
    }
}

/// A shape with both mirror symmetries about `center`, or for the triangle only left to right.
fn symmetric(rng: &mut Rng, center: Vec2) -> Shape {
    let half = vec2(rng.int(1..40) as f32, rng.int(1..30) as f32);
    match rng.below(6) {
        0 => Shape::Rect(center - half, half * 2.0, rng.float(0.0..20.0)),
        1 => Shape::Circle(center, half.y),
        2 => Shape::Ellipse(center, half),
        3 => Shape::Triangle([
            center + half,
            center - half * Vec2::Y,
            center + half * vec2(-1.0, 1.0),
        ]),
        4 => Shape::Arc(
            center,
            half.y,
            -half.x / 13.0 - std::f32::consts::FRAC_PI_2,
            half.x / 6.5,
        ),
        _ => Shape::Points(
            [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y, Vec2::X]
                .map(|corner| center + corner * half)
                .into(),
        ),
    }
}

#[test]
fn symmetric_shapes_are_symmetric_and_a_fill_has_the_extent_of_its_outline() {
    for seed in 0..600 {
        let rng = &mut Rng::new(seed);
        let (shape, crisp) = (symmetric(rng, vec2(45.0, 35.0)), seed % 2 == 0);
        let centred_stroke = matches!(shape, Shape::Points(_));
        let one_way = matches!(shape, Shape::Triangle(_) | Shape::Arc(..));
        let exact = crisp || matches!(shape, Shape::Rect(..) | Shape::Circle(..));
        let [fill, stroke] = [
            None,
            Some(rng.int(1..4) as f32 * if centred_stroke { 2.0 } else { 1.0 }),
        ]
        .map(|width| {
            let pixels = drawn(90, 70, |c| {
                c.set_pixel_art(crisp);
                Figure(shape.clone(), width).draw(c, Color::WHITE);
            });
            let mirrored: Vec<_> = pixels
                .chunks(90)
                .flat_map(|row| row.iter().rev().copied())
                .collect();
            assert_close(&pixels, &mirrored, u8::from(!exact), (seed, &shape, width));
            if !one_way {
                let flipped: Vec<_> = pixels.chunks(90).rev().flatten().copied().collect();
                assert_close(&pixels, &flipped, u8::from(!exact), (seed, &shape, width));
            }
            pixels
        });
        if centred_stroke || matches!(shape, Shape::Arc(..)) {
            continue;
        }
        assert!(
            fill.iter()
                .zip(&stroke)
                .all(|(fill, stroke)| stroke >> 24 <= (fill >> 24) + 1),
            "{seed}"
        );
        let extent = |pixels: &[u32]| {
            let painted = (0..pixels.len()).filter(|&at| pixels[at] >> 24 > 2);
            let points = painted.map(|at| vec2((at % 90) as f32, (at / 90) as f32));
            points.fold((Vec2::MAX, Vec2::MIN), |(min, max), p| {
                (min.min(p), max.max(p))
            })
        };
        assert_eq!(extent(&fill), extent(&stroke), "{seed} {shape:?}");
    }
}

#[test]
fn neighbouring_rects_and_tiles_leave_no_seam_and_no_overlap_at_any_zoom_or_offset() {
    let half_white = Color::WHITE.with_alpha(0.5);
    let tile = Image::from_rgba(7, 7, &[255, 255, 255, 128].repeat(49)).unwrap();
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let zoom = [rng.float(0.3..9.0), rng.int(1..12) as f32 / 4.0][seed as usize % 2];
        let center = [random_point(rng, Vec2::ONE), vec2(0.5, 0.25)][rng.below(2) as usize];
        let far = [0.0, 70_000.0][rng.below(2) as usize];
        let quarters = rng.int(0..4) as f32 * std::f32::consts::FRAC_PI_2;
        let pixels = drawn(61, 40, |c| {
            c.with_camera(Camera::new(center + far).zoom(zoom).rotate(quarters), |c| {
                for (x, y) in (-20..20).flat_map(|x| (-20..20).map(move |y| (x, y))) {
                    let pos = vec2(x as f32, y as f32) * 7.0 + far;
                    match (x + y) & 3 {
                        0 => c.fill_rect(pos, (7, 7), half_white),
                        1 => c.draw(&tile, pos),
                        2 => c.draw(Sprite::new(&tile).flip_x(true).smooth(true), pos),
                        _ => c.draw(Sprite::new(&tile).centered().rotate(quarters), pos + 3.5),
                    }
                }
            });
        });
        assert!(pixels.iter().all(|&pixel| pixel == 0x8080_8080), "{seed}");
    }
}

#[test]
fn turned_tiles_leave_no_pinholes() {
    let tile = Image::from_rgba(8, 8, &[255; 256]).unwrap();
    for seed in 0..100 {
        let rng = &mut Rng::new(seed);
        let angle = [rng.float(0.0..7.0), std::f32::consts::FRAC_PI_4][seed as usize % 2];
        let pixels = drawn(50, 50, |c| {
            c.with_camera(
                Camera::new((0, 0)).zoom(rng.float(1.0..3.0)).rotate(angle),
                |c| {
                    (0..144)
                        .for_each(|cell| c.draw(&tile, (cell % 12 * 8 - 48, cell / 12 * 8 - 48)));
                },
            );
        });
        assert!(pixels.iter().all(|&pixel| pixel == u32::MAX), "{seed}");
    }
}
