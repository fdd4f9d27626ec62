//! Aseprite's own files, and the sheets that it exports, into frames and tags.

mod document;
mod flatten;
pub(super) mod sheet;

use std::panic::catch_unwind;

use anyhow::{Result, bail, ensure};
use aseprite_loader::binary::chunks::tags::AnimationDirection::{
    PingPong, PingPongReverse, Reverse,
};

use crate::canvas::Image;
use crate::kit::animation::{Frame, Order, Tag, Timeline};
use document::{DAMAGED, Document};

pub(super) fn first_frame(bytes: &[u8]) -> Result<Image> {
    guarded(bytes, |file| flatten::frame(&file, 0))
}

pub(super) fn timeline(bytes: &[u8]) -> Result<Timeline> {
    guarded(bytes, all_frames)
}

/// The library panics on some damage. The known cases are checked first, since a panic prints a
/// message and cannot be caught on the web.
fn guarded<T>(bytes: &[u8], read: fn(Document) -> Result<T>) -> Result<T> {
    catch_unwind(|| read(Document::parse(bytes)?)).unwrap_or_else(|_| bail!(DAMAGED))
}

fn all_frames(file: Document) -> Result<Timeline> {
    let count = file.frames.len();
    Timeline::check_size(count, file.header.width.into(), file.header.height.into())?;
    let mut timeline = Timeline::default();
    for (index, frame) in file.frames.iter().enumerate() {
        timeline.frames.push(Frame {
            image: flatten::frame(&file, index)?,
            seconds: f64::from(frame.milliseconds.max(1)) / 1000.0,
        });
    }
    for tag in file.tags {
        let end = usize::from(*tag.frames.end()) + 1;
        let frames = usize::from(*tag.frames.start())..end;
        ensure!(end <= count, DAMAGED);
        timeline.tags.push(Tag {
            name: tag.name.to_owned(),
            frames,
            order: Order {
                reversed: matches!(tag.animation_direction, Reverse | PingPongReverse),
                ping_pong: matches!(tag.animation_direction, PingPong | PingPongReverse),
                passes: Some(tag.animation_repeat.into()).filter(|&passes| passes > 0),
            },
        });
    }
    Ok(timeline)
}
