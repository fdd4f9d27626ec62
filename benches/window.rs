//! A program in a real window that reports its own pace. `programs.sh` builds and runs it.
//!
//! `window SECONDS WIDTH HEIGHT SCALE FRAME_RATE [SPRITES]`

use std::time::{Duration, Instant};

use onframe::prelude::*;

#[derive(Default)]
struct Counts {
    first_frame: Option<Instant>,
    frames: u32,
    updates_this_frame: u32,
    uneven_frames: u32,
    sprites: Vec<(Vec2, Vec2)>,
}

fn main() -> Result<()> {
    let start = Instant::now();
    let numbers = std::env::args()
        .skip(1)
        .map(|word| word.parse())
        .collect::<Result<Vec<u32>, _>>()?;
    let (seconds, sprites) = (
        Duration::from_secs(numbers[0].into()),
        numbers.get(5).copied().unwrap_or(0),
    );
    let mut disc = Canvas::new(32, 32);
    disc.set_pixel_art(true);
    disc.fill_circle((16, 16), 16, Color::CORAL);
    let disc = disc.to_image();

    AppBuilder::new(Counts::default())
        .size(numbers[1], numbers[2])
        .scale(numbers[3])
        .frame_rate(numbers[4])
        .on_init_with(|s, ctx| {
            let mut point = |most: Vec2| most * vec2(ctx.random(0..1), ctx.random(0..1));
            s.sprites.resize_with(sprites as usize, || (point(vec2(768.0, 418.0)), point(Vec2::splat(4.0))));
        })
        .on_update(|s| s.updates_this_frame += 1)
        .on_render_with(|s, canvas, ctx| {
            canvas.fill_circle((ctx.ticks() * 2 % 800, 100), 20, Color::GOLD);
            for (pos, velocity) in &mut s.sprites {
                *pos = (*pos + *velocity) % vec2(768.0, 418.0);
                canvas.draw(&disc, *pos);
            }
            let first = *s.first_frame.get_or_insert_with(Instant::now);
            s.uneven_frames += u32::from(std::mem::take(&mut s.updates_this_frame) != 1);
            let took = first.elapsed();
            if took >= seconds {
                let rate = |count: f64| count / took.as_secs_f64();
                println!(
                    "{:.1} frames/s ({:.2} ms), {:.1} ticks/s, {} frames without one update, first frame at {:.0?}",
                    rate(s.frames.into()),
                    1e3 / rate(s.frames.into()),
                    rate(ctx.ticks() as f64 - 1.0),
                    s.uneven_frames,
                    first - start,
                );
                ctx.quit();
            }
            s.frames += 1;
        })
        .build()
        .run()
}
