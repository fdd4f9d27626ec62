//! Sound as data. Nothing here touches a device.

mod cue;
#[cfg(feature = "audio")]
mod mixer;
mod sound;
mod synth;

pub use cue::{Cue, Playback};
#[cfg(feature = "audio")]
pub(crate) use mixer::Mixer;
#[cfg(feature = "audio")]
pub(crate) use sound::MAX_FRAMES;
pub use sound::Sound;
pub use synth::Wave;
