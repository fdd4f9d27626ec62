//! Record, replay, capture, overlay, pause and rewind: everything that wraps a frame.

mod capture;
mod dev;
mod files;
mod frame;
mod governor;
mod host;
mod options;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod panics;
mod replay;
mod resolution;
mod router;
// A page cannot catch a panic.
#[cfg_attr(target_arch = "wasm32", expect(dead_code))]
mod session;
#[cfg(test)]
mod tests;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod wire;

pub(crate) use capture::as_shown;
pub(crate) use frame::{FrameInput, FrameOutput};
pub(crate) use host::Host;
pub(crate) use options::Options;
pub(crate) use session::Session;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use {
    dev::crash::replay_command,
    replay::journal::{Journal, Pretend},
    replay::recorder::Recorder,
    replay::recording::Recording,
};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use {
    dev::{keys::AFRESH, overlay::Overlay},
    router::Router,
    session::handover::{Handover, Snapshot, Switches},
};
