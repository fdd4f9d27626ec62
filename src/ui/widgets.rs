//! The calls that declare widgets.

use std::fmt::Display;

use super::focus::Focus;
use super::group::{Group, Place, Theme};
use super::layout::{Metrics, Screen};
use super::pointer::Pointer;
use super::row::{Kind, Row, rewrite};
use super::slider::SliderValue;
use crate::canvas::Font;
use crate::math::{Interval, IntoVec2, Number};
use crate::raster::Color;

/// Widgets, stacked in a column and drawn over the render.
///
/// Declare them anew each frame in [`on_ui`](crate::AppBuilder::on_ui). They go in a panel at the
/// top left, which the strip under it drags and folds, until [`menu`](Self::menu) or
/// [`panel`](Self::panel) starts another column. The program never sees the clicks and presses
/// that a widget takes. For random numbers or sound, use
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
#[derive(Clone)]
pub struct Ui {
    /// Rows past `count` are left from earlier frames, for their buffers.
    pub(super) rows: Vec<Row>,
    pub(super) count: usize,
    /// The first is the panel in the corner. Those past `group` are left from earlier frames.
    pub(super) groups: Vec<Group>,
    pub(super) group: usize,
    pub(super) screen: Screen,
    pub(super) pointer: Pointer,
    pub(super) focus: Focus,
    /// The label that is being looked for.
    wanted: String,
}

impl Default for Ui {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            count: 0,
            groups: vec![Group::default()],
            group: 0,
            screen: Screen {
                scale: 1.0,
                ..Screen::default()
            },
            pointer: Pointer::default(),
            focus: Focus::default(),
            wanted: String::new(),
        }
    }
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

    /// A live graph of `value` over the last 240 frames, scaled to fit, with its range.
    pub fn plot(&mut self, label: impl Display, value: impl Number) {
        self.row(Kind::Plot, &label).add_sample(value.to_f32());
    }

    /// A line to type `text` in, with a caret, a selection and the clipboard. Returns `true` on
    /// Enter. On a gamepad, right adds a letter, up and down change it, and left removes it.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new((String::new(), false)).on_ui(|(name, entered), ui| {
    ///     ui.menu((400, 225));
    ///     *entered |= ui.text_field("Name", name);
    /// });
    /// let mut game = app.build().headless()?;
    /// game.step(1)?;
    /// game.type_text("Zoë");
    /// game.tap(Key::Enter);
    /// game.step(1)?;
    /// assert_eq!(*game.state(), ("Zoë".into(), true));
    /// # anyhow::Ok(())
    /// ```
    pub fn text_field(&mut self, label: impl Display, text: &mut String) -> bool {
        self.row(Kind::Field, &label);
        self.edit(text)
    }

    /// Makes the widgets after it a menu, centred on `center`.
    ///
    /// A menu is part of the game: it is sized by the canvas, in pixel art too, and has a focus.
    /// The arrows, W, A, S, D, a direction pad or a stick move the focus and set sliders, and
    /// Enter, Space or the south button chooses. A menu of labels alone takes no keys.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new((false, 0.5)).on_ui_with(|(playing, volume), ui, ctx| {
    ///     if !*playing {
    ///         ui.menu(ctx.size() / 2.0);
    ///         ui.colors(Color::IVORY, Color::MIDNIGHT_BLUE, Color::CRIMSON);
    ///         *playing = ui.button("Play");
    ///         ui.slider("Volume", volume, 0..=1);
    ///     }
    /// });
    /// ```
    pub fn menu(&mut self, center: impl IntoVec2) {
        self.start_group(Place::Menu(center.into_vec2()));
    }

    /// Puts the widgets after it in another panel, with its top left at `pos`.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(0.0).on_ui(|speed, ui| {
    ///     ui.panel((610, 4));
    ///     ui.slider("speed", speed, 0..=10);
    /// });
    /// ```
    pub fn panel(&mut self, pos: impl IntoVec2) {
        self.start_group(Place::At(pos.into_vec2()));
    }

    /// Sets the font of this panel or menu, and of those after it. The corner panel keeps it
    /// from one frame to the next.
    pub fn font(&mut self, font: &Font) {
        self.theme().font = Some(font.clone());
    }

    /// Sets the size of the text in this panel or menu, and in those after it. The widgets grow
    /// with it. A panel's is 13.
    pub fn text_size(&mut self, size: impl Number) {
        self.theme().text_size = Some(size.to_f32()).filter(|size| (1.0..=1e4).contains(size));
    }

    /// Sets the colours of this panel or menu, and of those after it. `accent` fills sliders and
    /// marks the focus.
    pub fn colors(&mut self, text: Color, background: Color, accent: Color) {
        let theme = self.theme();
        (theme.text, theme.background, theme.accent) = (text, background, accent);
    }

    fn theme(&mut self) -> &mut Theme {
        &mut self.groups[self.group].theme
    }

    fn start_group(&mut self, place: Place) {
        let theme = self.theme().clone();
        self.group += 1;
        if self.group == self.groups.len() {
            self.groups.push(Group::default());
        }
        let group = &mut self.groups[self.group];
        let was_menu = group.is_menu();
        group.place = place;
        if group.is_menu() || was_menu {
            *group = Group {
                place,
                ..Group::default()
            };
        }
        group.theme = theme;
    }

    fn edit(&mut self, text: &mut String) -> bool {
        let (row, group) = (&mut self.rows[self.count - 1], &self.groups[self.group]);
        let entered = row
            .field
            .apply(text, Metrics::of(group, self.screen).style(group));
        row.value.clone_from(text);
        entered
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
        if same.is_none() && row.chosen && self.groups[self.group].is_menu() {
            // The second click of two must not choose something on the next screen.
            row.clicks = 0;
        }
        row.label.clone_from(&self.wanted);
        row.group = self.group;
        row
    }
}
