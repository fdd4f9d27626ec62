//! What the window's process and a game's process say to each other.

use std::time::Duration;

use crate::audio::{Cue, Playback, Sound};
use crate::input::TextRequest;
use crate::math::{IVec2, Rect, Vec2};
use crate::runtime::{Settings, WindowRequests};
use crate::tools::wire::{Decoder, Encoder, Wire, wire};
use crate::tools::{FrameInput, Handover, Snapshot, Switches};

/// From the window.
pub(super) enum Request {
    /// Take the run over, and play a frame.
    Start(Handover, FrameInput),
    Frame(FrameInput),
    Snapshot,
    /// The user has ended the program: run the destroy hooks and the rest of `main`.
    End,
}

/// From the game.
#[allow(clippy::large_enum_variant, reason = "nearly every reply is a frame")]
pub(super) enum Reply {
    /// `main` has come as far as `run`, in this version of onframe.
    Ready(String, Shape),
    /// How far catching up has got. More follows.
    Progress(f32),
    Frame(Frame),
    Snapshot(Option<Snapshot>),
    /// A panic, or a hook's error.
    Failed(String),
    /// Catching up skipped drawing, and then the program read pixels.
    ReadsPixels,
    Quit,
}

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A frame's output, and what the next build would need to go on from it.
pub(super) struct Frame {
    /// The picture is in shared memory, with this size, and has changed in these rows.
    pub pixels: IVec2,
    pub rows: (usize, usize),
    pub pixel_art: bool,
    pub size: Vec2,
    /// Only to arrive is their use: it renews the window's copies.
    pub reloaded: Vec<Sound>,
    pub sounds: Vec<Cue>,
    pub window: WindowRequests,
    pub delay: Duration,
    /// How much of the recording stays, and what comes after that.
    pub recorded: (usize, String),
    pub snapshot: Option<Snapshot>,
    pub switches: Switches,
}

/// Defines the settings that the window follows from build to build.
macro_rules! shape {
    ($($name:ident: $type:ty),*) => {
        #[derive(Clone, PartialEq)]
        pub(super) struct Shape { $($name: $type),* }
        wire!(struct Shape { $($name),* });

        impl Shape {
            pub fn of(settings: &Settings) -> Self {
                Self { $($name: settings.$name),* }
            }

            pub fn apply_to(&self, settings: &mut Settings) {
                $(settings.$name = self.$name;)*
            }
        }
    };
}
shape!(size: (u32, u32), scale: u32, pixel_art: bool, sharp: bool, follow_window: bool, tick_rate: u32, frame_rate: u32, dev_tools: Option<bool>);

wire!(enum Request { 0 Start(handover, input), 1 Frame(input), 2 Snapshot, 3 End });
wire!(enum Reply {
    0 Ready(version, shape), 1 Progress(done), 2 Frame(frame), 3 Snapshot(snapshot), 4 Failed(why),
    5 ReadsPixels, 6 Quit
});
wire!(struct Frame {
    pixels, rows, pixel_art, size, reloaded, sounds, window, delay, recorded, snapshot, switches
});
wire!(struct FrameInput { events, elapsed, fullscreen, resolution, present_took });
wire!(struct WindowRequests { title, fullscreen, cursor, locked, text });
wire!(struct TextRequest { area, selection, unsure });
wire!(struct Rect { pos, size });
wire!(enum Cue {
    0 Play(playback), 1 Stop(sound), 2 Music(playback), 3 StopMusic { fade }, 4 Volume(volume),
    5 MusicVolume(volume), 6 EffectsVolume(volume)
});
wire!(struct Playback { sound, volume, pitch, pan, fade, vary, looping });
wire!(struct Handover { recording, snapshot, devices, sound, switches });
wire!(struct Snapshot { packed, devices, background });
wire!(struct Switches { overlay, paused, slow });
