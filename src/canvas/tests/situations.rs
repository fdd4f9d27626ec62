//! Particular cases, most of which some other engine gets wrong.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use super::calls::*;
use super::*;

#[test]
fn a_translucent_disc_has_no_rows_painted_twice() {
    let art = "..####..  .######.  ########  ########  ########  ########  .######.  ..####..";
    assert_art(art, |c, color| c.fill_circle((4, 4), 4, color));
    let smooth = drawn(101, 101, |c| {
        c.fill_circle((50.5, 50.5), 48, Color::WHITE.with_alpha(0.5))
    });
    assert!((4..97).all(|y| smooth[y * 101 + 50] == 0x8080_8080));
}

#[test]
fn crisp_outlines_are_one_pixel_thick_and_meet_once() {
    assert_art(
        "#####
         #...#
         #####",
        |c, color| c.stroke_rect((0, 0), (5, 3), 1, color),
    );
    assert_art(
        "..###..
         .#...#.
         #.....#
         #.....#
         #.....#
         .#...#.
         ..###..",
        |c, color| c.stroke_circle((3.5, 3.5), 3.5, 1, color),
    );
    assert_art(
        "##.....
         ..###..
         .....##
         ......#
         ..#####",
        |c, color| c.polyline([(0, 0), (6, 2), (6, 4), (2, 4)], 1, color),
    );
    assert_art("... .#. ...", |c, color| c.line((1, 1), (1, 1), 1, color));
}

#[test]
fn a_crisp_line_has_one_pixel_for_each_step_and_is_the_same_from_either_end() {
    let rng = &mut Rng::new(1);
    for _ in 0..2000 {
        let [from, to] = [(); 2].map(|()| crate::math::ivec2(rng.int(0..40), rng.int(0..40)));
        let [forward, back] = [(from, to), (to, from)].map(|(from, to)| {
            drawn(40, 40, |c| {
                c.set_pixel_art(true);
                c.line(from, to, 1, Color::WHITE);
            })
        });
        let count = forward.iter().filter(|&&pixel| pixel != 0).count();
        assert_eq!(
            count as i32,
            (to - from).abs().max_element() + 1,
            "{from} {to}"
        );
        assert!(
            [from, to]
                .iter()
                .all(|end| forward[(end.y * 40 + end.x) as usize] != 0)
        );
        assert_eq!(forward, back);
    }
}

#[test]
fn translucent_drawing_off_screen_composes_like_drawing_directly() {
    for seed in 0..100 {
        let rng = &mut Rng::new(seed);
        let (mut direct, mut layer) = (random_canvas(rng, (50, 40)), Canvas::new(50, 40));
        let mut composed = direct.clone();
        for _ in 0..3 {
            let (figure, color) = (Figure::random(rng, layer.size()), random_color(rng));
            figure.draw(&mut direct, color);
            figure.draw(&mut layer, color);
        }
        composed.draw(&layer.to_image(), (0, 0));
        assert_close(composed.pixels(), direct.pixels(), 2, seed);
    }
}

#[test]
fn an_arc_may_start_at_a_full_turn_or_sweep_more_than_one() {
    let arc = |start: f32, sweep: f32| {
        drawn(50, 50, |c| {
            c.stroke_arc((25, 25), 20, start, sweep, 6, Color::RED.with_alpha(0.5))
        })
    };
    assert_close(&arc(TAU, PI), &arc(0.0, PI), 1, "a full turn");
    assert_close(&arc(-3.0 * TAU + 1.0, 2.0), &arc(3.0, -2.0), 1, "backwards");
    let ring = drawn(50, 50, |c| {
        c.stroke_circle((25, 25), 20, 6, Color::RED.with_alpha(0.5))
    });
    assert!(arc(1.0, TAU) == ring && arc(1.0, -2.5 * TAU) == ring);
    assert!(arc(1.0, 0.0).iter().all(|&pixel| pixel == 0));
    let quarter = arc(0.0, FRAC_PI_2);
    assert!(quarter[37 * 50 + 37] != 0 && quarter[12 * 50 + 37] == 0);
}

