//! Drawing rows of a tile map, one command for each row.

use super::geometry::{Point, whole};
use super::image::View;
use super::{Canvas, Image};
use crate::math::{IVec2, Vec2, vec2};
use crate::raster::{Blend, Cell, Color, Command, Op, TileRow};

/// Draws the cells of one layer. A cell is any number that stands for a tile, or 0 for none.
pub(crate) struct TilePen<'a> {
    /// The canvas pixel at the top left of cell (0, 0).
    origin: Point,
    size: Vec2,
    image_of: &'a dyn Fn(u32) -> Option<&'a Image>,
    /// What recent cells came to, in the list of the given age. `None` is a cell for the caller.
    known: [(u32, Option<Cell>); 256],
    age: u64,
}

const NOTHING_KNOWN: [(u32, Option<Cell>); 256] = [(0, Some(Cell::EMPTY)); 256];

impl<'a> TilePen<'a> {
    /// For cells of `size` whose first has its top left at `pos`. `image_of(cell)` gives the image
    /// that fills that cell as it is, if one does. Under a zoom, turn or blend mode there is no pen.
    pub fn new(
        canvas: &Canvas,
        pos: Vec2,
        size: Vec2,
        image_of: &'a dyn Fn(u32) -> Option<&'a Image>,
    ) -> Option<Self> {
        let scope = &canvas.scope;
        let origin = Point::from(pos) + scope.matrix.shift;
        (scope.shift_only
            && scope.blend == Blend::Alpha
            && size == size.round()
            && size.min_element() >= 1.0
            && size.max_element() <= 4096.0)
            .then_some(Self {
                origin,
                size,
                image_of,
                known: NOTHING_KNOWN,
                age: canvas.surface.list.age,
            })
    }

    /// Draws `cells`, which run to the right from the cell `first`. For each one that has no image
    /// of the right size it calls `other(canvas, place, cell)` afterwards.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        first: IVec2,
        cells: &[u32],
        other: &mut dyn FnMut(&mut Canvas, IVec2, u32),
    ) {
        if std::mem::replace(&mut self.age, canvas.surface.list.age) != self.age {
            self.known = NOTHING_KNOWN;
        }
        let size = Point::from(self.size);
        let corner = (self.origin
            + Point {
                x: first.x.into(),
                y: first.y.into(),
            } * size)
            .snap();
        let extent = Point {
            x: cells.len() as f64,
            y: 1.0,
        } * size;
        let Some(area) = canvas.scope.clip.cut(corner, corner + extent) else {
            return;
        };

        let mut tiles = std::mem::take(&mut canvas.surface.list.tiles);
        let (start, mut others) = (tiles.len() as u32, false);
        tiles.extend(cells.iter().map(|&cell| {
            let tile = self.tile(canvas, cell);
            others |= tile.is_none();
            tile.unwrap_or(Cell::EMPTY)
        }));
        let list = &mut canvas.surface.list;
        list.tiles = tiles;
        list.tile_rows.push(TileRow {
            start,
            left: whole(corner.x),
            top: whole(corner.y),
            width: size.x as u16,
        });
        let op = Op::Tiles(list.tile_rows.len() as u32 - 1);
        canvas
            .surface
            .push(Command::new(area, op, Color::WHITE, 0, Blend::Alpha));
        if others {
            for (x, &cell) in (first.x..).zip(cells) {
                if cell != 0 && self.fitting(cell).is_none() {
                    other(canvas, IVec2 { x, ..first }, cell);
                }
            }
        }
    }

    #[inline(always)]
    fn tile(&mut self, canvas: &mut Canvas, cell: u32) -> Option<Cell> {
        let slot = (cell ^ cell >> 24) as u8 as usize;
        if self.known[slot].0 != cell {
            self.known[slot] = (cell, self.look_up(canvas, cell));
        }
        self.known[slot].1
    }

    #[cold]
    fn look_up(&self, canvas: &mut Canvas, cell: u32) -> Option<Cell> {
        if cell == 0 {
            return Some(Cell::EMPTY);
        }
        let (image, View { region, opacity }) = self.fitting(cell)?;
        Some(Cell {
            bitmap: canvas.hold(image, region)?,
            x: region.left,
            y: region.top,
            opacity,
        })
    }

    fn fitting(&self, cell: u32) -> Option<(&'a Image, View)> {
        let image = (self.image_of)(cell)?;
        let view = image.view();
        (vec2(view.region.width() as f32, view.region.height() as f32) == self.size)
            .then_some((image, view))
    }
}
