//! A private desktop, and the probe in a window on it.
//!
//! `ONFRAME_TEST_SYSTEM` picks the kind. Each draws on an X server of its own, so xdotool is the
//! keyboard and mouse of all three.

use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{env, fs, thread};

use onframe::prelude::*;

use super::process::{Owned, PATIENCE, eventually};
use crate::probe::{self, Finished, Scratch};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    X11,
    /// The probe is `probe.exe` in the wine prefix that `ONFRAME_TEST_WINE` names. The prefix
    /// serves one test at a time.
    Wine,
    /// Wayland, which needs that feature.
    Sway,
}

pub struct Desktop {
    pub system: System,
    /// Openbox or sway.
    pub manager: Option<Owned>,
    pub server: Owned,
    variables: Vec<(&'static str, OsString)>,
    pub here: Scratch,
}

impl Desktop {
    pub fn new() -> Self {
        Self::of(match env::var("ONFRAME_TEST_SYSTEM").as_deref() {
            Ok("x11") | Err(_) => System::X11,
            Ok("wine") => System::Wine,
            Ok("sway") => System::Sway,
            Ok(other) => panic!("ONFRAME_TEST_SYSTEM is {other}, not x11, wine or sway"),
        })
    }

    pub fn of(system: System) -> Self {
        Self::with_server(system, &[])
    }

    /// `options` are for the X server.
    pub fn with_server(system: System, options: &[&str]) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let arguments = "-displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x24".split(' ');
        let (server, number) =
            Owned::announcing(Command::new("Xvfb").args(arguments).args(options));
        let mut desktop = Self {
            system,
            manager: None,
            server,
            variables: vec![
                ("DISPLAY", format!(":{number}").into()),
                ("LC_ALL", "C.UTF-8".into()),
            ],
            here: Scratch::new(&COUNT.fetch_add(1, Ordering::Relaxed).to_string()),
        };
        // The server gives xdotool's keyboard a layout of its own at its first key.
        desktop.run("xdotool key Insert");
        match system {
            System::X11 => desktop.start_openbox(),
            System::Wine => desktop.start_wine(),
            System::Sway => desktop.start_sway(),
        }
        desktop
    }

    fn start_openbox(&mut self) {
        let config = self.write("openbox.xml", include_str!("openbox.xml"));
        let mut openbox = self.command("openbox");
        // It runs the last argument once it is ready to manage windows.
        openbox.arg("--config-file").arg(config);
        self.manager = Some(Owned::announcing(openbox.args(["--startup", "echo"])).0);
    }

    fn start_wine(&mut self) {
        self.start_openbox();
        self.variables.push(("WINEPREFIX", wine_prefix().into()));
        self.variables.push(("WINEDEBUG", "-all".into()));
        // Started by the probe, wine's services would keep its pipes open.
        let mut first = self.command("wine");
        first.args(["cmd", "/c", "exit"]);
        let quiet = first.stdout(Stdio::null()).stderr(Stdio::null());
        assert!(quiet.status().expect("cannot run wine").success());
    }

    fn start_sway(&mut self) {
        let config = self.write("sway.conf", include_str!("sway.conf"));
        let folder = self.here.0.clone();
        self.variables.extend([
            ("XDG_RUNTIME_DIR", folder.clone().into()),
            ("SWAYSOCK", folder.join("control").into()),
        ]);
        let mut sway = self.command("setpriv");
        // It refuses to run as root.
        if folder.metadata().unwrap().uid() == 0 {
            fs::set_permissions(&folder, PermissionsExt::from_mode(0o777)).unwrap();
            sway.args(["--reuid=65534", "--regid=65534", "--clear-groups"]);
        }
        sway.args(["sway", "--config"]).arg(config).envs([
            ("WLR_BACKENDS", "x11"),
            ("WLR_RENDERER", "pixman"),
            ("WLR_NO_HARDWARE_CURSORS", "1"),
        ]);
        let (sway, socket) = Owned::announcing(&mut sway);
        self.manager = Some(sway);
        self.variables.push(("WAYLAND_DISPLAY", socket.into()));
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.here.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.envs(self.variables.iter().cloned());
        command
    }

    /// Runs a line of the shell, and returns what it printed.
    fn output(&self, line: &str) -> Vec<u8> {
        let output = self.command("sh").args(["-c", line]).output().unwrap();
        assert_ne!(output.status.code(), Some(127), "cannot run {line}");
        output.stdout
    }

