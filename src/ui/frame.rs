//! What the engine does with the widgets in each frame.

use super::group::Theme;
use super::layout::{Metrics, lay_out};
use super::look::Painter;
use super::pointer::{row_at, takes_press};
use super::row::{Kind, Row};
use super::widgets::Ui;
use crate::canvas::{Canvas, Digest, TextSetting};
use crate::input::{
    Devices, Event, Key, Mouse, MouseAction, MouseButton, TextRequest, TouchAction,
};
use crate::math::{Rect, Vec2};

impl Ui {
    pub(crate) fn new(scale: u32, pixel_art: bool) -> Self {
        let mut ui = Self::default();
        (ui.screen.scale, ui.screen.pixel_art) = (scale as f32, pixel_art);
        ui
    }

    /// Acts on `event`, and returns what the program should see of it. `seen` is the devices as
    /// the program knows them.
    ///
    /// Releases pass through: one whose press was taken here is dropped later as a stray, and one
    /// that ends a drag begun in the game must reach it.
    pub(crate) fn filter(&mut self, event: Event, seen: &Devices) -> Option<Event> {
        let (groups, rows) = (
            &mut self.groups[..=self.group],
            &mut self.rows[..self.count],
        );
        if event == Event::Focus(false) {
            self.pointer.release(rows);
            self.focus.release();
        }
        // The first finger also comes as the mouse, which works the widget.
        if let Event::Touch(touch) = event {
            let taken =
                touch.action == TouchAction::Pressed && takes_press(touch.pos, groups, rows);
            return (!taken).then_some(event);
        }
        let Event::Mouse(mouse @ Mouse { pos, action }) = event else {
            return (!self.focus.take(event, seen, groups, rows)).then_some(event);
        };
        if !pos.is_finite() {
            return None;
        }
        let hovers = pos != self.pointer.pos && self.pointer.grab.is_none();
        self.pointer.follow(mouse, groups, rows, self.screen);

        let under = row_at(rows, pos).filter(|&row| rows[row].takes_input());
        let in_menu = under.is_some_and(|row| groups[rows[row].group].is_menu());
        if action == MouseAction::Pressed(MouseButton::Left) {
            let takes_keys = |&row: &usize| in_menu || rows[row].kind == Kind::Field;
            let stays = self
                .focus
                .row
                .filter(|&row| groups[rows[row].group].is_menu());
            self.focus.set(under.filter(takes_keys).or(stays), rows);
        } else if hovers && in_menu && self.focus.field(rows).is_none() {
            self.focus.set(under, rows);
        }

        let acts = matches!(action, MouseAction::Pressed(_) | MouseAction::Scrolled(_));
        Some(if acts && takes_press(pos, groups, rows) {
            Event::mouse(pos, MouseAction::Moved)
        } else {
            event
        })
    }

    /// Comes before the program declares its widgets on a canvas of `size`.
    pub(crate) fn begin(&mut self, size: Vec2) {
        (self.count, self.group, self.screen.size) = (0, 0, size);
        let theme = &mut self.groups[0].theme;
        *theme = Theme {
            font: theme.font.take(),
            ..Theme::default()
        };
        self.screen.version_1 = TextSetting::OldReplay.get();
    }

    /// Comes after it.
    pub(crate) fn end(&mut self) {
        let (rows, unused) = self.rows.split_at_mut(self.count);
        unused.iter_mut().for_each(Row::retire);
        self.groups
            .iter_mut()
            .for_each(|group| group.handle = Rect::default());
        for rows in rows.chunk_by_mut(|a, b| a.group == b.group) {
            lay_out(&mut self.groups[rows[0].group], rows, self.screen);
        }
        self.focus.settle(&self.groups, rows);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Asks for the input method, or a phone's keyboard, while a text field has the focus.
    pub(crate) fn text_request(&self) -> Option<TextRequest> {
        let row = &self.rows[self.focus.field(&self.rows)?];
        Some(TextRequest {
            area: Some(row.field.rect),
            selection: row.value[row.field.selection(&row.value)].into(),
            unsure: false,
        })
    }

    /// Whether a press of `key` would go to a text field.
    pub(crate) fn types(&self, key: Key) -> bool {
        self.focus.types(key, &self.groups, &self.rows)
    }

    /// The place and label of each widget that takes clicks.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn targets(&self) -> impl Iterator<Item = (Rect, &str)> {
        let rows = self.rows[..self.count].iter();
        let shown = rows.filter(|row| row.takes_input() && row.rect.size.x > 0.0);
        shown.map(|row| (row.rect, row.label.as_str()))
    }

    /// Adds what the program asked the widgets to show. Stored replays hold the result.
    pub(crate) fn add_to(&self, digest: &mut Digest) {
        for row in &self.rows[..self.count] {
            digest.add((row.label.as_str(), row.level));
            digest.add(row.samples.back());
            if row.kind == Kind::Field {
                digest.add(row.value.as_str());
            }
        }
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let pixel_art = canvas.is_pixel_art();
        let focused = self.focus.row.map(|row| &self.rows[row]);
        for rows in self.rows[..self.count].chunk_by(|a, b| a.group == b.group) {
            let group = &self.groups[rows[0].group];
            let metrics = Metrics::of(group, self.screen);
            canvas.set_pixel_art(pixel_art && metrics.blocky);
            Painter::new(canvas, group, metrics, self.pointer).group(rows, focused);
        }
        canvas.set_pixel_art(pixel_art);
    }
}
