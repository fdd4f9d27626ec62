//! Which cells a path may go through, one chunk at a time.

use std::array::from_fn;

use crate::kit::map::data::{Kind, Layer};
use crate::kit::map::grid::{Chunk, SIDE};
use crate::kit::map::object::Tile;
use crate::kit::map::tilemap::Tilemap;
use crate::math::{IVec2, Vec2, ivec2};

/// For each row of one chunk, a bit for each free cell.
pub(super) type FreeCells = [u16; SIDE as usize];

/// A shape that pokes into a cell by no more than this much of it was not meant to.
const FRINGE: f32 = 1.0 / 16.0;

impl Tilemap {
    /// The free cells of the chunk whose top left cell is `corner`.
    pub(super) fn free_cells(&self, corner: IVec2) -> FreeCells {
        let map = &*self.map;
        let inside = match corner.min_element() {
            ..0 => IVec2::ZERO,
            _ => (map.size / map.tile_size).as_ivec2() - corner,
        };
        let row = ((1 << inside.x.clamp(0, SIDE)) - 1) as u16;
        let mut free = from_fn(|y| if (y as i32) < inside.y { row } else { 0 });

        let shapes_fit = map.shape_overhang <= FRINGE * map.tile_size.min_element();
        let mut off_grid = false;
        for layer in self.blocking_layers() {
            if layer.offset != Vec2::ZERO || layer.overhang > 0.0 || !shapes_fit {
                off_grid = true;
            } else if let Some(chunk) = layer.grid().and_then(|grid| grid.chunk(corner / SIDE)) {
                self.block_by_tiles(layer, chunk, &mut free);
            }
        }
        if off_grid {
            self.block_by_shapes(corner, &mut free);
        }
        free
    }

    /// The quick way, for a layer whose tiles block nothing but their own cells.
    fn block_by_tiles(&self, layer: &Layer, chunk: &Chunk, free: &mut FreeCells) {
        let (map, rule) = (&*self.map, self.rule(layer));
        let blocks = |kind: &Option<Kind>| kind.as_ref().and_then(&rule).is_some();
        // Whether tiles block: a bit for each of the lowest IDs, and a table of recent ones.
        let lowest = map.kinds.iter().take(32);
        let lowest = lowest.rfold(0, |bits, kind| bits << 1 | u32::from(blocks(kind)));
        let mut recent = [(0, false); 64];
        for (free, row) in free.iter_mut().zip(chunk) {
            let tiles = row.iter();
            if tiles.clone().fold(0, |all, tile| all | tile) < 32 {
                *free &= !tiles.rfold(0, |bits, tile| bits << 1 | lowest >> tile & 1) as u16;
                continue;
            }
            *free &= !tiles.rfold(0, |bits, &tile| {
                let slot = &mut recent[(tile ^ tile >> 26) as usize % 64];
                if slot.0 != tile {
                    *slot = (tile, map.kind(Tile::unpack(tile)).and_then(&rule).is_some());
                }
                bits << 1 | u16::from(slot.1)
            });
        }
    }

    fn block_by_shapes(&self, corner: IVec2, free: &mut FreeCells) {
        let fringe = FRINGE * self.tile_size();
        for (y, row) in (0..).zip(free) {
            for x in 0..SIDE {
                let cell = self.cell_rect(corner + ivec2(x, y));
                let (min, max) = (cell.min() + fringe, cell.max() - fringe);
                self.solids(min, max, &mut |solid| {
                    let mut blocks = solid.contains(cell.center().into());
                    solid.pieces(|piece| blocks |= piece.overlaps(min.into(), max.into()));
                    *row &= !(u16::from(blocks) << x);
                });
            }
        }
    }
}
