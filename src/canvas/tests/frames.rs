use super::*;

#[test]
fn scaling_shows_the_pixel_that_the_documented_mapping_names_and_touches_nothing_else() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let (width, height) = (rng.int(1..40) as usize, rng.int(1..20) as usize);
        let mut canvas = random_canvas(rng, (width, height));
        let factor = rng.int(1..12) as usize;
        let whole = seed % 2 == 0;
        canvas.set_pixel_art(!whole);
        let size = if whole {
            [width * factor, height * factor]
        } else {
            [rng.int(1..99) as usize, rng.int(1..50) as usize]
        };
        let stride = size[0] + 5;
        let mut window = vec![7; stride * (size[1] + 3)];
        canvas.scale_into(&mut window, stride, [2, 1], size);
        for (at, &pixel) in window.iter().enumerate() {
            let x = ((at % stride) as f64 - 1.5) * width as f64 / size[0] as f64;
            let y = ((at / stride) as f64 - 0.5) * height as f64 / size[1] as f64;
            let inside = canvas.pixel((x, y)).is_some();
            let expected = if inside {
                canvas.pixels()[y as usize * width + x as usize]
            } else {
                7
            };
            assert_eq!(pixel, expected, "seed {seed}, pixel {at}");
        }
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "an unoptimised build does not filter")]
fn uneven_scaling_mixes_only_where_a_window_pixel_straddles_two() {
    for level in Level::all() {
        let mut canvas = Canvas::new(2, 2);
        canvas.surface.level = level;
        canvas.pixels_mut().copy_from_slice(&[0, 200, 100, 0]);
        let mut window = [0; 9];
        canvas.scale_into(&mut window, 3, [0, 0], [3, 3]);
        assert_eq!(window, [0, 100, 200, 50, 75, 100, 100, 50, 0]);
        canvas.scale_into(&mut window, 1, [0, 0], [1, 1]);
        assert_eq!(window[0], 75);
    }
}

#[test]
fn smooth_scaling_keeps_a_flat_colour_at_any_size() {
    let rng = &mut Rng::new(1);
    for _ in 0..200 {
        let (from, to) = (random_size(rng), random_size(rng));
        let (mut canvas, mut window) = (random_canvas(rng, from), vec![0; to.0 * to.1]);
        canvas.clear(Color::CORAL);
        canvas.scale_into(&mut window, to.0, [0, 0], to.into());
        assert!(
            window.iter().all(|&pixel| pixel == Color::CORAL.bits()),
            "{from:?} {to:?}"
        );
    }
}

#[test]
fn copying_takes_the_size_and_drops_what_was_waiting() {
    let mut canvas = Canvas::new(3, 1);
    canvas.pixels_mut().copy_from_slice(&[1, 2, 3]);
    let mut other = Canvas::new(40, 40);
    other.clear(Color::RED);
    other.copy_from(&mut canvas);
    other.fill_rect((2, 0), (9, 9), Color::WHITE);
    assert_eq!(other.pixels(), [1, 2, u32::MAX]);
}

#[test]
fn a_long_frame_is_drawn_in_parts_and_keeps_its_order() {
    let mut canvas = Canvas::new(100, 1);
    for call in 0..100_000 {
        canvas.fill_rect((call % 100, 0), (1, 1), Color::hex(call));
    }
    assert!(
        canvas
            .pixels()
            .iter()
            .copied()
            .eq(0xff00_0000 + 99_900..0xff00_0000 + 100_000)
    );
}

#[test]
fn a_panic_in_shade_keeps_its_message_on_any_thread() {
    for row in 0..8 {
        let mut canvas = Canvas::new(8, 32);
        canvas.surface.threads = Some(4);
        let shade = || {
            canvas.shade(|pos| {
                if pos.y == row as f32 * 4.0 {
                    std::panic::resume_unwind(Box::new("mine"))
                } else {
                    Color::RED
                }
            })
        };
        let payload = std::panic::catch_unwind(std::panic::AssertUnwindSafe(shade)).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"mine"));
    }
}

#[test]
fn canvases_and_images_can_cross_threads() {
    fn both<T: Send + Sync>(_: T) {}
    both(Canvas::new(1, 1).to_image());
    both(Canvas::new(1, 1));
}
