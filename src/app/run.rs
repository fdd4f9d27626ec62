//! Wires a program, the tools and a driver together.

use std::path::Path;

use anyhow::Result;

use super::{App, AppBuilder};
use crate::platform;
use crate::runtime::{Program, Settings};
use crate::testing::Headless;
use crate::tools::{Host, Options, Session};

impl<'a, S> App<'a, S> {
    /// Opens a window and runs init, then input, update and render each frame, then destroy.
    ///
    /// Once init has begun, every destroy hook runs exactly once, whatever ends the program.
    /// The `ONFRAME_*` variables make it run headless, record, replay or capture.
    ///
    /// # Errors
    /// A bad setting or variable, a missing display, or the first error of a hook.
    ///
    /// # Panics
    /// Resumes the first panic of a hook, after the destroy hooks.
    ///
    /// # In a browser
    /// It returns only for an error before init. Errors and panics are shown on the page, and a
    /// panic ends the program at once, with no destroy hook.
    pub fn run(self) -> Result<()> {
        self.into_parts()
            .and_then(|(settings, hooks)| launch(settings, Box::new(hooks), Self::empty_loop))
            .inspect_err(platform::show_error)
    }

    /// A loop that any optimiser deletes. Being generic, it is compiled with the user's code.
    fn empty_loop() {
        let mut turns = 0;
        while turns < 1_000_000 {
            turns += 1;
        }
    }

    /// Runs init with no window, for a test to drive. It ignores the `ONFRAME_*` variables.
    ///
    /// # Errors
    /// A bad setting, or the error of an init hook.
    pub fn headless(self) -> Result<Headless<'a, S>> {
        self.start(Options::default())
    }

    /// Plays a file made with `ONFRAME_RECORD` with no window, from init to its last frame.
    ///
    /// ```no_run
    /// # use onframe::prelude::*;
    /// # fn app() -> App<'static, u32> { AppBuilder::new(0).build() }
    /// # fn main() -> Result<()> {
    /// let game = app().replay("tests/first_win.replay")?;
    /// assert_eq!(*game.state(), 1200);
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    /// As [`Headless::replay`].
    pub fn replay(self, path: impl AsRef<Path>) -> Result<Headless<'a, S>> {
        let mut headless = self.start(Options {
            replay: Some(path.as_ref().into()),
            ..Options::default()
        })?;
        headless.play_to_the_end()?;
        Ok(headless)
    }

    fn start(self, options: Options) -> Result<Headless<'a, S>> {
        let (settings, program) = self.into_parts()?;
        Headless::start(Session::new(settings, program, options, Host::headless())?)
    }
}

/// It is not generic, so that nothing from here on is compiled with the user's code.
fn launch(mut settings: Settings, program: Box<dyn Program + '_>, empty_loop: fn()) -> Result<()> {
    let options = platform::options()?;
    settings.live = options.live.unwrap_or(settings.live);
    #[cfg(not(target_arch = "wasm32"))]
    if let Some(time) = options.playtest {
        return super::playtest::run_as_program(settings, program, time, options.seed);
    }
    let headless = options.headless;
    let host = if headless.is_some() {
        Host::headless()
    } else {
        platform::host(&settings)
    };
    let mut session = Session::new(settings, program, options, host)?;
    platform::run(&mut session, headless, empty_loop)
}

// Without these, the compiler would advise implementing `Game` for the builder.
#[doc(hidden)]
impl<'a, S> AppBuilder<'a, S> {
    #[deprecated(note = "call `.build()` first: `.build().run()`")]
    pub fn run(self) -> Result<()> {
        self.build().run()
    }

    #[deprecated(note = "call `.build()` first: `.build().headless()`")]
    pub fn headless(self) -> Result<Headless<'a, S>> {
        self.build().headless()
    }

    #[deprecated(note = "call `.build()` first: `.build().replay(path)`")]
    pub fn replay(self, path: impl AsRef<Path>) -> Result<Headless<'a, S>> {
        self.build().replay(path)
    }
}
