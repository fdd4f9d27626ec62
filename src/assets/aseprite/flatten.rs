//! The layers of one frame into the picture that Aseprite shows.

use std::borrow::Cow;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::{self, header::Header};
use aseprite_loader::loader::{self, AsepriteFile, FrameCel, LayerSelection};

use super::document::{DAMAGED, Document, inflate};
use crate::canvas::Image;
use crate::math::{IVec2, ivec2};

const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;
/// Flags of the header. Without them, those fields of a layer hold nothing.
const HAS_LAYER_OPACITY: u32 = 1;
const HAS_GROUP_BLENDING: u32 = 2;

/// Straight RGBA, inside the picture.
struct Patch {
    corner: IVec2,
    size: IVec2,
    rgba: Vec<u8>,
}

pub(super) fn frame(file: &Document, frame: usize) -> Result<Image> {
    let whole = flatten(file, frame, 0..file.layers.len())?;
    Image::from_rgba(whole.size.x, whole.size.y, &whole.rgba)
}

fn flatten(file: &Document, frame: usize, layers: Range<usize>) -> Result<Patch> {
    // Each thing to draw, after its place in the order and its z-index, which breaks ties.
    let mut plan = Vec::new();
    let (mut index, mut order) = (layers.start, 0);
    while index < layers.end {
        let layer = &file.layers[index];
        let is_inside = |other: &&LayerChunk| other.child_level > layer.child_level;
        let inside = file.layers[index + 1..layers.end]
            .iter()
            .take_while(is_inside);
        let children = index + 1..index + 1 + inside.count();
        let shown = layer.flags.bits() & (VISIBLE | REFERENCE) == VISIBLE;
        let is_group = layer.layer_type == LayerType::Group;
        let opened = shown && is_group && file.header.flags & HAS_GROUP_BLENDING == 0;
        let cel = file.frames[frame].cels.get(&index).filter(|_| !is_group);
        if shown && !opened && (is_group || cel.is_some()) {
            let z = cel.map_or(0, |cel| i32::from(cel.z_index));
            plan.push(((order + z, z), layer, cel, children.clone()));
        }
        index = if opened { index + 1 } else { children.end };
        order += 1;
    }
    plan.sort_by_key(|(order, ..)| *order);

    let size = ivec2(file.header.width.into(), file.header.height.into());
    let mut rgba = Vec::new();
    for (_, layer, cel, children) in plan {
        let patch = match cel {
            Some(cel) => unpack(file, frame, layer, cel, size)?,
            None => flatten(file, frame, children)?,
        };
        let own = match file.header.flags & HAS_LAYER_OPACITY {
            0 => 255,
            _ => u32::from(layer.opacity),
        };
        let opacity = (own * cel.map_or(255, |cel| u32::from(cel.opacity)) + 127) / 255;
        rgba.resize(size.element_product() as usize * 4, 0);
        blend(file.header, &patch, layer, opacity as u8, &mut rgba)?;
    }
    rgba.resize(size.element_product() as usize * 4, 0);
    let corner = IVec2::ZERO;
    Ok(Patch { corner, size, rgba })
}

/// The library has Aseprite's blend modes to the last bit, but only for drawing a whole file. So
/// it is given a file of one cel.
fn blend(
    header: Header,
    patch: &Patch,
    layer: &LayerChunk,
    opacity: u8,
    onto: &mut [u8],
) -> Result<()> {
    let (width, height) = (patch.size.x as u16, patch.size.y as u16);
    let cel = FrameCel {
        origin: (patch.corner.x as i16, patch.corner.y as i16),
        size: (width, height),
        layer_index: 0,
        image_index: 0,
    };
    #[rustfmt::skip]
    let file = AsepriteFile {
        file: binary::file::File {
            header: Header { color_depth: ColorDepth::Rgba, ..header },
            palette: None, layers: vec![], frames: vec![], tags: vec![], slices: vec![],
        },
        layers: vec![loader::Layer {
            name: String::new(), opacity, blend_mode: layer.blend_mode, visible: true,
            layer_type: LayerType::Normal,
        }],
        frames: vec![loader::Frame { duration: 0, origin: (0, 0), cels: vec![cel] }],
        tags: vec![],
        images: vec![binary::image::Image { width, height, data: &patch.rgba, compressed: false }],
    };
    Ok(file.render_frame(0, onto, &LayerSelection::All)?)
}

