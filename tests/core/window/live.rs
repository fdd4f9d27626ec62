//! Live coding from end to end: a crate of its own, real cargo, a real window and real saves.

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use onframe::prelude::*;

use super::desktop::{Desktop, System};
use super::process::{Owned, eventually};

struct Project {
    process: Owned,
    desktop: Desktop,
    folder: PathBuf,
    window: String,
    _turn: MutexGuard<'static, ()>,
}

impl Project {
    /// Runs `live_game.rs` under cargo, with `settings` added to its builder.
    fn run(settings: &str) -> Self {
        // They share one folder, so that onframe is built once.
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let onframe = Path::new(env!("CARGO_MANIFEST_DIR"));
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("live game é");
        let _ = fs::remove_dir_all(folder.join("src"));
        fs::create_dir_all(folder.join("src")).unwrap();
        let manifest = format!(
            "[package]\nname = 'my-game'\nedition = '2024'\n[workspace]\n[features]\nhard = []\n\
             [profile.dev]\ndebug = false\n[dependencies]\nserde = '1'\n\
             onframe = {{ path = {onframe:?} }}\n"
        );
        let source = include_str!("live_game.rs").replace("// setting", settings);
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        fs::write(folder.join("src/main.rs"), source).unwrap();
        fs::copy(onframe.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();

        let desktop = Desktop::of(System::X11);
        let cargo = |verb| {
            let mut cargo = desktop.command(env!("CARGO"));
            cargo.args([verb, "--quiet", "--features=hard,onframe/save"]);
            cargo.current_dir(&folder).env_remove("CARGO_TARGET_DIR");
            cargo.env("RUST_BACKTRACE", "0");
            cargo
        };
        assert!(cargo("build").status().unwrap().success());
        let log = File::create(folder.join("log")).unwrap();
        let process = Owned::spawn(cargo("run").stdout(log.try_clone().unwrap()).stderr(log));
        let window = eventually("a window", || {
            Some(desktop.run("xdotool getactivewindow")).filter(|id| !id.is_empty())
        });
        let project = Self {
            process,
            desktop,
            folder,
            window,
            _turn: turn,
        };
        project.until("hard", 1);
        project
    }

    fn send(&self, actions: &str) {
        let actions = actions.replace("move", &format!("move --window {}", self.window));
        self.desktop.run(&format!("xdotool {actions}"));
    }

    fn value(&self, name: &str) -> Option<u32> {
        let title = (self.desktop).run(&format!("xdotool getwindowname {}", self.window));
        let mut pairs = title.split(' ').filter_map(|pair| pair.split_once('='));
        pairs.find(|pair| pair.0 == name)?.1.parse().ok()
    }

    fn values<const N: usize>(&self, names: [&str; N]) -> [u32; N] {
        names.map(|name| self.value(name).unwrap())
    }

    fn until(&self, name: &str, value: u32) {
        let what = format!("{name}={value}; see {:?}", self.folder.join("log"));
        eventually(&what, || (self.value(name)? == value).then_some(()));
    }

    fn plays_on(&self) {
        let ticks = self.value("ticks");
        eventually("a tick", || (self.value("ticks") > ticks).then_some(()));
    }

    /// Saves the source under a new number, with each first text replaced by the second.
    fn edit(&self, number: u32, changes: &[(&str, &str)]) {
        let path = self.folder.join("src/main.rs");
        let source = fs::read_to_string(&path).unwrap();
        let (before, after) = source.split_once("EDIT: u32 = ").unwrap();
        let after = after.trim_start_matches(char::is_numeric);
        let mut source = format!("{before}EDIT: u32 = {number}{after}");
        for (old, new) in changes {
            assert!(source.contains(old), "{old}");
            source = source.replace(old, new);
        }
        fs::write(path, source).unwrap();
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.join("log")).unwrap()
    }

    fn until_said(&self, text: &str) {
        eventually(text, || self.log().contains(text).then_some(()));
    }

    fn screenshot(&self) -> Image {
        let line = format!("import -silent -window {} png24:-", self.window);
        self.desktop.picture(&line)
    }

