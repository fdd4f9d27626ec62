//! The calls of a [`Ctx`] that are about keys, the mouse, fingers and pads.

use super::Ctx;
use super::watching::Sense;
use crate::input::{Button, IntoButtons, Stick, TextRequest};
use crate::math::Vec2;

impl Ctx {
    /// Whether a key or button is held. A tap too quick to span an update is down for one.
    ///
    /// This, [`pressed`](Self::pressed) and [`released`](Self::released) also take a
    /// [list](IntoButtons), and then ask about any of its buttons.
    pub fn down(&self, buttons: impl IntoButtons) -> bool {
        self.world.input.down(self.asked.noting(buttons))
    }

    /// Whether a key or button went down since the last update; in render, since the last render.
    ///
    /// Exactly one update sees each press. To count presses that share an update, use
    /// [`on_press`](crate::AppBuilder::on_press).
    pub fn pressed(&self, buttons: impl IntoButtons) -> bool {
        self.world.input.pressed(self.asked.noting(buttons))
    }

    /// Whether a key or button came up since the last update; in render, since the last render.
    pub fn released(&self, buttons: impl IntoButtons) -> bool {
        self.world.input.released(self.asked.noting(buttons))
    }

    /// The first key or button that [`pressed`](Self::pressed) is true of. A pad's button comes as
    /// that button on any pad.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let rebind = AppBuilder::new(Button::from(Key::Space))
    ///     .on_update_with(|jump, ctx| *jump = ctx.any_pressed().unwrap_or(*jump));
    /// ```
    pub fn any_pressed(&self) -> Option<Button> {
        self.world.input.any_pressed()
    }

    /// Where the mouse was when a button was [`pressed`](Self::pressed), if it was. By the time of
    /// the update, [`mouse`](Self::mouse) may have moved on.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(Vec::new())
    ///     .on_update_with(|targets, ctx| targets.extend(ctx.pressed_at(MouseButton::Right)));
    /// ```
    pub fn pressed_at(&self, buttons: impl IntoButtons) -> Option<Vec2> {
        self.world.input.pressed_at(self.asked.noting(buttons))
    }

    /// Where the arrows, W, A, S, D, and any pad's left stick and direction pad point together.
    /// y runs down, and the length is at most 1.
    pub fn direction(&self) -> Vec2 {
        self.watched.ask(Sense::Direction);
        self.world.input.direction()
    }

    /// Where a stick of gamepad number `pad` points. y runs down, and the length is at most 1.
    pub fn stick(&self, stick: Stick, pad: u8) -> Vec2 {
        self.watched.ask(Sense::Stick(pad.min(8) * 2 + stick as u8));
        self.world.input.stick(stick, pad)
    }

    /// Where the mouse is, in canvas pixels.
    pub fn mouse(&self) -> Vec2 {
        self.watched.ask(Sense::Pointer);
        self.world.input.devices.mouse
    }

    /// How far the mouse moved since the last update, in canvas pixels; in render, since the last
    /// render.
    pub fn mouse_delta(&self) -> Vec2 {
        self.watched.ask(Sense::Delta);
        self.world.input.mouse_delta()
    }

    /// Hides the mouse and holds it in the window, or lets it go. While it is locked,
    /// [`mouse`](Self::mouse) stays where it was and [`mouse_delta`](Self::mouse_delta) goes on.
    /// The user has the mouse back for as long as another window has the keyboard.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(0.0)
    ///     .on_click_with(|_, _, ctx| ctx.lock_mouse(true))
    ///     .on_press_with(Key::Escape, |_, ctx| ctx.lock_mouse(false))
    ///     .on_update_with(|heading, ctx| *heading += ctx.mouse_delta().x * 0.01);
    /// ```
    pub fn lock_mouse(&mut self, locked: bool) {
        self.world.locks_mouse = locked;
    }

    /// The id and position of each finger on the screen, up to ten. A finger keeps its id until it
    /// lifts. A tap too quick to span an update is there for one.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(0.0).on_update_with(|x, ctx| {
    ///     for (_id, pos) in ctx.touches() {
    ///         *x += if pos.x < 400.0 { -2.0 } else { 2.0 };
    ///     }
    /// });
    /// ```
    pub fn touches(&self) -> impl Iterator<Item = (u32, Vec2)> + use<> {
        self.world.input.touches()
    }

    /// Says whether the program takes text now. While it does, the user's input method (as for
    /// Chinese) is on and gets the keys first, pasting types, and a phone can show its keyboard.
    ///
    /// A program with an [`on_text`](crate::AppBuilder::on_text) or
    /// [`on_event`](crate::AppBuilder::on_event) hook starts out taking text, and a text field
    /// takes it by itself. The characters of the user's layout arrive either way.
    pub fn take_text(&mut self, takes: bool) {
        self.world.takes_text = takes.then(TextRequest::default);
    }

    /// Notches that the wheel turned since the last update; in render, since the last render.
    /// One notch up is `y = 1.0`.
    pub fn wheel(&self) -> Vec2 {
        self.watched.ask(Sense::Wheel);
        self.world.input.wheel()
    }
}
