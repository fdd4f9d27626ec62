//! The clipboard. X11 stores none: whoever copied hands the text to whoever pastes.

use std::rc::Rc;
use std::time::{Duration, Instant};
use std::{mem, thread};

use x11_dl::xlib::{self, Atom, Window, XEvent, XSelectionEvent, XSelectionRequestEvent};

use super::connection::Connection;

/// How long the game waits for a program that is slow to hand its text over.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Clipboard {
    connection: Rc<Connection>,
    /// It is never shown. Answers go to whoever made a window, which for the real one is minifb.
    window: Window,
    selection: Atom,
    utf8: Atom,
    copied: String,
}

impl Clipboard {
    pub fn new(connection: Rc<Connection>) -> Self {
        let (create, root) = (connection.xlib.XCreateSimpleWindow, connection.root());
        Self {
            // SAFETY: the display is open.
            window: unsafe { create(connection.display, root, 0, 0, 1, 1, 0, 0, 0) },
            selection: connection.atom(c"CLIPBOARD"),
            utf8: connection.atom(c"UTF8_STRING"),
            copied: String::new(),
            connection,
        }
    }

    pub fn copy(&mut self, text: &str) {
        let Connection { xlib: x, display } = &*self.connection;
        text.clone_into(&mut self.copied);
        // SAFETY: the display is open.
        unsafe { (x.XSetSelectionOwner)(*display, self.selection, self.window, xlib::CurrentTime) };
    }

    /// Hands what was copied to another program.
    pub fn answer(&self, request: XSelectionRequestEvent) {
        let Self {
            connection, utf8, ..
        } = self;
        let XSelectionRequestEvent {
            requestor,
            target,
            mut property,
            ..
        } = request;
        if target == *utf8 {
            connection.set_property(requestor, property, target, self.copied.as_bytes());
        } else if target == connection.atom(c"TARGETS") {
            connection.set_property(requestor, property, xlib::XA_ATOM, &[target, *utf8]);
        } else {
            property = 0;
        }
        let answer = XSelectionEvent {
            type_: xlib::SelectionNotify,
            serial: 0,
            send_event: xlib::True,
            display: request.display,
            requestor,
            selection: request.selection,
            target,
            property,
            time: request.time,
        };
        connection.send(requestor, 0, answer);
    }

    /// It waits for the text, so that keys typed after the paste stay after it.
    pub fn paste(&self) -> Option<String> {
        let Self {
            ref connection,
            window,
            selection,
            utf8,
            ..
        } = *self;
        let Connection { xlib: x, display } = &**connection;
        let deadline = Instant::now() + PATIENCE;
        // SAFETY: the display is open, and zero is a valid `XEvent` for Xlib to fill.
        let answer = unsafe {
            if (x.XGetSelectionOwner)(*display, selection) == window {
                return Some(self.copied.clone());
            }
            (x.XConvertSelection)(
                *display,
                selection,
                utf8,
                selection,
                window,
                xlib::CurrentTime,
            );
            wait(deadline, || {
                let mut event: XEvent = mem::zeroed();
                let found = (x.XCheckTypedEvent)(*display, xlib::SelectionNotify, &mut event);
                (found != xlib::False).then_some(event.selection)
            })?
        };
        let take = || connection.property(window, answer.property, true);
        let (kind, mut text) = take()?;
        // Long text comes in parts, each once the one before is deleted, and ends in an empty one.
        if kind == connection.atom(c"INCR") {
            text.clear();
            while let (_, part) = wait(deadline, take)?
                && !part.is_empty()
            {
                text.extend(part);
            }
        }
        Some(String::from_utf8_lossy(&text).into_owned())
    }
}

fn wait<T>(deadline: Instant, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    while Instant::now() < deadline {
        if let Some(found) = attempt() {
            return Some(found);
        }
        thread::sleep(Duration::from_millis(1));
    }
    None
}
