//! A private X server with a window manager, and the probe in a window on it.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use onframe::Image;

use crate::probe::{self, Finished};

const PATIENCE: Duration = Duration::from_secs(30);

/// A process that ends with the value.
pub struct Owned(Child);

impl Owned {
    fn spawn(command: &mut Command) -> Self {
        Self(
            command
                .spawn()
                .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")),
        )
    }

    pub fn signal(&self, name: &str) {
        let _ = Command::new("kill")
            .args(["-s", name, &self.0.id().to_string()])
            .status();
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }
}

pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

pub struct Desktop {
    manager: Option<Owned>,
    pub server: Owned,
    display: String,
}

impl Desktop {
    pub fn new() -> Self {
        let arguments = "-displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x24".split(' ');
        let mut server = Owned::spawn(
            Command::new("Xvfb")
                .args(arguments)
                .stdout(Stdio::piped())
                .stderr(Stdio::null()),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let mut desktop = Self {
            manager: None,
            server,
            display: format!(":{number}"),
        };
        // Openbox runs this once it is ready to manage windows.
        let mut openbox = desktop.command("openbox");
        openbox.args([
            "--config-file",
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/core/x11/openbox.xml"),
        ]);
        let mut manager = Owned::spawn(
            openbox
                .args(["--startup", "echo"])
                .stdout(Stdio::piped())
                .stderr(Stdio::null()),
        );
        manager
            .0
            .stdout
            .as_mut()
            .unwrap()
            .read_exact(&mut [0])
            .unwrap();
        desktop.manager = Some(manager);
        desktop
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .env("LC_ALL", "C.UTF-8");
        command
    }

    /// Runs a command, whose words are parted by spaces, and returns what it printed.
    pub fn output(&self, line: &str) -> Vec<u8> {
        let mut words = line.split_whitespace();
        self.command(words.next().unwrap())
            .args(words)
            .output()
            .expect(line)
            .stdout
    }

    pub fn run(&self, line: &str) -> String {
        String::from_utf8_lossy(&self.output(line))
            .trim()
            .to_owned()
    }

    /// Opens the probe, and waits until its window has the keyboard.
    pub fn open(&self, options: &str, variables: &[(&str, &str)]) -> Window<'_> {
        let mut command = probe::command(options);
        command
            .env("DISPLAY", &self.display)
            .env("LC_ALL", "C.UTF-8")
            .envs(variables.iter().copied());
        // The server reuses the id of a window that has gone, so only one with a name counts.
        let active = || {
            let id = self.run("xdotool getactivewindow");
            (!self.run(&format!("xdotool getwindowname {id}")).is_empty()).then_some(id)
        };
        let before = active();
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
            active().filter(|id| Some(id) != before.as_ref())
        });
        let window = Window {
            desktop: self,
            process,
            lines,
            id,
        };
        if options != "breakout" {
            window.until("ready");
        }
        window
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // Asked politely, the server removes its socket.
        if let Ok(None) = self.server.0.try_wait() {
            self.server.signal("TERM");
            let _ = self.server.0.wait();
        }
    }
}

pub struct Window<'a> {
    desktop: &'a Desktop,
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

    /// Sends input through xdotool, with `WINDOW` for this window, and returns what it caused.
    pub fn input(&self, actions: &str) -> Vec<String> {
        self.desktop
            .run(&format!("xdotool {}", actions.replace("WINDOW", &self.id)));
        self.desktop.run("xdotool key Insert");
        let said = self.until("Insert Pressed");
        self.until("Insert Released");
        said
    }

    pub fn screenshot(&self) -> Image {
        Image::from_bytes(
            &self
                .desktop
                .output(&format!("import -silent -window {} png24:-", self.id)),
        )
        .unwrap()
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
}
