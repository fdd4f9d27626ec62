//! Record, replay, capture, overlay, pause and rewind: everything that wraps a frame.

mod capture;
mod crash;
mod dev;
mod format;
#[cfg(feature = "gif")]
mod gif;
mod governor;
mod journal;
mod options;
mod overlay;
#[cfg(feature = "gif")]
mod palette;
mod player;
mod recorder;
mod rewind;
mod session;
mod tape;
#[cfg(test)]
mod tests;

pub(crate) use capture::as_shown;
pub(crate) use options::Options;
pub(crate) use session::{Host, Session};
