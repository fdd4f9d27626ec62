//! A program: the user's state, and the closures that get it.

use anyhow::{Context, Result};

use super::Ctx;
use crate::canvas::Canvas;
use crate::input::Event;
use crate::ui::Ui;

/// A program with its state's type hidden, so that the engine is compiled once, in this crate.
pub(crate) trait Program {
    fn init(&mut self, ctx: &mut Ctx) -> Result<()>;
    fn event(&mut self, event: Event, ctx: &mut Ctx) -> Result<()>;
    fn ui(&mut self, ui: &mut Ui, ctx: &mut Ctx) -> Result<()>;
    fn update(&mut self, ctx: &mut Ctx) -> Result<()>;
    fn render(&mut self, canvas: &mut Canvas, ctx: &mut Ctx) -> Result<()>;
    /// Runs one destroy hook; `None` once all have run.
    fn destroy_next(&mut self, ctx: &mut Ctx) -> Option<Result<()>>;
    /// Copies the state into `slot`, which is at most one past the slots used so far.
    fn copy_to(&mut self, slot: usize);
    /// Replaces the state with a copy of the one in `slot`.
    fn copy_from(&mut self, slot: usize);
    /// Runs a loop that any optimiser deletes. Being generic, it is compiled with the user's code.
    fn idle(&self);
}

type Once<'a, S> = Box<dyn FnOnce(&mut S, &mut Ctx) -> Result<()> + 'a>;
type Plain<'a, S> = Box<dyn FnMut(&mut S, &mut Ctx) -> Result<()> + 'a>;
type Taking<'a, S, T> = Box<dyn FnMut(&mut S, T, &mut Ctx) -> Result<()> + 'a>;
type Borrowing<'a, S, T> = Box<dyn FnMut(&mut S, &mut T, &mut Ctx) -> Result<()> + 'a>;

pub(crate) struct Hooks<'a, S> {
    pub init: Vec<Once<'a, S>>,
    /// Every kind of input hook is here, under its name, so that they run in the order added.
    pub event: Vec<(&'static str, Taking<'a, S, Event>)>,
    pub ui: Vec<Borrowing<'a, S, Ui>>,
    pub update: Vec<Plain<'a, S>>,
    pub render: Vec<Borrowing<'a, S, Canvas>>,
    pub destroy: Vec<Once<'a, S>>,
    pub clone: Option<fn(&S) -> S>,
}

impl<S> Default for Hooks<'_, S> {
    fn default() -> Self {
        Self {
            init: Vec::new(),
            event: Vec::new(),
            ui: Vec::new(),
            update: Vec::new(),
            render: Vec::new(),
            destroy: Vec::new(),
            clone: None,
        }
    }
}

pub(crate) struct WithHooks<'a, S> {
    pub state: S,
    hooks: Hooks<'a, S>,
    copies: Vec<S>,
}

impl<'a, S> WithHooks<'a, S> {
    pub fn new(state: S, hooks: Hooks<'a, S>) -> Self {
        Self {
            state,
            hooks,
            copies: Vec::new(),
        }
    }
}

impl<S> Program for WithHooks<'_, S> {
    fn init(&mut self, ctx: &mut Ctx) -> Result<()> {
        while !self.hooks.init.is_empty() {
            during("on_init", self.hooks.init.remove(0)(&mut self.state, ctx))?;
        }
        Ok(())
    }

    fn event(&mut self, event: Event, ctx: &mut Ctx) -> Result<()> {
        for (name, hook) in &mut self.hooks.event {
            during(name, hook(&mut self.state, event, ctx))?;
        }
        Ok(())
    }

    fn ui(&mut self, ui: &mut Ui, ctx: &mut Ctx) -> Result<()> {
        for hook in &mut self.hooks.ui {
            during("on_ui", hook(&mut self.state, ui, ctx))?;
        }
        Ok(())
    }

    fn update(&mut self, ctx: &mut Ctx) -> Result<()> {
        for hook in &mut self.hooks.update {
            during("on_update", hook(&mut self.state, ctx))?;
        }
        Ok(())
    }

    fn render(&mut self, canvas: &mut Canvas, ctx: &mut Ctx) -> Result<()> {
        for hook in &mut self.hooks.render {
            during("on_render", hook(&mut self.state, canvas, ctx))?;
        }
        Ok(())
    }

    fn destroy_next(&mut self, ctx: &mut Ctx) -> Option<Result<()>> {
        let hook = (!self.hooks.destroy.is_empty()).then(|| self.hooks.destroy.remove(0))?;
        Some(during("on_destroy", hook(&mut self.state, ctx)))
    }

    fn copy_to(&mut self, slot: usize) {
        let Some(clone) = self.hooks.clone else {
            return;
        };
        let copy = clone(&self.state);
        match self.copies.get_mut(slot) {
            Some(old) => *old = copy,
            None => self.copies.push(copy),
        }
    }

    fn copy_from(&mut self, slot: usize) {
        if let Some(clone) = self.hooks.clone {
            self.state = clone(&self.copies[slot]);
        }
    }

    fn idle(&self) {
        let mut turns = 0;
        while turns < 1_000_000 {
            turns += 1;
        }
    }
}

fn during(hook: &str, result: Result<()>) -> Result<()> {
    result.with_context(|| format!("{hook} failed"))
}
