use super::*;

#[path = "../../examples/platformer.rs"]
#[expect(dead_code, reason = "its `main`")]
mod example;

#[test]
fn running_right_and_jumping_at_each_obstacle_wins() -> Result<()> {
    let mut game = example::app()?.headless()?;
    game.press(Key::Right);
    for (take_off, ticks) in [
        (200, 44),
        (355, 44),
        (495, 40),
        (618, 42),
        (760, 44),
        (845, 36),
    ] {
        for tick in 0.. {
            if game.state().body.pos.x >= take_off as f32 {
                break;
            }
            assert!(
                tick < 120,
                "stuck or fell before {take_off}: {:?}",
                game.state().body
            );
            game.step(1)?;
        }
        game.press(PadButton::South);
        game.step(ticks)?;
        game.release(PadButton::South);
        game.step(2)?;
    }
    assert!(!game.state().won);
    game.press(Key::Space);
    game.step(90)?;
    assert!(game.state().won && game.state().score >= 3);
    Ok(())
}

#[test]
fn falling_in_the_water_leads_back_to_the_start() -> Result<()> {
    let mut game = example::app()?.headless()?;
    game.press(Key::Right);
    game.step(100)?;
    assert!(game.state().body.pos.x > 180.0);
    game.step(40)?;
    assert!(game.state().body.pos.x < 60.0);
    Ok(())
}

#[test]
fn a_finger_in_the_upper_right_runs_and_jumps() -> Result<()> {
    let mut game = example::app()?.headless()?;
    let start = game.state().body.pos;
    game.move_mouse((300, 20));
    game.press(MouseButton::Left);
    game.step(20)?;
    let moved = game.state().body.pos - start;
    assert!(moved.x > 20.0 && moved.y < -40.0, "{moved}");
    Ok(())
}

#[test]
fn the_playtest_wins_the_level_with_no_hints() -> Result<()> {
    let report = Playtest::new(example::app)
        .reach("flag", |fox| fox.won)
        .run()?;
    assert!(example::app()?.replay(report.replay("flag"))?.state().won);
    Ok(())
}
