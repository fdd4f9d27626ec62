//! Widgets for tweaking a running program, with no layout code from the user.

mod look;
mod pointer;
mod row;
mod widgets;

pub use widgets::{SliderValue, Ui};
