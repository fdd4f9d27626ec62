//! A buffer of pixels with the commands that are yet to be drawn on it.

use std::any::Any;
use std::mem;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::blur::blur;
use super::kernels::{self, Band, Scratch};
use super::list::List;
use super::{Area, BAND, Bitmap, Command, Level, Op, SLACK, pixel, threads};

/// How many times over the picture must be painted opaque for culling to pay.
const CULL_LAYERS: u64 = 4;

/// What a program's own code takes for a pixel. It may be slow, so this is a high guess.
const CALLER_NANOS: usize = 20;

type Rewrite<'a> = dyn Fn(&[u32], usize, &mut [u32]) + Sync + 'a;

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
    /// Where an effect works before its result becomes the pixels.
    spare: Aligned,
    /// The pixels while they are lent, and what the borrower made of them.
    loan: Option<(Arc<Bitmap>, Box<dyn Any + Send + Sync>)>,
    /// Commands are waiting, or the pixels are lent. Asking the list would be a call in an unoptimised build.
    waiting: bool,
    workers: Vec<Mutex<Worker>>,
    /// The number of the last [`Self::look`], or 0 once the pixels have been handed out to change.
    last_look: u64,
    /// The rows that commands have drawn on since.
    drawn: Range<usize>,
}

impl Surface {
    pub fn new(width: usize, height: usize) -> Self {
        let mut surface = Self {
            width: 0,
            height: 0,
            list: List::default(),
            level: Level::best(),
            threads: None,
            pixels: Aligned::default(),
            spare: Aligned::default(),
            loan: None,
            waiting: false,
            workers: vec![Mutex::default()],
            last_look: 0,
            drawn: 0..0,
        };
        surface.reset(width, height);
        surface
    }

    /// Changes the size and forgets the commands, leaving the pixels with any values.
    pub fn reset(&mut self, width: usize, height: usize) {
        self.discard();
        self.flush();
        self.pixels.reserve(width * height);
        (self.width, self.height, self.last_look) = (width, height, 0);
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
        self.waiting = self.loan.is_some();
    }

    #[inline(always)]
    pub fn flush(&mut self) {
        if self.waiting {
            self.draw();
        }
    }

    /// Whether the pixels can be had with no work.
    #[inline(always)]
    pub fn is_drawn(&self) -> bool {
        !self.waiting
    }

    /// The pixels, and some spare ones after them.
    #[inline(always)]
    pub fn padded(&mut self) -> &mut [u32] {
        self.flush();
        self.last_look = 0;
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
        self.last_look = 0;
        &mut self.pixels.buffer[self.pixels.start + y * self.width + x]
    }

    /// The pixels, and the only rows that can differ from what the look numbered `look` saw, on
    /// whatever surface. `look` becomes this one's number.
    pub(super) fn look(&mut self, look: &mut u64) -> (&[u32], Range<usize>) {
        static LOOKS: AtomicU64 = AtomicU64::new(1);
        self.flush();
        let mut rows = mem::take(&mut self.drawn);
        if *look == 0 || *look != self.last_look {
            rows = 0..self.height;
        }
        *look = LOOKS.fetch_add(1, Ordering::Relaxed);
        self.last_look = *look;
        (&self.pixels.padded()[..self.width * self.height], rows)
    }

    /// Lends the pixels as a bitmap, to `borrower`, until they are next needed here. Only if the
    /// bitmap is still in use by then are they copied.
    pub fn lend<T: Any + Send + Sync>(&mut self, borrower: fn(Arc<Bitmap>) -> T) -> &T {
        if self.loan.is_none() || !self.list.commands.is_empty() {
            self.flush();
            let Aligned { mut buffer, start } = mem::take(&mut self.pixels);
            if start > 0 {
                // A bitmap starts where its buffer does. From now on the surface does too.
                buffer.copy_within(start.., 0);
            }
            let bitmap = Arc::new(Bitmap::unscanned(self.width, self.height, buffer.into()));
            self.loan = Some((bitmap.clone(), Box::new(borrower(bitmap))));
            self.waiting = true;
        }
        let made = self.loan.as_ref().and_then(|(_, made)| made.downcast_ref());
        made.expect("a surface has one kind of borrower")
    }

    fn end_loan(&mut self) {
        if let Some((bitmap, made)) = self.loan.take() {
            drop(made);
            let pixels = Arc::try_unwrap(bitmap)
                .map_or_else(|used| used.padded.clone(), |bitmap| bitmap.padded);
            self.pixels.buffer = pixels.into();
        }
    }

    /// How many threads to give `area`, at about `nanos` a pixel.
    fn threads_for(&self, area: Area, nanos: usize) -> usize {
        let nanos = nanos as u64 * (area.width() * area.height()) as u64;
        self.threads.unwrap_or_else(|| threads::count_for(nanos))
    }

    /// Calls `paint(y, row)` for the part of each row that is in `area`, on every core.
    pub fn for_each_row(&mut self, area: Area, paint: &(dyn Fn(usize, &mut [u32]) + Sync)) {
        let (width, threads) = (self.width, self.threads_for(area, CALLER_NANOS));
        share_rows(self.pixels(), width, area, threads, paint);
    }

    /// Like [`Self::for_each_row`], but `paint(before, y, row)` must write the whole row, and is
    /// given all the pixels as they were.
    pub fn rewrite(&mut self, area: Area, paint: &Rewrite<'_>) {
        let (width, threads) = (self.width, self.threads_for(area, CALLER_NANOS));
        self.by_way_of_spare(area, &|before, after| {
            share_rows(after, width, area, threads, &|y, row| paint(before, y, row));
        });
    }

