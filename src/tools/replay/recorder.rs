//! Writes a replay, to a file as it goes or to memory for later.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write as _};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::format::{Line, MAGIC, VERSION};
use crate::input::Event;
use crate::runtime::{Elapsed, Settings};
use crate::storage::{HAS_FILES, replace_file};

pub(crate) struct Recorder {
    /// What has not reached a file yet.
    text: String,
    file: Option<(File, PathBuf)>,
    written: u64,
    elapsed: Option<Elapsed>,
    /// How much of `text` is as `take_changes` last left it.
    told: usize,
}

/// A length that the recording can be cut back to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    length: u64,
    elapsed: Option<Elapsed>,
}

impl Recorder {
    pub fn new(seed: u64, settings: &Settings) -> Self {
        let text = format!("{MAGIC} {VERSION}\n");
        let mut recorder = Self {
            text,
            file: None,
            written: 0,
            elapsed: None,
            told: 0,
        };
        recorder.add(&Line::Seed(seed));
        recorder.add(&Line::Size(settings.size.0, settings.size.1));
        recorder.add(&Line::TickRate(settings.tick_rate));
        recorder
    }

    pub fn add(&mut self, line: &Line) {
        if HAS_FILES {
            writeln!(self.text, "{line}").expect("a String takes any text");
        }
    }

    pub fn add_frame(&mut self, events: &[Event], elapsed: Elapsed) {
        for &event in events {
            self.add(&Line::Event(event));
        }
        let changed = self.elapsed.replace(elapsed) != Some(elapsed);
        self.add(&Line::Frame(changed.then_some(elapsed)));
    }

    pub fn is_open(&self) -> bool {
        self.file.is_some()
    }

    pub fn bytes_in_memory(&self) -> usize {
        self.text.len()
    }

    /// Puts everything so far at `path`, and sends the rest there too. An older file stays whole
    /// until that has worked.
    pub fn open(&mut self, path: &Path) -> Result<()> {
        let mut opened = None;
        replace_file(path, |file| {
            // A replay holds every key that was typed.
            #[cfg(unix)]
            if file.metadata()?.is_file() {
                // Some file systems have no permissions to set.
                let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
            }
            file.write_all(self.text.as_bytes())?;
            opened = Some((file.try_clone()?, path.to_owned()));
            Ok(())
        })
        .with_context(|| cannot_record(path))?;
        self.file = opened;
        self.written = std::mem::take(&mut self.text).len() as u64;
        Ok(())
    }

    /// Hands the new lines to the system, so that they outlive an abort or a kill.
    pub fn flush(&mut self) -> Result<()> {
        if let Some((file, path)) = &mut self.file {
            file.write_all(self.text.as_bytes())
                .with_context(|| cannot_record(path))?;
            self.written += self.text.len() as u64;
            self.text.clear();
        }
        Ok(())
    }

    /// How much of a recording in memory is as it was at the last call, and what follows that.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code))]
    pub fn take_changes(&mut self) -> (usize, String) {
        let kept = std::mem::replace(&mut self.told, self.text.len());
        (kept, self.text[kept..].into())
    }

    pub fn mark(&self) -> Mark {
        Mark {
            length: self.written + self.text.len() as u64,
            elapsed: self.elapsed,
        }
    }

    pub fn cut_back(&mut self, mark: Mark) -> Result<()> {
        self.elapsed = mark.elapsed;
        self.text
            .truncate(mark.length.saturating_sub(self.written) as usize);
        self.told = self.told.min(self.text.len());
        if let Some((file, path)) = self.file.as_mut().filter(|_| mark.length < self.written) {
            let cut: io::Result<_> = file
                .set_len(mark.length)
                .and_then(|()| file.seek(SeekFrom::End(0)));
            self.written = cut.with_context(|| cannot_record(path))?;
        }
        Ok(())
    }
}

fn cannot_record(path: &Path) -> String {
    format!("cannot record to \"{}\"", path.display())
}
