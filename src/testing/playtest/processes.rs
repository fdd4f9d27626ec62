//! Workers as processes: this program again. That makes a new game with no help from its code, and
//! one that hangs or overflows its stack can be ended.

use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::process::{self, Child, Command, Stdio};
use std::sync::Arc;
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use super::job::{Finding, Job, Outcome};
use super::pool::Link;
use super::step::frames;
use super::watch::{GLANCE, Pulse, Watchdog, letters};
use super::worker::{Subject, Worker};
use crate::tools::wire::{self, Decoder, Encoder, Wire};

/// Makes a process a worker. It holds how many apps `main` runs before the one to play.
pub(super) const WORKER: &str = "ONFRAME_PLAYTEST_WORKER";

/// The line before each message, since the game may print to the same stream.
const MARKER: &[u8] = b"\0onframe playtest\n";

struct Process {
    child: Child,
    output: BufReader<PipeReader>,
    is_ready: bool,
}

pub(super) fn start(app: usize) -> Result<Box<dyn Link>> {
    let start = || {
        let (output, printed) = io::pipe()?;
        let child = Command::new(env::current_exe()?)
            .args(env::args_os().skip(1))
            .env(WORKER, app.to_string())
            .env("RUST_BACKTRACE", "0")
            .stdin(Stdio::piped())
            .stdout(printed.try_clone()?)
            .stderr(printed)
            .spawn()?;
        io::Result::Ok((child, BufReader::new(output)))
    };
    let (child, output) = start().context("the playtest cannot start this program again")?;
    Ok(Box::new(Process {
        child,
        output,
        is_ready: false,
    }))
}

impl Link for Process {
    fn play(&mut self, job: &Job) -> Result<Outcome> {
        let mut printed = Vec::new();
        // The job waits for the greeting, or a `main` that prints much could block both ends.
        self.is_ready = self.is_ready || receive(&mut self.output, &mut printed) == Some(true);
        ensure!(
            self.is_ready,
            "the playtest started this program again, and it ended before `run`: {}",
            last_words(&printed)
        );
        printed.clear();
        // If the worker has died, that shows below.
        let _ = self.child.stdin.as_mut().map(|input| send(input, job));
        if let Some(outcome) = receive(&mut self.output, &mut printed) {
            return Ok(outcome);
        }
        let status = self.child.wait()?;
        let message = format!("the program died with {status}: {}", last_words(&printed));
        let mut outcome = Outcome::fatal(Finding {
            key: format!("{status} {}", letters(&message)),
            message,
            frame: frames(&job.steps),
            ..Finding::default()
        });
        // `process::exit(0)` is a way to quit.
        outcome.findings.retain(|_| !status.success());
        Ok(outcome)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if it has ended already.
        let _ = (self.child.kill(), self.child.wait());
    }
}

/// Plays the jobs that come on the standard input, and then ends the process.
pub(super) fn serve(subject: &mut dyn Subject) -> ! {
    let pulse = Arc::<Pulse>::default();
    let mut worker = Worker::new(subject, pulse.clone());
    thread::spawn(move || {
        let mut watchdog = Watchdog::new();
        loop {
            thread::sleep(GLANCE);
            if let Some(hung) = watchdog.glance(&pulse) {
                let _ = send(&mut io::stdout().lock(), &hung);
                process::exit(0);
            }
        }
    });
    let mut sent = send(&mut io::stdout().lock(), &true);
    while sent.is_ok() {
        let Some(job) = receive(&mut io::stdin().lock(), &mut Vec::new()) else {
            break;
        };
        let outcome = worker.play(&job);
        sent = send(&mut io::stdout().lock(), &outcome);
    }
    process::exit(0)
}

fn send(to: &mut dyn Write, message: &impl Wire) -> io::Result<()> {
    let mut bytes = MARKER.to_vec();
    wire::send(&mut bytes, &Encoder::default().encode(message))?;
    to.write_all(&bytes).and_then(|()| to.flush())
}

/// The next message, or `None` if the other end is gone. The last of what came before it is left in
/// `printed`.
fn receive<T: Wire>(from: &mut impl BufRead, printed: &mut Vec<u8>) -> Option<T> {
    while !printed.ends_with(MARKER) {
        printed.drain(..printed.len().saturating_sub(600));
        let read = from.take(1 << 16).read_until(b'\n', printed);
        read.ok().filter(|&bytes| bytes > 0)?;
    }
    Decoder::default().decode(wire::receive(from).ok()?).ok()
}

fn last_words(printed: &[u8]) -> String {
    let printed = String::from_utf8_lossy(printed);
    let lines: Vec<_> = printed.lines().filter(|line| !line.is_empty()).collect();
    lines[lines.len().saturating_sub(3)..].join(" / ")
}
