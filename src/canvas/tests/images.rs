use super::calls::*;
use super::*;

fn texel(image: &Image, pos: Vec2) -> u32 {
    image.with_rows(&mut |_, rows| rows[pos.y as usize][pos.x as usize])
}

#[test]
fn sprites_show_the_pixels_that_the_reference_picks_and_blend_them_exactly() {
    for seed in 0..900 {
        let rng = &mut Rng::new(seed);
        let size = random_size(rng);
        let (mut canvas, sheet) = (random_canvas(rng, size), random_image(rng));
        let image =
            [sheet.region(random_rect(rng, sheet.size())), sheet][rng.below(2) as usize].clone();
        let (pos, origin) = (
            random_point(rng, canvas.size()).round(),
            random_point(rng, image.size()).round(),
        );
        let (scale, angle) = match rng.below(4) {
            0 => (rng.int(2..20) as f32, 0.0),
            1 => (rng.float(0.2..4.0), rng.float(0.1..6.2)),
            _ => (1.0, 0.0),
        };
        let (flip_x, flip_y, mode) = (
            rng.below(2) == 0,
            rng.below(2) == 0,
            BLENDS[seed as usize % 7 % 4],
        );
        let tint = [Color::WHITE, random_color(rng)][rng.below(2) as usize];
        let before = canvas.pixels().to_vec();
        let sprite = Sprite::new(&image)
            .origin(origin)
            .scale(scale)
            .rotate(angle)
            .tint(tint);
        canvas.with_blend(mode, |c| c.draw(sprite.flip_x(flip_x).flip_y(flip_y), pos));

        for (at, &pixel) in canvas.pixels().iter().enumerate() {
            let center = vec2((at % size.0) as f32, (at / size.0) as f32) + 0.5;
            let mut p = Vec2::from_angle(-angle).rotate(center - pos) / scale + origin;
            if (p - p.round()).abs().min_element() < 0.02 {
                continue;
            }
            p = Vec2::select([flip_x, flip_y].into(), image.size() - p, p);
            let expected = image.pixel(p).map_or(before[at], |_| {
                let (source, tint) = (
                    reference::channels(texel(&image, p)),
                    reference::channels(premultiply(tint)),
                );
                let tinted =
                    reference::pack(std::array::from_fn(|index| source[index] * tint[index]));
                reference::blend(mode, before[at], reference::channels(tinted), 1.0)
            });
            assert_eq!(pixel, expected, "seed {seed}, pixel {at}");
        }
    }
}

#[test]
fn smooth_sprites_that_are_not_shrunk_are_bilinear() {
    for seed in 0..150 {
        let rng = &mut Rng::new(seed);
        let image = random_image(rng);
        let (scale, angle) = [
            (rng.int(2..5) as f32, 0.0),
            (rng.float(0.9..4.0), rng.float(0.1..1.5)),
        ][seed as usize % 2];
        let pixels = drawn(60, 60, |c| {
            c.surface.level = random_level(&mut Rng::new(!seed));
            c.draw(
                Sprite::new(&image).scale(scale).rotate(angle).smooth(true),
                (20, 0),
            );
        });
        for (at, &pixel) in pixels.iter().enumerate() {
            let p = Vec2::from_angle(-angle)
                .rotate(vec2((at % 60) as f32 - 19.5, (at / 60) as f32 + 0.5))
                / scale;
            if p.min(image.size() - p).min_element() * scale < 0.499 {
                continue;
            }
            let (corner, share) = ((p - 0.5).floor(), (p - 0.5).fract_gl());
            let mut sum = [0.0; 4];
            for step in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
                let weight = f64::from((Vec2::ONE - step - share).abs().element_product());
                let color = reference::channels(texel(
                    &image,
                    (corner + step).clamp(Vec2::ZERO, image.size() - 1.0),
                ));
                sum = std::array::from_fn(|index| sum[index] + color[index] * weight);
            }
            assert!(
                distance(pixel, reference::pack(sum)) <= 2,
                "seed {seed}, pixel {at}"
            );
        }
    }
}

