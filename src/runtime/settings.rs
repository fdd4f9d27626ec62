//! A program's settings, once they have been checked.

use crate::input::Key;
use crate::math::{Vec2, vec2};
use crate::raster::Color;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub title: String,
    pub size: (u32, u32),
    pub scale: u32,
    pub pixel_art: bool,
    pub resizable: bool,
    pub follow_window: bool,
    pub tick_rate: u32,
    /// Zero means no limit.
    pub frame_rate: u32,
    pub background: Option<Color>,
    pub quit_key: Option<Key>,
    pub seed: Option<u64>,
    pub dev_tools: Option<bool>,
    /// How many ticks back time can run; zero if it cannot.
    pub rewind_ticks: u64,
    #[cfg(feature = "save")]
    pub save_name: String,
}

impl Settings {
    pub fn canvas_size(&self) -> Vec2 {
        vec2(self.size.0 as f32, self.size.1 as f32)
    }

    /// The frame rate to expect before any has been measured.
    pub fn nominal_frame_rate(&self) -> u32 {
        if self.frame_rate == 0 {
            self.tick_rate
        } else {
            self.frame_rate
        }
    }
}
