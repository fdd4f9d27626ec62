//! The most memory that a long playtest takes, on games that are made to need much. Linux only.

use std::{env, fs};

use onframe::prelude::*;

/// A walk in which each moment is somewhere new, so that all the search's tables fill. It draws
/// `texts` texts, and its state has `ballast` megabytes.
fn app(ballast: usize, texts: i32) -> App<'static, (Vec2, Vec<u8>)> {
    AppBuilder::new((Vec2::ZERO, vec![1_u8; ballast << 20]))
        .on_update_with(|(pos, _), ctx| *pos += 9.0 * ctx.direction())
        .on_render_with(move |(pos, _), canvas, ctx| {
            for text in 0..texts {
                let (x, y) = (pos.x as i32 / (1 + text), ctx.ticks() >> text);
                canvas.text(format_args!("{x} {y}"), *pos, Color::WHITE);
            }
        })
        .build()
}

/// With `ONFRAME_PLAYTEST` set it plays by that, and leaves out the workers' processes.
pub fn measure(ballast: usize, texts: i32, frames: u64) -> Result<()> {
    if env::var_os("ONFRAME_PLAYTEST").is_some() {
        app(ballast, texts).run()?;
    } else {
        let playtest = Playtest::new(move || app(ballast, texts)).frames(frames);
        println!("{}", playtest.explore(|(pos, _)| pos.as_ivec2()).run()?);
    }
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("at most {}", peak.unwrap_or_default().trim());
    Ok(())
}
