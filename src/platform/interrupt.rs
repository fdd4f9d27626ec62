//! Turns Ctrl-C and a polite kill into a request to close, so that destroy hooks run.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};

use libc::{SIG_DFL, SIG_IGN, SIGINT, SIGTERM, sighandler_t, signal};

static ASKED: AtomicBool = AtomicBool::new(false);

/// Listens while it lives, and then puts back what was there.
pub(super) struct Interrupt([(c_int, sighandler_t); 2]);

impl Interrupt {
    pub fn listen() -> Self {
        ASKED.store(false, Ordering::Relaxed);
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
        ASKED.load(Ordering::Relaxed)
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
    ASKED.store(true, Ordering::Relaxed);
    // A program stuck in a hook never looks at the flag, so the second signal kills it.
    set_handler(number, SIG_DFL);
}

fn set_handler(number: c_int, handler: sighandler_t) -> sighandler_t {
    // SAFETY: `handler` is a default, one that `signal` returned, or `on_signal`, which only stores
    // an atomic and calls `signal`; both are allowed in a handler.
    unsafe { signal(number, handler) }
}
