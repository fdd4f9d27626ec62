//! Fingers on a screen.

use super::{Event, MouseAction, MouseButton, Touch, TouchAction};
use crate::math::Vec2;

/// The fingers that are down, in the order of their ids. One past the tenth is ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Fingers([Option<(u32, Vec2)>; 10]);

impl Fingers {
    pub fn iter(self) -> impl Iterator<Item = (u32, Vec2)> {
        self.0.into_iter().flatten()
    }

    pub fn get(self, id: u32) -> Option<Vec2> {
        self.iter()
            .find(|finger| finger.0 == id)
            .map(|(_, pos)| pos)
    }

    /// Applies `touch`. Returns it as a program should see it, or `None` if it is no news.
    pub fn accept(&mut self, mut touch: Touch) -> Option<Touch> {
        let was = self.get(touch.id);
        touch.pos = Some(touch.pos).filter(|pos| pos.is_finite()).or(was)?;
        touch.action = match (was, touch.action) {
            (None, TouchAction::Pressed) => TouchAction::Pressed,
            (Some(_), TouchAction::Released) => TouchAction::Released,
            (Some(was), _) if was != touch.pos => TouchAction::Moved,
            _ => return None,
        };
        let mut places = self.0.iter_mut();
        let place = places.find(|place| **place == was.map(|pos| (touch.id, pos)))?;
        *place = (touch.action != TouchAction::Released).then_some((touch.id, touch.pos));
        self.0.sort_unstable_by_key(|place| place.map(|(id, _)| id));
        Some(touch)
    }
}

/// What every driver passes its touches through.
#[derive(Default)]
pub(crate) struct Touchscreen {
    fingers: Fingers,
    /// The finger that is the left mouse button too: one that came down while no other was that.
    mouse: Option<u32>,
}

impl Touchscreen {
    /// The events for what a finger did. With no `pos`, it is where it was last seen.
    pub fn touch(
        &mut self,
        id: u32,
        pos: Option<Vec2>,
        action: TouchAction,
    ) -> impl Iterator<Item = Event> + use<> {
        let pos = pos.unwrap_or(Vec2::NAN);
        let touch = self.fingers.accept(Touch { id, pos, action });
        let mouse = touch.and_then(|touch| self.as_mouse(touch));
        touch.map(Event::Touch).into_iter().chain(mouse)
    }

    /// The events that lift every finger, for when the system takes them all.
    #[allow(dead_code, reason = "only some systems do")]
    pub fn cancel(&mut self) -> impl Iterator<Item = Event> {
        let fingers = self.fingers.iter();
        fingers.flat_map(|(id, _)| self.touch(id, None, TouchAction::Released))
    }

    fn as_mouse(&mut self, Touch { id, pos, action }: Touch) -> Option<Event> {
        let action = match (action, self.mouse) {
            (TouchAction::Pressed, None) => {
                self.mouse = Some(id);
                MouseAction::Pressed(MouseButton::Left)
            }
            _ if self.mouse != Some(id) => return None,
            (TouchAction::Released, _) => {
                self.mouse = None;
                MouseAction::Released(MouseButton::Left)
            }
            _ => MouseAction::Moved,
        };
        Some(Event::mouse(pos, action))
    }
}
