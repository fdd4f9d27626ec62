//! Plays every example with scripted input, and compares it with its picture in the gallery.

#[cfg(feature = "save")]
mod crypt;
mod tutorial;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use onframe::prelude::*;

/// Includes examples as modules. Their own `main` is not called, except that of `hello`.
macro_rules! examples {
    ($($(#[$feature:meta])? $name:ident $path:literal)*) => {$(
        $(#[$feature])?
        #[allow(dead_code)]
        #[path = $path]
        mod $name;
    )*};
}

examples! {
    breakout "../../examples/breakout.rs"
    catch_closures "../../examples/catch_closures.rs"
    catch_delegate "../../examples/catch_delegate.rs"
    catch_trait "../../examples/catch_trait.rs"
    flocking "../../examples/flocking.rs"
    flow_field "../../examples/flow_field.rs"
    grapher "../../examples/grapher.rs"
    #[cfg(feature = "save")]
    lantern "../../examples/lantern/main.rs"
    mandelbrot "../../examples/mandelbrot.rs"
    paint "../../examples/paint.rs"
    #[cfg(feature = "ttf")]
    pathfinding "../../examples/pathfinding.rs"
    pendulum "../../examples/pendulum.rs"
    #[cfg(feature = "tiled")]
    platformer "../../examples/platformer.rs"
    shapes "../../examples/shapes.rs"
    sand "../../examples/sand.rs"
    #[cfg(feature = "save")]
    snake "../../examples/snake.rs"
    text "../../examples/text.rs"
}

mod hello {
    include!("../../examples/hello.rs");

    pub fn run() -> Result<()> {
        main()
    }
}

#[allow(dead_code)]
mod bee {
    include!("../../examples/bee.rs");

    #[test]
    fn a_raindrop_takes_the_score() -> Result<()> {
        let mut game = app().headless()?;
        game.press(MouseButton::Left);
        for _ in 0..300 {
            game.move_mouse(game.state().flower);
            game.step(1)?;
        }
        assert!(game.state().score > 0);
        game.assert_snapshot("bee");
        let garden = game.state_mut();
        garden.drops.push(Circle::new(garden.bee, 6));
        game.step(1)?;
        assert_eq!(game.state().score, 0);
        Ok(())
    }
}

/// A program whose last frame is this screenshot.
fn show(screenshot: &Path) -> Result<Headless<'static, ()>> {
    let mut shown = AppBuilder::new(()).build().headless()?;
    shown.canvas().draw(&Image::load(screenshot)?, (0, 0));
    Ok(shown)
}

fn hold<S>(game: &mut Headless<S>, button: impl Into<Button> + Copy, frames: usize) -> Result<()> {
    game.press(button);
    game.step(frames)?;
    game.release(button);
    Ok(())
}

#[test]
fn every_example_has_a_test_here_a_snapshot_and_a_place_in_the_gallery() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let gallery = fs::read_to_string(root.join("examples/README.md"))?;
    for entry in fs::read_dir(root.join("examples"))? {
        let entry = entry?;
        let mut file = entry.file_name().display().to_string();
        let name = file.trim_end_matches(".rs").to_owned();
        if entry.path().join("main.rs").exists() {
            file += "/main.rs";
        } else if file == name {
            continue;
        }
        let snapshot = if name.starts_with("catch_") {
            "catch"
        } else {
            &name
        };
        let source = concat!(include_str!("main.rs"), include_str!("crypt.rs"));
        assert!(
            source.contains(&format!("/examples/{file}\"")),
            "{name} is not played here"
        );
        assert!(
            source.contains(&format!("assert_snapshot(\"{snapshot}\")")),
            "{name} has no snapshot"
        );
        assert!(
            gallery.contains(&format!("({file})")),
            "{name} is not in the gallery"
        );
        let pictures = [
            format!("snapshots/{snapshot}.png"),
            format!("pictures/{name}.jpg"),
        ];
        assert!(
            pictures.iter().any(|picture| gallery.contains(picture)),
            "{name} has no picture"
        );
    }
    Ok(())
}

/// `hello` is nothing but a `main`, so this test runs itself again as that program.
#[test]
fn hello_moves_a_ball() -> Result<()> {
    if env::var_os("ONFRAME_HEADLESS").is_some() {
        return hello::run();
    }
    let last = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hello.png");
    let mut program = Command::new(env::current_exe()?);
    program
        .args(["--exact", "hello_moves_a_ball"])
        .env("ONFRAME_HEADLESS", "150");
    assert!(
        program
            .env("ONFRAME_SCREENSHOT", &last)
            .output()?
            .status
            .success()
    );

    let mut shown = show(&last)?;
    assert_eq!(shown.canvas().pixel((300, 225)), Some(Color::GOLD));
    shown.assert_snapshot("hello");
    Ok(())
}

