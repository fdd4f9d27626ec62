//! What blocks: which tiles, and which parts of them.

use anyhow::{Result, ensure};
use glam::DVec2;

use super::data::{Blocking, Kind, Layer, Shape};
use super::grid::Cells;
use super::object::Tile;
use super::tilemap::Tilemap;
use crate::math::{IntoVec2, Rect, Vec2, vec2};

/// The longest stretch of a way whose surroundings are searched in one go.
const LEG_CELLS: f32 = 4.0;

/// One shape of one tile, where it lies in the map.
pub(super) struct Solid<'a> {
    /// `None` is the whole tile.
    shape: Option<&'a Shape>,
    tile: Tile,
    whole: Rect,
    pub one_way: bool,
}

/// A box, or one edge of a polygon. `f64` keeps a long way from blurring a near wall.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub min: DVec2,
    pub max: DVec2,
    /// Points out of the polygon. A box has zero.
    pub normal: DVec2,
}

impl Tilemap {
    /// This map with the named layer, group or class of tiles made solid.
    ///
    /// A layer or tile is also solid if in Tiled it has the class or true property `solid`, or the
    /// tile has a collision shape. While nothing at all is marked, every tile is solid, except the
    /// floor of [`Tilemap::from_ascii`].
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let brick = Image::from_rgba(8, 8, &[200; 8 * 8 * 4])?;
    /// # let water = brick.clone();
    /// let map = Tilemap::from_ascii(&["#~"], &[('#', &brick), ('~', &water)])?.solid("#")?;
    /// assert!(map.is_solid((4, 4)) && !map.is_solid((12, 4)));
    /// # anyhow::Ok(())
    /// ```
    pub fn solid(mut self, name: &str) -> Result<Self> {
        let mut names = self.map.layers.iter().flat_map(|layer| &*layer.names);
        ensure!(
            names.any(|n| n == name) || self.find_tile(name).is_some(),
            "the map has no layer or class of tiles called {name:?}"
        );
        let names = self.solid_names.iter().cloned();
        self.solid_names = names.chain([name.to_owned()]).collect();
        Ok(self)
    }

    /// Whether a [solid](Tilemap::solid) tile, or a one-way platform, covers a point in pixels.
    pub fn is_solid(&self, pos: impl IntoVec2) -> bool {
        let (pos, mut found) = (pos.into_vec2(), false);
        self.solids(pos, pos, &mut |solid| found |= solid.contains(pos.into()));
        found
    }

    /// The layers that may block.
    pub(super) fn blocking_layers(&self) -> impl Iterator<Item = &Layer> {
        let layers = self.map.layers.iter();
        layers.filter(|layer| layer.grid().is_some() && layer.blocking != Some(Blocking::Never))
    }

    /// Says for each kind of tile how it blocks in `layer`, if it does.
    pub(super) fn rule(&self, layer: &Layer) -> impl Fn(&Kind) -> Option<Blocking> {
        let named = |name: &String| self.solid_names.contains(name);
        let everything = !self.map.marks_solids && self.solid_names.is_empty();
        let whole_layer = layer.names.iter().any(named);
        move |kind| {
            let unmarked = whole_layer || everything && !kind.is_floor || !kind.shapes.is_empty();
            let by_default = || (unmarked || named(&kind.class)).then_some(Blocking::Always);
            let blocking = kind.blocking.or(layer.blocking).or_else(by_default);
            blocking.filter(|&blocking| blocking != Blocking::Never)
        }
    }

    fn cells_touching(&self, layer: &Layer, min: Vec2, max: Vec2) -> Cells {
        let margin = 1.0 + self.map.shape_overhang;
        (self.map).cells_near(
            layer,
            min - layer.offset - margin,
            max - layer.offset + margin,
        )
    }

    /// Gives `visit` everything that blocks and may touch the rectangle from `min` to `max`.
    pub(super) fn solids(&self, min: Vec2, max: Vec2, visit: &mut dyn FnMut(&Solid)) {
        let map = &*self.map;
        for layer in self.blocking_layers() {
            let (Some(grid), rule) = (layer.grid(), self.rule(layer)) else {
                continue;
            };
            grid.tiles(self.cells_touching(layer, min, max), |cell, tile| {
                let tile = Tile::unpack(tile);
                let Some(kind) = map.kind(tile) else { return };
                let Some(blocking) = rule(kind) else { return };
                let corner = (cell.as_vec2() + Vec2::Y) * map.tile_size + layer.offset;
                let solid = |shape| Solid {
                    shape,
                    tile,
                    whole: kind.place(&kind.image, tile, corner),
                    one_way: blocking == Blocking::FromAbove,
                };
                if kind.shapes.is_empty() {
                    visit(&solid(None));
                }
                (kind.shapes.iter()).for_each(|shape| visit(&solid(Some(shape))));
            });
        }
    }

