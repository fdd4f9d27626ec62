//! The parts of an Aseprite file that make its pictures.
//!
//! `aseprite-loader` parses each chunk. Its reading of a whole file would not do: that refuses
//! tilemaps and large palettes, and knows only one palette for all frames.

use std::collections::BTreeMap;
use std::io::Read;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::{Chunk, parse_chunk};
use aseprite_loader::binary::chunks::cel::CelChunk;
use aseprite_loader::binary::chunks::layer::LayerChunk;
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::tags::Tag;
use aseprite_loader::binary::header::{Header, parse_header};

use crate::canvas::Image;

pub(super) const DAMAGED: &str = "the Aseprite file is truncated or damaged";
/// The most that one cel or tileset may unpack to: the size of the largest image.
const MAX_BYTES: u64 = 1 << 30;

pub(super) type Palette = [[u8; 4]; 256];

pub(super) struct Document<'a> {
    pub header: Header,
    /// The bytes in a pixel.
    pub depth: usize,
    pub layers: Vec<LayerChunk<'a>>,
    pub frames: Vec<Frame<'a>>,
    pub tags: Vec<Tag<'a>>,
    pub tilesets: BTreeMap<u32, Tileset>,
}

pub(super) struct Frame<'a> {
    pub milliseconds: u16,
    pub palette: Rc<Palette>,
    /// By layer.
    pub cels: BTreeMap<usize, CelChunk<'a>>,
}

pub(super) struct Tileset {
    pub width: usize,
    pub height: usize,
    /// One tile below another.
    pub pixels: Vec<u8>,
}

/// Splits off a frame or a chunk, which starts with its own length and has a header this long.
fn block<'a>(bytes: &mut &'a [u8], header: usize) -> Result<&'a [u8]> {
    let length = u32::from_le_bytes(*bytes.first_chunk().context(DAMAGED)?) as usize;
    (bytes.split_off(..length).filter(|_| length >= header)).context(DAMAGED)
}

fn word(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

/// Unpacks `width * height` values of `depth` bytes. Memory is taken only as they arrive.
pub(super) fn inflate(packed: &[u8], [width, height, depth]: [usize; 3]) -> Result<Vec<u8>> {
    let length = (width as u64 * depth as u64).saturating_mul(height as u64);
    ensure!(
        length <= MAX_BYTES,
        "a layer of {width} x {height} is over the limit of 1 GB"
    );
    let mut bytes = Vec::new();
    let mut reader = flate2::bufread::ZlibDecoder::new(packed).take(length);
    ensure!(
        reader.read_to_end(&mut bytes).context(DAMAGED)? as u64 == length,
        DAMAGED
    );
    Ok(bytes)
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let (mut rest, header) = parse_header(bytes).ok().context(DAMAGED)?;
        Image::check_size(header.width.into(), header.height.into())?;
        ensure!(header.frames > 0, DAMAGED);
        let mut file = Self {
            header,
            depth: header.color_depth.pixel_size().context(DAMAGED)?,
            layers: Vec::new(),
            frames: Vec::new(),
            tags: Vec::new(),
            tilesets: BTreeMap::new(),
        };
        let (mut palette, mut has_new_palette) = (Rc::new([[0; 4]; 256]), false);
        for _ in 0..header.frames {
            let (head, mut chunks) = block(&mut rest, 16)?.split_at(16);
            ensure!(word(head, 4) == 0xF1FA, DAMAGED);
            let mut cels = BTreeMap::new();
            while !chunks.is_empty() {
                let chunk = block(&mut chunks, 6)?;
                let (kind, body) = (word(chunk, 4), &chunk[6..]);
                match kind {
                    0x2019 if file.depth == 1 => {
                        has_new_palette = true;
                        new_colors(body, Rc::make_mut(&mut palette)).context(DAMAGED)?;
                    }
                    0x0004 | 0x0011 if file.depth == 1 && !has_new_palette => {
                        let most = if kind == 0x0004 { 255 } else { 63 };
                        old_colors(body, most, Rc::make_mut(&mut palette)).context(DAMAGED)?;
                    }
                    0x2004 | 0x2005 | 0x2018 | 0x2023 => file.add(chunk, &mut cels)?,
                    _ => {}
                }
            }
            file.frames.push(Frame {
                milliseconds: word(head, 8),
                palette: palette.clone(),
                cels,
            });
        }
        Ok(file)
    }

    fn add(&mut self, chunk: &'a [u8], cels: &mut BTreeMap<usize, CelChunk<'a>>) -> Result<()> {
        match parse_chunk(chunk).ok().context(DAMAGED)?.1 {
            Chunk::Layer(layer) => {
                ensure!(!matches!(layer.blend_mode, BlendMode::Unknown(_)), DAMAGED);
                ensure!(layer.child_level < 64, "its groups nest over 64 deep");
                self.layers.push(layer);
            }
            Chunk::Cel(cel) => drop(cels.insert(cel.layer_index.into(), cel)),
            Chunk::Tags(tags) => self.tags.extend(tags.tags),
            Chunk::Tileset(set) => {
                let name = set.name;
                let tiles = (set.tiles).with_context(|| {
                    format!("its tileset {name:?} is in another file; export it as a sheet")
                })?;
                let (width, height) = Image::check_size(set.width.into(), set.height.into())?;
                let rows = height.saturating_mul(set.number_of_tiles as usize);
                let pixels = inflate(tiles.data, [width, rows, self.depth])?;
                self.tilesets.insert(
                    set.id,
                    Tileset {
                        width,
                        height,
                        pixels,
                    },
                );
            }
            _ => {}
        }
        Ok(())
    }
}

fn new_colors(body: &[u8], palette: &mut Palette) -> Option<()> {
    let (head, mut entries) = body.split_at_checked(20)?;
    let [first, last] = [1, 2].map(|i| u32::from_le_bytes(head.as_chunks().0[i]) as usize);
    for place in palette.iter_mut().take(last.min(255) + 1).skip(first) {
        let entry;
        (entries, entry) = parse_palette_entry(entries).ok()?;
        let color = entry.color;
        *place = [color.red, color.green, color.blue, color.alpha];
    }
    Some(())
}

/// Its levels run from 0 to `most`.
fn old_colors(body: &[u8], most: u32, palette: &mut Palette) -> Option<()> {
    let (mut first, level) = (0, |n: u8| ((u32::from(n) * 255 + most / 2) / most) as u8);
    for packet in parse_old_palette_chunk(body).ok()?.1.packets {
        first += usize::from(packet.entries_to_skip);
        for (entry, color) in palette.iter_mut().skip(first).zip(packet.colors) {
            *entry = [level(color.red), level(color.green), level(color.blue), 255];
        }
    }
    Some(())
}
