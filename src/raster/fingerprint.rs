//! Telling, without drawing it, whether a band would come out as it did before.
//!
//! The parts are taken apart by name, so that a new field cannot be left out.

use super::list::List;
use super::{
    Area, BAND, Blit, Cell, Command, Edge, Line, Op, Ramp, Round, Sample, Segment, TileRow,
};
use crate::math::Vec2;

/// Sets each band's number to a hash of the commands that touch it.
pub(super) fn of_bands(list: &List, bands: &mut [u64]) {
    bands.fill(0);
    for command in &list.commands {
        let (hash, Area { top, bottom, .. }) = (of_command(list, command), command.area);
        for band in &mut bands[top as usize / BAND..(bottom as usize).div_ceil(BAND)] {
            *band = stir(*band, &[hash]);
        }
    }
}

fn of_command(list: &List, command: &Command) -> u64 {
    let id = |bitmap: u16| list.bitmaps.get(bitmap as usize).map_or(0, |it| it.id);
    let Command {
        area,
        color,
        ramp,
        blend,
        ..
    } = *command;
    let mut hash = stir(1, &[corners(area), pair(color, blend as u32)]);
    if let Some(index) = ramp.checked_sub(1) {
        let Ramp {
            colors,
            origin,
            per_x,
            per_y,
            radial,
        } = list.ramps[index as usize];
        let colors = pair(colors[0], colors[1]);
        hash = stir(
            hash,
            &[
                colors,
                point(origin),
                point(per_x),
                point(per_y),
                radial.into(),
            ],
        );
    }
    match command.op() {
        Op::Rect => hash,
        Op::Fade(amount) => stir(hash, &[1, amount.into()]),
        Op::Round(index) => {
            let Round {
                center,
                half,
                radius,
                width,
                crisp,
            } = list.rounds[index as usize];
            let sizes = point(Vec2::new(radius, width));
            stir(hash, &[2, point(center), point(half), sizes, crisp.into()])
        }
        Op::Line(index) => {
            let Line {
                center,
                direction,
                half,
            } = list.lines[index as usize];
            stir(hash, &[3, point(center), point(direction), point(half)])
        }
        Op::Polygon { start, end, crisp } => {
            let edges = list.edges[start as usize..end as usize].iter();
            edges.fold(stir(hash, &[4, crisp.into()]), |hash, edge| {
                let Edge {
                    top,
                    bottom,
                    x_top,
                    x_bottom,
                    winding,
                    x_per_y: _,
                    y_per_x: _,
                } = *edge;
                let (y, x) = (
                    pair(top as u32, bottom as u32),
                    pair(x_top as u32, x_bottom as u32),
                );
                stir(hash, &[y, x, winding as u64])
            })
        }
        Op::Stroke { start, end } => {
            let segments = list.segments[start as usize..end as usize].iter();
            segments.fold(stir(hash, &[8]), of_segment)
        }
        Op::Blit(Blit {
            bitmap,
            x,
            y,
            flip_x,
            flip_y,
            opacity: _,
        }) => {
            let flips = pair(flip_x.into(), flip_y.into());
            stir(hash, &[5, id(bitmap), pair(x.into(), y.into()), flips])
        }
        Op::Sample(index) => {
            let Sample {
                bitmap,
                region,
                opacity: _,
                anchor,
                origin,
                per_x,
                per_y,
                sharpness,
                margin,
                smooth,
                upright,
            } = list.samples[index as usize];
            let flags = pair(smooth.into(), upright.into());
            let points = [anchor, origin, per_x, per_y, sharpness, margin].map(point);
            stir(
                stir(hash, &[6, id(bitmap), corners(region), flags]),
                &points,
            )
        }
        Op::Tiles(index) => {
            let TileRow {
                start,
                left,
                top,
                width,
            } = list.tile_rows[index as usize];
            let count = ((i32::from(area.right) - left) as usize).div_ceil(width.into());
            let hash = stir(hash, &[7, pair(left as u32, top as u32), width.into()]);
            let cells = list.tiles[start as usize..].iter().take(count);
            cells.fold(
                hash,
                |hash,
                 &Cell {
                     bitmap,
                     x,
                     y,
                     opacity,
                 }| {
                    stir(
                        hash,
                        &[id(bitmap), pair(x.into(), y.into()), opacity.0.into()],
                    )
                },
            )
        }
    }
}

fn of_segment(hash: u64, segment: &Segment) -> u64 {
    let Segment {
        area,
        start,
        along,
        across,
        next,
        next_start,
        length,
        reach,
        lead,
        trail,
        extent,
        stretched,
    } = *segment;
    let [lengths, cuts] = [Vec2::new(next_start, length), Vec2::new(lead, trail)];
    let points = [
        start,
        along,
        across,
        next,
        lengths,
        reach,
        cuts,
        extent.into(),
    ]
    .map(point);
    stir(stir(hash, &[corners(area), stretched.into()]), &points)
}

#[inline(always)]
fn stir(mut hash: u64, mut words: &[u64]) -> u64 {
    // An iterator would be several times slower in an unoptimised build.
    while let [word, rest @ ..] = words {
        hash = (hash ^ *word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (hash, words) = (hash ^ hash >> 29, rest);
    }
    hash
}

#[inline(always)]
fn pair(low: u32, high: u32) -> u64 {
    low as u64 | (high as u64) << 32
}

#[inline(always)]
fn point(point: Vec2) -> u64 {
    pair(point.x.to_bits(), point.y.to_bits())
}

#[inline(always)]
fn corners(
    Area {
        left,
        top,
        right,
        bottom,
    }: Area,
) -> u64 {
    pair(
        left as u32 | (top as u32) << 16,
        right as u32 | (bottom as u32) << 16,
    )
}
