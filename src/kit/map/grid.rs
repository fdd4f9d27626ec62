//! The cells of one tile layer, stored only where there are tiles.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::math::{IVec2, ivec2};

/// Tiled's own chunk size, to which it rounds the bounds of an infinite map.
pub(crate) const SIDE: i32 = 16;
/// A branch of the tree is `1 << BITS` nodes wide and high.
const BITS: u32 = 3;
const FAN: i32 = 1 << BITS;

pub(crate) type Chunk = [[u32; SIDE as usize]; SIDE as usize];

/// Cells from `min` up to, and without, `max`.
#[derive(Clone, Copy)]
pub(crate) struct Cells {
    pub min: IVec2,
    pub max: IVec2,
}

impl Cells {
    pub fn is_empty(self) -> bool {
        self.min.cmpge(self.max).any()
    }
}

/// A number for every cell from (0, 0) on; 0 is empty.
///
/// Rewind keeps a copy of a changing map for every tick. So this is a tree, of which a change to a
/// copy duplicates only the way to one chunk.
#[derive(Clone, Default)]
pub(crate) struct Grid {
    root: Node,
    /// The levels of branches above the chunks.
    depth: u32,
}

#[derive(Clone, Default)]
enum Node {
    #[default]
    Empty,
    Chunk(Arc<Chunk>),
    Branch(Arc<[[Node; FAN as usize]; FAN as usize]>),
}

/// The column and row, in its branch at `level`, of the way to a chunk.
fn place_in_branch(chunk: IVec2, level: u32) -> [usize; 2] {
    let place = |n: i32| (n >> (level * BITS) & (FAN - 1)) as usize;
    [place(chunk.x), place(chunk.y)]
}

impl Grid {
    pub fn get(&self, cell: IVec2) -> u32 {
        let chunk = self.chunk(cell.div_euclid(IVec2::splat(SIDE)));
        chunk.map_or(0, |c| c[(cell.y % SIDE) as usize][(cell.x % SIDE) as usize])
    }

    /// The chunk at a column and row of chunks.
    #[inline]
    pub fn chunk(&self, at: IVec2) -> Option<&Arc<Chunk>> {
        let mut node = self.spans(at).then_some(&self.root)?;
        for level in (0..self.depth).rev() {
            let (Node::Branch(nodes), [x, y]) = (node, place_in_branch(at, level)) else {
                return None;
            };
            node = &nodes[y][x];
        }
        match node {
            Node::Chunk(chunk) => Some(chunk),
            _ => None,
        }
    }

    fn spans(&self, chunk: IVec2) -> bool {
        (chunk.x | chunk.y) >> (self.depth * BITS) == 0
    }

    fn node_mut(&mut self, chunk: IVec2) -> &mut Node {
        fn child(node: &mut Node, [x, y]: [usize; 2]) -> &mut Node {
            if let Node::Branch(nodes) = node {
                return &mut Arc::make_mut(nodes)[y][x];
            }
            *node = Node::Branch(Arc::default());
            child(node, [x, y])
        }
        while !self.spans(chunk) {
            let smaller = std::mem::take(&mut self.root);
            *child(&mut self.root, [0, 0]) = smaller;
            self.depth += 1;
        }
        let levels = (0..self.depth).rev();
        levels.fold(&mut self.root, |node, level| {
            child(node, place_in_branch(chunk, level))
        })
    }

    /// Writes `row` rightwards from `cell`, which is not negative.
    pub fn set(&mut self, mut cell: IVec2, mut row: &[u32]) {
        while !row.is_empty() {
            let (at, [x, y]) = (cell / SIDE, (cell % SIDE).to_array().map(|n| n as usize));
            let part;
            (part, row) = row.split_at(row.len().min(SIDE as usize - x));
            let stored = self.chunk(at).map_or(&[0; _], |chunk| &chunk[y]);
            if stored[x..x + part.len()] != *part {
                let node = self.node_mut(at);
                if let Node::Empty = node {
                    *node = Node::Chunk(Arc::default());
                }
                if let Node::Chunk(chunk) = node {
                    Arc::make_mut(chunk)[y][x..x + part.len()].copy_from_slice(part);
                }
            }
            cell.x += part.len() as i32;
        }
    }

    /// Gives `visit` each stored chunk among some columns of one row of chunks, from the left.
    fn chunks_in_row(
        &self,
        row: i32,
        columns: RangeInclusive<i32>,
        visit: &mut impl FnMut(i32, &Arc<Chunk>),
    ) {
        fn descend(
            node: &Node,
            (level, at): (u32, IVec2),
            columns: &RangeInclusive<i32>,
            visit: &mut impl FnMut(i32, &Arc<Chunk>),
        ) {
            match node {
                Node::Empty => {}
                Node::Chunk(chunk) => visit(at.x, chunk),
                Node::Branch(nodes) => {
                    let (shift, [_, y]) = ((level - 1) * BITS, place_in_branch(at, level - 1));
                    let [first, last] = [
                        (columns.start() - at.x) >> shift,
                        (columns.end() - at.x) >> shift,
                    ];
                    for x in first.max(0)..=last.min(FAN - 1) {
                        let below = (level - 1, at + ivec2(x << shift, 0));
                        descend(&nodes[y][x as usize], below, columns, visit);
                    }
                }
            }
        }
        if self.spans(ivec2(*columns.start(), row)) {
            descend(&self.root, (self.depth, ivec2(0, row)), &columns, visit);
        }
    }

