//! Looks for changed assets, a few times a second.

use std::time::Duration;

use crate::tools::Host;

const LOOK_EVERY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Reloader {
    next_look: Duration,
}

impl Reloader {
    /// Tells whether a file has been loaded again.
    pub fn poll(&mut self, host: &Host) -> bool {
        let now = (host.now)();
        if now < self.next_look {
            return false;
        }
        self.next_look = now + LOOK_EVERY;
        (host.reload_assets)()
    }
}
