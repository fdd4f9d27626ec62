//! The builder and its settings.

use std::fmt::Display;

use anyhow::{Result, ensure};
use derive_builder::{Builder, UninitializedFieldError};

use crate::canvas::Image;
use crate::input::Key;
use crate::math::{MAX_SIDE, Number};
use crate::platform::program_name;
use crate::raster::Color;
use crate::runtime::{Settings, WithHooks, with_every_setting};

const LONGEST: u32 = MAX_SIDE as u32;

macro_rules! define_app {
    ($($(#[$($attribute:tt)*])* $name:ident: $given:tt $(<$of:ty>)? $(=> $checked:ty = $check:expr)?,)*) => {
        /// A program that is ready to [`run`](Self::run), or to be tested
        /// [`headless`](Self::headless). [`AppBuilder::build`] makes one.
        #[derive(Builder)]
        #[builder(pattern = "owned", custom_constructor)]
        #[builder(build_fn(private, name = "assemble", error = "UninitializedFieldError"))]
        #[builder_struct_attr(doc = include_str!("builder.md"))]
        #[builder_struct_attr(must_use = "call `.build().run()` to start the program")]
        #[must_use = "call `.run()` to start the program"]
        pub struct App<'a, S> {
            #[builder(setter(custom))]
            program: WithHooks<'a, S>,
            $($(#[$($attribute)*])* $name: $given $(<$of>)?,)*
        }

        impl<'a, S: 'a> AppBuilder<'a, S> {
            /// The same program and settings, with the state in a box.
            pub(super) fn boxed(self) -> AppBuilder<'a, Box<S>> {
                let program = self.program.map(WithHooks::boxed);
                AppBuilder { program, $($name: self.$name),* }
            }
        }

        impl<'a, S> App<'a, S> {
            /// Checks every setting, and parts the settings from the program.
            pub(crate) fn into_parts(self) -> Result<(Settings, WithHooks<'a, S>)> {
                $(let $name = self.$name; $(let $name: $checked = $check;)?)*
                Ok((Settings { $($name),* }, self.program))
            }
        }
    };
}
with_every_setting!(define_app);

impl<'a, S> AppBuilder<'a, S> {
    /// Starts a program whose hooks share `state`, a value of any type.
    pub fn new(state: S) -> Self {
        Self {
            program: Some(WithHooks::new(state)),
            ..Self::create_empty()
        }
    }

    /// The window's title. The default is the executable's name.
    pub fn title(mut self, title: impl Display) -> Self {
        self.title = Some(title.to_string());
        self
    }

    /// The window's icon, of any size. Wayland has no way to set one.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let mut icon = Canvas::new(64, 64);
    /// icon.fill_circle((32, 32), 30, Color::GOLD);
    /// let app = AppBuilder::new(()).icon(&icon.to_image());
    /// ```
    pub fn icon(mut self, image: &Image) -> Self {
        self.icon = Some(Some(image.clone()));
        self
    }

    /// The canvas's size in pixels, from 1 to 16,384 a side. The default is 800 by 450.
    pub fn size(mut self, width: impl Number, height: impl Number) -> Self {
        self.size = Some((width.to_f64(), height.to_f64()));
        self
    }

    /// Opens the window at this whole number of times the canvas's size. The default is 1.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let retro = AppBuilder::new(()).size(320, 180).scale(4).pixel_art(true);
    /// ```
    pub fn scale(mut self, factor: impl Number) -> Self {
        self.scale = Some(factor.to_f64());
        self
    }

    /// Updates a second, from 1 to 10,000. The default is 60.
    pub fn tick_rate(mut self, rate: impl Number) -> Self {
        self.tick_rate = Some(rate.to_f64());
        self
    }

    /// The most frames a second, up to 10,000; 0 is no limit. The default is the tick rate.
    pub fn frame_rate(mut self, rate: impl Number) -> Self {
        self.frame_rate = Some(Some(rate.to_f64()));
        self
    }

    /// Keeps a copy of the state from each tick of the last `seconds`, up to 3,600. Holding F8
    /// under the dev tools, or the [`rewind_key`](Self::rewind_key), then runs time backwards, and
    /// the program plays on from where it is let go.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # fn main() -> Result<()> {
    /// let app = AppBuilder::new(0).on_update(|n| *n += 1).rewind(5).rewind_key(Key::R);
    /// let mut game = app.build().headless()?;
    /// game.step(100)?;
    /// game.press(Key::R);
    /// game.step(30)?;
    /// assert_eq!(*game.state(), 70);
    /// # Ok(())
    /// # }
    /// ```
    pub fn rewind(mut self, seconds: impl Number) -> Self
    where
        S: Clone,
    {
        self.program().state.clone = Some(Box::new(|state| state.clone()));
        self.rewind = Some(seconds.to_f64());
        self
    }

    /// Under [`live`](Self::live) coding, carries the state, the clock and the random numbers to
    /// each new build, which then has no run to replay. A new field takes its value from the new
    /// build's state after init, and a field that is gone is dropped.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct Farm { day: u32, cow: Vec2 }
    ///
    /// let app = AppBuilder::new(Farm { day: 1, cow: Vec2::ZERO }).live(true).keep_state();
    /// ```
    #[cfg(feature = "save")]
    pub fn keep_state(mut self) -> Self
    where
        S: serde::Serialize + serde::de::DeserializeOwned,
    {
        use crate::runtime::kept::{pack, unpack};
        self.program().state.packing = Some((
            Box::new(|state, world, settings| pack(state, world, settings)),
            Box::new(|state, world, packed| unpack(state, world, packed)),
        ));
        self
    }

    /// The name of the folder that holds this game's saves. The default is the name of the crate
    /// that the first hook with a `Ctx` is written in.
    #[cfg(feature = "save")]
    pub fn save_name(mut self, name: impl Display) -> Self {
        self.save_name = Some(Some(name.to_string()));
        self
    }

    /// Finishes the program. A bad setting is reported when it starts.
    pub fn build(self) -> App<'a, S> {
        self.assemble().expect("only the program has no default")
    }

    pub(super) fn with_crate_of<H>(self, _hook: &H) -> Self {
        self.with_crate_in(std::any::type_name::<H>())
    }

    pub(super) fn with_crate_in(mut self, type_name: &'static str) -> Self {
        if cfg!(feature = "save") && self.crate_name.flatten().is_none() {
            self.crate_name = Some(crate_of(type_name));
        }
        self
    }

    pub(super) fn program(&mut self) -> &mut WithHooks<'a, S> {
        self.program.as_mut().expect("`new` sets the program")
    }
}

