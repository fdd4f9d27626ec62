//! The `on_ui` panel. On an 800 by 450 canvas its rows are 170 wide from x = 8, and 23 apart.

use onframe::prelude::*;

#[derive(Default)]
struct Panel {
    gravity: f32,
    count: usize,
    trails: bool,
    resets: u32,
    game_clicks: u32,
    game_saw_button: bool,
}

fn row(number: i32, x: i32) -> (i32, i32) {
    (8 + x, 17 + 23 * number)
}

fn panel() -> Result<Headless<'static, Panel>> {
    let mut game = AppBuilder::new(Panel::default())
        .on_ui(|s, ui| {
            ui.slider("gravity", &mut s.gravity, 0.0..=20.0);
            ui.slider("count", &mut s.count, 1..10);
            ui.checkbox("trails", &mut s.trails);
            s.resets += u32::from(ui.button(format!("reset {}", s.resets)));
        })
        .on_click(|s, _| s.game_clicks += 1)
        .on_update_with(|s, ctx| {
            s.game_saw_button |= ctx.down(MouseButton::Left) || ctx.released(MouseButton::Left)
        })
        .build()
        .headless()?;
    game.step(1)?;
    Ok(game)
}

#[test]
fn a_slider_reaches_both_ends_and_follows_a_drag_off_the_panel() -> Result<()> {
    let mut game = panel()?;
    game.click(row(0, 169));
    game.click(row(1, 169));
    game.step(1)?;
    assert_eq!((game.state().gravity, game.state().count), (20.0, 9));

    game.move_mouse(row(0, 100));
    game.press(MouseButton::Left);
    game.move_mouse((8.0 + 169.0 / 4.0, 400));
    game.release(MouseButton::Left);
    game.move_mouse(row(0, 0));
    game.step(1)?;
    assert_eq!(game.state().gravity, 5.0);
    Ok(())
}

#[test]
fn every_click_counts_and_the_game_sees_none_of_those_on_the_panel() -> Result<()> {
    let mut game = panel()?;
    game.click(row(2, 5));
    (0..3).for_each(|_| game.click(row(3, 50)));
    game.step(5)?;
    let s = game.state();
    assert_eq!(
        (s.trails, s.resets, s.game_clicks, s.game_saw_button),
        (true, 3, 0, false)
    );

    game.click((400, 200));
    game.step(1)?;
    assert_eq!(game.state().game_clicks, 1);
    Ok(())
}

#[test]
fn a_radio_button_sets_its_option_and_reports_only_a_change() -> Result<()> {
    let app = AppBuilder::new(('a', 0)).on_ui(|(letter, changes), ui| {
        for option in ['a', 'b', 'c'] {
            *changes += u32::from(ui.radio(option, letter, option));
        }
    });
    let mut game = app.build().headless()?;
    game.step(1)?;
    for (clicked, expected) in [(0, ('a', 0)), (2, ('c', 1)), (2, ('c', 1)), (1, ('b', 2))] {
        game.click(row(clicked, 50));
        game.step(1)?;
        assert_eq!(*game.state(), expected);
    }
    Ok(())
}

#[test]
fn a_kept_background_does_not_keep_the_panel() -> Result<()> {
    let app = AppBuilder::new(true).background(None).on_ui(|shown, ui| {
        if *shown {
            ui.plot("not a number", f32::NAN);
        }
    });
    let mut game = app.build().headless()?;
    game.step(2)?;
    assert_ne!(game.canvas().pixel(row(0, 0)), Some(Color::BLACK));
    *game.state_mut() = false;
    game.step(1)?;
    assert!(
        game.canvas()
            .pixels()
            .iter()
            .all(|&pixel| pixel == 0xff00_0000)
    );
    Ok(())
}

#[test]
fn a_click_never_reaches_the_widget_that_takes_its_place() -> Result<()> {
    let app = AppBuilder::new((false, 0.5)).on_ui(|(options, volume), ui| {
        if *options {
            ui.slider("volume", volume, 0..=1);
        } else {
            *options = ui.button("options");
        }
    });
    let mut game = app.build().headless()?;
    game.step(1)?;
    game.move_mouse(row(0, 10));
    game.press(MouseButton::Left);
    game.step(5)?;
    game.release(MouseButton::Left);
    game.step(1)?;
    assert_eq!(*game.state(), (true, 0.5));

    let app = AppBuilder::new((true, false)).on_ui(|(can_skip, erased), ui| {
        if *can_skip {
            ui.button("skip");
        }
        *erased |= ui.button("erase");
    });
    let mut game = app.build().headless()?;
    game.step(1)?;
    game.state_mut().0 = false;
    game.click(row(0, 10));
    game.step(3)?;
    assert_eq!(*game.state(), (false, false));
    Ok(())
}

#[test]
fn a_panel_is_sized_by_the_window_and_not_by_a_tiny_canvas() -> Result<()> {
    let app = AppBuilder::new(([0, 0], 0)).size(64, 32).scale(12);
    let app = app.on_click(|s, _| s.1 += 1).on_ui(|([a, b], _), ui| {
        ui.slider("a", a, 0..=10);
        ui.slider("b", b, 0..=10);
    });
    let mut game = app.build().headless()?;
    game.step(1)?;
    game.click(row(1, 169).into_vec2() / 12.0);
    game.click((20, 2));
    game.click((4, 8));
    game.step(1)?;
    assert_eq!(*game.state(), ([0, 10], 2));
    Ok(())
}

#[test]
fn the_strip_under_a_panel_folds_it_and_drags_it() -> Result<()> {
    let mut game = panel()?;
    let strip = vec2(90.0, 105.0);
    game.click(strip);
    game.step(1)?;
    game.click(row(2, 5));
    game.step(1)?;
    assert_eq!((game.state().trails, game.state().game_clicks), (false, 1));

    game.click(row(0, 5));
    game.step(1)?;
    game.move_mouse(strip);
    game.press(MouseButton::Left);
    game.move_mouse(strip + vec2(300.0, 5000.0));
    game.release(MouseButton::Left);
    game.step(1)?;
    // The strip ends at y = 110, and stops at the bottom of the canvas.
    game.click(row(2, 5).into_vec2() + vec2(300.0, 340.0));
    game.step(1)?;
    let s = game.state();
    assert_eq!((s.trails, s.gravity, s.game_clicks), (true, 0.0, 1));
    Ok(())
}

#[test]
fn a_panel_takes_keys_only_between_a_click_on_a_field_and_enter() -> Result<()> {
    let app = AppBuilder::new((String::new(), 0)).quit_key(Key::Q);
    let app = app.on_press([Key::W, Key::Enter], |s| s.1 += 1);
    let app = app.on_ui(|s, ui| _ = ui.text_field("f(x)", &mut s.0));
    let mut game = app.build().headless()?;
    let type_w = |game: &mut Headless<_>| {
        game.tap(Key::W);
        game.type_text("w");
        game.step(1)
    };
    type_w(&mut game)?;
    game.click(row(0, 100));
    type_w(&mut game)?;
    game.tap(Key::Q);
    game.tap(Key::Enter);
    game.step(1)?;
    assert_eq!(*game.state(), ("w".into(), 1));
    type_w(&mut game)?;
    assert_eq!(*game.state(), ("w".into(), 2));
    assert!(game.is_running());
    Ok(())
}
