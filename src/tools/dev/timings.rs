//! The panel under F1: what the last frames took, and the list of keys.

use std::fmt::Display;
use std::time::Duration;

use super::keys::Controls;
use super::notices::{DIM, MARGIN, card};
use crate::canvas::{Canvas, TextStyle};
use crate::math::{Rect, Vec2, vec2};
use crate::raster::Color;

const FRAMES: usize = 118;
const COLUMN: f32 = 112.0;
const GUTTER: f32 = 10.0;
const LINE: f32 = 16.0;
const GRAPH: f32 = 40.0;

/// The stages in the order of [`Stage`](crate::runtime::Stage), and then the window's share.
const STAGES: [(&str, Color); 4] = [
    ("input", Color::hex(0xf5c451)),
    ("update", Color::hex(0x6ee7b7)),
    ("render", Color::hex(0x60a5fa)),
    ("present", Color::hex(0xd48bf5)),
];
const PRESENT: usize = 3;

/// What one frame took, in milliseconds.
#[derive(Clone, Copy, Default)]
struct Timing {
    stages: [f32; STAGES.len()],
    elapsed: f32,
}

/// The last is the frame that is running.
pub(crate) struct Timings([Timing; FRAMES]);

impl Default for Timings {
    fn default() -> Self {
        Self([Timing::default(); FRAMES])
    }
}

impl Timings {
    pub fn begin_frame(&mut self, elapsed: Duration, present_took: Duration) {
        self.0[FRAMES - 1].stages[PRESENT] = millis(present_took);
        self.0.copy_within(1.., 0);
        self.0[FRAMES - 1] = Timing {
            elapsed: millis(elapsed),
            ..Timing::default()
        };
    }

    pub fn time_stages(&mut self, stages: [Duration; PRESENT]) {
        self.0[FRAMES - 1].stages[..PRESENT].copy_from_slice(&stages.map(millis));
    }

    /// Draws the panel at the top right of a window of `size`.
    pub fn draw(&self, screen: &mut Canvas, size: Vec2, controls: &Controls) {
        let timings = &self.0[..FRAMES - 1];
        let recent = &timings[timings.len() - 30..];
        let measured = recent.iter().filter(|timing| timing.elapsed > 0.0);
        let measured = measured.count().max(1) as f32;
        let mean = |of: &dyn Fn(&Timing) -> f32| recent.iter().map(of).sum::<f32>() / measured;
        let frame = mean(&|timing| timing.elapsed).max(1e-3);

        let rows = 3 + controls.list().count().div_ceil(2);
        let extent = vec2(
            2.0 * COLUMN + 3.0 * GUTTER,
            rows as f32 * LINE + GRAPH + 26.0,
        );
        let corner = vec2(size.x - MARGIN - extent.x, MARGIN);
        card(screen, Rect::new(corner, extent));
        let corner = corner + vec2(GUTTER, 6.0);
        draw_graph(
            screen,
            timings,
            corner + vec2(0.0, LINE + GRAPH + 2.0),
            frame,
        );

        // Two to a row, each with a name at its left and a value at its right.
        let mut cell = |index: usize, top: f32, name: &str, value: &dyn Display, color| {
            let (column, row) = ((index % 2) as f32, (index / 2) as f32);
            let pos = corner + vec2(column * (COLUMN + GUTTER), top + row * LINE);
            let style = TextStyle::new(color);
            screen.text(name, pos, style);
            let right = vec2(COLUMN - style.measure(value).x, 0.0);
            screen.text(value, pos + right, style);
        };
        cell(
            0,
            0.0,
            "fps",
            &format_args!("{:.1}", 1e3 / frame),
            Color::WHITE,
        );
        cell(
            1,
            0.0,
            "frame",
            &format_args!("{frame:.2} ms"),
            Color::WHITE,
        );
        let top = LINE + GRAPH + 8.0;
        for (stage, (name, color)) in STAGES.into_iter().enumerate() {
            let took = mean(&|timing| timing.stages[stage]);
            cell(stage, top, name, &format_args!("{took:.2} ms"), color);
        }
        for (index, (key, name)) in controls.list().enumerate() {
            cell(index, top + 2.0 * LINE + 6.0, name, &key, DIM);
        }
    }
}

fn millis(time: Duration) -> f32 {
    time.as_secs_f32() * 1e3
}

/// One bar a frame: its stages in colour, and its idle time in grey. A usual frame is half high.
fn draw_graph(screen: &mut Canvas, timings: &[Timing], mut foot: Vec2, usual: f32) {
    let height = |ms: f32| (ms / usual * GRAPH / 2.0).min(GRAPH);
    for timing in timings {
        screen.fill_rect(foot, (2.0, -height(timing.elapsed)), DIM.with_alpha(0.25));
        let mut below = 0.0;
        for (took, (_, color)) in timing.stages.into_iter().zip(STAGES) {
            let (from, to) = (height(below), height(below + took));
            screen.fill_rect(foot - vec2(0.0, from), (2.0, from - to), color);
            below += took;
        }
        foot.x += 2.0;
    }
}
