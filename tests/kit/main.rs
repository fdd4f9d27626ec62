//! Sound and saves through the public interface, and the `paint` and `snake` examples.

mod paint;
#[cfg(feature = "save")]
mod snake;

use onframe::prelude::*;

#[test]
fn every_sound_call_comes_out_as_a_cue_in_order() -> Result<()> {
    let (coin, tune) = (Sound::coin(), Sound::noise(1));
    let app = AppBuilder::new(()).on_press_with(Key::Space, |_, ctx| {
        ctx.play(&coin);
        ctx.play_music(tune.volume(0.5).fade(2));
        ctx.set_volume(0);
        ctx.stop_sound(&coin);
        ctx.stop_music(3);
    });
    let mut game = app.build().headless()?;
    game.tap(Key::Space);
    game.step(1)?;
    let expected = [
        Cue::Play(coin.volume(1).pitch(1).pan(0)),
        Cue::Music(tune.fade(2).volume(0.5)),
        Cue::Volume(0.0),
        Cue::Stop(coin.clone()),
        Cue::StopMusic { fade: 3.0 },
    ];
    assert_eq!(game.sounds(), expected);
    game.step(1)?;
    assert_eq!(game.sounds(), []);
    Ok(())
}

#[test]
fn a_rewind_stops_the_loop_and_undoes_the_volume_that_came_after() -> Result<()> {
    let hum = Sound::noise(1);
    let app = AppBuilder::new(()).rewind(2).rewind_key(Key::R);
    let app = app.on_press_with(Key::Space, |_, ctx| {
        ctx.play(hum.looping().vary(0.1));
        ctx.set_effects_volume(0.5);
    });
    let mut game = app.build().headless()?;
    game.step(10)?;
    game.tap(Key::Space);
    game.step(5)?;
    game.press(Key::R);
    game.step(10)?;
    assert_eq!(
        game.sounds(),
        [Cue::EffectsVolume(1.0), Cue::Stop(hum.clone())]
    );
    Ok(())
}

#[test]
#[cfg(feature = "save")]
fn each_headless_run_starts_with_no_saves_and_remembers_its_own() -> Result<()> {
    for _ in 0..2 {
        let app = AppBuilder::new(Vec::new()).on_update_with(|seen, ctx| {
            seen.push(ctx.load::<u64>("ticks")?);
            ctx.save("ticks", &ctx.ticks())
        });
        let mut game = app.build().headless()?;
        game.step(3)?;
        assert_eq!(game.finish()?, [None, Some(0), Some(1)]);
    }
    Ok(())
}

#[test]
#[cfg(feature = "save")]
fn points_shapes_timers_and_tiles_can_be_saved() -> Result<()> {
    let mut timer = Timer::every(0.3);
    timer.tick(0.4);
    let shapes = (Rect::new((1, 2), (3, 4)), Circle::new((5, 6), 0.1));
    let value = (vec2(0.1, -2.0), ivec2(3, 4), shapes, timer, Tile::new(7));
    let app = AppBuilder::new(None).on_init_with(|loaded, ctx| {
        ctx.save("level", &value)?;
        *loaded = ctx.load("level")?;
        Ok(())
    });
    assert_eq!(app.build().headless()?.finish()?, Some(value));
    Ok(())
}
