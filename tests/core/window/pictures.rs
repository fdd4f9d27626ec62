//! What the window shows, against the same calls made off the screen.

use onframe::prelude::*;

use super::desktop::{Desktop, System, Window};
use super::process::eventually;
use crate::probe::scene;

const BALL: Vec2 = vec2(30.0, 20.0);
const MOVED_BALL: Vec2 = vec2(30.0, 60.0);

/// Waits for the window to show the scene at `zoom`, in the middle of `size` pixels.
fn assert_shows(window: &Window, size: IVec2, zoom: f32, ball: Vec2) {
    let mut picture = Canvas::new(200.0 * zoom, 100.0 * zoom);
    picture.with_transform(Affine2::from_scale(Vec2::splat(zoom)), |canvas| {
        scene(canvas, ball)
    });
    let [mut expected, mut seen] = [(); 2].map(|()| Canvas::new(size.x, size.y));
    expected.clear(Color::BLACK);
    expected.draw(&picture.to_image(), (size - picture.size().as_ivec2()) / 2);
    eventually(&format!("the scene at {zoom} in {size}"), || {
        let shot = window.screenshot();
        seen.draw(&shot, (0, 0));
        (shot.size() == expected.size() && seen.pixels() == expected.pixels()).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool, xrdb and ImageMagick"]
fn the_picture_has_the_screens_own_pixels_at_any_density() {
    let desktop = Desktop::new();
    for density in [1.0, 1.5, 2.0] {
        // Before 1.9, sway tells programs only whole scales.
        if desktop.system == System::Sway && density == 1.5 {
            continue;
        }
        desktop.set_density(density);
        let size = (vec2(200.0, 100.0) * density).as_ivec2();
        for options in ["scene", "scene follow"] {
            let window = desktop.open(options, &[]);
            window.input("key Page_Up");
            assert_shows(&window, size, density, BALL);
            let IVec2 { x, y } = size / 2;
            let said = window.input(&format!("mousemove --window WINDOW {x} {y} click 1"));
            assert_eq!(said[0], "Pressed(Left) [100, 50]");
        }
        let shot = desktop.open("pixel_art", &[]).screenshot();
        assert_eq!(shot.size().x, 200.0 * density.floor());
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool, xrdb and ImageMagick"]
fn a_window_of_fixed_size_fits_on_a_dense_screen() {
    let desktop = Desktop::new();
    // A compositor does not say how much room there is.
    if desktop.system != System::Sway {
        desktop.set_density(4.0);
        let window = desktop.open("scene double fixed", &[]);
        // What is off the screen is missing from a screenshot, which would lose its shape.
        let size = window.screenshot().size();
        assert!(
            size.x > 1200.0 && (size.x - 2.0 * size.y).abs() <= 1.0,
            "{size}"
        );
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn a_change_shows_in_a_small_window_and_in_a_large_one() {
    let desktop = Desktop::new();
    let window = desktop.open("scene", &[]);
    window.input("key Page_Up");
    for (size, zoom) in [
        (ivec2(1100, 500), 5.0),
        (ivec2(1000, 640), 5.0),
        (ivec2(400, 260), 2.0),
    ] {
        window.resize(size);
        assert_shows(&window, size, zoom, BALL);
        window.send("keydown Down");
        assert_shows(&window, size, zoom, MOVED_BALL);
        window.send("keyup Down");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn only_x11_a_still_picture_comes_back_after_it_was_covered_or_minimised() {
    // A display on another machine cannot share memory either.
    for (server, shares) in [(&[][..], true), (&["-extension", "MIT-SHM"], false)] {
        let desktop = Desktop::with_server(System::X11, server);
        let (window, size) = (desktop.open("scene", &[]), ivec2(1100, 500));
        window.resize(size);
        assert_shows(&window, size, 5.0, BALL);
        let memory = std::fs::read_to_string(format!("/proc/{}/maps", window.process.0.id()));
        assert_eq!(memory.unwrap().contains("SYSV"), shares);

        let cover = desktop.open("", &[]);
        cover.resize(ivec2(300, 300));
        cover.until("resize [300, 300]");
        drop(cover);
        assert_shows(&window, size, 5.0, BALL);
        window.send("windowminimize --sync WINDOW sleep 0.2 windowactivate --sync WINDOW");
        assert_shows(&window, size, 5.0, BALL);
    }
}
