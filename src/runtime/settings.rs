//! The one list of settings. `Settings` is made from it here, and `AppBuilder` in `app`.

use crate::canvas::Image;
use crate::input::Key;
use crate::math::{Vec2, vec2};
use crate::raster::Color;

/// Hands the list to the macro `$define`.
///
/// An entry is a field for derive_builder: `name: Type`. One that must be checked goes on with
/// `=> CheckedType = expression`, where the settings above it are in scope.
macro_rules! with_every_setting {
    ($define:ident) => {
        $define! {
            #[builder(setter(custom), default = "program_name()")]
            title: String,
            #[builder(setter(custom), default)]
            icon: Option<Image>,
            #[builder(setter(custom), default = "(800.0, 450.0)")]
            size: (f64, f64) => (u32, u32) =
                (whole("size", size.0, 1, LONGEST)?, whole("size", size.1, 1, LONGEST)?),
            #[builder(setter(custom), default = "1.0")]
            scale: f64 => u32 = whole("scale", scale, 1, LONGEST / size.0.max(size.1))?,
            /// Draws with no smoothing and at whole pixels, and scales the window by whole numbers.
            /// The default is `false`.
            #[builder(default)]
            pixel_art: bool,
            /// Draws at the window's own pixels. With `false`, as under `pixel_art`, the picture is
            /// drawn at the canvas's size and enlarged. The default is `true`.
            #[builder(default = "true")]
            sharp: bool,
            /// Lets the user resize the window. The canvas keeps its size and shape, with bars
            /// around it. The default is `true`.
            #[builder(default = "true")]
            resizable: bool,
            /// Makes the canvas take the window's size in place of being scaled. The default is
            /// `false`.
            #[builder(default)]
            follow_window: bool,
            #[builder(setter(custom), default = "60.0")]
            tick_rate: f64 => u32 = whole("tick_rate", tick_rate, 1, 10_000)?,
            // Zero means no limit.
            #[builder(setter(custom), default)]
            frame_rate: Option<f64> => u32 =
                whole("frame_rate", frame_rate.unwrap_or(tick_rate.into()), 0, 10_000)?,
            /// The colour painted before each render; `None` keeps the last frame. The default is
            /// black.
            #[builder(setter(into), default = "Some(Color::BLACK)")]
            background: Option<Color>,
            /// A key that acts as the close button. By default there is none.
            #[builder(setter(strip_option), default)]
            quit_key: Option<Key>,
            /// Fixes the random numbers. By default they are fresh each run, and seeded with 0
            /// headless.
            #[builder(setter(strip_option), default)]
            seed: Option<u64>,
            /// Turns on the overlay (F1), pause, step, slow motion, capture keys, crash replays and
            /// hot reload. By default they are on when cargo started the program, and off in a
            /// shipped one.
            #[builder(setter(strip_option), default)]
            dev_tools: Option<bool>,
            /// Builds the program again whenever a source file is saved, and goes on with the new
            /// code in the same window. It acts only when cargo started the program, and
            /// `ONFRAME_LIVE` (1 or 0) overrules it. The default is `false`.
            ///
            /// ```
            /// # use onframe::prelude::*;
            /// let app = AppBuilder::new(0.0_f32).live(true).on_update(|x| *x += 2.0);
            /// ```
            #[builder(default)]
            live: bool,
            /// Makes [`rewind`](Self::rewind) a part of the game, shipped or not, under this key.
            /// By default it is a dev tool, under F8.
            #[builder(setter(strip_option), default)]
            rewind_key: Option<Key>,
            // Given in seconds, and kept in ticks.
            #[builder(setter(custom), default)]
            rewind: f64 => u64 = rewind_ticks(rewind, tick_rate, rewind_key)?,
            #[builder(setter(custom), default)]
            save_name: Option<String>,
            // The default of `save_name`, if a hook has shown it.
            #[builder(setter(custom), default)]
            crate_name: Option<&'static str>,
        }
    };
}
pub(crate) use with_every_setting;

macro_rules! define_settings {
    ($($(#[$($_:tt)*])* $name:ident: $given:tt $(<$of:ty>)? $(=> $checked:ty = $check:expr)?,)*) => {
        /// A program's settings, once they have been checked.
        #[derive(Clone, Debug)]
        pub(crate) struct Settings {
            $(pub $name: define_settings!(first of $($checked,)? $given $(<$of>)?),)*
        }
    };
    (first of $first:ty $(, $_:ty)?) => { $first };
}
with_every_setting!(define_settings);

impl Settings {
    pub fn canvas_size(&self) -> Vec2 {
        vec2(self.size.0 as f32, self.size.1 as f32)
    }

    /// The name that the program gave its saves, and the name of its crate.
    #[cfg_attr(not(feature = "save"), allow(dead_code))]
    pub fn save_names(&self) -> (Option<&str>, Option<&str>) {
        (self.save_name.as_deref(), self.crate_name)
    }

    /// The frame rate to expect before any has been measured.
    pub fn nominal_frame_rate(&self) -> u32 {
        if self.frame_rate == 0 {
            self.tick_rate
        } else {
            self.frame_rate
        }
    }
}
