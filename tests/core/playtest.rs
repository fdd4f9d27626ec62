//! The playtest, inside a test and by its variable.

use std::cell::Cell;
use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::rc::Rc;

use onframe::anyhow::ensure;
use onframe::prelude::*;

use crate::probe::{self, Scratch};

/// A walk along a line from 0, which the arrows steer.
fn walk() -> AppBuilder<'static, i32> {
    AppBuilder::new(0)
        .on_update_with(|x, ctx| *x += ctx.direction().x as i32)
        .on_render(|x, canvas| canvas.fill_circle((*x, 9), 5, Color::RED))
}

fn failure<S: Clone>(playtest: Playtest<S>) -> String {
    format!("{:#}", playtest.frames(60_000).run().unwrap_err())
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// PowerShell's names the variable twice, on one line.
fn commands_in(text: &str) -> usize {
    let commands = text.lines().filter(|line| line.contains("ONFRAME_REPLAY"));
    commands.count()
}

/// The file in the first command that `text` gives.
fn replay_in(text: &str) -> &str {
    let (_, command) = text.split_once("ONFRAME_REPLAY='").expect(text);
    command.split_once('\'').unwrap().0
}

#[test]
fn a_goal_comes_with_the_shortest_run_to_it_as_a_replay() -> Result<()> {
    let app = || walk().build();
    let playtest = Playtest::new(app)
        .reach("east", |x| *x == 900)
        .reach("west", |x| *x == -60);
    let report = playtest.frames(200_000).run()?;
    assert_eq!(*app().replay(report.replay("east"))?.state(), 900);
    assert_eq!(*app().replay(report.replay("west"))?.state(), -60);
    let told = [
        "(1 press in 15 s): hold Right for 15 s\n",
        "hold Left for 1 s\n",
    ];
    assert_has(&report.to_string(), &told);
    assert!(report.frames() < 200_000);
    Ok(())
}

#[test]
fn each_failure_is_told_once_with_its_place_and_input() {
    let line = line!();
    let app = || {
        let app = walk().on_update(|x| assert!(*x < 120, "too far east"));
        let app = app.on_press(Key::Space, |x| {
            ensure!(*x > -30, "no jumping at {x}");
            Ok(())
        });
        app.build()
    };
    let error = failure(Playtest::new(app).always("in the west", |x| *x > -300));
    assert_eq!(commands_in(&error), 3, "{error}");
    assert_has(
        &error,
        &[
            "panic: too far east",
            &format!("playtest.rs:{}:", line + 2),
            "hold Right for 2 s\n",
            "on_press failed: no jumping at -",
            &format!(
                "playtest.rs:{}:23, where the on_press hook is added",
                line + 3
            ),
            "input (2 presses",
            "the rule \"in the west\" is broken",
        ],
    );
}

#[test]
fn a_long_run_keeps_only_the_presses_that_it_needs_even_if_nothing_shows_them() -> Result<()> {
    let app = || {
        AppBuilder::new((0, 0))
            .on_update_with(|(x, _), ctx| *x += ctx.direction().x as i32)
            .on_press(Key::Space, |(_, taps)| *taps += 1)
            .on_render(|(x, _), canvas| canvas.fill_circle((*x, 9), 5, Color::RED))
            .build()
    };
    let playtest = Playtest::new(app).reach("tired", |(_, taps)| *taps >= 100);
    let report = playtest.frames(300_000).run()?;
    assert_has(&report.to_string(), &["input (100 presses"]);
    assert_eq!(*app().replay(report.replay("tired"))?.state(), (0, 100));
    Ok(())
}

#[test]
fn a_press_is_varied_to_do_the_work_of_several() -> Result<()> {
    let app = || AppBuilder::new(String::new()).on_text(String::push).build();
    // No letter has more than four bytes.
    let playtest = Playtest::new(app).reach("full", |name| name.len() >= 20);
    assert_has(&playtest.run()?.to_string(), &["input (5 presses"]);
    Ok(())
}

#[test]
fn the_replay_of_a_failure_fails_until_the_game_is_fixed() -> Result<()> {
    let app = |limit: i32| {
        let fall = move |x: &mut i32| {
            ensure!(*x < limit, "fell");
            Ok(())
        };
        walk().on_update(fall).build()
    };
    let error = failure(Playtest::new(move || app(100)));
    let again = app(100).replay(replay_in(&error)).err().unwrap();
    assert_eq!(format!("{again:#}"), "on_update failed: fell");
    assert_eq!(*app(999).replay(replay_in(&error))?.state(), 100);
    Ok(())
}

#[test]
fn a_missed_goal_comes_with_the_furthest_run() -> Result<()> {
    let app = || walk().on_update(|x| *x = (*x).clamp(0, 400)).build();
    let error = failure(
        Playtest::new(app)
            .explore(|x| *x / 100)
            .reach("beyond", |x| *x > 400),
    );
    assert_has(&error, &["the goal \"beyond\" was not reached"]);
    assert_eq!(*app().replay(replay_in(&error))?.state(), 400);
    Ok(())
}

#[test]
fn it_works_widgets_text_drags_sticks_and_keys_that_only_a_hook_knows() -> Result<()> {
    #[derive(Clone, Default)]
    struct Done(u8, String, Vec2, bool, u8, bool);
    let app = || {
        AppBuilder::new(Done::default())
            .on_ui(|done, ui| _ = ui.slider("level", &mut done.0, 0..=200))
            .on_text(|done, ch| done.1 = ch.into())
            .on_mouse(|done, mouse| match mouse.action {
                MouseAction::Pressed(_) => done.2 = mouse.pos,
                MouseAction::Released(_) => done.3 = done.2.x > 600.0 && mouse.pos.x < 0.0,
                _ => {}
            })
            .on_keyboard(|done, k| done.4 = (done.4 + u8::from(k.key == Key::Numpad7)).min(24))
            .on_update_with(|done, ctx| done.5 = ctx.stick(Stick::Right, 3).y < -0.9)
            .on_render(|done, canvas| canvas.text(done.4, (0, 0), Color::WHITE))
            .build()
    };
    let report = Playtest::new(app)
        .reach("slider", |done| done.0 == 200)
        .reach("text", |done| !done.1.is_ascii())
        .reach("drag", |done| done.3)
        .reach("key", |done| done.4 == 24)
        .reach("stick", |done| done.5)
        .frames(150_000)
        .run()?;
    let told = [
        "\"level\"",
        "type \"",
        "drag from",
        "Numpad7",
        "right stick of pad 3",
    ];
    assert_has(&report.to_string(), &told);
    Ok(())
}

#[test]
fn a_game_that_quits_is_started_again_and_its_destroy_hooks_are_tried() {
    let app = || {
        walk()
            .on_press_with(Key::Escape, |_, ctx| ctx.quit())
            .on_destroy(|x| assert!(*x == 0, "away from home"))
            .build()
    };
    let error = failure(Playtest::new(app).reach("east", |x| *x == 500));
    assert_has(&error, &["away from home", "input (1 press"]);
    assert!(!error.contains("not reached"), "{error}");
}

#[test]
fn a_game_that_reads_its_own_pixels_sees_them() -> Result<()> {
    for background in [None, Some(Color::BLACK)] {
        let app = move || {
            let look = |x: &mut i32, canvas: &mut Canvas| {
                assert_eq!(canvas.pixel(((*x).clamp(0, 99), 9)), Some(Color::RED));
            };
            let app = walk().size(100, 20).background(background);
            app.on_update(|x| *x = (*x).clamp(0, 99))
                .on_render(look)
                .build()
        };
        Playtest::new(app)
            .reach("east", |x| *x == 99)
            .frames(20_000)
            .run()?;
    }
    Ok(())
}

#[test]
fn a_state_that_a_copy_does_not_bring_back_gives_no_false_finding() -> Result<()> {
    let app = || {
        AppBuilder::new(Rc::new(Cell::new(0)))
            .on_update_with(|ticks, ctx| assert_eq!(ticks.replace(ticks.get() + 1), ctx.ticks()))
            .build()
    };
    Playtest::new(app)
        .reach("later", |ticks| ticks.get() == 200)
        .frames(60_000)
        .run()?;
    Ok(())
}

#[test]
fn a_game_that_is_not_repeatable_is_reported_as_that() {
    let app = || {
        let order: HashSet<u8> = (0..40).collect();
        let list = move |_: &mut i32, canvas: &mut Canvas| {
            canvas.text(format_args!("{order:?}"), (0, 0), Color::WHITE);
        };
        walk().on_render(list).build()
    };
    assert_has(&failure(Playtest::new(app)), &["not repeatable", "HashSet"]);
}

#[test]
fn a_game_that_cannot_start_is_an_error_and_not_a_search() {
    let unmade = || -> Result<App<i32>> { anyhow::bail!("no level") };
    assert_eq!(failure(Playtest::new(unmade)), "no level");
    let app = || {
        walk()
            .on_init(|_| -> Result<()> { anyhow::bail!("no art") })
            .build()
    };
    assert_has(&failure(Playtest::new(app)), &["no art", "in 0 s): none"]);
    let twice = Playtest::new(|| walk().build())
        .reach("a", |_| true)
        .reach("a", |_| true);
    assert_has(&failure(twice), &["two goals are named \"a\""]);
}

#[test]
#[cfg(feature = "save")]
fn going_back_takes_the_saves_back_too() -> Result<()> {
    let count = |n: &mut u32, ctx: &mut Ctx| {
        ensure!(ctx.load("n")?.unwrap_or(0) == *n, "a save from another run");
        *n += 1;
        ctx.save("n", n)
    };
    let app = move || AppBuilder::new(0).on_press_with(Key::S, count).build();
    Playtest::new(app)
        .explore(|n| *n)
        .frames(20_000)
        .run()
        .map(drop)
}

#[test]
fn the_variable_reports_an_error_a_panic_and_a_hang_with_commands_that_show_them() -> Result<()> {
    let mut playtest = probe::command("")
        .env("ONFRAME_PLAYTEST", "120")
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut told = String::new();
    for line in BufReader::new(playtest.stderr.take().unwrap()).lines() {
        told += &(line? + "\n");
        if commands_in(&told) == 3 {
            break;
        }
    }
    playtest.kill()?;
    playtest.wait()?;
    let about = |words| {
        told.split("onframe: ")
            .find(|part| part.contains(words))
            .expect(&told)
    };
    assert_has(about("asked to fail"), &["probe.rs:", "1 press", "tap F10"]);
    assert_has(about("hang"), &["on_press hook", "1 press", "tap End"]);
    assert_has(
        about("asked to panic"),
        &["probe.rs:", "1 press", "tap F12"],
    );

    let replay = ("ONFRAME_REPLAY", replay_in(about("asked to panic")));
    let variables = [
        replay,
        ("ONFRAME_HEADLESS", "99"),
        ("ONFRAME_PLAYTEST", "9"),
    ];
    let again = Scratch::new("playtest again").run("", &variables);
    assert_has(&again.errors, &["panicked at", "asked to panic"]);
    Ok(())
}

#[test]
fn the_variable_exits_with_failure_only_if_it_found_one() {
    let here = Scratch::new("playtest");
    let run = |options| here.run(options, &[("ONFRAME_PLAYTEST", "0.3")]);
    let clean = run("breakout");
    assert_has(&clean.errors, &["the playtest played", "there may be some"]);
    assert_eq!(clean.code, Some(0));
    let dead = run("aborts");
    assert_has(
        &dead.errors,
        &["the program died", "last words", "found 1 failure"],
    );
    assert_eq!(dead.code, Some(1));
}
