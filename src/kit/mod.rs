//! What games are made of: animations and tile maps.

pub(crate) mod animation;
pub(crate) mod map;

pub use animation::Animation;
pub use map::{Contacts, MapObject, Properties, Tile, Tilemap};
