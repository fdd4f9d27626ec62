//! The builder and its settings.

use std::fmt::Display;

use anyhow::{Result, ensure};
use derive_builder::Builder;

use crate::input::Key;
use crate::math::{MAX_SIDE, Number};
use crate::raster::Color;
use crate::runtime::{Hooks, Settings, WithHooks};

/// A program that is ready to [`run`](Self::run), or to be tested [`headless`](Self::headless).
///
/// [`AppBuilder::build`] makes one.
#[derive(Builder)]
#[builder(
    pattern = "owned",
    custom_constructor,
    build_fn(
        private,
        name = "assemble",
        error = "derive_builder::UninitializedFieldError"
    )
)]
#[builder_struct_attr(must_use = "call `.build().run()` to start the program")]
#[must_use = "call `.run()` to start the program"]
pub struct App<'a, S> {
    #[builder(setter(custom))]
    state: S,
    #[builder(
        setter(custom),
        field(vis = "pub(super)", ty = "Hooks<'a, S>", build = "self.hooks")
    )]
    hooks: Hooks<'a, S>,
    #[builder(setter(custom), default = "crate::platform::program_name()")]
    title: String,
    #[builder(setter(custom), default = "(800.0, 450.0)")]
    size: (f64, f64),
    #[builder(setter(custom), default = "1.0")]
    scale: f64,
    /// Draws with no smoothing and at whole pixels, and scales the window by whole numbers.
    /// The default is `false`.
    #[builder(default)]
    pixel_art: bool,
    /// Lets the user resize the window. The canvas keeps its size and shape, with bars around it.
    /// The default is `true`.
    #[builder(default = "true")]
    resizable: bool,
    /// Makes the canvas take the window's size in place of being scaled. The default is `false`.
    #[builder(default)]
    follow_window: bool,
    #[builder(setter(custom), default = "60.0")]
    tick_rate: f64,
    #[builder(setter(custom), default)]
    frame_rate: Option<f64>,
    /// The colour painted before each render; `None` keeps the last frame. The default is black.
    #[builder(setter(into), default = "Some(Color::BLACK)")]
    background: Option<Color>,
    /// A key that acts as the close button. By default there is none.
    #[builder(setter(strip_option), default)]
    quit_key: Option<Key>,
    /// Fixes the random numbers. By default they are fresh each run, and seeded with 0 headless.
    #[builder(setter(strip_option), default)]
    seed: Option<u64>,
    /// Turns on the overlay (F1), pause, step, slow motion, capture keys, crash replays and hot
    /// reload. By default they are on when cargo started the program, and off in a shipped one.
    #[builder(setter(strip_option), default)]
    dev_tools: Option<bool>,
    #[builder(setter(custom), default)]
    rewind: f64,
    #[cfg(feature = "save")]
    #[builder(setter(custom), default = "crate::platform::program_name()")]
    save_name: String,
}

impl<'a, S> AppBuilder<'a, S> {
    /// Starts a program whose hooks share `state`, a value of any type.
    ///
    /// Hooks are all optional, may be added many times, and run in the order added. Each gets
    /// `&mut` the state first, and has a `_with` twin that also gets a [`Ctx`](crate::Ctx) last.
    ///
    /// ```no_run
    /// use onframe::prelude::*;
    ///
    /// fn main() -> Result<()> {
    ///     AppBuilder::new(0.0_f32)
    ///         .on_update(|x| *x += 2.0)
    ///         .on_render(|x, canvas| canvas.fill_circle((*x, 225), 20, Color::GOLD))
    ///         .build()
    ///         .run()
    /// }
    /// ```
    pub fn new(state: S) -> Self {
        Self {
            state: Some(state),
            ..Self::create_empty()
        }
    }

    /// The window's title. The default is the executable's name.
    pub fn title(self, title: impl Display) -> Self {
        Self {
            title: Some(title.to_string()),
            ..self
        }
    }

    /// The canvas's size in pixels, from 1 to 16,384 a side. The default is 800 by 450.
    pub fn size(self, width: impl Number, height: impl Number) -> Self {
        Self {
            size: Some((width.to_f64(), height.to_f64())),
            ..self
        }
    }

