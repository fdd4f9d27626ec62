//! Assets in a state that goes through serde.
//!
//! One that came from a file is written as that file's name, and any other as its contents. Each
//! is a tuple, since live coding merges a struct field by field with the new build's own.

use anyhow::{Result, ensure};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use super::folder::load_again;
use crate::audio::Sound;
use crate::canvas::{Font, Image, Link, Recipe};
use crate::kit::animation::{Animation, Frame, Timeline};
use crate::kit::{Tile, Tilemap};
use crate::math::{Vec2, ivec2};
use crate::raster::Area;
use crate::storage::{Origin, Reloadable};

#[derive(Serialize, Deserialize)]
enum Stored<T> {
    File(Origin),
    Made(T),
}

fn stored<V, T>(handle: &Reloadable<V>, contents: impl FnOnce() -> T) -> Stored<T> {
    (handle.origin().cloned()).map_or_else(|| Stored::Made(contents()), Stored::File)
}

/// Implements both traits by way of a plain form of the type.
macro_rules! by_way_of {
    ($kind:ty, $pack:ident, $unpack:ident) => {
        impl Serialize for $kind {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $pack(self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $kind {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $unpack(Deserialize::deserialize(deserializer)?)
                    .map_err(|error| D::Error::custom(format_args!("{error:#}")))
            }
        }
    };
}

by_way_of!(Image, pack_image, unpack_image);
by_way_of!(Font, pack_font, unpack_font);
by_way_of!(Sound, pack_sound, unpack_sound);
by_way_of!(Animation, pack_animation, unpack_animation);
by_way_of!(Tilemap, pack_map, unpack_map);

/// The width, height and premultiplied pixels; and the part that is wanted of a file.
type PlainImage = (Stored<(u16, u16, ByteBuf)>, Option<[u16; 4]>);

fn pack_image(image: &Image) -> PlainImage {
    let pixels = || {
        image.with_rows(&mut |width, rows| {
            let bytes = rows.iter().copied().flatten().flat_map(|p| p.to_le_bytes());
            (
                width as u16,
                rows.len() as u16,
                bytes.collect::<Vec<_>>().into(),
            )
        })
    };
    let Area {
        left,
        top,
        right,
        bottom,
    } = image.wanted;
    let part = image.bitmap.origin().map(|_| [left, top, right, bottom]);
    (stored(&image.bitmap, pixels), part)
}

fn unpack_image((stored, part): PlainImage) -> Result<Image> {
    let image = match stored {
        Stored::File(origin) => load_again(origin)?,
        Stored::Made((width, height, bytes)) => {
            // A region may be empty.
            Image::check_size(width.max(1).into(), height.max(1).into())?;
            let (width, height) = (usize::from(width), usize::from(height));
            ensure!(bytes.len() == width * height * 4, "an image lacks pixels");
            let pixel =
                |&[b, g, r, a]: &[u8; 4]| u32::from_le_bytes([b, g, r, a].map(|n| n.min(a)));
            Image::from_premultiplied(
                width,
                height,
                bytes.as_chunks().0.iter().map(pixel).collect(),
            )
        }
    };
    let Some([left, top, right, bottom]) = part else {
        return Ok(image);
    };
    let (right, bottom) = (right.max(left), bottom.max(top));
    Ok(Image::part(
        image.bitmap,
        Area {
            left,
            top,
            right,
            bottom,
        },
    ))
}

/// One of a font's chain.
#[derive(Serialize, Deserialize)]
enum PlainFace {
    Smooth,
    Pixel,
    Tiny,
    Bytes(Stored<ByteBuf>),
    Grid(Image, Vec2, String),
}

fn pack_font(font: &Font) -> Vec<PlainFace> {
    let pack = |link: &Link| match link {
        Link::Smooth => PlainFace::Smooth,
        Link::Pixel => PlainFace::Pixel,
        Link::Tiny => PlainFace::Tiny,
        Link::Own(face, Recipe::File) => PlainFace::Bytes(stored(face.handle(), ByteBuf::new)),
        Link::Own(_, Recipe::Bytes(bytes)) => PlainFace::Bytes(Stored::Made(bytes.to_vec().into())),
        Link::Own(_, Recipe::Grid(sheet, cell, characters)) => {
            PlainFace::Grid(sheet.clone(), *cell, characters.clone())
        }
    };
    font.links.iter().map(pack).collect()
}

fn unpack_font(faces: Vec<PlainFace>) -> Result<Font> {
    let fonts = faces.into_iter().map(|face| match face {
        PlainFace::Smooth => Ok(Font::default()),
        PlainFace::Pixel => Ok(Font::pixel()),
        PlainFace::Tiny => Ok(Font::tiny()),
        PlainFace::Bytes(Stored::File(origin)) => load_again(origin),
        #[cfg(feature = "ttf")]
        PlainFace::Bytes(Stored::Made(bytes)) => Font::from_bytes(&bytes),
        #[cfg(not(feature = "ttf"))]
        PlainFace::Bytes(Stored::Made(_)) => {
            anyhow::bail!("TrueType fonts need onframe's `ttf` feature")
        }
        PlainFace::Grid(sheet, cell, characters) => Font::from_grid(&sheet, cell, &characters),
    });
    let chain = fonts.reduce(|chain, next| Ok(chain?.fallback(&next?)));
    chain.unwrap_or_else(|| anyhow::bail!("a font has no faces"))
}

/// The rate, and left and right levels.
type PlainSound = Stored<(u32, ByteBuf)>;

fn pack_sound(sound: &Sound) -> PlainSound {
    stored(&sound.0, || {
        let samples = sound.samples();
        let levels = samples.frames.iter().flat_map(|f| [f.left, f.right]);
        (
            samples.rate,
            Vec::from_iter(levels.flat_map(f32::to_le_bytes)).into(),
        )
    })
}

fn unpack_sound(stored: PlainSound) -> Result<Sound> {
    match stored {
        #[cfg(feature = "audio")]
        Stored::File(origin) => load_again(origin),
        #[cfg(not(feature = "audio"))]
        Stored::File(_) => anyhow::bail!("sound files need onframe's `audio` feature"),
        Stored::Made((rate, bytes)) => {
            ensure!(rate > 0, "a sound has no sample rate");
            let pairs = bytes.as_chunks().0.as_chunks().0.iter();
            Ok(Sound::new(
                rate,
                pairs.map(|pair: &[_; 2]| pair.map(f32::from_le_bytes)),
            ))
        }
    }
}

/// The frames with their seconds, the tag, and whether it ping-pongs and loops.
type PlainAnimation = (
    Stored<Vec<(Image, f64)>>,
    Option<String>,
    bool,
    Option<bool>,
);

fn pack_animation(animation: &Animation) -> PlainAnimation {
    let frames = animation.timeline.frames.iter();
    let frames = || frames.map(|f| (f.image.clone(), f.seconds)).collect();
    let stored = stored(animation.timeline.handle(), frames);
    (
        stored,
        animation.tag.clone(),
        animation.ping_pong,
        animation.loops,
    )
}

fn unpack_animation((stored, tag, ping_pong, loops): PlainAnimation) -> Result<Animation> {
    let whole = match stored {
        Stored::File(origin) => load_again(origin)?,
        Stored::Made(frames) => {
            ensure!(!frames.is_empty(), "an animation has no frames");
            let frames = frames
                .into_iter()
                .map(|(image, seconds)| Frame { image, seconds });
            Animation::of(Reloadable::new(Timeline::of(frames.collect())))
        }
    };
    Ok(Animation {
        tag,
        ping_pong,
        loops,
        ..whole
    })
}

/// The rows and legend, the changed cells of each layer, the names made solid, and the time.
type PlainMap = (
    Stored<(Vec<String>, Vec<(char, Image)>)>,
    Vec<(String, Vec<Change>)>,
    Vec<String>,
    f64,
);
/// A column, a row and a packed tile.
type Change = (i32, i32, u32);

fn pack_map(map: &Tilemap) -> PlainMap {
    let original = map.map.handle().get();
    let changes = (map.map.layers.iter().zip(&original.layers)).filter_map(|(layer, original)| {
        let changes = layer.grid()?.changes_from(original.grid()?);
        (!changes.is_empty()).then(|| (layer.name().to_owned(), changes))
    });
    let stored = stored(map.map.handle(), || {
        (original.rows.to_vec(), original.legend.to_vec())
    });
    (
        stored,
        changes.collect(),
        map.solid_names.to_vec(),
        map.time,
    )
}

fn unpack_map((stored, changes, solid_names, time): PlainMap) -> Result<Tilemap> {
    let mut map: Tilemap = match stored {
        #[cfg(feature = "tiled")]
        Stored::File(origin) => load_again(origin)?,
        #[cfg(not(feature = "tiled"))]
        Stored::File(_) => anyhow::bail!("map files need onframe's `tiled` feature"),
        Stored::Made((rows, legend)) => {
            let legend: Vec<_> = legend.iter().map(|(ch, image)| (*ch, image)).collect();
            Tilemap::from_ascii(&rows, &legend)?
        }
    };
    for (layer, changes) in changes {
        for (x, y, tile) in changes {
            let tile = (tile != 0).then(|| Tile::unpack(tile));
            map.put(&layer, ivec2(x, y).as_vec2(), tile)?;
        }
    }
    solid_names
        .iter()
        .try_fold(map.at(time), |map, name| map.solid(name))
}
