//! The shortest way between two points, by A*.

use std::collections::HashMap;

use super::grid::SIDE;
use super::object::Tile;
use super::tilemap::Tilemap;
use crate::hint;
use crate::math::{IVec2, IntoVec2, Vec2, ivec2};

/// A search gives up once it has looked at this many cells, which take about 100 MB.
const MAX_CELLS: usize = 1 << 24;
const PAGE: usize = (SIDE * SIDE) as usize;

/// Clockwise from the right; then the diagonal after each of those.
const STEPS: [IVec2; 8] = [
    ivec2(1, 0),
    ivec2(0, 1),
    ivec2(-1, 0),
    ivec2(0, -1),
    ivec2(1, 1),
    ivec2(-1, 1),
    ivec2(-1, -1),
    ivec2(1, -1),
];
/// Seven fifths is the square root of two, near enough.
const STRAIGHT: u32 = 5;
const DIAGONAL: u32 = 7;
/// A step raises a cell's estimate by less than this, so a ring of lists can stand in for a heap.
const RING: usize = 16;

/// Any other mark is the cost of the best way found to a cell, times 8, plus its last step.
const BLOCKED: u32 = 0;
const UNREACHED: u32 = u32::MAX;

impl Tilemap {
    /// The shortest way from `from` to `to` through cells with nothing [solid](Tilemap::solid) in
    /// them, or `None` if there is none.
    ///
    /// It gives the middle of each cell after the first, in pixels, with `to` in place of the last.
    /// So the first point is where to head now. It goes in eight directions and cuts no corner.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let brick = Image::from_rgba(8, 8, &[200; 8 * 8 * 4])?;
    /// let map = Tilemap::from_ascii(&[".#.", "..."], &[('#', &brick)])?;
    /// let (mut wolf, sheep) = (vec2(4.0, 4.0), vec2(20.0, 4.0));
    /// if let Some(path) = map.path(wolf, sheep) {
    ///     wolf = wolf.move_towards(path[0], 2.0);
    /// }
    /// assert_eq!(wolf, vec2(4.0, 6.0));
    /// # anyhow::Ok(())
    /// ```
    pub fn path(&self, from: impl IntoVec2, to: impl IntoVec2) -> Option<Vec<Vec2>> {
        self.find_path(from.into_vec2(), to.into_vec2())
    }

    fn find_path(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let is_free =
            |p: Vec2| (p.cmpge(Vec2::ZERO) & p.cmplt(self.size())).all() && !self.is_solid(p);
        if !is_free(from) || !is_free(to) {
            return None;
        }
        if self.cell_at(from) == self.cell_at(to) && self.raycast(from, to).is_none() {
            return Some(vec![to]);
        }
        let mut search = Search {
            map: self,
            marks: Vec::new(),
            pages: Vec::new(),
            numbers: HashMap::new(),
        };
        let (starts, goals) = (search.ways_out(from), search.ways_out(to));
        let mut node = search.run(&starts, &goals, self.cell_at(to))?;
        let mut path = vec![to];
        let ends = [from, to].map(|end| self.cell_at(end));
        let tile_size = self.tile_size();
        loop {
            let cell = search.cell(node);
            path.extend((!ends.contains(&cell)).then(|| (cell.as_vec2() + 0.5) * tile_size));
            if search.marks[node] == 8 {
                path.reverse();
                return Some(path);
            }
            node = search.beside(node, -STEPS[search.marks[node] as usize % 8]);
        }
    }

