//! Checks: numbers in a replay that show whether a run is still going as it did.
//!
//! A state cannot be hashed, having no bounds. So a check holds what the program asked to draw,
//! and where its random stream is. It holds no pixel, which would change with onframe's drawing.

use crate::canvas::Digest;
use crate::math::Rng;

/// Frames between checks, and so the most that one covers.
pub(crate) const CHECK_EVERY: u8 = 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Check {
    /// How many of the last frames it covers.
    pub frames: u8,
    pub sum: u64,
}

/// The digests of the last frames, from which checks are made.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Recent {
    /// The newest is first.
    digests: [u64; CHECK_EVERY as usize],
    /// How many frames in a row have had one.
    known: u8,
}

impl Recent {
    pub fn push(&mut self, digest: Option<u64>) {
        self.digests.rotate_right(1);
        self.digests[0] = digest.unwrap_or(0);
        self.known = digest.map_or(0, |_| CHECK_EVERY.min(self.known + 1));
    }

    /// The check that covers the most frames.
    pub fn check(&self, rng: &Rng) -> Check {
        self.check_of(self.known, rng)
    }

    pub fn agrees(&self, check: Check, rng: &Rng) -> bool {
        self.check_of(check.frames, rng) == check
    }

    fn check_of(&self, frames: u8, rng: &Rng) -> Check {
        let mut digest = Digest::default();
        digest.word(rng.clone().bits().into());
        for &frame in self.digests.iter().take(frames.into()) {
            digest.word(frame);
        }
        let sum = digest.finish();
        Check { frames, sum }
    }
}

/// A number that stays the same until the program is built again, where that can be known.
pub(crate) fn this_build() -> Option<u64> {
    let program = std::env::current_exe().and_then(std::fs::metadata).ok()?;
    let built = program.modified().ok()?;
    let built = built.duration_since(std::time::UNIX_EPOCH).ok()?;
    Some((built.as_nanos() as u64).rotate_left(32) ^ program.len())
}
