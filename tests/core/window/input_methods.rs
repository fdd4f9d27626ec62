//! Real input methods on X11.

use std::process::Stdio;

use onframe::ivec2;

use super::desktop::{Desktop, System};
use super::process::{Owned, eventually};
use super::{pressed, texts};

/// Starts the input method that `XMODIFIERS` calls `name`.
fn start(desktop: &Desktop, name: &str, program: &str, arguments: &[&str]) -> Owned {
    let mut command = desktop.command(program);
    command
        .args(arguments)
        .env("XMODIFIERS", format!("@im={name}"));
    for variable in ["HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"] {
        command.env(variable, &desktop.here.0);
    }
    // One that was killed leaves its name here.
    desktop.run("xprop -root -remove XIM_SERVERS");
    let method = Owned::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()));
    eventually("the input method", || {
        desktop
            .run("xprop -root XIM_SERVERS")
            .contains(name)
            .then_some(())
    });
    method
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool, xprop and fcitx with pinyin"]
fn only_x11_fcitx_keeps_the_keys_that_it_takes_and_is_on_only_for_text() {
    let desktop = Desktop::of(System::X11);
    let methods = "[Profile]\nIMName=pinyin\nEnabledIMList=fcitx-keyboard-us:True,pinyin:True\n";
    desktop.write("fcitx/profile", methods);
    let _fcitx = start(
        &desktop,
        "fcitx",
        "fcitx",
        &["-D", "--disable", "fcitx-dbus,fcitx-xkb"],
    );
    let window = desktop.open("", &[("XMODIFIERS", "@im=fcitx")]);

    let said = window.input("key a b c");
    assert_eq!(
        (pressed(&said).concat(), texts(&said).concat()),
        ("ABC".into(), "abc".into())
    );
    window.input("key ctrl+space");
    let said = window.input("key b e i j i n g g BackSpace space");
    assert_eq!((pressed(&said), texts(&said)), (vec![], vec!["北", "京"]));
    assert_eq!(window.input("key n i Escape"), [""; 0]);

    window.tap("F4");
    assert_eq!(pressed(&window.input("key w a s d")), ["W", "A", "S", "D"]);
    window.tap("F5");
    assert_eq!(texts(&window.input("key n i h a o space")).concat(), "你好");
    window.send("keydown Up");
    assert_eq!(window.until("Up Repeated"), ["Up Pressed"]);

    // The field is 70 pixels down the canvas, which is now shown three times as large.
    window.send("keyup Up");
    window.resize(ivec2(600, 300));
    window.until("resize [600, 300]");
    window.tap("F7");
    window.send("key n i");
    let top_of = |name: &str| {
        let line = desktop.run(&format!("xwininfo -root -tree | grep '\"{name}\":'"));
        line.rsplit('+').next()?.parse::<i32>().ok()
    };
    eventually("the candidates below the field", || {
        let below = top_of("Fcitx Input Window")? - top_of("probe")?;
        (210..290).contains(&below).then_some(())
    });
    window.send("key space Return");
    window.until("entered 你");
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool, xprop and uim-xim"]
fn only_x11_typing_goes_on_when_the_input_method_ends_and_when_it_is_back() {
    let desktop = Desktop::of(System::X11);
    let uim = || start(&desktop, "uim", "uim-xim", &[]);
    let first = uim();
    let window = desktop.open("", &[("XMODIFIERS", "@im=uim")]);
    assert_eq!(texts(&window.input("key a")), ["a"]);
    drop(first);
    assert_eq!(texts(&window.input("key b")), ["b"]);
    let second = uim();
    window.tap("F4");
    window.tap("F5");
    assert_eq!(texts(&window.input("key c")), ["c"]);
    drop(second);
    window.send("key F9");
    window.assert_ends(0, "");
}
