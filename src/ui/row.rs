//! What is remembered of a widget between frames.

use std::collections::VecDeque;
use std::fmt::{Display, Write};

use crate::math::Rect;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Label,
    Button,
    Checkbox,
    Radio,
    Slider,
    Plot,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub kind: Kind,
    pub label: String,
    /// The number shown at the right.
    pub value: String,
    /// How full a slider, checkbox or radio button is, from 0 to 1.
    pub level: f32,
    pub samples: VecDeque<f32>,
    /// Where it was last drawn, and that with the panel around it.
    pub rect: Rect,
    pub backing: Rect,
    /// What the mouse did to it that the program has not heard yet.
    pub clicks: u32,
    pub dragged_to: Option<f32>,
    /// Whether the left button went down on it and is still held.
    pub grabbed: bool,
}

impl Row {
    pub fn take_click(&mut self) -> bool {
        let clicked = self.clicks > 0;
        self.clicks -= u32::from(clicked);
        clicked
    }

    /// Shows `value`, or the one that the mouse picked, which it returns.
    pub fn slide(
        &mut self,
        value: f64,
        (start, end, inclusive): (f64, f64, bool),
        whole: bool,
    ) -> Option<f64> {
        let end = if whole && !inclusive { end - 1.0 } else { end };
        let decimals = if whole { 0 } else { decimals(end - start) };
        let steps = f64::from(10_u32.pow(decimals as u32));
        let picked = self.dragged_to.take().map(|level| {
            // The value is the round number that is shown, not one near it.
            let round = ((start + (end - start) * f64::from(level)) * steps).round() / steps;
            round.max(start.min(end)).min(start.max(end))
        });
        let value = picked.unwrap_or(value);
        let level = ((value - start) / (end - start)) as f32;
        self.level = if level.is_nan() {
            0.0
        } else {
            level.clamp(0.0, 1.0)
        };
        rewrite(&mut self.value, &format_args!("{value:.decimals$}"));
        picked
    }
}

/// How many decimals give three digits to a number of this size.
pub(super) fn decimals(size: f64) -> usize {
    let scaled = std::iter::successors(Some(size.abs()), |size| Some(size * 10.0));
    scaled
        .take(9)
        .take_while(|&size| 0.0 < size && size < 100.0)
        .count()
}

pub(super) fn rewrite(text: &mut String, with: &dyn Display) {
    text.clear();
    // Only a faulty `Display` fails, and what it wrote first is as good a label as any.
    let _ = write!(text, "{with}");
}
