//! The probe in a real window, with real input. Each check here serves X11, Windows and Wayland.

mod controls;
mod desktop;
mod input_methods;
#[cfg(target_os = "linux")]
mod live;
mod particular;
mod pictures;
mod process;

use onframe::prelude::*;

use self::desktop::{Desktop, System, Window};
use self::process::eventually;
use crate::breakout::{Breakout, Screen};
use crate::probe::Scratch;

fn texts(said: &[String]) -> Vec<&str> {
    said.iter()
        .filter_map(|line| line.strip_prefix("Text('")?.strip_suffix("')"))
        .collect()
}

fn pressed(said: &[String]) -> Vec<&str> {
    said.iter()
        .filter_map(|line| line.strip_suffix(" Pressed"))
        .collect()
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_hundred_instant_taps_and_clicks_all_arrive_in_order() {
    let desktop = Desktop::new();
    let window = desktop.open("", &[]);
    window.input("mousemove --window WINDOW 30 40");
    let said = window.input(&"key --delay 0 a click --delay 0 1 ".repeat(100));
    let once = [
        "A Pressed",
        "Text('a')",
        "A Released",
        "Pressed(Left) [30, 40]",
        "Released(Left) [30, 40]",
    ];
    assert_eq!(said, once.repeat(100));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_wheel_notch_is_one_and_text_has_no_control_characters() {
    let desktop = Desktop::new();
    let window = desktop.open("", &[]);
    let said = window.input("mousemove --window WINDOW 5 5 click 4 click 4 click 5");
    assert_eq!(said, ["wheel [0, 1]", "wheel [0, 1]", "wheel [0, -1]"]);
    let said = window.input("key h Return Tab BackSpace Escape Delete ctrl+c ctrl+1 shift+i space");
    assert_eq!(texts(&said), ["h", "I", " "]);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and setxkbmap"]
fn wasd_are_positions_and_text_follows_the_layout() {
    let desktop = Desktop::new();
    // Old Hungarian is beyond U+FFFF, where Windows sends each character in two halves.
    let layouts = [
        ("us", "wasd"),
        ("fr", "zqsd"),
        ("ru", "цфыв"),
        ("hu(oldhun)", "𐳰𐳀𐳤𐳇"),
    ];
    for (layout, typed) in layouts {
        desktop.set_layout(layout);
        let window = desktop.open("", &[]);
        let said = window.input("key 25 38 39 40");
        assert_eq!(texts(&said).concat(), typed);
        // Wine makes up scan codes for a layout with no Latin letters.
        if desktop.system != System::Wine || typed.is_ascii() {
            assert_eq!(pressed(&said), ["W", "A", "S", "D"]);
        }
        if layout == "fr" {
            let said = window.input("key 34 26 keydown 108 key 26 keyup 108");
            assert_eq!(texts(&said), ["ê", "€"], "a dead key, then AltGr");
            // Wine's own X11 input method keeps these presses from every Windows program.
            if desktop.system != System::Wine {
                assert_eq!(pressed(&said), ["LeftBracket", "E", "RightAlt", "E"]);
            }
        }
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_held_key_repeats_and_losing_focus_releases_it() {
    let desktop = Desktop::new();
    let window = desktop.open("", &[]);
    desktop.run("xdotool keydown Up");
    assert_eq!(window.until("Up Repeated"), ["Up Pressed"]);
    let _other = desktop.open("", &[]);
    assert_eq!(window.until("Focus(false)").last().unwrap(), "Up Released");
}

/// Clicks some window pixels, and compares the positions with the colours that are shown there.
fn check_clicks(window: &Window, size: IVec2, picture: Rect, tolerance: f32) {
    // Sway's screenshots would have the cursor in them.
    window.input("key Page_Up");
    let inside = picture.max() - 2.0;
    let screenshot = eventually("the picture to fill its place", || {
        let shot = window.screenshot();
        let shows = |pos: Vec2| shot.pixel(pos).is_some_and(|color| color.b == 255);
        let fits = shows(picture.pos)
            && shows(inside)
            && !shows(picture.pos - Vec2::X)
            && !shows(picture.pos - Vec2::Y)
            && !shows(picture.max());
        (shot.size() == size.as_vec2() && fits).then_some(shot)
    });
    for part in [
        vec2(0.0, 0.0),
        vec2(0.37, 0.61),
        vec2(0.5, 0.5),
        vec2(0.999, 0.97),
    ] {
        let pixel = (picture.pos + picture.size * part).floor();
        let said = window.input(&format!(
            "mousemove --window WINDOW {} {} click 1",
            pixel.x, pixel.y
        ));
        let click = said.iter().find_map(|line| {
            line.strip_prefix("Pressed(Left) [")?
                .strip_suffix(']')?
                .split_once(", ")
        });
        let click = click
            .map(|(x, y)| vec2(x.parse().unwrap(), y.parse().unwrap()))
            .unwrap();
        let Color { r, g, .. } = screenshot.pixel(pixel).unwrap();
        assert!(
            click.abs_diff_eq((r, g).into_vec2(), tolerance),
            "{click} at {pixel} shows {r}, {g}"
        );
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn a_click_lands_on_the_pixel_that_is_shown_after_any_resize() {
    let desktop = Desktop::new();
    let cases = [
        (
            "pixel_art",
            ivec2(650, 450),
            Rect::new((25, 75), (600, 300)),
            0.0,
        ),
        (
            "pixel_art",
            ivec2(150, 135),
            Rect::new((0, 30), (150, 75)),
            0.0,
        ),
        (
            "double",
            ivec2(700, 250),
            Rect::new((100, 0), (500, 250)),
            1.0,
        ),
        (
            "follow double",
            ivec2(500, 300),
            Rect::new((0, 0), (500, 300)),
            0.0,
        ),
    ];
    for (options, size, picture, tolerance) in cases {
        let window = desktop.open(options, &[]);
        window.resize(size);
        check_clicks(&window, size, picture, tolerance);
        if picture.pos.x == 25.0 {
            assert_eq!(
                window.input("mousemove --window WINDOW 1 441 click 1")[0],
                "Pressed(Left) [-8, 122]"
            );
        }
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn fullscreen_works_even_for_a_window_of_fixed_size() {
    let desktop = Desktop::new();
    for options in ["", "fixed"] {
        let window = desktop.open(options, &[]);
        desktop.run("xdotool key F11");
        window.until("resize [1280, 800]");
        let picture = Rect::new((0, 80), (1280, 640));
        check_clicks(&window, ivec2(1280, 800), picture, 1.0);
        desktop.run("xdotool key Home");
        window.until("resize [200, 100]");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and wmctrl"]
fn destroy_runs_exactly_once_however_the_program_ends() {
    let desktop = Desktop::new();
    let window = desktop.open("", &[]);
    window.close();
    window.assert_ends(0, "");
    for (key, code, error) in [
        ("F9", 0, ""),
        ("F10", 1, "on_press failed: asked to fail"),
        ("F12", 101, "asked to panic"),
    ] {
        let window = desktop.open("", &[]);
        window.send(&format!("key {key}"));
        window.assert_ends(code, error);
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn any_title_works() {
    assert_eq!(Desktop::new().open("odd_title", &[]).title(), "a b 你好");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn every_button_arrives_and_a_drag_goes_on_outside_the_window() {
    let desktop = Desktop::new();
    let window = desktop.open("", &[]);
    let said = window.input("mousemove --window WINDOW 5 5 click 2 click 3");
    let click = |button| ["Pressed", "Released"].map(|edge| format!("{edge}({button}) [5, 5]"));
    assert_eq!(said, ["Middle", "Right"].map(click).concat());
    // Sway takes no more than those and the upright wheel from an X server.
    if desktop.system != System::Sway {
        let said = window.input("click 8 click 9");
        assert_eq!(said, ["Back", "Forward"].map(click).concat());
        assert_eq!(window.input("click 7"), ["wheel [1, 0]"]);
    }
    let said = window.input("mousedown 1 sleep 0.2 mousemove --window WINDOW 260 130 mouseup 1");
    assert_eq!(said, ["Pressed(Left) [5, 5]", "Released(Left) [260, 130]"]);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn left_and_right_keys_differ_and_the_number_pad_is_its_own() {
    let desktop = Desktop::new();
    let said = desktop
        .open("", &[])
        .input("key 50 62 37 105 64 108 36 104 111 80 61 106 49 94 107 127 77");
    let expected = "LeftShift RightShift LeftCtrl RightCtrl LeftAlt RightAlt Enter NumpadEnter \
        Up Numpad8 Slash NumpadSlash Backquote IntlBackslash PrintScreen Pause NumLock";
    assert_eq!(pressed(&said).join(" "), expected);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn the_overlay_shows_in_the_window_and_not_in_a_screenshot() -> Result<()> {
    let (desktop, here) = (Desktop::new(), Scratch::new("overlay"));
    let path = here.0.join("last.png");
    let window = desktop.open(
        "double",
        &[
            ("CARGO_MANIFEST_DIR", "."),
            ("ONFRAME_SCREENSHOT", path.to_str().unwrap()),
        ],
    );
    assert_eq!(window.input("key F1"), [""; 0]);
    eventually("the overlay", || {
        (window.screenshot().pixel((388, 14))?.b < 100).then_some(())
    });
    desktop.run("xdotool key F9");
    window.wait();
    assert_eq!(
        Image::load(path)?.pixel((197, 3)),
        Some(Color::rgb(197, 3, 255))
    );
    Ok(())
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn breakout_played_in_a_window_replays_headless_to_the_same_last_frame() -> Result<()> {
    let (desktop, here) = (Desktop::new(), Scratch::new("played"));
    let [recording, last] = ["run", "last.png"].map(|name| here.0.join(name).display().to_string());
    let variables = [
        ("ONFRAME_RECORD", &*recording),
        ("ONFRAME_SCREENSHOT", &*last),
        ("CARGO_MANIFEST_DIR", "."),
    ];
    let window = desktop.open("breakout", &variables);
    // Breakout prints nothing, but its recording so far tells how far it has got.
    let until = |what, has_come: fn(&Breakout) -> bool| {
        let so_far = || crate::breakout::app().replay(&recording).ok();
        eventually(what, || so_far().filter(|game| has_come(game.state())));
    };
    until("the title", |game| game.screen == Screen::Title);
    window.send("key space");
    until("the game", |game| game.screen == Screen::Play);
    window.send("key space keydown Left sleep 0.3 key F2 keyup Left sleep 0.2 key F2");
    until("a hit", |game| game.score > 0);
    window.process.signal("STOP");
    window.resize(ivec2(500, 400));
    window.send("mousemove --window WINDOW 300 200 sleep 0.4");
    window.process.signal("CONT");
    window.send("sleep 0.3 keydown F8 sleep 0.3 keyup F8 keydown Right sleep 0.2");
    let other = desktop.open("", &[]);
    other.send("keyup Right key F9");
    other.wait();
    window.until_active();
    until("a hit that was not rewound", |game| game.score > 0);
    window.send("key Escape");
    let run = window.wait();
    assert_eq!(run.code, Some(0), "{}", run.errors);

    let mut game = crate::breakout::app().headless()?;
    game.replay(recording)?;
    assert!(game.state().score > 0 && !game.is_running());
    let mut played = Canvas::new(800, 450);
    played.draw(&Image::load(last)?, (0, 0));
    assert!(game.canvas().pixels() == played.pixels());
    Ok(())
}
