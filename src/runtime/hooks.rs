//! A program: the user's state, and the closures that get it.

use anyhow::{Context, Result};

use super::Ctx;
use super::state::{AnyState, State};
use crate::canvas::Canvas;
use crate::input::{Buttons, Event, MouseButton, TextRequest};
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
    fn state(&mut self) -> &mut dyn AnyState;
}

type Once<'a, S> = Box<dyn FnOnce(&mut S, &mut Ctx) -> Result<()> + 'a>;
type Plain<'a, S> = Box<dyn FnMut(&mut S, &mut Ctx) -> Result<()> + 'a>;
type Taking<'a, S, T> = Box<dyn FnMut(&mut S, T, &mut Ctx) -> Result<()> + 'a>;
type Borrowing<'a, S, T> = Box<dyn FnMut(&mut S, &mut T, &mut Ctx) -> Result<()> + 'a>;

pub(crate) struct WithHooks<'a, S> {
    pub state: State<'a, S>,
    pub wanted: WantedInput,
    pub init: Vec<Once<'a, S>>,
    /// Every kind of input hook is here, under its name, so that they run in the order added.
    pub event: Vec<(&'static str, Taking<'a, S, Event>)>,
    pub ui: Vec<Borrowing<'a, S, Ui>>,
    pub update: Vec<Plain<'a, S>>,
    pub render: Vec<Borrowing<'a, S, Canvas>>,
    pub destroy: Vec<Once<'a, S>>,
}

impl<'a, S> WithHooks<'a, S> {
    pub fn new(state: S) -> Self {
        Self::of(State::new(state))
    }

    fn of(state: State<'a, S>) -> Self {
        Self {
            state,
            wanted: WantedInput::default(),
            init: Vec::new(),
            event: Vec::new(),
            ui: Vec::new(),
            update: Vec::new(),
            render: Vec::new(),
            destroy: Vec::new(),
        }
    }

    /// The same program, with its state in a box.
    pub fn boxed(self) -> WithHooks<'a, Box<S>>
    where
        S: 'a,
    {
        let mut boxed = WithHooks {
            wanted: self.wanted,
            ..WithHooks::of(self.state.boxed())
        };
        macro_rules! forward {
            ($($list:ident($($argument:ident)?))*) => {$(
                #[allow(unused_mut)]
                for mut hook in self.$list {
                    boxed.$list.push(Box::new(move |state, $($argument,)? ctx| hook(state, $($argument,)? ctx)));
                }
            )*};
        }
        forward!(init() ui(ui) update() render(canvas) destroy());
        for (name, mut hook) in self.event {
            (boxed.event).push((
                name,
                Box::new(move |state, event, ctx| hook(state, event, ctx)),
            ));
        }
        boxed
    }
}

impl<S> Program for WithHooks<'_, S> {
    fn init(&mut self, ctx: &mut Ctx) -> Result<()> {
        self.wanted.tell(ctx);
        while !self.init.is_empty() {
            during("on_init", self.init.remove(0)(&mut self.state.value, ctx))?;
        }
        Ok(())
    }

    fn event(&mut self, event: Event, ctx: &mut Ctx) -> Result<()> {
        for (name, hook) in &mut self.event {
            during(name, hook(&mut self.state.value, event, ctx))?;
        }
        Ok(())
    }

    fn ui(&mut self, ui: &mut Ui, ctx: &mut Ctx) -> Result<()> {
        for hook in &mut self.ui {
            during("on_ui", hook(&mut self.state.value, ui, ctx))?;
        }
        Ok(())
    }

    fn update(&mut self, ctx: &mut Ctx) -> Result<()> {
        for hook in &mut self.update {
            during("on_update", hook(&mut self.state.value, ctx))?;
        }
        Ok(())
    }

    fn render(&mut self, canvas: &mut Canvas, ctx: &mut Ctx) -> Result<()> {
        for hook in &mut self.render {
            during("on_render", hook(&mut self.state.value, canvas, ctx))?;
        }
        Ok(())
    }

    fn destroy_next(&mut self, ctx: &mut Ctx) -> Option<Result<()>> {
        let hook = (!self.destroy.is_empty()).then(|| self.destroy.remove(0))?;
        Some(during("on_destroy", hook(&mut self.state.value, ctx)))
    }

    fn state(&mut self) -> &mut dyn AnyState {
        &mut self.state
    }
}

/// With the program in a box, a whole session is one type that is compiled in this crate.
impl Program for Box<dyn Program + '_> {
    fn init(&mut self, ctx: &mut Ctx) -> Result<()> {
        (**self).init(ctx)
    }

    fn event(&mut self, event: Event, ctx: &mut Ctx) -> Result<()> {
        (**self).event(event, ctx)
    }

    fn ui(&mut self, ui: &mut Ui, ctx: &mut Ctx) -> Result<()> {
        (**self).ui(ui, ctx)
    }

    fn update(&mut self, ctx: &mut Ctx) -> Result<()> {
        (**self).update(ctx)
    }

    fn render(&mut self, canvas: &mut Canvas, ctx: &mut Ctx) -> Result<()> {
        (**self).render(canvas, ctx)
    }

    fn destroy_next(&mut self, ctx: &mut Ctx) -> Option<Result<()>> {
        (**self).destroy_next(ctx)
    }

    fn state(&mut self) -> &mut dyn AnyState {
        (**self).state()
    }
}

/// The input that a program is known to want, from the hooks that it has.
#[derive(Default)]
pub(crate) struct WantedInput {
    pub text: Option<TextRequest>,
    pub buttons: Buttons,
    every_key: bool,
}

impl WantedInput {
    pub fn add_hook(&mut self, name: &str) {
        if let "on_text" | "on_event" = name {
            let request = self.text.get_or_insert(TextRequest {
                unsure: true,
                ..TextRequest::default()
            });
            request.unsure &= name == "on_event";
        }
        self.every_key |= matches!(name, "on_keyboard" | "on_event");
        self.add_buttons(match name {
            "on_click" => Buttons::of(MouseButton::Left),
            "on_mouse" => Buttons::of([MouseButton::Left, MouseButton::Right]),
            _ => Buttons::default(),
        });
    }

    pub fn add_buttons(&mut self, buttons: Buttons) {
        self.buttons = self.buttons | buttons;
    }

    fn tell(&self, ctx: &mut Ctx) {
        ctx.world.takes_text = self.text.clone();
        ctx.asked.add(self.buttons);
        ctx.hears_every_key = self.every_key;
    }
}

fn during(hook: &str, result: Result<()>) -> Result<()> {
    result.with_context(|| format!("{hook} failed"))
}
