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
    window.input("mousemove --window WINDOW 20 40");
    window.tap("F2");
    window.settle();
    // Inside an X server, sway measures every move from the place of the lock.
    let count = if desktop.system == System::Sway {
        1
    } else {
        15
    };
    let mut said = Vec::new();
    for _ in 0..count {
        window.send("mousemove_relative -- 60 -20");
        said.extend(window.settle());
    }
    said.extend(window.input("click 1"));
    assert_eq!(
        total_delta(&said),
        vec2(30.0, -10.0) * count as f32,
        "{said:?}"
    );
    assert!(said.contains(&"Pressed(Left) [10, 20]".into()), "{said:?}");
    if desktop.system != System::Sway {
        window.tap("F3");
        window.settle();
        window.send("mousemove_relative 2 2");
        window.settle();
        let said = window.input("click 1");
        assert!(said.contains(&"Pressed(Left) [11, 21]".into()), "{said:?}");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn only_x11_the_user_has_a_locked_mouse_back_while_another_window_has_the_keyboard() {
    let desktop = Desktop::of(System::X11);
    let window = desktop.open("", &[]);
    window.input("mousemove --window WINDOW 20 40");
    let mouse = || desktop.run("xdotool getmouselocation | cut -d ' ' -f 1,2");
    let home = mouse();
    window.tap("F2");
    window.settle();
    assert_ne!(mouse(), home);
    let other = desktop.open("", &[]);
    eventually("the mouse to come home", || (mouse() == home).then_some(()));
    let said = other.input("mousemove --window WINDOW 7 9 click 1");
    assert_eq!(said[0], "Pressed(Left) [7, 9]");
    other.close();
    window.until("Focus(true)");
    window.settle();
    let said = window.input("mousemove_relative 300 0");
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
        window.tap("F4");
        assert_eq!(texts(&window.input("key ctrl+v")), [""; 0]);
        window.tap("F5");
        let said = window.input("key a ctrl+v b");
        assert_eq!(texts(&said).concat(), format!("a{typed}b"));
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xsel"]
fn what_is_cut_from_a_text_field_can_be_pasted_there_and_in_other_programs() {
    let desktop = Desktop::new();
    let window = desktop.open("game", &[]);
    window.tap("F7");
    window.send("key h i ctrl+a ctrl+x");
    eventually("the cut", || (desktop.clipboard() == "hi").then_some(()));
    window.send("key o ctrl+v ctrl+v Return");
    window.until("entered ohihi");
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and setxkbmap"]
fn only_x11_the_shortcuts_of_a_field_go_by_letter_even_within_one_frame() {
    let desktop = Desktop::of(System::X11);
    // The codes of A, X and V, of a key that is no shortcut, and what the key of code 33 types.
    let layouts = [
        ("us", [38, 53, 55, 24], 'p'),
        ("us(dvorak)", [38, 56, 60, 55], 'l'),
        ("fr", [24, 53, 55, 38], 'p'),
        ("ru", [38, 53, 55, 24], 'з'),
    ];
    for (layout, [a, x, v, other], letter) in layouts {
        desktop.set_layout(layout);
        let window = desktop.open("game", &[]);
        window.tap("F7");
        window.process.signal("STOP");
        window.send(&format!(
            "key 33 keydown 37 key {a} {x} {v} {other} {v} keyup 37 key space Return"
        ));
        window.process.signal("CONT");
        window.until(&format!("entered {letter}{letter} "));
    }
}