    /// Calls `search(min, max, end)` for each stretch of a box's way in turn, with the stretch's
    /// bounds and the share of `motion` at which it ends, until that finds something.
    ///
    /// A long way is halved again and again, so that the cost follows the distance travelled
    /// inside the map, and not the area that a diagonal spans.
    pub(super) fn along<T>(
        &self,
        [pos, size, motion]: [DVec2; 3],
        [start, end]: [f64; 2],
        search: &mut dyn FnMut(Vec2, Vec2, f64) -> Option<T>,
    ) -> Option<T> {
        let at = |time: f64| (pos + motion * time).as_vec2();
        let (from, to) = (at(start), at(end));
        let (min, max) = (from.min(to), from.max(to) + size.as_vec2());
        let (leg, middle) = ((to - from).abs() / self.tile_size(), start.midpoint(end));
        if !(leg.max_element() > LEG_CELLS && start < middle && middle < end) {
            return search(min, max, end);
        }
        let mut layers = self.blocking_layers();
        layers.find(|layer| !self.cells_touching(layer, min, max).is_empty())?;
        let early = self.along([pos, size, motion], [start, middle], search);
        early.or_else(|| self.along([pos, size, motion], [middle, end], search))
    }
}

impl Solid<'_> {
    /// Takes a point of the shape into the map.
    fn place(&self, point: Vec2) -> Vec2 {
        let point = match self.tile.flip_diagonal {
            true => vec2(point.y, point.x),
            false => point,
        };
        let flip = |n: f32, on| if on { 1.0 - n } else { n };
        let (x, y) = (
            flip(point.x, self.tile.flip_x),
            flip(point.y, self.tile.flip_y),
        );
        self.whole.pos + vec2(x, y) * self.whole.size
    }

    fn edges(&self, points: &[Vec2]) -> impl Iterator<Item = [DVec2; 2]> {
        let mirrored = self.tile.flip_x ^ self.tile.flip_y ^ self.tile.flip_diagonal;
        let pairs = points.iter().zip(points.iter().cycle().skip(1));
        pairs.map(move |(&a, &b)| {
            if mirrored { [b, a] } else { [a, b] }.map(|p| self.place(p).into())
        })
    }

    pub fn pieces(&self, mut visit: impl FnMut(Piece)) {
        let rect = match self.shape {
            None => self.whole,
            Some(Shape::Box(part)) => {
                let (a, b) = (self.place(part.min()), self.place(part.max()));
                Rect::new(a, b - a)
            }
            Some(Shape::Polygon(points)) => {
                for [a, b] in self.edges(points).filter(|[a, b]| a != b) {
                    let (min, max, normal) = (a.min(b), a.max(b), (a - b).perp().normalize());
                    visit(Piece { min, max, normal });
                }
                return;
            }
        };
        let (min, max, normal) = (rect.min().into(), rect.max().into(), DVec2::ZERO);
        visit(Piece { min, max, normal });
    }

    /// As in a [`Rect`], the left and top edges count, and the other two do not.
    pub fn contains(&self, point: DVec2) -> bool {
        let mut inside = false;
        match self.shape {
            Some(Shape::Polygon(points)) => {
                for [a, b] in self.edges(points) {
                    let (a, b) = if a.y < b.y { (a, b) } else { (b, a) };
                    inside ^= (a.y..b.y).contains(&point.y) && (b - a).perp_dot(point - a) > 0.0;
                }
            }
            _ => self.pieces(|p| inside = (point.cmpge(p.min) & point.cmplt(p.max)).all()),
        }
        inside
    }
}

impl Piece {
    pub fn is_slope(&self) -> bool {
        self.normal.x != 0.0 && self.normal.y != 0.0
    }

    /// How far a slope lies along its normal.
    pub fn level(&self) -> f64 {
        let rises = self.normal.x * self.normal.y > 0.0;
        let y = if rises { self.max.y } else { self.min.y };
        self.normal.dot(DVec2::new(self.min.x, y))
    }

    /// Whether it reaches inside the rectangle from `min` to `max`.
    pub fn overlaps(&self, min: DVec2, max: DVec2) -> bool {
        let gap = self.normal.dot(min.midpoint(max)) - self.level();
        (self.min.cmplt(max) & self.max.cmpgt(min)).all()
            && (!self.is_slope() || gap.abs() < self.normal.abs().dot(max - min) / 2.0)
    }
}
