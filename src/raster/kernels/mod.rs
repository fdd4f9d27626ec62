//! Drawing one band.
//!
//! Every kernel walks its command in upright strips one vector wide. Within a strip a `u32` names
//! the rows to visit, one bit each, so that empty, solid and hidden rows are found a strip at a time.

mod band;
mod blit;
mod brush;
mod cull;
mod line;
mod polygon;
mod rect;
mod round;
mod sample;
mod strip;
mod stroke;

pub(super) use band::{Band, Scratch};
pub(crate) use brush::blend_run;

use super::lanes::*;
use super::{BAND, Op};
use band::Job;

pub(super) fn draw(level: Level, mut band: Band) {
    dispatch!(level, simd => draw_with(simd, &mut band));
}

#[inline(always)]
fn draw_with<S: Lanes>(simd: S, band: &mut Band) {
    let (list, mut jobs) = (band.list, std::mem::take(&mut band.scratch.jobs));
    let found = find_jobs(simd, band, &mut jobs);
    let mut left = if band.cull {
        cull::keep_visible(simd, band, found)
    } else {
        found
    };
    while let [Job { command, rows }, rest @ ..] = left {
        let (rows, all) = (*rows, std::mem::replace(&mut left, rest));
        match command.op() {
            Op::Rect if rect::is_simple(command) => left = rect::fill_simple(simd, band, all),
            Op::Rect => rect::fill(simd, band, command, rows),
            Op::Blit(blit) if blit::is_simple(command, blit) => {
                left = blit::draw_simple(simd, band, all)
            }
            Op::Blit(blit) => blit::draw(simd, band, command, rows, blit),
            Op::Tiles(index) => blit::draw_tiles(
                simd,
                band,
                command.area,
                rows,
                list.tile_rows[index as usize],
            ),
            Op::Fade(amount) => rect::fade(simd, band, command, rows, amount),
            Op::Round(index) => {
                round::draw(simd, band, command, rows, &list.rounds[index as usize])
            }
            Op::Line(index) => line::draw(simd, band, command, rows, &list.lines[index as usize]),
            Op::Sample(index) => {
                sample::draw(simd, band, command, rows, &list.samples[index as usize])
            }
            Op::Stroke { start, end } => {
                let segments = &list.segments[start as usize..end as usize];
                stroke::draw(simd, band, command, rows, segments)
            }
            Op::Polygon { start, end, crisp } => {
                polygon::draw(
                    simd,
                    band,
                    command,
                    rows,
                    &list.edges[start as usize..end as usize],
                    crisp,
                );
            }
        }
    }
    band.scratch.jobs = jobs;
}

/// Searching every command's span in each band is quicker than sorting them as they are
/// recorded, and it is work that threads can share.
#[inline(always)]
fn find_jobs<'a, S: Lanes>(simd: S, band: &Band, jobs: &'a mut Vec<Job>) -> &'a mut [Job] {
    let (spans, commands, top) = (&band.list.spans[..], &band.list.commands[..], band.top);
    let (last_row, first_end) = ((top + BAND - 1) as u16, !(top as u16 + 1));
    let mut count = 0;
    for (chunk, spans) in spans.chunks(64).enumerate() {
        let (mut hits, mut at) = (0_u64, 0);
        while at + S::N <= spans.len() {
            hits |= simd.halves_at_most(simd.load(spans, at), last_row, first_end) << at;
            at += S::N;
        }
        while at < spans.len() {
            hits |= ((spans[at] as u16 <= last_row && (spans[at] >> 16) as u16 <= first_end)
                as u64)
                << at;
            at += 1;
        }
        if jobs.len() < count + 64 {
            jobs.resize(2 * (count + 64), Job::default());
        }
        let jobs = &mut jobs[..];
        while hits != 0 {
            let command = &commands[chunk * 64 + hits.trailing_zeros() as usize];
            let above = (command.area.top as usize).saturating_sub(top);
            let below = (top + BAND).saturating_sub(command.area.bottom as usize);
            jobs[count].command = *command;
            jobs[count].rows = u32::MAX << above & u32::MAX >> below;
            (count, hits) = (count + 1, hits & (hits - 1));
        }
    }
    &mut jobs[..count]
}
