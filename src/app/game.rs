//! The trait way in, and the delegate way in. Both only add hooks to a builder.

use anyhow::Result;

use super::AppBuilder;
use crate::canvas::Canvas;
use crate::input::{Event, Keyboard, Mouse};
use crate::runtime::Ctx;

/// A program as a type: override the methods that you need, and call [`run`](Self::run).
///
/// ```no_run
/// use onframe::prelude::*;
///
/// #[derive(Default)]
/// struct Ball {
///     x: f32,
/// }
///
/// impl Game for Ball {
///     fn update(&mut self, _: &mut Ctx) -> Result<()> {
///         self.x += 2.0;
///         Ok(())
///     }
///
///     fn render(&mut self, canvas: &mut Canvas, _: &mut Ctx) -> Result<()> {
///         canvas.fill_circle((self.x, 225), 20, Color::GOLD);
///         Ok(())
///     }
/// }
///
/// fn main() -> Result<()> {
///     Ball::default().run()
/// }
/// ```
#[allow(unused_variables)]
pub trait Game {
    /// Sets the title, size and other settings. It is not asked of a game in a `Box`, whose type may
    /// be unknown; there they go on the builder.
    fn configure(app: AppBuilder<'_, Self>) -> AppBuilder<'_, Self>
    where
        Self: Sized,
    {
        app
    }

    /// Runs once, before the first frame.
    fn initialize(&mut self, ctx: &mut Ctx) -> Result<()> {
        Ok(())
    }

    /// Runs once a tick.
    fn update(&mut self, ctx: &mut Ctx) -> Result<()> {
        Ok(())
    }

    /// Draws, once a frame.
    fn render(&mut self, canvas: &mut Canvas, ctx: &mut Ctx) -> Result<()> {
        Ok(())
    }

    /// Runs once, last, whatever ended the program.
    fn destroy(&mut self, ctx: &mut Ctx) -> Result<()> {
        Ok(())
    }

    /// Gets each press, repeat and release of a key, after [`on_event`](Self::on_event).
    fn on_keyboard(&mut self, keyboard: Keyboard, ctx: &mut Ctx) -> Result<()> {
        Ok(())
    }

    /// Gets each move, press, release and scroll of the mouse, after [`on_event`](Self::on_event).
    fn on_mouse(&mut self, mouse: Mouse, ctx: &mut Ctx) -> Result<()> {
        Ok(())
    }

    /// Gets every event, in the order that they happened.
    fn on_event(&mut self, event: Event, ctx: &mut Ctx) -> Result<()> {
        Ok(())
    }

    /// Runs the loop, which calls the methods above. See [`App::run`](crate::App::run).
    fn run(self) -> Result<()>
    where
        Self: Sized,
    {
        AppBuilder::from_delegate(self).build().run()
    }
}

macro_rules! forward {
    ($($method:ident($($arg:ident: $type:ty)?))*) => {$(
        fn $method(&mut self, $($arg: $type,)? ctx: &mut Ctx) -> Result<()> {
            G::$method(self, $($arg,)? ctx)
        }
    )*};
}

impl<G: Game + ?Sized> Game for Box<G> {
    forward! {
        initialize() update() render(canvas: &mut Canvas) destroy()
        on_keyboard(keyboard: Keyboard) on_mouse(mouse: Mouse) on_event(event: Event)
    }
}

impl<'a, G: Game + 'a> AppBuilder<'a, G> {
    /// Starts a program that hands each stage to `game`, which may be a `Box<dyn Game>` chosen at
    /// run time. The delegate is the state, so settings and more hooks chain on.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// struct Pong;
    /// impl Game for Pong {}
    ///
    /// let game: Box<dyn Game> = Box::new(Pong);
    /// let app = AppBuilder::from_delegate(game).title("Pong").on_quit(|_| println!("bye"));
    /// ```
    pub fn from_delegate(game: G) -> Self {
        let mut app = Self::new(game)
            .on_init_with(G::initialize)
            .on_event_with(G::on_event)
            .on_keyboard_with(G::on_keyboard)
            .on_mouse_with(G::on_mouse)
            .on_update_with(G::update)
            .on_render_with(G::render)
            .on_destroy_with(G::destroy);
        // Every `Game` has an `on_event`, so here that says nothing about text.
        app.program().takes_text = None;
        G::configure(app)
    }
}
