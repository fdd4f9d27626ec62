//! Sharing work between cores.
//!
//! The calling thread always takes part. The others start when a job first needs them, and sleep
//! between jobs, since starting them afresh would cost as much as a light frame.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::lanes::OPTIMISED;

/// What a thread costs to wake and to wait for, in nanoseconds of optimised code.
const THREAD_COST: u64 = if OPTIMISED { 20_000 } else { 4_000 };

/// How long to watch for the last thread to finish before sleeping until it has. Waking again can
/// take longer than that thread's last chunk.
const PATIENCE: Duration = Duration::from_micros(200);

/// How many light jobs to do alone after a thread has kept one waiting. The other cores are
/// probably busy, and the wait costs more than such a job can gain.
const BACK_OFF: usize = 64;
static ALONE: AtomicUsize = AtomicUsize::new(0);

/// A page has no threads.
const AVAILABLE: bool = !cfg!(target_family = "wasm");

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// Its own pool, so that a program's other work never holds up a frame. If the system has no
/// threads to give, the caller does everything.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let pool = ThreadPoolBuilder::new().num_threads((*CORES - 1).max(1));
    pool.thread_name(|_| "onframe drawing".into()).build().ok()
});

/// Is given a thread's number, the index of a chunk, and the pixels from there on.
type Work<'a> = dyn Fn(usize, usize, &mut [u32]) + Sync + 'a;

/// How many threads to give a job expected to take `nanos` on one.
pub(super) fn count_for(nanos: u64) -> usize {
    let backs_off = || {
        ALONE
            .fetch_update(Relaxed, Relaxed, |jobs| jobs.checked_sub(1))
            .is_ok()
    };
    // Threads wake one after another, so each further one has less left to gain.
    match (nanos / THREAD_COST).isqrt() as usize {
        2..5 if backs_off() => 1,
        wanted @ 2.. if AVAILABLE => wanted.min(*CORES),
        _ => 1,
    }
}

/// Calls `work` for each chunk of `pixels`, on up to `threads` threads.
pub(super) fn share(pixels: &mut [u32], chunk: usize, threads: usize, work: &Work) {
    share_runs(pixels, chunk, threads, &|_| 1, work);
}

/// Calls `work` for runs of chunks, each `run(chunks left)` long.
pub(super) fn share_runs(
    pixels: &mut [u32],
    chunk: usize,
    threads: usize,
    run: &(dyn Fn(usize) -> usize + Sync),
    work: &Work,
) {
    let threads = threads.min(pixels.len().div_ceil(chunk));
    let queue = Mutex::new((0, pixels));
    let next = || {
        let (index, left) = &mut *queue.lock().ok()?;
        let count = run(left.len().div_ceil(chunk));
        let pixels = left.split_off_mut(..left.len().min(count * chunk))?;
        *index += count;
        (!pixels.is_empty()).then_some((*index - count, pixels))
    };
    let working = AtomicUsize::new(threads);
    let drain = &|thread| {
        while let Some((index, pixels)) = next() {
            work(thread, index, pixels);
        }
        working.fetch_sub(1, Relaxed);
    };
    if AVAILABLE
        && threads > 1
        && let Some(pool) = &*POOL
    {
        pool.in_place_scope(|scope| {
            (1..threads).for_each(|thread| scope.spawn(move |_| drain(thread)));
            drain(0);
            let done = Instant::now();
            while working.load(Relaxed) > 0 {
                if done.elapsed() > PATIENCE {
                    return ALONE.store(BACK_OFF, Relaxed);
                }
                std::hint::spin_loop();
            }
        });
    } else {
        drain(0);
    }
}
