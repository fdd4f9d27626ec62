//! Drawing one band.
//!
//! Every kernel walks its command in upright strips one vector wide. Within a strip a `u32` names
//! the rows to visit, one bit each, so that empty, solid and hidden rows are found a strip at a time.

mod blit;
mod brush;
mod cull;
mod line;
mod polygon;
mod rect;
mod round;
mod sample;
mod strip;

use fearless_simd::prelude::*;

pub(crate) use brush::blend_run;

use super::lanes::{Lanes, Level, dispatch};
use super::list::List;
use super::{Area, BAND, Op};

/// Memory that the kernels reuse.
#[derive(Default)]
pub(super) struct Scratch {
    stage: brush::Stage,
    cells: polygon::Cells,
    taps: sample::Taps,
    hidden: Vec<u32>,
    jobs: Vec<Job>,
}

/// A command that touches the band, and the rows where it can be seen.
#[derive(Clone, Copy, Default)]
struct Job {
    command: u32,
    rows: u32,
}

pub(super) struct Band<'a> {
    /// The band's rows, and at least `SLACK` pixels more, which keep their values.
    pub pixels: &'a mut [u32],
    pub stride: u16,
    /// The canvas row that the band starts at.
    pub top: usize,
    pub list: &'a List,
    pub scratch: &'a mut Scratch,
    /// So much is painted over that it pays to find out what.
    pub cull: bool,
}

impl Band<'_> {
    /// The rows of the band that `area` touches.
    #[inline(always)]
    fn rows_of(&self, area: Area) -> u32 {
        let start = (area.top as usize).saturating_sub(self.top);
        let spare = (self.top + BAND).saturating_sub(area.bottom as usize);
        u32::MAX << start & u32::MAX >> spare
    }
}

pub(super) fn draw(level: Level, mut band: Band) {
    dispatch!(level, simd => simd.vectorize(#[inline(always)] || draw_with(simd, &mut band)));
}

#[inline(always)]
fn draw_with<S: Lanes>(simd: S, band: &mut Band) {
    let (list, mut jobs) = (band.list, std::mem::take(&mut band.scratch.jobs));
    let mut found = find_jobs(simd, band, &mut jobs);
    if band.cull {
        found = cull::keep_visible(simd, band, found);
    }
    for &Job { command, rows } in &*found {
        let command = &list.commands[command as usize];
        match command.op {
            Op::Rect => rect::fill(simd, band, command, rows),
            Op::Blit(blit) => blit::draw(simd, band, command, rows, blit),
            Op::Fade(amount) => rect::fade(simd, band, command, rows, amount),
            Op::Round(index) => {
                round::draw(simd, band, command, rows, &list.rounds[index as usize])
            }
            Op::Line(index) => line::draw(simd, band, command, rows, &list.lines[index as usize]),
            Op::Sample(index) => {
                sample::draw(simd, band, command, rows, &list.samples[index as usize])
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
    let (spans, commands) = (&band.list.spans[..], &band.list.commands[..]);
    if jobs.len() < spans.len() {
        jobs.resize(spans.len(), Job::default());
    }
    let (last_row, first_end) = ((band.top + BAND - 1) as u16, !(band.top as u16 + 1));
    let limits: S::u16s = simd
        .int(last_row as u32 | (first_end as u32) << 16)
        .bitcast();
    let (jobs, mut count) = (&mut jobs[..], 0);
    for (chunk, spans) in spans.chunks(64).enumerate() {
        let mut hits = 0_u64;
        if let Ok(spans) = <&[u32; 64]>::try_from(spans) {
            let mut at = 0;
            while at < 64 {
                let excess = simd
                    .load(spans, at)
                    .bitcast::<S::u16s>()
                    .saturating_sub(limits);
                hits |= excess.bitcast::<S::u32s>().simd_eq(0).to_bitmask() << at;
                at += S::N;
            }
        } else {
            for (at, &span) in spans.iter().enumerate() {
                hits |=
                    ((span as u16 <= last_row && (span >> 16) as u16 <= first_end) as u64) << at;
            }
        }
        while hits != 0 {
            let command = chunk * 64 + hits.trailing_zeros() as usize;
            jobs[count] = Job {
                command: command as u32,
                rows: band.rows_of(commands[command].area),
            };
            count += 1;
            hits &= hits - 1;
        }
    }
    &mut jobs[..count]
}
