//! Handing a run from one session to the next as live coding does, and the tools that need a host.

use std::time::Duration;

use anyhow::anyhow;

use super::handover::Handover;
use super::{FrameInput, Host, Options, Session};
use crate::hint;
use crate::prelude::*;
use crate::runtime::{Program, WithHooks};

type Of<S> = Session<WithHooks<'static, S>>;

fn session<S>(app: AppBuilder<'static, S>, host: Host) -> Result<Of<S>> {
    let (settings, program) = app.size(32, 32).build().into_parts()?;
    let options = Options {
        start_again: Some(|| anyhow!("not this one")),
        ..Options::default()
    };
    Session::new(settings, program, options, host)
}

fn take_over<S>(app: AppBuilder<'static, S>, past: Handover) -> Result<Of<S>> {
    let mut new = session(app, Host::headless())?;
    erased(&mut new).take_over(past, || anyhow!("start again"))?;
    Ok(new)
}

fn erased<S>(session: &mut Of<S>) -> &mut Session<dyn Program + '_> {
    session
}

fn play<S>(session: &mut Of<S>, first: &[Event], frames: usize) -> Result<()> {
    let mut input = FrameInput {
        events: first.into(),
        elapsed: Duration::from_nanos(16_666_667),
        ..FrameInput::default()
    };
    for _ in 0..frames {
        erased(session).run_frame(&input)?;
        input.events.clear();
    }
    Ok(())
}

fn press(key: Key) -> Event {
    Event::key(key, KeyAction::Pressed)
}

/// Its render hook changes the state, draws random numbers, and at tick `look_at` reads a pixel of
/// the canvas or of a layer.
fn meddler(look_at: u64, at_layer: bool) -> AppBuilder<'static, Vec<i32>> {
    let mut layer = Canvas::new(32, 32);
    AppBuilder::new(Vec::new()).on_render_with(move |log: &mut Vec<i32>, canvas, ctx| {
        let shade = ctx.random_int(1..256);
        layer.clear(Color::rgb(shade, 0, 0));
        canvas.draw(&mut layer, (0, 0));
        let looked_at = if at_layer { &mut layer } else { canvas };
        let seen = (ctx.ticks() == look_at).then(|| looked_at.pixel((1, 1)).unwrap().r);
        log.push(seen.map_or(shade, i32::from));
    })
}

#[test]
fn catching_up_gives_the_same_run_or_else_asks_to_start_again() -> Result<()> {
    // The first frame and the last are drawn.
    for (look_at, is_misled) in [(0, false), (1, false), (20, true), (50, false)] {
        for at_layer in [false, true] {
            let mut old = take_over(meddler(look_at, at_layer), Handover::default())?;
            play(&mut old, &[], 50)?;
            let past = Handover {
                recording: erased(&mut old).newly_recorded().1,
                ..Handover::default()
            };
            match take_over(meddler(look_at, at_layer), past) {
                Ok(mut new) => {
                    assert!(!is_misled && new.state() == old.state(), "{look_at}");
                    let [new, old] = [&mut new, &mut old].map(|it| erased(it).output().picture);
                    assert!(new.pixels() == old.pixels());
                }
                Err(error) => assert!(is_misled && error.to_string() == "start again"),
            }
        }
    }
    Ok(())
}

#[test]
fn what_was_rewound_is_no_part_of_the_run_that_is_handed_over() -> Result<()> {
    let app = || meddler(0, false).rewind(1).rewind_key(Key::R);
    let (mut old, mut past) = (take_over(app(), Handover::default())?, Handover::default());
    for (events, frames) in [
        (None, 50),
        (Some(press(Key::R)), 10),
        (Some(Event::Focus(false)), 3),
    ] {
        play(&mut old, events.as_slice(), frames)?;
        let (kept, more) = erased(&mut old).newly_recorded();
        past.recording.replace_range(kept.., &more);
    }
    let mut new = take_over(app(), past)?;
    assert_eq!((new.state().len(), new.state()), (43, old.state()));
    play(&mut new, &[press(Key::R)], 40)?;
    assert_eq!(new.state().len(), 3);
    Ok(())
}