#[test]
fn a_negative_size_is_the_mirrored_rectangle() {
    for (radius, width, angle) in [
        (0.0, None, 0.0),
        (9.0, None, 0.0),
        (0.0, Some(3.0), 0.0),
        (9.0, Some(3.0), 0.1),
    ] {
        let [mirrored, plain] = [(100.0, -40.0), (60.0, 40.0)].map(|(pos, size)| {
            let figure = Figure(
                Shape::Rect(Vec2::splat(pos), Vec2::splat(size), radius),
                width,
            );
            drawn(120, 120, |c| {
                c.with_transform(Affine2::from_angle(angle), |c| figure.draw(c, Color::RED))
            })
        });
        assert!(mirrored == plain && plain.contains(&Color::RED.bits()));
    }
}

#[test]
fn a_circle_a_million_pixels_wide_is_a_few_edges_and_lands_on_the_right_pixel() {
    let mut canvas = Canvas::new(64, 64);
    canvas.fill_circle((32, 500_032), 500_000, Color::WHITE);
    assert!(canvas.surface.list.edges.len() < 20);
    let (above, below) = canvas.pixels().split_at(64 * 32);
    assert!(above.iter().all(|&pixel| pixel == 0) && below.iter().all(|&pixel| pixel >> 24 > 245));
    canvas.fill_circle((32, 32), 500_000, Color::RED);
    assert!(canvas.surface.list.edges.len() < 20);
    assert!(
        canvas
            .pixels()
            .iter()
            .all(|&pixel| pixel == Color::RED.bits())
    );
}

#[test]
fn screen_to_world_and_back_is_the_identity_and_y_does_not_flip() {
    let (rng, size) = (&mut Rng::new(1), vec2(81.0, 60.0));
    for _ in 0..200 {
        let camera = Camera::new(random_point(rng, size * 20.0)).zoom(rng.float(0.2..8.0));
        assert!(camera.to_world((0, 1), size).y > camera.to_world((0, 0), size).y);
        let (camera, pos) = (
            camera.rotate(rng.float(-7.0..7.0)),
            vec2(rng.float(0..81), rng.float(0..60)),
        );
        let world = camera.to_world(pos, size);
        assert!(camera.to_screen(world, size).distance(pos) < 0.01);
        let mut canvas = Canvas::new(size.x, size.y);
        canvas.with_camera(camera, |c| {
            c.fill_circle(world, 2.0 / camera.zoom, Color::RED)
        });
        assert_eq!(canvas.pixel(pos), Some(Color::RED));
    }
}

#[test]
fn fade_reaches_its_colour_exactly_and_never_overshoots() {
    for seed in 0..30 {
        let rng = &mut Rng::new(seed);
        let (mut canvas, color) = (random_canvas(rng, (19, 3)), random_color(rng));
        let (goal, amount) = (premultiply(color), [0.0001, 0.1, 0.7][seed as usize % 3]);
        let before = canvas.pixels().to_vec();
        canvas.fade(color, 0);
        assert_eq!(canvas.pixels(), before);
        canvas.fade(color, amount);
        let step =
            |&pixel| reference::blend(Blend::Replace, pixel, reference::channels(goal), amount);
        assert_close(
            canvas.pixels(),
            &before.iter().map(step).collect::<Vec<_>>(),
            2,
            seed,
        );
        (0..255).for_each(|_| canvas.fade(color, amount));
        assert!(canvas.pixels().iter().all(|&pixel| pixel == goal), "{seed}");
    }
}

#[test]
fn gradients_follow_the_transform_and_fade_out_without_going_dark() {
    let mut canvas = Canvas::new(110, 40);
    canvas.with_transform(
        Affine2::from_scale_angle_translation(Vec2::splat(10.0), 0.0, vec2(0.5, 0.5)),
        |c| {
            c.fill_rect(
                (-1, -1),
                (20, 2),
                Gradient::linear((0, 0), (10, 0), Color::RED, Color::TRANSPARENT),
            );
            c.fill_rect(
                (-1, 1),
                (20, 9),
                Gradient::radial((5, 2), 1, Color::BLACK, Color::WHITE),
            );
        },
    );
    let reds = [0, 20, 105].map(|x| canvas.pixel((x, 0)).unwrap());
    assert_eq!(
        reds,
        [Color::RED, Color::RED.with_alpha(0.8), Color::TRANSPARENT]
    );
    let greys = [(50, 20), (53, 24), (50, 31)].map(|pos| canvas.pixel(pos).unwrap());
    assert_eq!(greys, [Color::BLACK, Color::GRAY, Color::WHITE]);
}

