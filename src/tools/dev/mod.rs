//! The dev tools: keys, overlay, rewind and crash reports.

pub(super) mod crash;
pub(super) mod keys;
mod notices;
pub(super) mod overlay;
pub(super) mod rewind;
mod timings;
