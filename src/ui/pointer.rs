//! What the mouse, or a finger, does to widgets.

use super::field::Edit;
use super::group::Group;
use super::layout::{Metrics, Screen};
use super::row::{Kind, Row};
use crate::input::{Mouse, MouseAction, MouseButton};
use crate::math::Vec2;

#[derive(Clone, Copy, Default)]
pub(super) struct Pointer {
    pub pos: Vec2,
    /// Where the left button went down, while it is held after going down on a group.
    pub grab: Option<Vec2>,
    panel: Option<PanelDrag>,
}

/// A panel that is held by its handle or by a label.
#[derive(Clone, Copy)]
struct PanelDrag {
    group: usize,
    /// Its `moved`, less the mouse's position.
    offset: Vec2,
    /// It is held by the handle and has not moved, so letting go is a click.
    folds: bool,
}

/// The row under `pos`, with the panel around it. Later rows are drawn on top.
pub(super) fn row_at(rows: &[Row], pos: Vec2) -> Option<usize> {
    rows.iter().rposition(|row| row.backing.contains(pos))
}

/// Whether a press at `pos` is kept from the program. A menu that only tells something, such as
/// "press a button", keeps none.
pub(super) fn takes_press(pos: Vec2, groups: &[Group], rows: &[Row]) -> bool {
    let has_choices = |group| {
        rows.iter()
            .any(|row| row.group == group && row.takes_input())
    };
    let group = row_at(rows, pos).map(|row| rows[row].group);
    group.is_some_and(|group| !groups[group].is_menu() || has_choices(group))
        || groups.iter().any(|group| group.handle.contains(pos))
}

impl Pointer {
    pub fn follow(&mut self, mouse: Mouse, groups: &mut [Group], rows: &mut [Row], screen: Screen) {
        let Mouse { pos, action } = mouse;
        self.pos = pos;
        let row = row_at(rows, pos);
        let handle = groups.iter().rposition(|group| group.handle.contains(pos));
        let handle = handle.filter(|&group| row.is_none_or(|row| rows[row].group < group));
        let is_over = row.is_some() || handle.is_some();

        let pressed = action == MouseAction::Pressed(MouseButton::Left);
        if pressed {
            self.release(rows);
            self.grab = is_over.then_some(pos);
            let mut held = handle;
            if let (Some(row), None) = (row.map(|row| &mut rows[row]), handle) {
                row.grabbed = row.takes_input() && row.rect.contains(pos);
                row.clicks += u32::from(row.grabbed);
                held = (!row.takes_input()).then_some(row.group);
            }
            self.panel = held.map(|group| PanelDrag {
                group,
                offset: groups[group].moved - pos,
                folds: handle.is_some(),
            });
        }
        for row in rows.iter_mut().filter(|row| row.grabbed) {
            if let Some(group) = groups.get(row.group) {
                drag(row, pos, pressed, Metrics::of(group, screen));
            }
        }
        let released = action == MouseAction::Released(MouseButton::Left);
        if let Some(panel) = &mut self.panel
            && let Some(group) = groups.get_mut(panel.group)
        {
            // A finger never comes up quite where it went down.
            let slack = 4.0 * Metrics::of(group, screen).dot;
            panel.folds &= group.moved.distance(panel.offset + pos) < slack;
            if !panel.folds {
                group.moved = panel.offset + pos;
            }
            group.folded ^= released && panel.folds;
        }
        if released {
            self.release(rows);
        }
    }

    pub fn release(&mut self, rows: &mut [Row]) {
        (self.grab, self.panel) = (None, None);
        rows.iter_mut().for_each(|row| row.grabbed = false);
    }
}

fn drag(row: &mut Row, pos: Vec2, first: bool, metrics: Metrics) {
    if row.kind == Kind::Field {
        let x = pos.x - row.field.rect.pos.x - metrics.indent() + row.field.scroll;
        row.field.edits.push_back(Edit::Point { x, drag: !first });
    } else {
        // The last pixel of the bar is its end, so that both ends can be clicked.
        let level = (pos.x - row.rect.pos.x) / (row.rect.size.x - metrics.dot.min(1.0));
        row.dragged_to = Some(level.clamp(0.0, 1.0));
    }
}
