//! Stands between a program and its saves, so that a replay can carry what was loaded.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow};

use super::format::{Line, Loaded};
use crate::storage::Store;

/// Saves that exist only in memory. Copies are cheap, since rewind takes one each tick.
pub(crate) type Pretend = Arc<BTreeMap<String, Loaded>>;

#[derive(Clone, Default)]
pub(crate) struct Journal(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// The user's real saves. Headless runs, replays and catching up have none.
    real: Option<Box<dyn Store>>,
    /// Changes to the real saves seem to work, and do nothing.
    read_only: bool,
    pretend: Pretend,
    /// Keys that stay pretend although there are real saves.
    shielded: Vec<String>,
    /// Real saves that failed to load, with the error for writing to them. Rewind leaves these.
    protected: BTreeMap<String, String>,
    /// What a replay says that each load and save of this frame gave.
    script: Vec<Line>,
    /// What a replay of this run would hold by now.
    replayable: BTreeMap<String, Loaded>,
    /// This frame's loads and saves. They are recorded only if one could not be foreseen.
    happened: Vec<Line>,
    unforeseen: bool,
}

impl Journal {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes saves behave in the coming frame as they did when `lines` were recorded.
    pub fn prepare(&self, lines: &mut Vec<Line>) {
        let state = &mut *self.state();
        // An edited program may load in a later frame what the recorded one loaded in the last.
        for line in mem::replace(&mut state.script, mem::take(lines)) {
            if let Line::Load(key, loaded) = line {
                Arc::make_mut(&mut state.pretend)
                    .entry(key)
                    .or_insert(loaded);
            }
        }
    }

    /// Switches to the real saves, and returns the keys that must stay in memory: those of which the
    /// program has seen something else than the disk holds, and might now save over it.
    pub fn go_live(&self, mut real: Option<Box<dyn Store>>) -> Vec<String> {
        self.prepare(&mut Vec::new());
        let state = &mut *self.state();
        if let Some(real) = &mut real {
            let stale = (state.pretend.iter()).filter(|(key, seen)| {
                real.differs(key, seen.as_ref().ok().and_then(Option::as_deref))
            });
            state.shielded = stale.map(|(key, _)| key.clone()).collect();
        }
        state.real = real;
        state.shielded.clone()
    }

    #[cfg_attr(target_arch = "wasm32", expect(dead_code))]
    pub fn set_read_only(&self, read_only: bool) {
        self.state().read_only = read_only;
    }

    /// The lines that a recording needs for what has happened since the last call.
    pub fn take_lines(&self) -> Vec<Line> {
        let state = &mut *self.state();
        if !mem::take(&mut state.unforeseen) {
            state.happened.clear();
        }
        mem::take(&mut state.happened)
    }

    /// Whether the prepared lines hold anything but loads that found nothing.
    pub fn expects_saves(&self) -> bool {
        let expected =
            |line: &Line| !matches!(line, Line::Load(_, Ok(None)) | Line::Save(_, Ok(())));
        self.state().script.iter().any(expected)
    }

    pub fn pretend(&self) -> Pretend {
        self.state().pretend.clone()
    }

    pub fn go_back(&self, pretend: &Pretend) {
        let state = &mut *self.state();
        *state = State {
            real: state.real.take(),
            shielded: mem::take(&mut state.shielded),
            protected: mem::take(&mut state.protected),
            pretend: pretend.clone(),
            ..State::default()
        };
    }
}

impl State {
    fn real_for(&mut self, key: &str) -> Option<&mut Box<dyn Store>> {
        self.real
            .as_mut()
            .filter(|_| !self.shielded.iter().any(|shielded| shielded == key))
    }

    fn scripted(&mut self, wanted: impl Fn(&Line) -> bool) -> Option<Line> {
        self.script
            .iter()
            .position(wanted)
            .map(|index| self.script.remove(index))
    }

    /// Writes `text`, or with none sets the save aside. A recording holds only whether that worked.
    fn change(&mut self, key: &str, text: Option<&str>) -> Result<()> {
        let scripted = self.scripted(|line| matches!(line, Line::Save(name, _) if name == key));
        let refusal = self.protected.get(key).cloned();
        let writable = !self.read_only;
        let changed = match (self.real_for(key).filter(|_| writable), scripted) {
            (Some(real), _) => match (text, refusal) {
                (Some(_), Some(refusal)) => Err(anyhow!(refusal)),
                (Some(text), None) => real.write(key, text),
                (None, _) => real.set_aside(key),
            }
            .map_err(|error| format!("{error:#}")),
            (None, Some(Line::Save(_, changed))) => changed,
            (None, _) => Ok(()),
        };
        match changed {
            Ok(()) => {
                self.keep(key, &Ok(text.map(str::to_owned)));
                self.protected.remove(key);
            }
            Err(_) => self.unforeseen = true,
        }
        (self.happened).push(Line::Save(key.to_owned(), changed.clone()));
        changed.map_err(|why| anyhow!(why))
    }

    fn keep(&mut self, key: &str, loaded: &Loaded) {
        if self.real_for(key).is_none() && self.pretend.get(key) != Some(loaded) {
            Arc::make_mut(&mut self.pretend).insert(key.to_owned(), loaded.clone());
        }
        self.replayable.insert(key.to_owned(), loaded.clone());
    }
}

impl Store for Journal {
    fn place(&self, key: &str) -> String {
        let state = self.state();
        state
            .real
            .as_ref()
            .map_or_else(|| format!("the entry {key}"), |real| real.place(key))
    }

    fn read(&mut self, key: &str) -> Result<Option<String>> {
        let state = &mut *self.state();
        let scripted = state.scripted(|line| matches!(line, Line::Load(name, _) if name == key));
        let loaded = match (state.real_for(key), scripted) {
            (Some(real), _) => real.read(key).map_err(|error| format!("{error:#}")),
            (None, Some(Line::Load(_, loaded))) => loaded,
            (None, _) => state.pretend.get(key).cloned().unwrap_or(Ok(None)),
        };
        state.unforeseen |= state.replayable.get(key) != Some(&loaded);
        state.keep(key, &loaded);
        state
            .happened
            .push(Line::Load(key.to_owned(), loaded.clone()));
        loaded.map_err(|why| anyhow!(why))
    }

    fn write(&mut self, key: &str, text: &str) -> Result<()> {
        self.state().change(key, Some(text))
    }

    fn set_aside(&mut self, key: &str) -> Result<()> {
        self.state().change(key, None)
    }

    fn protect(&mut self, key: &str, refusal: Option<String>) {
        let protected = &mut self.state().protected;
        match refusal {
            Some(refusal) => protected.insert(key.to_owned(), refusal),
            None => protected.remove(key),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resumed_run_never_saves_over_a_value_that_it_has_not_seen() -> Result<()> {
        // A journal with no real saves is a store in memory.
        let mut disk = Journal::default();
        disk.write("best", "61")?;
        disk.write("level", "2")?;

        let mut journal = Journal::default();
        journal.prepare(&mut vec![Line::Load("level".into(), Ok(Some("1".into())))]);
        assert_eq!(
            (journal.read("best")?, journal.read("level")?),
            (None, Some("1".into()))
        );
        journal.write("level", "2")?;
        assert_eq!(journal.go_live(Some(Box::new(disk))), ["best"]);

        journal.write("best", "38")?;
        journal.write("level", "3")?;
        assert_eq!(journal.read("best")?, Some("38".into()));
        let mut disk = journal.state().real.take().unwrap();
        assert_eq!(
            (disk.read("best")?, disk.read("level")?),
            (Some("61".into()), Some("3".into()))
        );
        Ok(())
    }
}