#[test]
fn paint_keeps_its_strokes() -> Result<()> {
    let mut game = paint::app().headless()?;
    let mut turn = vec2(12.0, 0.0);
    game.move_mouse(vec2(400.0, 213.0) + turn);
    game.press(MouseButton::Left);
    for _ in 0..260 {
        turn = 1.0065 * turn.rotate(vec2(0.996, 0.089)) + 0.22 * turn.normalize();
        game.move_mouse(vec2(400.0, 213.0) + turn * vec2(1.9, 1.0));
        game.step(1)?;
    }
    game.release(MouseButton::Left);
    game.press(Key::LeftCtrl);
    hold(&mut game, Key::C, 1)?;
    game.assert_snapshot("paint");
    game.release(Key::LeftCtrl);
    hold(&mut game, Key::C, 1)?;
    let painting = &game.canvas().pixels()[..800 * 426];
    assert!(painting.iter().all(|&pixel| pixel == 0xfff6_f1e7));
    Ok(())
}

#[test]
fn closures_the_trait_and_the_delegate_draw_the_same_frames() -> Result<()> {
    let mut closures = catch_closures::app().headless()?;
    let mut template = AppBuilder::from_delegate(catch_trait::Catch::default())
        .build()
        .headless()?;
    let mut delegate = catch_delegate::app().headless()?;
    for frame in 0..990 {
        let key = if frame % 90 < 45 {
            Key::Left
        } else {
            Key::Right
        };
        hold(&mut closures, key, 1)?;
        hold(&mut template, key, 1)?;
        hold(&mut delegate, key, 1)?;
        assert!(
            closures.canvas().pixels() == template.canvas().pixels(),
            "frame {frame}"
        );
        assert!(
            closures.canvas().pixels() == delegate.canvas().pixels(),
            "frame {frame}"
        );
    }
    assert!(template.state().caught > 0);
    closures.assert_snapshot("catch");
    Ok(())
}

#[test]
fn breakout_is_won_by_following_the_ball_and_lost_by_standing_still() -> Result<()> {
    let mut game = breakout::app().headless()?;
    for frame in 0..60_000 {
        if game.state().screen == breakout::Screen::GameOver {
            break;
        }
        game.click((game.state().ball.x + (frame / 50 % 7 - 3) as f32 * 9.0, 300));
        game.step(1)?;
        if frame == 1_500 {
            game.assert_snapshot("breakout");
        }
    }
    assert_eq!((game.state().score, game.state().lives), (720, 3));

    for _ in 0..10_000 {
        if game.state().lives > 0 {
            game.click((0, 0));
        }
        game.step(1)?;
    }
    assert_eq!(
        (game.state().screen, game.state().lives),
        (breakout::Screen::GameOver, 0)
    );
    Ok(())
}

#[test]
fn birds_flock_until_alignment_is_turned_off() -> Result<()> {
    let mut game = flocking::app().headless()?;
    game.step(420)?;
    game.assert_snapshot("flocking");
    let together = game.state().order();
    let (no_alignment, scatter) = ((8, 86), (90, 193));
    game.click(no_alignment);
    game.click(scatter);
    game.step(420)?;
    assert_eq!(game.state().alignment, 0.0);
    assert!(
        game.state().order() < together / 2.0,
        "{together}, then {}",
        game.state().order()
    );
    Ok(())
}

#[test]
fn the_pendulum_gains_energy_only_under_naive_euler() -> Result<()> {
    let mut game = pendulum::app().headless()?;
    let start = game.state().energy();
    game.step(100)?;
    assert!((game.state().energy() / start - 1.0).abs() < 0.03);
    game.click((20, 86));
    game.step(470)?;
    assert!(game.state().naive && game.state().energy() > 1.4 * start);
    game.assert_snapshot("pendulum");

    // By now it whirls over the top, and its chart must still show that.
    game.step(6_000)?;
    assert!(game.state().angle.abs() <= PI);
    let chart = (0..176 * 176).map(|index| (612 + index % 176, 12 + index / 176));
    let is_trace = |pixel: &Color| pixel.g > 200 && pixel.r < 150;
    assert!(
        chart
            .filter_map(|pos| game.canvas().pixel(pos))
            .filter(is_trace)
            .count()
            > 100
    );
    Ok(())
}

#[test]
fn text_shows_what_is_typed() -> Result<()> {
    let mut game = text::app(Font::default()).headless()?;
    game.type_text("Привет");
    game.step(20)?;
    game.assert_snapshot("text");
    Ok(())
}

#[test]
#[cfg(feature = "save")]
fn snake_turns() -> Result<()> {
    let mut game = snake::app().headless()?;
    for key in [Key::Space, Key::Up, Key::Right] {
        hold(&mut game, key, 20)?;
    }
    game.assert_snapshot("snake");
    Ok(())
}

