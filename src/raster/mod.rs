//! Pixels: colour, the command list, bands and SIMD kernels.
//!
//! A draw call becomes a [`Command`] in canvas pixels. A [`Surface`] keeps the commands until its
//! pixels are read, then plays them one band of 32 rows at a time, so that the pixels stay in
//! cache and the bands can go to different cores.

mod area;
mod bitmap;
mod blur;
mod channel;
mod color;
mod color_names;
mod command;
mod fingerprint;
mod kernels;
mod lanes;
mod list;
mod mirror;
mod pixel;
mod restyle;
#[cfg(any(test, target_arch = "wasm32"))]
mod rgba;
mod scale;
mod shrink;
mod surface;
mod threads;

use area::BAND;
pub(crate) use area::{Area, SLACK};
pub(crate) use bitmap::{Bitmap, Opacity};
pub use channel::Channel;
pub use color::Color;
pub use command::Blend;
pub(crate) use command::{
    Blit, Cell, Command, Edge, Line, Op, Ramp, Round, Sample, Segment, TileRow,
};
pub(crate) use kernels::blend_run;
pub(crate) use lanes::Level;
pub(crate) use mirror::Mirror;
pub(crate) use pixel::{blend, premultiply, unpremultiply};
#[cfg(target_arch = "wasm32")]
pub(crate) use rgba::to_opaque_rgba;
pub(crate) use scale::Scaler;
pub(crate) use surface::Surface;
