//! Reads a replay, frame by frame.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::check::Check;
use super::format::{Line, read_version};
use crate::input::Event;
use crate::runtime::{Elapsed, Settings};

/// Above ten hours of a mouse that reports 1,000 times a second.
const LARGEST_FILE: u64 = 1 << 30;

pub(crate) struct Player {
    pub path: PathBuf,
    pub seed: u64,
    pub version: u32,
    /// Whether checks of version 1 were left out. They hash pixels, which are drawn better now.
    pub has_old_checks: bool,
    text: String,
    pub at: Cursor,
}

/// A place in the file. Lines are parsed as they are played, so memory is the file's size.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cursor {
    offset: usize,
    line: usize,
    elapsed: Option<Elapsed>,
}

/// One frame as it was recorded.
#[derive(Debug, Default)]
pub(crate) struct Frame {
    pub events: Vec<Event>,
    pub elapsed: Elapsed,
    /// What saves did during it.
    pub saves: Vec<Line>,
    pub check: Option<Check>,
    /// If it failed: a check from just before it, and which build that was.
    pub failure: Option<(Check, Option<u64>)>,
    pub ended_the_program: bool,
}

impl Player {
    /// Checks the whole file, so that a bad one is refused before the program starts.
    /// Leaves in `init` what saves did during init.
    pub fn open(
        path: &Path,
        text: Option<&str>,
        settings: &Settings,
        init: &mut Frame,
    ) -> Result<Self> {
        let mut open = || {
            if let Some(text) = text {
                return Self::from_text(path, text.into(), settings, init);
            }
            let size = fs::metadata(path)?.len();
            ensure!(
                size <= LARGEST_FILE,
                "it has {size} bytes, and the limit is 1 GiB"
            );
            // Lossy, because a crash can cut a character in half.
            let text = String::from_utf8_lossy(&fs::read(path)?).into_owned();
            Self::from_text(path, text, settings, init)
        };
        open().with_context(|| format!("cannot replay \"{}\"", path.display()))
    }

    fn from_text(path: &Path, text: String, settings: &Settings, init: &mut Frame) -> Result<Self> {
        let mut player = Self {
            path: path.into(),
            seed: 0,
            version: 0,
            has_old_checks: false,
            text,
            at: Cursor::default(),
        };
        let checked = player.read_header(settings, init).and_then(|()| {
            let (first_frame, mut frame) = (player.at, Frame::default());
            while player.read_frame(&mut frame)? {}
            player.at = first_frame;
            Ok(())
        });
        checked.with_context(|| format!("line {}", player.at.line.max(1)))?;
        Ok(player)
    }

    fn read_header(&mut self, settings: &Settings, init: &mut Frame) -> Result<()> {
        let first = self.read_text().map_or("", |(line, _)| line);
        self.version = read_version(first)?;
        let Some(Line::Seed(seed)) = self.read_line()? else {
            bail!("expected `seed`")
        };
        self.seed = seed;
        for ours in [
            Line::Size(settings.size.0, settings.size.1),
            Line::TickRate(settings.tick_rate),
        ] {
            let theirs = self
                .read_line()?
                .with_context(|| format!("expected `{ours}`"))?;
            ensure!(
                theirs == ours,
                "it was recorded with `{theirs}`, and this program has `{ours}`; \
                 change the program back, or delete the file and record again"
            );
        }
        self.read_results(init)
    }

    /// Fills `frame` with the next frame, or returns `false` if there is no whole one left.
    pub fn read_frame(&mut self, frame: &mut Frame) -> Result<bool> {
        frame.events.clear();
        loop {
            match self.read_line()? {
                Some(Line::Event(event)) => frame.events.push(event),
                Some(Line::Frame(elapsed)) => {
                    self.at.elapsed = elapsed.or(self.at.elapsed);
                    frame.elapsed = self
                        .at
                        .elapsed
                        .context("the first frame must give its time")?;
                    self.read_results(frame)?;
                    return Ok(true);
                }
                Some(_) => bail!("expected an event or a frame"),
                None => return Ok(false),
            }
        }
    }

    /// Reads the lines that were written after a frame had run.
    fn read_results(&mut self, frame: &mut Frame) -> Result<()> {
        frame.saves.clear();
        (frame.check, frame.failure, frame.ended_the_program) = (None, None, false);
        loop {
            let before = self.at;
            match self.read_line()? {
                Some(line @ (Line::Load(..) | Line::Save(..))) => frame.saves.push(line),
                Some(Line::Check(check)) => frame.check = Some(check),
                Some(Line::Failed(check, build)) => frame.failure = Some((check, build)),
                Some(Line::End) => frame.ended_the_program = true,
                _ => {
                    self.at = before;
                    return Ok(());
                }
            }
        }
    }

    fn read_line(&mut self) -> Result<Option<Line>> {
        let old = self.version == 1;
        while let Some((line, has_end)) = self.read_text() {
            if !(old && line.trim_start().starts_with("check")) {
                // A last line with no line end is either whole, or was cut off by a crash.
                let line = line.parse().map(Some);
                return if has_end { line } else { line.or(Ok(None)) };
            }
            self.has_old_checks = true;
        }
        Ok(None)
    }

    /// The next line that is not blank, and whether it has a line end.
    fn read_text(&mut self) -> Option<(&str, bool)> {
        for line in self.text[self.at.offset..].split_inclusive(['\n', '\r']) {
            let second_half_of_crlf = line == "\n" && self.text[..self.at.offset].ends_with('\r');
            self.at.offset += line.len();
            self.at.line += usize::from(!second_half_of_crlf);
            if !line.trim_ascii().is_empty() {
                return Some((line, line.ends_with(['\n', '\r'])));
            }
        }
        None
    }
}
