//! Where widgets go. The program's state follows from this, through clicks, so it depends on the
//! canvas and the settings, and never on the real window.

use super::group::{Group, Place};
use super::row::{Kind, Row};
use crate::canvas::{Font, TextStyle};
use crate::math::{Rect, Vec2, vec2};

/// The height of a line of text, in dots.
const LINE: f32 = 13.0;

/// What widgets are laid out on.
#[derive(Clone, Copy, Default)]
pub(super) struct Screen {
    pub size: Vec2,
    /// How many times larger than the canvas the window opens.
    pub scale: f32,
    pub pixel_art: bool,
    /// Replays of version 1 click on panels that are sized by the canvas and by the pixel font,
    /// and have no handle.
    pub version_1: bool,
}

/// The lengths of one group, in canvas units.
#[derive(Clone, Copy)]
pub(super) struct Metrics {
    /// The thinnest line.
    pub dot: f32,
    pub gap: f32,
    pub inset: f32,
    /// Corners are square, and the font is a pixel font.
    pub blocky: bool,
    narrowest: f32,
    text_size: f32,
}

impl Metrics {
    /// A panel is a tool, sized for the window. A menu is part of the game, and in its pixels.
    pub fn of(group: &Group, screen: Screen) -> Self {
        let is_tool = !group.is_menu() && !screen.version_1;
        let blocky = !is_tool && (screen.pixel_art || screen.version_1);
        let scale = if is_tool { screen.scale } else { 1.0 };
        let side = screen.size.min_element() * scale;
        let usual = match (group.is_menu(), blocky) {
            (false, _) => (side / 600.0).round().max(1.0),
            (true, true) => (side / 200.0).round().max(1.0),
            (true, false) => (side / 270.0).max(1.0),
        };
        let text_size = group.theme.text_size.unwrap_or(LINE * usual) / scale;
        let dot = text_size / LINE;
        let dot = if blocky { dot.round().max(1.0) } else { dot };
        let (gap, inset, narrowest) = match (group.is_menu(), side >= 300.0) {
            (false, true) => (4.0, 3.0, 170.0),
            (false, false) => (1.0, 0.0, 60.0),
            (true, true) => (4.0, 3.0, 130.0),
            (true, false) => (2.0, 1.0, 90.0),
        };
        Self {
            dot,
            gap: gap * dot,
            inset: inset * dot,
            blocky,
            narrowest: narrowest * dot,
            text_size,
        }
    }

    pub fn style(self, group: &Group) -> TextStyle<'_> {
        let style = TextStyle::new(group.theme.text).size(self.text_size);
        match &group.theme.font {
            Some(font) => style.font(font),
            None if self.blocky => style.font(Font::built_in(true)),
            // At this size its letters are as wide as the pixel font's.
            None => (style.font(Font::built_in(false)))
                .size(self.text_size * 12.0 / LINE)
                .line_height(self.text_size),
        }
    }

    /// `style` for a plot's range. A pixel font has no smaller size.
    pub fn small(self, style: TextStyle) -> TextStyle {
        style.size(self.text_size * if self.blocky { 1.0 } else { 0.75 })
    }

    pub fn line(self) -> f32 {
        self.text_size + 2.0 * self.inset
    }

    pub fn indent(self) -> f32 {
        2.0 * self.dot + self.inset
    }

    /// The room that a checkbox or radio button takes before its label.
    pub fn mark(self) -> f32 {
        13.0 * self.dot
    }

    fn round_up(self, length: f32) -> f32 {
        let step = self.dot.min(1.0);
        // Float error must not add a step.
        (length / step - 0.01).ceil() * step
    }
}

