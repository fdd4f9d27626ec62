//! Menus and text fields. In pixel art at 320 by 180, rows are 15 high and 17 apart.

use onframe::prelude::*;

#[derive(Clone, Default)]
struct Menus {
    options: bool,
    hidden: bool,
    plays: u32,
    volume: f32,
    loud: bool,
    /// The presses that reached the game.
    seen: Vec<Button>,
}

fn pixel_art<'a, S>(state: S) -> AppBuilder<'a, S> {
    AppBuilder::new(state).size(320, 180).pixel_art(true)
}

fn menus() -> Result<Headless<'static, Menus>> {
    let app = pixel_art(Menus::default()).on_ui(|s, ui| {
        ui.menu((160, 90));
        if s.options {
            ui.slider("Volume", &mut s.volume, 0..=1);
            ui.checkbox("Loud", &mut s.loud);
            s.options = !ui.button("Back");
        } else if !s.hidden {
            ui.label("Title");
            s.plays += u32::from(ui.button("Play"));
            s.options = ui.button("Options");
        }
    });
    let app = app.on_update_with(|s, ctx| s.seen.extend(ctx.any_pressed()));
    let mut game = app.build().headless()?;
    game.step(1)?;
    Ok(game)
}

fn taps<S>(game: &mut Headless<S>, buttons: &[impl Into<Button> + Copy]) -> Result<()> {
    buttons.iter().try_for_each(|&button| {
        game.tap(button);
        game.step(2)
    })
}

#[test]
fn keys_and_a_pad_work_a_menu_alike_and_back_returns_to_the_same_button() -> Result<()> {
    let arrows = [Key::Down, Key::Left, Key::Right, Key::Enter].map(Button::from);
    let letters = [Key::S, Key::A, Key::D, Key::Space].map(Button::from);
    let pad = [
        PadButton::Down,
        PadButton::Left,
        PadButton::Right,
        PadButton::South,
    ];
    for [down, left, right, choose] in [arrows, letters, pad.map(|button| button.on(2))] {
        let mut game = menus()?;
        taps(
            &mut game,
            &[choose, down, choose, left, right, right, right, left],
        )?;
        taps(&mut game, &[down, choose, down, choose])?;
        let s = game.state();
        assert_eq!(
            (s.plays, s.volume, s.loud, s.options),
            (1, 0.2, true, false)
        );
        taps(&mut game, &[choose])?;
        assert!(game.state().options && game.state().seen.is_empty());
        taps(&mut game, &[Key::Escape])?;
        assert_eq!(game.state().seen, [Key::Escape.into()]);
    }
    Ok(())
}

#[test]
fn a_stick_moves_the_focus_once_for_each_push() -> Result<()> {
    let mut game = menus()?;
    for y in [0.5, 0.7, 1.0, 0.5, 0.9, 0.0] {
        let action = PadAction::Moved(Stick::Left, vec2(0.0, y));
        game.send(Event::Gamepad(Gamepad { id: 0, action }));
    }
    taps(&mut game, &[PadButton::South])?;
    assert!(game.state().options);
    Ok(())
}

#[test]
fn a_menu_is_centred_and_takes_the_mouse_and_a_finger() -> Result<()> {
    let mut game = menus()?;
    game.click((116, 90));
    game.click((204, 90));
    game.step(2)?;
    game.click((160, 107));
    game.touch(0, (160, 107));
    game.lift(0);
    game.step(3)?;
    assert_eq!((game.state().plays, game.state().options), (2, true));
    game.move_mouse((160, 90));
    taps(&mut game, &[Key::Enter])?;
    assert!(game.state().loud && game.state().seen.is_empty());
    game.assert_snapshot("menu");
    Ok(())
}

#[test]
fn a_held_key_stays_with_whoever_had_its_press() -> Result<()> {
    let mut game = menus()?;
    game.press(Key::Space);
    game.state_mut().hidden = true;
    game.step(2)?;
    game.press(Key::Space);
    game.step(1)?;
    assert!(game.state().seen.is_empty());

    game.release(Key::Space);
    game.press(Key::Space);
    game.step(1)?;
    game.state_mut().hidden = false;
    game.step(1)?;
    game.press(Key::Space);
    game.step(2)?;
    assert_eq!((game.state().plays, game.state().seen.len()), (0, 1));
    Ok(())
}

