//! Keeps a window's pixels equal to a surface's, frame after frame, touching only what changed.
//!
//! Most frames are much like the last. A frame that is still a list of commands is compared as
//! that, and its changed bands are drawn straight into the window. Any other is compared by
//! rows, where it may have been drawn on.

use std::mem;
use std::ops::Range;

use super::{BAND, SLACK, Scaler, Surface, fingerprint};

#[derive(Default)]
pub(crate) struct Mirror {
    /// The size of the last picture, and whether it was scaled smoothly.
    last: Option<([usize; 2], bool)>,
    /// The only rows of the next picture that can differ from the last, if that is known.
    pub changed_only: Option<Range<usize>>,
    bands: Bands,
    /// The picture at its own size, where that is not its size in the window.
    unscaled: Vec<u32>,
    scaler: Scaler,
}

#[derive(Default)]
struct Bands {
    /// The fingerprints of the last frame; none if it was pixels.
    shown: Vec<u64>,
    next: Vec<u64>,
    /// The age and length of the last frame's list.
    list: (u64, usize),
    /// The number of the last frame's [`Surface::look`]; 0 if it was commands.
    look: u64,
}

impl Mirror {
    /// To be called when the window's pixels, or the picture's place in them, have changed.
    pub fn forget(&mut self) {
        self.last = None;
    }

    /// Makes `size` pixels at the start of `window` show `surface`, and returns the rows that may
    /// have changed. Rows start `stride` apart, and [`SLACK`] spare pixels follow the last.
    pub fn update(
        &mut self,
        surface: &mut Surface,
        smooth: bool,
        window: &mut [u32],
        stride: usize,
        size: [usize; 2],
    ) -> Range<usize> {
        let from @ [width, height] = [surface.width, surface.height];
        let is_new = self.last.replace((from, smooth)) != Some((from, smooth));
        let suspects = self
            .changed_only
            .take()
            .filter(|_| !is_new)
            .unwrap_or(0..height);
        if from == size {
            return self.bands.update(surface, window, stride, is_new, suspects);
        }
        self.unscaled.resize(width * height + SLACK, 0);
        let rows = self
            .bands
            .update(surface, &mut self.unscaled, width, is_new, suspects);
        if rows.is_empty() {
            return rows;
        }
        let mut scale = |source: &[u32], from, window: &mut [u32], to| {
            (self.scaler).scale(surface.level, source, from, window, stride, to, smooth);
        };
        if size[0].is_multiple_of(width) && size[1].is_multiple_of(height) {
            let zoom = size[1] / height;
            let source = &self.unscaled[rows.start * width..];
            let window = &mut window[rows.start * zoom * stride..];
            scale(
                source,
                [width, rows.len()],
                window,
                [size[0], rows.len() * zoom],
            );
            return rows.start * zoom..rows.end * zoom;
        }
        scale(&self.unscaled, from, window, size);
        // Smoothing spreads a row over its neighbours.
        let (top, bottom) = (rows.start.saturating_sub(1), (rows.end + 1).min(height));
        top * size[1] / height..(bottom * size[1]).div_ceil(height)
    }
}

impl Bands {
    fn update(
        &mut self,
        surface: &mut Surface,
        copy: &mut [u32],
        stride: usize,
        is_new: bool,
        suspects: Range<usize>,
    ) -> Range<usize> {
        let (width, height) = (surface.width, surface.height);
        let list = (surface.list.age, surface.list.commands.len());
        let before = mem::replace(&mut self.list, list);
        // Over a kept background the list would grow for ever, unless it is drawn.
        let has_grown = !is_new && list.0 == before.0 && list.1 != before.1;
        if !surface.starts_afresh() || has_grown {
            self.shown.clear();
            let (pixels, drawn) = surface.look(&mut self.look);
            let suspects = suspects.start.max(drawn.start)..suspects.end.min(drawn.end);
            let rows = pixels.chunks(width).zip(copy.chunks_mut(stride));
            return span(rows.enumerate().map(|(y, (row, copy))| {
                let differs = is_new || (suspects.contains(&y) && *row != copy[..width]);
                if differs {
                    copy[..width].copy_from_slice(row);
                }
                differs
            }));
        }
        self.look = 0;
        self.next.resize(height.div_ceil(BAND), 0);
        fingerprint::of_bands(&surface.list, &mut self.next);
        let bands = self.next.iter().enumerate();
        let bands = span(bands.map(|(band, now)| is_new || self.shown.get(band) != Some(now)));
        mem::swap(&mut self.shown, &mut self.next);
        let rows = bands.start * BAND..(bands.end * BAND).min(height);
        if !rows.is_empty() {
            surface.draw_onto(copy, stride, rows.clone());
        }
        rows
    }
}

/// From the first that is true to the last.
fn span(changed: impl Iterator<Item = bool>) -> Range<usize> {
    let mut places = (0..)
        .zip(changed)
        .filter(|(_, changed)| *changed)
        .map(|(place, _)| place);
    places
        .next()
        .map_or(0..0, |first| first..places.last().unwrap_or(first) + 1)
}
