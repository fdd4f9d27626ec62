//! Plays the `snake` example.

#[allow(dead_code)]
#[path = "../../examples/snake.rs"]
mod example;

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};

use example::{GRID, Screen, Snake};
use onframe::prelude::*;

const WAYS: [(Key, IVec2); 4] = [
    (Key::Up, IVec2::NEG_Y),
    (Key::Down, IVec2::Y),
    (Key::Left, IVec2::NEG_X),
    (Key::Right, IVec2::X),
];

/// The steps to each cell that can be reached by going `way` first, before the body has moved.
fn steps_by(snake: &Snake, way: IVec2) -> HashMap<IVec2, usize> {
    let mut steps = HashMap::new();
    let mut frontier = VecDeque::from([(snake.body[0] + way, 1)]);
    while let Some((cell, count)) = frontier.pop_front() {
        let taken = snake.body.iter().rev().skip(2).any(|&part| part == cell);
        if !taken && Rect::new((0, 0), GRID).contains(cell) && !steps.contains_key(&cell) {
            steps.insert(cell, count);
            frontier.extend(WAYS.map(|(_, way)| (cell + way, count + 1)));
        }
    }
    steps
}

/// The key that leaves the most room, and among those is nearest the apple.
fn towards_apple(snake: &Snake) -> Key {
    let best = WAYS.into_iter().min_by_key(|&(_, way)| {
        let steps = steps_by(snake, way);
        (Reverse(steps.len()), steps.get(&snake.apple).copied())
    });
    best.unwrap().0
}

/// Runs until the snake has moved a cell or the game is over, and returns what was heard.
fn one_move(game: &mut Headless<Snake>) -> Result<Vec<Cue>> {
    let (head, mut heard) = (game.state().body[0], Vec::new());
    while game.state().body[0] == head && game.state().screen == Screen::Playing {
        game.step(1)?;
        heard.extend_from_slice(game.sounds());
    }
    Ok(heard)
}

#[test]
fn eating_every_apple_wins_with_sound_and_sets_the_high_score() -> Result<()> {
    let mut game = example::app().headless()?;
    assert_eq!((game.state().screen, game.state().best), (Screen::Title, 0));
    game.tap(Key::Space);
    game.step(1)?;
    assert!(matches!(game.sounds(), [Cue::Music(_)]));

    let mut heard = Vec::new();
    for _ in 0..2000 {
        game.tap(towards_apple(game.state()));
        heard.extend(one_move(&mut game)?);
    }
    let Snake { screen, score, .. } = *game.state();
    assert_eq!(screen, Screen::Won);
    let times = |sound: Sound| heard.iter().filter(|cue| cue.plays(&sound)).count();
    assert_eq!((times(Sound::coin()), times(Sound::power_up())), (30, 1));

    game.tap(PadButton::South);
    game.step(200)?;
    assert_eq!(game.state().screen, Screen::Lost);
    assert!(game.state().score < score && game.state().best == score);
    Ok(())
}

#[test]
fn two_quick_turns_both_count_and_the_snake_never_reverses() -> Result<()> {
    let mut game = example::app().headless()?;
    game.tap(Key::Space);
    game.step(1)?;
    for key in [Key::Left, Key::W, Key::Left] {
        game.tap(key);
    }
    one_move(&mut game)?;
    one_move(&mut game)?;
    assert_eq!(game.state().body[0], ivec2(5, 6));
    Ok(())
}
