//! Drawing the part of a map that is in view.

use glam::BVec2;

use super::data::{Content, Layer};
use super::grid::Grid;
use super::object::Tile;
use super::tilemap::Tilemap;
use crate::canvas::{Canvas, Image};
use crate::math::{Affine2, IVec2, Rect, Vec2, vec2};
use crate::raster::Color;

/// A repeated image is drawn this many times at most along an axis, however far the camera is.
const MAX_REPEATS: f32 = 2048.0;

impl Tilemap {
    /// Draws the visible tile and image layers, with the map's top left corner at (0, 0).
    /// Scroll it with [`Canvas::with_camera`]; only what is in view costs time.
    pub fn draw(&self, canvas: &mut Canvas) {
        self.draw_layers(canvas, &|layer| layer.visible);
    }

    /// Draws the named layer even if it is hidden, or the visible layers of the named group.
    /// This puts sprites between layers.
    pub fn draw_layer(&self, canvas: &mut Canvas, name: &str) {
        self.draw_layers(canvas, &|layer| {
            layer.name() == name || layer.visible && layer.names.iter().any(|n| n == name)
        });
    }

    fn draw_layers(&self, canvas: &mut Canvas, wanted: &dyn Fn(&Layer) -> bool) {
        let view = canvas.visible_rect();
        if !view.max().is_finite() || view.size.min_element() <= 0.0 {
            return;
        }
        let middle = canvas
            .transform()
            .inverse()
            .transform_point2(canvas.size() / 2.0);
        let scrolled = middle - self.map.parallax_origin;
        for layer in self.map.layers.iter().filter(|layer| wanted(layer)) {
            let mut offset = layer.offset;
            if layer.parallax != Vec2::ONE {
                offset += (1.0 - layer.parallax) * scrolled;
            }
            let [r, g, b, a] = layer.tint.map(|channel| (channel * 255.0).round() as u8);
            let pass = Pass {
                view: Rect::new(view.pos - offset, view.size),
                offset,
                tint: Color { r, g, b, a },
            };
            match &layer.content {
                Content::Tiles(grid) => self.draw_tiles(canvas, grid, &pass),
                Content::Image { image, repeat } => draw_image(canvas, image, *repeat, &pass),
                Content::Nothing => {}
            }
        }
    }

    fn draw_tiles(&self, canvas: &mut Canvas, grid: &Grid, pass: &Pass) {
        let map = &*self.map;
        let mut draw = |cell: IVec2, tile| {
            let tile = Tile::unpack(tile);
            if let Some(kind) = map.kind(tile) {
                let image = kind.image_at(self.time);
                let corner = (cell.as_vec2() + Vec2::Y) * map.tile_size + pass.offset;
                let rect = kind.place(image, tile, corner);
                canvas.draw_placed(image, placement(tile, rect, kind.scale), pass.tint);
            }
        };
        let cells = map.cells_near(pass.view.min(), pass.view.max());
        if map.overhang == 0.0 || !map.backwards.any() {
            return grid.tiles(cells, draw);
        }
        let mut tiles = Vec::new();
        grid.tiles(cells, |cell, tile| tiles.push((cell, tile)));
        let order = IVec2::select(map.backwards, IVec2::NEG_ONE, IVec2::ONE);
        tiles.sort_unstable_by_key(|(cell, _)| (cell.y * order.y, cell.x * order.x));
        tiles.into_iter().for_each(|(cell, tile)| draw(cell, tile));
    }
}

/// One layer's turn to be drawn.
struct Pass {
    /// What the canvas shows, in the layer's own pixels.
    view: Rect,
    offset: Vec2,
    tint: Color,
}

/// Takes an image, stretched by `scale`, onto `rect` with the tile's flips.
fn placement(tile: Tile, rect: Rect, scale: Vec2) -> Affine2 {
    let flipped = BVec2::new(tile.flip_x, tile.flip_y);
    let sign = Vec2::select(flipped, Vec2::NEG_ONE, Vec2::ONE);
    let start = Vec2::select(flipped, rect.pos + rect.size, rect.pos);
    let (across, down) = (vec2(sign.x, 0.0), vec2(0.0, sign.y));
    match tile.flip_diagonal {
        true => Affine2::from_cols(down * scale.x, across * scale.y, start),
        false => Affine2::from_cols(across * scale.x, down * scale.y, start),
    }
}

fn draw_image(canvas: &mut Canvas, image: &Image, repeat: BVec2, pass: &Pass) {
    let size = image.size();
    let first = Vec2::select(repeat, (pass.view.min() / size).floor(), Vec2::ZERO);
    let count = Vec2::select(repeat, (pass.view.max() / size).ceil() - first, Vec2::ONE);
    let count = count.min(Vec2::splat(MAX_REPEATS)).as_ivec2();
    for y in 0..count.y {
        for x in 0..count.x {
            let corner = (first + vec2(x as f32, y as f32)) * size + pass.offset;
            canvas.draw_placed(image, Affine2::from_translation(corner), pass.tint);
        }
    }
}
