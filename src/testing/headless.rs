//! A program driven by a test.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::snapshot;
use crate::audio::Cue;
use crate::canvas::{Canvas, TextSetting};
use crate::input::{Button, Event, MouseAction, MouseButton, TouchAction, Touchscreen, pasted};
use crate::math::{IntoVec2, Vec2};
use crate::runtime::{Program, WithHooks, period};
use crate::tools::{FrameInput, Session};

/// A running program with no window, no clock and no real saves. [`App::headless`] makes one.
///
/// Input waits for the next [`step`](Self::step) or [`advance`](Self::advance), as it would wait
/// for the next frame.
///
/// ```
/// # use onframe::prelude::*;
/// # fn main() -> Result<()> {
/// let mut game = AppBuilder::new(0.0)
///     .on_update_with(|x, ctx| *x += ctx.direction().x)
///     .on_render(|x, canvas| canvas.set_pixel((*x, 0), Color::GOLD))
///     .build()
///     .headless()?;
/// game.press(Key::Right);
/// game.step(10)?;
/// assert_eq!(*game.state(), 10.0);
/// assert_eq!(game.canvas().pixel((10, 0)), Some(Color::GOLD));
/// # Ok(())
/// # }
/// ```
///
/// [`App::headless`]: crate::App::headless
pub struct Headless<'a, S> {
    /// `None` only inside `finish`.
    session: Option<Box<Session<WithHooks<'a, S>>>>,
    waiting: Vec<Event>,
    mouse: Vec2,
    touchscreen: Touchscreen,
    sounds: Vec<Cue>,
}

impl<'a, S> Headless<'a, S> {
    pub(crate) fn start(session: Session<WithHooks<'a, S>>) -> Result<Self> {
        let mut headless = Self {
            session: Some(Box::new(session)),
            waiting: Vec::new(),
            mouse: Vec2::ZERO,
            touchscreen: Touchscreen::default(),
            sounds: Vec::new(),
        };
        headless.drive(&mut |session| session.start())?;
        Ok(headless)
    }

    /// Holds down a key or button.
    pub fn press(&mut self, button: impl Into<Button>) {
        self.send(Event::button(button.into(), true, self.mouse));
    }

    /// Lets go of a key or button.
    pub fn release(&mut self, button: impl Into<Button>) {
        self.send(Event::button(button.into(), false, self.mouse));
    }

    /// Presses and releases a key or button within one frame.
    pub fn tap(&mut self, button: impl Into<Button>) {
        let button = button.into();
        self.press(button);
        self.release(button);
    }

    /// Moves the mouse to `pos` and taps its left button.
    pub fn click(&mut self, pos: impl IntoVec2) {
        self.move_mouse(pos);
        self.tap(MouseButton::Left);
    }

    /// Moves the mouse to `pos`, in canvas pixels.
    pub fn move_mouse(&mut self, pos: impl IntoVec2) {
        self.send(Event::mouse(pos.into_vec2(), MouseAction::Moved));
    }

    /// Moves the mouse `by` this much. A [locked](crate::Ctx::lock_mouse) one keeps its position.
    pub fn move_mouse_by(&mut self, by: impl IntoVec2) {
        if self.erased().output().window.locked {
            return self.send(Event::MouseDelta(by.into_vec2()));
        }
        // A move needs a start, even if the mouse has not been seen yet.
        self.move_mouse(self.mouse);
        self.move_mouse(self.mouse + by.into_vec2());
    }

    /// Puts the finger `id` down at `pos`, or moves it there. The first finger down is the left
    /// mouse button too.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(0).on_update_with(|n, ctx| *n = ctx.touches().count());
    /// let mut game = app.build().headless()?;
    /// game.touch(0, (40, 400));
    /// game.touch(1, (760, 400));
    /// game.step(1)?;
    /// game.lift(0);
    /// game.step(1)?;
    /// assert_eq!(*game.state(), 1);
    /// # anyhow::Ok(())
    /// ```
    pub fn touch(&mut self, id: u32, pos: impl IntoVec2) {
        self.send_touch(id, Some(pos.into_vec2()), TouchAction::Pressed);
    }

    /// Lifts the finger `id`.
    pub fn lift(&mut self, id: u32) {
        self.send_touch(id, None, TouchAction::Released);
    }

    fn send_touch(&mut self, id: u32, pos: Option<Vec2>, action: TouchAction) {
        for event in self.touchscreen.touch(id, pos, action) {
            self.send(event);
        }
    }

    /// Pastes `text`: it is typed with a space for each tab and line break, if the program
    /// [takes text](crate::Ctx::take_text).
    pub fn paste(&mut self, text: impl AsRef<str>) {
        if self.erased().output().window.text.is_some() {
            self.waiting.extend(pasted(text.as_ref()));
        }
    }

    /// Types the characters of `text`. No key goes down, and control characters are dropped.
    pub fn type_text(&mut self, text: impl AsRef<str>) {
        self.waiting.extend(text.as_ref().chars().map(Event::Text));
    }

