//! One recording, made in a window on Linux, that must end in the same picture on every platform.
//! Its checks are of version 2, so it also shows that they stay as they are.
//!
//! To record it again, run `game.rs` as a program with `ONFRAME_RECORD`.

mod game;

use onframe::prelude::*;

#[test]
fn a_replay_of_an_integer_game_ends_in_the_recorded_picture() -> Result<()> {
    let mut played = game::app().replay("tests/core/portable/run.replay")?;
    assert!(played.state().caught > 0);
    played.assert_snapshot("portable");
    Ok(())
}
