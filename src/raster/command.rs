//! What is recorded: one command for each draw call, in canvas pixels.

use super::color::hint_at_hex;
use super::{Area, Color, Opacity};
use crate::math::Vec2;

/// How new colour combines with what is already there; see `Canvas::with_blend`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    /// Lays it on top, like paint.
    #[default]
    Alpha,
    /// Adds it, like light.
    Add,
    /// Darkens by it, like a shadow or tinted glass.
    Multiply,
    /// Overwrites, alpha included, so that a transparent colour erases.
    Replace,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Command {
    /// No pixel outside this changes.
    pub area: Area,
    /// Straight `0xAARRGGBB`: a shape's colour or an image's tint.
    pub color: u32,
    /// One more than the index of the gradient that colours a shape, or 0 for none.
    pub ramp: u16,
    pub blend: Blend,
    /// The [`Op`], packed. As an enum it would be built in memory piece by piece and then copied
    /// whole, which stalls the processor.
    kind: u8,
    data: u64,
}

impl Command {
    #[inline(always)]
    pub fn new(area: Area, op: Op, color: Color, ramp: u16, blend: Blend) -> Self {
        if color.bits() == const { Color::MISTYPED.bits() } {
            hint_at_hex();
        }
        let (kind, data) = match op {
            Op::Rect => (0, 0),
            Op::Fade(amount) => (1, amount as u64),
            Op::Round(index) => (2, index as u64),
            Op::Line(index) => (3, index as u64),
            Op::Sample(index) => (4, index as u64),
            Op::Tiles(index) => (7, index as u64),
            Op::Stroke { start, end } => (9, start as u64 | (end as u64) << 32),
            Op::Polygon { start, end, crisp } => {
                (5 + crisp as u8, start as u64 | (end as u64) << 32)
            }
            Op::Blit(Blit {
                bitmap,
                x,
                y,
                flip_x,
                flip_y,
                opacity,
            }) => {
                let flags = opacity.0 as u64 | (flip_x as u64) << 8 | (flip_y as u64) << 9;
                (
                    8,
                    flags | (bitmap as u64) << 16 | (x as u64) << 32 | (y as u64) << 48,
                )
            }
        };
        Self {
            area,
            color: color.bits(),
            ramp,
            blend,
            kind,
            data,
        }
    }

    #[inline(always)]
    pub fn op(&self) -> Op {
        let data = self.data;
        match self.kind {
            0 => Op::Rect,
            1 => Op::Fade(data as u8),
            2 => Op::Round(data as u32),
            3 => Op::Line(data as u32),
            4 => Op::Sample(data as u32),
            5 | 6 => Op::Polygon {
                start: data as u32,
                end: (data >> 32) as u32,
                crisp: self.kind == 6,
            },
            9 => Op::Stroke {
                start: data as u32,
                end: (data >> 32) as u32,
            },
            7 => Op::Tiles(data as u32),
            _ => Op::Blit(Blit {
                opacity: Opacity(data as u8),
                flip_x: data & 1 << 8 != 0,
                flip_y: data & 1 << 9 != 0,
                bitmap: (data >> 16) as u16,
                x: (data >> 32) as u16,
                y: (data >> 48) as u16,
            }),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    /// The whole area.
    Rect,
    /// Moves the area this many 255ths of the way to the colour.
    Fade(u8),
    /// An index into the list's rounds.
    Round(u32),
    /// An index into the list's lines.
    Line(u32),
    /// The list's edges `start..end`, filled by the non-zero rule.
    Polygon {
        start: u32,
        end: u32,
        crisp: bool,
    },
    /// The list's segments `start..end`.
    Stroke {
        start: u32,
        end: u32,
    },
    Blit(Blit),
    /// An index into the list's samples.
    Sample(u32),
    /// An index into the list's tile rows.
    Tiles(u32),
}

/// An upright rectangle with round corners, which may make it a circle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Round {
    pub center: Vec2,
    pub half: Vec2,
    pub radius: f32,
    /// How far the paint reaches in from the edge.
    pub width: f32,
    pub crisp: bool,
}

impl Round {
    #[inline(always)]
    pub fn is_hollow(&self) -> bool {
        self.width < self.half.x && self.width < self.half.y
    }
}

/// A smooth rectangle at any angle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub center: Vec2,
    /// A unit vector along it.
    pub direction: Vec2,
    /// Half its length and half its width.
    pub half: Vec2,
}

