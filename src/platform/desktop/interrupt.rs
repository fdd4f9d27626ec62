//! Turns Ctrl-C and a polite kill into a request to close, so that destroy hooks run.

use std::ffi::c_int;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use libc::{SIG_DFL, SIG_IGN, SIGINT, SIGTERM, sighandler_t, signal};

static START: LazyLock<Instant> = LazyLock::new(Instant::now);
/// Milliseconds from `START` to the first signal, plus one; zero until then.
static ASKED_AT: AtomicU64 = AtomicU64::new(0);

/// Listens while it lives, and then puts back what was there.
pub(super) struct Interrupt([(c_int, sighandler_t); 2]);

impl Interrupt {
    pub fn listen() -> Self {
        // The signal that closed an earlier app was meant for the whole program.
        if ASKED_AT.load(Ordering::Relaxed) != 0 {
            std::process::exit(0);
        }
        LazyLock::force(&START);
        Self([SIGINT, SIGTERM].map(|number| {
            let before = set_handler(number, on_signal as extern "C" fn(c_int) as sighandler_t);
            if before != SIG_DFL && before != SIG_IGN {
                // The program has a handler of its own, and so its own plan.
                set_handler(number, before);
            }
            (number, before)
        }))
    }

    pub fn asked(&self) -> bool {
        ASKED_AT.load(Ordering::Relaxed) != 0
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        for (number, before) in self.0 {
            set_handler(number, before);
        }
    }
}

extern "C" fn on_signal(number: c_int) {
    let now = 1 + START.elapsed().as_millis() as u64;
    let first = ASKED_AT.compare_exchange(0, now, Ordering::Relaxed, Ordering::Relaxed);
    // A program stuck in a hook never looks at the flag, so a second signal kills it. One that comes
    // at once is the same request: `timeout` signals both a program and its group.
    if first.is_err_and(|first| now > first + 50) {
        set_handler(number, SIG_DFL);
        // SAFETY: `raise` is allowed in a handler.
        unsafe { libc::raise(number) };
    }
}

fn set_handler(number: c_int, handler: sighandler_t) -> sighandler_t {
    // SAFETY: `handler` is a default, one that `signal` returned, or `on_signal`, which only reads
    // the clock, stores an atomic and calls `signal` and `raise`; all are allowed in a handler.
    unsafe { signal(number, handler) }
}