#[test]
fn set_pixel_and_shade_paint_as_a_one_pixel_rect_does() {
    for seed in 0..40 {
        let rng = &mut Rng::new(seed);
        let size = random_size(rng);
        let start = random_canvas(rng, size);
        let (clip, alpha) = (random_rect(rng, start.size()), random_color(rng).a);
        let shift = Affine2::from_translation(vec2(3.0, -2.0) * (seed % 3) as f32);
        let color = |p: Vec2| Color::rgba((p.x * 3.0) as u8, (p.y * 5.0) as u8, 77, alpha);
        let points = (0..220 * 130).map(|at| vec2((at % 220 - 10) as f32, (at / 220 - 10) as f32));
        let [rects, dots, shaded] = [0, 1, 2].map(|way| {
            let mut canvas = start.clone();
            let paint = |c: &mut Canvas| match way {
                0 => points
                    .clone()
                    .for_each(|p| c.fill_rect(p, (1, 1), color(p))),
                1 => points.clone().for_each(|p| c.set_pixel(p + 0.7, color(p))),
                _ => c.shade(color),
            };
            canvas.with_clip(clip, |c| {
                c.with_blend(BLENDS[seed as usize % 4], |c| {
                    c.with_transform(shift, paint)
                })
            });
            canvas.pixels().to_vec()
        });
        assert!(rects == dots && rects == shaded, "{seed}");
    }
}

#[test]
fn a_turned_clip_is_not_its_bounding_box() {
    let turn = Affine2::from_angle_translation(PI / 4.0, vec2(3.0, 3.0));
    assert_art(
        "..##..  .####.  ######  ######  .####.  ..##..",
        |c, color| {
            c.with_transform(turn, |c| {
                c.with_clip(Rect::from_center((0, 0), (5, 5)), |c| {
                    c.fill_circle((0, 0), 9, color)
                })
            });
        },
    );
}

#[test]
fn scopes_nest_return_their_value_and_end() {
    assert_art("#....  ...##", |c, color| {
        let shift = Affine2::from_translation(vec2(1.0, 0.0));
        let value = c.with_transform(shift, |c| {
            c.with_transform(Affine2::from_scale(vec2(2.0, 1.0)), |c| {
                c.with_clip(Rect::new((1, 1), (9, 9)), |c| {
                    c.fill_rect((0, 0), (9, 9), color)
                });
                7
            })
        });
        assert_eq!(value, 7);
        c.set_pixel((0, 0), color);
    });
}

#[test]
fn set_pixel_stays_one_sharp_pixel_at_every_angle() {
    for step in 0..200 {
        let turn = Affine2::from_angle_translation(step as f32 * 0.03, vec2(8.0, 8.0));
        let mut pixels = drawn(16, 16, |c| {
            c.with_transform(turn, |c| c.set_pixel((3, 2), Color::WHITE))
        });
        pixels.retain(|&pixel| pixel != 0);
        assert_eq!(pixels, [u32::MAX], "{step}");
    }
}

#[test]
fn set_pixel_follows_a_stretch_and_is_never_less_than_a_pixel() {
    for squash in [0.2, 0.4] {
        assert_art("....####.  .........", |c, color| {
            let stretch = Affine2::from_scale(vec2(4.0, squash));
            c.with_transform(stretch, |c| c.set_pixel((1, 0), color));
        });
    }
}

#[test]
fn a_panic_leaves_every_scope() {
    assert_art("#..", |c, color| {
        let caught = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            c.with_camera(Camera::new((9, 9)), |c| {
                c.with_clip(Rect::default(), |_| panic!("in a scope"))
            })
        }));
        assert!(caught.is_err());
        c.fill_rect((0, 0), (1, 1), color);
    });
}

#[test]
fn a_long_graph_keeps_segments_only_for_the_part_in_view() {
    let [long, short] = [5000, 20].map(|reach: i32| {
        let mut canvas = Canvas::new(40, 40);
        let graph = (-reach..reach).map(|x| (x * 4, 20 + (x * x % 7 - 2) * 9));
        canvas.polyline(graph, 2, Color::RED);
        assert!(canvas.surface.list.segments.len() < 20);
        canvas.pixels().to_vec()
    });
    assert!(long == short && long.contains(&Color::RED.bits()));
}