#[test]
fn nothing_is_sampled_outside_a_region() {
    let mut sheet = Canvas::new(40, 40);
    for seed in 0..600 {
        let rng = &mut Rng::new(seed);
        let region = Rect::new(
            (rng.int(0..20), rng.int(0..20)),
            (rng.int(1..21), rng.int(1..21)),
        );
        sheet.clear(Color::RED);
        sheet.fill_rect(region.pos, region.size, Color::BLUE);
        let image = sheet.to_image().region(region);
        let pixels = drawn(50, 50, |c| {
            c.surface.level = random_level(&mut Rng::new(!seed));
            let transform = random_transform(rng, c.size());
            c.with_transform(transform, |c| {
                c.draw(random_sprite(rng, &image), random_point(rng, region.size))
            });
        });
        assert!(pixels.iter().all(|pixel| pixel & 0xff_0000 == 0), "{seed}");
    }
}

#[test]
fn a_grid_runs_row_by_row_and_leaves_out_partial_cells() {
    let palette = [('r', Color::RED), ('g', Color::LIME), ('b', Color::BLUE)];
    let sheet = Image::from_ascii("rrggr\n bb..r", &palette).unwrap();
    let colors: Vec<_> = sheet
        .grid(2, 1)
        .iter()
        .map(|cell| cell.pixel((1, 0)).unwrap())
        .collect();
    assert_eq!(
        colors,
        [Color::RED, Color::LIME, Color::BLUE, Color::TRANSPARENT]
    );
    assert!(sheet.grid(0, 1).is_empty() && sheet.grid(6, 1).is_empty());
    let inner = sheet
        .region(Rect::new((2, 0), (2, 2)))
        .region(Rect::new((1, 0), (9, 1)));
    assert_eq!(inner, Image::from_ascii("g", &palette).unwrap());
}

#[test]
fn ascii_art_reads_the_same_with_any_line_ends_and_names_a_stray_character() {
    let palette = [('█', Color::RED)];
    let clean = Image::from_ascii("█.█\n.█", &palette).unwrap();
    assert_eq!(
        Image::from_ascii("\r\n\t█ █\r\n\t.█.\r\n", &palette).unwrap(),
        clean
    );
    let error = Image::from_ascii("█\n.x", &palette)
        .unwrap_err()
        .to_string();
    assert!(error.contains("'x' in row 2, column 2"), "{error}");
}

#[test]
fn an_image_of_a_wrong_size_is_refused() {
    let error = |width: i32, height: i32| {
        Image::from_rgba(width, height, &[0; 4])
            .unwrap_err()
            .to_string()
    };
    assert!(error(2, 1).contains("needs 8 RGBA bytes, but got 4"));
    assert!(
        error(16_385, 1).contains("1 to 16384")
            && error(0, 1).contains("0x1")
            && error(-1, -1).contains("-1x-1")
    );
}

#[test]
fn replacing_an_image_reaches_its_clones_and_regions_but_not_what_is_already_drawn() {
    let palette = [('r', Color::RED), ('b', Color::BLUE)];
    let image = Image::from_ascii("rrr", &palette).unwrap();
    let (clone, cells) = (image.clone(), image.grid(1, 1));
    let mut canvas = Canvas::new(3, 3);
    canvas.clear(Color::WHITE);
    canvas.draw(&clone, (0, 0));
    (image.bitmap).replace(Image::from_ascii(".b", &palette).unwrap().bitmap.get());
    canvas.draw(&clone, (0, 1));
    (0..3).for_each(|x| canvas.draw(&cells[x], (x, 2)));
    let [r, w, b] = [Color::RED, Color::WHITE, Color::BLUE].map(Color::bits);
    assert_eq!(canvas.pixels(), [r, r, r, w, b, w, w, b, w]);
    assert_eq!(clone.size(), vec2(2.0, 1.0));
}

#[test]
fn an_image_may_be_dropped_before_the_canvas_is_read() {
    let pixels = drawn(3000, 1, |canvas| {
        for x in 0..3000_u32 {
            canvas.draw(
                &Image::from_rgba(1, 1, &[0, (x >> 8) as u8, x as u8, 255]).unwrap(),
                (x, 0),
            );
        }
    });
    assert!(pixels.into_iter().eq(0xff00_0000..0xff00_0000 + 3000));
}

