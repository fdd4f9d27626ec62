//! Lists of buttons, press positions, mouse deltas, fingers and pasting.

use onframe::prelude::*;

/// A program whose state is what `ask` gave in each update.
fn asking<T>(ask: impl Fn(&mut Ctx) -> T + 'static) -> Result<Headless<'static, Vec<T>>> {
    AppBuilder::new(Vec::new())
        .size(1, 1)
        .on_update_with(move |answers, ctx| answers.push(ask(ctx)))
        .build()
        .headless()
}

#[test]
fn a_list_stands_for_any_of_its_buttons() -> Result<()> {
    let jump: Vec<Button> = vec![Key::Space.into(), PadButton::South.into()];
    let mut game = asking(move |ctx| {
        assert!(!ctx.down(&jump[..0]) && !ctx.down([Key::A, Key::B]));
        (ctx.pressed(&jump), ctx.down(&jump[..]), ctx.released(&jump))
    })?;
    game.press(PadButton::South.on(3));
    game.step(2)?;
    game.release(PadButton::South.on(3));
    game.step(1)?;
    let expected = [
        (true, true, false),
        (false, true, false),
        (false, false, true),
    ];
    assert_eq!(*game.state(), expected);

    let app = AppBuilder::new(0).on_press([Key::Z, Key::X], |shots| *shots += 1);
    let mut game = app.build().headless()?;
    for key in [Key::Z, Key::C, Key::X] {
        game.tap(key);
    }
    game.step(1)?;
    assert_eq!(*game.state(), 2);
    Ok(())
}

#[test]
fn any_pressed_is_the_first_press_and_names_no_pad() -> Result<()> {
    let mut game = asking(|ctx| ctx.any_pressed())?;
    game.press(Key::Z);
    game.tap(Key::A);
    game.step(2)?;
    game.tap(PadButton::Start.on(2));
    game.step(1)?;
    let expected = [Some(Key::Z.into()), None, Some(PadButton::Start.into())];
    assert_eq!(*game.state(), expected);
    Ok(())
}

#[test]
fn pressed_at_is_where_the_mouse_was_and_not_where_it_has_gone() -> Result<()> {
    let mut game = asking(|ctx| (ctx.pressed_at(MouseButton::Left), ctx.pressed_at(Key::E)))?;
    game.click((3, 4));
    game.move_mouse((5, 6));
    game.tap(Key::E);
    game.move_mouse((90, 90));
    game.step(2)?;
    let both = (Some(vec2(3.0, 4.0)), Some(vec2(5.0, 6.0)));
    assert_eq!(*game.state(), [both, (None, None)]);
    Ok(())
}

#[test]
fn deltas_start_where_the_mouse_is_first_seen_and_go_on_while_it_is_locked() -> Result<()> {
    let mut game = asking(|ctx| {
        ctx.lock_mouse(ctx.ticks() >= 1);
        [ctx.mouse(), ctx.mouse_delta()].map(|point| (point.x, point.y))
    })?;
    game.move_mouse((100, 100));
    game.move_mouse_by((5, -2));
    game.step(2)?;
    game.move_mouse_by((900, 0));
    game.move_mouse_by((f32::NAN, 0.0));
    game.move_mouse_by((0, 7));
    game.step(1)?;
    let deltas = [(5.0, -2.0), (0.0, 0.0), (900.0, 7.0)];
    assert_eq!(*game.state(), deltas.map(|delta| [(105.0, 98.0), delta]));
    Ok(())
}

#[test]
fn the_first_finger_stays_the_mouse_while_others_come_and_go() -> Result<()> {
    let mut game = asking(|ctx| {
        let fingers = Vec::from_iter(ctx.touches().map(|(id, pos)| (id, pos.x)));
        (fingers, ctx.down(MouseButton::Left), ctx.mouse().x)
    })?;
    game.touch(7, (10, 0));
    game.touch(2, (50, 0));
    game.lift(2);
    game.step(1)?;
    game.touch(7, (11, 0));
    game.step(1)?;
    game.send(Event::Focus(false));
    game.step(1)?;
    let expected = [
        (vec![(7, 10.0), (2, 50.0)], true, 10.0),
        (vec![(7, 11.0)], true, 11.0),
        (vec![], false, 11.0),
    ];
    assert_eq!(*game.state(), expected);

    game.lift(7);
    (20..40).for_each(|id| game.touch(id, (id, 0)));
    game.step(1)?;
    assert_eq!(game.state()[3].0.len(), 10);
    Ok(())
}

#[test]
fn a_paste_is_typed_on_one_line_while_the_program_takes_text() -> Result<()> {
    let mut game = AppBuilder::new(String::new())
        .on_text(|typed, ch| typed.push(ch))
        .on_press_with(Key::Enter, |_, ctx| ctx.take_text(false))
        .build()
        .headless()?;
    game.paste("a\r\nb\nc\rd\t北\r\n");
    game.paste("x".repeat(100_001));
    game.tap(Key::Enter);
    game.step(1)?;
    game.paste("late");
    game.step(1)?;
    assert_eq!(game.state(), "a b c d 北");
    Ok(())
}

#[cfg(feature = "save")]
#[test]
fn bindings_are_saved_and_loaded() -> Result<()> {
    let mut game = asking(|ctx| {
        let buttons = [
            Key::Left.into(),
            MouseButton::Left.into(),
            PadButton::Left.on(1),
        ];
        let bindings = (buttons, Key::Num1, MouseButton::Back, PadButton::Up);
        ctx.save("controls", &bindings).unwrap();
        ctx.load("controls").unwrap() == Some(bindings)
    })?;
    game.step(1)?;
    assert_eq!(*game.state(), [true]);
    Ok(())
}