/// Stacks the rows of `group`, and starts another column when the canvas runs out.
pub(super) fn lay_out(group: &mut Group, rows: &mut [Row], screen: Screen) {
    let metrics = Metrics::of(group, screen);
    let (gap, style) = (metrics.gap, metrics.style(group));
    let least = if group.is_menu() { 0.0 } else { group.width };
    let widths = rows.iter().map(|row| needed_width(row, metrics, style));
    let width = widths.fold(least.max(metrics.narrowest), f32::max);

    let top = if let Place::At(pos) = group.place {
        pos.y
    } else {
        gap
    };
    let mut corner = Vec2::ZERO;
    let mut size = Vec2::ZERO;
    for row in rows.iter_mut() {
        let graph = f32::from(row.kind == Kind::Plot) * 2.0 * metrics.line();
        let text = metrics.round_up(style.measure(&row.label).y) + 2.0 * metrics.inset;
        let row_size = vec2(width, text.max(metrics.line()) + graph);
        if corner.y > 0.0 && top + corner.y + row_size.y + gap > screen.size.y {
            corner = vec2(corner.x + width + 3.0 * gap, 0.0);
        }
        let above = if corner.y == 0.0 { gap } else { 0.0 };
        row.rect = Rect::new(corner + vec2(gap, above), row_size);
        row.backing = Rect::new(corner, row_size + vec2(2.0 * gap, above + gap));
        corner.y = row.backing.max().y;
        size = size.max(row.backing.max());
        if row.kind == Kind::Field {
            place_field(row, metrics, style);
        }
    }

    group.width = width;
    group.handle = Rect::default();
    let origin = match group.place {
        Place::Menu(center) => (center - size / 2.0).round(),
        Place::Corner if screen.version_1 => Vec2::splat(gap),
        Place::Corner => place_panel(group, Vec2::splat(gap), corner, metrics, screen),
        Place::At(pos) => place_panel(group, pos, corner, metrics, screen),
    };
    for row in rows {
        for rect in [&mut row.rect, &mut row.backing, &mut row.field.rect] {
            rect.pos += origin;
            rect.size *= f32::from(!group.folded);
        }
    }
}

/// Puts the handle at `end`, under the last row, and returns the panel's top left corner. It
/// cannot be dragged out of reach.
fn place_panel(group: &mut Group, home: Vec2, end: Vec2, metrics: Metrics, screen: Screen) -> Vec2 {
    let width = group.width + 2.0 * metrics.gap;
    group.handle = if group.folded {
        Rect::new(Vec2::ZERO, (width, metrics.line()))
    } else {
        Rect::new(end, (width, 10.0 * metrics.dot))
    };
    let room = screen.size - home - group.handle.max();
    group.moved = group.moved.min(room.max(Vec2::ZERO)).max(-home);
    let origin = home + (group.moved / metrics.dot).round() * metrics.dot;
    group.handle.pos += origin;
    origin
}

/// Puts a field's box after its label, and scrolls its text to show the caret.
fn place_field(row: &mut Row, metrics: Metrics, style: TextStyle) {
    let (label, margins) = (style.measure(&row.label).x, 2.0 * metrics.indent());
    let before = Vec2::X * f32::from(label > 0.0) * metrics.round_up(label + margins);
    let field = &mut row.field;
    field.rect = Rect::new(row.rect.pos + before, row.rect.size - before);
    let room = field.rect.size.x - margins;
    let caret = style.caret_x(&row.value, field.caret(&row.value));
    let most = caret.min(style.measure(&row.value).x - room);
    field.scroll = field.scroll.max(caret - room).min(most).max(0.0);
}

fn needed_width(row: &Row, metrics: Metrics, style: TextStyle) -> f32 {
    let beside = match row.kind {
        Kind::Label | Kind::Button => 0.0,
        Kind::Checkbox | Kind::Radio => metrics.mark(),
        Kind::Slider | Kind::Plot => {
            style.measure(&row.value).x.max(24.0 * metrics.dot) + 6.0 * metrics.dot
        }
        Kind::Field => 0.7 * metrics.narrowest,
    };
    metrics.round_up(style.measure(&row.label).x + beside + 2.0 * metrics.indent())
}