    /// The stored chunks that hold cells of a small `area`.
    pub fn chunks_under(&self, area: Cells) -> impl Iterator<Item = &Arc<Chunk>> + Clone {
        let (min, max) = (area.min / SIDE, (area.max - 1) / SIDE);
        let row = move |y| (min.x..=max.x).filter_map(move |x| self.chunk(ivec2(x, y)));
        (min.y..=max.y).flat_map(row)
    }

    /// Gives `visit` the stored runs of cells inside `area`, each with its first cell, in reading
    /// order. The cost follows what is stored there, however wide the area is.
    pub fn runs(&self, area: Cells, mut visit: impl FnMut(IVec2, &[u32])) {
        if area.is_empty() {
            return;
        }
        let (left, right) = (area.min.x / SIDE, (area.max.x - 1) / SIDE);
        let mut run = |y: i32, column: i32, chunk: &Chunk| {
            let x = column * SIDE;
            let (from, to) = (area.min.x.max(x), area.max.x.min(x + SIDE));
            let cells = &chunk[(y % SIDE) as usize];
            visit(
                ivec2(from, y),
                &cells[(from - x) as usize..(to - x) as usize],
            );
        };
        for row in area.min.y / SIDE..(area.max.y + SIDE - 1) / SIDE {
            let lines = area.min.y.max(row * SIDE)..area.max.y.min((row + 1) * SIDE);
            if left == right {
                // Bodies and rays ask for a few cells, very often.
                if let Some(chunk) = self.chunk(ivec2(left, row)) {
                    lines.for_each(|y| run(y, left, chunk));
                }
                continue;
            }
            for y in lines {
                let mut any = false;
                self.chunks_in_row(row, left..=right, &mut |column, chunk| {
                    run(y, column, chunk);
                    any = true;
                });
                if !any {
                    break;
                }
            }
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

#[cfg(any(feature = "save", feature = "tiled"))]
impl Grid {
    /// Every chunk that was given a tile, with its top left cell.
    pub fn chunks(&self) -> Vec<(IVec2, Arc<Chunk>)> {
        let (mut all, side) = (Vec::new(), 1 << (self.depth * BITS));
        for y in 0..side {
            self.chunks_in_row(y, 0..=side, &mut |x, chunk| {
                all.push((ivec2(x, y) * SIDE, chunk.clone()));
            });
        }
        all
    }

    /// The column, row and tile of each cell that has changed since this was a copy of `original`.
    #[cfg(feature = "save")]
    pub fn changes_from(&self, original: &Self) -> Vec<(i32, i32, u32)> {
        let mut changes = Vec::new();
        for (corner, chunk) in self.chunks() {
            if (original.chunk(corner / SIDE)).is_none_or(|same| !Arc::ptr_eq(same, &chunk)) {
                let cells = (0..)
                    .map(|i| corner + ivec2(i % SIDE, i / SIDE))
                    .zip(chunk.as_flattened());
                let changed = cells.filter(|&(cell, &tile)| original.get(cell) != tile);
                changes.extend(changed.map(|(cell, &tile)| (cell.x, cell.y, tile)));
            }
        }
        changes
    }

    /// Moves every tile by a whole number of chunks.
    #[cfg(feature = "tiled")]
    pub fn shift(&mut self, cells: IVec2) {
        for (corner, chunk) in std::mem::take(self).chunks() {
            *self.node_mut((corner + cells) / SIDE) = Node::Chunk(chunk);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::math::Rng;

    #[test]
    fn a_grid_and_its_earlier_copies_each_hold_what_was_put_in_them() {
        let mut rng = Rng::new(1);
        let mut point = |side: u64| ivec2(rng.below(side) as i32, rng.below(side) as i32);
        for side in [10, 100, 1500, 70_000] {
            let (mut grid, mut plain) = (Grid::default(), BTreeMap::new());
            let mut copies = Vec::new();
            for tile in 1..200 {
                let cell = point(side);
                grid.set(cell, &[tile; 20]);
                plain.extend((0..20).map(|x| ((cell.y, cell.x + x), tile)));
                copies.extend((tile % 20 == 1).then(|| (grid.clone(), plain.clone())));
            }
            for (grid, mut plain) in copies {
                assert!(plain.iter().all(|(&(y, x), &t)| grid.get(ivec2(x, y)) == t));
                assert_eq!(grid.get(IVec2::NEG_ONE), 0);
                let (min, max) = (point(side) / 2, point(side * 2));
                let mut found = Vec::new();
                grid.tiles(Cells { min, max }, |at, t| found.push(((at.y, at.x), t)));
                plain.retain(|(y, x), _| (min.x..max.x).contains(x) && (min.y..max.y).contains(y));
                assert_eq!(found, Vec::from_iter(plain));
            }
        }
    }
}
