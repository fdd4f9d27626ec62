//! The builder's `on_` methods. Each plain one is its `_with` twin, less the [`Ctx`].

use std::panic::Location;

use super::AppBuilder;
use crate::canvas::Canvas;
use crate::input::{
    Buttons, Event, Gamepad, IntoButtons, Keyboard, Mouse, MouseAction, MouseButton,
};
use crate::math::{Rect, Vec2};
use crate::runtime::{Ctx, Outcome, into_result};
use crate::ui::Ui;

/// Writes both twins of a hook that runs at one stage of the loop.
macro_rules! stage_hooks {
    ($($(#[$doc:meta])* $plain:ident, $with:ident: $list:ident, $call:ident($($arg:ident: $type:ty)?);)*) => {$(
        $(#[$doc])*
        #[allow(unused_mut)]
        #[track_caller]
        pub fn $plain<R: Outcome>(self, mut hook: impl $call(&mut S $(, $type)?) -> R + 'a) -> Self {
            self.$with(move |state, $($arg,)? _| hook(state $(, $arg)?))
        }

        #[doc = concat!("As [`", stringify!($plain), "`](Self::", stringify!($plain), "), with a [`Ctx`] last.")]
        #[allow(unused_mut)]
        #[track_caller]
        pub fn $with<R: Outcome>(mut self, mut hook: impl $call(&mut S, $($type,)? &mut Ctx) -> R + 'a) -> Self {
            self = self.with_crate_of(&hook);
            let site = (stringify!($plain), Location::caller());
            self.program().$list.push(Box::new(move |state, $($arg,)? ctx| {
                ctx.watched.enter(site);
                into_result(hook(state, $($arg,)? ctx))
            }));
            self
        }
    )*};
}

/// Writes both twins of a hook that runs for the events that `$pick` picks.
macro_rules! event_hooks {
    ($($(#[$doc:meta])* $plain:ident, $with:ident: ($($arg:ident: $type:ty)?) = $pick:expr;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $plain<R: Outcome>(self, mut hook: impl FnMut(&mut S $(, $type)?) -> R + 'a) -> Self {
            self.$with(move |state, $($arg,)? _| hook(state $(, $arg)?))
        }

        #[doc = concat!("As [`", stringify!($plain), "`](Self::", stringify!($plain), "), with a [`Ctx`] last.")]
        #[track_caller]
        pub fn $with<R: Outcome>(self, mut hook: impl FnMut(&mut S, $($type,)? &mut Ctx) -> R + 'a) -> Self {
            self.with_crate_of(&hook).on_picked(stringify!($plain), $pick, move |state, ($($arg,)?), ctx| hook(state, $($arg,)? ctx))
        }
    )*};
}

/// Picks the events of one variant, with its value.
macro_rules! variant {
    ($variant:ident) => {
        |event, _| match event {
            Event::$variant(value) => Some((value,)),
            _ => None,
        }
    };
}

impl<'a, S> AppBuilder<'a, S> {
    stage_hooks! {
        /// Runs once, before the first frame. The time that it takes is not made up for.
        ///
        /// ```
        /// # use onframe::prelude::*;
        /// let app = AppBuilder::new(Vec::new())
        ///     .on_init_with(|stars, ctx| stars.resize_with(100, || ctx.random(0..800)));
        /// ```
        on_init, on_init_with: init, FnOnce();

        /// Declares sliders, buttons and plots once a frame, before its updates. See [`Ui`].
        on_ui, on_ui_with: ui, FnMut(ui: &mut Ui);

        /// Runs once a tick: 60 times a second on every machine, unless
        /// [`tick_rate`](Self::tick_rate) says otherwise.
        ///
        /// ```
        /// # use onframe::prelude::*;
        /// let app = AppBuilder::new(0.0_f32).on_update(|x| *x += 2.0);
        /// ```
        on_update, on_update_with: update, FnMut();

        /// Draws, once a frame.
        ///
        /// ```
        /// # use onframe::prelude::*;
        /// let app = AppBuilder::new(3).on_render(|lives, canvas| {
        ///     canvas.text(format_args!("lives: {lives}"), (10, 10), Color::WHITE);
        /// });
        /// ```
        on_render, on_render_with: render, FnMut(canvas: &mut Canvas);

        /// Runs once, last: after quit, close, Ctrl-C, an error, a panic or a lost display.
        on_destroy, on_destroy_with: destroy, FnOnce();
    }

    event_hooks! {
        /// Gets every [`Event`], in the order that they happened.
        on_event, on_event_with: (event: Event) = |event, _| Some((event,));

        /// Gets each press, repeat and release of a key.
        ///
        /// ```
        /// # use onframe::prelude::*;
        /// let app = AppBuilder::new(String::new()).on_keyboard(|name, k| {
        ///     if k.key == Key::Backspace && k.action != KeyAction::Released {
        ///         name.pop();
        ///     }
        /// });
        /// ```
        on_keyboard, on_keyboard_with: (keyboard: Keyboard) = variant!(Keyboard);

        /// Gets each move, press, release and scroll of the mouse.
        on_mouse, on_mouse_with: (mouse: Mouse) = variant!(Mouse);

        /// Gets each typed character, in the user's own layout, and never a control character.
        /// See [`Ctx::take_text`] for input methods and pasting.
        ///
        /// ```
        /// # use onframe::prelude::*;
        /// let app = AppBuilder::new(String::new()).on_text(|name, ch| name.push(ch));
        /// ```
        on_text, on_text_with: (ch: char) = variant!(Text);

        /// Gets the position each time the left button goes down on the canvas.
        ///
        /// ```
        /// # use onframe::prelude::*;
        /// let app = AppBuilder::new(Vec::new()).on_click(|dots, pos| dots.push(pos));
        /// ```
        on_click, on_click_with: (pos: Vec2) = click;

        /// Gets the window's new size; see [`Event::Resize`].
        on_resize, on_resize_with: (size: Vec2) = variant!(Resize);

        /// Gets whether the window has the keyboard, when that changes. Everything held has been
        /// released before a `false`.
        on_focus, on_focus_with: (focused: bool) = variant!(Focus);

        /// Gets what happens to each gamepad. Real pads need the `gamepad` feature.
        on_gamepad, on_gamepad_with: (pad: Gamepad) = variant!(Gamepad);

        /// Runs when the user asks to close: by the close button, the
        /// [`quit_key`](Self::quit_key) or Ctrl-C. It cannot be cancelled.
        on_quit, on_quit_with: () = |event, _| (event == Event::Quit).then_some(());
    }

    /// Runs each time a key, mouse button or pad button goes down, but not when a key repeats.
    /// It also takes a [list](IntoButtons).
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(false).on_press(Key::P, |paused| *paused = !*paused);
    /// ```
    #[track_caller]
    pub fn on_press<R: Outcome>(
        self,
        buttons: impl IntoButtons,
        mut hook: impl FnMut(&mut S) -> R + 'a,
    ) -> Self {
        self.on_press_with(buttons, move |state, _| hook(state))
    }

    /// As [`on_press`](Self::on_press), with a [`Ctx`] last.
    #[track_caller]
    pub fn on_press_with<R: Outcome>(
        mut self,
        buttons: impl IntoButtons,
        mut hook: impl FnMut(&mut S, &mut Ctx) -> R + 'a,
    ) -> Self {
        let buttons = Buttons::of(buttons);
        self.program().wanted.add_buttons(buttons);
        let pick = move |event: Event, _: &Ctx| event.presses(buttons).then_some(());
        self.with_crate_of(&hook)
            .on_picked("on_press", pick, move |state, (), ctx| hook(state, ctx))
    }

    #[track_caller]
    fn on_picked<T, R: Outcome>(
        mut self,
        name: &'static str,
        pick: impl Fn(Event, &Ctx) -> Option<T> + 'a,
        mut hook: impl FnMut(&mut S, T, &mut Ctx) -> R + 'a,
    ) -> Self {
        let site = (name, Location::caller());
        let hook = move |state: &mut S, event, ctx: &mut Ctx| match pick(event, ctx) {
            Some(picked) => {
                ctx.watched.enter(site);
                into_result(hook(state, picked, ctx))
            }
            None => Ok(()),
        };
        self.program().wanted.add_hook(name);
        self.program().event.push((name, Box::new(hook)));
        self
    }
}

fn click(event: Event, ctx: &Ctx) -> Option<(Vec2,)> {
    let Event::Mouse(Mouse {
        pos,
        action: MouseAction::Pressed(MouseButton::Left),
    }) = event
    else {
        return None;
    };
    Rect::new(Vec2::ZERO, ctx.size())
        .contains(pos)
        .then_some((pos,))
}
