//! Text: fonts, layout, and glyphs cached at the size that they have on screen.

mod builtin;
mod cache;
mod draw;
mod face;
mod font;
mod layout;
mod shape;
mod style;
#[cfg(feature = "ttf")]
mod truetype;

pub use font::Font;
pub use style::TextStyle;
