//! The shortest way between two points, by A*.
//!
//! Of ways that cost the same it tries only the one that goes diagonally first, as jump point
//! search does. Most cells then have one way on, which it follows without queueing them.

mod free;
mod queue;

use std::array::from_fn;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::grid::SIDE;
use super::tilemap::Tilemap;
use crate::hint;
use crate::math::{IVec2, IntoVec2, Vec2, ivec2};
use free::FreeCells;
use queue::Queue;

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
/// The most steps between two visits to the queue. They must raise an estimate by less than its ring.
const RUN: usize = 16;

/// Any other mark is the cost of the best way found to a cell, times 16, plus its last step.
const UNREACHED: u32 = u32::MAX;
/// The last step of a cell that the search starts from.
const START: usize = 8;

/// By the last step and the free cells among the nine around, a bit for each step worth taking.
static ONWARD: LazyLock<[[u8; 512]; 9]> =
    LazyLock::new(|| from_fn(|last| from_fn(|free| onward(last, free))));

fn onward(last: usize, free: usize) -> u8 {
    let is_free = |at: IVec2| free >> (at + 1).dot(ivec2(1, 3)) & 1 == 1;
    let is_worth = |step: IVec2| match STEPS.get(last) {
        None => true,
        Some(&last) if last.x != 0 && last.y != 0 => (step * last).min_element() >= 0,
        // A turn is needed only where a wall kept the last cell from making it.
        Some(&last) => {
            step == last || step.dot(last) >= 0 && !is_free(step * last.perp().abs() - last)
        }
    };
    let can = |step: IVec2| is_free(step) && is_free(step * IVec2::X) && is_free(step * IVec2::Y);
    (0..8)
        .map(|way| u8::from(can(STEPS[way]) && is_worth(STEPS[way])) << way)
        .sum()
}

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
            // Room that is not used costs nothing, and growing would copy it all.
            marks: Vec::with_capacity(256 * PAGE),
            pages: Vec::new(),
            first_nodes: HashMap::new(),
            free_cells: HashMap::new(),
        };
        let (starts, goals) = (search.ways_out(from), search.ways_out(to));
        let mut node = search.run(&starts, &goals, self.cell_at(to))?;
        let mut path = vec![to];
        let ends = [from, to].map(|end| self.cell_at(end));
        let tile_size = self.tile_size();
        loop {
            let cell = search.cell(node);
            path.extend((!ends.contains(&cell)).then(|| (cell.as_vec2() + 0.5) * tile_size));
            let Some(&last) = STEPS.get(search.marks[node] as usize % 16) else {
                path.reverse();
                return Some(path);
            };
            node = search.beside(node, -last);
        }
    }
}

/// The cells that a search has come to, in pages of one chunk. A node is a place in `marks`.
struct Search<'a> {
    map: &'a Tilemap,
    marks: Vec<u32>,
    pages: Vec<Page>,
    /// By a chunk's corner: its page's first node, and its free cells.
    first_nodes: HashMap<IVec2, usize>,
    free_cells: HashMap<IVec2, FreeCells>,
}

struct Page {
    corner: IVec2,
    /// Its free cells, with a border of one cell from the chunks around.
    free: [u32; SIDE as usize + 2],
    /// The first nodes of the nine pages around and including it, once they are known.
    around: [Option<u32>; 9],
}