    pub fn run(&self, line: &str) -> String {
        String::from_utf8_lossy(&self.output(line)).trim().into()
    }

    /// The picture that a line of the shell prints. Taking one fails if the window changes meanwhile.
    pub fn picture(&self, line: &str) -> Image {
        eventually(line, || Image::from_bytes(&self.output(line)).ok())
    }

    /// Wine and sway pass things on in their own time, and give no sign when they have.
    fn wait_unless_x11(&self, millis: u64) {
        if self.system != System::X11 {
            thread::sleep(Duration::from_millis(millis));
        }
    }

    pub fn set_layout(&self, layout: &str) {
        // Sway has a layout of its own, but takes the modifiers from the X server's.
        self.run(&format!("setxkbmap '{layout}'"));
        if self.system == System::Sway {
            self.run(&format!("swaymsg 'input * xkb_layout {layout}'"));
        }
    }

    /// Sets the scale that the user wants, for windows that open from now on.
    pub fn set_density(&self, density: f32) {
        let dpi = 96.0 * density;
        self.run(&match self.system {
            System::X11 => format!("echo 'Xft.dpi: {dpi}' | xrdb -nocpp -"),
            System::Sway => format!("swaymsg 'output * scale {density}'"),
            System::Wine => {
                let place = r"'HKCU\Control Panel\Desktop' /v LogPixels /t REG_DWORD";
                format!("wine reg add {place} /d {dpi} /f >/dev/null 2>&1")
            }
        });
    }

    /// Starts a program that offers `text` for pasting.
    pub fn copy(&self, text: &str) -> Owned {
        let copy = match self.system {
            System::Sway => "wl-copy --foreground",
            _ => "xsel --nodetach --clipboard --input",
        };
        let own = |name, text| {
            let mut words = copy.split(' ');
            let mut command = self.command(words.next().unwrap());
            let file = fs::File::open(self.write(name, text)).unwrap();
            Owned::spawn(command.args(words).stdin(file))
        };
        // xsel can die when a reader of long text quits, so `text` is not read back. An earlier
        // owner shows that it has arrived, by ending.
        let mut earlier = own("earlier", "earlier");
        eventually("the earlier copy", || {
            (self.clipboard() == "earlier").then_some(())
        });
        let owner = own("copied", text);
        eventually("the copy", || earlier.0.try_wait().unwrap());
        self.wait_unless_x11(1_000);
        owner
    }

    pub fn clipboard(&self) -> String {
        self.run(match self.system {
            System::Sway => "wl-paste",
            _ => "xsel --clipboard --output",
        })
    }

    /// What jq's `query` finds in sway's record of the window that has the keyboard.
    pub fn ask_sway(&self, query: &str) -> String {
        let window = ".. | select(.focused? and .pid?)";
        self.run(&format!("swaymsg -t get_tree | jq -r '{window} | {query}'"))
    }

    /// The window that has the keyboard.
    fn active(&self) -> Option<String> {
        Some(match self.system {
            System::Sway => self.ask_sway(".id"),
            // The server reuses the id of a window that has gone, which Openbox may still call
            // active, so the server must agree.
            _ => self.run("xdotool getactivewindow | grep -x \"$(xdotool getwindowfocus)\""),
        })
        .filter(|id| !id.is_empty())
    }

    /// Opens the probe, and waits until its window has the keyboard.
    pub fn open(&self, options: &str, variables: &[(&str, &str)]) -> Window<'_> {
        let mut command = probe::command(options);
        if self.system == System::Wine {
            let mut wine = Command::new("wine");
            wine.arg(wine_prefix().join("probe.exe"));
            command = probe::command_from(wine, options);
        }
        command.envs(self.variables.iter().cloned());
        command.envs(variables.iter().copied());
        let before = self.active();
        let mut process = Owned::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()));
        let (sender, lines) = channel();
        let output = BufReader::new(process.0.stdout.take().unwrap());
        thread::spawn(move || {
            output
                .lines()
                .filter_map(|line| probe::said(&line.ok()?))
                .try_for_each(|said| sender.send(said))
        });
        let id = eventually("a window", || {
            self.active().filter(|id| Some(id) != before.as_ref())
        });
        let window = Window {
            desktop: self,
            process,
            lines,
            id,
        };
        if options != "breakout" {
            window.until("ready");
            window.input("");
        }
        window
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if self.system == System::Wine {
            self.set_density(1.0);
            self.run("wineserver --kill; wineserver --wait");
        }
        // Asked politely, the server removes its socket.
        if let Ok(None) = self.server.0.try_wait() {
            self.server.signal("TERM");
            let _ = self.server.0.wait();
        }
    }
}