/// One side of a polygon, from its upper end down. Lengths are in 65,536ths of a pixel, and x
/// counts from the left of the command's area.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub top: i32,
    pub bottom: i32,
    pub x_top: i32,
    pub x_bottom: i32,
    /// 1 if the outline runs from the top end to the bottom one, and -1 if the other way.
    pub winding: i32,
    /// Its slope both ways, times 2^32. The second has no sign.
    pub x_per_y: i64,
    pub y_per_x: i64,
}

impl Edge {
    /// From one `[x, y]` to another.
    #[inline(always)]
    pub fn new(from: [i32; 2], to: [i32; 2]) -> Self {
        let ([x_top, top], [x_bottom, bottom], winding) = if from[1] < to[1] {
            (from, to, 1)
        } else {
            (to, from, -1)
        };
        let (run, rise) = (x_bottom - x_top, bottom - top);
        let slope = |a: i32, b: i32| ((a as i64) << 32) / b.max(1) as i64;
        let (x_per_y, y_per_x) = (slope(run, rise), slope(rise, run.abs()));
        Self {
            top,
            bottom,
            x_top,
            x_bottom,
            winding,
            x_per_y,
            y_per_x,
        }
    }
}

/// One straight piece of a smooth stroke, with the join at its end. Lengths are in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub area: Area,
    pub start: Vec2,
    /// Unit vectors at right angles to its ends, to its sides, and to the next segment's ends.
    pub along: Vec2,
    pub across: Vec2,
    pub next: Vec2,
    /// From its start to its end, measured by `next` and by `along`.
    pub next_start: f32,
    pub length: f32,
    /// Half the stroke's width, measured by `along` and by `across`.
    pub reach: Vec2,
    /// How far before its start, and past its join, it is cut off flat.
    pub lead: f32,
    pub trail: f32,
    /// The least and the greatest distance along it that gets any paint.
    pub extent: [f32; 2],
    /// A transform has made its round parts oval.
    pub stretched: bool,
}

/// An image drawn pixel for pixel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blit {
    pub bitmap: u16,
    /// The bitmap's pixel that lands on the area's top left.
    pub x: u16,
    pub y: u16,
    pub flip_x: bool,
    pub flip_y: bool,
    pub opacity: Opacity,
}

/// Images of one size side by side, drawn pixel for pixel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileRow {
    /// The index of the first in the list's tiles, and its top left on the canvas.
    pub start: u32,
    pub left: i32,
    pub top: i32,
    pub width: u16,
}

/// The top left of an image within a bitmap.
#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
pub(crate) struct Cell {
    pub bitmap: u16,
    pub x: u16,
    pub y: u16,
    pub opacity: Opacity,
}

impl Cell {
    pub const EMPTY: Self = Self {
        bitmap: 0,
        x: 0,
        y: 0,
        opacity: Opacity::INVISIBLE,
    };
}

/// An image drawn through a transform.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub bitmap: u16,
    pub region: Area,
    /// Of the region as it is stored. Smoothing adds partial pixels.
    pub opacity: Opacity,
    /// The canvas pixel whose centre shows the point `origin` of the region.
    pub anchor: Vec2,
    pub origin: Vec2,
    /// How far the point moves for one pixel right, and for one pixel down.
    pub per_x: Vec2,
    pub per_y: Vec2,
    /// Canvas pixels to one of the image's, at right angles to each pair of edges.
    pub sharpness: Vec2,
    /// How far outside the region, in its pixels, anything is drawn, allowing for float error.
    pub margin: Vec2,
    pub smooth: bool,
    /// The image fills the command's area, so it has no edges to find.
    pub upright: bool,
}

/// A gradient between two premultiplied colours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp {
    pub colors: [u32; 2],
    /// A pixel's centre less `origin` is mapped by `per_x` and `per_y`. The result's length, or
    /// its x if the gradient is linear, runs from 0 to 1 between the colours.
    pub origin: Vec2,
    pub per_x: Vec2,
    pub per_y: Vec2,
    pub radial: bool,
}