    /// Waits for the card with a red headline to come, or to go.
    fn until_problem(&self, shown: bool) {
        eventually("the card of a problem", || {
            let shot = self.screenshot();
            let red = (200..390).filter_map(|x| shot.pixel((x, 8)));
            let is_card = red.filter(|&color| color != Color::BLACK).count() == 190;
            (is_card == shown).then_some(())
        });
    }

    fn place(&self) -> String {
        (self.desktop).run("xdotool getactivewindow getwindowgeometry")
    }

    /// The programs that run in this folder: the game's processes, cargo and the compiler.
    fn processes(&self) -> usize {
        let all = fs::read_dir("/proc").unwrap().flatten();
        let folders = all.filter_map(|entry| fs::read_link(entry.path().join("cwd")).ok());
        folders.filter(|folder| *folder == self.folder).count()
    }

    /// Waits for the end, and returns the exit code and the lines of destroy and of `main`'s end.
    fn ending(mut self) -> (Option<i32>, String) {
        let status = eventually("the end", || self.process.0.try_wait().unwrap());
        eventually("no process", || (self.processes() == 0).then_some(()));
        let log = self.log();
        let is_last = |line: &&str| line.starts_with("destroy") || line.starts_with("after");
        let lines: Vec<_> = log.lines().filter(is_last).collect();
        (status.code(), lines.join(", "))
    }
}

const CARRIED: [&str; 5] = ["roll", "steps", "level", "held", "hard"];

