//! Drawing the part of a map that is in view.

use glam::BVec2;

use super::data::{Content, Layer, Map, Scenery};
use super::grid::Cells;
use super::object::Tile;
use super::tilemap::Tilemap;
use crate::canvas::{Canvas, Digest, Image, TilePen};
use crate::hint;
use crate::math::{Affine2, IVec2, Rect, Vec2, vec2};
use crate::raster::Color;

/// From so far away that more copies than this lie along an axis, a repeated image is stretched.
const MAX_REPEATS: f32 = 512.0;

impl Tilemap {
    /// Draws the visible layers, with the map's top left corner at (0, 0).
    /// Scroll it with [`Canvas::with_camera`]; only what is in view costs time.
    ///
    /// Of the objects it draws only scenery: tile objects with no name and no class.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let brick = Image::from_rgba(8, 8, &[200; 8 * 8 * 4])?;
    /// let map = Tilemap::from_ascii(&["#..#", "####"], &[('#', &brick)])?;
    /// let mut canvas = Canvas::new(320, 180);
    /// canvas.with_camera(Camera::new(map.size() / 2.0).zoom(4), |world| map.draw(world));
    /// # anyhow::Ok(())
    /// ```
    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.one_call(
            const { Digest::name("map") },
            &[&self.size(), &self.edits()],
            &|canvas| self.draw_layers(canvas, &|layer| layer.visible),
        );
    }

    /// Draws the named layer even if it is hidden, or the visible layers of the named group.
    /// This puts sprites between layers.
    pub fn draw_layer(&self, canvas: &mut Canvas, name: &str) {
        if self.map.layers.iter().all(|layer| layer.name() != name) {
            hint::once(format_args!("{}", self.no_layer(name, false)));
        }
        let wanted = |layer: &Layer| {
            layer.name() == name || layer.visible && layer.names.iter().any(|n| n == name)
        };
        let call = const { Digest::name("map_layer") };
        canvas.one_call(call, &[&self.size(), &name, &self.edits()], &|canvas| {
            self.draw_layers(canvas, &wanted)
        });
    }

    fn edits(&self) -> Option<u64> {
        self.edits.map(Digest::finish)
    }

    fn draw_layers(&self, canvas: &mut Canvas, wanted: &dyn Fn(&Layer) -> bool) {
        let map = &*self.map;
        let to_map = canvas.transform().inverse();
        let scrolled = to_map.transform_point2(canvas.size() / 2.0) - map.parallax_origin;
        let mut next = 0;
        while let Some(layer) = map.layers.get(next) {
            let first = next;
            next += 1;
            if !wanted(layer) || matches!(layer.content, Content::Nothing) {
                continue;
            }
            let joins = |other: &&Layer| match other.content {
                Content::Nothing => true,
                _ => {
                    wanted(other)
                        && is_flat(other)
                        && (other.offset, other.parallax) == (layer.offset, layer.parallax)
                }
            };
            if is_flat(layer) {
                next += map.layers[next..].iter().take_while(joins).count();
            }
            let offset = layer.offset + (1.0 - layer.parallax) * scrolled;
            canvas.with_transform(Affine2::from_translation(offset), |canvas| {
                let view = canvas.visible_rect();
                if !view.max().is_finite() || view.size.min_element() <= 0.0 {
                    return;
                }
                let cells = map.cells_near(layer, view.min(), view.max());
                let [r, g, b, a] = layer.tint.map(|channel| (channel * 255.0).round() as u8);
                let tint = Color { r, g, b, a };
                match &layer.content {
                    Content::Image { image, repeat } => {
                        draw_image(canvas, image, *repeat, view, tint)
                    }
                    Content::Scenery(all) => (all.iter())
                        .filter(|scenery| scenery.bounds.overlaps(view))
                        .for_each(|scenery| map.draw_scenery(canvas, scenery, self.time, tint)),
                    _ if is_flat(layer) => {
                        let tiles = |canvas: &mut Canvas, cells| {
                            for layer in &map.layers[first..next] {
                                map.draw_tiles(canvas, layer, cells, self.time, Color::WHITE);
                            }
                        };
                        (self.blocks).draw(canvas, &self.map, first..next, cells, &tiles)
                    }
                    _ => map.draw_tiles(canvas, layer, cells, self.time, tint),
                }
            });
        }
    }
}

/// Untinted tiles that stay inside their cells.
fn is_flat(layer: &Layer) -> bool {
    layer.grid().is_some() && layer.overhang == 0.0 && layer.tint == [1.0; 4]
}

impl Map {
    fn draw_scenery(&self, canvas: &mut Canvas, scenery: &Scenery, time: f64, tint: Color) {
        if let Some(image) = self.kind(scenery.tile).map(|kind| kind.image_at(time)) {
            let square = placement(
                scenery.tile,
                Rect::new((0, 0), (1, 1)),
                image.size().recip(),
            );
            let a = (f32::from(tint.a) * scenery.opacity).round() as u8;
            canvas.draw_placed(image, scenery.place * square, Color { a, ..tint });
        }
    }

    fn draw_tiles(&self, canvas: &mut Canvas, layer: &Layer, cells: Cells, time: f64, tint: Color) {
        let Some(grid) = layer.grid() else { return };
        let mut draw = |canvas: &mut Canvas, cell: IVec2, tile| {
            let tile = Tile::unpack(tile);
            if let Some(kind) = self.kind(tile) {
                let image = kind.image_at(time);
                let rect = kind.place(image, tile, (cell.as_vec2() + Vec2::Y) * self.tile_size);
                canvas.draw_placed(image, placement(tile, rect, kind.scale), tint);
            }
        };
        // A flipped tile has high bits set, which no ID has.
        let as_it_is = |cell| {
            let kind = self.kind(Tile::new(cell))?;
            (kind.scale == Vec2::ONE).then(|| kind.image_at(time))
        };
        let pen = TilePen::new(canvas, Vec2::ZERO, self.tile_size, &as_it_is);
        if let Some(mut pen) = pen.filter(|_| is_flat(layer)) {
            return grid.runs(cells, |first, run| pen.draw(canvas, first, run, &mut draw));
        }
        if layer.overhang == 0.0 || !self.backwards.any() {
            return grid.tiles(cells, |cell, tile| draw(canvas, cell, tile));
        }
        let mut tiles = Vec::new();
        grid.tiles(cells, |cell, tile| tiles.push((cell, tile)));
        let order = IVec2::select(self.backwards, IVec2::NEG_ONE, IVec2::ONE);
        tiles.sort_unstable_by_key(|(cell, _)| (cell.y * order.y, cell.x * order.x));
        for (cell, tile) in tiles {
            draw(canvas, cell, tile);
        }
    }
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

fn draw_image(canvas: &mut Canvas, image: &Image, repeat: BVec2, view: Rect, tint: Color) {
    let stretch = view.size / image.size() / MAX_REPEATS;
    let stretch = Vec2::select(repeat, stretch.max(Vec2::ONE), Vec2::ONE);
    let size = image.size() * stretch;
    let first = Vec2::select(repeat, (view.min() / size).floor(), Vec2::ZERO);
    let count = Vec2::select(repeat, (view.max() / size).ceil() - first, Vec2::ONE);
    // Far from (0, 0), rounding can make the count anything.
    let count = count.min(Vec2::splat(MAX_REPEATS + 2.0)).as_ivec2();
    for y in 0..count.y {
        for x in 0..count.x {
            let corner = (first + vec2(x as f32, y as f32)) * size;
            let place = Affine2::from_scale_angle_translation(stretch, 0.0, corner);
            canvas.draw_placed(image, place, tint);
        }
    }
}
