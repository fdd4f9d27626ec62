//! Properties of recording, for any input that a user could give.

#![allow(
    clippy::unit_arg,
    reason = "`Ok(log.push(..))` keeps each hook to a line"
)]

use std::time::Duration;
use std::{env, fs, process};

use anyhow::Result;

use super::{FrameInput, Host, Options, Session};
use crate::canvas::Canvas;
use crate::input::{Event, Key, KeyAction, MouseButton, random_event};
use crate::math::{Rng, ivec2, vec2};
use crate::raster::Color;
use crate::runtime::{Ctx, Program, Settings, WithHooks};
use crate::storage::Store;

/// Saves that change behind the program's back, and sometimes fail.
struct Flaky(Rng);

impl Store for Flaky {
    fn read(&mut self, _: &str) -> Result<Option<String>> {
        let roll = self.0.below(5);
        anyhow::ensure!(roll > 0, "cannot\nread");
        Ok((roll > 1).then(|| format!("it's {roll}\r\n")))
    }

    fn write(&mut self, _: &str, _: &str) -> Result<()> {
        anyhow::ensure!(self.0.below(3) > 0, "the disk is full");
        Ok(())
    }

    fn set_aside(&mut self, key: &str) -> Result<()> {
        self.write(key, "")
    }
}

/// A program whose state is a log of everything that it could observe.
fn observer() -> WithHooks<'static, (Vec<String>, f32)> {
    fn observe(log: &mut Vec<String>, ctx: &mut Ctx) {
        let input = (
            ctx.direction(),
            ctx.mouse(),
            ctx.wheel(),
            ctx.pressed(Key::Space),
            ctx.released(MouseButton::Left),
        );
        let time = (ctx.ticks(), ctx.alpha(), ctx.fps(), ctx.size());
        log.push(format!("{input:?} {time:?} {}", ctx.random(0..1)));
    }
    let mut hooks = WithHooks::new((Vec::new(), 0.0));
    hooks.state.clone = Some(Box::new(Clone::clone));
    hooks.init.push(Box::new(|(log, _), ctx| {
        Ok(log.push(format!(
            "{:?}",
            ctx.store.read("a").map_err(|e| e.to_string())
        )))
    }));
    hooks.event.push((
        "on_event",
        Box::new(|(log, _), event, ctx| {
            let saves = match event {
                Event::Text('a') => ctx
                    .store
                    .write("a", &ctx.ticks().to_string())
                    .map(|()| None),
                Event::Text(_) => ctx.store.read("a"),
                _ => Ok(None),
            };
            Ok(log.push(format!(
                "{event:?} {:?}",
                saves.map_err(|error| error.to_string())
            )))
        }),
    ));
    hooks.ui.push(Box::new(|(_, level), ui, _| {
        ui.slider("", level, 0..=9);
        Ok(())
    }));
    hooks
        .update
        .push(Box::new(|(log, _), ctx| Ok(observe(log, ctx))));
    hooks.render.push(Box::new(|(log, _), canvas, ctx| {
        observe(log, ctx);
        log.push(format!("{:?}", canvas.pixel(ctx.mouse() + 3.0)));
        Ok(canvas.fill_circle(ctx.mouse(), 4, Color::GOLD.with_alpha(0.5)))
    }));
    hooks
}

fn settings(rng: &mut Rng) -> Settings {
    let app = crate::AppBuilder::new(())
        .size(80, 45)
        .follow_window(rng.below(2) == 0)
        .background((rng.below(2) == 0).then_some(Color::BLACK))
        .dev_tools(true)
        .rewind(1.0 / 3.0);
    app.build().into_parts().unwrap().0
}

fn frame(session: &mut Session<dyn Program>, events: Vec<Event>, nanos: u64) -> Result<()> {
    let input = FrameInput {
        events,
        elapsed: Duration::from_nanos(nanos),
        // No replay knows of this, so a run must not depend on it.
        resolution: ivec2(16, 9) * (nanos % 13) as i32,
        ..FrameInput::default()
    };
    session.frame(&input).map(drop)
}

