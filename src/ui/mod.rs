//! Widgets for tuning a running program and for a game's menus, with no layout code from the user.
//!
//! Each frame, events act on the rows where they were last drawn, then the program declares its
//! widgets and hears what was done to them, and after its render they are laid out and drawn.

mod field;
mod focus;
mod frame;
mod group;
mod layout;
mod look;
mod pointer;
mod row;
mod slider;
mod widgets;

pub use slider::SliderValue;
pub use widgets::Ui;