impl Search<'_> {
    #[cold]
    fn node(&mut self, cell: IVec2) -> usize {
        let corner = cell & !(SIDE - 1);
        let first = *self.first_nodes.entry(corner).or_insert_with(|| {
            let mut free = [0; SIDE as usize + 2];
            for (x, y) in (0..9).map(|n| (n % 3, n / 3)) {
                let known = self.free_cells.entry(corner + (ivec2(x, y) - 1) * SIDE);
                let chunk = known.or_insert_with_key(|&corner| self.map.free_cells(corner));
                let (rows, from) = [(0..1, 15), (1..17, 0), (17..18, 0)][y as usize].clone();
                for (row, &bits) in free[rows].iter_mut().zip(&chunk[from..]) {
                    *row |= (u64::from(bits) << (x * SIDE) >> 15) as u32;
                }
            }
            let (first, around) = (self.marks.len(), [None; 9]);
            self.marks.resize(first + PAGE, UNREACHED);
            self.pages.push(Page {
                corner,
                free,
                around,
            });
            first
        });
        first + (cell - corner).dot(ivec2(1, SIDE)) as usize
    }

    #[inline(always)]
    fn cell(&self, node: usize) -> IVec2 {
        self.pages[node / PAGE].corner + within_page(node)
    }

    /// A bit for each free cell among the nine around and including `node`.
    #[inline(always)]
    fn free_around(&self, node: usize) -> usize {
        let (rows, at) = (&self.pages[node / PAGE].free, within_page(node));
        let three = |y: usize| (rows[at.y as usize + y] >> at.x & 7) << (3 * y);
        (three(0) | three(1) | three(2)) as usize
    }

    fn is_free(&self, node: usize) -> bool {
        self.free_around(node) & 1 << 4 != 0
    }

    #[inline(always)]
    fn beside(&mut self, node: usize, step: IVec2) -> usize {
        let to = within_page(node) + step;
        if (to.x | to.y) & SIDE == 0 {
            return node / PAGE * PAGE + to.dot(ivec2(1, SIDE)) as usize;
        }
        let side = ((to + SIDE) / SIDE).dot(ivec2(1, 3)) as usize;
        let first = self.pages[node / PAGE].around[side].unwrap_or_else(|| {
            let first = (self.node(self.cell(node) + step) / PAGE * PAGE) as u32;
            *self.pages[node / PAGE].around[side].insert(first)
        });
        first as usize + (to & (SIDE - 1)).dot(ivec2(1, SIDE)) as usize
    }

    /// The cell of `point` or, if a part of that is solid, the free ones beside it that it sees.
    fn ways_out(&mut self, point: Vec2) -> Vec<usize> {
        let (map, node) = (self.map, self.node(self.map.cell_at(point)));
        if self.is_free(node) {
            return vec![node];
        }
        let mut nodes = STEPS.map(|step| self.beside(node, step)).to_vec();
        let sees = |cell| map.raycast(point, map.cell_rect(cell).center()).is_none();
        nodes.retain(|&node| self.is_free(node) && sees(self.cell(node)));
        nodes
    }

    /// Marks the way to the first of `goals` that it reaches, all of which lie around `target`.
    fn run(&mut self, starts: &[usize], goals: &[usize], target: IVec2) -> Option<usize> {
        let estimate = |cell: IVec2| {
            let way = (cell - target).abs();
            STRAIGHT * way.max_element() as u32 + (DIAGONAL - STRAIGHT) * way.min_element() as u32
        };
        let (mut open, mut flood, onward) = (Queue::new(), Flood::around(goals), &*ONWARD);
        // A run watches for one goal.
        let (goal, longest) = (*goals.first()?, if goals.len() == 1 { RUN } else { 1 });
        for &node in starts {
            self.marks[node] = START as u32;
            open.push(estimate(self.cell(node)), node);
        }
        for turn in 1_u32.. {
            let from = open.pop()?;
            if goals.contains(&from) {
                return Some(from);
            }
            let mark = self.marks[from];
            let mut ways = onward[mark as usize % 16][self.free_around(from)];
            while ways != 0 {
                let (mut node, mut cost) = (from, mark / 16);
                let mut next = ways;
                ways &= ways - 1;
                for steps in 1.. {
                    let way = next.trailing_zeros() as usize % 8;
                    node = self.beside(node, STEPS[way]);
                    cost += if way < 4 { STRAIGHT } else { DIAGONAL };
                    if cost >= self.marks[node] / 16 {
                        break;
                    }
                    self.marks[node] = cost * 16 + way as u32;
                    next = onward[way][self.free_around(node)];
                    if next & next.wrapping_sub(1) != 0 || node == goal || steps == longest {
                        open.push(cost + estimate(self.cell(node)), node);
                        break;
                    } else if next == 0 {
                        break;
                    }
                }
            }
            if turn % 8 == 0 && flood.is_sealed(self) {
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
struct Flood {
    edge: Vec<usize>,
    flooded: Vec<bool>,
    is_open: bool,
}

impl Flood {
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
            if search.is_free(next) && !std::mem::replace(&mut self.flooded[next], true) {
                self.edge.push(next);
            }
        }
        false
    }
}
