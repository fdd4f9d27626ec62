//! Replay files as users bring them: by hand, cut off, from another program, or not replays at all.

use std::fs;

use onframe::prelude::*;

use crate::probe::Scratch;

/// Version 1 of the format. It must play the same in every later release.
const FILE: &str = "onframe replay 1
seed 42
size 80 45
tick_rate 60
key Right down shift
frame 16666667ns
.
mouse 3.5 4 down Left
text 'é'
text '%20;'
pad 1 stick Left 0.5 0
frame 50000000ns
key Right up
.
";

#[derive(Debug, Default, PartialEq)]
struct Seen {
    x: f32,
    frames: u32,
    typed: String,
    clicked: Vec2,
    roll: i32,
}

fn app() -> AppBuilder<'static, Seen> {
    AppBuilder::new(Seen::default())
        .size(80, 45)
        .on_update_with(|s, ctx| s.x += ctx.direction().x)
        .on_render(|s, _| s.frames += 1)
        .on_text(|s, ch| s.typed.push(ch))
        .on_click_with(|s, pos, ctx| (s.clicked, s.roll) = (pos, ctx.random(0..100) as i32))
}

fn play(here: &Scratch, file: impl AsRef<[u8]>) -> Result<Seen> {
    fs::write(here.0.join("run"), file)?;
    let mut game = app().build().headless()?;
    game.replay(here.0.join("run"))?;
    game.finish()
}

#[test]
fn a_file_plays_the_same_however_an_editor_saved_it() -> Result<()> {
    let here = Scratch::new("editors");
    // Five updates with the key held, then three with the stick half over.
    // The first number of seed 42 is 0xa15c02b7, which is 63% of its range.
    let expected = Seen {
        x: 6.5,
        frames: 4,
        typed: "é ".into(),
        clicked: vec2(3.5, 4.0),
        roll: 63,
    };
    let versions = [
        FILE.to_owned(),
        FILE.replace('\n', "\r\n"),
        FILE.replace('\n', "\r"),
        FILE.replace('\n', " \n\n"),
        FILE.trim_end().to_owned(),
        format!("\u{feff}{FILE}"),
    ];
    for version in versions {
        assert_eq!(play(&here, &version)?, expected, "{version:?}");
    }
    Ok(())
}

#[test]
fn a_file_cut_off_anywhere_plays_up_to_its_last_whole_frame() -> Result<()> {
    let here = Scratch::new("cut");
    let frame_ends = ["16666667ns", "ns\n.", "50000000ns", "up\n."]
        .map(|end| FILE.find(end).unwrap() + end.len());
    for length in FILE.find("key").unwrap()..FILE.len() {
        let whole = frame_ends.iter().filter(|&&end| end <= length).count();
        assert_eq!(
            play(&here, &FILE.as_bytes()[..length])?.frames,
            whole as u32,
            "at {length}"
        );
    }
    Ok(())
}

#[test]
fn a_wrong_file_is_an_error_with_its_line_and_cause() {
    let here = Scratch::new("wrong");
    let cases = [
        (String::new(), "line 1: this is not a replay"),
        ("\u{89}PNG\r\n".into(), "line 1: this is not a replay"),
        (
            FILE.replace("replay 1", "replay 3"),
            "line 1: the replay is of version 3",
        ),
        (
            FILE.replace("80 45", "90 45"),
            "line 3: it was recorded with `size 90 45`, and this program has `size 80 45`",
        ),
        (
            FILE.replace("rate 60", "rate 30"),
            "line 4: it was recorded with `tick_rate 30`",
        ),
        (
            FILE.replace("Right up", "Rihgt up"),
            "line 13: expected a key, found \"Rihgt\"",
        ),
        (
            FILE.replace("frame 16666667ns", "."),
            "line 6: the first frame must give its time",
        ),
        (
            FILE.replace("'é'", "'ab'"),
            "line 9: expected one character",
        ),
    ];
    for (file, cause) in cases {
        let error = format!("{:#}", play(&here, file).unwrap_err());
        assert!(error.contains(cause) && error.contains("run\""), "{error}");
    }
}

#[test]
fn a_program_that_rolls_dice_in_init_is_pointed_to_the_call_that_can_replay_it() -> Result<()> {
    let here = Scratch::new("init");
    let path = here.0.join("run");
    fs::write(&path, &FILE[..FILE.find("mouse").unwrap()])?;
    let app = || {
        app()
            .on_init_with(|s, ctx| s.roll = ctx.random(0..100) as i32)
            .build()
    };
    let error = app().headless()?.replay(&path).unwrap_err().to_string();
    assert!(error.contains("app.replay(path)"), "{error}");
    assert_eq!(app().replay(&path)?.state().roll, 63);
    Ok(())
}

#[test]
fn a_missing_file_is_named_and_no_variable_is() {
    let error = format!("{:#}", app().build().replay("missing").err().unwrap());
    assert!(error.starts_with("cannot replay \"missing\""), "{error}");
}
