//! Moving a rectangle through a map's solid tiles.

use anyhow::{Result, ensure};

use super::data::{Blocking, Kind, Layer};
use super::grid::Cells;
use super::object::Tile;
use super::tilemap::Tilemap;
use crate::math::{IntoVec2, Rect, Vec2, vec2};

/// The longest stretch of a move whose surroundings are searched in one go.
const LEG_CELLS: f32 = 8.0;

/// What a body ran into during [`Tilemap::move_and_slide`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contacts {
    /// It was stopped while moving down.
    pub floor: bool,
    /// It was stopped while moving left or right.
    pub wall: bool,
    /// It was stopped while moving up.
    pub ceiling: bool,
}

/// A body on its way, along x and y. `f64` keeps a long way from blurring a near wall.
struct Sweep {
    pos: [f64; 2],
    size: [f64; 2],
    motion: [f64; 2],
    /// Edges this near count as touching, since a body's position is rounded to `f32`.
    slack: f64,
}

fn wide(point: Vec2) -> [f64; 2] {
    [point.x.into(), point.y.into()]
}

fn narrow([x, y]: [f64; 2]) -> Vec2 {
    vec2(x as f32, y as f32)
}

/// Hits sort by time. At one time a face comes before a bare corner, or every seam would snag.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Hit {
    time: f64,
    corner: bool,
    axis: usize,
    /// Where the body stops along that axis.
    stop: f64,
}

impl Tilemap {
    /// This map with the named layer, group or class of tiles made solid.
    ///
    /// A layer or tile is also solid if in Tiled it has the class or true property `solid`, or the
    /// tile has a collision shape. While nothing at all is marked, every tile is solid.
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
        let mut names = self.map.layers.iter().flat_map(|layer| &layer.names);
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
        let (pos, mut solid) = (pos.into_vec2(), false);
        self.blocks(pos, pos, &mut |block, _| solid |= block.contains(pos));
        solid
    }

    /// Moves `body` by `motion` pixels. It stops at [solid](Tilemap::solid) tiles and slides along
    /// them, at any speed. A body that starts inside a tile is free to leave it.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let brick = Image::from_rgba(8, 8, &[200; 8 * 8 * 4])?;
    /// let map = Tilemap::from_ascii(&["....", "....", "####"], &[('#', &brick)])?;
    /// let mut player = Rect::new((0, 0), (6, 6));
    /// let hit = map.move_and_slide(&mut player, (20, 5000));
    /// assert!(hit.floor && !hit.wall);
    /// assert_eq!(player.pos, vec2(20.0, 10.0));
    /// # anyhow::Ok(())
    /// ```
    pub fn move_and_slide(&self, body: &mut Rect, motion: impl IntoVec2) -> Contacts {
        self.slide(body, motion.into_vec2())
    }

    fn slide(&self, body: &mut Rect, motion: Vec2) -> Contacts {
        let slack = f64::from(self.size().max_element() * 2.0 * f32::EPSILON) + 1e-4;
        let mut sweep = Sweep {
            pos: wide(body.min()),
            // A mere point would slip down the seam between two tiles.
            size: wide(body.size.abs()).map(|side| side.max(4.0 * slack)),
            motion: wide(motion).map(|d| {
                if d.is_nan() {
                    0.0
                } else {
                    d.clamp(-1e30, 1e30)
                }
            }),
            slack,
        };
        let mut contacts = Contacts::default();
        // Each hit ends the motion along one axis.
        while sweep.motion != [0.0; 2] {
            let first = self.first_hit(&sweep, 0.0, 1.0);
            let time = first.map_or(1.0, |hit| hit.time);
            for axis in 0..2 {
                sweep.pos[axis] += sweep.motion[axis] * time;
            }
            let Some(Hit { axis, stop, .. }) = first else {
                break;
            };
            match axis {
                0 => contacts.wall = true,
                _ if sweep.motion[1] > 0.0 => contacts.floor = true,
                _ => contacts.ceiling = true,
            }
            sweep.pos[axis] = stop;
            sweep.motion[axis] = 0.0;
            sweep.motion[1 - axis] *= 1.0 - time;
        }
        body.pos = narrow(sweep.pos) - body.size.min(Vec2::ZERO);
        contacts
    }

    /// The first hit between two times. A long way is halved again and again, so that the cost
    /// follows the distance travelled inside the map, and not the area that a diagonal spans.
    fn first_hit(&self, sweep: &Sweep, start: f64, end: f64) -> Option<Hit> {
        let at = |time: f64| narrow([0, 1].map(|i| sweep.pos[i] + sweep.motion[i] * time));
        let (from, to) = (at(start), at(end));
        let (min, max) = (from.min(to), from.max(to) + narrow(sweep.size));
        let (leg, middle) = ((to - from).abs() / self.tile_size(), start.midpoint(end));
        if leg.max_element() > LEG_CELLS && start < middle && middle < end {
            let near = |layer: &Layer| self.cells_touching(layer, min, max);
            if self.map.layers.iter().all(|layer| near(layer).is_empty()) {
                return None;
            }
            let early = self.first_hit(sweep, start, middle);
            return early.or_else(|| self.first_hit(sweep, middle, end));
        }
        let mut first = None::<Hit>;
        self.blocks(min, max, &mut |block, blocking| {
            if let Some(hit) = sweep.hit(wide(block.min()), wide(block.max()))
                && hit.time <= end
                && (blocking == Blocking::Always || hit.axis == 1 && sweep.motion[1] > 0.0)
                && first.is_none_or(|first| hit < first)
            {
                first = Some(hit);
            }
        });
        first
    }

    fn cells_touching(&self, layer: &Layer, min: Vec2, max: Vec2) -> Cells {
        (self.map).cells_near(layer, min - layer.offset - 1.0, max - layer.offset + 1.0)
    }

    /// Gives `visit` everything that blocks and may touch the rectangle from `min` to `max`.
    fn blocks(&self, min: Vec2, max: Vec2, visit: &mut dyn FnMut(Rect, Blocking)) {
        let map = &*self.map;
        let named = |name: &String| self.solid_names.contains(name);
        let everything = !map.marks_solids && self.solid_names.is_empty();
        for layer in &map.layers {
            let Some(grid) = layer.grid() else { continue };
            if layer.blocking == Some(Blocking::Never) {
                continue;
            }
            let whole = everything || layer.names.iter().any(named);
            grid.tiles(self.cells_touching(layer, min, max), |cell, tile| {
                let tile = Tile::unpack(tile);
                let Some(kind) = map.kind(tile) else { return };
                let by_code = (whole || named(&kind.class)).then_some(Blocking::Always);
                let blocking = match (kind.blocking.or(layer.blocking).or(by_code), kind.hitbox) {
                    (Some(Blocking::Never), _) | (None, None) => return,
                    (blocking, _) => blocking.unwrap_or(Blocking::Always),
                };
                let corner = (cell.as_vec2() + Vec2::Y) * map.tile_size + layer.offset;
                visit(hitbox(kind, tile, corner), blocking);
            });
        }
    }
}

