//! Gaps, retracing, round ends, dashes and arrows.

use std::f32::consts::{PI, TAU};

use super::calls::*;
use super::*;

const INK: Color = Color::WHITE;

/// The area painted, in pixels.
fn ink(draw: impl FnOnce(&mut Canvas)) -> f32 {
    let alphas = drawn(120, 120, draw).into_iter().map(|pixel| pixel >> 24);
    alphas.sum::<u32>() as f32 / 255.0
}

#[track_caller]
fn assert_near(value: f32, expected: f32, share: f32) {
    assert!(
        (value / expected - 1.0).abs() <= share,
        "{value}, not {expected}"
    );
}

#[test]
fn a_point_that_is_not_finite_leaves_a_gap_in_a_polyline_or_a_path() {
    let (left, right) = (
        [(2.0, 2.0), (9.0, 20.0), (12.0, 9.0)],
        [(20.0, 3.0), (28.0, 25.0)],
    );
    for case in 0..12 {
        let gap = [[(15.0, f32::NAN)], [(f32::INFINITY, 4.0)]][case % 2];
        let stroke = [1.into(), 3.into(), Stroke::new(2).round().dashed(3, 4)][case % 3];
        let show = |draw: &dyn Fn(&mut Canvas)| {
            drawn(30, 30, |c| {
                c.set_pixel_art(case >= 6);
                draw(c)
            })
        };
        let pieces = left.iter().fold(Curve::new(), Curve::line_to);
        let pieces = pieces.move_to(right[0]).line_to(right[1]);
        let apart = show(&|c| c.stroke_path(&pieces, stroke, INK));
        let points = [&gap[..], &left, &gap, &gap, &right, &gap].concat();
        let path = points.iter().fold(Curve::new(), Curve::line_to);
        assert!(apart.contains(&u32::MAX));
        assert_close(
            &show(&|c| c.polyline(&points, stroke, INK)),
            &apart,
            0,
            case,
        );
        assert_close(
            &show(&|c| c.stroke_path(&path, stroke, INK)),
            &apart,
            0,
            case,
        );
    }
}

#[test]
fn ten_laps_have_the_ink_of_one_at_any_width_and_stretch() {
    for (width, stretch) in [(0.4, 1.0), (1.0, 1.0), (2.5, 1.0), (30.0, 1.0), (1.0, 0.5)] {
        let laps = |laps: f32| {
            let orbit = (0..(laps * 97.3) as i32)
                .map(|step| Vec2::from_angle(step as f32 * TAU / 96.7) * 40.0);
            let place =
                Affine2::from_scale_angle_translation(vec2(1.0, stretch), 0.0, Vec2::splat(60.0));
            ink(|c| {
                c.with_transform(place, |c| {
                    c.polyline(orbit.chain([vec2(40.0, 0.0)]), width, INK)
                })
            })
        };
        let area = TAU * 40.0 * width * stretch;
        assert_near(laps(1.0), area, 0.04);
        assert_near(laps(10.0), area, 0.06);
    }
    let there_and_back = [(10.0, 10.3), (110.0, 70.0)].repeat(10);
    assert_near(
        ink(|c| c.polyline(there_and_back, 1, INK)),
        100_f32.hypot(59.7),
        0.02,
    );
}

#[test]
fn round_ends_and_dashes_cover_their_area() {
    let (from, to, round) = (vec2(20.0, 20.0), vec2(80.0, 100.0), Stroke::new(10).round());
    let (disc, corner) = (25.0 * PI, vec2(80.0, 20.0));
    assert_near(ink(|c| c.line(from, to, round, INK)), 1000.0 + disc, 0.005);
    assert_near(ink(|c| c.line(from, from, round, INK)), disc, 0.02);
    assert_near(
        ink(|c| c.polyline([from, from.midpoint(to), to], round, INK)),
        1000.0 + disc,
        0.005,
    );
    assert_near(
        ink(|c| c.line(from, to, round.dashed(0, 24), INK)),
        5.0 * disc,
        0.02,
    );
    assert_near(
        ink(|c| c.stroke_arc((60, 60), 45, 1, 2, round, INK)),
        800.0 + disc,
        0.005,
    );
    // Eleven and a bit would fit.
    let dots = round.dashed(0, 25);
    assert_near(
        ink(|c| c.stroke_circle((60, 60), 50, dots, INK)),
        11.0 * disc,
        0.01,
    );
    let dashed = Stroke::new(2).dashed(7, 3);
    assert_near(ink(|c| c.line(from, to, dashed, INK)), 140.0, 0.02);
    assert_near(
        ink(|c| c.polyline([from, corner, to], dashed, INK)),
        196.0,
        0.02,
    );
    assert_near(
        ink(|c| c.stroke_rect(from, (52, 32), dashed, INK)),
        224.0,
        0.02,
    );
    assert_near(
        ink(|c| c.stroke_circle((60, 60), 1.0 + 250.0 / TAU, dashed, INK)),
        350.0,
        0.02,
    );
}

