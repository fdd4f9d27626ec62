//! What a worker is asked to play and what it answers, and both as bytes for another process.

use std::env;
use std::path::PathBuf;

use super::step::{Control, Step};
use crate::canvas::Mark;
use crate::tools::wire::{Decoder, Encoder, Wire, wire, wire_as};

/// One run from the start of the game. Its outcome depends on nothing else.
#[derive(Clone, Debug, Default)]
pub(super) struct Job {
    pub steps: Vec<Step>,
    /// The steps before this one are old, and may be skipped by way of a copy of the state.
    pub from: usize,
    /// The game's seed, unless it has one of its own.
    pub seed: u64,
    /// It needs a game that has only just been made, and ends with the destroy hooks.
    pub fresh: bool,
    /// Draw calls are carried out.
    pub sighted: bool,
    pub wants_views: bool,
    pub wants_trace: bool,
    /// Unless it is 0, every frame is drawn in full and recorded in [`draft`] of this number.
    pub draft: u64,
    /// The milliseconds after which a frame counts as hung.
    pub patience: u64,
    /// Unless it is 0, the milliseconds after which the run is cut short.
    pub time_limit: u64,
}

#[derive(Debug, Default)]
pub(super) struct Outcome {
    /// The frames since the start of the game, the one that failed included.
    pub frames: u64,
    pub findings: Vec<Finding>,
    /// The game after each new step that ran a frame.
    pub views: Vec<View>,
    /// For each such step, a hash of all that was drawn since the new steps began.
    pub trace: Vec<u64>,
    /// What the game asked about during the new steps.
    pub asked: Vec<Control>,
    /// Whether that includes `direction`, of whose many buttons only the arrows are listed.
    pub steers: bool,
    /// The left, top, right and bottom of each widget at the end.
    pub widgets: Vec<[i16; 4]>,
    /// In a recorded run, the label under the mouse at each step.
    pub labels: Vec<String>,
    pub size: [i16; 2],
    pub tick_rate: u64,
    pub can_copy: bool,
    /// The game read pixels that were not drawn, so the rest is worth nothing.
    pub needs_sight: bool,
    pub timed_out: bool,
    /// The worker can take no other job.
    pub spent: bool,
}

#[derive(Debug, Default)]
pub(super) struct View {
    /// How many steps led to it.
    pub steps: usize,
    /// The hash of what `explore` gave, and of the picture in a few blocks. Either may be 0.
    pub explored: u64,
    pub picture: u64,
    pub marks: Vec<Mark>,
}

/// A failure, or a goal that was reached.
#[derive(Clone, Debug, Default)]
pub(super) struct Finding {
    /// The same for each time that the same thing happens.
    pub key: String,
    pub message: String,
    pub place: String,
    pub frame: u64,
    pub is_goal: bool,
    pub is_hang: bool,
}

/// Where replays go. Under cargo that is in the target folder, which nobody commits or ships.
pub(super) fn folder() -> PathBuf {
    let program = env::current_exe().unwrap_or_default();
    program.with_file_name("playtest-replays")
}

pub(super) fn draft(number: u64) -> PathBuf {
    folder().join(format!("draft-{number:x}.replay"))
}

wire!(struct Job {
    steps, from, seed, fresh, sighted, wants_views, wants_trace, draft, patience, time_limit
});
wire!(struct Outcome {
    frames, findings, views, trace, asked, steers, widgets, labels, size, tick_rate, can_copy,
    needs_sight, timed_out, spent
});
wire!(struct View { steps, explored, picture, marks });
wire!(struct Finding { key, message, place, frame, is_goal, is_hang });
wire!(struct Mark { kind, fact, places });
wire_as! {
    Step as u64: |step| step.bits(), |bits| Some(Step::from_bits(bits));
    Control as usize: |control| control.number(), |number| Some(Control::numbered(number));
    [i16; 2] as (i32, i32): |&[x, y]| (x.into(), y.into()), |(x, y)| Some([x as i16, y as i16]);
    [i16; 4] as ([i16; 2], [i16; 2]): |&[a, b, c, d]| ([a, b], [c, d]),
        |([a, b], [c, d])| Some([a, b, c, d]);
}
