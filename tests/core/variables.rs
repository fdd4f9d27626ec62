//! What `run()` does under each `ONFRAME_*` variable.

use std::fs;

use onframe::prelude::*;

use crate::probe::{Finished, Scratch};

const HEADLESS: &str = "ONFRAME_HEADLESS";

fn last_words(run: &Finished) -> &str {
    run.said.last().unwrap_or(&run.errors)
}

#[test]
fn a_headless_run_has_that_many_frames_and_saves_the_last() -> Result<()> {
    let here = Scratch::new("headless");
    let run = here.run("", &[(HEADLESS, "70"), ("ONFRAME_SCREENSHOT", "last.png")]);
    assert!(
        last_words(&run).starts_with("destroy after 70 ticks"),
        "{}",
        run.errors
    );
    assert_eq!(
        Image::load(here.0.join("last.png"))?.pixel((70, 99)),
        Some(Color::WHITE)
    );
    Ok(())
}

#[test]
fn a_zoom_enlarges_the_screenshot() -> Result<()> {
    let here = Scratch::new("zoom");
    let [plain, zoomed] = ["", "3"].map(|zoom| {
        let shot = ("ONFRAME_SCREENSHOT", "a.png");
        here.run("breakout", &[(HEADLESS, "2"), shot, ("ONFRAME_ZOOM", zoom)]);
        Image::load(here.0.join("a.png"))
    });
    let (plain, zoomed) = (plain?, zoomed?);
    assert_eq!(zoomed.size(), plain.size() * 3.0);
    let mut enlarged = Canvas::new(zoomed.size().x, zoomed.size().y);
    enlarged.draw(Sprite::new(&plain).scale(3), (0, 0));
    assert!(enlarged.to_image() != zoomed, "it has no more detail");
    Ok(())
}

#[test]
fn the_seed_is_zero_when_headless_unless_it_is_given() {
    let here = Scratch::new("seed");
    let [unset, zero, other] = ["", "0", "1"].map(|seed| {
        here.run("", &[(HEADLESS, "1"), ("ONFRAME_SEED", seed)])
            .said
    });
    assert_eq!(unset, zero);
    assert_ne!(unset, other);
}

#[test]
fn a_bad_variable_is_named_and_nothing_starts() {
    let here = Scratch::new("bad");
    let cases = [
        (HEADLESS, "many"),
        ("ONFRAME_SEED", "-1"),
        ("ONFRAME_ZOOM", "0"),
        ("ONFRAME_ZOOM", "NaN"),
        ("ONFRAME_ZOOM", "8x"),
        ("ONFRAME_ZOOM", "9999"),
        ("ONFRAME_SCREENSHOT", "nowhere/a.png"),
        ("ONFRAME_SCREENSHOT", "."),
        ("ONFRAME_SCREENSHOT", "a.jpg"),
        ("ONFRAME_RECORD", "nowhere/a.replay"),
        ("ONFRAME_GIF", "nowhere/a.gif"),
        ("ONFRAME_GIF", "a.mp4"),
        ("ONFRAME_REPLAY", "missing.replay"),
        ("ONFRAME_PLAYTEST", "soon"),
        ("ONFRAME_PLAYTEST", "0"),
        ("ONFRAME_PLAYTEST", "inf"),
    ];
    for (name, value) in cases {
        let run = here.run("", &[(HEADLESS, "1"), (name, value)]);
        assert!(
            run.errors.contains(name) && run.errors.contains(value),
            "{}",
            run.errors
        );
        assert_eq!((run.code, run.said.len()), (Some(1), 0));
    }
}