    /// Blurs `area`, which is not empty, as if nothing lay outside it.
    pub fn blur(&mut self, area: Area, radius: usize) {
        let (how, width) = ((self.level, self.threads_for(area, 2)), self.width);
        self.by_way_of_spare(area, &|before, after| {
            blur(how, (before, after), width, area, radius)
        });
    }

    /// Lets `work(before, after)` fill `area` of a spare picture, and takes that for its own.
    fn by_way_of_spare(&mut self, area: Area, work: &dyn Fn(&[u32], &mut [u32])) {
        let (width, whole) = (self.width, area == self.area());
        self.flush();
        self.last_look = 0;
        self.spare.reserve(width * self.height);
        let (pixels, spare) = (self.pixels.padded(), self.spare.padded());
        work(pixels, spare);
        if whole {
            return mem::swap(&mut self.pixels, &mut self.spare);
        }
        share_rows(pixels, width, area, 1, &|y, row| {
            row.copy_from_slice(&spare[y * width + area.left as usize..][..row.len()]);
        });
    }

    #[cold]
    #[inline(never)]
    fn draw(&mut self) {
        self.end_loan();
        if self.list.commands.is_empty() {
            return self.discard();
        }
        let (top, bottom) = self.list.rows();
        self.drawn = match self.drawn.is_empty() {
            true => top..bottom,
            false => self.drawn.start.min(top)..self.drawn.end.max(bottom),
        };
        let mut pixels = mem::take(&mut self.pixels);
        self.draw_onto(pixels.padded(), self.width, top..bottom);
        self.pixels = pixels;
        self.discard();
    }

    /// Whether the commands begin by painting over every pixel, and so tell the whole picture.
    pub(super) fn starts_afresh(&self) -> bool {
        self.list.commands.first().is_some_and(|first| {
            matches!(first.op(), Op::Rect)
                && (first.area, first.ramp) == (self.area(), 0)
                && pixel::overwrite(first.color, first.blend).is_some()
        })
    }

    /// Plays the commands on the bands that hold `rows`, in padded `pixels` whose rows start
    /// `stride` apart.
    pub(super) fn draw_onto(&mut self, pixels: &mut [u32], stride: usize, rows: Range<usize>) {
        let afresh = self.starts_afresh();
        let Self {
            width,
            height,
            level,
            ref list,
            ..
        } = *self;
        let (top, bottom) = (
            rows.start / BAND * BAND,
            rows.end.next_multiple_of(BAND).min(height),
        );
        let (mut nanos, solid) = list.estimate();
        let painted = if afresh { height } else { bottom - top } as u64;
        nanos = nanos * (bottom - top) as u64 / painted;
        let layers = solid / (width as u64 * painted);
        let cull = layers >= CULL_LAYERS;
        if cull {
            nanos /= (layers / CULL_LAYERS).min(4);
        }
        let draw_band = |pixels: &mut [u32], top: usize, scratch: &mut Scratch| {
            kernels::draw(
                level,
                Band {
                    pixels,
                    stride: stride as u16,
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
        let (workers, band_len) = (&self.workers, BAND * stride);
        let draw_run = |thread: usize, index: usize, run: &mut [u32]| {
            let worker = workers[thread].lock();
            let Worker { scratch, band } = &mut *worker.unwrap_or_else(PoisonError::into_inner);
            let tops = (top + index * BAND..bottom).step_by(BAND);
            for (top, start) in tops.zip((0..run.len()).step_by(band_len)) {
                let (pixels, len) = (
                    &mut run[start..],
                    (BAND.min(bottom - top) - 1) * stride + width,
                );
                if pixels.len() >= len + SLACK {
                    draw_band(pixels, top, scratch);
                    continue;
                }
                // A vector may reach past the end of a run, into pixels that another thread holds.
                // So its last band is drawn on a padded copy.
                band.reserve(band_len);
                let copy = band.padded();
                if !afresh || stride != width {
                    copy[..len].copy_from_slice(&pixels[..len]);
                }
                draw_band(copy, top, scratch);
                pixels[..len].copy_from_slice(&copy[..len]);
            }
        };
        // Long runs save copies, and short ones toward the end let the threads finish together.
        let run = |left: usize| {
            if threads > 1 {
                left.div_ceil(2 * threads)
            } else {
                left
            }
        };
        let pixels = &mut pixels[top * stride..(bottom - 1) * stride + width + SLACK];
        threads::share_runs(pixels, band_len, threads, &run, &draw_run);
    }
}

fn share_rows(
    pixels: &mut [u32],
    width: usize,
    area: Area,
    threads: usize,
    paint: &(dyn Fn(usize, &mut [u32]) + Sync),
) {
    const ROWS: usize = 4;
    let top = area.top as usize;
    let rows = &mut pixels[top * width..area.bottom as usize * width];
    threads::share(rows, ROWS * width, threads, &|_, index, rows| {
        for (y, row) in rows.chunks_mut(width).enumerate() {
            let row = &mut row[area.left as usize..area.right as usize];
            paint(top + index * ROWS + y, row);
        }
    });
}

impl Clone for Surface {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.width, self.height);
        let pixels = match &self.loan {
            Some((bitmap, _)) => bitmap.pixels(),
            None => &self.pixels.buffer[self.pixels.start..][..self.width * self.height],
        };
        copy.pixels().copy_from_slice(pixels);
        (copy.list, copy.waiting) = (self.list.clone(), self.waiting);
        copy
    }
}
