//! Text. `typeset` turns characters into glyphs, `layout` puts those in lines, and `draw` stamps
//! them from a cache, at the size that they have on screen.

mod brush;
mod cache;
mod caret;
mod dots;
mod draw;
mod face;
mod font;
mod layout;
mod missing;
mod painter;
mod program;
#[cfg_attr(not(feature = "ttf"), path = "no_scripts.rs")]
mod scripts;
mod shape;
mod sheet;
mod smooth;
mod style;
mod typeset;

pub(crate) use face::Face;
pub use font::Font;
pub(crate) use font::{Link, Recipe};
pub(crate) use program::TextSetting;
pub(crate) use sheet::{Letter, Sheet};
pub use style::TextStyle;