/// The part of a cel that lies in a picture of size `within`.
fn unpack(
    file: &Document,
    frame: usize,
    layer: &LayerChunk,
    cel: &CelChunk,
    within: IVec2,
) -> Result<Patch> {
    let mut palette = *file.frames[frame].palette;
    if layer.flags.bits() & BACKGROUND == 0 {
        palette[usize::from(file.header.transparent_index)] = [0; 4];
    }
    let color = |pixels: &[u8], index: usize| match pixels
        .get(index * file.depth..(index + 1) * file.depth)
    {
        Some(&[r, g, b, a]) => [r, g, b, a],
        Some(&[gray, a]) => [gray, gray, gray, a],
        Some(&[index]) => palette[usize::from(index)],
        _ => [0; 4],
    };
    let corner = ivec2(cel.x.into(), cel.y.into());
    let content = match cel.content {
        CelContent::LinkedCel { frame_position } => {
            let other = file.frames.get(usize::from(frame_position));
            &other
                .and_then(|f| f.cels.get(&cel.layer_index.into()))
                .context(DAMAGED)?
                .content
        }
        ref own => own,
    };
    match *content {
        CelContent::Image(ref image) => {
            let (width, height) = Image::check_size(image.width.into(), image.height.into())?;
            let pixels = match image.compressed {
                true => Cow::Owned(inflate(image.data, [width, height, file.depth])?),
                false => Cow::Borrowed(image.data),
            };
            ensure!(pixels.len() >= width * height * file.depth, DAMAGED);
            Ok(crop(corner, [width, height], within, |x, y| {
                color(&pixels, y * width + x)
            }))
        }
        CelContent::CompressedTilemap {
            width,
            height,
            bits_per_tile: 32,
            bitmask_tile_id: id,
            // The library reads these two the wrong way round.
            bitmask_x_flip: flip_y,
            bitmask_y_flip: flip_x,
            bitmask_diagonal_flip: swap,
            data,
        } => {
            let set =
                (layer.tileset_index.and_then(|id| file.tilesets.get(&id))).context(DAMAGED)?;
            let (columns, rows) = (usize::from(width), usize::from(height));
            let tiles = inflate(data, [columns, rows, 4])?;
            let (width, height) = (set.width, set.height);
            let count = set.pixels.len() / (width * height * file.depth);
            Ok(crop(
                corner,
                [columns * width, rows * height],
                within,
                |x, y| {
                    let tile =
                        u32::from_le_bytes(tiles.as_chunks().0[y / height * columns + x / width]);
                    let flip = |n, side, mask| {
                        if tile & mask == 0 {
                            n % side
                        } else {
                            side - 1 - n % side
                        }
                    };
                    let (x, y) = (flip(x, width, flip_x), flip(y, height, flip_y));
                    let (x, y) = if tile & swap == 0 { (x, y) } else { (y, x) };
                    match (tile & id) as usize {
                        id if id < count && x < width && y < height => {
                            color(&set.pixels, (id * height + y) * width + x)
                        }
                        _ => [0; 4],
                    }
                },
            ))
        }
        _ => bail!(DAMAGED),
    }
}

fn crop(
    corner: IVec2,
    [width, height]: [usize; 2],
    within: IVec2,
    color: impl Fn(usize, usize) -> [u8; 4],
) -> Patch {
    let min = corner.max(IVec2::ZERO);
    let max = (corner + ivec2(width as i32, height as i32))
        .min(within)
        .max(min);
    let mut rgba = Vec::with_capacity((max - min).element_product() as usize);
    for y in min.y..max.y {
        rgba.extend(
            (min.x..max.x).map(|x| color((x - corner.x) as usize, (y - corner.y) as usize)),
        );
    }
    Patch {
        corner: min,
        size: max - min,
        rgba: rgba.into_flattened(),
    }
}
