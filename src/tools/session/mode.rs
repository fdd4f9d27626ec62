//! Where a run's input comes from.

use anyhow::{Context, Result};

use crate::runtime::Settings;
use crate::tools::Options;
use crate::tools::replay::journal::Journal;
use crate::tools::replay::playback::Playback;

pub(super) enum Mode {
    /// From the user.
    Live,
    /// From a recording, and the run ends with it.
    Replay(Playback),
    /// From a recording, at full speed, unseen and unheard; and then it goes live.
    Resume(Playback),
}

impl Mode {
    /// The one that `options` ask for. A recording's saves will come out of `journal`.
    pub fn new(options: &Options, settings: &Settings, journal: &Journal) -> Result<Self> {
        let open = |path, text| Playback::open(path, text, settings, journal);
        if let Some(path) = &options.replay {
            let opened = open(path, options.replay_text.as_deref()).map(Self::Replay);
            if options.from_variables {
                opened.context("cannot obey ONFRAME_REPLAY")
            } else {
                opened
            }
        } else if let Some(path) = options.resume.as_ref().filter(|path| path.exists()) {
            let opened = open(path, None).map(Self::Resume);
            opened.context("cannot obey ONFRAME_RESUME")
        } else {
            Ok(Self::Live)
        }
    }

    pub fn is_live(&self) -> bool {
        matches!(self, Self::Live)
    }

    pub fn is_resume(&self) -> bool {
        matches!(self, Self::Resume(_))
    }

    pub fn playback(&mut self) -> Option<&mut Playback> {
        match self {
            Self::Live => None,
            Self::Replay(playback) | Self::Resume(playback) => Some(playback),
        }
    }
}