#[test]
fn a_menu_of_labels_leaves_every_button_to_the_game() -> Result<()> {
    let app = pixel_art(Vec::new()).on_ui(|_, ui| {
        ui.menu((160, 90));
        ui.label("Press a button");
    });
    let app = app.on_update_with(|seen, ctx| seen.extend(ctx.any_pressed()));
    let mut game = app.build().headless()?;
    game.step(1)?;
    game.move_mouse((160, 90));
    let buttons = [
        Key::Enter.into(),
        Key::Up.into(),
        Button::from(MouseButton::Left),
    ];
    taps(&mut game, &buttons)?;
    assert_eq!(*game.state(), buttons);
    Ok(())
}

#[test]
fn a_label_that_keeps_changing_loses_neither_the_focus_nor_a_press() -> Result<()> {
    let app = pixel_art(0).on_ui_with(|chosen, ui, ctx| {
        ui.menu((160, 90));
        ui.button(format!("Wait {}", ctx.ticks()));
        *chosen += u32::from(ui.button(format!("Go {}", ctx.ticks())));
    });
    let mut game = app.build().headless()?;
    game.step(1)?;
    taps(&mut game, &[Key::Down, Key::Enter, Key::Enter])?;
    assert_eq!(*game.state(), 2);
    Ok(())
}

#[test]
fn two_screens_with_as_many_buttons_each_keep_their_own_focus() -> Result<()> {
    let app = pixel_art(Vec::new()).on_ui(|chosen, ui| {
        ui.menu((160, 90));
        let labels = [["Play", "Options"], ["Back", "Keys"]][chosen.len() % 2];
        chosen.extend(labels.into_iter().filter(|label| ui.button(label)));
    });
    let mut game = app.build().headless()?;
    game.step(1)?;
    taps(&mut game, &[Key::Down, Key::Enter, Key::Enter, Key::Enter])?;
    assert_eq!(*game.state(), ["Options", "Back", "Options"]);
    Ok(())
}

#[test]
fn a_field_gets_no_letter_from_a_key_that_led_to_it_or_was_already_held() -> Result<()> {
    let app = pixel_art((String::new(), 0)).on_ui(|(name, _), ui| {
        ui.menu((160, 90));
        ui.button("Done");
        ui.text_field("", name);
    });
    let app = app.on_update_with(|(_, fingers), ctx| *fingers += ctx.touches().count());
    let mut game = app.build().headless()?;
    game.press(Key::D);
    game.step(1)?;
    for (key, letter) in [(Key::S, "s"), (Key::D, "d"), (Key::A, "a")] {
        game.press(key);
        game.type_text(letter);
    }
    game.touch(0, (160, 98));
    game.step(1)?;
    assert_eq!(*game.state(), ("a".into(), 0));
    Ok(())
}

/// A focused field whose text starts at x = 118, and the texts that were entered in it.
fn field(text: &str) -> Result<Headless<'static, (String, Vec<String>)>> {
    let app = pixel_art((text.to_owned(), Vec::new())).on_ui(|(text, entered), ui| {
        ui.menu((160, 90));
        if ui.text_field("", text) {
            entered.push(std::mem::take(text));
        }
    });
    let mut game = app.build().headless()?;
    game.step(1)?;
    Ok(game)
}

