//! Replays: the format, the recorder and the player.

pub(super) mod check;
pub(super) mod format;
pub(super) mod journal;
pub(super) mod playback;
pub(super) mod player;
pub(super) mod recorder;
pub(super) mod recording;
