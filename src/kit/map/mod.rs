//! Tile maps: their data, drawing, collision and search.

mod ascii;
mod blocks;
pub(crate) mod data;
mod draw;
pub(crate) mod grid;
mod object;
mod path;
mod ray;
mod slide;
mod solids;
mod tilemap;

pub use object::{MapObject, Properties, Tile};
pub use slide::Contacts;
pub use tilemap::Tilemap;
