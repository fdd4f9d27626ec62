//! What hooks see of keys, the mouse and pads.

use std::time::Duration;

use onframe::prelude::*;

const NO_UPDATE: Duration = Duration::from_millis(1);
const THREE_UPDATES: Duration = Duration::from_millis(50);

/// Pressed, down and released for Space, as each update and each render saw them.
#[derive(Default)]
struct Seen {
    updates: Vec<[bool; 3]>,
    renders: Vec<[bool; 3]>,
}

fn watching_space() -> Result<Headless<'static, Seen>> {
    let ask = |ctx: &Ctx| {
        [
            ctx.pressed(Key::Space),
            ctx.down(Key::Space),
            ctx.released(Key::Space),
        ]
    };
    AppBuilder::new(Seen::default())
        .size(1, 1)
        .on_update_with(move |seen, ctx| seen.updates.push(ask(ctx)))
        .on_render_with(move |seen, _, ctx| seen.renders.push(ask(ctx)))
        .build()
        .headless()
}

fn all_events() -> Result<Headless<'static, Vec<Event>>> {
    AppBuilder::new(Vec::new())
        .on_event(|events, event| events.push(event))
        .build()
        .headless()
}

fn key(key: Key, action: KeyAction, shift: bool) -> Event {
    let modifiers = Modifiers {
        shift,
        ..Modifiers::default()
    };
    Event::Keyboard(Keyboard {
        key,
        action,
        modifiers,
    })
}

#[test]
fn a_press_reaches_one_update_when_a_frame_runs_three() -> Result<()> {
    let mut game = watching_space()?;
    game.press(Key::Space);
    game.advance(THREE_UPDATES)?;
    assert_eq!(
        game.state().updates,
        [
            [true, true, false],
            [false, true, false],
            [false, true, false]
        ]
    );
    assert_eq!(game.state().renders, [[true, true, false]]);
    Ok(())
}

#[test]
fn a_tap_waits_for_an_update_when_its_frame_runs_none() -> Result<()> {
    let mut game = watching_space()?;
    game.tap(Key::Space);
    game.advance(NO_UPDATE)?;
    game.advance(THREE_UPDATES)?;
    assert_eq!(game.state().updates, [[true; 3], [false; 3], [false; 3]]);
    assert_eq!(game.state().renders, [[true; 3], [false; 3]]);
    Ok(())
}

#[test]
fn a_second_press_is_a_repeat_and_a_stray_release_is_nothing() -> Result<()> {
    let mut game = all_events()?;
    game.release(Key::B);
    game.press(Key::LeftShift);
    game.press(Key::A);
    game.press(Key::A);
    game.release(Key::LeftShift);
    game.type_text("a\n\t\u{7f}é");
    game.step(1)?;
    let expected = [
        key(Key::LeftShift, KeyAction::Pressed, true),
        key(Key::A, KeyAction::Pressed, true),
        key(Key::A, KeyAction::Repeated, true),
        key(Key::LeftShift, KeyAction::Released, false),
        Event::Text('a'),
        Event::Text('é'),
    ];
    assert_eq!(*game.state(), expected);
    Ok(())
}

#[test]
fn losing_focus_releases_everything_first() -> Result<()> {
    let mut game = all_events()?;
    game.press(Key::W);
    game.press(MouseButton::Right);
    game.press(PadButton::South);
    game.send(Event::Focus(false));
    game.step(1)?;
    let expected = [
        key(Key::W, KeyAction::Released, false),
        Event::Mouse(Mouse {
            pos: Vec2::ZERO,
            action: MouseAction::Released(MouseButton::Right),
        }),
        Event::Gamepad(Gamepad {
            id: 0,
            action: PadAction::Released(PadButton::South),
        }),
        Event::Focus(false),
    ];
    assert_eq!(game.state()[3..], expected);
    Ok(())
}

#[test]
fn direction_joins_keys_and_sticks_and_is_never_longer_than_one() -> Result<()> {
    let app = AppBuilder::new(Vec2::ZERO).on_update_with(|seen, ctx| *seen = ctx.direction());
    let mut game = app.build().headless()?;
    let pad = |action| Event::Gamepad(Gamepad { id: 2, action });
    game.send(pad(PadAction::Connected));
    game.send(pad(PadAction::Moved(Stick::Left, vec2(0.0, 0.5))));
    game.step(1)?;
    assert_eq!(*game.state(), vec2(0.0, 0.5));

    game.send(pad(PadAction::Disconnected));
    for key in [Key::W, Key::Up, Key::Right] {
        game.press(key);
    }
    game.step(1)?;
    assert!(
        game.state()
            .abs_diff_eq(vec2(1.0, -1.0) / 2_f32.sqrt(), 1e-6)
    );
    Ok(())
}

#[test]
fn a_pad_button_means_any_pad_unless_one_is_named() -> Result<()> {
    let mut game = AppBuilder::new([0; 3])
        .on_press(PadButton::South, |n| n[0] += 1)
        .on_press(PadButton::South.on(1), |n| n[1] += 1)
        .on_update_with(|n, ctx| n[2] += i32::from(ctx.down(PadButton::South.on(7))))
        .build()
        .headless()?;
    for pad in [0, 1, 7, 8] {
        game.press(PadButton::South.on(pad));
    }
    game.step(1)?;
    assert_eq!(*game.state(), [3, 1, 1]);
    Ok(())
}

#[test]
fn only_left_presses_on_the_canvas_are_clicks_and_the_wheel_adds_up() -> Result<()> {
    let mut game = AppBuilder::new(Vec::new())
        .on_click(|seen, pos| seen.push(pos))
        .on_update_with(|seen, ctx| seen.push(ctx.wheel()))
        .build()
        .headless()?;
    game.click((-1, 5));
    game.click((800, 5));
    game.click((799, 449));
    game.tap(MouseButton::Right);
    for _ in 0..2 {
        game.send(Event::Mouse(Mouse {
            pos: Vec2::ZERO,
            action: MouseAction::Scrolled(Vec2::Y),
        }));
    }
    game.step(2)?;
    assert_eq!(
        *game.state(),
        [vec2(799.0, 449.0), vec2(0.0, 2.0), Vec2::ZERO]
    );
    Ok(())
}
