//! Rectangles of whole pixels, and the sizes that drawing cuts them into.

/// Rows in a band: one for each bit of a `u32`.
pub(super) const BAND: usize = 32;

/// Pixels in the widest vector. Buffers end with this many spare, so that no load needs a tail.
pub(crate) const SLACK: usize = 16;

/// A rectangle of whole pixels, without its right and bottom edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Area {
    pub left: u16,
    pub top: u16,
    pub right: u16,
    pub bottom: u16,
}

impl Area {
    pub fn of_size(width: usize, height: usize) -> Self {
        Self {
            left: 0,
            top: 0,
            right: width as u16,
            bottom: height as u16,
        }
    }

    #[inline(always)]
    pub fn width(self) -> usize {
        self.right.saturating_sub(self.left) as usize
    }

    #[inline(always)]
    pub fn height(self) -> usize {
        self.bottom.saturating_sub(self.top) as usize
    }

    /// The smallest area that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }
}
