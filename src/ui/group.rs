//! A panel or a menu: where its rows go, and how they look.

use crate::canvas::Font;
use crate::math::{Rect, Vec2};
use crate::raster::Color;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Place {
    /// A panel in the window's corner.
    #[default]
    Corner,
    /// A panel with its top left here.
    At(Vec2),
    /// A menu with its centre here.
    Menu(Vec2),
}

#[derive(Clone)]
pub(super) struct Theme {
    pub font: Option<Font>,
    pub text_size: Option<f32>,
    pub text: Color,
    pub background: Color,
    pub accent: Color,
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            font: None,
            text_size: None,
            text: Color::hex(0xeef1f8),
            background: Color::hex(0x181b24).with_alpha(0.94),
            accent: Color::hex(0x2f6fd0),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Group {
    pub place: Place,
    pub theme: Theme,
    /// The width of a row. A panel's only grows, so that it holds still while numbers change.
    pub width: f32,
    /// How far the user has dragged a panel.
    pub moved: Vec2,
    pub folded: bool,
    /// The strip under a panel that drags and folds it.
    pub handle: Rect,
}

impl Group {
    pub fn is_menu(&self) -> bool {
        matches!(self.place, Place::Menu(_))
    }
}
