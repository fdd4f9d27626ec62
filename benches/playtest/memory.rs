//! The most memory that a long playtest takes, on games that are made to need much. Linux only.

use std::fs;
use std::time::Instant;

use onframe::prelude::*;

/// A walk in which each moment is somewhere new, so that all the search's tables fill. The state
/// has `ballast` megabytes.
pub fn measure(ballast: usize, frames: u64) -> Result<()> {
    let app = move || {
        AppBuilder::new((Vec2::ZERO, vec![1_u8; ballast << 20]))
            .on_update_with(|(pos, _), ctx| *pos += 9.0 * ctx.direction())
            .on_render_with(|(pos, _), canvas, ctx| {
                for thing in 0..8 {
                    let (x, y) = (pos.x as i32 / (1 + thing), ctx.ticks() >> thing);
                    canvas.text(format_args!("{x} {y}"), *pos, Color::WHITE);
                }
            })
            .build()
    };
    let (start, playtest) = (Instant::now(), Playtest::new(app).frames(frames));
    let report = playtest.explore(|(pos, _)| pos.as_ivec2()).run()?;
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let (peak, seconds) = (peak.unwrap_or_default().trim(), start.elapsed().as_secs());
    println!("a state of {ballast} MB: at most {peak}; {report}, in {seconds} s");
    Ok(())
}
