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
    /// Sets the title, size and other settings. It is not asked of a `Box<dyn Game>`, whose type is
    /// unknown; there they go on the builder.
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
    #[track_caller]
    fn run(self) -> Result<()>
    where
        Self: Sized,
    {
        AppBuilder::from_delegate(self).build().run()
    }

    // Saves are kept under the name of the game's crate, which a `dyn Game` hides.
    #[doc(hidden)]
    fn __type_name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }

    // A box leaves this to the game inside it, since `configure` needs a builder of that type.
    #[doc(hidden)]
    #[track_caller]
    fn into_builder<'a>(self) -> AppBuilder<'a, Self>
    where
        Self: Sized + 'a,
    {
        let name = self.__type_name();
        let mut app = AppBuilder::new(self)
            .with_crate_in(name)
            .on_init_with(Self::initialize)
            .on_event_with(Self::on_event)
            .on_keyboard_with(Self::on_keyboard)
            .on_mouse_with(Self::on_mouse)
            .on_update_with(Self::update)
            .on_render_with(Self::render)
            .on_destroy_with(Self::destroy);
        // Every `Game` has an `on_event`, so here that says nothing about text or clicks.
        app.program().wanted.text = None;
        app.program().wanted.buttons = Default::default();
        Self::configure(app)
    }
}

macro_rules! forward {
    () => {
        fn __type_name(&self) -> &'static str {
            (**self).__type_name()
        }

        forward! {
            initialize() update() render(canvas: &mut Canvas) destroy()
            on_keyboard(keyboard: Keyboard) on_mouse(mouse: Mouse) on_event(event: Event)
        }
    };
    ($($method:ident($($arg:ident: $type:ty)?))*) => {$(
        fn $method(&mut self, $($arg: $type,)? ctx: &mut Ctx) -> Result<()> {
            (**self).$method($($arg,)? ctx)
        }
    )*};
}

impl<G: Game> Game for Box<G> {
    forward!();

    #[track_caller]
    fn into_builder<'a>(self) -> AppBuilder<'a, Self>
    where
        Self: 'a,
    {
        G::into_builder(*self).boxed()
    }
}

impl Game for Box<dyn Game + '_> {
    forward!();
}

impl Game for Box<dyn Game + Send + '_> {
    forward!();
}

impl Game for Box<dyn Game + Send + Sync + '_> {
    forward!();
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
    #[track_caller]
    pub fn from_delegate(game: G) -> Self {
        game.into_builder()
    }
}
