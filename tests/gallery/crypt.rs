//! Plays `lantern` from its title to its high score, by keys, pad and touch.

use onframe::prelude::*;

use crate::lantern::menus::Screen;
use crate::lantern::{self, Lantern};

type Play = Headless<'static, Lantern>;

fn taps(game: &mut Play, buttons: &[impl Into<Button> + Copy]) -> Result<()> {
    buttons.iter().try_for_each(|&button| {
        game.tap(button);
        game.step(2)
    })
}

fn title() -> Result<Play> {
    let mut game = lantern::app()?.headless()?;
    game.step(1)?;
    Ok(game)
}

/// Leans the stick along the way to `goal` for one frame.
fn head_for(game: &mut Play, goal: Vec2) -> Result<()> {
    let crypt = &game.state().crypt;
    let next = crypt.map.path(crypt.hero.pos, goal).expect("a way")[0];
    let action = PadAction::Moved(Stick::Left, (next - crypt.hero.pos).normalize_or_zero());
    game.send(Event::Gamepad(Gamepad { id: 0, action }));
    game.step(1)
}

#[test]
fn a_pad_lights_every_brazier_goes_down_and_signs_the_high_score() -> Result<()> {
    let mut game = title()?;
    taps(&mut game, &[PadButton::South; 7])?;
    assert_eq!(game.state().screen, Screen::Playing);
    game.press(PadButton::South);
    for frame in 0..3_000 {
        let crypt = &game.state().crypt;
        if crypt.depth == 2 {
            break;
        }
        let cold = crypt.braziers.iter().find(|(_, lit)| !lit);
        let goal = cold.map_or(crypt.stairs, |&(pos, _)| pos);
        head_for(&mut game, goal)?;
        if frame == 190 {
            game.assert_snapshot("lantern");
        }
    }
    assert_eq!(game.state().crypt.depth, 2);

    // With nothing thrown, the shades of the next room are the end.
    game.release(PadButton::South);
    let room = game.state().crypt.braziers[1].0;
    for _ in 0..2_000 {
        if game.state().screen == Screen::Playing {
            head_for(&mut game, room)?;
        }
    }
    let score = game.state().crypt.score;
    game.step(70)?;
    taps(
        &mut game,
        &[PadButton::Right, PadButton::Up, PadButton::South],
    )?;
    assert_eq!(game.state().best, (score, "B".into()));
    assert!(score >= 200 && game.state().screen == Screen::Title);
    Ok(())
}

#[test]
fn keys_set_a_volume_and_rebind_the_throw() -> Result<()> {
    use Key::*;
    let mut game = title()?;
    taps(&mut game, &[Down, Enter])?;
    game.tap(Left);
    game.step(1)?;
    assert!(game.sounds().contains(&Cue::MusicVolume(0.5)));
    taps(
        &mut game,
        &[Down, Down, Down, Enter, J, Down, Down, Enter, Up],
    )?;
    taps(&mut game, &[Enter; 7])?;
    taps(&mut game, &[Space])?;
    assert!(game.state().crypt.embers.is_empty());
    taps(&mut game, &[J, Escape])?;
    assert_eq!(game.state().crypt.embers.len(), 1);
    assert_eq!(game.state().screen, Screen::Paused);
    Ok(())
}

#[test]
fn one_thumb_walks_while_the_other_throws() -> Result<()> {
    let mut game = title()?;
    for _ in 0..7 {
        game.touch(0, (160, 111));
        game.lift(0);
        game.step(2)?;
    }
    let start = game.state().crypt.hero.pos;
    game.touch(0, (60, 120));
    game.touch(0, (60, 140));
    game.step(60)?;
    assert!(game.state().crypt.hero.pos.y > start.y + 20.0);
    assert!(game.state().crypt.embers.is_empty());
    game.touch(1, (260, 120));
    game.step(1)?;
    let thrown = game.sounds().iter().any(|cue| cue.plays(&Sound::laser()));
    assert!(thrown);
    Ok(())
}