/// The program's own crate, from the name of a hook's type, such as `snake::main::{{closure}}`.
/// Nothing else that a library can see survives renaming the executable.
fn crate_of(hook: &'static str) -> Option<&'static str> {
    // Such a hook wraps one that takes no `Ctx`, which could be any library's function.
    if hook.starts_with("onframe::") {
        return None;
    }
    let paths = hook.split(|ch: char| !(ch.is_alphanumeric() || "_:".contains(ch)));
    let mut crates = paths.filter_map(|path| Some(path.split_once("::")?.0));
    crates.find(|name| !["", "onframe", "std", "core", "alloc", "glam", "anyhow"].contains(name))
}

fn whole(setting: &str, value: f64, least: u32, most: u32) -> Result<u32> {
    ensure!(
        value.fract() == 0.0 && (f64::from(least)..=f64::from(most)).contains(&value),
        "`{setting}` cannot be {value}; use a whole number from {least} to {most}"
    );
    Ok(value as u32)
}

fn rewind_ticks(seconds: f64, tick_rate: u32, key: Option<Key>) -> Result<u64> {
    ensure!(
        key.is_none() || seconds > 0.0,
        "`rewind_key` has nothing to rewind; add `.rewind(seconds)`"
    );
    ensure!(
        (0.0..=3_600.0).contains(&seconds),
        "`rewind` cannot be {seconds}; use 0 to 3600 seconds"
    );
    Ok((seconds * f64::from(tick_rate)).round() as u64)
}

#[cfg(test)]
mod tests {
    use super::crate_of;

    #[test]
    fn a_hook_shows_its_crate_unless_it_is_only_a_librarys() {
        for (hook, name) in [
            ("my_game::main::{{closure}}", Some("my_game")),
            (
                "<pong::Pong as onframe::app::game::Game>::initialize",
                Some("pong"),
            ),
            (
                "<alloc::boxed::Box<pong::Pong> as onframe::Game>::update",
                Some("pong"),
            ),
            (
                "<alloc::boxed::Box<dyn onframe::Game> as onframe::Game>::update",
                None,
            ),
            (
                "onframe::AppBuilder<hecs::World>::on_update<hecs::step>::{{closure}}",
                None,
            ),
        ] {
            assert_eq!(crate_of(hook), name, "{hook}");
        }
    }
}
