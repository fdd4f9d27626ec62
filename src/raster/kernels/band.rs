//! The rows that the kernels draw on, and their working memory.

use crate::raster::list::List;
use crate::raster::{BAND, Command, SLACK};

/// Memory that the kernels reuse.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) stage: Stage,
    pub(super) cells: Cells,
    pub(super) taps: Taps,
    pub(super) hidden: Vec<u32>,
    pub(super) jobs: Vec<Job>,
}

/// A command that touches the band, and the rows where it can be seen.
#[derive(Clone, Copy, Default)]
pub(super) struct Job {
    pub(super) command: Command,
    pub(super) rows: u32,
}

pub(crate) struct Band<'a> {
    /// The band's rows, and at least `SLACK` pixels more, which keep their values.
    pub pixels: &'a mut [u32],
    pub stride: u16,
    /// The canvas row that the band starts at.
    pub top: usize,
    pub list: &'a List,
    pub scratch: &'a mut Scratch,
    /// So much is painted over that it pays to find out what.
    pub cull: bool,
}

/// One strip's coverage, in the alpha byte, and its premultiplied colours.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Stage {
    pub cover: [[u32; SLACK]; BAND],
    pub source: [[u32; SLACK]; BAND],
}

/// One band's cells, row after row, from the command's left. All zero between commands.
#[derive(Default)]
pub(super) struct Cells {
    pub(super) areas: Vec<u32>,
    /// For each strip, the rows that hold something; in the high half, those of the next strip.
    pub(super) touched: Vec<u64>,
}

/// One strip's lookups. Going through memory is the quickest way out of a vector's lanes.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Taps {
    /// The index of each pixel, or for a smooth image of the top left of four.
    pub(super) index: [[u32; SLACK]; BAND],
    /// Bytes, from the lowest: the share of the right pair and of the lower pair, and the coverage.
    pub(super) shares: [[u32; SLACK]; BAND],
}
