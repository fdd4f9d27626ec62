//! What a hook can ask about and ask for.

use std::fmt::{self, Display, Write};

use super::Settings;
use super::clock::Clock;
use super::watching::Watched;
use crate::audio::{Cue, Lasting};
use crate::input::{Input, SharedButtons, TextRequest};
use crate::math::{Interval, Number, Rng, Vec2};
use crate::storage::{Loads, Store};

/// Time, input, random numbers, sound and the window. Every `_with` hook gets it last.
///
/// ```
/// # use onframe::prelude::*;
/// let app = AppBuilder::new(vec2(400.0, 225.0)).on_update_with(|pos, ctx| {
///     *pos += ctx.direction() * 120.0 * ctx.dt();
///     if ctx.pressed(Key::Escape) {
///         ctx.quit();
///     }
/// });
/// ```
pub struct Ctx {
    pub(crate) world: World,
    pub(crate) running: bool,
    pub(crate) cues: Vec<Cue>,
    /// Every button that the program has asked about, or has a hook for.
    pub(crate) asked: SharedButtons,
    /// It has a hook that gets every key.
    pub(crate) hears_every_key: bool,
    pub(crate) watched: Watched,
    #[cfg_attr(not(feature = "save"), allow(dead_code))]
    pub(crate) store: Box<dyn Store>,
}

/// The part of a [`Ctx`] that a copy can take back in time.
#[derive(Clone, Debug)]
pub(crate) struct World {
    pub clock: Clock,
    pub input: Input,
    pub rng: Rng,
    pub sound: Lasting,
    pub size: Vec2,
    pub locks_mouse: bool,
    pub takes_text: Option<TextRequest>,
    pub window: WindowRequests,
    #[cfg_attr(not(feature = "save"), allow(dead_code))]
    pub loads: Loads,
}

/// How the program wants its window. A driver applies whatever has changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WindowRequests {
    pub title: String,
    pub fullscreen: bool,
    pub cursor: bool,
    /// These two follow the program only while the user is playing it; the session sets them.
    pub locked: bool,
    pub text: Option<TextRequest>,
}

impl WindowRequests {
    /// What a window is like when it has just opened.
    pub fn new(title: String) -> Self {
        Self {
            title,
            fullscreen: false,
            cursor: true,
            locked: false,
            text: None,
        }
    }
}

impl Ctx {
    pub(crate) fn new(settings: &Settings, seed: u64, store: Box<dyn Store>) -> Self {
        let size = settings.canvas_size();
        let world = World {
            clock: Clock::new(settings.tick_rate, settings.nominal_frame_rate()),
            input: Input::new(size),
            rng: Rng::new(seed),
            sound: Lasting::default(),
            size,
            locks_mouse: false,
            takes_text: None,
            window: WindowRequests::new(settings.title.clone()),
            loads: Loads::default(),
        };
        Self {
            world,
            running: true,
            cues: Vec::new(),
            asked: SharedButtons::default(),
            hears_every_key: false,
            watched: Watched::default(),
            store,
        }
    }

    /// The length of one update in seconds. It never varies: it is 1 / `tick_rate`.
    pub fn dt(&self) -> f32 {
        self.world.clock.dt()
    }

    /// Game time in seconds: [`ticks`](Self::ticks) times [`dt`](Self::dt).
    pub fn time(&self) -> f32 {
        self.world.clock.time()
    }

    /// How many updates have finished. It is 0 during the first.
    pub fn ticks(&self) -> u64 {
        self.world.clock.ticks
    }

    /// How far this frame is from the last update towards the next, from 0 up to 1.
    ///
    /// Use it to move smoothly when there are more frames than ticks.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new((Vec2::ZERO, Vec2::ZERO))
    ///     .tick_rate(10)
    ///     .frame_rate(60)
    ///     .on_update(|(was, is)| (*was, *is) = (*is, *is + 8.0))
    ///     .on_render_with(|(was, is), canvas, ctx| {
    ///         canvas.fill_circle(was.lerp(*is, ctx.alpha()), 10, Color::WHITE);
    ///     });
    /// ```
    pub fn alpha(&self) -> f32 {
        self.world.clock.alpha()
    }

    /// Frames a second, measured over half a second.
    pub fn fps(&self) -> f32 {
        self.world.clock.fps
    }

    /// The canvas's size in pixels.
    pub fn size(&self) -> Vec2 {
        self.world.size
    }

    /// Ends the program. The other hooks of this stage still run, and after them only destroy.
    pub fn quit(&mut self) {
        self.running = false;
    }

    /// Changes the window's title.
    pub fn set_title(&mut self, title: impl Display) {
        let shown = &mut self.world.window.title;
        shown.clear();
        // Only a faulty `Display` fails, and what it wrote first is as good a title as any.
        let _ = write!(shown, "{title}");
    }

    /// Fills the screen with the window, or puts it back.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.world.window.fullscreen = fullscreen;
    }

    /// Shows or hides the mouse pointer over the window.
    pub fn show_cursor(&mut self, shown: bool) {
        self.world.window.cursor = shown;
    }

    /// A random number in `range`. An empty range gives its start.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(Vec2::ZERO)
    ///     .on_init_with(|pos, ctx| *pos = vec2(ctx.random(0..800), ctx.random(-1.0..1.0)));
    /// ```
    pub fn random(&mut self, range: impl Interval) -> f32 {
        self.world.rng.float(range)
    }

    /// A random whole number in `range`: `0..6` and `1..=6` each have six. An empty range gives
    /// its start. To pick from a list, use [`choose`](Self::choose).
    pub fn random_int(&mut self, range: impl Interval) -> i32 {
        self.world.rng.int(range)
    }

    /// A random vector of length 1, for sparks and spawns.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(Vec2::ZERO)
    ///     .on_init_with(|velocity, ctx| *velocity = ctx.random_direction() * ctx.random(2..5));
    /// ```
    pub fn random_direction(&mut self) -> Vec2 {
        self.world.rng.direction()
    }

    /// True with this `probability`, from 0 (never) to 1 (always).
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(0).on_update_with(|heads, ctx| {
    ///     assert!(ctx.chance(1) && !ctx.chance(0));
    ///     if ctx.chance(0.5) {
    ///         *heads += 1;
    ///     }
    /// });
    /// # let mut game = app.build().headless()?;
    /// # game.step(1000)?;
    /// # assert!((450..550).contains(game.state()));
    /// # anyhow::Ok(())
    /// ```
    pub fn chance(&mut self, probability: impl Number) -> bool {
        self.random(0..1) < probability.to_f32()
    }

    /// Puts `items` in a random order.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(vec![1, 2, 3]).on_init_with(|deck, ctx| ctx.shuffle(deck));
    /// ```
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.world.rng.shuffle(items);
    }

    /// One of `items` at random, or `None` if there are none.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(Color::WHITE).on_update_with(|color, ctx| {
    ///     *color = *ctx.choose(&[Color::RED, Color::GOLD]).unwrap();
    /// });
    /// ```
    pub fn choose<'i, T>(&mut self, items: &'i [T]) -> Option<&'i T> {
        items.get(self.world.rng.below(items.len() as u64) as usize)
    }
}

impl fmt::Debug for Ctx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut ctx = f.debug_struct("Ctx");
        ctx.field("ticks", &self.ticks())
            .field("size", &self.size())
            .finish_non_exhaustive()
    }
}
