//! Plays every example with scripted input, and compares it with its picture in the gallery.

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
    bunnymark "../../examples/bunnymark.rs"
    catch_closures "../../examples/catch_closures.rs"
    catch_delegate "../../examples/catch_delegate.rs"
    catch_trait "../../examples/catch_trait.rs"
    flocking "../../examples/flocking.rs"
    mandelbrot "../../examples/mandelbrot.rs"
    paint "../../examples/paint.rs"
    #[cfg(feature = "ttf")]
    pathfinding "../../examples/pathfinding.rs"
    pendulum "../../examples/pendulum.rs"
    #[cfg(feature = "tiled")]
    platformer "../../examples/platformer.rs"
    shapes "../../examples/shapes.rs"
    sand "../../examples/sand.rs"
    shooter "../../examples/shooter.rs"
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
        let file = entry?.file_name();
        let Some(name) = file.to_str().and_then(|file| file.strip_suffix(".rs")) else {
            continue;
        };
        let snapshot = if name.starts_with("catch_") {
            "catch"
        } else {
            name
        };
        let source = include_str!("main.rs");
        assert!(
            source.contains(&format!("/examples/{name}.rs\"")),
            "{name} is not played here"
        );
        assert!(
            source.contains(&format!("assert_snapshot(\"{snapshot}\")")),
            "{name} has no snapshot"
        );
        assert!(
            gallery.contains(&format!("({name}.rs)")),
            "{name} is not in the gallery"
        );
        assert!(
            gallery.contains(&format!("snapshots/{snapshot}.png")),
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
    game.assert_snapshot("paint");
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
fn bunnymark_adds_bunnies_while_space_is_held() -> Result<()> {
    let mut game = bunnymark::app().headless()?;
    hold(&mut game, Key::Space, 2)?;
    game.step(150)?;
    game.assert_snapshot("bunnymark");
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
fn the_shooter_reaches_5000_bullets_and_a_crash_ends_the_run() -> Result<()> {
    let mut game = shooter::app().headless()?;
    game.state_mut().score = 50;
    game.press(MouseButton::Left);
    let (mut aim, mut most) = (vec2(100.0, 0.0), 0);
    for _ in 0..230 {
        aim = aim.rotate(vec2(0.998, 0.063));
        game.move_mouse(vec2(400.0, 225.0) + aim);
        game.step(1)?;
        most = most.max(game.state().bullets.len());
    }
    assert!(most >= 5000 && game.state().score > 50, "{most}");
    game.assert_snapshot("shooter");
    game.release(MouseButton::Left);
    game.step(400)?;
    assert!(game.state().best > 50 && game.state().score == 0);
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
    let taps = (20, 93);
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
