//! A sound held in memory.

use std::fmt;
use std::sync::Arc;

use crate::storage::Reloadable;

// The mixer's own type, so that playing a sound copies none of it.
#[cfg(feature = "audio")]
pub(crate) use kira::Frame;

/// One instant of sound.
#[cfg(not(feature = "audio"))]
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Frame {
    pub left: f32,
    pub right: f32,
}

/// The most frames in one sound: 23 minutes at 48 kHz, in 512 MiB.
pub(crate) const MAX_FRAMES: usize = 1 << 26;

/// An effect or a piece of music, from a file or the synthesiser. It is cheap to clone.
///
/// ```
/// # use onframe::prelude::*;
/// let coin = Sound::coin();
/// let beep = Sound::tone(Wave::Square, 440, 0.5);
/// assert_eq!(beep.duration(), 0.5);
/// assert_ne!(beep, coin);
/// ```
///
/// Two sounds are equal when their samples are. The default is silence of no length.
#[derive(Clone)]
pub struct Sound(pub(crate) Reloadable<Samples>);

#[derive(Clone)]
pub(crate) struct Samples {
    /// Frames a second.
    pub rate: u32,
    pub frames: Arc<[Frame]>,
}

#[cfg(feature = "audio")]
impl Samples {
    /// A quick guess at equality, which also counts a sound that is made afresh for each use.
    pub fn is_like(&self, other: &Self) -> bool {
        let middle = self.frames.len() / 2;
        self.frames.len() == other.frames.len()
            && self.frames.get(middle) == other.frames.get(middle)
    }
}

impl PartialEq for Samples {
    fn eq(&self, other: &Self) -> bool {
        self.rate == other.rate
            && (Arc::ptr_eq(&self.frames, &other.frames) || self.frames == other.frames)
    }
}

impl Sound {
    /// Takes left and right levels. One that is not finite would poison the mix, so it is silence.
    pub(crate) fn new(rate: u32, levels: impl Iterator<Item = [f32; 2]>) -> Self {
        let frames = levels
            .map(|pair| pair.map(|level| if level.is_finite() { level } else { 0.0 }))
            .map(|[left, right]| Frame { left, right })
            .collect();
        Self(Reloadable::new(Samples { rate, frames }))
    }

    /// The length in seconds.
    pub fn duration(&self) -> f32 {
        let samples = self.samples();
        (samples.frames.len() as f64 / f64::from(samples.rate)) as f32
    }

    pub(crate) fn samples(&self) -> Samples {
        Samples::clone(&self.0.get())
    }
}

impl Default for Sound {
    fn default() -> Self {
        Self::from_fn(0, |_| 0.0)
    }
}

impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        self.samples() == other.samples()
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sound({:.3} s)", self.duration())
    }
}