    /// Opens the window at this whole number of times the canvas's size. The default is 1.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let retro = AppBuilder::new(()).size(320, 180).scale(4).pixel_art(true);
    /// ```
    pub fn scale(self, factor: impl Number) -> Self {
        Self {
            scale: Some(factor.to_f64()),
            ..self
        }
    }

    /// Updates a second, from 1 to 10,000. The default is 60.
    pub fn tick_rate(self, rate: impl Number) -> Self {
        Self {
            tick_rate: Some(rate.to_f64()),
            ..self
        }
    }

    /// The most frames a second, up to 10,000; 0 is no limit. The default is the tick rate.
    pub fn frame_rate(self, rate: impl Number) -> Self {
        Self {
            frame_rate: Some(Some(rate.to_f64())),
            ..self
        }
    }

    /// Keeps a copy of the state from each tick of the last `seconds`, up to 3,600. Holding F8
    /// then runs time backwards, and the program plays on from where it is let go.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # fn main() -> Result<()> {
    /// let mut game = AppBuilder::new(0).on_update(|n| *n += 1).rewind(5).build().headless()?;
    /// game.step(100)?;
    /// game.press(Key::F8);
    /// game.step(30)?;
    /// assert_eq!(*game.state(), 70);
    /// # Ok(())
    /// # }
    /// ```
    pub fn rewind(mut self, seconds: impl Number) -> Self
    where
        S: Clone,
    {
        self.hooks.clone = Some(S::clone);
        Self {
            rewind: Some(seconds.to_f64()),
            ..self
        }
    }

    /// The name of the folder that holds this game's saves. The default is the executable's name;
    /// set it so that saves outlive a renamed executable.
    #[cfg(feature = "save")]
    pub fn save_name(self, name: impl Display) -> Self {
        Self {
            save_name: Some(name.to_string()),
            ..self
        }
    }

    /// Finishes the program. A bad setting is reported when it starts.
    pub fn build(self) -> App<'a, S> {
        self.assemble()
            .expect("`new` sets the only field that has no default")
    }
}

impl<'a, S> App<'a, S> {
    /// Checks every setting, and parts the settings from the program.
    pub(super) fn into_parts(self) -> Result<(Settings, WithHooks<'a, S>)> {
        let longest = MAX_SIDE as u32;
        let size = (
            whole("size", self.size.0, 1, longest)?,
            whole("size", self.size.1, 1, longest)?,
        );
        let tick_rate = whole("tick_rate", self.tick_rate, 1, 10_000)?;
        let settings = Settings {
            title: self.title,
            size,
            scale: whole("scale", self.scale, 1, longest / size.0.max(size.1))?,
            pixel_art: self.pixel_art,
            resizable: self.resizable,
            follow_window: self.follow_window,
            tick_rate,
            frame_rate: whole(
                "frame_rate",
                self.frame_rate.unwrap_or(self.tick_rate),
                0,
                10_000,
            )?,
            background: self.background,
            quit_key: self.quit_key,
            seed: self.seed,
            dev_tools: self.dev_tools,
            rewind_ticks: rewind_ticks(self.rewind, tick_rate)?,
            #[cfg(feature = "save")]
            save_name: self.save_name,
        };
        Ok((settings, WithHooks::new(self.state, self.hooks)))
    }
}

fn whole(setting: &str, value: f64, least: u32, most: u32) -> Result<u32> {
    ensure!(
        value.fract() == 0.0 && (f64::from(least)..=f64::from(most)).contains(&value),
        "`{setting}` cannot be {value}; use a whole number from {least} to {most}"
    );
    Ok(value as u32)
}

fn rewind_ticks(seconds: f64, tick_rate: u32) -> Result<u64> {
    ensure!(
        (0.0..=3_600.0).contains(&seconds),
        "`rewind` cannot be {seconds}; use 0 to 3600 seconds"
    );
    Ok((seconds * f64::from(tick_rate)).round() as u64)
}