fn hitbox(kind: &Kind, tile: Tile, bottom_left: Vec2) -> Rect {
    let whole = kind.place(&kind.image, tile, bottom_left);
    let Some(part) = kind.hitbox else {
        return whole;
    };
    let [a, b] = [part.min(), part.max()].map(|p| {
        let p = if tile.flip_diagonal {
            vec2(p.y, p.x)
        } else {
            p
        };
        let flip = |n: f32, on| if on { 1.0 - n } else { n };
        whole.pos + vec2(flip(p.x, tile.flip_x), flip(p.y, tile.flip_y)) * whole.size
    });
    Rect::new(a, b - a)
}

impl Sweep {
    /// When the body first pushes into the block from `min` to `max`, if it does.
    fn hit(&self, min: [f64; 2], max: [f64; 2]) -> Option<Hit> {
        let mut enter = [f64::NEG_INFINITY; 2];
        let mut leave = f64::INFINITY;
        for axis in 0..2 {
            // The two overlap along this axis while the distance moved is between these.
            let [low, high] = [min[axis] - self.size[axis], max[axis]]
                .map(|edge| edge - self.pos[axis])
                .map(|gap| if gap.abs() < self.slack { 0.0 } else { gap });
            let motion = self.motion[axis];
            if motion != 0.0 {
                enter[axis] = (low / motion).min(high / motion);
                leave = leave.min((low / motion).max(high / motion));
            } else if low >= 0.0 || high <= 0.0 {
                return None;
            }
        }
        // Exactly on a corner, the body lands.
        let axis = usize::from(enter[1] >= enter[0]);
        let time = enter[axis];
        (0.0..leave).contains(&time).then(|| Hit {
            time,
            corner: enter[0] == enter[1],
            axis,
            stop: match self.motion[axis] > 0.0 {
                true => min[axis] - self.size[axis],
                false => max[axis],
            },
        })
    }
}
