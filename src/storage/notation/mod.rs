//! Any serde value as text, and back.
//!
//! The text looks like RON, but says what it holds without the help of a type. Serde needs that for
//! tagged, untagged and flattened types, which it reads before it knows what they are. RON then
//! takes a newtype for a list, and a variant called `None` for an option. JSON has no infinity, no
//! `Some(None)` and no map with points for keys.

mod blank;
mod carry;
mod parse;
mod read;
#[cfg(test)]
mod tests;
mod value;
mod write;

pub(crate) use carry::carry;
pub(crate) use parse::parse;
pub(crate) use read::Mismatch;
pub(crate) use value::Value;
pub(crate) use write::{Written, to_text, write};
