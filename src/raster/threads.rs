//! Sharing work between cores.
//!
//! Threads live only as long as one heavy job. That lets them borrow the pixels in safe Rust,
//! and leaves nothing running between frames.

use std::panic::resume_unwind;
use std::sync::{Mutex, OnceLock};
use std::thread;

/// The work, in nanoseconds, that repays starting one thread.
const WORTH_A_THREAD: u64 = 150_000;

/// How many threads to give a job expected to take `nanos` on one.
pub(super) fn count_for(nanos: u64) -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    // Threads start one after another, so each further one has less left to gain.
    let wanted = (2 * nanos / WORTH_A_THREAD).isqrt() as usize;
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
    let panic = Mutex::new(None);
    thread::scope(|scope| {
        for thread in 1..threads {
            let panic = &panic;
            // If the system has no thread to give, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                // The scope would replace a panic's message with its own.
                let result =
                    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| drain(thread)));
                if let (Err(payload), Ok(mut panic)) = (result, panic.lock()) {
                    *panic = Some(payload);
                }
            });
        }
        drain(0);
    });
    if let Ok(Some(payload)) = panic.into_inner() {
        resume_unwind(payload);
    }
}
