//! A program that prints what it sees, run as a process of its own.
//!
//! The process is this test binary again, so there is nothing more to build.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::Instant;
use std::{env, fs, process, thread};

use onframe::anyhow::bail;
use onframe::prelude::*;

const OPTIONS: &str = "PROBE_OPTIONS";

/// A command that runs the probe. `options` are words: see `probe`, and `breakout`.
pub fn command(options: &str) -> Command {
    command_from(Command::new(env::current_exe().unwrap()), options)
}

/// The same, with a `command` that starts some other build of this test.
pub fn command_from(mut command: Command, options: &str) -> Command {
    command.args([
        "--exact",
        "probe::the_probe_shows_positions_as_colours",
        "--nocapture",
    ]);
    command.env(OPTIONS, options).env("RUST_BACKTRACE", "0");
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "CARGO_MANIFEST_DIR"] {
        command.env_remove(variable);
    }
    command
}

/// What the probe said in a line of its output.
pub fn said(line: &str) -> Option<String> {
    line.split_once("probe: ").map(|(_, said)| said.to_owned())
}

pub struct Finished {
    pub said: Vec<String>,
    pub errors: String,
    pub code: Option<i32>,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        Self {
            said: String::from_utf8_lossy(&output.stdout)
                .lines()
                .filter_map(said)
                .collect(),
            errors: String::from_utf8_lossy(&output.stderr).into_owned(),
            code: output.status.code(),
        }
    }
}

