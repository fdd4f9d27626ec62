//! Which mouse events belong to the panel, and what they do to its widgets.

use super::row::Row;
use crate::input::{Event, Mouse, MouseAction, MouseButton};
use crate::math::Vec2;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pointer {
    pub pos: Vec2,
    /// Where the left button went down, while it is held after going down on the panel.
    pub grab: Option<Vec2>,
}

impl Pointer {
    /// Releases pass through: one whose press was taken here is dropped later as a stray, and one
    /// that ends a drag begun in the game must reach it.
    pub fn filter(&mut self, event: Event, rows: &mut [Row]) -> Option<Event> {
        if event == Event::Focus(false) {
            self.let_go(rows);
        }
        let Event::Mouse(Mouse { pos, action }) = event else {
            return Some(event);
        };
        if !pos.is_finite() {
            return None;
        }
        self.pos = pos;
        let on_panel = rows.iter().any(|row| row.backing.contains(pos));

        let pressed = action == MouseAction::Pressed(MouseButton::Left);
        if pressed {
            self.grab = on_panel.then_some(pos);
        }
        for row in &mut *rows {
            if pressed {
                row.grabbed = row.rect.contains(pos);
                row.clicks += u32::from(row.grabbed);
            }
            if row.grabbed {
                // The last pixel of the bar is its end, so that both ends can be clicked.
                let level = (pos.x - row.rect.pos.x) / (row.rect.size.x - 1.0);
                row.dragged_to = Some(level.clamp(0.0, 1.0));
            }
        }
        if action == MouseAction::Released(MouseButton::Left) {
            self.let_go(rows);
        }

        let taken =
            on_panel && matches!(action, MouseAction::Pressed(_) | MouseAction::Scrolled(_));
        Some(if taken {
            Event::mouse(pos, MouseAction::Moved)
        } else {
            event
        })
    }

    fn let_go(&mut self, rows: &mut [Row]) {
        self.grab = None;
        rows.iter_mut().for_each(|row| row.grabbed = false);
    }
}
