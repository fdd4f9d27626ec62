//! The order of the stages, how a program ends, and its settings.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use onframe::anyhow::bail;
use onframe::prelude::*;

type Log = RefCell<Vec<&'static str>>;

/// A program that notes each stage in a log that it borrows.
fn logging(log: &Log) -> AppBuilder<'_, ()> {
    AppBuilder::new(())
        .size(8, 8)
        .on_destroy(|_| log.borrow_mut().push("destroy"))
        .on_render(|_, _| log.borrow_mut().push("render"))
        .on_update(|_| log.borrow_mut().push("update"))
        .on_ui(|_, _| log.borrow_mut().push("ui"))
        .on_event(|_, _| log.borrow_mut().push("event"))
        .on_init(|_| log.borrow_mut().push("init"))
}

#[test]
fn stages_run_in_the_order_of_the_loop_however_they_were_added() -> Result<()> {
    let log = Log::default();
    let mut game = logging(&log).build().headless()?;
    game.press(Key::A);
    game.advance(Duration::from_millis(34))?;
    game.finish()?;
    assert_eq!(
        log.take(),
        [
            "init", "event", "ui", "update", "update", "render", "destroy"
        ]
    );
    Ok(())
}

#[test]
fn input_hooks_of_every_kind_run_in_the_order_added() -> Result<()> {
    let mut game = AppBuilder::new(String::new())
        .on_press(Key::A, |s| s.push('p'))
        .on_event(|s, _| s.push('e'))
        .on_keyboard(|s, _| s.push('k'))
        .on_event(|s, _| s.push('E'))
        .build()
        .headless()?;
    game.tap(Key::A);
    game.step(1)?;
    assert_eq!(game.state(), "pekEekE");
    Ok(())
}

#[test]
fn after_quit_the_stage_finishes_and_only_destroy_follows() -> Result<()> {
    let log = Log::default();
    let app = logging(&log).on_update_with(|_, ctx| ctx.quit());
    let mut game = app
        .on_update(|_| log.borrow_mut().push("last"))
        .build()
        .headless()?;
    game.advance(Duration::from_millis(100))?;
    assert!(!game.is_running());
    game.step(5)?;
    game.finish()?;
    assert_eq!(log.take(), ["init", "ui", "update", "last", "destroy"]);
    Ok(())
}

#[test]
fn the_quit_key_acts_as_the_close_button() -> Result<()> {
    let app = AppBuilder::new(0)
        .quit_key(Key::Escape)
        .on_quit(|n| *n += 1);
    let mut game = app.on_update(|n| *n += 100).build().headless()?;
    game.tap(Key::Escape);
    game.tap(Key::Escape);
    game.step(1)?;
    assert!(!game.is_running());
    assert_eq!(game.finish()?, 1);
    Ok(())
}

#[test]
fn an_error_names_its_stage_and_destroy_still_runs_once() -> Result<()> {
    let log = Log::default();
    let mut game = logging(&log)
        .on_render(|_, _| bail!("out of paint"))
        .build()
        .headless()?;
    assert_eq!(
        format!("{:#}", game.step(3).unwrap_err()),
        "on_render failed: out of paint"
    );
    assert!(!game.is_running());
    drop(game);
    assert_eq!(log.take(), ["init", "ui", "update", "render", "destroy"]);

    assert!(
        logging(&log)
            .on_init(|_| bail!("no"))
            .build()
            .headless()
            .is_err()
    );
    assert_eq!(log.take(), ["init", "destroy"]);
    Ok(())
}

#[test]
fn every_destroy_hook_runs_even_if_one_fails_or_panics() -> Result<()> {
    let log = Log::default();
    let game = logging(&log)
        .on_destroy(|_| bail!("first"))
        .on_destroy(|_| panic!("second"))
        .on_destroy(|_| log.borrow_mut().push("third"))
        .build()
        .headless()?;
    assert_eq!(
        format!("{:#}", game.finish().unwrap_err()),
        "on_destroy failed: first"
    );
    assert_eq!(log.take(), ["init", "destroy", "third"]);
    Ok(())
}

#[test]
fn a_panic_runs_destroy_on_its_way_out() {
    let log = Log::default();
    let app = logging(&log).on_update(|_| todo!()).build();
    assert!(catch_unwind(AssertUnwindSafe(|| app.headless()?.step(1))).is_err());
    assert_eq!(log.take(), ["init", "ui", "update", "destroy"]);
}

