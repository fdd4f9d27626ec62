//! Tile maps: reading, changing, drawing and moving through them.

mod ascii;
mod blocks;
pub(crate) mod data;
mod draw;
pub(crate) mod grid;
mod object;
mod slide;
mod tilemap;

pub use object::{MapObject, Properties, Tile};
pub use slide::Contacts;
pub use tilemap::Tilemap;
