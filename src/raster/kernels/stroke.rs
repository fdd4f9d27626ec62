//! Chains of lines, from each pixel's distance to them.
//!
//! A pixel takes the most that any one segment covers of it, so a line that is retraced gets no
//! bolder, as it would if areas were added.

use super::band::{Band, Cells};
use super::brush::Brush;
use super::strip::{Parallelogram, ROW, for_rows, for_strips, row_span};
use crate::math::{Vec2, vec2};
use crate::raster::lanes::*;
use crate::raster::{BAND, Command, Segment};

const ONE: f32 = 65_536.0;

#[inline(never)]
pub(super) fn draw<S: Lanes>(
    simd: S,
    band: &mut Band,
    command: &Command,
    rows: u32,
    segments: &[Segment],
) {
    let (mut cells, top) = (Cells::take::<S>(band, command.area), band.top);
    simd.vectorize(
        #[inline(always)]
        || {
            for segment in segments {
                let (first, end) = (segment.area.top as usize, segment.area.bottom as usize);
                if (first < top + BAND) & (end > top) {
                    let rows =
                        rows & row_span(first.saturating_sub(top), BAND.min(end - top)) as u32;
                    if rows != 0 {
                        add(simd, &mut cells, (command.area.left, top), rows, segment);
                    }
                }
            }
            let (brush, mut index) = (Brush::new(command), 0);
            for_strips!(strip in simd, command.area => {
                let rows = std::mem::take(&mut cells.strips[index].touched) as u32;
                if rows != 0 {
                    let values = cells.strip::<S>(index);
                    brush.cover_in(ONE, simd, band, strip, rows, #[inline(always)] |row| {
                        let coverage = simd.magnitude(simd.load(values, row * S::N));
                        simd.store(values, row * S::N, simd.int(0));
                        coverage
                    });
                }
                index += 1;
            });
        },
    );
    band.scratch.cells = cells;
}

/// `left` and `top` are the canvas pixel that the cells start at.
#[inline(always)]
fn add<S: Lanes>(
    simd: S,
    cells: &mut Cells,
    (left, top): (u16, usize),
    rows: u32,
    segment: &Segment,
) {
    let Segment {
        along,
        across,
        next,
        length,
        reach,
        ..
    } = *segment;
    let (start, y) = (
        segment.start.x - 0.5,
        top as i32 as f32 + 0.5 - segment.start.y,
    );
    let (per_x, per_y) = (vec2(along.x, across.x), vec2(along.y, across.y));
    let [near, far] = segment.extent;
    let bounds = Parallelogram {
        anchor: start,
        origin: per_y * y - vec2((near + far) / 2.0, 0.0),
        per_x,
        per_y,
        reach: vec2((far - near) / 2.0, reach.y + 0.5) + 0.02,
    };
    let (narrow, mut area) = (segment.area.width() <= S::N, segment.area);
    if !narrow {
        area = bounds.columns(area, rows);
    }
    let mut index = (area.left - left) as usize / S::N;
    let most = if reach.y < 0.5 {
        2.0 * reach.y * ONE
    } else {
        ONE
    };
    let mut x = left as usize + index * S::N;
    while x < area.right as usize {
        let rows = if narrow {
            rows
        } else {
            rows & bounds.rows::<S>(x)
        };
        let columns = simd.count_from(x as i32 as f32) - start;
        let (a, c) = (
            columns * along.x + y * along.y,
            columns * across.x + y * across.y,
        );
        let n = columns * next.x + (y * next.y - segment.next_start);
        cells.strips[index].touched |= rows as u64;
        let values = cells.strip::<S>(index);
        for_rows!(row in rows => {
            let down = simd.float(ROW[row]);
            let (a, c, n) = (a + down * along.y, c + down * across.y, n + down * next.y);
            let past = a - length;
            let beyond = a.min(0.0) + past.max(0.0);
            let depth = if segment.stretched {
                depth_in_ellipse(simd, [beyond, c], [along, across], reach)
            } else {
                simd.float(reach.y) - (beyond * beyond + c * c).sqrt()
            };
            // The join is the wedge between this segment's end and the next one's start.
            let ends = (a + (segment.lead + 0.5)).min(1.0)
                - (past.min_each(n) - (segment.trail - 0.5)).max(0.0);
            let coverage = ((depth + 0.5) * ONE).max(0.0).min(most) * ends.max(0.0);
            let at = row * S::N;
            simd.store(values, at, simd.load(values, at).max_each(simd.truncate(coverage)));
        });
        (x, index) = (x + S::N, index + 1);
    }
}

/// About how many pixels inside a round end that a transform has stretched.
#[inline(always)]
fn depth_in_ellipse<S: Lanes>(
    simd: S,
    [a, c]: [S::Floats; 2],
    [along, across]: [Vec2; 2],
    reach: Vec2,
) -> S::Floats {
    // On the unit circle, and never quite at its centre, where no way is out.
    let (u, v) = (a * (1.0 / reach.x), c * (1.0 / reach.y));
    let v = v
        .abs()
        .less_than(simd.float(1e-6))
        .select_floats(simd.float(1e-6), v);
    let (along, across) = (along / reach.x, across / reach.y);
    let (x, y) = (u * along.x + v * across.x, u * along.y + v * across.y);
    let radius = (u * u + v * v).sqrt();
    let depth = (simd.float(1.0) - radius) * radius / (x * x + y * y).sqrt().max(1e-20);
    depth
        .min_each(simd.float(reach.x) - a.abs())
        .min_each(simd.float(reach.y) - c.abs())
}