#[test]
#[ignore = "needs Xvfb, openbox, xdotool, wmctrl and ImageMagick"]
fn only_x11_any_edit_goes_on_in_the_same_window_replayed_or_kept() {
    for keeping in ["", ".keep_state()"] {
        let game = Project::run(&format!(".background(None){keeping}"));
        game.send("mousemove 45 14 click 1 mousemove 300 150 click 3");
        game.send("key space space keydown a");
        game.until("held", 1);
        let (before, ticks, place) = (game.values(CARRIED), game.value("ticks"), game.place());
        assert!(before[1] == 2 && before[2] > 0, "{before:?}");

        let field = [
            ("// field", "lives: u32,"),
            ("// init", "s.lives = 3;"),
            ("extra = 0", "extra = s.lives"),
            (
                ".live(true)",
                ".live(true).on_press(Key::L, |s| s.lives -= 1)",
            ),
        ];
        game.edit(1, &field);
        game.until("edit", 1);
        assert_eq!(game.values(CARRIED), before, "{keeping}");
        assert!(game.value("ticks") > ticks && game.value("extra") == Some(3));
        assert_eq!(game.screenshot().pixel((300, 150)), Some(Color::RED));
        game.send("keyup a key l");
        game.until("extra", 2);
        game.until("held", 0);

        // Only a replay shows an edit to init.
        game.edit(2, &[("lives = 3", "lives = 9"), ("size(400", "size(320")]);
        game.until("width", 320);
        let lives = if keeping.is_empty() { 8 } else { 2 };
        assert_eq!((game.value("extra"), game.place()), (Some(lives), place));

        game.send("key F5");
        game.until("steps", 0);
        game.desktop.run(&format!("wmctrl -i -c {}", game.window));
        assert_eq!(game.ending(), (Some(0), "destroy 2, after 2".into()));
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn only_x11_mistakes_cost_nothing() {
    for keeping in ["", ".keep_state()"] {
        let game = Project::run(keeping);
        game.send("key space");
        game.until("steps", 1);
        let before = game.values(CARRIED);

        // A file that is missing, then wrong, then right; cargo lists it only at the last.
        game.edit(1, &[("const EDIT", "mod extra;\nconst EDIT")]);
        game.until_said("src/main.rs:7:1");
        game.until_problem(true);
        game.plays_on();
        fs::write(game.folder.join("src/extra.rs"), "fn").unwrap();
        game.until_said("src/extra.rs:1");
        fs::write(game.folder.join("src/extra.rs"), "").unwrap();
        game.until("edit", 1);
        game.until_problem(false);

        game.send("key p");
        game.until_problem(true);
        assert!(game.log().contains("asked to panic"));
        game.edit(2, &[("// init", "loop {}")]);
        game.until_said("the new build hangs");
        game.edit(3, &[("loop {}", "")]);
        game.until("edit", 3);
        game.plays_on();

        game.send("key h");
        game.edit(60, &[]);
        game.until("edit", 60);
        game.plays_on();
        assert_eq!((game.values(CARRIED), game.processes()), (before, 2));

        game.send("key space");
        game.until("steps", 2);
        game.process.signal("TERM");
        assert_eq!(game.ending(), (Some(0), "destroy 60, after 60".into()));
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn only_x11_quick_saves_give_one_swap_and_ctrl_c_ends_a_build_too() {
    let game = Project::run("");
    // The first build has read its edit, and waits at this pipe while the other saves come.
    let gate = game.folder.join("src/gate");
    game.desktop.run(&format!("mkfifo '{}'", gate.display()));
    let waits = "const _: &str = include_str!(\"gate\");\nconst EDIT";
    game.edit(1, &[("const EDIT", waits)]);
    let mut writing = File::options();
    writing.write(true).custom_flags(libc::O_NONBLOCK);
    let gate = eventually("the first build", || writing.open(&gate).ok());
    game.edit(2, &[(waits, "const EDIT")]);
    (3..=20).for_each(|number| game.edit(number, &[]));
    drop(gate);
    game.until("edit", 20);
    let log = game.log();
    let started: Vec<_> = log.lines().filter(|it| it.starts_with("main")).collect();
    assert_eq!(started, ["main 0", "main 0", "main 20"]);
    assert!(!log.contains("error"), "{log}");

    let endless = "#[allow(long_running_const_eval)]\nconst _: () = loop {};\nconst EDIT";
    game.edit(21, &[("const EDIT", endless)]);
    eventually("the compiler", || (game.processes() >= 4).then_some(()));
    game.process.signal("INT");
    assert_eq!(game.ending(), (Some(0), "destroy 20, after 20".into()));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn only_x11_a_render_hook_that_reads_pixels_or_changes_state_is_replayed_exactly() {
    let game = Project::run("");
    game.plays_on();
    game.send("keydown r");
    game.until("seen", 255);
    game.send("keyup r");
    game.plays_on();
    game.send("key F2");
    eventually("the badge of a pause", || {
        (game.screenshot().pixel((390, 185))? != Color::BLACK).then_some(())
    });
    let names = ["seen", "renders", "ticks"];
    let [seen, renders, ticks] = game.values(names);
    game.edit(1, &[]);
    game.until("edit", 1);
    assert_eq!(game.values(names), [seen, renders, ticks]);
    assert!(!game.log().contains("changed the game"));

    game.send("key F2 p");
    game.until_said("asked to panic");
    game.process.signal("TERM");
    assert_eq!(game.ending(), (Some(101), "destroy 1".into()));
}

#[test]
#[ignore = "needs wine; see .ci/platforms"]
fn only_wine_a_build_made_outside_replaces_the_running_executable() -> Result<()> {
    let desktop = Desktop::of(System::Wine);
    let prefix = PathBuf::from(std::env::var("ONFRAME_TEST_WINE")?);
    let inside = |name: &str| format!("Z:{}", prefix.join(name).display()).replace('/', "\\");
    // As cargo does, it deletes the executable first, which fails for one that is running.
    let (probe, next) = (inside("probe.exe"), inside("next.exe"));
    let script = format!("@del \"{probe}\"\r\n@ren \"{next}\" probe.exe\r\n");
    fs::write(prefix.join("cargo.bat"), script)?;
    fs::write(prefix.join("probe.d"), "")?;
    let variables = [
        ("ONFRAME_LIVE", "1"),
        ("CARGO", &inside("cargo.bat")),
        ("CARGO_MANIFEST_DIR", &inside("")),
        ("CARGO_PKG_NAME", "probe"),
    ];
    let _ = fs::remove_file(prefix.join("Cargo.toml"));
    let window = desktop.open("", &variables);
    window.input("key a");
    for edit in ["1", "22"] {
        fs::write(prefix.join("next.exe"), fs::read(prefix.join("probe.exe"))?)?;
        fs::write(prefix.join("Cargo.toml"), edit)?;
        // The new build says it all again as it catches up.
        window.until("ready");
        window.until("A Released");
        assert!(!prefix.join("next.exe").exists());
    }
    window.close();
    window.assert_ends(0, "");
    Ok(())
}
