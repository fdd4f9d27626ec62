//! Times the loop and its tools: `cargo bench --features gif,save --bench engine`.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use onframe::prelude::*;

#[allow(dead_code)]
#[path = "../examples/breakout.rs"]
mod breakout;

fn main() -> Result<()> {
    let folder = env::temp_dir().join(format!("onframe-engine-{}", std::process::id()));
    fs::create_dir_all(&folder)?;
    println!("| what | time |\n|---|---|");
    frames()?;
    events()?;
    widgets()?;
    rewind()?;
    saves()?;
    recordings(&folder.join("run.replay"))?;
    captures(&folder)?;
    Ok(fs::remove_dir_all(folder)?)
}

/// The least time that `work` takes, over as many runs as fit in a quarter of a second.
fn best(mut work: impl FnMut() -> Result<()>) -> Result<Duration> {
    let (start, mut least) = (Instant::now(), Duration::MAX);
    for run in 0.. {
        if run >= 3 && start.elapsed() > Duration::from_millis(250) {
            break;
        }
        let before = Instant::now();
        work()?;
        least = least.min(before.elapsed());
    }
    Ok(least)
}

fn row(what: &str, time: Duration) {
    println!("| {what} | {time:.1?} |");
}

/// One frame with its pixels drawn, as a window would have it.
fn drawn<S>(game: &mut Headless<S>) -> Result<()> {
    game.step(1)?;
    black_box(game.canvas().pixels());
    Ok(())
}

fn a_frame<S>(app: AppBuilder<S>, mut input: impl FnMut(&mut Headless<S>)) -> Result<Duration> {
    let mut game = app.build().headless()?;
    let batch = || {
        (0..50).try_for_each(|_| {
            input(&mut game);
            drawn(&mut game)
        })
    };
    Ok(best(batch)? / 50)
}

#[derive(Default)]
struct Counter(u64);

impl Game for Counter {
    fn update(&mut self, _: &mut Ctx) -> Result<()> {
        self.0 += 1;
        Ok(())
    }

    fn on_keyboard(&mut self, _: Keyboard, _: &mut Ctx) -> Result<()> {
        self.0 += 1;
        Ok(())
    }
}

fn frames() -> Result<()> {
    let tiny = || AppBuilder::new(0_u64).size(1, 1).on_update(|n| *n += 1);
    row("an empty frame: closures", a_frame(tiny(), |_| {})?);
    row(
        "an empty frame: the trait",
        a_frame(AppBuilder::from_delegate(Counter(0)).size(1, 1), |_| {})?,
    );
    let boxed: Box<dyn Game> = Box::new(Counter(0));
    row(
        "an empty frame: a boxed delegate",
        a_frame(AppBuilder::from_delegate(boxed).size(1, 1), |_| {})?,
    );
    row(
        "`headless()` at 800x450",
        best(|| AppBuilder::new(()).build().headless().map(drop))?,
    );

    let mut game = breakout::app().headless()?;
    let mut play = || {
        game.click((game.state().ball.x + 9.0, 300));
        drawn(&mut game)
    };
    row(
        "a frame of `breakout`, drawn",
        best(|| (0..500).try_for_each(|_| play()))? / 500,
    );
    Ok(())
}

fn events() -> Result<()> {
    fn per_event<S>(app: AppBuilder<S>) -> Result<Duration> {
        Ok(a_frame(app.size(1, 1), |game| {
            (0..100).for_each(|_| game.tap(Key::A))
        })? / 200)
    }
    let hooked = |keys: &[Key]| {
        keys.iter().fold(AppBuilder::new(0_u64), |app, &key| {
            app.on_press(key, |n| *n += 1)
        })
    };
    row("an event: one closure", per_event(hooked(&[Key::A]))?);
    row(
        "an event: 100 closures",
        per_event(hooked(&Key::ALL[..100]))?,
    );
    row(
        "an event: the trait",
        per_event(AppBuilder::from_delegate(Counter(0)))?,
    );
    let blur = |game: &mut Headless<()>| {
        [false, true]
            .into_iter()
            .for_each(|to| game.send(Event::Focus(to)))
    };
    row(
        "losing focus",
        a_frame(AppBuilder::new(()).size(1, 1), blur)?,
    );
    Ok(())
}

fn widgets() -> Result<()> {
    for (sliders, plots) in [(5, 1), (90, 10)] {
        let app = AppBuilder::new(0.5_f32)
            .size(1280, 720)
            .on_ui_with(move |value, ui, ctx| {
                for i in 0..sliders {
                    ui.slider(format_args!("slider {i}"), value, 0..=1);
                }
                (0..plots).for_each(|_| ui.plot("plot", ctx.random(0..1)));
            });
        row(
            &format!("a 720p frame of {sliders} sliders and {plots} noisy plots"),
            a_frame(app, |_| {})?,
        );
    }
    Ok(())
}

