//! Files into values: images, fonts, sounds, animations and maps.

mod animation;
#[cfg(feature = "aseprite")]
mod aseprite;
mod files;
mod folder;
mod image;
#[cfg(feature = "jpeg")]
mod jpeg;
mod kinds;
mod live;
mod load;
mod map;
mod watch;

pub use animation::Animation;
pub use folder::Assets;
pub use load::Asset;
#[cfg(target_arch = "wasm32")]
pub(crate) use load::LAST_FAILURE;
pub use map::{Contacts, MapObject, Properties, Tile, Tilemap};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use watch::reload_changed;
