//! The dev tools: keys, overlay, hot reload, rewind and crash reports.

pub(super) mod crash;
pub(super) mod keys;
mod notices;
pub(super) mod overlay;
pub(super) mod reload;
pub(super) mod rewind;
mod timings;
