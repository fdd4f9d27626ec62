//! What the playtest can see of a running program: what it asks about, and which hook it is in.

use std::panic::Location;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// A kind of input other than buttons.
#[derive(Clone, Copy)]
pub(crate) enum Sense {
    Direction,
    Pointer,
    Delta,
    Wheel,
    /// Twice the pad, plus one for the right stick.
    Stick(u8),
}

impl Sense {
    fn bit(self) -> u32 {
        match self {
            Self::Direction => 1,
            Self::Pointer => 2,
            Self::Delta => 4,
            Self::Wheel => 8,
            Self::Stick(stick) => 16 << stick.min(16),
        }
    }
}

#[derive(Default)]
pub(crate) struct Watched {
    /// Atomic, since the threads of a filter may ask.
    senses: AtomicU32,
    pub hook: Option<Arc<RunningHook>>,
}

impl Watched {
    #[inline]
    pub fn ask(&self, sense: Sense) {
        if !self.has_asked(sense) {
            self.senses.fetch_or(sense.bit(), Relaxed);
        }
    }

    #[inline]
    pub fn has_asked(&self, sense: Sense) -> bool {
        self.senses.load(Relaxed) & sense.bit() != 0
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn forget_questions(&mut self) {
        *self.senses.get_mut() = 0;
    }

    /// Notes that the hook which was added at `site` starts.
    #[inline]
    pub fn enter(&self, site: Site) {
        if let Some(running) = &self.hook {
            *running.lock().unwrap_or_else(PoisonError::into_inner) = Some(site);
        }
    }
}

/// A hook's name, and the place in the source that added it.
pub(crate) type Site = (&'static str, &'static Location<'static>);

/// The hook that started last. Another thread looks at it when one does not return.
pub(crate) type RunningHook = Mutex<Option<Site>>;
