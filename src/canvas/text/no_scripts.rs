//! What stands for `scripts` without the `ttf` feature: every text runs from left to right.

use std::ops::Range;

use super::missing::Run;
use super::shape::{Fit, Shape};

pub(super) fn for_each_direction(paragraph: &str, mut take: impl FnMut(Range<usize>, u8)) {
    take(0..paragraph.len(), 0);
}

pub(super) fn visual_order(levels: impl Iterator<Item = u8>) -> Vec<usize> {
    (0..levels.count()).collect()
}

pub(super) fn compose(_letter: char, _accent: char) -> Option<char> {
    None
}

pub(super) fn from_system(_: &Run, _: Option<Fit>) -> Option<Shape> {
    None
}