fn play_at_random(session: &mut Session<dyn Program>, rng: &mut Rng) -> Result<()> {
    for _ in 0..150 {
        let mut events: Vec<_> = (0..rng.below(5)).map(|_| random_event(rng)).collect();
        if rng.below(6) == 0 {
            let key = [Key::F2, Key::F3, Key::F4, Key::F8][rng.below(4) as usize];
            events.push(Event::key(
                key,
                [KeyAction::Pressed, KeyAction::Released][rng.below(2) as usize],
            ));
        }
        let elapsed = [
            16_666_667,
            16_666_667,
            rng.below(40_000_000),
            rng.below(900_000_000),
        ];
        frame(session, events, elapsed[rng.below(4) as usize])?;
    }
    // Long enough for the window to settle at one pixel a unit.
    (0..2).try_for_each(|_| frame(session, Vec::new(), 13 * 20_000_000))?;
    let step = [Event::Focus(false), Event::key(Key::F3, KeyAction::Pressed)];
    frame(session, step.into(), 0)
}

#[test]
fn any_run_replays_to_the_same_states_and_pixels_through_pauses_and_rewinds() -> Result<()> {
    let path = env::temp_dir().join(format!("onframe-property-{}.replay", process::id()));
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let settings = settings(&mut rng);
        let host = Host {
            seed,
            saves: Some(Box::new(Flaky(rng.clone()))),
            ..Host::headless()
        };
        let options = Options {
            record: Some(path.clone()),
            ..Options::default()
        };
        let mut live = Session::new(settings.clone(), observer(), options, host)?;
        let erased: &mut Session<dyn Program> = &mut live;
        erased.run(&mut |session| play_at_random(session, &mut rng))?;
        let pixels = erased.output().picture.pixels().to_vec();

        let options = Options {
            replay: Some(path.clone()),
            ..Options::default()
        };
        let mut replayed = Session::new(settings, observer(), options, Host::headless())?;
        let erased: &mut Session<dyn Program> = &mut replayed;
        erased.run(&mut |session| session.play_to_the_end())?;
        assert!(erased.output().picture.pixels() == pixels, "seed {seed}");
        let [replayed, live] = [replayed, live].map(Session::into_state);
        let difference = replayed
            .0
            .iter()
            .zip(&live.0)
            .find(|(replayed, live)| replayed != live);
        assert!(replayed == live, "seed {seed}: {difference:?}");
    }
    Ok(fs::remove_file(path)?)
}

#[test]
fn checks_notice_any_one_frame_widget_or_roll_but_not_how_a_shape_is_drawn() -> Result<()> {
    use crate::prelude::*;

    let app = |change: &'static str| {
        let at = move |name, ctx: &Ctx| u8::from(change == name && ctx.ticks() == 37);
        AppBuilder::new(())
            .pixel_art(change == "crisp")
            .on_ui_with(move |_, ui, ctx| ui.label(at("widget", ctx)))
            .on_update_with(move |_, ctx| (0..at("roll", ctx)).for_each(|_| _ = ctx.chance(0.5)))
            .on_render_with(move |_, c, ctx| c.fill_circle((9, 9), 5 + at("call", ctx), Color::RED))
            .build()
    };
    let path = env::temp_dir().join(format!("onframe-checks-{}.replay", process::id()));
    let (settings, program) = app("").into_parts()?;
    let options = Options {
        record: Some(path.clone()),
        ..Options::default()
    };
    let session: &mut Session<dyn Program> =
        &mut Session::new(settings, program, options, Host::headless())?;
    session.run(&mut |session| (0..50).try_for_each(|_| frame(session, Vec::new(), 16_666_667)))?;

    app("crisp").replay(&path)?;
    for change in ["call", "widget", "roll"] {
        let error = app(change).replay(&path).err().expect(change).to_string();
        assert!(error.contains("at frame 50, and last matched it at frame 30"));
    }
    Ok(fs::remove_file(path)?)
}

/// The picture that a window of 240x135 gets from a program of 80x45 that draws a circle.
fn shown_by(app: crate::AppBuilder<'static, ()>) -> Result<Canvas> {
    let app = app
        .size(80, 45)
        .on_render(|_, canvas| canvas.fill_circle((60, 30), 9, Color::GOLD));
    let (settings, hooks) = app.build().into_parts()?;
    let mut session = Session::new(settings, hooks, Options::default(), Host::headless())?;
    let session: &mut Session<dyn Program> = &mut session;
    let input = FrameInput {
        resolution: ivec2(240, 135),
        ..FrameInput::default()
    };
    session.start()?;
    session.frame(&input)?;
    let output = session.frame(&input)?.expect("it is running");
    assert_eq!(output.size, vec2(80.0, 45.0));
    Ok(output.picture.clone())
}

