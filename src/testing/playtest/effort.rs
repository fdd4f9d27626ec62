//! How long shrinking goes on, and how that is shared between edits and the search for shortcuts.

use std::time::{Duration, Instant};

/// It gives up when this part of the budget has saved no press.
const PATIENCE: f32 = 0.2;

/// The part of the budget that is kept for a last round of edits.
const RESERVE: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) enum Budget {
    Frames(u64),
    Time(Instant, Duration),
}

/// The part of the budget that something has taken, and the logarithm of the factor by which it
/// has cut the presses.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    spent: f32,
    gain: f32,
}

pub(super) struct Effort {
    budget: Budget,
    pub frames_played: u64,
    first_presses: usize,
    presses: usize,
    searched: Record,
    /// The part of the budget at which it stops unless it saves a press, and at which it must.
    stop: f32,
    last_stop: f32,
}

impl Effort {
    pub fn new(budget: Budget, presses: usize) -> Self {
        Self {
            budget,
            frames_played: 0,
            first_presses: presses,
            presses,
            searched: Record::default(),
            stop: PATIENCE,
            last_stop: 1.0 - RESERVE,
        }
    }

    pub fn goes_on(&self) -> bool {
        self.spent() < self.stop
    }

    pub fn deadline(&self) -> Option<Instant> {
        match self.budget {
            Budget::Frames(_) => None,
            Budget::Time(start, length) => Some(start + length.mul_f32(self.stop)),
        }
    }

    /// Notes how many presses the best run has now.
    pub fn note(&mut self, presses: usize) {
        if presses < std::mem::replace(&mut self.presses, presses) {
            self.stop = self.last_stop.min(self.spent() + PATIENCE);
        }
    }

    pub fn use_reserve(&mut self) {
        self.last_stop = self.spent() + RESERVE;
        self.stop = self.last_stop;
    }

    /// Whether the search has had less than its share, which grows with what it has saved.
    pub fn owes_search(&self) -> bool {
        let (all, searched) = (self.record(), self.searched);
        let load = |spent: f32, gain: f32| spent / (gain + 0.5);
        let edits = load(all.spent - searched.spent, all.gain - searched.gain);
        all.spent < 1.0 - RESERVE && load(searched.spent, searched.gain) < edits
    }

    /// Puts all that was spent and saved since `before` down to the search.
    pub fn credit_search(&mut self, before: Record) {
        let now = self.record();
        self.searched.spent += now.spent - before.spent;
        self.searched.gain += now.gain - before.gain;
    }

    pub fn record(&self) -> Record {
        Record {
            spent: self.spent(),
            gain: ((1 + self.first_presses) as f32 / (1 + self.presses) as f32).ln(),
        }
    }

    fn spent(&self) -> f32 {
        match self.budget {
            Budget::Frames(frames) => self.frames_played as f32 / frames.max(1) as f32,
            Budget::Time(start, length) => start.elapsed().div_duration_f32(length),
        }
    }
}