#[test]
#[cfg(feature = "save")]
fn a_finger_starts_and_steers_snake() -> Result<()> {
    let mut game = snake::app().headless()?;
    for tap in [(400, 225), (400, 20)] {
        game.touch(0, tap);
        game.lift(0);
        game.step(12)?;
    }
    let body = &game.state().body;
    assert_eq!(body[0] - body[1], IVec2::NEG_Y);
    Ok(())
}

#[test]
#[cfg(feature = "tiled")]
fn the_platformer_runs_and_jumps() -> Result<()> {
    let mut game = platformer::app()?.headless()?;
    game.press(Key::Right);
    game.step(50)?;
    hold(&mut game, Key::Space, 14)?;
    game.assert_snapshot("platformer");
    Ok(())
}

#[test]
fn shapes_shows_every_call() -> Result<()> {
    let mut game = shapes::app().headless()?;
    game.step(60)?;
    game.assert_snapshot("shapes");
    Ok(())
}

#[test]
fn specks_draw_the_flow_field() -> Result<()> {
    let mut game = flow_field::app().headless()?;
    // Long trails make a picture that hardly compresses.
    game.step(6)?;
    game.assert_snapshot("flow_field");
    game.click((20, 63));
    game.step(1)?;
    assert!(game.state().arrows);
    Ok(())
}

#[test]
fn the_grapher_zooms_about_the_mouse_and_draws_no_line_across_a_pole() -> Result<()> {
    let mut game = grapher::app().headless()?;
    let (pos, size) = (vec2(500.0, 300.0), vec2(800.0, 450.0));
    game.move_mouse(pos);
    game.step(1)?;
    game.assert_snapshot("grapher");

    let before = game.state().camera.to_world(pos, size);
    let action = MouseAction::Scrolled(Vec2::Y);
    game.send(Event::Mouse(Mouse { pos, action }));
    game.state_mut().function = 2;
    game.step(1)?;
    let camera = game.state().camera;
    assert!(camera.zoom > 64.0 && camera.to_world(pos, size).distance(before) < 1e-4);
    let mut is_curve = |x: f32, y: f32| {
        let pixel = game.canvas().pixel(camera.to_screen((x, -y), size));
        pixel.is_some_and(|pixel| pixel.b > 200 && pixel.r < 100)
    };
    assert!(is_curve(2.0, 1.25) && is_curve(-2.0, -1.25) && !is_curve(0.0, 1.3));
    Ok(())
}

#[test]
fn mandelbrot_dives_where_it_is_clicked() -> Result<()> {
    let mut game = mandelbrot::app().headless()?;
    game.click((470, 75));
    game.step(2)?;
    game.assert_snapshot("mandelbrot");
    Ok(())
}

#[test]
fn sand_is_poured_and_none_is_lost() -> Result<()> {
    let mut game = sand::app().headless()?;
    let count = |tank: &sand::Tank| {
        let loose = |grain: &&sand::Grain| grain.stuff == sand::Stuff::Sand;
        tank.grains.iter().filter(loose).count()
    };
    game.step(900)?;
    game.move_mouse((290, 30));
    hold(&mut game, MouseButton::Left, 40)?;
    game.assert_snapshot("sand");
    let taps = (20, 155.0 / 3.0);
    game.click(taps);
    let poured = count(game.state());
    game.step(200)?;
    assert!(poured > 1000 && !game.state().taps);
    assert_eq!(count(game.state()), poured);
    Ok(())
}

#[test]
#[cfg(feature = "ttf")]
fn a_star_finds_as_short_a_path_as_dijkstra_in_fewer_visits() -> Result<()> {
    let mut game = pathfinding::app()?.headless()?;
    game.step(170)?;
    game.assert_snapshot("pathfinding");
    let (length, visits) = (game.state().length(), game.state().visited.len());
    let no_weight = (8, 40);
    game.click(no_weight);
    game.step(400)?;
    assert_eq!((game.state().weight, game.state().length()), (0.0, length));
    assert!(length.is_some() && game.state().visited.len() > visits);
    Ok(())
}

#[test]
#[cfg(feature = "ttf")]
fn a_quick_drag_builds_a_wall_with_no_holes_and_leaves_no_path() -> Result<()> {
    let mut game = pathfinding::app()?.headless()?;
    game.move_mouse((500, 10));
    game.press(MouseButton::Left);
    game.move_mouse((500, 420));
    game.release(MouseButton::Left);
    game.step(600)?;
    let search = game.state();
    assert!((0..22).all(|y| search.walls.contains(&ivec2(16, y))));
    assert_eq!((search.length(), search.path().count()), (None, 0));
    Ok(())
}