#[test]
fn dashes_lie_on_the_solid_stroke_and_hold_still_when_part_of_it_is_out_of_view() {
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let (Figure(shape, _), width) = (Figure::random(rng, vec2(60.0, 60.0)), rng.int(1..5));
        let dashed = Stroke::new(width).dashed(rng.float(1.0..9.0), rng.float(1.0..9.0));
        let show = |size: usize, stroke: Stroke| {
            let camera = Camera::new((30, 30));
            drawn(size, size, |c| {
                c.with_camera(camera, |c| shape.stroke(c, stroke, INK))
            })
        };
        let (solid, small, large) = (show(20, width.into()), show(20, dashed), show(100, dashed));
        let middle: Vec<_> = large
            .chunks(100)
            .skip(40)
            .take(20)
            .flat_map(|row| &row[40..60])
            .copied()
            .collect();
        assert_close(&small, &middle, 2, (seed, &shape));
        let is_off = |(dash, solid): (&u32, &u32)| dash >> 24 > 160 && solid >> 24 < 32;
        assert!(!small.iter().zip(&solid).any(is_off), "{seed} {shape:?}");
    }
}

#[test]
fn crisp_dashes_and_arrows_are_whole_pixels_blended_once() {
    let dashed = Stroke::new(1).dashed(2, 1);
    assert_art("##.##.##.#", |c, color| {
        c.line((0, 0), (9, 0), dashed, color)
    });
    assert_art("#.##.", |c, color| {
        c.line((-301, 0), (900, 0), dashed, color)
    });
    assert_art("#.... .#... ..... ...#. ....#", |c, color| {
        c.line((0, 0), (4, 4), dashed, color)
    });
    assert_art("##.## #.... #...# .##.#", |c, color| {
        c.stroke_rect((0, 0), (5, 4), dashed, color)
    });
    assert_art("###..### ###..###", |c, color| {
        c.line((0, 1), (9, 1), Stroke::new(2).dashed(3, 2), color)
    });
    assert_art(".####. ###### ###### .####.", |c, color| {
        c.line((2, 2), (4, 2), Stroke::new(4).round(), color)
    });
    assert_art(
        "....##.... ....####.. ########## ....####.. ....##....",
        |c, color| c.arrow((0, 2), (9, 2), 1, color),
    );
}

#[test]
fn an_arrow_is_one_shape_and_its_head_shrinks_to_fit() {
    for seed in 0..50 {
        let rng = &mut Rng::new(seed);
        let (length, width) = (rng.float(10.0..50.0), rng.float(1.0..5.0));
        let tip = Vec2::from_angle(rng.float(0.0..TAU)) * length + 60.0;
        let head = (5.0 * width).min(0.7 * length);
        let area = (length - head) * width + head * (0.4 * head).max(width / 2.0);
        let glass = INK.with_alpha(0.6);
        assert_near(
            ink(|c| c.arrow((60, 60), tip, width, glass)),
            0.6 * area,
            0.01,
        );
    }
    assert_eq!(ink(|c| c.arrow((60, 60), (60, 60), 3, INK)), 0.0);
}

#[test]
fn the_digest_tells_each_new_option_apart() {
    let image = Image::from_rgba(3, 3, &[200; 36]).unwrap();
    let (stroke, sprite) = (Stroke::new(2), Sprite::new(&image));
    let digest = |draw: &dyn Fn(&mut Canvas)| {
        let mut canvas = Canvas::new(9, 9);
        canvas.start_digest();
        draw(&mut canvas);
        canvas.finish_digest()
    };
    let mut seen = std::collections::HashSet::new();
    for stroke in [
        stroke,
        stroke.round(),
        stroke.dashed(1, 2),
        stroke.dashed(2, 1),
    ] {
        assert!(seen.insert(digest(&|c| c.line((0, 0), (9, 9), stroke, INK))));
        assert!(seen.insert(digest(&|c| c.arrow((0, 0), (9, 9), stroke, INK))));
    }
    for sprite in [
        sprite,
        sprite.flash(INK, 1),
        sprite.outline(INK),
        sprite.nine_slice(1),
    ] {
        assert!(seen.insert(digest(&|c| c.draw(sprite, (0, 0)))));
    }
}
