//! The cells of one tile layer, stored only where there are tiles.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::math::{IVec2, ivec2};

/// Tiled's own chunk size, to which it rounds the bounds of an infinite map.
pub(crate) const SIDE: i32 = 16;

pub(crate) type Chunk = [[u32; SIDE as usize]; SIDE as usize];

/// Cells from `min` up to, and without, `max`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cells {
    pub min: IVec2,
    pub max: IVec2,
}

impl Cells {
    pub fn is_empty(self) -> bool {
        self.min.cmpge(self.max).any()
    }
}

/// A number for every cell of the plane; 0 is empty.
#[derive(Clone, Default)]
pub(crate) struct Grid {
    /// By row, then column. Shared, since rewind keeps a copy of a changing map for every tick.
    chunks: BTreeMap<(i32, i32), Arc<Chunk>>,
}

fn split(cell: IVec2) -> ((i32, i32), usize, usize) {
    let key = (cell.y.div_euclid(SIDE), cell.x.div_euclid(SIDE));
    let [x, y] = [cell.x, cell.y].map(|n| n.rem_euclid(SIDE) as usize);
    (key, x, y)
}

impl Grid {
    pub fn get(&self, cell: IVec2) -> u32 {
        let (key, x, y) = split(cell);
        self.chunks.get(&key).map_or(0, |chunk| chunk[y][x])
    }

    /// The stored chunks that hold cells of `area`.
    pub fn chunks_under(&self, area: Cells) -> impl Iterator<Item = &Arc<Chunk>> + Clone {
        let (((top, left), ..), ((bottom, right), ..)) = (split(area.min), split(area.max - 1));
        (top..=bottom)
            .flat_map(move |y| (left..=right).filter_map(move |x| self.chunks.get(&(y, x))))
    }

    /// Writes `row` from `cell` rightwards.
    pub fn set(&mut self, mut cell: IVec2, mut row: &[u32]) {
        while !row.is_empty() {
            let (key, x, y) = split(cell);
            let part;
            (part, row) = row.split_at(row.len().min(SIDE as usize - x));
            if part.iter().any(|&tile| tile != 0) || self.chunks.contains_key(&key) {
                let chunk = Arc::make_mut(self.chunks.entry(key).or_default());
                chunk[y][x..x + part.len()].copy_from_slice(part);
            }
            cell.x += part.len() as i32;
        }
    }

    /// The top left cell of every chunk that was given a tile.
    #[cfg(feature = "tiled")]
    pub fn corners(&self) -> impl Iterator<Item = IVec2> {
        self.chunks.keys().map(|&(y, x)| ivec2(x, y) * SIDE)
    }

    /// Moves every tile by a whole number of chunks.
    #[cfg(feature = "tiled")]
    pub fn shift(&mut self, cells: IVec2) {
        let by = cells / SIDE;
        let chunks = std::mem::take(&mut self.chunks).into_iter();
        self.chunks = chunks
            .map(|((y, x), c)| ((y + by.y, x + by.x), c))
            .collect();
    }

    /// Gives `visit` the stored runs of cells inside `area`, each with its first cell, in reading
    /// order. The cost follows what is stored there, however large the area is.
    pub fn runs(&self, area: Cells, mut visit: impl FnMut(IVec2, &[u32])) {
        if area.is_empty() {
            return;
        }
        let ((mut row, left), ..) = split(area.min);
        let ((bottom, right), ..) = split(area.max - 1);
        while row <= bottom {
            match self.chunks.range((row, left)..).next() {
                Some((&(next, _), _)) if next <= bottom => row = next,
                _ => return,
            }
            let band = self.chunks.range((row, left)..=(row, right));
            for y in area.min.y.max(row * SIDE)..area.max.y.min((row + 1) * SIDE) {
                for (&(_, column), chunk) in band.clone() {
                    let x = column * SIDE;
                    let (from, to) = (area.min.x.max(x), area.max.x.min(x + SIDE));
                    let cells = &chunk[(y - row * SIDE) as usize];
                    visit(
                        ivec2(from, y),
                        &cells[(from - x) as usize..(to - x) as usize],
                    );
                }
            }
            row += 1;
        }
    }

    /// Gives `visit` each tile inside `area`, in reading order.
    pub fn tiles(&self, area: Cells, mut visit: impl FnMut(IVec2, u32)) {
        self.runs(area, |first, run| {
            for (x, &tile) in (first.x..).zip(run).filter(|&(_, &tile)| tile != 0) {
                visit(ivec2(x, first.y), tile);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changing_a_copy_duplicates_one_chunk_and_leaves_the_original() {
        let mut original = Grid::default();
        original.set(IVec2::ZERO, &[1; 48]);
        let mut copy = original.clone();
        copy.set(ivec2(20, 0), &[2]);
        assert_eq!(
            [&original, &copy].map(|grid| grid.get(ivec2(20, 0))),
            [1, 2]
        );
        let owners: Vec<_> = copy.chunks.values().map(Arc::strong_count).collect();
        assert_eq!(owners, [2, 1, 2]);
    }
}
