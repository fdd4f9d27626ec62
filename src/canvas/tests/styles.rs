//! Sprites that are flashed, outlined, sliced, recoloured or drawn small, and slips with colours.

use super::*;

fn art(art: &str) -> Image {
    let palette = [('#', Color::WHITE), ('r', Color::RED), ('b', Color::BLUE)];
    Image::from_ascii(art, &palette).unwrap()
}

#[track_caller]
fn assert_draws(expected: &str, sprite: Sprite, pos: (i32, i32)) {
    let mut canvas = Canvas::new(art(expected).size().x, art(expected).size().y);
    canvas.draw(sprite, pos);
    assert!(canvas.to_image() == art(expected), "{:x?}", canvas.pixels());
}

#[test]
fn a_flash_moves_the_tinted_colours_and_keeps_the_alpha() {
    for seed in 0..100 {
        let rng = &mut Rng::new(seed);
        let (image, amount) = (random_image(rng), rng.float(0.0..1.0));
        let [tint, flash] = [(); 2].map(|()| random_color(rng).with_alpha(1));
        let show = |sprite: Sprite| drawn(60, 50, |c| c.draw(sprite, (0, 0)));
        let expected = show(Sprite::new(&image)).into_iter().map(|pixel| {
            let [pixel, tint, flash] = [pixel, tint.bits(), flash.bits()].map(reference::channels);
            let amount = f64::from(amount);
            let mix = |c: usize| pixel[c] * tint[c] * (1.0 - amount) + flash[c] * pixel[3] * amount;
            reference::pack(std::array::from_fn(mix))
        });
        let flashed = show(Sprite::new(&image).tint(tint).flash(flash, amount));
        assert_close(&flashed, &expected.collect::<Vec<_>>(), 1, seed);
    }
}

#[test]
fn an_outline_surrounds_the_shape_and_nothing_else_of_its_sheet() {
    let cell = art("bbbb\nb##b\nb#.b").region(Rect::new((1, 1), (2, 2)));
    let sprite = Sprite::new(&cell).outline(Color::RED);
    assert_draws(".rr. \n r##r \n r#r. \n .r..", sprite, (1, 1));
    assert_draws(
        ".rr. \n rbbr \n .rbr \n ..r.",
        sprite.flip_x(true).tint(Color::BLUE),
        (1, 1),
    );
    assert_draws("..rr \n ..rr \n rr## \n rr##", sprite.scale(2), (2, 2));
    assert_draws("r. \n r.", sprite.scale(2), (-5, 0));
}

#[test]
fn nine_slice_keeps_its_border_at_any_size() {
    let panel = art("r#b\n#.#\nb#r");
    let sprite = Sprite::new(&panel).nine_slice(1);
    let wide = "r####b \n #....# \n #....# \n b####r";
    assert_draws(wide, sprite.size((6, 4)), (0, 0));
    assert_draws(wide, sprite.size((6, 4)).centered(), (3, 2));
    assert_draws(
        wide,
        sprite.size((6, 4)).nine_slice(99).smooth(true),
        (0, 0),
    );
    assert_draws("b##r \n r##b", sprite.size((4, 2)).flip_x(true), (0, 0));
    let outlined = sprite.size((5, 2)).outline(Color::RED);
    assert_draws(".rrrrr. \n rr###br \n rb###rr \n .rrrrr.", outlined, (1, 1));
}

#[test]
fn the_parts_of_a_nine_slice_leave_no_seam_and_no_overlap() {
    let panel = Image::from_rgba(9, 9, &[255, 255, 255, 128].repeat(81)).unwrap();
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let size = vec2(rng.float(1.0..50.0), rng.float(1.0..40.0));
        let (pos, zoom) = (random_point(rng, Vec2::ONE), rng.float(0.3..3.0));
        let [whole, sliced] = [0, 3].map(|border| {
            let sprite = Sprite::new(&panel).size(size).smooth(seed % 2 == 0);
            let camera = Camera::new(size / 2.0).zoom(zoom);
            drawn(80, 70, |c| {
                c.with_camera(camera, |c| c.draw(sprite.nine_slice(border), pos))
            })
        });
        assert_close(&sliced, &whole, 0, seed);
    }
}

#[test]
fn a_smooth_sprite_drawn_small_shows_no_moire_and_nothing_else_of_its_sheet() {
    for seed in 0..60 {
        let rng = &mut Rng::new(seed);
        // Stripes or checks that are too fine to show must come out an even grey.
        let stripe = rng.int(1..4) as f32;
        let (checked, scale) = (rng.below(2) as f32, rng.float(0.15..0.55) / stripe);
        let mut sheet = Canvas::new(260, 240);
        sheet.shade(
            |p| match ((p.x / stripe).floor() + checked * (p.y / stripe).floor()) % 2.0 {
                _ if p.x >= 240.0 => Color::RED,
                0.0 => Color::WHITE,
                _ => Color::BLACK,
            },
        );
        let image = sheet.to_image().region(Rect::new((0, 0), (240, 240)));
        let sprite = Sprite::new(&image).smooth(true).centered().scale(scale);
        let angle = rng.float(0.0..7.0) * rng.below(2) as f32;
        let pixels = drawn(140, 140, |c| c.draw(sprite.rotate(angle), (70, 70)));
        for (at, &pixel) in pixels.iter().enumerate() {
            assert_eq!(pixel >> 16 & 255, pixel & 255, "{seed}");
            if center_of(at, 140).distance(Vec2::splat(70.0)) < 120.0 * scale - 3.0 {
                assert!(
                    distance(pixel, 0xff80_8080) <= 6,
                    "{seed}: {pixel:08x} at {scale}"
                );
            }
        }
    }
}

#[test]
fn a_mapped_region_follows_its_source_through_a_reload() {
    let (folder, path) = (None, "a.png".into());
    let origin = Some(crate::storage::Origin { folder, path });
    let file = crate::storage::Reloadable::with_origin(art("#r#").bitmap.get(), origin);
    let cell = Image::of(file.clone()).region(Rect::new((1, 0), (2, 1)));
    let swapped = cell.map(|c| Color::rgba(c.b, c.g, c.r, c.a));
    let flashed = Sprite::new(&swapped).flash(Color::WHITE, 1);
    assert_eq!(swapped, art("b#"));
    assert_draws("##", flashed, (0, 0));
    file.replace(art("#.b").bitmap.get());
    assert_eq!(swapped, art(".r"));
    assert_draws(".#", flashed, (0, 0));
    file.replace(art("#").bitmap.get());
    assert_draws("..", flashed.outline(Color::RED), (0, 0));
}

#[test]
fn each_slip_with_a_colour_gets_one_hint_and_right_colours_get_none() {
    let hints = |colors: fn() -> [Color; 3]| {
        for color in [colors(), colors()].concat() {
            Canvas::new(1, 1).fill_rect((0, 0), (1, 1), color);
        }
        std::iter::from_fn(crate::hint::take).collect::<Vec<_>>()
    };
    let right = || {
        [
            Color::hsv(200, 1.2, 1),
            Color::RED.with_alpha(2),
            Color::hex(0xff00ff),
        ]
    };
    assert_eq!(hints(right), [""; 0]);
    let given = hints(|| {
        [
            Color::hsv(200, 50, 80),
            Color::RED.with_alpha(50),
            Color::hex(0xff000080),
        ]
    });
    let starts = [
        "Color::hsv(200, 50, 80)",
        "with_alpha(50)",
        "Color::hex takes six",
    ];
    assert!(
        given.len() == 3 && given.iter().zip(starts).all(|(a, b)| a.starts_with(b)),
        "{given:?}"
    );
}
