//! Sharing work between cores.
//!
//! Threads live only as long as one heavy job. That lets them borrow the pixels in safe Rust,
//! and leaves nothing running between frames.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread;

use super::lanes::OPTIMISED;

/// What a thread costs to start and to finish, in nanoseconds of optimised code.
const THREAD_COST: u64 = if OPTIMISED { 100_000 } else { 4_000 };

/// How often to offer the core to others before sleeping until the last thread is done. Waking
/// again can take longer than that thread's last chunk.
const PATIENCE: usize = 200;

/// How many threads to give a job expected to take `nanos` on one.
pub(super) fn count_for(nanos: u64) -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    // Threads start one after another, so each further one has less left to gain.
    let wanted = (nanos / THREAD_COST).isqrt() as usize;
    if wanted < 2 || cfg!(target_family = "wasm") {
        return 1;
    }
    wanted.min(*CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from)))
}

/// Calls `work(thread, index, chunk)` for each chunk of `pixels`, on up to `threads` threads.
pub(super) fn share(
    pixels: &mut [u32],
    chunk: usize,
    threads: usize,
    work: &(dyn Fn(usize, usize, &mut [u32]) + Sync),
) {
    let threads = threads.min(pixels.len().div_ceil(chunk));
    let queue = Mutex::new(pixels.chunks_mut(chunk).enumerate());
    let next = || queue.lock().ok()?.next();
    let drain = &|thread| {
        while let Some((index, chunk)) = next() {
            work(thread, index, chunk);
        }
    };
    if threads <= 1 {
        return drain(0);
    }
    let (panic, finished) = (&Mutex::new(None), &AtomicUsize::new(1));
    thread::scope(|scope| {
        for thread in 1..threads {
            // If the system has no thread to give, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                // The scope would replace a panic's message with its own.
                let result = catch_unwind(AssertUnwindSafe(|| drain(thread)));
                if let (Err(payload), Ok(mut panic)) = (result, panic.lock()) {
                    *panic = Some(payload);
                }
                finished.fetch_add(1, Ordering::Relaxed);
            });
        }
        drain(0);
        for _ in 0..PATIENCE {
            let done = finished.load(Ordering::Relaxed) == threads;
            thread::yield_now();
            if done {
                break;
            }
        }
    });
    if let Some(payload) = panic.lock().ok().and_then(|mut panic| panic.take()) {
        resume_unwind(payload);
    }
}
