//! The calls that declare widgets.

use std::fmt::Display;

use super::pointer::Pointer;
use super::row::{Kind, Row, decimals, rewrite};
use crate::canvas::{Digest, Font};
use crate::input::Event;
use crate::math::{Interval, Number};

/// How many frames a plot shows.
pub(super) const PLOT_SAMPLES: usize = 240;

/// A panel of widgets, stacked at the top left of the canvas and drawn over the render.
///
/// Declare them anew each frame in [`on_ui`](crate::AppBuilder::on_ui). The program never sees
/// the clicks that land on the panel. For random numbers or sound, use
/// [`on_ui_with`](crate::AppBuilder::on_ui_with).
///
/// ```
/// # use onframe::prelude::*;
/// struct Fall { gravity: f32, speed: f32, paused: bool }
///
/// let app = AppBuilder::new(Fall { gravity: 9.8, speed: 0.0, paused: false }).on_ui(|s, ui| {
///     ui.label("A falling stone");
///     ui.slider("gravity", &mut s.gravity, 0.0..=20.0);
///     ui.checkbox("paused", &mut s.paused);
///     ui.plot("speed", s.speed);
///     if ui.button("drop again") {
///         s.speed = 0.0;
///     }
/// });
/// ```
#[derive(Clone, Default)]
pub struct Ui {
    /// Rows past `count` are left from earlier frames, for their buffers.
    pub(super) rows: Vec<Row>,
    pub(super) count: usize,
    pub(super) font: Option<Font>,
    pub(super) pointer: Pointer,
    /// The width of a row. It only grows, so that the panel holds still while numbers change.
    pub(super) width: f32,
    /// The label that is being looked for.
    wanted: String,
}

impl Ui {
    /// A line of text.
    pub fn label(&mut self, text: impl Display) {
        self.row(Kind::Label, &text);
    }

    /// A button. Returns `true` once for each click.
    pub fn button(&mut self, label: impl Display) -> bool {
        self.row(Kind::Button, &label).take_click()
    }

    /// A box that flips `checked`. Returns `true` when it did.
    pub fn checkbox(&mut self, label: impl Display, checked: &mut bool) -> bool {
        let row = self.row(Kind::Checkbox, &label);
        let clicked = row.take_click();
        *checked ^= clicked;
        row.level = f32::from(*checked);
        clicked
    }

    /// One of several choices: a click sets `value` to `option`. Returns `true` when that changed it.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(Color::RED).on_ui(|ink, ui| {
    ///     ui.radio("red", ink, Color::RED);
    ///     ui.radio("gold", ink, Color::GOLD);
    /// });
    /// ```
    pub fn radio<T: PartialEq>(&mut self, label: impl Display, value: &mut T, option: T) -> bool {
        let row = self.row(Kind::Radio, &label);
        let (clicked, chosen) = (std::mem::take(&mut row.clicks) > 0, *value == option);
        row.level = f32::from(chosen);
        if clicked {
            *value = option;
        }
        clicked && !chosen
    }

    /// A bar that sets `value`, a number of any type, within `range`. Returns `true` when it did.
    pub fn slider<N: SliderValue>(
        &mut self,
        label: impl Display,
        value: &mut N,
        range: impl Interval,
    ) -> bool {
        let before = value.to_f64();
        let row = self.row(Kind::Slider, &label);
        if let Some(picked) = row.slide(before, range.ends(), N::WHOLE) {
            *value = N::from_f64(picked);
        }
        value.to_f64().total_cmp(&before).is_ne()
    }

    /// A live graph of `value` over the last 240 frames, scaled to fit.
    pub fn plot(&mut self, label: impl Display, value: impl Number) {
        self.add_sample(&label, value.to_f32());
    }

    /// Sets the font of every widget, for labels that the built-in one cannot show.
    pub fn font(&mut self, font: &Font) {
        self.font = Some(font.clone());
    }

    /// Acts on `event`, and returns what the program should see of it.
    pub(crate) fn filter(&mut self, event: Event) -> Option<Event> {
        self.pointer.filter(event, &mut self.rows[..self.count])
    }

    pub(crate) fn begin(&mut self) {
        self.count = 0;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Adds what the program asked the widgets to show. Stored replays hold the result.
    pub(crate) fn add_to(&self, digest: &mut Digest) {
        for row in &self.rows[..self.count] {
            digest.add((row.label.as_str(), row.level));
            digest.add(row.samples.back());
        }
    }

    /// The next row. Widgets come and go, so it is known by its label; labels change too, so failing
    /// that, by its turn among its kind.
    fn row(&mut self, kind: Kind, label: &dyn Display) -> &mut Row {
        rewrite(&mut self.wanted, label);
        let unused = &self.rows[self.count..];
        let same = unused
            .iter()
            .position(|row| row.kind == kind && row.label == self.wanted);
        let found = same
            .or_else(|| unused.iter().position(|row| row.kind == kind))
            .unwrap_or(unused.len());
        if found == unused.len() {
            self.rows.push(Row {
                kind,
                ..Row::default()
            });
        }
        self.rows[self.count..=self.count + found].rotate_right(1);
        self.count += 1;
        let row = &mut self.rows[self.count - 1];
        row.label.clone_from(&self.wanted);
        row
    }

    fn add_sample(&mut self, label: &dyn Display, value: f32) {
        let row = self.row(Kind::Plot, label);
        if row.samples.len() == PLOT_SAMPLES {
            row.samples.pop_front();
        }
        row.samples.reserve_exact(PLOT_SAMPLES - row.samples.len());
        row.samples.push_back(value);
        let decimals = if value.fract() == 0.0 {
            0
        } else {
            decimals(value.into()) + 1
        };
        rewrite(&mut row.value, &format_args!("{value:.decimals$}"));
    }
}

/// A number that a [`Ui::slider`] can set: any of Rust's number types.
pub trait SliderValue: Number {
    #[doc(hidden)]
    const WHOLE: bool;
    #[doc(hidden)]
    fn from_f64(value: f64) -> Self;
}

macro_rules! slider_values {
    ($whole:literal: $($number:ty)*) => {$(
        impl SliderValue for $number {
            const WHOLE: bool = $whole;

            fn from_f64(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}
slider_values!(false: f32 f64);
slider_values!(true: i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
