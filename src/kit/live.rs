//! A shared value that reloading can replace while references to it are held.

use std::ops::Deref;
use std::path::Path;
use std::sync::{Arc, OnceLock, Weak};

use anyhow::Result;

use crate::assets::files::Files;
use crate::assets::watch::Reload;

/// Reads a value from its file. It is given the version that it replaces, to share parts with.
type Load<T> = fn(&mut Files, &Path, Option<&T>) -> Result<T>;

/// Reads as the newest version of a value. Each version links to the one that replaced it.
#[derive(Clone)]
pub(crate) struct Live<T> {
    value: Arc<T>,
    newer: Arc<OnceLock<Live<T>>>,
}

impl<T> Live<T> {
    pub fn new(value: T) -> Self {
        Self {
            value: Arc::new(value),
            newer: Arc::default(),
        }
    }

    fn newest(&self) -> &Self {
        let mut version = self;
        while let Some(newer) = version.newer.get() {
            version = newer;
        }
        version
    }
}

impl<T: Clone + Send + Sync + 'static> Live<T> {
    /// This handle's own copy, until the next version arrives.
    pub fn edit(&mut self) -> &mut T {
        *self = self.newest().clone();
        Arc::make_mut(&mut self.value)
    }

    #[cfg_attr(not(any(feature = "aseprite", feature = "tiled")), expect(dead_code))]
    pub fn reloader(&self, load: Load<T>) -> Box<dyn Reload> {
        Box::new(Reloader::of(self.newest(), load))
    }
}

impl<T> Deref for Live<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.newest().value
    }
}

struct Reloader<T> {
    slot: Weak<OnceLock<Live<T>>>,
    value: Weak<T>,
    load: Load<T>,
}

impl<T> Reloader<T> {
    fn of(version: &Live<T>, load: Load<T>) -> Self {
        let (slot, value) = (
            Arc::downgrade(&version.newer),
            Arc::downgrade(&version.value),
        );
        Self { slot, value, load }
    }
}

impl<T: Send + Sync> Reload for Reloader<T> {
    fn is_in_use(&self) -> bool {
        self.slot.strong_count() > 0
    }

    fn reload(&mut self, files: &mut Files, path: &Path) -> Result<()> {
        if let Some(slot) = self.slot.upgrade() {
            let newer = Live::new((self.load)(files, path, self.value.upgrade().as_deref())?);
            *self = Self::of(slot.get_or_init(|| newer), self.load);
        }
        Ok(())
    }
}