/// An empty folder that is removed with the value.
pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new(name: &str) -> Self {
        let path = env::temp_dir().join(format!("onframe {name} é {}", process::id()));
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    /// Runs the probe here, with no display.
    pub fn run(&self, options: &str, variables: &[(&str, &str)]) -> Finished {
        command(options)
            .current_dir(&self.0)
            .envs(variables.iter().copied())
            .output()
            .unwrap()
            .into()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

fn say(what: impl std::fmt::Display) {
    println!("probe: {what}");
}

fn describe(event: Event) -> Option<String> {
    Some(match event {
        Event::Keyboard(Keyboard { key, action, .. }) => format!("{key:?} {action:?}"),
        Event::Mouse(Mouse {
            action: MouseAction::Moved,
            ..
        }) => return None,
        Event::Mouse(Mouse {
            action: MouseAction::Scrolled(by),
            ..
        }) => format!("wheel {by}"),
        Event::Mouse(Mouse { pos, action }) => format!("{action:?} {}", pos.floor()),
        Event::Resize(size) => format!("resize {size}"),
        other => format!("{other:?}"),
    })
}

/// Says how many ticks the two frames after a second without any have run.
#[derive(Default)]
struct StallWatch {
    last_frame: Option<(Instant, u64)>,
    ticks_before_stall: Option<u64>,
}

impl StallWatch {
    fn frame(&mut self, ticks: u64) {
        if let Some(before) = self.ticks_before_stall.take() {
            say(format_args!("ticks {}", ticks - before));
            say("stall over");
        }
        if let Some((time, before)) = self.last_frame.replace((Instant::now(), ticks)) {
            self.ticks_before_stall = (time.elapsed().as_secs() > 0).then_some(before);
        }
    }
}

/// What the probe draws with the option `scene`, in place of its pixels.
pub fn scene(canvas: &mut Canvas, ball: Vec2) {
    canvas.clear(Color::NAVY);
    canvas.fill_circle(ball, 8, Color::GOLD);
    canvas.line((5, 90), (190, 70), 1.5, Color::WHITE);
    canvas.text("Sharp 3.14", (100, 10), Color::WHITE);
}

/// On its 200 by 100 canvas each pixel's red is its x and its green is its y.
fn probe(options: &str) -> App<'static, i32> {
    let has = |word: &str| options.split(' ').any(|option| option == word);
    let (fails, panics, edited) = (has("fails"), has("panics"), has("edited"));
    let unordered = has("unordered").then(|| (0..40).collect::<HashSet<_>>());
    let mut watch = has("stalls").then(StallWatch::default);
    let mut field = None;
    let (is_scene, is_game) = (has("scene"), has("game"));
    AppBuilder::new(0)
        .icon(&Image::from_ascii("#", &[('#', Color::CORAL)]).unwrap())
        .title(if has("odd_title") {
            "a\0b 你好"
        } else {
            "probe"
        })
        .size(200, 100)
        .scale(if has("double") { 2 } else { 1 })
        .pixel_art(has("pixel_art"))
        .follow_window(has("follow"))
        .resizable(!has("fixed"))
        .on_init_with(|roll, ctx| *roll = ctx.random_int(0..1_000_000))
        .on_event(|_, event| describe(event).into_iter().for_each(say))
        .on_init_with(move |_, ctx| ctx.take_text(!is_game))
        .on_press_with(Key::F2, |_, ctx| ctx.lock_mouse(true))
        .on_press_with(Key::F3, |_, ctx| ctx.lock_mouse(false))
        .on_press_with(Key::F4, |_, ctx| ctx.take_text(false))
        .on_press_with(Key::F5, |_, ctx| ctx.take_text(true))
        .on_press_with(Key::F9, |_, ctx| ctx.quit())
        .on_press(Key::F10, |_| bail!("asked to fail"))
        .on_press_with(Key::F11, |_, ctx| ctx.set_fullscreen(true))
        .on_press_with(Key::Home, |_, ctx| ctx.set_fullscreen(false))
        .on_press_with(Key::PageUp, |_, ctx| ctx.show_cursor(false))
        .on_press_with(Key::PageDown, |_, ctx| ctx.show_cursor(true))
        .on_press(Key::F12, |_| panic!("asked to panic"))
        .on_press(Key::End, |_| -> () {
            loop {
                thread::park();
            }
        })
        .on_ui_with(move |_, ui, ctx| {
            field = field.take().or(ctx.pressed(Key::F7).then(String::new));
            if let Some(text) = &mut field {
                ui.menu((100, 70));
                if ui.text_field("Name", text) {
                    say(format_args!("entered {text}"));
                }
            }
        })
        .on_update_with(move |_, ctx| {
            match ctx.ticks() {
                5 => say("ready"),
                40 if fails => bail!("failed at tick 40"),
                40 if panics => panic!("panicked at tick 40"),
                _ => {}
            }
            Ok(())
        })
        .on_render_with(move |_, canvas, ctx| {
            if let Some(watch) = &mut watch {
                watch.frame(ctx.ticks());
            }
            if is_scene {
                let moved = ctx.down(Key::Down);
                return scene(canvas, vec2(30.0, if moved { 60.0 } else { 20.0 }));
            }
            canvas.shade(|pos| Color::rgb(pos.x as u8, pos.y as u8, 255));
            canvas.set_pixel((ctx.ticks() % 200, 99), Color::WHITE);
            if let Some(order) = &unordered {
                canvas.text(format_args!("{order:?}"), (0, 0), Color::WHITE);
            }
            if edited && ctx.ticks() > 40 {
                canvas.clear(Color::RED);
            }
        })
        .on_destroy_with(|roll, ctx| {
            say(format_args!(
                "destroy after {} ticks, roll {roll}",
                ctx.ticks()
            ))
        })
        .build()
}

#[test]
fn the_probe_shows_positions_as_colours() -> Result<()> {
    if let Ok(options) = env::var(OPTIONS) {
        let ran = if options == "breakout" {
            crate::breakout::app().run()
        } else if options == "in_turn" {
            (0..3).try_for_each(|_| probe("").run())
        } else if options == "aborts" {
            let abort = |_: &mut ()| -> () {
                eprintln!("last words");
                process::exit(3)
            };
            AppBuilder::new(()).on_update(abort).build().run()
        } else if options == "loads" {
            let draw = |size: &mut Vec2, canvas: &mut Canvas| canvas.text(size, (9, 9), Color::RED);
            AppBuilder::new(Image::load("art.png")?.size())
                .on_render(draw)
                .build()
                .run()
        } else {
            probe(&options).run()
        };
        process::exit(
            ran.map_err(|error| eprintln!("{error:#}"))
                .map_or(1, |()| 0),
        );
    }
    let mut game = probe("").headless()?;
    game.step(1)?;
    assert_eq!(
        game.canvas().pixel((150, 70)),
        Some(Color::rgb(150, 70, 255))
    );
    Ok(())
}
