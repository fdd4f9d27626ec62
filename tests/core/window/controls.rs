//! The locked mouse and the clipboard.

use onframe::prelude::*;

use super::desktop::{Desktop, System};
use super::process::eventually;
use super::texts;

fn total_delta(said: &[String]) -> Vec2 {
    let delta = |line: &String| {
        let pair = line.strip_prefix("MouseDelta(Vec2(")?.strip_suffix("))")?;
        let (x, y) = pair.split_once(", ")?;
        Some(vec2(x.parse().ok()?, y.parse().ok()?))
    };
    said.iter().filter_map(delta).sum()
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_locked_mouse_moves_without_end_and_comes_back_where_it_was() {
    let desktop = Desktop::new();
    let window = desktop.open("double", &[]);
    window.input("mousemove --window WINDOW 20 40 sleep 0.1 key F2 sleep 0.3");
    // Inside an X server, sway measures every move from the place of the lock.
    let count = if desktop.system == System::Sway {
        1
    } else {
        15
    };
    let moves = "mousemove_relative -- 60 -20 sleep 0.1 ".repeat(count);
    let said = window.input(&format!("{moves} click 1"));
    assert_eq!(
        total_delta(&said),
        vec2(30.0, -10.0) * count as f32,
        "{said:?}"
    );
    assert!(said.contains(&"Pressed(Left) [10, 20]".into()), "{said:?}");
    if desktop.system != System::Sway {
        let said = window.input("key F3 sleep 0.3 mousemove_relative 2 2 sleep 0.1 click 1");
        assert!(said.contains(&"Pressed(Left) [11, 21]".into()), "{said:?}");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn only_x11_the_user_has_a_locked_mouse_back_while_another_window_has_the_keyboard() {
    let desktop = Desktop::of(System::X11);
    let window = desktop.open("", &[]);
    window.input("key F2 sleep 0.1");
    let other = desktop.open("", &[]);
    let said = other.input("mousemove --window WINDOW 7 9 click 1");
    assert_eq!(said[0], "Pressed(Left) [7, 9]");
    other.close();
    window.until("Focus(true)");
    let said = window.input("sleep 0.2 mousemove_relative 300 0 sleep 0.1");
    assert_eq!(total_delta(&said), vec2(300.0, 0.0));
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xsel"]
fn a_paste_is_typed_in_its_place_and_only_while_the_program_takes_text() {
    let desktop = Desktop::new();
    let window = desktop.open("game", &[]);
    // xsel sends text of this length in parts.
    let long = "北京é".repeat(1_000);
    for (copied, typed) in [("one\ntwo\n", "one two"), (&long, &long)] {
        let _owner = desktop.copy(copied);
        assert_eq!(texts(&window.input("key F4 sleep 0.2 key ctrl+v")), [""; 0]);
        let said = window.input("key F5 sleep 1 key a ctrl+v b");
        assert_eq!(texts(&said).concat(), format!("a{typed}b"));
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xsel"]
fn what_is_cut_from_a_text_field_can_be_pasted_there_and_in_other_programs() {
    let desktop = Desktop::new();
    let window = desktop.open("game", &[]);
    window.send("key F7 sleep 0.3 key h i ctrl+a sleep 0.3 key ctrl+x");
    eventually("the cut", || (desktop.clipboard() == "hi").then_some(()));
    window.send("key o ctrl+v ctrl+v Return");
    window.until("entered ohihi");
}
