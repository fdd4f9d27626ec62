//! Stands between a program and its saves, so that a replay can carry what was loaded.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::{Result, anyhow};

use super::format::{Line, Loaded};
use crate::storage::Store;

/// Saves that exist only in memory. Copies are cheap, since rewind takes one each tick.
pub(super) type Pretend = Rc<BTreeMap<String, Loaded>>;

#[derive(Clone, Default)]
pub(super) struct Journal(pub Rc<RefCell<Pages>>);

#[derive(Default)]
pub(super) struct Pages {
    /// The user's real saves. Headless runs, replays and fast-forward have none.
    pub real: Option<Box<dyn Store>>,
    pub pretend: Pretend,
    /// The saves that a replay says failed in this frame.
    failing: BTreeMap<String, String>,
    /// What a replay of this run would answer by now, so that only news is written.
    pub replayable: BTreeMap<String, Loaded>,
    /// Lines for the recording.
    pub news: Vec<Line>,
    pub was_read: bool,
}

impl Journal {
    /// Makes saves behave in the coming frame as they did when `lines` were recorded.
    pub fn prepare(&self, lines: &mut Vec<Line>) {
        let pages = &mut *self.0.borrow_mut();
        pages.failing.clear();
        for line in lines.drain(..) {
            match line {
                Line::Load(key, loaded) => {
                    drop(Rc::make_mut(&mut pages.pretend).insert(key, loaded))
                }
                Line::SaveFailed(key, why) => drop(pages.failing.insert(key, why)),
                _ => {}
            }
        }
    }

    pub fn go_live(&self, real: Option<Box<dyn Store>>) {
        self.prepare(&mut Vec::new());
        self.0.borrow_mut().real = real;
    }
}

impl Store for Journal {
    fn read(&mut self, key: &str) -> Result<Option<String>> {
        let pages = &mut *self.0.borrow_mut();
        pages.was_read = true;
        let loaded = match &mut pages.real {
            Some(real) => real.read(key).map_err(|error| format!("{error:#}")),
            None => pages.pretend.get(key).cloned().unwrap_or(Ok(None)),
        };
        if pages.replayable.get(key) != Some(&loaded) {
            pages.replayable.insert(key.to_owned(), loaded.clone());
            pages.news.push(Line::Load(key.to_owned(), loaded.clone()));
        }
        loaded.map_err(|why| anyhow!(why))
    }

    fn write(&mut self, key: &str, text: &str) -> Result<()> {
        let pages = &mut *self.0.borrow_mut();
        let failure = match &mut pages.real {
            Some(real) => real
                .write(key, text)
                .err()
                .map(|error| format!("{error:#}")),
            None => pages.failing.get(key).cloned(),
        };
        if let Some(why) = failure {
            pages
                .news
                .push(Line::SaveFailed(key.to_owned(), why.clone()));
            return Err(anyhow!(why));
        }
        let saved = Ok(Some(text.to_owned()));
        if pages.real.is_none() {
            Rc::make_mut(&mut pages.pretend).insert(key.to_owned(), saved.clone());
        }
        pages.replayable.insert(key.to_owned(), saved);
        Ok(())
    }
}
