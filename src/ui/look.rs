//! How widgets are drawn. Every shade comes from the theme's three colours.

use super::group::Group;
use super::layout::Metrics;
use super::pointer::Pointer;
use super::row::{Kind, PLOT_SAMPLES, Rounded, Row};
use crate::canvas::{Canvas, Stroke, TextStyle};
use crate::math::{Rect, Vec2, vec2};
use crate::raster::Color;

pub(super) struct Painter<'a> {
    canvas: &'a mut Canvas,
    group: &'a Group,
    metrics: Metrics,
    style: TextStyle<'a>,
    pointer: Pointer,
}

impl<'a> Painter<'a> {
    pub fn new(
        canvas: &'a mut Canvas,
        group: &'a Group,
        metrics: Metrics,
        pointer: Pointer,
    ) -> Self {
        Self {
            canvas,
            group,
            metrics,
            style: metrics.style(group).middle(),
            pointer,
        }
    }

    pub fn group(&mut self, rows: &[Row], focused: Option<&Row>) {
        let handle = self.group.handle;
        if self.group.folded {
            self.backing(handle);
            let title = rows[0].label.lines().next().unwrap_or_default();
            let left = handle.pos.x + self.metrics.gap + self.metrics.indent();
            let style = self.style.color(self.shade(0.7));
            self.canvas.text(title, (left, handle.center().y), style);
            return self.chevron(
                vec2(handle.max().x - self.metrics.mark(), handle.center().y),
                1.0,
            );
        }
        for column in rows.chunk_by(|a, b| a.backing.pos.x == b.backing.pos.x) {
            let (top, last) = (column[0].backing.pos, column[column.len() - 1].backing);
            let below = f32::from(handle.pos.x == top.x) * handle.size.y;
            self.backing(Rect::new(top, last.max() - top + vec2(0.0, below)));
        }
        for row in rows {
            self.row(
                row,
                focused.is_some_and(|focused| std::ptr::eq(focused, row)),
            );
        }
        if handle.size.x > 0.0 {
            self.chevron(handle.center() - vec2(0.0, self.metrics.gap / 2.0), -1.0);
        }
    }

    fn row(&mut self, row: &Row, focused: bool) {
        let (rect, metrics, accent) = (row.rect, self.metrics, self.group.theme.accent);
        let hot = focused || (!self.group.is_menu() && self.is_under_mouse(rect));
        let lift = if hot { 0.07 } else { 0.0 };
        let heading = if row.kind == Kind::Plot {
            metrics.line()
        } else {
            rect.size.y
        };
        let mut text = rect.pos + vec2(metrics.indent(), heading / 2.0);
        let mut style = self.style;
        match row.kind {
            Kind::Label => {}
            Kind::Button if focused || row.grabbed => self.fill(rect, accent),
            Kind::Button => self.fill(rect, self.shade(0.14 + lift)),
            Kind::Checkbox | Kind::Radio => {
                self.fill(rect, self.shade(lift));
                self.mark(row, text + vec2(4.0 * metrics.dot, 0.0));
                text.x += metrics.mark();
            }
            Kind::Slider => self.slider(row, lift),
            Kind::Plot => self.plot(row),
            Kind::Field => self.field(row, focused),
        }
        if focused && !matches!(row.kind, Kind::Button | Kind::Field) {
            self.outline(rect, accent.lerp(self.group.theme.text, 0.4));
        }
        if matches!(row.kind, Kind::Slider | Kind::Plot) {
            let right = (rect.max().x - metrics.indent(), text.y);
            self.canvas.text(&row.value, right, style.right());
        }
        if row.kind == Kind::Button || (row.kind == Kind::Label && self.group.is_menu()) {
            (text.x, style) = (rect.center().x, style.centered());
        }
        self.canvas.text(&row.label, text, style);
    }

    fn slider(&mut self, row: &Row, lift: f32) {
        let (rect, theme) = (row.rect, &self.group.theme);
        self.fill(rect, self.shade(0.08 + lift));
        let (radius, color) = (self.radius(), theme.accent.lerp(theme.text, lift));
        let filled = Rect::new(rect.pos, rect.size * vec2(row.level, 1.0));
        self.canvas.with_clip(filled, |canvas| {
            canvas.fill_round_rect(rect.pos, rect.size, radius, color);
        });
    }

    /// The box of a checkbox, or the ring of a radio button.
    fn mark(&mut self, row: &Row, center: Vec2) {
        let (dot, theme, on) = (self.metrics.dot, &self.group.theme, row.level > 0.0);
        let fill = if on { theme.accent } else { self.shade(0.22) };
        let square = |side: f32| Rect::from_center(center, Vec2::splat(side * dot));
        if self.metrics.blocky {
            self.fill(square(9.0), fill);
            self.fill(square(if on { 5.0 } else { 0.0 }), theme.text);
        } else if row.kind == Kind::Radio {
            self.canvas.fill_circle(center, 6.0 * dot, fill);
            self.canvas
                .fill_circle(center, 2.5 * dot * row.level, theme.text);
        } else {
            self.fill(square(12.0), fill);
            let tick = [vec2(-3.0, 0.2), vec2(-0.8, 2.5), vec2(3.2, -2.6)];
            let width = Stroke::new(1.6 * dot * row.level).round();
            self.canvas
                .polyline(tick.map(|point| center + point * dot), width, theme.text);
        }
    }

