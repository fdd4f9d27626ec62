//! Text: fonts, layout, and glyphs cached at the size that they have on screen.

mod builtin;
mod cache;
mod draw;
#[cfg(feature = "ttf")]
mod face;
mod font;
mod layout;
mod shape;
mod style;

pub use font::Font;
pub use style::TextStyle;
