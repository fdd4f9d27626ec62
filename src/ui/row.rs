//! What is remembered of a widget between frames.

use std::collections::VecDeque;
use std::fmt::{Display, Write};

use super::field::Field;
use crate::math::Rect;

/// How many frames a plot shows.
pub(super) const PLOT_SAMPLES: usize = 240;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Label,
    Button,
    Checkbox,
    Radio,
    Slider,
    Plot,
    Field,
}

#[derive(Clone, Default)]
pub(super) struct Row {
    pub kind: Kind,
    pub label: String,
    /// The number at the right, or a field's text.
    pub value: String,
    /// How full a slider, checkbox or radio button is, from 0 to 1.
    pub level: f32,
    pub samples: VecDeque<f32>,
    pub field: Field,
    /// Which panel or menu it is in.
    pub group: usize,
    /// Where it was last drawn, and that with the panel around it. Both are empty when folded.
    pub rect: Rect,
    pub backing: Rect,
    /// What was done to it that the program has not heard yet.
    pub clicks: u32,
    pub dragged_to: Option<f32>,
    pub nudges: i32,
    /// Whether the program heard of a click in the last frame.
    pub chosen: bool,
    /// Whether the left button went down on it and is still held.
    pub grabbed: bool,
}

impl Row {
    pub fn takes_input(&self) -> bool {
        !matches!(self.kind, Kind::Label | Kind::Plot)
    }

    pub fn take_click(&mut self) -> bool {
        self.chosen = self.clicks > 0;
        self.clicks -= u32::from(self.chosen);
        self.chosen
    }

    /// Drops what was meant for a widget that has gone.
    pub fn retire(&mut self) {
        (self.clicks, self.dragged_to, self.nudges, self.grabbed) = (0, None, 0, false);
        self.samples.clear();
        self.field.reset();
    }

    pub fn add_sample(&mut self, value: f32) {
        if self.samples.len() == PLOT_SAMPLES {
            self.samples.pop_front();
        }
        self.samples
            .reserve_exact(PLOT_SAMPLES - self.samples.len());
        self.samples.push_back(value);
        rewrite(&mut self.value, &Rounded(value));
    }
}

/// A plotted number, to four digits.
pub(super) struct Rounded(pub f32);

impl Display for Rounded {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.0 {
            value if value.abs() >= 1e9 || (value != 0.0 && value.abs() < 1e-4) => {
                write!(f, "{value:.2e}")
            }
            value if value.fract() == 0.0 => write!(f, "{value:.0}"),
            value => write!(f, "{value:.*}", decimals(value.into()) + 1),
        }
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
