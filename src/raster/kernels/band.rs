//! The rows that the kernels draw on, and their working memory.

use crate::raster::lanes::Lanes;
use crate::raster::list::List;
use crate::raster::{Area, BAND, Command, SLACK};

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

/// An edge that ends in a band's last row leaves something for one more.
const CELL_ROWS: usize = BAND + 1;

/// A number for each pixel of a command, strip after strip. All zero between commands.
#[derive(Default)]
pub(super) struct Cells {
    values: Vec<u32>,
    pub strips: Vec<Marks>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    /// The rows that hold something.
    pub touched: u64,
    /// What the edges that enter the strip before this one add to it, and to all that follow.
    pub winding: i32,
}

impl Cells {
    /// The band's cells, with room for `area` and for edges on its border. They must be put back.
    #[inline(always)]
    pub fn take<S: Lanes>(band: &mut Band, area: Area) -> Self {
        let (cells, strips) = (
            std::mem::take(&mut band.scratch.cells),
            area.width() / S::N + 3,
        );
        if cells.strips.len() >= strips && cells.values.len() >= strips * CELL_ROWS * S::N {
            return cells;
        }
        Self {
            values: vec![0; strips * CELL_ROWS * S::N],
            strips: vec![Marks::default(); strips],
        }
    }

    #[inline(always)]
    pub fn strip<S: Lanes>(&mut self, index: usize) -> &mut [u32] {
        &mut self.values[index * CELL_ROWS * S::N..][..CELL_ROWS * S::N]
    }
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