    /// Sends any event, such as `Event::Focus(false)` or `Event::Quit`.
    pub fn send(&mut self, event: Event) {
        if let Event::Mouse(mouse) = event {
            self.mouse = mouse.pos;
        }
        self.waiting.push(event);
    }

    /// Runs `frames` frames of one tick each, or fewer if the program ends.
    ///
    /// # Errors
    /// The error of a hook, which also ends the program.
    pub fn step(&mut self, frames: usize) -> Result<()> {
        let tick = period(self.session().settings().tick_rate);
        self.run_frames(frames, tick)
    }

    /// Runs one frame that took `elapsed`, and so holds no update, one or several.
    ///
    /// # Errors
    /// The error of a hook, which also ends the program.
    pub fn advance(&mut self, elapsed: Duration) -> Result<()> {
        self.run_frames(1, elapsed)
    }

    /// Plays a file made with `ONFRAME_RECORD` to its end. Call it before any other frame.
    ///
    /// A program that draws random numbers or loads saves in init needs [`App::replay`] in its
    /// place, since init has already run here.
    ///
    /// # Errors
    /// If the file is no replay of this program, if a hook fails, or if the run differs from the
    /// recorded one.
    ///
    /// [`App::replay`]: crate::App::replay
    pub fn replay(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.erased().replay_after_init(path.as_ref())?;
        self.play_to_the_end()
    }

    pub(crate) fn play_to_the_end(&mut self) -> Result<()> {
        self.sounds.clear();
        self.drive(&mut |session| session.play_to_the_end())?;
        self.mouse = self.erased().mouse();
        self.erased().end_replay()
    }

    /// The program's state.
    pub fn state(&self) -> &S {
        self.session().state()
    }

    /// The program's state, to set up a situation.
    pub fn state_mut(&mut self) -> &mut S {
        self.session_mut().state_mut()
    }

    /// The last frame.
    pub fn canvas(&mut self) -> &mut Canvas {
        self.erased().output().picture
    }

    /// What the program asked of the speaker in the last `step`, `advance` or `replay`; before
    /// any, in init.
    pub fn sounds(&self) -> &[Cue] {
        &self.sounds
    }

    /// Whether the program has neither quit nor failed.
    pub fn is_running(&self) -> bool {
        self.session().is_running()
    }

    /// Compares the last frame with `tests/snapshots/NAME.png`.
    ///
    /// Run the test once with `ONFRAME_UPDATE_SNAPSHOTS=1` to store the picture.
    ///
    /// # Panics
    /// If the snapshot is missing or any pixel differs. It then leaves `NAME.actual.png`, and
    /// `NAME.diff.png` with the differences in red, beside it.
    #[track_caller]
    pub fn assert_snapshot(&mut self, name: &str) {
        if let Err(error) = snapshot::check(self.canvas(), name) {
            panic!("{error:#}");
        }
    }

    /// Runs the destroy hooks and returns the state. Dropping a `Headless` runs them too.
    ///
    /// # Errors
    /// The first error of a destroy hook.
    pub fn finish(mut self) -> Result<S> {
        let ending = self.erased().finish(Ok(Ok(())));
        let session = self
            .session
            .take()
            .expect("only `finish` takes the session");
        ending.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(session.into_state())
    }

    fn run_frames(&mut self, frames: usize, elapsed: Duration) -> Result<()> {
        self.sounds.clear();
        let mut input = FrameInput {
            events: std::mem::take(&mut self.waiting),
            elapsed,
            ..FrameInput::default()
        };
        let result = self.drive(&mut |session| {
            for _ in 0..frames {
                if !session.is_running() {
                    break;
                }
                session.frame(&input)?;
                input.events.clear();
            }
            Ok(())
        });
        self.waiting = input.events;
        result
    }

    fn drive(
        &mut self,
        action: &mut dyn FnMut(&mut Session<dyn Program + '_>) -> Result<()>,
    ) -> Result<()> {
        let session: &mut Session<dyn Program> = self
            .session
            .as_deref_mut()
            .expect("only `finish` takes the session");
        let _text = TextSetting::UnderTest.set(true);
        let result = action(session);
        if result.is_err() {
            session.stop();
        }
        self.sounds.append(session.output().sounds);
        result
    }

    fn session(&self) -> &Session<WithHooks<'a, S>> {
        self.session
            .as_ref()
            .expect("only `finish` takes the session")
    }

    fn session_mut(&mut self) -> &mut Session<WithHooks<'a, S>> {
        self.session
            .as_mut()
            .expect("only `finish` takes the session")
    }

    fn erased(&mut self) -> &mut Session<dyn Program + '_> {
        self.session_mut()
    }
}

impl<S> Drop for Headless<'_, S> {
    fn drop(&mut self) {
        if self.session.is_some() {
            // There is nobody to tell of a failure here; `finish` is for that.
            let _ = self.erased().finish(Ok(Ok(())));
        }
    }
}
