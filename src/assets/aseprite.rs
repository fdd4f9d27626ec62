//! Aseprite files into frames and tags.

use std::panic::catch_unwind;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::layer::LayerType;
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::raw_file::parse_raw_file;
use aseprite_loader::loader::{AsepriteFile, LayerSelection};

use super::files::Files;
use super::load::{Asset, load};
use super::watch;
use crate::canvas::Image;
use crate::kit::animation::{Animation, Frame, Order, Tag, Timeline};

const DAMAGED: &str = "the Aseprite file is truncated or damaged";
/// All frames together: as many as the largest image has.
const MAX_PIXELS: u64 = 1 << 28;

pub(super) fn first_frame(bytes: &[u8]) -> Result<Image> {
    guarded(bytes, |bytes| render(&mut open(bytes)?, 0))
}

impl Animation {
    /// Loads all frames of an Aseprite file; [`Animation::tag`] picks a part of them.
    /// The path is looked for as by [`Image::load`].
    ///
    /// ```no_run
    /// # use onframe::prelude::*;
    /// let hero = Animation::load("hero.aseprite")?;
    /// let (run, die) = (hero.tag("run")?, hero.tag("die")?.once());
    /// # anyhow::Ok(())
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        load(path.as_ref())
    }
}

impl Asset for Animation {
    fn read(files: Files, path: &Path) -> Result<Self> {
        let timeline = watch::load(files, path, |files, path, _| {
            files.decode(path, |bytes| Ok(guarded(bytes, all_frames)?.into()))
        });
        timeline.map(Self::of)
    }
}

/// The loader panics on some damage. The known cases are checked first, since a panic prints a
/// message and cannot be caught on the web.
fn guarded<T>(bytes: &[u8], read: fn(&[u8]) -> Result<T>) -> Result<T> {
    catch_unwind(|| read(bytes)).unwrap_or_else(|_| bail!(DAMAGED))
}

fn all_frames(bytes: &[u8]) -> Result<Timeline> {
    let mut file = open(bytes)?;
    let ((width, height), count) = (file.size(), file.frames.len());
    ensure!(
        u64::from(width) * u64::from(height) * count as u64 <= MAX_PIXELS,
        "{count} frames of {width} x {height} pixels are over the limit of {MAX_PIXELS} pixels"
    );
    let mut timeline = Timeline::default();
    for index in 0..count {
        timeline.frames.push(Frame {
            image: render(&mut file, index)?,
            seconds: f64::from(file.frames[index].duration.max(1)) / 1000.0,
        });
    }
    for tag in file.tags {
        use AnimationDirection::{PingPong, PingPongReverse, Reverse};
        let frames = usize::from(*tag.range.start())..usize::from(*tag.range.end()) + 1;
        ensure!(frames.start < frames.end && frames.end <= count, DAMAGED);
        timeline.tags.push(Tag {
            name: tag.name,
            frames,
            order: Order {
                reversed: matches!(tag.direction, Reverse | PingPongReverse),
                ping_pong: matches!(tag.direction, PingPong | PingPongReverse),
                passes: tag.repeat.map(u32::from),
            },
        });
    }
    Ok(timeline)
}

fn open(bytes: &[u8]) -> Result<AsepriteFile<'_>> {
    let raw = parse_raw_file(bytes).ok().context(DAMAGED)?;
    ensure!(raw.header.file_size as usize <= bytes.len(), DAMAGED);
    Image::check_size(raw.header.width.into(), raw.header.height.into())?;
    // The loader indexes by a cel's layer unchecked, and cannot draw tilemap layers.
    let mut layers = 0;
    for chunk in raw.frames.iter().flat_map(|frame| &frame.chunks) {
        match chunk {
            Chunk::Layer(layer) => match layer.layer_type {
                _ if matches!(layer.blend_mode, BlendMode::Unknown(_)) => bail!(DAMAGED),
                LayerType::Normal | LayerType::Group => layers += 1,
                _ => bail!(
                    "layer \"{}\" is a tilemap; convert it to a plain layer",
                    layer.name
                ),
            },
            Chunk::Cel(cel) => ensure!(usize::from(cel.layer_index) < layers, DAMAGED),
            _ => {}
        }
    }
    let mut file = AsepriteFile::load(bytes).context(DAMAGED)?;
    ensure!(!file.frames.is_empty(), DAMAGED);

    // The loader would show reference layers, and the layers of a hidden group.
    const REFERENCE: u16 = 64;
    let mut groups_shown = Vec::new();
    for (layer, stored) in file.layers.iter_mut().zip(&file.file.layers) {
        groups_shown.truncate(stored.child_level.into());
        layer.visible &= stored.flags.bits() & REFERENCE == 0;
        layer.visible &= groups_shown.last() != Some(&false);
        groups_shown.push(layer.visible);
    }
    Ok(file)
}

fn render(file: &mut AsepriteFile, frame: usize) -> Result<Image> {
    let stored = &file.file.frames[frame].cels;
    // The loader leaves out each cel's own opacity and z-index.
    for (index, cel) in stored.iter().enumerate() {
        let opacity = cel.as_ref().map_or(255, |cel| u32::from(cel.opacity));
        let both = opacity * u32::from(file.file.layers[index].opacity);
        file.layers[index].opacity = ((both + 127) / 255) as u8;
    }
    file.frames[frame].cels.sort_by_key(|cel| {
        let z = stored[cel.layer_index].as_ref().map_or(0, |c| c.z_index);
        (cel.layer_index as i32 + i32::from(z), z)
    });
    // It also panics on pixels that do not decode, so they are tried first.
    for cel in &file.frames[frame].cels {
        let image = &file.images[cel.image_index];
        Image::check_size(image.width.into(), image.height.into())?;
        let length = usize::from(image.width) * usize::from(image.height) * 4;
        let copied = !image.compressed && file.file.header.color_depth == ColorDepth::Rgba;
        ensure!(!copied || image.data.len() == length, DAMAGED);
        (file.load_image(cel.image_index, &mut vec![0; length])).context(DAMAGED)?;
    }
    let (width, height) = file.size();
    let mut rgba = vec![0; usize::from(width) * usize::from(height) * 4];
    file.render_frame(frame, &mut rgba, &LayerSelection::Visible)?;
    Image::from_rgba(width, height, &rgba)
}
