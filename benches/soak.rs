//! Plays each game with random input, and prints the memory in use as it goes.
//!
//! `cargo bench --features save,tiled --bench soak [-- GAME..]`. It reads `/proc`, so it needs
//! Linux.

use std::hint::black_box;
use std::time::{Duration, Instant};

use lantern::menus::Screen;
use onframe::prelude::*;

macro_rules! examples {
    ($($name:ident $path:literal)*) => {$(
        #[allow(dead_code)]
        #[path = $path]
        mod $name;
    )*};
}

examples! {
    breakout "../examples/breakout.rs"
    catch "../examples/catch_closures.rs"
    platformer "../examples/platformer.rs"
    sand "../examples/sand.rs"
    lantern "../examples/lantern/main.rs"
    snake "../examples/snake.rs"
}

const FRAMES: u32 = 1_000_000;

fn main() -> Result<()> {
    println!("| game | MB at each fifth of {FRAMES} frames | seconds |\n|---|---|---|");
    soak("catch", catch::app(), |_| false)?;
    soak("breakout", breakout::app(), |_| false)?;
    soak("snake", snake::app(), |_| false)?;
    soak("sand", sand::app(), |_| false)?;
    soak("lantern", lantern::app()?, |game| {
        matches!(game.screen, Screen::Title | Screen::Paused)
    })?;
    soak("platformer", platformer::app()?, |_| false)
}

/// A menu that `can_quit` gets its first choice, in place of random input.
fn soak<S>(name: &str, app: App<S>, can_quit: fn(&S) -> bool) -> Result<()> {
    let words = Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|word| !word.starts_with('-')),
    );
    if !words.is_empty() && !words.iter().any(|word| word == name) {
        return Ok(());
    }
    let (mut game, start) = (app.headless()?, Instant::now());
    let mut seed = 1_u64;
    let mut below = |count: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % count
    };
    // Escape would end the game.
    let keys: Vec<Key> = Key::ALL
        .iter()
        .copied()
        .filter(|&key| key != Key::Escape)
        .collect();
    let usual = [Key::Left, Key::Right, Key::Up, Key::Down, Key::Space];
    let mut megabytes = Vec::new();
    for frame in 1..=FRAMES {
        let button: Button = match below(8) {
            0 => keys[below(keys.len())].into(),
            1 => MouseButton::ALL[below(5)].into(),
            2 => PadButton::ALL[below(16)].on(below(2) as u8),
            _ => usual[below(5)].into(),
        };
        let pos = vec2(below(1_400) as f32, below(900) as f32) - 200.0;
        match below(64) {
            _ if can_quit(game.state()) => {
                game.send(Event::Focus(false));
                game.send(Event::Focus(true));
                game.tap(Key::Enter);
            }
            0 => game.send(Event::Focus(below(2) == 0)),
            1 => game.send(Event::Resize(pos)),
            2..8 => game.move_mouse(pos),
            8..18 => game.press(button),
            18..32 => game.release(button),
            _ => {}
        }
        match below(100) {
            0 => game.advance(Duration::from_millis(below(100) as u64))?,
            _ => game.step(1)?,
        }
        black_box(game.canvas().pixels());
        anyhow::ensure!(game.is_running(), "{name} quit at frame {frame}");
        if frame.is_multiple_of(FRAMES / 5) {
            let pages = std::fs::read_to_string("/proc/self/statm")?;
            let resident: f32 = pages.split(' ').nth(1).unwrap_or("").parse()?;
            megabytes.push(format!("{:.1}", resident * 4096.0 / 1e6));
        }
    }
    println!(
        "| {name} | {} | {:.0} |",
        megabytes.join(", "),
        start.elapsed().as_secs_f32()
    );
    Ok(())
}
