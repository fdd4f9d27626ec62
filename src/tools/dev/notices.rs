//! What the dev tools have to say, and the cards that they say it on.

use std::collections::VecDeque;
use std::fmt::Display;
use std::time::Duration;

use crate::canvas::{Canvas, Font, TextStyle};
use crate::math::{Rect, Vec2, vec2};
use crate::raster::Color;

pub(super) const MARGIN: f32 = 6.0;
pub(super) const DIM: Color = Color::hex(0xaab2c5);
const PADDING: Vec2 = vec2(9.0, 5.0);
const ALARM: Color = Color::hex(0xff7b72);
const MOST_NOTICES: usize = 4;

#[derive(Default)]
pub(crate) struct Notices {
    /// Each with the time that it has left.
    passing: VecDeque<(String, Duration)>,
    /// What keeps the program from going on. Its first line is the headline.
    pub problem: Option<String>,
    /// What the user is waiting for, and how far along it is if that is known.
    pub task: Option<(&'static str, Option<f32>)>,
}

impl Notices {
    /// Prints a message, and shows it for as long as it takes to read.
    pub fn add(&mut self, message: impl Display) {
        let message = message.to_string();
        eprintln!("onframe: {message}");
        let time = Duration::from_millis(2_000 + 50 * message.len().min(200) as u64);
        self.passing.push_front((message, time));
        self.passing.truncate(MOST_NOTICES);
    }

    pub fn age(&mut self, elapsed: Duration) {
        self.passing.retain_mut(|(_, left)| {
            *left = left.saturating_sub(elapsed);
            !left.is_zero()
        });
    }

    pub fn is_empty(&self) -> bool {
        self.passing.is_empty() && self.problem.is_none() && self.task.is_none()
    }

    /// Draws them in a window of `size`, with `badges` below the passing ones.
    pub fn draw<'a>(
        &'a self,
        screen: &mut Canvas,
        size: Vec2,
        badges: impl Iterator<Item = &'a str>,
    ) {
        let style = TextStyle::new(Color::WHITE).wrap((size.x - 32.0).min(480.0));
        let mut corner = size - MARGIN;
        for text in badges.chain(self.passing.iter().map(|(text, _)| text.as_str())) {
            let extent = style.measure(text) + 2.0 * PADDING;
            card(screen, Rect::new(corner - extent, extent));
            screen.text(text, corner - extent + PADDING, style);
            corner.y -= extent.y + 3.0;
        }
        if let Some((task, done)) = self.task {
            let extent = style.measure(task) + 2.0 * PADDING;
            let corner = vec2(MARGIN, size.y - MARGIN - extent.y);
            card(screen, Rect::new(corner, extent));
            let bar = vec2(extent.x * done.unwrap_or(0.0), extent.y);
            screen.fill_round_rect(corner, bar, 5, Color::hex(0x2f6fd0));
            screen.text(task, corner + PADDING, style);
        }
        if let Some(problem) = &self.problem {
            draw_problem(screen, size, problem);
        }
    }
}

pub(super) fn card(screen: &mut Canvas, rect: Rect) {
    screen.fill_round_rect(rect.pos, rect.size, 5, Color::rgba(16, 18, 26, 232));
    screen.stroke_round_rect(rect.pos, rect.size, 5, 1, Color::rgba(255, 255, 255, 36));
}

fn draw_problem(screen: &mut Canvas, size: Vec2, problem: &str) {
    const MOST_LINES: usize = 14;
    // A compiler points at a line with marks beneath it, so lines are cut and never wrapped.
    let lines = problem.lines().take(MOST_LINES);
    let mut lines = lines.map(|line| line.chars().take(300).collect::<String>());
    let (headline, rest) = (lines.next().unwrap_or_default(), Vec::from_iter(lines));
    let rest = rest.join("\n");
    let inner = size.x - 2.0 * (MARGIN + PADDING.x);
    let even = Font::pixel();
    let loud = TextStyle::new(ALARM).size(15).wrap(inner);
    // Its pixels must be whole numbers of the screen's.
    let zoom = screen.size().x / size.x;
    let quiet = TextStyle::new(Color::WHITE)
        .font(&even)
        .size(13.0 * zoom.round() / zoom);
    let below = loud.measure(&headline).y + PADDING.y;
    let height = below
        + if rest.is_empty() {
            0.0
        } else {
            quiet.measure(&rest).y + PADDING.y
        };
    let area = Rect::new(
        (MARGIN, MARGIN),
        (size.x - 2.0 * MARGIN, height + PADDING.y),
    );
    card(screen, area);
    screen.with_clip(area, |screen| {
        screen.text(&headline, area.pos + PADDING, loud);
        screen.text(&rest, area.pos + PADDING + vec2(0.0, below), quiet);
    });
}
