//! Squares of neighbouring tile layers, composed once and then drawn as one image.
//!
//! A square is kept only where that gives the very pixels that its tiles would.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::data::Map;
use super::grid::{Cells, Chunk};
use super::object::Tile;
use crate::canvas::{Canvas, Image};
use crate::math::{Affine2, IVec2, ivec2};
use crate::raster::Blend;
use crate::storage::Current;

/// The longest side of a block, in pixels.
const SIDE: f32 = 128.0;
/// A view of more blocks is drawn tile by tile. With more stored, those out of view are dropped.
const MAX_BLOCKS: usize = 600;

/// One store serves a map and all its clones, so that rewind keeps no pictures.
#[derive(Clone, Default)]
pub(super) struct Blocks(Arc<Mutex<Store>>);

#[derive(Default)]
struct Store {
    /// By column and row, and run of layers.
    blocks: HashMap<(IVec2, Range<usize>), Block>,
    /// How often the map and its images had been reloaded when these were made.
    reloads: u32,
}

#[derive(Default)]
struct Block {
    /// The cells that it shows. A chunk that is held here is copied when it is changed.
    chunks: Vec<Arc<Chunk>>,
    picture: Picture,
}

#[derive(Default)]
enum Picture {
    #[default]
    Unseen,
    /// Composing waits for a second look, since it is wasted on tiles that change every frame.
    SeenOnce,
    Composed(Image),
    /// Animated, translucent, or too empty to gain.
    Loose,
}

/// Draws some cells of a run of layers, one tile at a time.
type Tiles<'a> = &'a dyn Fn(&mut Canvas, Cells);

impl Blocks {
    /// Draws `cells` of untinted layers whose tiles stay inside their cells.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        map: &Current<Map>,
        layers: Range<usize>,
        cells: Cells,
        tiles: Tiles,
    ) {
        let side = (SIDE / map.tile_size).as_ivec2();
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

        let store = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let images = map.legend.iter().map(|(_, image)| image.bitmap.version());
        let reloads = images.sum::<u32>() + map.handle().version();
        if std::mem::replace(&mut store.reloads, reloads) != reloads {
            store.blocks.clear();
        }
        if store.blocks.len() > MAX_BLOCKS {
            (store.blocks).retain(|(at, _), _| (at.cmpge(min) & at.cmplt(max)).all());
        }
        for at in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| ivec2(x, y))) {
            let square = Cells {
                min: at * side,
                max: (at + 1) * side,
            };
            let block = store.blocks.entry((at, layers.clone())).or_default();
            let grids = map.layers[layers.clone()].iter().filter_map(|l| l.grid());
            let chunks = grids.flat_map(|grid| grid.chunks_under(square));
            let held = block.chunks.iter().map(Arc::as_ptr);
            if !chunks.clone().map(Arc::as_ptr).eq(held) {
                (block.chunks, block.picture) = (chunks.cloned().collect(), Picture::Unseen);
            }
            match block.picture {
                Picture::Unseen => block.picture = Picture::SeenOnce,
                Picture::SeenOnce => block.picture = compose(map, layers.clone(), square, tiles),
                _ => {}
            }
            match &block.picture {
                Picture::Composed(image) => {
                    canvas.draw(image, square.min.as_vec2() * map.tile_size)
                }
                _ => tiles(canvas, square),
            }
        }
    }
}

fn compose(map: &Map, layers: Range<usize>, square: Cells, tiles: Tiles) -> Picture {
    let (mut count, mut animated, mut used) = (0, false, 0);
    for grid in map.layers[layers].iter().filter_map(|layer| layer.grid()) {
        let before = count;
        grid.tiles(square, |_, tile| {
            count += 1;
            animated |= map
                .kind(Tile::unpack(tile))
                .is_some_and(|k| !k.frames.is_empty());
        });
        used += usize::from(count > before);
    }
    let cells = square.max - square.min;
    if animated || count * 2 < cells.element_product() {
        return Picture::Loose;
    }
    let (size, corner) = (
        cells.as_vec2() * map.tile_size,
        square.min.as_vec2() * map.tile_size,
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
        return Picture::Loose;
    }
    Picture::Composed(canvas.to_image())
}
