//! The things that a map holds besides pictures: tiles as values, objects and properties.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::Arc;

use crate::math::{Rect, Vec2};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
/// Tiled keeps the top four bits for flips.
const ID: u32 = (1 << 28) - 1;

/// What a cell of a [`Tilemap`](super::Tilemap) holds.
///
/// ```
/// # use onframe::prelude::*;
/// # let brick = Image::from_rgba(8, 8, &[200; 8 * 8 * 4])?;
/// let mut map = Tilemap::from_ascii(&["#."], &[('#', &brick)])?;
/// assert_eq!(map.tile("tiles", (0, 0)), Some(Tile::new(1)));
/// map.set_tile("tiles", (1, 0), Tile { flip_x: true, ..Tile::new(1) })?;
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub struct Tile {
    /// Which tile it is, counted from 1 through all the map's tilesets: Tiled's global ID.
    pub id: u32,
    /// Whether left and right are swapped.
    pub flip_x: bool,
    /// Whether top and bottom are swapped.
    pub flip_y: bool,
    /// Whether x and y are swapped, before the other two flips. Quarter turns are made this way.
    pub flip_diagonal: bool,
}

impl Tile {
    /// The tile with this ID, not flipped.
    pub const fn new(id: u32) -> Self {
        Self {
            id,
            flip_x: false,
            flip_y: false,
            flip_diagonal: false,
        }
    }

    #[inline]
    pub(crate) fn unpack(cell: u32) -> Self {
        Self {
            id: cell & ID,
            flip_x: cell & FLIP_X != 0,
            flip_y: cell & FLIP_Y != 0,
            flip_diagonal: cell & FLIP_DIAGONAL != 0,
        }
    }

    pub(crate) fn pack(self) -> u32 {
        let bit = |on, bit| if on { bit } else { 0 };
        let flips = bit(self.flip_x, FLIP_X) | bit(self.flip_y, FLIP_Y);
        self.id | flips | bit(self.flip_diagonal, FLIP_DIAGONAL)
    }
}

/// Something placed on a map for the game to act on, such as a coin or the player's start.
///
/// ```
/// # use onframe::prelude::*;
/// # let brick = Image::from_rgba(8, 8, &[200; 8 * 8 * 4])?;
/// let map = Tilemap::from_ascii(&["P.oo", "####"], &[('#', &brick)])?;
/// let coins: Vec<Vec2> = map.objects("o").map(|coin| coin.rect.center()).collect();
/// assert_eq!(coins, [vec2(20.0, 4.0), vec2(28.0, 4.0)]);
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MapObject {
    /// Unique in the map. A property that refers to an object holds this number.
    pub id: u32,
    /// Its name; often empty.
    pub name: String,
    /// Its class, or that of its template or tile.
    pub class: String,
    /// The name of its layer.
    pub layer: String,
    /// The upright rectangle around it, in map pixels.
    pub rect: Rect,
    /// Its turn in radians, clockwise.
    pub rotation: f32,
    /// The points of a polygon or polyline, or else the four corners, in map pixels and turned.
    pub points: Vec<Vec2>,
    /// The tile that it shows, if it is a tile object.
    pub tile: Option<Tile>,
    /// The words of a text object.
    pub text: String,
    /// Whether it and its layer are shown in Tiled.
    pub visible: bool,
    /// Its properties, over those of its template and tile.
    pub properties: Properties,
}

/// The custom properties of a map, layer, tile or object.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub struct Properties(pub(crate) Arc<BTreeMap<String, String>>);

impl Properties {
    /// The property as a number, `bool` or `String`; `None` if it is missing or is not one.
    /// A member of a class is named `"property.member"`, and the items of a list `"property.0"`
    /// and so on.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let enemy = MapObject::default();
    /// let speed = enemy.properties.get("speed").unwrap_or(40.0);
    /// # assert_eq!(speed, 40.0);
    /// ```
    pub fn get<T: FromStr>(&self, name: &str) -> Option<T> {
        self.0.get(name)?.parse().ok()
    }

    /// Every name and value as text, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (&name[..], &value[..]))
    }
}
