//! Pause, step, slow motion and rewind.

use onframe::prelude::*;

#[derive(Clone, Debug, Default, PartialEq)]
struct Walk {
    hooks: u32,
    updates: u32,
    held: bool,
    dice: Vec<i32>,
}

fn walk() -> AppBuilder<'static, Walk> {
    AppBuilder::new(Walk::default())
        .size(64, 64)
        .on_event(|s, _| s.hooks += 1)
        .on_ui(|s, _| s.hooks += 1)
        .on_update_with(|s, ctx| {
            (s.updates, s.held) = (s.updates + 1, ctx.down(Key::A));
            s.dice.push(ctx.random_int(0..64));
        })
        .on_render_with(|s, canvas, ctx| {
            s.hooks += 1;
            canvas.fill_circle((ctx.ticks(), ctx.random(0..64)), 5, Color::GOLD);
        })
}

#[test]
fn no_hook_runs_while_paused_and_a_key_let_go_meanwhile_is_not_stuck() -> Result<()> {
    let mut game = walk().dev_tools(true).build().headless()?;
    game.press(Key::A);
    game.step(3)?;
    let before = game.state().clone();
    game.tap(Key::F2);
    game.step(5)?;
    game.release(Key::A);
    game.step(5)?;
    assert_eq!(*game.state(), before);

    game.tap(Key::F3);
    game.step(5)?;
    assert_eq!((game.state().updates, game.state().held), (4, false));
    game.tap(Key::F2);
    game.step(2)?;
    assert_eq!(game.state().updates, 6);
    Ok(())
}

#[test]
fn a_paused_program_can_still_be_closed() -> Result<()> {
    let mut game = walk()
        .dev_tools(true)
        .quit_key(Key::Escape)
        .build()
        .headless()?;
    game.tap(Key::F2);
    game.step(1)?;
    game.tap(Key::Escape);
    game.step(1)?;
    assert!(!game.is_running());
    Ok(())
}

#[test]
fn slow_motion_runs_a_quarter_of_the_updates() -> Result<()> {
    let mut game = walk().dev_tools(true).build().headless()?;
    game.tap(Key::F4);
    game.step(41)?;
    assert_eq!(game.state().updates, 10);
    Ok(())
}

#[test]
fn without_dev_tools_the_function_keys_belong_to_the_program() -> Result<()> {
    let mut game = AppBuilder::new(0)
        .on_keyboard(|n, _| *n += 1)
        .build()
        .headless()?;
    [Key::F1, Key::F2, Key::F8]
        .into_iter()
        .for_each(|key| game.press(key));
    game.step(1)?;
    assert_eq!(*game.state(), 3);
    Ok(())
}

#[test]
fn playing_on_after_a_rewind_is_like_never_having_gone_ahead() -> Result<()> {
    for background in [Some(Color::BLACK), None] {
        let mut straight = walk().background(background).build().headless()?;
        straight.step(35)?;

        let mut game = walk()
            .background(background)
            .rewind(1)
            .dev_tools(true)
            .build()
            .headless()?;
        game.step(30)?;
        game.press(Key::A);
        game.step(20)?;
        game.press(Key::F8);
        game.step(10)?;
        game.release(Key::A);
        game.step(15)?;
        game.release(Key::F8);
        game.step(10)?;
        assert_eq!(game.state(), straight.state());
        assert_eq!(game.canvas().pixels(), straight.canvas().pixels());
    }
    Ok(())
}

#[test]
fn rewind_stops_at_the_seconds_that_were_asked_for() -> Result<()> {
    for (played, earliest) in [(200, 170), (10, 1)] {
        let mut game = walk().rewind(0.5).dev_tools(true).build().headless()?;
        game.step(played)?;
        game.press(Key::F8);
        game.step(100)?;
        assert_eq!(game.state().updates, earliest);
    }
    Ok(())
}

#[test]
fn a_shipped_game_rewinds_only_under_a_key_of_its_own() -> Result<()> {
    for (own_key, held, ticks) in [
        (false, Key::F8, 30),
        (true, Key::F8, 30),
        (true, Key::R, 10),
    ] {
        let app = walk().rewind(1);
        let app = if own_key { app.rewind_key(Key::R) } else { app };
        let mut game = app.build().headless()?;
        game.step(20)?;
        game.press(held);
        game.step(10)?;
        assert_eq!(game.state().updates, ticks, "{held}");
    }
    let error = walk().rewind_key(Key::R).build().headless().err().unwrap();
    assert!(error.to_string().contains(".rewind(seconds)"));
    Ok(())
}

#[test]
fn a_slider_works_during_a_pause_and_other_input_waits_for_the_next_step() -> Result<()> {
    let mut game = AppBuilder::new((0, 0.0, 0))
        .dev_tools(true)
        .on_press(Key::Space, |s| s.0 += 1)
        .on_click(|s, _| s.0 += 10)
        .on_ui(|s, ui| _ = ui.slider("level", &mut s.1, 0..=1))
        .on_update(|s| s.2 += 1)
        .on_render(|s, canvas| canvas.clear(Color::BLACK.lerp(Color::RED, s.1)))
        .build()
        .headless()?;
    game.step(1)?;
    game.tap(Key::Space);
    game.tap(Key::F2);
    game.click((500, 300));
    game.move_mouse((100, 17));
    game.press(MouseButton::Left);
    game.step(2)?;
    game.move_mouse((400, 17));
    game.release(MouseButton::Left);
    game.move_mouse((8, 17));
    game.step(2)?;
    assert_eq!(*game.state(), (0, 1.0, 1));
    assert_eq!(game.canvas().pixel((500, 300)), Some(Color::RED));
    game.tap(Key::F3);
    game.step(1)?;
    assert_eq!(*game.state(), (11, 1.0, 2));
    Ok(())
}

#[test]
fn a_boxed_game_keeps_the_settings_and_hooks_of_its_configure() -> Result<()> {
    #[derive(Clone)]
    struct Pong(u32);
    impl Game for Pong {
        fn configure(app: AppBuilder<'_, Self>) -> AppBuilder<'_, Self> {
            let app = app.size(30, 20).rewind(1).rewind_key(Key::R);
            app.on_update(|pong| pong.0 += 1)
        }
    }
    let mut game = AppBuilder::from_delegate(Box::new(Pong(0)))
        .build()
        .headless()?;
    game.step(10)?;
    game.press(Key::R);
    game.step(3)?;
    assert_eq!(
        (game.state().0, game.canvas().size()),
        (7, vec2(30.0, 20.0))
    );
    Ok(())
}

#[test]
fn a_drag_that_is_rewound_into_ends_where_it_then_was() -> Result<()> {
    let app = AppBuilder::new(None)
        .rewind(1)
        .dev_tools(true)
        .on_mouse(|end, mouse| {
            if mouse.action == MouseAction::Released(MouseButton::Left) {
                *end = Some(mouse.pos);
            }
        });
    let mut game = app.build().headless()?;
    game.move_mouse((30, 40));
    game.press(MouseButton::Left);
    game.step(10)?;
    game.move_mouse((500, 400));
    game.release(MouseButton::Left);
    game.step(1)?;
    game.press(Key::F8);
    game.step(5)?;
    game.release(Key::F8);
    game.step(1)?;
    assert_eq!(*game.state(), Some(vec2(30.0, 40.0)));
    Ok(())
}

#[test]
fn a_game_of_unknown_type_still_tells_the_crate_that_names_its_saves() {
    struct Pong;
    impl Game for Pong {}
    let game: Box<dyn Game> = Box::new(Pong);
    assert_eq!(game.__type_name(), std::any::type_name::<Pong>());
}
