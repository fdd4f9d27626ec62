//! The JSON that Aseprite exports beside a sheet, in its array and its hash form.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::value::RawValue;
use serde_json::{Value, from_str};

use crate::assets::files::{Files, beside};
use crate::canvas::{Canvas, Image};
use crate::kit::animation::{Frame, Order, Tag, Timeline};
use crate::math::{Affine2, Rect, Vec2, vec2};

const NOT_A_SHEET: &str = "it is not the JSON of a sheet that Aseprite exported";

pub(in crate::assets) fn is_json(bytes: &[u8]) -> bool {
    without_bom(bytes).trim_ascii_start().starts_with(b"{")
}

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes)
}

/// Reads the `bytes` of the file at `path`, and the image that they name.
pub(in crate::assets) fn timeline(
    bytes: &[u8],
    files: &mut Files,
    path: &Path,
) -> Result<Timeline> {
    let text = str::from_utf8(without_bom(bytes))?;
    let root: BTreeMap<String, &RawValue> =
        from_str(text).context("the JSON is truncated or damaged")?;
    let field = |key| root.get(key).map(|raw| raw.get()).context(NOT_A_SHEET);
    let (frames, meta): (_, Value) = (field("frames")?, from_str(field("meta")?)?);
    let mut frames: Vec<&RawValue> = match from_str::<BTreeMap<String, _>>(frames) {
        Ok(by_name) => by_name.into_values().collect(),
        Err(_) => from_str(frames).context(NOT_A_SHEET)?,
    };
    // They play in the file's order. By name, "run 10" would come before "run 2".
    frames.sort_by_key(|raw| raw.get().as_ptr());
    let frames = frames.iter().map(|raw| from_str(raw.get()));
    let frames = frames.collect::<Result<Vec<Value>, _>>()?;
    ensure!(!frames.is_empty(), "it lists no frames");
    let largest = frames.iter().map(whole_size).fold(Vec2::ZERO, Vec2::max);
    Timeline::check_size(frames.len(), largest.x as u32, largest.y as u32)?;

    let image = relative(meta["image"].as_str().context("it names no image")?);
    let sheet = files.decode(&beside(path, image), Image::from_bytes)?;
    let mut timeline = Timeline::default();
    for (index, frame) in frames.iter().enumerate() {
        timeline.frames.push(Frame {
            image: cut(&sheet, frame).with_context(|| format!("in frame {index}"))?,
            seconds: frame["duration"].as_f64().unwrap_or(100.0).max(1.0) / 1000.0,
        });
    }
    for tag in meta["frameTags"].as_array().into_iter().flatten() {
        let text = |key| tag[key].as_str().unwrap_or_default();
        let [first, last] = ["from", "to"].map(|key| tag[key].as_f64().unwrap_or(0.0) as usize);
        let (name, count) = (text("name").to_owned(), frames.len());
        ensure!(
            first <= last && last < count,
            "the tag {name:?} is not within its {count} frames"
        );
        timeline.tags.push(Tag {
            name,
            frames: first..last + 1,
            order: Order {
                reversed: text("direction").ends_with("reverse"),
                ping_pong: text("direction").starts_with("pingpong"),
                passes: text("repeat")
                    .parse::<u16>()
                    .ok()
                    .filter(|&n| n > 0)
                    .map(u32::from),
            },
        });
    }
    Ok(timeline)
}

/// Older versions of Aseprite wrote the image's whole path on the artist's machine.
fn relative(image: &str) -> &str {
    match image.rsplit_once(['/', '\\']) {
        Some((_, name)) if image.starts_with('/') || image.contains(':') => name,
        _ => image,
    }
}

fn pair(value: &Value, keys: [&str; 2]) -> Vec2 {
    keys.map(|key| value[key].as_f64().unwrap_or(0.0) as f32)
        .into()
}

/// With the empty border that trimming took off.
fn whole_size(frame: &Value) -> Vec2 {
    pair(&frame["sourceSize"], ["w", "h"]).max(pair(&frame["frame"], ["w", "h"]))
}

fn cut(sheet: &Image, frame: &Value) -> Result<Image> {
    let (size, whole) = (pair(&frame["frame"], ["w", "h"]), whole_size(frame));
    Image::check_size(whole.x.into(), whole.y.into())?;
    // TexturePacker writes this format too, and may turn a frame clockwise to make it fit.
    let turned = frame["rotated"] == true;
    let stored = if turned { vec2(size.y, size.x) } else { size };
    let part = sheet.region(Rect::new(pair(&frame["frame"], ["x", "y"]), stored));
    ensure!(
        part.size() == stored,
        "it lies outside the image; export both files again"
    );
    if size == whole && !turned {
        return Ok(part);
    }
    let corner = pair(&frame["spriteSourceSize"], ["x", "y"]);
    let place = match turned {
        true => Affine2::from_cols(Vec2::NEG_Y, Vec2::X, corner + vec2(0.0, size.y)),
        false => Affine2::from_translation(corner),
    };
    let mut canvas = Canvas::new(whole.x, whole.y);
    canvas.with_transform(place, |canvas| canvas.draw(&part, (0, 0)));
    Ok(canvas.to_image())
}