    /// Marks the cells of one chunk.
    fn survey(&self, corner: IVec2, marks: &mut [[u32; SIDE as usize]]) {
        let map = &*self.map;
        // A shape that pokes this little into a cell was not meant to.
        let fringe = map.tile_size / 16.0;
        let in_cells = map.shape_overhang <= fringe.min_element();
        let mut stray = false;
        for layer in self.blocking_layers() {
            if layer.offset != Vec2::ZERO || layer.overhang > 0.0 || !in_cells {
                stray = true;
            } else if let Some(chunk) = layer.grid().and_then(|grid| grid.chunk(corner / SIDE)) {
                let rule = self.rule(layer);
                // What recent tiles came to.
                let mut known = [(0, UNREACHED); 64];
                for (mark, &tile) in marks
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(chunk.as_flattened())
                {
                    let slot = &mut known[(tile ^ tile >> 26) as usize % 64];
                    if slot.0 != tile {
                        let blocks = map.kind(Tile::unpack(tile)).and_then(&rule).is_some();
                        *slot = (tile, if blocks { BLOCKED } else { UNREACHED });
                    }
                    *mark &= slot.1;
                }
            }
        }
        let inside = (map.size / map.tile_size).as_ivec2() - corner;
        for (y, row) in (0..).zip(marks) {
            let length = if corner.min_element() >= 0 && y < inside.y {
                inside.x
            } else {
                0
            };
            let (row, outside) = row.split_at_mut(length.clamp(0, SIDE) as usize);
            outside.fill(BLOCKED);
            for (x, mark) in (0..).zip(row).take_while(|_| stray) {
                let cell = self.cell_rect(corner + ivec2(x, y));
                let (min, max) = (cell.min() + fringe, cell.max() - fringe);
                self.solids(min, max, &mut |solid| {
                    let mut blocks = solid.contains(cell.center().into());
                    solid.pieces(|piece| blocks |= piece.overlaps(min.into(), max.into()));
                    *mark &= if blocks { BLOCKED } else { UNREACHED };
                });
            }
        }
    }
}

/// The cells that a search has come near, in pages of one chunk. A node is a place in `marks`.
struct Search<'a> {
    map: &'a Tilemap,
    marks: Vec<u32>,
    pages: Vec<Page>,
    /// Each page's first node, by its corner.
    numbers: HashMap<IVec2, usize>,
}

struct Page {
    corner: IVec2,
    /// The first nodes of the nine pages around and including it, once they are known.
    around: [Option<u32>; 9],
}

