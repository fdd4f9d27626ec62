//! How a line is drawn.

use super::digest::{Argument, Digest};
use super::geometry::snap;
use crate::math::Number;

/// A line's width, ends and dashes. It goes wherever a width does, and a plain number is a solid
/// line with flat ends.
///
/// ```
/// # use onframe::prelude::*;
/// let mut canvas = Canvas::new(100, 100);
/// canvas.line((0, 10), (100, 10), Stroke::new(2).dashed(6, 4), Color::RED);
/// assert_eq!(canvas.pixel((15, 10)), Some(Color::RED));
/// assert_eq!(canvas.pixel((16, 10)), Some(Color::TRANSPARENT));
/// canvas.stroke_circle((50, 50), 30, Stroke::new(3).round().dashed(0, 8), Color::GOLD);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Stroke {
    pub(super) width: f64,
    pub(super) round: bool,
    pub(super) dashes: Option<[f64; 2]>,
}

impl Stroke {
    /// The stroke inside a shape that leaves no hole.
    pub(super) const FILL: Self = Self {
        width: f64::INFINITY,
        round: false,
        dashes: None,
    };

    /// A solid line `width` wide, with flat ends.
    #[inline(always)]
    pub fn new(width: impl Number) -> Self {
        Self {
            width: width.to_f64(),
            ..Self::FILL
        }
    }

    /// Adds half a circle to each end, and to the ends of each dash. A dash of no length is then a dot.
    pub fn round(self) -> Self {
        Self {
            round: true,
            ..self
        }
    }

    /// Draws `on` of the way, leaves out `off`, and so on from the start. Negative lengths draw nothing.
    pub fn dashed(self, on: impl Number, off: impl Number) -> Self {
        let [on, off] = [on.to_f64(), off.to_f64()];
        let dashes = (off != 0.0 || on.is_nan() || on < 0.0).then_some([on, off]);
        Self { dashes, ..self }
    }

    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        matches!(
            self,
            Self {
                round: false,
                dashes: None,
                ..
            }
        )
    }

    pub(super) fn is_drawn(&self) -> bool {
        let is_length = |length: f64| (0.0..f64::INFINITY).contains(&length);
        let has_dashes =
            |[on, off]: [f64; 2]| is_length(on) && is_length(off) && (on > 0.0 || self.round);
        self.width > 0.0 && is_length(self.width) && self.dashes.is_none_or(has_dashes)
    }

    /// For pixel art: `zoom` times as large, with no length under a pixel.
    pub(super) fn in_whole_pixels(self, zoom: f64) -> Self {
        let whole = |length: f64| snap(length * zoom).max(1.0);
        let width = whole(self.width);
        let on = |on: f64| {
            if on == 0.0 && width > 1.0 {
                0.0
            } else {
                whole(on)
            }
        };
        let dashes = self
            .dashes
            .map(|[dash, gap]| [on(dash), (whole(dash + gap) - on(dash)).max(1.0)]);
        Self {
            width,
            dashes,
            ..self
        }
    }
}

impl<N: Number> From<N> for Stroke {
    #[inline(always)]
    fn from(width: N) -> Self {
        Self::new(width)
    }
}

impl Argument for Stroke {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.width);
        digest.option("round", self.round, false);
        digest.option("dashes", self.dashes, None);
    }
}
