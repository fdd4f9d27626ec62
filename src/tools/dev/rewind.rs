//! A history of the last few seconds, and the way back through it.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;

use crate::canvas::Canvas;
use crate::input::Devices;
use crate::math::Vec2;
use crate::runtime::{Engine, Program, World};
use crate::tools::replay::player::Cursor;
use crate::tools::replay::recording::Position;
use crate::ui::Ui;

/// The most that the pictures of a kept background may take. Past it, history is shorter.
const PICTURE_LIMIT: usize = 256 << 20;

/// Pixels are compared and kept in runs of this many.
const RUN: usize = 32;

#[derive(Default)]
pub(crate) struct History {
    moments: VecDeque<Moment>,
    free_slots: Vec<usize>,
    /// The canvas at the newest moment, if the background is kept. A cleared one is drawn again.
    picture: Picture,
    picture_bytes: usize,
    /// Time to go back that has not yet added up to a moment.
    owed: Duration,
}

/// Everything as it was after one frame.
struct Moment {
    /// Where the program keeps its copy of the state.
    slot: usize,
    world: World,
    ui: Ui,
    bookmark: Bookmark,
    undo: Undo,
}

/// Where the other tools were at a moment.
pub(crate) struct Bookmark {
    pub sent: Devices,
    pub played: Option<Cursor>,
    pub recorded: Position,
}

#[derive(Default)]
struct Picture {
    size: Vec2,
    pixels: Vec<u32>,
}

/// What turns a moment's picture into the one before.
enum Undo {
    Runs { starts: Vec<u32>, pixels: Vec<u32> },
    Whole(Picture),
}

impl History {
    pub fn remember(
        &mut self,
        engine: &mut Engine<dyn Program + '_>,
        bookmark: impl FnOnce() -> Bookmark,
    ) {
        let (ticks, span) = (engine.ctx.ticks(), engine.settings.rewind);
        if span == 0
            || self
                .moments
                .back()
                .is_some_and(|last| last.world.clock.ticks == ticks)
        {
            return;
        }
        let too_big = |bytes| bytes > PICTURE_LIMIT;
        while let Some(old) = self
            .moments
            .pop_front_if(|old| old.world.clock.ticks + span < ticks || too_big(self.picture_bytes))
        {
            self.picture_bytes -= old.undo.bytes();
            self.free_slots.push(old.slot);
        }
        let slot = self.free_slots.pop().unwrap_or(self.moments.len());
        engine.program.state().copy_to(slot);
        let undo = match engine.settings.background {
            None => self.picture.update(&mut engine.canvas),
            Some(_) => Undo::Whole(Picture::default()),
        };
        self.picture_bytes += undo.bytes();
        self.owed = Duration::ZERO;
        self.moments.push_back(Moment {
            slot,
            world: engine.ctx.world.clone(),
            ui: engine.ui.clone(),
            bookmark: bookmark(),
            undo,
        });
    }

    /// Goes `elapsed` back, or as far as there is history, and shows that moment.
    pub fn go_back(
        &mut self,
        elapsed: Duration,
        engine: &mut Engine<dyn Program + '_>,
    ) -> Result<Option<&Bookmark>> {
        self.owed = self.owed.saturating_add(elapsed);
        while let Some(before) = self
            .moments
            .iter()
            .nth_back(1)
            .map(|moment| moment.world.clock.total)
            && let Some(undone) = self
                .moments
                .pop_back_if(|last| last.world.clock.total - before <= self.owed)
        {
            self.owed -= undone.world.clock.total - before;
            self.picture_bytes -= undone.undo.bytes();
            self.free_slots.push(undone.slot);
            self.picture.undo(undone.undo);
        }
        let Some(moment) = self.moments.back() else {
            return Ok(None);
        };
        let (heard, waiting) = (engine.ctx.world.sound.clone(), engine.ctx.cues.len());
        moment.restore(engine);
        if engine.settings.background.is_some() {
            engine.render()?;
            // Render may have changed the state or drawn random numbers.
            moment.restore(engine);
            engine.ctx.cues.truncate(waiting);
        } else {
            engine.fit_canvas(self.picture.size);
            engine
                .canvas
                .pixels_mut()
                .copy_from_slice(&self.picture.pixels);
            engine.draw_ui();
        }
        heard.changes_to(&moment.world.sound, &mut engine.ctx.cues);
        Ok(Some(&moment.bookmark))
    }
}

impl Moment {
    fn restore(&self, engine: &mut Engine<dyn Program + '_>) {
        engine.program.state().copy_from(self.slot);
        // Fullscreen is the user's choice, and no part of the game's past.
        let fullscreen = engine.ctx.world.window.fullscreen;
        engine.ctx.world.clone_from(&self.world);
        engine.ctx.world.window.fullscreen = fullscreen;
        engine.ui.clone_from(&self.ui);
    }
}

impl Picture {
    /// Becomes a copy of `canvas`, and returns the way back.
    fn update(&mut self, canvas: &mut Canvas) -> Undo {
        if canvas.size() != self.size {
            let new = Self {
                size: canvas.size(),
                pixels: canvas.pixels().to_vec(),
            };
            return Undo::Whole(std::mem::replace(self, new));
        }
        let (mut starts, mut pixels) = (Vec::new(), Vec::new());
        let runs = self.pixels.chunks_mut(RUN).zip(canvas.pixels().chunks(RUN));
        for (start, (old, new)) in (0..).step_by(RUN).zip(runs) {
            if old != new {
                starts.push(start);
                pixels.extend_from_slice(old);
                old.copy_from_slice(new);
            }
        }
        pixels.shrink_to_fit();
        Undo::Runs { starts, pixels }
    }

    fn undo(&mut self, undo: Undo) {
        match undo {
            Undo::Whole(picture) => *self = picture,
            Undo::Runs { starts, pixels } => {
                for (start, run) in starts.into_iter().zip(pixels.chunks(RUN)) {
                    self.pixels[start as usize..][..run.len()].copy_from_slice(run);
                }
            }
        }
    }
}

impl Undo {
    fn bytes(&self) -> usize {
        match self {
            Self::Runs { starts, pixels } => size_of_val(&starts[..]) + size_of_val(&pixels[..]),
            Self::Whole(picture) => size_of_val(&picture.pixels[..]),
        }
    }
}
