//! Workers as processes: this program again. That makes a new game with no help from its code, and
//! one that hangs or overflows its stack can be ended.

use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::process::{self, Child, Command, Stdio};
use std::sync::Arc;
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use super::job::{Finding, Job, Outcome, Wire};
use super::pool::Link;
use super::step::frames;
use super::watch::{GLANCE, Pulse, Watchdog, letters};
use super::worker::{Subject, Worker};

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
        self.is_ready = self.is_ready || receive(&mut self.output, &mut printed).is_some();
        ensure!(
            self.is_ready,
            "the playtest started this program again, and it ended before `run`: {}",
            last_words(&printed)
        );
        printed.clear();
        // If the worker has died, that shows below.
        let _ = self.child.stdin.as_mut().map(|input| send(input, job));
        if let Some(answer) = receive(&mut self.output, &mut printed) {
            return Ok(Outcome::get(&mut &answer[..]));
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
    let mut sent = send(&mut io::stdout().lock(), &0_u64);
    while sent.is_ok() {
        let Some(job) = receive(&mut io::stdin().lock(), &mut Vec::new()) else {
            break;
        };
        let outcome = worker.play(&Job::get(&mut &job[..]));
        sent = send(&mut io::stdout().lock(), &outcome);
    }
    process::exit(0)
}

fn send(to: &mut dyn Write, message: &impl Wire) -> io::Result<()> {
    let mut bytes = [MARKER, &[0; 8]].concat();
    message.put(&mut bytes);
    let length = (bytes.len() - MARKER.len() - 8) as u64;
    bytes[MARKER.len()..][..8].copy_from_slice(&length.to_le_bytes());
    to.write_all(&bytes).and_then(|()| to.flush())
}

/// The next message, or `None` if the other end is gone. The last of what came before it is left in
/// `printed`.
fn receive(from: &mut dyn BufRead, printed: &mut Vec<u8>) -> Option<Vec<u8>> {
    while !printed.ends_with(MARKER) {
        printed.drain(..printed.len().saturating_sub(600));
        let read = from.take(1 << 16).read_until(b'\n', printed);
        read.ok().filter(|&bytes| bytes > 0)?;
    }
    let (mut length, mut message) = ([0; 8], Vec::new());
    from.read_exact(&mut length).ok()?;
    let length = u64::from_le_bytes(length);
    message.reserve(length.min(1 << 20) as usize);
    let read = from.take(length).read_to_end(&mut message).ok()?;
    (read as u64 == length).then_some(message)
}

fn last_words(printed: &[u8]) -> String {
    let printed = String::from_utf8_lossy(printed);
    let lines: Vec<_> = printed.lines().filter(|line| !line.is_empty()).collect();
    lines[lines.len().saturating_sub(3)..].join(" / ")
}