#[test]
fn a_bad_setting_is_reported_by_name_with_its_range() {
    let app = || AppBuilder::new(()).on_init(|_| panic!("init must not begin"));
    let cases = [
        (
            app().size(0, 10),
            "`size` cannot be 0; use a whole number from 1 to 16384",
        ),
        (
            app().size(10, 90_000),
            "`size` cannot be 90000; use a whole number from 1 to 16384",
        ),
        (
            app().size(f32::NAN, 1),
            "`size` cannot be NaN; use a whole number from 1 to 16384",
        ),
        (
            app().tick_rate(0),
            "`tick_rate` cannot be 0; use a whole number from 1 to 10000",
        ),
        (
            app().frame_rate(-1),
            "`frame_rate` cannot be -1; use a whole number from 0 to 10000",
        ),
        (
            app().scale(21),
            "`scale` cannot be 21; use a whole number from 1 to 20",
        ),
        (
            app().rewind(-1),
            "`rewind` cannot be -1; use 0 to 3600 seconds",
        ),
    ];
    for (app, message) in cases {
        assert_eq!(app.build().run().unwrap_err().to_string(), message);
    }
}

#[test]
fn time_counts_finished_updates_and_alpha_is_the_remainder() -> Result<()> {
    let app = AppBuilder::new(Vec::new()).tick_rate(10);
    let app = app
        .on_render_with(|seen, _, ctx| seen.push((ctx.ticks(), ctx.time(), ctx.dt(), ctx.alpha())));
    let mut game = app.build().headless()?;
    game.advance(Duration::from_millis(25))?;
    game.advance(Duration::from_millis(225))?;
    assert_eq!(*game.state(), [(0, 0.0, 0.1, 0.25), (2, 0.2, 0.1, 0.5)]);
    Ok(())
}

#[test]
fn the_background_is_painted_each_frame_or_kept() -> Result<()> {
    for (background, first_dot) in [(Some(Color::BLUE), Color::BLUE), (None, Color::RED)] {
        let mut game = AppBuilder::new(())
            .background(background)
            .on_render_with(|_, canvas, ctx| canvas.set_pixel((ctx.ticks(), 0), Color::RED))
            .build()
            .headless()?;
        game.step(2)?;
        assert_eq!(game.canvas().pixel((1, 0)), Some(first_dot));
        assert_eq!(game.canvas().pixel((2, 0)), Some(Color::RED));
    }
    Ok(())
}

#[test]
fn a_canvas_that_follows_its_window_keeps_a_kept_background() -> Result<()> {
    let app = AppBuilder::new(Vec2::ZERO)
        .follow_window(true)
        .background(None);
    let mut game = app
        .on_resize_with(|seen, _, ctx| *seen = ctx.size())
        .build()
        .headless()?;
    game.canvas().set_pixel((3, 4), Color::RED);
    game.send(Event::Resize(vec2(900.0, 20.0)));
    game.step(1)?;
    assert_eq!(
        (*game.state(), game.canvas().size()),
        (vec2(900.0, 20.0), vec2(900.0, 20.0))
    );
    assert_eq!(game.canvas().pixel((3, 4)), Some(Color::RED));
    assert_eq!(game.canvas().pixel((899, 4)), Some(Color::BLACK));
    Ok(())
}

#[test]
fn a_boxed_delegate_gets_every_call_and_hooks_chain_after_it() -> Result<()> {
    struct Logger<'a>(&'a Log);
    impl Logger<'_> {
        fn note(&self, what: &'static str) -> Result<()> {
            self.0.borrow_mut().push(what);
            Ok(())
        }
    }
    #[rustfmt::skip]
    impl Game for Logger<'_> {
        fn initialize(&mut self, _: &mut Ctx) -> Result<()> { self.note("init") }
        fn on_event(&mut self, _: Event, _: &mut Ctx) -> Result<()> { self.note("event") }
        fn on_keyboard(&mut self, _: Keyboard, _: &mut Ctx) -> Result<()> { self.note("key") }
        fn on_mouse(&mut self, _: Mouse, _: &mut Ctx) -> Result<()> { self.note("mouse") }
        fn update(&mut self, _: &mut Ctx) -> Result<()> { self.note("update") }
        fn render(&mut self, _: &mut Canvas, _: &mut Ctx) -> Result<()> { self.note("render") }
        fn destroy(&mut self, _: &mut Ctx) -> Result<()> { self.note("destroy") }
    }

    let log = Log::default();
    let delegate: Box<dyn Game> = Box::new(Logger(&log));
    let app = AppBuilder::from_delegate(delegate).on_update(|_| log.borrow_mut().push("chained"));
    let mut game = app.build().headless()?;
    game.press(Key::A);
    game.move_mouse((1, 1));
    game.step(1)?;
    game.finish()?;
    let expected = [
        "init", "event", "key", "event", "mouse", "update", "chained", "render", "destroy",
    ];
    assert_eq!(log.take(), expected);
    Ok(())
}

#[test]
fn a_shader_on_many_threads_may_read_the_context() -> Result<()> {
    let mut game = AppBuilder::new(())
        .on_render_with(|_, canvas, ctx| canvas.shade(|_| Color::rgb(ctx.ticks() as u8, 0, 0)))
        .build()
        .headless()?;
    game.step(3)?;
    assert_eq!(game.canvas().pixel((799, 449)), Some(Color::rgb(3, 0, 0)));
    Ok(())
}
