//! A game's process, as the window's process sees it.

use std::path::Path;
use std::process::{Child, ExitStatus};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};

use super::cargo::modified;
use super::link::ToGame;
use super::messages::{Reply, Request, Shape};
use crate::platform::desktop::host::{DRAW_ALL, same_command};
use crate::tools::wire::{self, Decoder, Encoder};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    /// `main` has not come to `run` yet.
    Loading,
    /// It waits for a request.
    Idle,
    /// It owes a reply.
    Busy,
    /// It plays no more.
    Stopped,
}

/// It is killed with the value, and no destroy hook runs.
pub(super) struct Game {
    process: Child,
    pub link: ToGame,
    decoder: Decoder,
    pub status: Status,
    pub shape: Option<Shape>,
    /// When its executable was built.
    pub built: Option<SystemTime>,
    /// When it was last asked or heard.
    since: Instant,
}

impl Game {
    pub fn spawn(executable: &Path, draw_all: bool) -> Result<Self> {
        let mut command = same_command(executable);
        command.envs(draw_all.then_some((DRAW_ALL, "1")));
        let built = modified(executable);
        let (process, link) = ToGame::spawn(command)
            .with_context(|| format!("cannot start \"{}\"", executable.display()))?;
        Ok(Self {
            process,
            link,
            decoder: Decoder::default(),
            status: Status::Loading,
            shape: None,
            built,
            since: Instant::now(),
        })
    }

    pub fn ask(&mut self, request: &Request) {
        // This fails only if the process has ended, which `hear` then tells.
        let _ = wire::send(&mut self.link.requests, &Encoder::default().encode(request));
        (self.status, self.since) = (Status::Busy, Instant::now());
    }

    /// How long it has kept the window waiting.
    pub fn silence(&self) -> Duration {
        match self.status {
            Status::Loading | Status::Busy => self.since.elapsed(),
            Status::Idle | Status::Stopped => Duration::ZERO,
        }
    }

    /// The reply that it owes, if that comes within `patience`. The end of its process is one too.
    pub fn hear(&mut self, patience: Duration) -> Option<Reply> {
        if matches!(self.status, Status::Idle | Status::Stopped) {
            return None;
        }
        let reply = match self.link.replies.recv_timeout(patience) {
            Ok(bytes) => (self.decoder.decode(bytes))
                .unwrap_or_else(|error| Reply::Failed(error.to_string())),
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
                match self.process.try_wait().ok()?? {
                    ended if ended.success() => Reply::Quit,
                    ended => Reply::Failed(format!("the program crashed ({ended})")),
                }
            }
        };
        self.since = Instant::now();
        self.status = match reply {
            Reply::Progress(_) => Status::Busy,
            Reply::Ready(..) | Reply::Frame(_) | Reply::Snapshot(_) => Status::Idle,
            Reply::Failed(_) | Reply::ReadsPixels | Reply::Quit => Status::Stopped,
        };
        Some(reply)
    }

    /// Lets it run its destroy hooks and the rest of `main`.
    pub fn end(mut self) -> Result<ExitStatus> {
        self.ask(&Request::End);
        Ok(self.process.wait()?)
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        // These fail only for a process that has ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
