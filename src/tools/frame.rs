//! All that passes between a driver and a session in one frame. It is plain data.

use std::time::Duration;

use crate::audio::Cue;
use crate::canvas::Canvas;
use crate::input::Event;
use crate::math::{IVec2, Vec2};
use crate::runtime::WindowRequests;

/// What has happened since the last frame.
#[derive(Debug, Default)]
pub(crate) struct FrameInput {
    pub events: Vec<Event>,
    pub elapsed: Duration,
    /// Set if the user, and not the program, has entered or left fullscreen.
    pub fullscreen: Option<bool>,
    /// The real pixels that the picture will fill, or zero for one to a unit. The game never sees it.
    pub resolution: IVec2,
    /// How long the last picture took to show. It feeds the tools, never the game.
    pub present_took: Duration,
}

/// What a frame asks of the world.
pub(crate) struct FrameOutput<'a> {
    /// The picture with the dev tools on it. It may have any number of pixels, up to the resolution.
    pub picture: &'a mut Canvas,
    /// The size of the canvas, in the units that mouse positions are wanted in.
    pub size: Vec2,
    /// The driver takes those that it plays.
    pub sounds: &'a mut Vec<Cue>,
    pub window: &'a WindowRequests,
    /// Time that the tools took, which the game must not make up for.
    pub delay: Duration,
}
