//! Whole frames in a real window. `frames.sh` builds it, and runs it beside `frames.c`.
//!
//! `frames WIDTH HEIGHT flash|ball|still SECONDS FRAME_RATE`

use std::time::Instant;

use onframe::prelude::*;

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().collect();
    let number = |index: usize| words[index].parse::<u32>();
    let (scene, seconds) = (words[3].as_str(), number(4)?.into());
    let (mut frames, mut start) = (0_u32, Instant::now());
    AppBuilder::new(())
        .size(number(1)?, number(2)?)
        .frame_rate(number(5)?)
        .on_render_with(|_, canvas, ctx| {
            frames += 1;
            if scene == "flash" {
                canvas.clear(Color::rgb(frames as u8, 40, 90));
            }
            let x = if scene == "still" { 100 } else { frames % 800 };
            canvas.fill_circle((x, 225), 20, Color::GOLD);
            // The first frames wait for the window.
            if frames == 20 {
                start = Instant::now();
            }
            let took = start.elapsed().as_secs_f64();
            if frames > 20 && took > seconds {
                println!("{:.3}", took * 1e3 / f64::from(frames - 20));
                ctx.quit();
            }
        })
        .build()
        .run()
}
