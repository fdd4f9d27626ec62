//! A small framework for prototypes, teaching demos and jam games. You give it a state and some
//! closures; it runs them in an exact loop and draws on the CPU.
//!
//! ```no_run
//! use onframe::prelude::*;
//!
//! fn main() -> Result<()> {
//!     AppBuilder::new(0.0_f32)
//!         .on_update(|x| *x = (*x + 2.0) % 800.0)
//!         .on_render(|x, canvas| canvas.fill_circle((*x, 225), 20, Color::GOLD))
//!         .build()
//!         .run()
//! }
//! ```
//!
//! The same program runs in a test, with no window:
//!
//! ```
//! # use onframe::prelude::*;
//! let app = AppBuilder::new(0.0_f32).on_update(|x| *x += 2.0).build();
//! let mut game = app.headless()?;
//! game.step(60)?;
//! assert_eq!(*game.state(), 120.0);
//! # anyhow::Ok(())
//! ```
//!
//! # Where to look
//!
//! | to | see |
//! |---|---|
//! | set up a window and add hooks | [`AppBuilder`], or the [`Game`] trait |
//! | read input, time and random numbers | [`Ctx`], [`Key`], [`MouseButton`], [`PadButton`], [`Event`] |
//! | draw shapes, images and text | [`Canvas`], [`Color`], [`Sprite`], [`TextStyle`], [`Camera`] |
//! | load files | [`assets!`], [`Image`], [`Animation`], [`Tilemap`], [`Font`] |
//! | move things | [`Vec2`], [`Rect`], [`Circle`], [`Timer`], [`ease`], [`noise`], [`Tilemap::move_and_slide`] |
//! | make sound | [`Sound`], [`Ctx::play`] |
//! | add sliders, plots, menus and text fields | [`Ui`] |
//! | test | [`Headless`], [`Playtest`] |
//!
//! Calls take any [`Number`], and any pair of numbers as a point ([`IntoVec2`]), with no casts.
//! The package's `docs` folder has a tutorial, a cheat sheet and the manual, and `examples` has
//! whole games.
//!
//! # Features
//!
//! With none, there is a window, drawing, PNG, BMP, text, widgets, tests, replays, live coding and
//! the playtest.
//!
//! | feature | adds | to build on Debian or Ubuntu |
//! |---|---|---|
//! | `audio` | the speaker; WAV, Ogg Vorbis, FLAC and MP3 files | `libasound2-dev pkg-config` |
//! | `gamepad` | real gamepads | `libudev-dev pkg-config` |
//! | `save` | `Ctx::save` and `Ctx::load` | |
//! | `tiled` | maps from Tiled | |
//! | `aseprite` | images and animations from Aseprite | |
//! | `ttf` | TrueType and OpenType fonts, every script, and the system's fonts | |
//! | `jpeg` | JPEG images | |
//! | `gif` | GIF images and animations; capturing a run as a GIF | |
//! | `full` | all of the above | |
//! | `wayland` | a native Wayland window, in place of one through Xwayland | |

#![warn(missing_docs)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod app;
mod assets;
mod audio;
mod canvas;
mod hint;
mod input;
mod kit;
#[cfg(doctest)]
mod manual;
mod math;
mod platform;
mod raster;
mod runtime;
mod storage;
mod testing;
mod tools;
mod ui;

pub use anyhow::{self, Result};
pub use app::{App, AppBuilder, Game};
#[cfg(not(target_arch = "wasm32"))]
pub use app::{IntoApp, Playtest, PlaytestReport};
pub use assets::{Asset, Assets};
pub use audio::{Cue, Playback, Sound, Wave};
pub use canvas::{
    Camera, Canvas, Curve, Font, Gradient, Image, Paint, Picture, Sprite, Stroke, TextStyle,
};
pub use input::{
    Button, Event, Gamepad, IntoButtons, Key, KeyAction, Keyboard, Modifiers, Mouse, MouseAction,
    MouseButton, PadAction, PadButton, Stick, Touch, TouchAction,
};
pub use kit::{Animation, Contacts, MapObject, Properties, Tile, Tilemap};
pub use math::{
    Affine2, Circle, FloatExt, Hitbox, IVec2, Interval, IntoVec2, NoisePoint, Number, PI, Rect,
    TAU, Timer, Vec2, ease, ivec2, noise, vec2,
};
pub use raster::{Blend, Channel, Color};
pub use runtime::{Ctx, Outcome};
pub use testing::Headless;
pub use ui::{SliderValue, Ui};

// For the expansion of `assets!`.
#[doc(hidden)]
pub use include_dir as __include_dir;

// A module, so that the prelude does not bring the trait's methods with it.
#[doc(hidden)]
pub mod __bench {
    pub use crate::canvas::Switches;
}

/// Everything a program needs: `use onframe::prelude::*;`.
pub mod prelude {
    pub use crate::*;
}
