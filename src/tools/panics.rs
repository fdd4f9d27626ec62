//! Keeps the message and the place of a panic, since what is caught of one does not say where it was.

use std::cell::RefCell;
use std::sync::{Mutex, Once, PoisonError};
use std::{mem, panic};

/// A message and a place in the source. Both are empty if there was no panic.
type Note = (String, String);

static PRINTED: Mutex<Note> = Mutex::new((String::new(), String::new()));

thread_local! {
    /// `Some` on a thread whose panics are not printed.
    static HUSHED: RefCell<Option<Note>> = const { RefCell::new(None) };
}

/// From now on each panic is noted, and then printed as it would have been.
pub(crate) fn note() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let message = info.payload_as_str().unwrap_or("no message").to_owned();
            let note = (
                message,
                info.location().map_or(String::new(), ToString::to_string),
            );
            let hushed =
                HUSHED.try_with(|own| own.borrow_mut().as_mut().map(|own| *own = note.clone()));
            if hushed != Ok(Some(())) || cfg!(panic = "abort") {
                *PRINTED.lock().unwrap_or_else(PoisonError::into_inner) = note;
                print(info);
            }
        }));
    });
}

/// From now on this thread's panics are noted apart from all others, and not printed.
pub(crate) fn hush() {
    note();
    HUSHED.set(Some(Note::default()));
}

/// The last panic of this thread if it is hushed, and else the last that any thread printed.
pub(crate) fn take_last() -> Note {
    let own = HUSHED.with_borrow_mut(|own| own.as_mut().map(mem::take));
    own.unwrap_or_else(|| mem::take(&mut PRINTED.lock().unwrap_or_else(PoisonError::into_inner)))
}
