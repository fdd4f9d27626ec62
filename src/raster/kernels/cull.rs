//! Skipping what later commands paint over.
//!
//! The band's commands are walked from front to back. One word for each column has a bit for each
//! row that is already painted opaque, so a vector tests 32 rows of a whole strip at once.

use super::band::{Band, Job};
use super::round;
use super::strip::for_strips;
use crate::raster::lanes::*;
use crate::raster::{BAND, Blend, Blit, Command, Op, SLACK};

/// Drops the jobs that cannot be seen, and the hidden rows of the others.
#[inline(never)]
pub(super) fn keep_visible<'a, S: Lanes>(
    simd: S,
    band: &mut Band,
    jobs: &'a mut [Job],
) -> &'a [Job] {
    let mut words = std::mem::take(&mut band.scratch.hidden);
    words.clear();
    words.resize(band.stride as usize + 4 * SLACK, 0);
    let first = simd.vectorize(
        #[inline(always)]
        || walk(simd, band, jobs, &mut words),
    );
    band.scratch.hidden = words;
    &jobs[first..]
}

/// Moves the jobs to keep to the end, and gives the index of the first.
#[inline(always)]
fn walk<S: Lanes>(simd: S, band: &Band, jobs: &mut [Job], hidden: &mut [u32]) -> usize {
    let zero = simd.int(0);
    let (mut index, mut first) = (jobs.len(), jobs.len());
    while index > 0 {
        index -= 1;
        let job = &jobs[index];
        let command = &job.command;
        let (left, width) = (command.area.left as usize, command.area.width());
        let mut open = zero;
        // Most commands are narrow, and a fixed number of steps leaves no branch to guess.
        let mut x = 0;
        while x < width {
            let words = &hidden[left + x..][..4 * S::N];
            let inside = u64::MAX >> 64_usize.saturating_sub(width - x);
            let mut at = 0;
            while at < 4 * S::N {
                let inside = simd.mask(inside >> at);
                open = inside.select(open | (simd.load(words, at) ^ u32::MAX), open);
                at += S::N;
            }
            x += 4 * S::N;
        }
        let open = open & job.rows;
        if open.equals(0).all_true() {
            continue;
        }
        let rows = simd.any_bits(open);

        if command.color >= 0xff00_0000
            && command.ramp == 0
            && matches!(command.blend, Blend::Alpha | Blend::Replace)
        {
            hide(simd, band, command, rows, hidden);
        }
        first -= 1;
        jobs[first] = jobs[index];
        jobs[first].rows = rows;
    }
    first
}

/// Marks the pixels that an opaque command overwrites.
#[inline(always)]
fn hide<S: Lanes>(simd: S, band: &Band, command: &Command, rows: u32, hidden: &mut [u32]) {
    let (area, rows) = (command.area, simd.int(rows));
    macro_rules! mark {
        ($strip:ident => $solid:expr) => {
            for_strips!($strip in simd, area => {
                let solid = $strip.inside.select($solid, simd.int(0));
                simd.store(hidden, $strip.x, simd.load(hidden, $strip.x) | solid);
            })
        };
    }
    match command.op() {
        Op::Blit(blit) if !blit.opacity.is_opaque() => {
            let Blit {
                flip_x: false,
                flip_y: false,
                ..
            } = blit
            else {
                return;
            };
            if !blit.opacity.is_cut_out() {
                return;
            }
            let bitmap = &band.list.bitmaps[blit.bitmap as usize];
            let y = blit.y as usize + BAND + band.top - area.top as usize;
            let columns = &bitmap.solid_columns()[y / BAND * bitmap.width + blit.x as usize..];
            let shift = (y % BAND) as u32;
            mark!(strip => {
                let x = strip.x - area.left as usize;
                let (upper, lower) = (simd.load(columns, x), simd.load(columns, x + bitmap.width));
                ((upper >> shift) | ((lower << 1) << (31 - shift))) & rows
            });
        }
        Op::Rect | Op::Blit(_) => mark!(strip => rows),
        Op::Round(index) => {
            let round = &band.list.rounds[index as usize];
            if !round.is_hollow() {
                mark!(strip => round::solid_rows(simd, round, band.top, strip.x) & rows);
            }
        }
        _ => {}
    }
}
