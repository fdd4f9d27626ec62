//! Tile maps: loading, reading, changing, drawing and moving through them.

mod ascii;
mod blocks;
mod data;
mod draw;
mod grid;
mod object;
mod slide;
#[cfg(feature = "tiled")]
pub(super) mod tiled;
mod tilemap;

pub use object::{MapObject, Properties, Tile};
pub use slide::Contacts;
pub use tilemap::Tilemap;