#[test]
fn keys_edit_a_field_as_in_any_editor() -> Result<()> {
    use Key::*;
    for (held, keys, expected) in [
        (None, &[][..], "one twöe\u{301}|"),
        (None, &[Left, Left], "one tw|öe\u{301}"),
        (None, &[Backspace, Backspace], "one tw|"),
        (None, &[Home, Backspace, Delete, Right], "n|e twöe\u{301}"),
        (Some(LeftShift), &[Left, Left, Left, Right], "one tw|"),
        (Some(RightShift), &[Home], "|"),
        (Some(LeftCtrl), &[Left, Left, Right], "one| twöe\u{301}"),
        (Some(LeftCtrl), &[Backspace], "one |"),
        (Some(LeftCtrl), &[A, Left], "|one twöe\u{301}"),
        (Some(LeftMeta), &[A, X], "|"),
    ] {
        let mut game = field("one twöe\u{301}")?;
        held.inspect(|&key| game.press(key));
        taps(&mut game, keys)?;
        held.inspect(|&key| game.release(key));
        game.type_text("|");
        game.step(1)?;
        assert_eq!(game.state().0, expected, "{held:?} {keys:?}");
    }
    Ok(())
}

#[test]
fn a_held_key_repeats_a_drag_selects_and_a_paste_replaces() -> Result<()> {
    let mut game = field("abcdefgh")?;
    (0..2).for_each(|_| game.press(Key::Backspace));
    game.move_mouse((118 + 6, 90));
    game.press(MouseButton::Left);
    game.move_mouse((118 + 4 * 6, 90));
    game.release(MouseButton::Left);
    game.paste("x\ny");
    game.step(1)?;
    assert_eq!(game.state().0, "ax yef");
    Ok(())
}

#[test]
fn two_lines_typed_in_one_frame_are_entered_apart() -> Result<()> {
    let mut game = field("")?;
    for line in ["one", "two"] {
        game.type_text(line);
        game.tap(Key::Enter);
    }
    game.step(2)?;
    assert_eq!(game.state().1, ["one", "two"]);
    Ok(())
}

#[test]
fn a_pad_spells_a_name() -> Result<()> {
    use PadButton::*;
    let mut game = field("")?;
    taps(
        &mut game,
        &[
            Right, Up, Right, Right, Left, Right, Up, Up, Up, Up, Down, South,
        ],
    )?;
    assert_eq!(game.state().1, ["BAD"]);
    Ok(())
}

#[test]
fn no_input_and_no_change_of_widgets_or_text_panics() -> Result<()> {
    let app =
        AppBuilder::new((String::new(), 0, 0.0)).on_ui_with(|(text, shape, level), ui, ctx| {
            if ctx.chance(0.1) {
                (*text, *shape) = (
                    "é漢".repeat(ctx.random_int(0..9) as usize),
                    ctx.random_int(0..256),
                );
            }
            let odd = *ctx
                .choose(&[f32::NAN, -1e30, 0.0, 40.0, 40.0, 40.0])
                .unwrap();
            for bit in (0..8).filter(|bit| *shape >> bit & 1 == 1) {
                match bit {
                    0 | 5 => _ = ui.text_field("a", text),
                    1 => ui.panel((odd, 30)),
                    2 => _ = ui.slider("b", level, 0.0..=odd),
                    3 => ui.menu((80, odd)),
                    4 => ui.text_size(odd),
                    6 => ui.plot("c", odd),
                    _ => _ = ui.button("d"),
                }
            }
        });
    let mut game = app.size(160, 90).build().headless()?;
    let keys = "Left Right Up Down Tab Enter Escape Backspace Delete LeftShift LeftCtrl A";
    let mut buttons: Vec<Button> = keys.split(' ').map(str::parse).collect::<Result<_>>()?;
    buttons.extend(
        PadButton::ALL[..8]
            .iter()
            .map(|&button| Button::from(button)),
    );
    buttons.extend([Button::from(MouseButton::Left); 6]);
    let mut longest = 0;
    for turn in 0..30_000_u64 {
        let dice = (turn.pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize;
        let button = buttons[dice / 5 % buttons.len()];
        match dice % 5 {
            0 => game.press(button),
            1 => game.release(button),
            2 => game.move_mouse((dice / 5 % 160, dice / 800 % 90)),
            3 => game.type_text("ß"),
            _ => game.step(1)?,
        }
        longest = longest.max(game.state().0.matches('ß').count());
    }
    assert!(longest > 3);
    Ok(())
}
