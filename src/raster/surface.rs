//! A buffer of pixels with the commands that are yet to be drawn on it.

use std::sync::{Mutex, PoisonError};

use super::kernels::{self, Band, Scratch};
use super::list::List;
use super::{Area, BAND, Command, Level, Op, SLACK, pixel, threads};

/// How many times over the picture must be painted opaque for culling to pay.
const CULL_LAYERS: u64 = 4;

/// Pixels that start on a cache line and are followed by [`SLACK`] spare ones.
#[derive(Default)]
struct Aligned {
    buffer: Box<[u32]>,
    start: usize,
}

impl Aligned {
    /// Makes room for `len` pixels, losing the old ones if it has to grow.
    fn reserve(&mut self, len: usize) {
        if self.buffer.len() < len + 2 * SLACK {
            self.buffer = vec![0; len + 2 * SLACK].into();
            self.start = self.buffer.as_ptr().addr().wrapping_neg() % 64 / 4;
        }
    }

    #[inline(always)]
    fn padded(&mut self) -> &mut [u32] {
        &mut self.buffer[self.start..]
    }
}

/// What one thread needs for drawing.
#[derive(Default)]
struct Worker {
    scratch: Scratch,
    band: Aligned,
}

pub(crate) struct Surface {
    pub width: usize,
    pub height: usize,
    pub list: List,
    pub level: Level,
    /// A fixed number of threads, in place of as many as the work repays.
    pub threads: Option<usize>,
    pixels: Aligned,
    /// Commands are waiting. Asking the list would be a call in an unoptimised build.
    waiting: bool,
    workers: Vec<Mutex<Worker>>,
}

impl Surface {
    pub fn new(width: usize, height: usize) -> Self {
        let mut surface = Self {
            width: 0,
            height: 0,
            list: List::default(),
            level: Level::all()
                .next()
                .expect("the lowest level is always there"),
            threads: None,
            pixels: Aligned::default(),
            waiting: false,
            workers: vec![Mutex::default()],
        };
        surface.reset(width, height);
        surface
    }

    /// Changes the size and forgets the commands, leaving the pixels with any values.
    pub fn reset(&mut self, width: usize, height: usize) {
        self.discard();

        self.pixels.reserve(width * height);
        (self.width, self.height) = (width, height);
    }

    #[inline(always)]
    pub fn area(&self) -> Area {
        Area::of_size(self.width, self.height)
    }

    /// Records a command whose area is inside the surface and not empty.
    #[inline(always)]
    pub fn push(&mut self, command: Command) {
        self.list.push(command);
        self.waiting = true;
        if self.list.is_full() {
            self.draw();
        }
    }

    /// Drops the commands not yet drawn.
    pub fn discard(&mut self) {
        self.list.clear();
        self.waiting = false;
    }

    #[inline(always)]
    pub fn flush(&mut self) {
        if self.waiting {
            self.draw();
        }
    }

    /// The pixels, and some spare ones after them.
    #[inline(always)]
    pub fn padded(&mut self) -> &mut [u32] {
        self.flush();
        self.pixels.padded()
    }

    #[inline(always)]
    pub fn pixels(&mut self) -> &mut [u32] {
        let len = self.width * self.height;
        &mut self.padded()[..len]
    }

    #[inline(always)]
    pub fn pixel(&mut self, x: usize, y: usize) -> &mut u32 {
        self.flush();
        &mut self.pixels.buffer[self.pixels.start + y * self.width + x]
    }

    /// Calls `paint(y, row)` for the part of each row that is in `area`, on every core.
    pub fn for_each_row(&mut self, area: Area, paint: &(dyn Fn(usize, &mut [u32]) + Sync)) {
        const ROWS: usize = 4;
        // The caller's code may be slow, so guess high.
        let nanos = 20 * (area.width() * area.height()) as u64;
        let threads = self.threads.unwrap_or_else(|| threads::count_for(nanos));
        let (width, top) = (self.width, area.top as usize);
        let rows = &mut self.pixels()[top * width..area.bottom as usize * width];
        threads::share(rows, ROWS * width, threads, &|_, index, rows| {
            for (y, row) in rows.chunks_mut(width).enumerate() {
                let row = &mut row[area.left as usize..area.right as usize];
                paint(top + index * ROWS + y, row);
            }
        });
    }

    #[cold]
    #[inline(never)]
    fn draw(&mut self) {
        let Self {
            width,
            height,
            level,
            ref list,
            ..
        } = *self;
        let (top, bottom) = list.rows();
        let (top, bottom) = (top / BAND * BAND, bottom.next_multiple_of(BAND).min(height));
        let (mut nanos, solid) = list.estimate();
        let layers = solid / (width * (bottom - top)) as u64;
        let cull = layers >= CULL_LAYERS;
        if cull {
            nanos /= (layers / CULL_LAYERS).min(4);
        }
        let draw_band = |pixels: &mut [u32], top: usize, scratch: &mut Scratch| {
            kernels::draw(
                level,
                Band {
                    pixels,
                    stride: width as u16,
                    top,
                    list,
                    scratch,
                    cull,
                },
            );
        };
        let threads = self.threads.unwrap_or_else(|| threads::count_for(nanos));
        if self.workers.len() < threads {
            self.workers.resize_with(threads, Mutex::default);
        }
        let (pixels, workers) = (self.pixels.padded(), &self.workers);
        let worker = |thread: usize| {
            workers[thread]
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if threads <= 1 || bottom - top <= BAND {
            let scratch = &mut worker(0).scratch;
            for top in (top..bottom).step_by(BAND) {
                draw_band(&mut pixels[top * width..], top, scratch);
            }
        } else {
            let first = &list.commands[0];
            let cleared = matches!(first.op(), Op::Rect)
                && (first.area, first.ramp) == (Area::of_size(width, height), 0)
                && pixel::overwrite(first.color, first.blend).is_some();
            // A vector may reach past the end of a band, into pixels that another thread holds.
            // So each thread draws on a padded copy, which also stays in its own cache.
            let pixels = &mut pixels[top * width..bottom * width];
            threads::share(pixels, BAND * width, threads, &|thread, index, pixels| {
                let Worker { scratch, band } = &mut *worker(thread);
                band.reserve(BAND * width);
                let copy = band.padded();
                if !cleared {
                    copy[..pixels.len()].copy_from_slice(pixels);
                }
                draw_band(copy, top + index * BAND, scratch);
                pixels.copy_from_slice(&copy[..pixels.len()]);
            });
        }
        self.discard();
    }
}

impl Clone for Surface {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.width, self.height);
        let len = self.width * self.height;
        copy.pixels()
            .copy_from_slice(&self.pixels.buffer[self.pixels.start..][..len]);
        (copy.list, copy.waiting) = (self.list.clone(), self.waiting);
        copy
    }
}