    fn plot(&mut self, row: &Row) {
        let (metrics, theme) = (self.metrics, &self.group.theme);
        self.fill(row.rect, self.shade(0.05));
        let (graph, margin) = (
            vec2(row.rect.size.x, 2.0 * metrics.line()),
            metrics.indent(),
        );
        let area = Rect::new(row.rect.max() - graph, graph).grow(-margin);
        let finite = row.samples.iter().filter(|value| value.is_finite());
        let ends = finite.map(|&value| (value, value));
        let Some((low, high)) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            return;
        };
        // A value that is steady but for rounding must look steady, not fill the graph with noise.
        let span = (high - low).max(high.abs() * 0.01).max(f32::MIN_POSITIVE);
        let small = metrics.small(self.style).color(self.shade(0.6));
        for (value, y) in [(high, area.pos.y), (low, area.max().y)] {
            let inward = 2.0 * metrics.dot * (area.center().y - y).signum();
            self.canvas
                .text(Rounded(value), (area.pos.x, y + inward), small);
        }
        let beside = Vec2::X * small.measure("-0.000 ").x.min(area.size.x / 2.0);
        let points = (0_u16..).zip(&row.samples).map(|(index, &value)| {
            let x = f32::from(index) / (PLOT_SAMPLES - 1) as f32;
            let y = 0.5 - (value - low.midpoint(high)) / span;
            area.pos + beside + (area.size - beside) * vec2(x, y)
        });
        let trace = theme.accent.lerp(theme.text, 0.35);
        self.canvas.polyline(points, 1.25 * metrics.dot, trace);
    }

    fn field(&mut self, row: &Row, focused: bool) {
        let (rect, text, theme) = (row.field.rect, row.value.as_str(), &self.group.theme);
        let (metrics, style) = (self.metrics, self.style);
        self.fill(rect, self.shade(0.08));
        self.outline(
            rect,
            if focused {
                theme.accent
            } else {
                self.shade(0.15)
            },
        );
        let start = vec2(
            rect.pos.x + metrics.indent() - row.field.scroll,
            rect.center().y,
        );
        let height = metrics.line() - 2.0 * metrics.inset;
        let top = |index: usize| start + vec2(style.caret_x(text, index), -height / 2.0);
        self.canvas.with_clip(rect.grow(-metrics.dot), |canvas| {
            if focused {
                let selection = row.field.selection(text);
                let (from, to) = (top(selection.start), top(selection.end));
                canvas.fill_rect(from, (to.x - from.x, height), theme.accent);
                canvas.fill_rect(
                    top(row.field.caret(text)),
                    (metrics.dot, height),
                    theme.text,
                );
            }
            canvas.text(text, start, style);
        });
    }

    fn backing(&mut self, rect: Rect) {
        let (radius, background) = (2.0 * self.radius(), self.group.theme.background);
        self.canvas
            .fill_round_rect(rect.pos, rect.size, radius, background);
        let edge = self.shade(0.14 * f32::from(background.a) / 255.0);
        let Rect { pos, size } = rect.grow(-self.metrics.dot / 2.0);
        self.canvas
            .stroke_round_rect(pos, size, radius, self.metrics.dot, edge);
    }

    /// An arrowhead that points down for a `way` of 1, and up for -1.
    fn chevron(&mut self, center: Vec2, way: f32) {
        let dot = self.metrics.dot;
        let points = [(-4.0, -1.5), (0.0, 1.5), (4.0, -1.5)];
        let points = points.map(|(x, y)| center + vec2(x, y * way) * dot);
        let hot = self.is_under_mouse(self.group.handle);
        let color = self.shade(if hot { 1.0 } else { 0.45 });
        self.canvas
            .polyline(points, Stroke::new(1.5 * dot).round(), color);
    }

    fn is_under_mouse(&self, rect: Rect) -> bool {
        rect.contains(self.pointer.grab.unwrap_or(self.pointer.pos))
    }

    fn fill(&mut self, rect: Rect, color: Color) {
        self.canvas
            .fill_round_rect(rect.pos, rect.size, self.radius(), color);
    }

    fn outline(&mut self, rect: Rect, color: Color) {
        let (Rect { pos, size }, width) = (rect.grow(-self.metrics.dot / 2.0), self.metrics.dot);
        self.canvas
            .stroke_round_rect(pos, size, self.radius(), width, color);
    }

    fn radius(&self) -> f32 {
        f32::from(!self.metrics.blocky) * 3.0 * self.metrics.dot
    }

    /// The text's colour, this strong. It shows on any background, and on none.
    fn shade(&self, strength: f32) -> Color {
        self.group.theme.text.with_alpha(strength)
    }
}