#[test]
fn saving_writes_a_png_and_a_failure_keeps_the_old_file() {
    let folder = std::env::temp_dir().join(format!("onframe-save-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    let path = folder.join("picture.PNG");
    let bytes = [255, 0, 0, 255, 0, 255, 0, 128, 0, 0, 0, 0, 1, 2, 3, 255];
    let image = Image::from_rgba(2, 2, &bytes).unwrap();
    image.save(&path).unwrap();

    let error = image.region(Rect::default()).save(&path).unwrap_err();
    assert!(
        format!("{error:#}").contains("picture.PNG\": the image has no pixels"),
        "{error:#}"
    );
    assert!(image.save(folder.join("picture.jpg")).is_err());
    assert!(
        Canvas::new(1, 1)
            .save(folder.join("missing/picture.png"))
            .is_err()
    );

    let file = std::io::Cursor::new(std::fs::read(&path).unwrap());
    let mut decoded = [0; 16];
    png::Decoder::new(file)
        .read_info()
        .unwrap()
        .next_frame(&mut decoded)
        .unwrap();
    assert_eq!(decoded, bytes);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    std::fs::remove_dir_all(folder).unwrap();
}

#[test]
fn a_row_of_tiles_is_the_same_as_its_tiles_drawn_one_by_one() {
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let (size, cell) = (
            random_size(rng),
            vec2(rng.int(1..36) as f32, rng.int(1..36) as f32),
        );
        // Some are too small for the cell, and are left to the caller.
        let images = [(); 9].map(|()| random_image(rng).region(Rect::new((1, 2), cell)));
        let image_of = |cell: u32| images.get(cell as usize / 64);
        let mut together = random_canvas(rng, size);
        let mut apart = together.clone();
        let (pos, clip) = (
            random_point(rng, cell) - 30.0,
            random_rect(rng, apart.size()),
        );
        let draw = |c: &mut Canvas, place: crate::math::IVec2, tile: u32| {
            if let (Some(image), 1..) = (image_of(tile), tile) {
                c.draw(image, pos + place.as_vec2() * cell);
            }
        };
        let mut pen = TilePen::new(&together, pos, cell, &image_of).unwrap();
        for y in 0..12 {
            let cells: Vec<_> = (0..rng.below(20))
                .map(|_| rng.below(10) as u32 * 64)
                .collect();
            together.with_clip(clip, |c| {
                pen.draw(c, (1, y).into(), &cells, &mut |c, place, tile| {
                    draw(c, place, tile)
                })
            });
            apart.with_clip(clip, |c| {
                (1..)
                    .zip(&cells)
                    .for_each(|(x, &tile)| draw(c, (x, y).into(), tile))
            });
            if rng.below(4) == 0 {
                together.flush();
            }
        }
        assert_close(together.pixels(), apart.pixels(), 0, seed);
    }
}

#[test]
fn a_wide_cut_out_keeps_its_holes_and_its_last_columns() {
    for (width, level) in Level::all().flat_map(|level| [256, 259, 301].map(|width| (width, level)))
    {
        let art = &"##.".repeat(101)[..width];
        let image = Image::from_ascii(art, &[('#', Color::RED)]).unwrap();
        let pixels = drawn(320, 1, |canvas| {
            canvas.surface.level = level;
            canvas.clear(Color::BLUE);
            canvas.draw(&image, (3, 0));
        });
        let expected = (0..320).map(|x| {
            if (3..3 + width).contains(&x) && x % 3 != 2 {
                Color::RED
            } else {
                Color::BLUE
            }
        });
        assert!(pixels.into_iter().eq(expected.map(Color::bits)), "{width}");
    }
}

#[test]
fn a_grid_leaves_out_a_large_cell_that_is_one_pixel_short() {
    let sheet = Canvas::new(2047, 1).to_image();
    assert_eq!(sheet.grid(1024, 1).len(), 1);
    assert_eq!(sheet.grid(2048, 1).len(), 0);
    for count in 1..200 {
        assert_eq!(sheet.grid(2047.0 / count as f32, 1).len(), count);
    }
}