#[cfg(feature = "save")]
#[test]
fn a_kept_state_goes_on_with_its_clock_dice_and_art_and_init_saves_nothing() -> Result<()> {
    use crate::storage::Store;
    use crate::tools::replay::journal::Journal;

    let disk = Journal::default();
    let start = |past, art: u8| -> Result<_> {
        let state = (
            Vec::new(),
            Image::from_rgba(1, 1, &[art; 4])?,
            Sound::coin(),
        );
        let app = AppBuilder::new(state)
            .keep_state()
            .on_init_with(|s, ctx| {
                ctx.play_music(&s.2);
                let runs = ctx.load("runs")?.unwrap_or(0);
                ctx.save("runs", &(runs + 1))
            })
            .on_update_with(|s, ctx| {
                s.0.push((
                    ctx.ticks(),
                    ctx.random(0..1),
                    ctx.pressed(Key::A),
                    ctx.down(Key::A),
                ));
            });
        let saves: Option<Box<dyn Store>> = Some(Box::new(disk.clone()));
        let mut session = session(
            app,
            Host {
                saves,
                ..Host::headless()
            },
        )?;
        erased(&mut session).take_over(past, || anyhow!("start again"))?;
        Ok(session)
    };
    let mut old = start(Handover::default(), 255)?;
    play(&mut old, &[press(Key::A)], 20)?;
    let saved = disk.clone().read("runs")?;
    let past = Handover {
        snapshot: erased(&mut old).snapshot(),
        devices: vec![press(Key::A)],
        ..Handover::default()
    };
    let mut new = start(past, 0)?;
    play(&mut old, &[], 20)?;
    play(&mut new, &[], 20)?;
    assert!(new.state() == old.state() && new.state().0.len() == 40);
    assert!(saved.is_some() && disk.clone().read("runs")? == saved);
    assert!(erased(&mut new).output().sounds.is_empty());
    Ok(())
}

#[test]
fn a_reloaded_asset_redraws_a_paused_picture_with_no_update() -> Result<()> {
    let app = AppBuilder::new((0, 0))
        .dev_tools(true)
        .on_update(|s| s.0 += 1)
        .on_render(|s, _| s.1 += 1);
    let mut session = session(app, Host::headless())?;
    erased(&mut session).start()?;
    play(&mut session, &[], 2)?;
    play(&mut session, &[press(Key::F2)], 3)?;
    (session.host.reload_assets, session.reloader) = (|| true, Default::default());
    play(&mut session, &[], 3)?;
    assert_eq!(*session.state(), (2, 3));
    Ok(())
}

#[test]
fn only_a_game_that_wants_a_key_of_the_tools_is_told_that_it_will_not_get_it() -> Result<()> {
    type Add = fn(AppBuilder<'static, bool>) -> AppBuilder<'static, bool>;
    let cases: [(Add, bool); 5] = [
        (|app| app.on_press(Key::F3, |_| ()), true),
        (
            |app| app.on_update_with(|s, ctx| *s = ctx.down([Key::A, Key::F6])),
            true,
        ),
        (|app| app.on_keyboard(|_, _| ()), true),
        (
            |app| app.on_press(Key::F8, |_| ()).on_press(Key::F9, |_| ()),
            false,
        ),
        (|app| app, false),
    ];
    for (index, (add, is_told)) in cases.into_iter().enumerate() {
        // A hint is given once in a thread.
        let was_told = std::thread::spawn(move || -> Result<bool> {
            let mut session = session(
                add(AppBuilder::new(false).dev_tools(true)),
                Host::headless(),
            )?;
            erased(&mut session).start()?;
            play(&mut session, &[press(Key::F1)], 2)?;
            assert_eq!(hint::take(), None);
            Ok(!session.overlay.notices.is_empty())
        });
        assert_eq!(was_told.join().unwrap()?, is_told, "case {index}");
    }
    Ok(())
}

#[test]
fn an_edited_seed_shows_in_the_replayed_run() -> Result<()> {
    let app = |seed| meddler(0, false).seed(seed);
    let [mut old, mut straight] =
        [1, 2].map(|seed| take_over(app(seed), Handover::default()).unwrap());
    play(&mut old, &[], 5)?;
    play(&mut straight, &[], 5)?;
    let past = Handover {
        recording: erased(&mut old).newly_recorded().1,
        ..Handover::default()
    };
    assert_eq!(take_over(app(2), past)?.state(), straight.state());
    Ok(())
}

#[test]
fn rewinding_to_before_the_user_entered_fullscreen_stays_in_it() -> Result<()> {
    let app = AppBuilder::new(0).rewind(1).rewind_key(Key::R);
    let mut session = session(app.on_update(|n| *n += 1), Host::headless())?;
    erased(&mut session).start()?;
    play(&mut session, &[], 10)?;
    erased(&mut session).run_frame(&FrameInput {
        fullscreen: Some(true),
        ..FrameInput::default()
    })?;
    play(&mut session, &[press(Key::R)], 5)?;
    assert_eq!(*session.state(), 5);
    assert!(erased(&mut session).output().window.fullscreen);
    Ok(())
}
