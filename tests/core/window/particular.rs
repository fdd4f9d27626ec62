//! What can happen on only some systems. Each test's name says which one it needs.

use std::thread;
use std::time::Duration;

use super::desktop::{Desktop, System};
use super::process::eventually;
use super::{pressed, texts};

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn only_x11_destroy_runs_once_after_a_signal_or_a_lost_display() {
    let desktop = Desktop::of(System::X11);
    for signal in ["INT", "TERM"] {
        let window = desktop.open("", &[]);
        window.process.signal(signal);
        window.assert_ends(0, "");
    }
    for loss in ["windowclose WINDOW", "windowkill WINDOW"] {
        let window = desktop.open("", &[]);
        window.send(loss);
        window.assert_ends(1, "display was lost");
    }
    let window = desktop.open("", &[]);
    desktop.server.signal("KILL");
    window.assert_ends(1, "display was lost");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn only_x11_a_second_ctrl_c_kills_a_program_that_is_stuck() {
    let desktop = Desktop::of(System::X11);
    let window = desktop.open("", &[]);
    window.send("key End");
    window.until("End Pressed");
    window.process.signal("INT");
    let status = format!("/proc/{}/status", window.process.0.id());
    eventually("the signal to arrive", || {
        let status = std::fs::read_to_string(&status).unwrap();
        status.contains("ShdPnd:\t0000000000000000").then_some(())
    });
    // Two signals that come close together count as one.
    thread::sleep(Duration::from_millis(500));
    window.process.signal("INT");
    assert_eq!(window.wait().code, None);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn only_x11_it_starts_when_the_input_method_and_the_compositor_are_not_running() {
    let desktop = Desktop::of(System::X11);
    let stale = [("XMODIFIERS", "@im=ibus"), ("WAYLAND_DISPLAY", "/dev/null")];
    assert_eq!(texts(&desktop.open("", &stale).input("key x")), ["x"]);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn only_x11_a_signal_ends_a_program_that_runs_apps_in_turn() {
    let desktop = Desktop::of(System::X11);
    let window = desktop.open("in_turn", &[]);
    let held = || {
        let count = |what| std::fs::read_dir(format!("/proc/{}/{what}", window.process.0.id()));
        ["task", "fd"].map(|what| count(what).unwrap().count())
    };
    let at_first = held();
    window.send("key F9");
    window.until("ready");
    assert_eq!(held(), at_first, "threads and files left by the first app");
    window.process.signal("TERM");
    window.assert_ends(0, "");
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and setxkbmap"]
fn only_x11_keys_keep_their_places_under_the_old_key_codes() {
    let desktop = Desktop::of(System::X11);
    let window = desktop.open("", &[]);
    window.input("key a");
    desktop.run("setxkbmap -rules base us");
    let said = window.input("key 98 104 100 102 108 113 117 25");
    assert_eq!(
        pressed(&said).join(" "),
        "Up Down Left Right NumpadEnter RightAlt Menu W"
    );
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xprop"]
fn only_x11_the_window_has_a_class_and_an_icon() {
    let desktop = Desktop::of(System::X11);
    let window = desktop.open("", &[]);
    let property = |what| desktop.run(&format!("xprop -notype -id {} {what}", window.id));
    assert!(property("WM_CLASS").starts_with("WM_CLASS = \"core-"));
    let icon = property("-len 24 32x _NET_WM_ICON");
    assert!(
        icon.starts_with("_NET_WM_ICON = 0x100, 0x100, 0xffff7f50"),
        "{icon}"
    );
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and wmctrl"]
fn only_x11_a_program_can_leave_a_fullscreen_that_the_user_entered() {
    let desktop = Desktop::of(System::X11);
    let window = desktop.open("", &[]);
    desktop.run(&format!("wmctrl -i -r {} -b add,fullscreen", window.id));
    window.until("resize [1280, 800]");
    window.send("key Home");
    window.until("resize [200, 100]");
}

#[test]
#[ignore = "needs wine; see .ci/platforms"]
fn only_wine_alt_f4_closes_the_window() {
    let desktop = Desktop::of(System::Wine);
    let window = desktop.open("", &[]);
    window.send("key alt+F4");
    window.assert_ends(0, "");
}

/// A setting of the wine prefix, for as long as the value lives.
struct Setting<'a>(&'a Desktop, String);

impl<'a> Setting<'a> {
    fn new(desktop: &'a Desktop, key: &str, name: &str, value: &str) -> Self {
        let place = format!("'HKCU\\{key}' /v {name} /f");
        desktop.run(&format!("wine reg add {place} {value} >/dev/null 2>&1"));
        Self(desktop, place)
    }
}

impl Drop for Setting<'_> {
    fn drop(&mut self) {
        let Self(desktop, place) = self;
        desktop.run(&format!("wine reg delete {place} >/dev/null 2>&1"));
    }
}

#[test]
#[ignore = "needs wine; see .ci/platforms"]
fn only_wine_dragging_the_window_causes_no_jump_in_game_time_and_no_stuck_key() {
    let desktop = Desktop::of(System::Wine);
    // Wine then draws the title bar itself, and keeps the thread during a drag as Windows does.
    let _own_frame = Setting::new(&desktop, r"Software\Wine\X11 Driver", "Decorated", "/d N");
    let window = desktop.open("stalls", &[]);
    window.send("keydown Up mousemove --window WINDOW 80 12 mousedown 1 sleep 0.2");
    window.send(
        "mousemove_relative 20 20 sleep 0.2 mousemove_relative 20 20 keyup Up sleep 1 mouseup 1",
    );
    // Counted as game time, the stall would be made up for with 15 ticks at once.
    let said = window.until("stall over");
    let ticks = said.last().and_then(|line| line.strip_prefix("ticks "));
    assert!(ticks.unwrap().parse::<u32>().unwrap() < 15, "{said:?}");
    let said = [said, window.input("")].concat();
    assert!(said.contains(&"Up Released".into()), "{said:?}");
}

#[test]
#[ignore = "needs sway; see .ci/platforms"]
fn only_sway_destroy_runs_once_after_a_lost_compositor() {
    let desktop = Desktop::of(System::Sway);
    let window = desktop.open("", &[]);
    desktop.manager.as_ref().unwrap().signal("KILL");
    window.assert_ends(1, "display was lost");
}

#[test]
#[ignore = "needs sway; see .ci/platforms"]
fn only_sway_the_cursor_hides_and_comes_back_while_the_mouse_is_still() {
    let desktop = Desktop::of(System::Sway);
    let window = desktop.open("", &[]);
    window.input("mousemove 50 30");
    for (key, shown) in [("Page_Up", false), ("Page_Down", true)] {
        window.input(&format!("key {key}"));
        eventually("the cursor to change", || {
            // The arrow is black, where the probe's blue is always full.
            let shot = window.screenshot();
            let covered = (50..60).any(|x| shot.pixel((x, 38)).unwrap().b < 128);
            (covered == shown).then_some(())
        });
    }
}
