//! Sound as data. Nothing here touches a device.

mod cue;
mod lasting;
#[cfg(feature = "audio")]
mod mixer;
mod sound;
mod synth;

pub use cue::{Cue, Playback};
pub(crate) use lasting::Lasting;
#[cfg(feature = "audio")]
pub(crate) use mixer::Mixer;
#[cfg(feature = "audio")]
pub(crate) use sound::MAX_FRAMES;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use sound::Samples;
pub use sound::Sound;
pub use synth::Wave;
