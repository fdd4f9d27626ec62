//! What a platform lends to a run.

use std::time::Duration;

use crate::storage::Store;

pub(crate) struct Host {
    /// Time since any fixed moment. It feeds the tools, never the game.
    pub now: fn() -> Duration,
    /// The seed to use if nobody chose one.
    pub seed: u64,
    pub saves: Option<Box<dyn Store>>,
    /// Whether someone is watching, so that the overlay shows and a replay keeps its pace.
    pub watched: bool,
    /// Loads again the files that have changed, and tells whether there was one.
    pub reload_assets: fn() -> bool,
}

impl Host {
    pub fn headless() -> Self {
        Self {
            now: || Duration::ZERO,
            seed: 0,
            saves: None,
            watched: false,
            reload_assets: || false,
        }
    }
}