#[test]
fn no_variable_overwrites_a_file_of_another_kind_or_one_that_is_being_read() -> Result<()> {
    let here = Scratch::new("overwrite");
    here.run("", &[(HEADLESS, "50"), ("ONFRAME_RECORD", "run.replay")]);
    Canvas::new(2, 2).save(here.0.join("art.png"))?;
    for name in ["level.tmx", "text.png", "text.gif"] {
        fs::write(here.0.join(name), "<map/>")?;
    }
    let (record, replay) = ("ONFRAME_RECORD", "ONFRAME_REPLAY");
    let (gif, screenshot) = ("ONFRAME_GIF", "ONFRAME_SCREENSHOT");
    let cases: [(&str, &[(&str, &str)]); 8] = [
        ("", &[(record, "run.replay"), (replay, "./run.replay")]),
        ("", &[(record, "level.tmx")]),
        ("", &[("ONFRAME_RESUME", "level.tmx")]),
        ("", &[(gif, "run.replay")]),
        ("", &[(gif, "text.gif")]),
        ("", &[(screenshot, "text.png")]),
        ("", &[(screenshot, "new.png"), (record, "new.png")]),
        ("loads", &[(screenshot, "art.png")]),
    ];
    for (options, variables) in cases {
        let name = variables[0].1;
        let before = fs::read(here.0.join(name)).ok();
        let run = here.run(options, &[&[(HEADLESS, "5")], variables].concat());
        assert!(
            run.code == Some(1) && run.errors.contains(name),
            "{}",
            run.errors
        );
        assert_eq!(fs::read(here.0.join(name)).ok(), before, "{name}");
    }
    let again = [
        (HEADLESS, "5"),
        (record, "run.replay"),
        (screenshot, "art.png"),
    ];
    assert_eq!(here.run("", &again).code, Some(0));
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn a_recording_that_cannot_be_written_stops_the_run_before_its_first_frame() {
    let run = Scratch::new("full").run("", &[(HEADLESS, "1"), ("ONFRAME_RECORD", "/dev/full")]);
    assert!(
        run.errors.contains("cannot record to \"/dev/full\""),
        "{}",
        run.errors
    );
    assert!(run.code == Some(1) && last_words(&run).starts_with("destroy after 0 ticks"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_error_gives_the_way_out() {
    let run = Scratch::new("no display").run("", &[]);
    assert!(
        run.errors.contains("no display") && run.errors.contains("ONFRAME_HEADLESS=60"),
        "{}",
        run.errors
    );
    assert_eq!((run.code, run.said.len()), (Some(1), 0));
}

#[test]
fn a_replay_has_the_recorded_seed_and_reports_where_an_edit_shows() {
    let here = Scratch::new("replay");
    let recorded = here.run(
        "",
        &[
            (HEADLESS, "100"),
            ("ONFRAME_SEED", "9"),
            ("ONFRAME_RECORD", "run"),
        ],
    );
    let replay = [(HEADLESS, "1000"), ("ONFRAME_REPLAY", "run")];
    let replayed = here.run("", &replay);
    assert_eq!((replayed.said, replayed.code), (recorded.said, Some(0)));

    let edited = here.run("edited", &replay);
    assert!(
        edited
            .errors
            .contains("at frame 60, and last matched it at frame 30"),
        "{}",
        edited.errors
    );
    assert_eq!(edited.code, Some(1));
}

#[test]
fn resume_goes_on_from_the_last_run_even_after_an_edit() {
    let here = Scratch::new("resume");
    let resume = [(HEADLESS, "50"), ("ONFRAME_RESUME", "run")];
    assert!(last_words(&here.run("", &resume)).starts_with("destroy after 50 ticks"));

    let edited = here.run("edited", &resume);
    assert!(last_words(&edited).starts_with("destroy after 100 ticks"));
    assert!(
        edited.errors.contains("changed the game by frame 50"),
        "{}",
        edited.errors
    );

    let again = here.run("edited", &resume);
    assert!(last_words(&again).starts_with("destroy after 150 ticks"));
    assert_eq!((again.errors.as_str(), again.code), ("", Some(0)));
}

#[test]
fn a_resume_that_fails_leaves_its_file_whole() -> Result<()> {
    let here = Scratch::new("failed resume");
    let resume = [(HEADLESS, "50"), ("ONFRAME_RESUME", "run")];
    here.run("", &resume);
    let before = fs::read(here.0.join("run"))?;
    assert_eq!(here.run("fails", &resume).code, Some(1));
    assert_eq!(fs::read(here.0.join("run"))?, before);
    Ok(())
}

#[test]
#[cfg(unix)]
fn under_cargo_a_failure_leaves_a_private_replay_and_the_command_that_repeats_it() -> Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let here = Scratch::new("crash");
    assert!(
        !here
            .run("fails", &[(HEADLESS, "99")])
            .errors
            .contains("ONFRAME_REPLAY")
    );
    for options in ["fails", "panics"] {
        let run = here.run(
            options,
            &[
                (HEADLESS, "99"),
                ("ONFRAME_SEED", "5"),
                ("CARGO_MANIFEST_DIR", "."),
            ],
        );
        let command = run
            .errors
            .lines()
            .find(|line| line.contains("ONFRAME_REPLAY="))
            .expect(&run.errors);
        let file = std::env::current_exe()?.with_extension("crash.replay");
        assert_eq!(fs::metadata(file)?.permissions().mode() & 0o777, 0o600);

        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", command])
            .env("PROBE_OPTIONS", options)
            .env(HEADLESS, "99");
        let again = Finished::from(shell.output()?);
        assert!(again.errors.contains("at tick 40"), "{}", again.errors);
        assert_eq!((again.said, again.code), (run.said, run.code));
    }
    Ok(())
}

#[test]
fn a_crash_that_does_not_come_again_is_a_fix_only_in_a_new_build_of_the_same_run() -> Result<()> {
    let here = Scratch::new("crash checks");
    let replay = |options| here.run(options, &[(HEADLESS, "99"), ("ONFRAME_REPLAY", "run")]);
    let crash = |options| here.run(options, &[(HEADLESS, "99"), ("ONFRAME_RECORD", "run")]);
    let as_of_another_build = || {
        let text = fs::read_to_string(here.0.join("run"))?;
        fs::write(here.0.join("run"), text.rsplit_once(' ').unwrap().0)
    };
    let assert_says = |run: Finished, code, words| {
        assert!(run.errors.contains(words), "{}", run.errors);
        assert_eq!(run.code, Some(code));
    };
    crash("fails");
    assert_says(
        replay(""),
        1,
        "at frame 41, and last matched it at frame 40",
    );
    as_of_another_build()?;
    assert_says(replay(""), 0, "frame 41 no longer fails");

    crash("panics unordered");
    as_of_another_build()?;
    assert_says(replay("unordered"), 1, "this run differs");
    Ok(())
}

#[test]
fn a_file_of_version_1_plays_and_resumes_with_one_notice_in_place_of_its_checks() -> Result<()> {
    let here = Scratch::new("version 1");
    let header = "onframe replay 1\nseed 0\nsize 200 100\ntick_rate 60\n";
    let frames = "frame 16666667ns\ncheck 0123456789abcdef\n".repeat(3);
    fs::write(here.0.join("run"), [header, &frames].concat())?;
    for (variable, ticks, notices) in [("REPLAY", 3, 1), ("RESUME", 13, 1), ("REPLAY", 10, 0)] {
        let run = here.run(
            "",
            &[(HEADLESS, "10"), (&format!("ONFRAME_{variable}"), "run")],
        );
        assert!(last_words(&run).starts_with(&format!("destroy after {ticks} ticks")));
        assert_eq!(run.errors.matches("version 1").count(), notices);
        assert_eq!((run.errors.lines().count(), run.code), (notices, Some(0)));
    }
    Ok(())
}

#[test]
#[cfg(feature = "gif")]
fn a_gif_of_a_replay_needs_no_window_and_lasts_as_long_as_the_game() -> Result<()> {
    let here = Scratch::new("gif");
    here.run("edited", &[(HEADLESS, "120"), ("ONFRAME_RECORD", "run")]);
    let run = here.run(
        "edited",
        &[("ONFRAME_REPLAY", "run"), ("ONFRAME_GIF", "run.gif")],
    );
    assert_eq!(run.code, Some(0), "{}", run.errors);

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(fs::File::open(here.0.join("run.gif"))?)?;
    let frames: Vec<_> = frames.into_iter().collect::<Result<_, _>>()?;
    assert!(frames.iter().all(|frame| frame.delay == 2));
    assert_eq!(frames.len(), 100);
    let red = |frame: &gif::Frame| frame.buffer == [255, 0, 0, 255].repeat(200 * 100);
    // Tick 41 is drawn from 40/60 s, which is nearest to slot 33; tick 40 got there first.
    assert_eq!(frames.iter().position(red), Some(34));
    Ok(())
}

#[test]
fn resume_leaves_out_the_press_that_ended_the_run_even_frames_before_its_update() -> Result<()> {
    let here = Scratch::new("resume after quit");
    let header = "onframe replay 1\nseed 0\nsize 200 100\ntick_rate 60\n";
    let frames = "frame 16666667ns\n.\nkey F9 down\nframe 1000000ns\nframe 16666667ns\nend\n";
    fs::write(here.0.join("run"), [header, frames].concat())?;
    let run = here.run("", &[(HEADLESS, "10"), ("ONFRAME_RESUME", "run")]);
    assert!(
        last_words(&run).starts_with("destroy after 12 ticks"),
        "{}",
        run.errors
    );
    Ok(())
}
