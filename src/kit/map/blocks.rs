//! Squares of neighbouring tile layers, composed once and then drawn as one image.
//!
//! A square is kept only where that gives the very pixels that its tiles would.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::data::Map;
use super::grid::Cells;
use super::object::Tile;
use crate::assets::watch::reloads;
use crate::canvas::{Canvas, Image};
use crate::math::{Affine2, IVec2, ivec2};
use crate::raster::{Blend, Color};

/// The longest side of a block, in pixels.
const SIDE: f32 = 128.0;
/// A view of more blocks is drawn tile by tile. With more stored, those out of view are dropped.
const MAX_BLOCKS: usize = 600;

#[derive(Default)]
pub(crate) struct Blocks(Mutex<Store>);

#[derive(Clone, Default)]
struct Store {
    /// By column and row: one for each run of layers.
    blocks: HashMap<IVec2, Vec<(Range<usize>, Block)>>,
    reloads: u32,
}

#[derive(Clone)]
enum Block {
    /// Composing waits for a second look, since it is wasted on tiles that change every frame.
    SeenOnce,
    Composed(Image),
    /// Animated, translucent, or too empty to gain.
    Loose,
}

impl Blocks {
    #[cfg(feature = "tiled")]
    pub fn clear(&self) {
        *self.lock() = Store::default();
    }

    fn lock(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Blocks {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}

impl Map {
    fn block_cells(&self) -> IVec2 {
        (SIDE / self.tile_size).as_ivec2()
    }

    /// Drops the blocks that show `cell` of a layer.
    pub(super) fn forget_block(&mut self, layer: usize, cell: IVec2) {
        let block = cell / self.block_cells().max(IVec2::ONE);
        if let Some(runs) = self.blocks.lock().blocks.get_mut(&block) {
            runs.retain(|(layers, _)| !layers.contains(&layer));
        }
    }

    /// Draws `cells` of untinted layers whose tiles stay inside their cells.
    pub(super) fn draw_flat(
        &self,
        canvas: &mut Canvas,
        layers: Range<usize>,
        cells: Cells,
        time: f64,
    ) {
        let tiles = |canvas: &mut Canvas, cells| {
            for layer in &self.layers[layers.clone()] {
                self.draw_tiles(canvas, layer, cells, time, Color::WHITE);
            }
        };
        let side = self.block_cells();
        let [zoom, skew_y, skew_x, zoom_y] = canvas.transform().matrix2.to_cols_array();
        // At any other zoom each tile rounds its own edges.
        let whole = [skew_x, skew_y, zoom_y, zoom.fract()] == [0.0, 0.0, zoom, 0.0] && zoom > 0.0;
        if !whole || canvas.blend() != Blend::Alpha || side.min_element() < 2 {
            return tiles(canvas, cells);
        }
        let (min, max) = (cells.min / side, (cells.max + side - 1) / side);
        if (max - min).as_vec2().element_product() > MAX_BLOCKS as f32 {
            return tiles(canvas, cells);
        }

        let store = &mut *self.blocks.lock();
        // The images of a map made in code are reloaded in place.
        if std::mem::replace(&mut store.reloads, reloads()) != store.reloads {
            store.blocks.clear();
        }
        if store.blocks.len() > MAX_BLOCKS {
            (store.blocks).retain(|at, _| (at.cmpge(min) & at.cmplt(max)).all());
        }
        for at in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| ivec2(x, y))) {
            let square = Cells {
                min: at * side,
                max: (at + 1) * side,
            };
            let corner = square.min.as_vec2() * self.tile_size;
            let runs = store.blocks.entry(at).or_default();
            let Some((_, block)) = runs.iter_mut().find(|(run, _)| *run == layers) else {
                runs.push((layers.clone(), Block::SeenOnce));
                tiles(canvas, square);
                continue;
            };
            if let Block::SeenOnce = block {
                *block = self.compose(layers.clone(), square, &tiles);
            }
            match block {
                Block::Composed(image) => canvas.draw(image, corner),
                _ => tiles(canvas, square),
            }
        }
    }

    fn compose(
        &self,
        layers: Range<usize>,
        square: Cells,
        tiles: &dyn Fn(&mut Canvas, Cells),
    ) -> Block {
        let (mut count, mut animated, mut used) = (0, false, 0);
        for grid in self.layers[layers].iter().filter_map(|layer| layer.grid()) {
            let before = count;
            grid.tiles(square, |_, tile| {
                count += 1;
                animated |= self
                    .kind(Tile::unpack(tile))
                    .is_some_and(|k| !k.frames.is_empty());
            });
            used += usize::from(count > before);
        }
        let cells = square.max - square.min;
        if animated || count * 2 < cells.element_product() {
            return Block::Loose;
        }
        let (size, corner) = (
            cells.as_vec2() * self.tile_size,
            square.min.as_vec2() * self.tile_size,
        );
        let mut canvas = Canvas::new(size.x, size.y);
        canvas.with_transform(Affine2::from_translation(-corner), |canvas| {
            tiles(canvas, square)
        });
        // Translucent layers round differently when they are blended with each other first.
        if used > 1
            && canvas
                .pixels()
                .iter()
                .any(|pixel| (1..255).contains(&(pixel >> 24)))
        {
            return Block::Loose;
        }
        Block::Composed(canvas.to_image())
    }
}