#[test]
fn a_window_gets_its_own_pixels_unless_the_program_says_otherwise() -> Result<()> {
    let app = || crate::AppBuilder::new(());
    let mut expected = Canvas::new(240, 135);
    expected.clear(Color::BLACK);
    expected.fill_circle((180, 90), 27, Color::GOLD);
    assert!(shown_by(app())?.pixels() == expected.pixels());
    for coarse in [app().sharp(false), app().pixel_art(true)] {
        assert_eq!(shown_by(coarse)?.size(), vec2(80.0, 45.0));
    }
    let widgets = app().sharp(false).on_ui(|_, ui| ui.label("hi"));
    assert_eq!(shown_by(widgets)?.size(), vec2(240.0, 135.0));
    Ok(())
}

#[cfg(feature = "save")]
mod saves {
    use std::collections::HashSet;

    use super::*;
    use crate::AppBuilder;
    use crate::tools::replay::journal::Journal;

    /// Runs `app` for a frame for each list of events. A journal with no real saves is the disk.
    fn run<S: 'static>(
        app: AppBuilder<'static, S>,
        options: Options,
        disk: &Journal,
        frames: &[&[Event]],
    ) -> Result<S> {
        let host = Host {
            saves: Some(Box::new(disk.clone())),
            ..Host::headless()
        };
        let (settings, hooks) = app.build().into_parts()?;
        let mut session = Session::new(settings, hooks, options, host)?;
        let erased: &mut Session<dyn Program> = &mut session;
        erased.run(&mut |session| {
            (frames.iter()).try_for_each(|events| frame(session, events.to_vec(), 16_666_667))
        })?;
        Ok(session.into_state())
    }

    #[test]
    fn a_resumed_run_goes_on_saving_a_hash_set() -> Result<()> {
        let path = env::temp_dir().join(format!("onframe-set-{}.replay", process::id()));
        let mut disk = Journal::default();
        for expected in [30, 60] {
            let app = AppBuilder::new(HashSet::new()).on_update_with(|seen, ctx| {
                seen.insert(ctx.ticks());
                ctx.save("seen", seen)
            });
            let options = Options {
                resume: Some(path.clone()),
                ..Options::default()
            };
            run(app, options, &disk, &[&[][..]; 30])?;
            let saved = crate::storage::saves::load(&mut disk, &mut Default::default(), "seen")?;
            assert_eq!(saved, Some(HashSet::<u64>::from_iter(0..expected)));
        }
        Ok(fs::remove_file(path)?)
    }

    #[test]
    fn rewinding_past_a_failed_load_keeps_the_save_and_replays_alike() -> Result<()> {
        const OTHER_TYPE: &str = "(onframe_save: 2, value: true)";
        let path = env::temp_dir().join(format!("onframe-failed-{}.replay", process::id()));
        let app = || {
            let app = AppBuilder::new(Vec::new()).dev_tools(true).rewind(1);
            app.on_text_with(|log, letter, ctx| {
                let worked = match letter {
                    'l' => ctx.load::<u32>("best").is_ok(),
                    'f' => ctx.forget("best").is_ok(),
                    _ => ctx.save("best", &1).is_ok(),
                };
                log.push((letter, worked));
            })
        };
        let rewind = [KeyAction::Pressed, KeyAction::Released].map(|it| [Event::key(Key::F8, it)]);
        let typed = ['l', 's', 'f', 's'].map(Event::Text);
        for (last, expected) in [
            (&typed[1..2], &[('s', false)][..]),
            (&typed[1..], &[('s', false), ('f', true), ('s', true)]),
        ] {
            let mut disk = Journal::default();
            disk.write("best", OTHER_TYPE)?;
            let options = Options {
                record: Some(path.clone()),
                ..Options::default()
            };
            let frames = [
                &[],
                &[],
                &typed[..1],
                &rewind[0],
                &[],
                &[],
                &rewind[1],
                last,
            ];
            assert_eq!(run(app(), options, &disk, &frames)?, expected);
            assert_eq!(app().build().replay(&path)?.state(), expected);
            let is_kept = disk.read("best")?.unwrap() == OTHER_TYPE;
            assert_eq!(is_kept, last.len() == 1);
        }
        Ok(fs::remove_file(path)?)
    }
}
