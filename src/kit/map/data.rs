//! What a map is made of, wherever it came from.

use std::collections::HashMap;
use std::sync::Arc;

use glam::BVec2;

use super::grid::{Cells, Grid};
use super::object::{MapObject, Properties, Tile};
use crate::canvas::Image;
use crate::kit::animation::{Clip, Frame, Order};
use crate::math::{Affine2, IVec2, Rect, Vec2, vec2};
use crate::raster::Color;

/// What `set_tile` cannot change is shared between copies.
#[derive(Clone, Default)]
#[cfg_attr(not(feature = "tiled"), expect(dead_code))]
pub(crate) struct Map {
    pub tile_size: Vec2,
    pub size: Vec2,
    /// Where the editor's (0, 0) lies.
    pub origin: Vec2,
    pub parallax_origin: Vec2,
    pub background: Option<Color>,
    /// Along which axes tiles are drawn last to first.
    pub backwards: BVec2,
    /// From the bottom up, with groups flattened.
    pub layers: Vec<Layer>,
    /// By tile ID.
    pub kinds: Arc<Vec<Option<Kind>>>,
    /// Its images by a hash of their file and transparent colour, for the next version to share.
    pub decoded: Arc<HashMap<u64, Image>>,
    /// What a map in code was made from. Those images are reloaded by themselves.
    #[cfg_attr(not(feature = "save"), expect(dead_code))]
    pub rows: Arc<[String]>,
    pub legend: Arc<[(char, Image)]>,
    /// Whether any layer or tile says that it blocks.
    pub marks_solids: bool,
    /// Whether any tile has collision shapes, and how far those reach out of their tiles.
    pub has_shapes: bool,
    pub shape_overhang: f32,
    /// The tile that a map made in code has in its first layer, under those of its second.
    pub floor: Option<u32>,
    pub objects: Arc<Vec<MapObject>>,
    pub properties: Properties,
}

#[derive(Clone)]
pub(crate) struct Layer {
    /// The names of its groups from the outside in, and its own.
    pub names: Arc<[String]>,
    pub properties: Properties,
    pub visible: bool,
    pub offset: Vec2,
    pub parallax: Vec2,
    /// Red, green, blue and opacity, from 0 to 1.
    pub tint: [f32; 4],
    pub blocking: Option<Blocking>,
    pub content: Content,
    /// How far any of its tiles reaches out of its cell.
    pub overhang: f32,
}

#[derive(Clone)]
#[cfg_attr(not(feature = "tiled"), expect(dead_code))]
pub(crate) enum Content {
    Tiles(Grid),
    Image {
        image: Image,
        repeat: BVec2,
    },
    /// The objects that the map draws itself, from the back.
    Scenery(Arc<[Scenery]>),
    /// A group, or a layer of objects that are all the game's.
    Nothing,
}

/// A tile object that means nothing to the game.
#[derive(Clone)]
pub(crate) struct Scenery {
    pub tile: Tile,
    /// Takes the square from (0, 0) to (1, 1) to where it lies in its layer.
    pub place: Affine2,
    pub bounds: Rect,
    pub opacity: f32,
}

/// A part of a tile that blocks, in fractions of its image.
#[derive(Clone)]
#[cfg_attr(not(feature = "tiled"), expect(dead_code))]
pub(crate) enum Shape {
    Box(Rect),
    /// Clockwise. A line with no inside runs there and back.
    Polygon(Vec<Vec2>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Blocking {
    Never,
    FromAbove,
    Always,
}

/// One tile of a tileset.
#[derive(Clone)]
pub(crate) struct Kind {
    pub image: Image,
    /// Empty unless it is animated.
    pub frames: Vec<Frame>,
    /// Stretches the image; 1 unless the tileset fits its tiles to the grid.
    pub scale: Vec2,
    pub offset: Vec2,
    /// How far it reaches out of a cell: upright, and with its axes swapped.
    reach: [f32; 2],
    pub class: String,
    pub properties: Properties,
    pub blocking: Option<Blocking>,
    /// With none, all of it blocks.
    pub shapes: Vec<Shape>,
    /// It blocks only if it is asked to by name.
    pub is_floor: bool,
}

impl Map {
    pub fn kind(&self, tile: Tile) -> Option<&Kind> {
        self.kinds.get(tile.id as usize)?.as_ref()
    }

    /// The cells of `layer` whose tiles may touch the rectangle from `min` to `max` in its pixels.
    pub fn cells_near(&self, layer: &Layer, min: Vec2, max: Vec2) -> Cells {
        self.cells_under(min - layer.overhang, max + layer.overhang)
    }

    pub fn cells_under(&self, min: Vec2, max: Vec2) -> Cells {
        let count = self.size / self.tile_size;
        // Casts round these, since on older processors `floor` and `ceil` are calls.
        let in_cells = |pos: Vec2| (pos / self.tile_size).max(Vec2::ZERO).min(count);
        let (min, max) = (in_cells(min), in_cells(max));
        let whole = max.as_ivec2();
        Cells {
            min: min.as_ivec2(),
            max: whole + IVec2::from(whole.as_vec2().cmplt(max)),
        }
    }
}

impl Layer {
    pub fn new(content: Content) -> Self {
        Self {
            names: Arc::default(),
            properties: Properties::default(),
            visible: true,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            tint: [1.0; 4],
            blocking: None,
            content,
            overhang: 0.0,
        }
    }

    pub fn name(&self) -> &str {
        self.names.last().map_or("", |name| name)
    }

    pub fn set(&mut self, cell: IVec2, tile: u32) {
        if let Content::Tiles(grid) = &mut self.content {
            grid.set(cell, &[tile]);
        }
    }

    pub fn grid(&self) -> Option<&Grid> {
        match &self.content {
            Content::Tiles(grid) => Some(grid),
            _ => None,
        }
    }
}

impl Kind {
    pub fn new(image: Image) -> Self {
        Self {
            image,
            frames: Vec::new(),
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            reach: [0.0; 2],
            class: String::new(),
            properties: Properties::default(),
            blocking: None,
            shapes: Vec::new(),
            is_floor: false,
        }
    }

    /// Works out its reach, once its images, scale and offset are set.
    pub fn measure(&mut self, cell: Vec2) {
        let sizes = self.frames.iter().map(|frame| frame.image.size());
        let size = sizes.fold(self.image.size(), Vec2::max) * self.scale;
        self.reach = [size, vec2(size.y, size.x)]
            .map(|size| (size - cell).max_element().max(0.0) + self.offset.abs().max_element());
    }

    #[inline]
    pub fn reach(&self, tile: Tile) -> f32 {
        self.reach[tile.flip_diagonal as usize]
    }

    pub fn image_at(&self, time: f64) -> &Image {
        if self.frames.is_empty() {
            return &self.image;
        }
        let (frames, order) = (&self.frames[..], Order::default());
        Clip { frames, order }.at(time)
    }

    /// Where `image` lies as this tile. As in Tiled, it stands on its cell's bottom left corner.
    pub fn place(&self, image: &Image, tile: Tile, bottom_left: Vec2) -> Rect {
        let size = image.size() * self.scale;
        let size = if tile.flip_diagonal {
            vec2(size.y, size.x)
        } else {
            size
        };
        let pos = bottom_left + self.offset - vec2(0.0, size.y);
        Rect { pos, size }
    }
}