impl Search<'_> {
    #[cold]
    fn node(&mut self, cell: IVec2) -> usize {
        let corner = cell & !(SIDE - 1);
        let first = *self.numbers.entry(corner).or_insert_with(|| {
            let (first, around) = (self.marks.len(), [None; 9]);
            self.marks.resize(first + PAGE, UNREACHED);
            (self.map).survey(corner, self.marks[first..].as_chunks_mut().0);
            self.pages.push(Page { corner, around });
            first
        });
        first + (cell - corner).dot(ivec2(1, SIDE)) as usize
    }

    #[inline(always)]
    fn cell(&self, node: usize) -> IVec2 {
        self.pages[node / PAGE].corner + within_page(node)
    }

    #[inline(always)]
    fn beside(&mut self, node: usize, step: IVec2) -> usize {
        let to = within_page(node) + step;
        let side = ((to + SIDE) >> SIDE.ilog2()).dot(ivec2(1, 3)) as usize;
        let first = self.pages[node / PAGE].around[side].unwrap_or_else(|| {
            let first = (self.node(self.cell(node) + step) / PAGE * PAGE) as u32;
            *self.pages[node / PAGE].around[side].insert(first)
        });
        first as usize + (to & (SIDE - 1)).dot(ivec2(1, SIDE)) as usize
    }

    /// The cell of `point` or, if a part of that is solid, the free ones beside it that it sees.
    fn ways_out(&mut self, point: Vec2) -> Vec<usize> {
        let (map, node) = (self.map, self.node(self.map.cell_at(point)));
        if self.marks[node] != BLOCKED {
            return vec![node];
        }
        let mut nodes = STEPS.map(|step| self.beside(node, step)).to_vec();
        let sees = |cell| map.raycast(point, map.cell_rect(cell).center()).is_none();
        nodes.retain(|&node| self.marks[node] != BLOCKED && sees(self.cell(node)));
        nodes
    }

    /// Marks the way to the first of `goals` that it reaches, all of which lie around `target`.
    fn run(&mut self, starts: &[usize], goals: &[usize], target: IVec2) -> Option<usize> {
        let estimate = |cell: IVec2| {
            let way = (cell - target).abs();
            STRAIGHT * way.max_element() as u32 + (DIAGONAL - STRAIGHT) * way.min_element() as u32
        };
        let mut open: [Vec<(u32, IVec2)>; RING] = Default::default();
        let mut least = u32::MAX;
        for &node in starts {
            let (cell, cost) = (self.cell(node), 1);
            self.marks[node] = cost * 8;
            least = least.min(cost + estimate(cell));
            open[(cost + estimate(cell)) as usize % RING].push((node as u32, cell));
        }
        let mut room = Room::around(goals);
        for turn in 1_u32.. {
            let mut rest = 0..RING;
            let (node, cell) = loop {
                match open[least as usize % RING].pop() {
                    Some((node, cell)) => break (node as usize, cell),
                    None => (_, least) = (rest.next()?, least.wrapping_add(1)),
                }
            };
            if goals.iter().any(|&goal| goal == node) {
                return Some(node);
            }
            let (cost, mut free, mut nodes) = (self.marks[node] / 8, 0_u32, [0; 8]);
            let mut better = 0_u32;
            for way in 0..4 {
                nodes[way] = self.beside(node, STEPS[way]);
                free |= u32::from(self.marks[nodes[way]] != BLOCKED) << way;
                better |= u32::from(cost + STRAIGHT < self.marks[nodes[way]] / 8) << way;
            }
            let mut diagonals = (free & (free >> 1 | free << 3)) << 4;
            while diagonals != 0 {
                let way = diagonals.trailing_zeros() as usize % 8;
                diagonals &= diagonals - 1;
                nodes[way] = self.beside(node, STEPS[way]);
                better |= u32::from(cost + DIAGONAL < self.marks[nodes[way]] / 8) << way;
            }
            while better != 0 {
                let way = better.trailing_zeros() as usize % 8;
                better &= better - 1;
                let (cost, cell) = (
                    cost + if way < 4 { STRAIGHT } else { DIAGONAL },
                    cell + STEPS[way],
                );
                self.marks[nodes[way]] = cost * 8 + way as u32;
                open[(cost + estimate(cell)) as usize % RING].push((nodes[way] as u32, cell));
            }
            if turn % 32 == 0 && room.is_sealed(self) {
                break;
            }
            if self.marks.len() > MAX_CELLS {
                hint::once(format_args!(
                    "`path` gave up after its limit of {MAX_CELLS} cells"
                ));
                break;
            }
        }
        None
    }
}

#[inline(always)]
fn within_page(node: usize) -> IVec2 {
    ivec2(
        (node % SIDE as usize) as i32,
        (node % PAGE / SIDE as usize) as i32,
    )
}

/// A slow flood from the goal, so that a goal in a locked room does not cost the whole map.
struct Room {
    edge: Vec<usize>,
    flooded: Vec<bool>,
    is_open: bool,
}

impl Room {
    fn around(goals: &[usize]) -> Self {
        Self {
            edge: goals.to_vec(),
            flooded: Vec::new(),
            is_open: false,
        }
    }

    /// Floods one more cell. True once it has run dry without meeting the search.
    fn is_sealed(&mut self, search: &mut Search) -> bool {
        let Some(node) = self.edge.pop().filter(|_| !self.is_open) else {
            return !self.is_open;
        };
        self.is_open = search.marks[node] != UNREACHED;
        for &step in &STEPS[..4] {
            let next = search.beside(node, step);
            self.flooded.resize(search.marks.len(), false);
            if search.marks[next] != BLOCKED && !std::mem::replace(&mut self.flooded[next], true) {
                self.edge.push(next);
            }
        }
        false
    }
}
