//! Finding files, and reading each format into images, fonts, sounds, animations and maps.

#[cfg(feature = "aseprite")]
mod aseprite;
pub(crate) mod files;
mod folder;
mod image;
#[cfg(feature = "jpeg")]
mod jpeg;
mod kinds;
mod load;
#[cfg(feature = "audio")]
mod sound;
#[cfg(feature = "tiled")]
mod tiled;
pub(crate) mod watch;

pub use folder::Assets;
pub use load::Asset;
#[cfg(target_arch = "wasm32")]
pub(crate) use load::LAST_FAILURE;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use watch::reload_changed;
