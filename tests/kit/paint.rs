//! Plays the `paint` example.

#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/paint.rs"]
mod example;

use onframe::prelude::*;

#[test]
fn two_taps_paint_two_dots_and_no_line_between_them() -> Result<()> {
    let mut game = example::app().headless()?;
    for x in [100, 300] {
        game.touch(0, (x, 200));
        game.lift(0);
    }
    game.step(1)?;
    let paper = game.canvas().pixel((700, 50));
    let painted = [100, 200, 300].map(|x| game.canvas().pixel((x, 200)) != paper);
    assert_eq!(painted, [true, false, true]);
    Ok(())
}