fn rewind() -> Result<()> {
    let app = |bytes| AppBuilder::new(vec![0_u8; bytes]).rewind(2).dev_tools(true);
    row(
        "a frame with rewind: 1 kB of state",
        a_frame(app(1_000).size(1, 1), |_| {})?,
    );
    row(
        "a frame with rewind: 1 MB of state",
        a_frame(app(1_000_000).size(1, 1), |_| {})?,
    );
    let trail = app(0).background(None).on_render_with(|_, canvas, ctx| {
        canvas.fill_circle((ctx.random(0..800), 225), 20, Color::hsv(ctx.ticks(), 1, 1));
    });
    row(
        "a frame with rewind: a kept 800x450 background",
        a_frame(trail, |_| {})?,
    );
    Ok(())
}

/// Headless saves stay in memory, so this is all but the wait for the disk.
fn saves() -> Result<()> {
    for count in [10, 100_000] {
        let app = AppBuilder::new(vec![vec2(1.5, 2.5); count])
            .size(1, 1)
            .on_update_with(|points, ctx| {
                points[0].x += 1.0;
                ctx.save("points", points)?;
                *points = ctx.load("points")?.unwrap_or_default();
                Ok(())
            });
        let mut game = app.build().headless()?;
        row(
            &format!("saving and loading {count} points, without the disk"),
            best(|| game.step(1))?,
        );
    }
    Ok(())
}

/// Runs `app` through `run()`, headless for `frames`, with one more variable set.
#[allow(unsafe_code)]
fn run_with<S>(app: App<S>, frames: u32, name: &str, value: &Path) -> Result<()> {
    // SAFETY: no other thread of this program reads the environment.
    unsafe {
        env::set_var("ONFRAME_HEADLESS", frames.to_string());
        env::set_var(name, value);
        let ran = app.run();
        env::remove_var(name);
        ran
    }
}

/// A player who taps a key six times a second and serves once a second.
fn keyboard_play(frames: usize) -> String {
    let mut text =
        String::from("onframe replay 1\nseed 1\nsize 800 450\ntick_rate 60\nframe 16666667ns\n");
    for frame in 0..frames {
        let key = if frame % 60 < 10 {
            "Space"
        } else {
            ["Left", "Right"][frame / 10 % 2]
        };
        match frame % 10 {
            0 => text += &format!("key {key} down\n"),
            6 => text += &format!("key {key} up\n"),
            _ => {}
        }
        text += ".\n";
    }
    text
}

fn recordings(file: &Path) -> Result<()> {
    for (width, height) in [(800, 450), (1920, 1080)] {
        let app = || {
            AppBuilder::new(())
                .size(width, height)
                .on_render(|_, canvas| {
                    black_box(canvas.pixels());
                })
                .build()
        };
        let plain = best(|| run_with(app(), 1_500, "UNUSED", file))?;
        let recorded = best(|| run_with(app(), 1_500, "ONFRAME_RECORD", file))?;
        row(
            &format!("what recording adds to a frame at {width}x{height}"),
            recorded.saturating_sub(plain) / 1_500,
        );
    }
    for minutes in [1, 10] {
        fs::write(file, keyboard_play(minutes * 3_600))?;
        // The first resume adds the checksums.
        run_with(breakout::app(), 0, "ONFRAME_RESUME", file)?;
        let size = fs::metadata(file)?.len() / 1_000;
        let resumed = best(|| run_with(breakout::app(), 0, "ONFRAME_RESUME", file))?;
        row(
            &format!("resuming {minutes} min of `breakout` ({size} kB)"),
            resumed,
        );
        row(
            &format!("replaying {minutes} min of `breakout`"),
            best(|| breakout::app().replay(file).map(drop))?,
        );
    }
    Ok(())
}

fn captures(folder: &Path) -> Result<()> {
    let ball = || {
        AppBuilder::new(()).on_render_with(|_, canvas, ctx| {
            canvas.fill_circle((ctx.ticks() * 5, 225), 20, Color::GOLD)
        })
    };
    let plasma = || {
        AppBuilder::new(()).on_render_with(|_, canvas, ctx| {
            let shift = ctx.ticks() as f32 * 3.0;
            canvas.shade(|pos| {
                Color::rgb(
                    (pos.x / 4.0 + shift) as u8,
                    (pos.y / 2.0) as u8,
                    (pos.length() / 4.0) as u8,
                )
            });
        })
    };
    let (gif, png) = (folder.join("run.gif"), folder.join("run.png"));
    row(
        "a GIF frame at 800x450: a moving ball",
        best(|| run_with(ball().build(), 120, "ONFRAME_GIF", &gif))? / 100,
    );
    row(
        "a GIF frame at 800x450: every pixel changes",
        best(|| run_with(plasma().build(), 24, "ONFRAME_GIF", &gif))? / 20,
    );
    row(
        "a screenshot at 800x450",
        best(|| run_with(plasma().build(), 1, "ONFRAME_SCREENSHOT", &png))?,
    );
    Ok(())
}
