//! Finding files, and reading each format into images, fonts, sounds, animations and maps.

mod animation;
#[cfg(feature = "aseprite")]
mod aseprite;
mod bmfont;
mod bmp;
mod files;
mod folder;
mod font;
mod formats;
#[cfg(feature = "gif")]
mod gif;
mod image;
#[cfg(feature = "jpeg")]
mod jpeg;
mod load;
#[cfg(feature = "save")]
mod serial;
#[cfg(feature = "audio")]
mod sound;
#[cfg(feature = "tiled")]
mod tiled;
#[cfg_attr(target_arch = "wasm32", expect(dead_code))]
mod watch;

pub(crate) use files::was_read;
pub use folder::Assets;
pub use load::Asset;
#[cfg(target_arch = "wasm32")]
pub(crate) use load::LAST_FAILURE;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use watch::reload_changed;