fn wine_prefix() -> PathBuf {
    let prefix = env::var_os("ONFRAME_TEST_WINE").expect("ONFRAME_TEST_WINE names no wine prefix");
    Path::new(&prefix).into()
}

pub struct Window<'a> {
    pub desktop: &'a Desktop,
    pub process: Owned,
    lines: Receiver<String>,
    pub id: String,
}

impl Window<'_> {
    /// What the probe says before it next says something that starts with `last`.
    pub fn until(&self, last: &str) -> Vec<String> {
        let mut said = Vec::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) if line.starts_with(last) => return said,
                Ok(line) => said.push(line),
                Err(error) => panic!("no {last:?} after {said:?}: {error}"),
            }
        }
    }

    /// Runs xdotool, with `WINDOW` for this window.
    pub fn send(&self, actions: &str) {
        let actions = match self.desktop.system {
            // Sway keeps each window in the screen's corner.
            System::Sway => actions.replace("--window WINDOW", ""),
            _ => actions.replace("WINDOW", &self.id),
        };
        self.desktop.run(&format!("xdotool {actions}"));
    }

    /// Sends input, and returns what it caused.
    pub fn input(&self, actions: &str) -> Vec<String> {
        self.send(actions);
        self.send("key Insert");
        let said = self.until("Insert Pressed");
        self.until("Insert Released");
        said
    }

    /// Taps a function key. Later input finds the window as that key's hook has left it.
    pub fn tap(&self, key: &str) {
        self.send(&format!("key {key}"));
        self.until(&format!("{key} Released"));
        self.desktop.wait_unless_x11(300);
    }

    /// Waits for one more frame, in which a locked mouse is grabbed or brought back to the middle.
    pub fn settle(&self) -> Vec<String> {
        self.desktop.wait_unless_x11(100);
        self.input("")
    }

    pub fn until_active(&self) {
        eventually("the keyboard", || {
            self.desktop.active().filter(|id| *id == self.id)
        });
    }

    pub fn resize(&self, IVec2 { x, y }: IVec2) {
        self.desktop.run(&match self.desktop.system {
            System::Sway => format!("swaymsg 'resize set {x} {y}, move position 0 0'"),
            _ => format!(
                "xdotool windowmove {0} 50 50 windowsize {0} {x} {y}",
                self.id
            ),
        });
    }

    /// As its close button does.
    pub fn close(&self) {
        self.desktop.run(&match self.desktop.system {
            System::Sway => "swaymsg kill".into(),
            _ => format!("wmctrl -i -c {}", self.id),
        });
    }

    pub fn title(&self) -> String {
        match self.desktop.system {
            System::Sway => self.desktop.ask_sway(".name"),
            _ => (self.desktop).run(&format!("xdotool getwindowname {}", self.id)),
        }
    }

    pub fn screenshot(&self) -> Image {
        let line = match self.desktop.system {
            System::Sway => {
                let place = r#".rect | "\(.x),\(.y) \(.width)x\(.height)""#;
                format!("grim -g '{}' -", self.desktop.ask_sway(place))
            }
            _ => format!("import -silent -window {} png24:-", self.id),
        };
        self.desktop.picture(&line)
    }

    pub fn wait(mut self) -> Finished {
        let status = eventually("the probe to end", || self.process.0.try_wait().unwrap());
        let errors = std::io::read_to_string(self.process.0.stderr.take().unwrap()).unwrap();
        Finished {
            said: self.lines.iter().collect(),
            errors,
            code: status.code(),
        }
    }

    /// Waits for the end, which must come after exactly one destroy.
    #[track_caller]
    pub fn assert_ends(self, code: i32, error: &str) {
        let run = self.wait();
        let destroys = run.said.iter().filter(|line| line.starts_with("destroy"));
        assert_eq!(
            (destroys.count(), run.code),
            (1, Some(code)),
            "{}",
            run.errors
        );
        assert!(run.errors.contains(error), "{}", run.errors);
    }
}
