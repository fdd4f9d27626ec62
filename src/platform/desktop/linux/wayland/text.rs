//! The input method. The compositor runs it, and keeps from us the keys that it takes.

use smithay_client_toolkit::reexports::protocols::wp::text_input::zv3::client::zwp_text_input_v3::{
    self, ZwpTextInputV3,
};

use crate::input::Event;
use crate::math::Rect;

#[derive(Default)]
pub(super) struct TextInput {
    pub device: Option<ZwpTextInputV3>,
    /// Where text is being taken, in the compositor's units.
    area: Option<Rect>,
    /// Text counts only once the compositor says that it is done.
    pending: Option<String>,
}

impl TextInput {
    pub fn set_area(&mut self, area: Option<Rect>) {
        let was_on = std::mem::replace(&mut self.area, area).is_some();
        self.send(was_on);
    }

    fn send(&self, was_on: bool) {
        let Some(device) = &self.device else { return };
        if let Some(area) = self.area {
            // Enabling it again would drop what is being composed.
            if !was_on {
                device.enable();
            }
            let (pos, size) = (area.pos.as_ivec2(), area.size.as_ivec2());
            device.set_cursor_rectangle(pos.x, pos.y, size.x, size.y);
        } else {
            device.disable();
        }
        device.commit();
    }

    pub fn take(&mut self, event: zwp_text_input_v3::Event, events: &mut Vec<Event>) {
        use zwp_text_input_v3::Event::*;
        match event {
            Enter { .. } => self.send(false),
            CommitString { text } => self.pending = text,
            Done { .. } => events.extend(
                self.pending
                    .take()
                    .unwrap_or_default()
                    .chars()
                    .map(Event::Text),
            ),
            _ => {}
        }
    }
}
