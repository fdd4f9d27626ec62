//! Where widgets go and how they are drawn.

use super::pointer::Pointer;
use super::row::{Kind, Row};
use super::widgets::{PLOT_SAMPLES, Ui};
use crate::canvas::{Canvas, Font, TextStyle};
use crate::math::{Rect, Vec2, vec2};
use crate::raster::Color;

const PANEL: Color = Color::rgba(18, 20, 28, 225);
const WELL: Color = Color::hex(0x2a2f40);
const BUTTON: Color = Color::hex(0x414a66);
const ACCENT: Color = Color::hex(0x2f6fd0);
const TRACE: Color = Color::hex(0x6ee7b7);
const TEXT: Color = Color::hex(0xeef1f8);

/// Lengths in canvas pixels. They are whole, so that the panel is crisp.
#[derive(Clone, Copy)]
struct Metrics {
    /// The size of one pixel of the built-in font.
    dot: f32,
    gap: f32,
    inset: f32,
    roomy: bool,
}

impl Metrics {
    fn for_canvas(size: Vec2) -> Self {
        let dot = (size.min_element() / 600.0).round().max(1.0);
        let roomy = size.min_element() >= 300.0;
        let (gap, inset) = if roomy { (4.0, 3.0) } else { (1.0, 0.0) };
        Self {
            dot,
            gap: gap * dot,
            inset: inset * dot,
            roomy,
        }
    }

    fn line(self) -> f32 {
        13.0 * self.dot + 2.0 * self.inset
    }

    fn indent(self) -> f32 {
        2.0 * self.dot + self.inset
    }
}

impl Ui {
    pub(crate) fn draw(&mut self, canvas: &mut Canvas) {
        let metrics = Metrics::for_canvas(canvas.size());
        let style = TextStyle::new(TEXT)
            .size(13.0 * metrics.dot)
            .font(self.font.as_ref().unwrap_or(Font::built_in(true)));
        let (rows, unused) = self.rows.split_at_mut(self.count);
        for row in unused {
            (row.clicks, row.dragged_to, row.grabbed) = (0, None, false);
            row.samples.clear();
        }

        let narrowest = if metrics.roomy { 170.0 } else { 60.0 } * metrics.dot;
        let widths = rows.iter().map(|row| needed_width(row, metrics, style));
        self.width = widths.fold(self.width.max(narrowest), f32::max);
        lay_out(rows, self.width, canvas.size(), metrics, style);

        for row in rows {
            canvas.fill_rect(row.backing.pos, row.backing.size, PANEL);
            draw_row(canvas, row, self.pointer, metrics, style);
        }
    }
}

fn needed_width(row: &Row, metrics: Metrics, style: TextStyle) -> f32 {
    let beside = match row.kind {
        Kind::Label | Kind::Button => 0.0,
        Kind::Checkbox | Kind::Radio => 13.0 * metrics.dot,
        Kind::Slider | Kind::Plot => {
            style.measure(&row.value).x.max(24.0 * metrics.dot) + 6.0 * metrics.dot
        }
    };
    (style.measure(&row.label).x + beside + 2.0 * metrics.indent()).ceil()
}

/// Stacks the rows, and starts another column when the canvas runs out.
fn lay_out(rows: &mut [Row], width: f32, canvas: Vec2, metrics: Metrics, style: TextStyle) {
    let gap = metrics.gap;
    let mut corner = Vec2::splat(gap);
    for row in rows {
        let text = style.measure(&row.label).y.ceil() + 2.0 * metrics.inset;
        let graph = if row.kind == Kind::Plot {
            2.0 * metrics.line()
        } else {
            0.0
        };
        let size = vec2(width, text.max(metrics.line()) + graph);
        if corner.y > gap && corner.y + size.y + gap > canvas.y {
            corner = vec2(corner.x + width + 3.0 * gap, gap);
        }
        let above = if corner.y == gap { gap } else { 0.0 };
        row.rect = Rect::new(corner + vec2(gap, above), size);
        row.backing = Rect::new(corner, size + vec2(2.0 * gap, above + gap));
        corner.y = row.backing.max().y;
    }
}

fn draw_row(canvas: &mut Canvas, row: &Row, pointer: Pointer, metrics: Metrics, style: TextStyle) {
    let Rect { pos, size } = row.rect;
    let hot = row.rect.contains(pointer.grab.unwrap_or(pointer.pos));
    let lit = |color: Color| {
        if hot {
            color.lerp(Color::WHITE, 0.12)
        } else {
            color
        }
    };
    let mut text = pos + vec2(metrics.indent(), metrics.inset);
    match row.kind {
        Kind::Label => {}
        Kind::Button => {
            let color = if hot && pointer.grab.is_some() {
                ACCENT
            } else {
                BUTTON
            };
            canvas.fill_rect(pos, size, lit(color));
            text.x = (pos.x + (size.x - style.measure(&row.label).x) / 2.0).round();
        }
        Kind::Checkbox => {
            let (corner, dot) = (
                text + vec2(0.0, 2.0 * metrics.dot),
                Vec2::splat(metrics.dot),
            );
            canvas.fill_rect(corner, 9.0 * dot, lit(BUTTON));
            canvas.fill_rect(corner + 2.0 * dot, 5.0 * dot * row.level, TRACE);
            text.x += 13.0 * metrics.dot;
        }
        Kind::Radio => {
            let center = text + vec2(4.5, 6.5) * metrics.dot;
            canvas.fill_circle(center, 4.5 * metrics.dot, lit(BUTTON));
            if row.level > 0.0 {
                canvas.fill_circle(center, 2.5 * metrics.dot, TRACE);
            }
            text.x += 13.0 * metrics.dot;
        }
        Kind::Slider => {
            canvas.fill_rect(pos, size, lit(WELL));
            canvas.fill_rect(pos, size * vec2(row.level, 1.0), lit(ACCENT));
        }
        Kind::Plot => {
            canvas.fill_rect(pos, size, WELL);
            let graph = vec2(size.x, 2.0 * metrics.line());
            let margin = Vec2::splat(metrics.indent());
            let area = Rect::new(row.rect.max() - graph + margin, graph - 2.0 * margin);
            draw_trace(canvas, row, area, metrics.dot);
        }
    }
    canvas.text(&row.label, text, style);
    canvas.text(
        &row.value,
        (pos.x + size.x - metrics.indent(), text.y),
        style.right(),
    );
}

fn draw_trace(canvas: &mut Canvas, row: &Row, area: Rect, width: f32) {
    let finite = || {
        (0_u16..)
            .zip(&row.samples)
            .filter(|(_, value)| value.is_finite())
    };
    let (low, high) = finite().fold((f32::MAX, f32::MIN), |(low, high), (_, &value)| {
        (low.min(value), high.max(value))
    });
    // A value that is steady but for rounding must look steady, not fill the graph with noise.
    let span = (high - low).max(high.abs() * 0.01).max(f32::MIN_POSITIVE);
    let mut points = finite().map(|(i, &value)| {
        let x = f32::from(i) / (PLOT_SAMPLES - 1) as f32;
        area.pos + area.size * vec2(x, 0.5 - (value - low.midpoint(high)) / span)
    });
    if let Some(mut from) = points.next() {
        for to in points {
            canvas.line(from, to, width, TRACE);
            from = to;
        }
    }
}
