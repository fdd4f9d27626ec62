//! The minifb window, with what differs between systems left to a [`Backend`].

use std::mem;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::backend::{Backend, printable, zoom};
use super::system;
use crate::canvas::Canvas;
use crate::input::Event;
use crate::math::{IVec2, Vec2};
use crate::platform::step::Screen;
use crate::platform::viewport::Viewport;
use crate::runtime::{Settings, WindowRequests};

/// Windows and macOS keep the thread while the user drags the window's frame or holds a menu open.
/// There, a call to minifb that takes this long was such a wait, and not work.
const HELD_UP: Option<Duration> = if cfg!(any(windows, target_os = "macos")) {
    Some(Duration::from_millis(50))
} else {
    None
};

pub(super) struct Window {
    // Declared first so that it is dropped before the buffer that it may point into.
    backend: Box<dyn Backend>,
    settings: Settings,
    applied: WindowRequests,
    /// The size that the program was last told, in window pixels.
    reported: Option<IVec2>,
    viewport: Viewport,
    buffer: Vec<u32>,
    held_up: Duration,
}

impl Window {
    pub fn open(settings: &Settings) -> Result<Self> {
        let mut backend = system::open(settings).context(
            "no display to open a window on; set ONFRAME_HEADLESS=60 to run 60 frames without one",
        )?;
        let viewport = Viewport::new(settings.canvas_size(), backend.size(), settings);
        let applied = WindowRequests::new(settings.title.clone());
        Ok(Self {
            backend,
            settings: settings.clone(),
            applied,
            reported: None,
            viewport,
            buffer: Vec::new(),
            held_up: Duration::ZERO,
        })
    }

    pub fn poll(&mut self, events: &mut Vec<Event>) -> Result<()> {
        let first = events.len();
        timed(&mut self.held_up, || self.backend.poll(events))?;
        for event in &mut events[first..] {
            if let Event::Mouse(mouse) = event {
                mouse.pos = self.viewport.to_canvas(mouse.pos.floor().as_ivec2());
            }
        }
        let size = self.backend.size();
        // A minimised window has no size on some systems.
        if size.min_element() > 0 && self.reported.replace(size) != Some(size) {
            let zoom = zoom(&self.settings, self.backend.density());
            // Half a pixel undoes the rounding of a window whose zoom is a fraction.
            events.push(Event::Resize(((size.as_vec2() + 0.5) / zoom).floor()));
        }
        if !self.backend.minifb().is_open() {
            events.push(Event::Quit);
        }
        Ok(())
    }

    /// How long the user has held the window up since the last call.
    pub fn take_delay(&mut self) -> Duration {
        mem::take(&mut self.held_up)
    }
}

impl Screen for Window {
    // macOS counts the calls that hide the cursor.
    fn apply(&mut self, requests: &WindowRequests) {
        if requests.title != self.applied.title {
            self.backend.minifb().set_title(&printable(&requests.title));
            self.applied.title.clone_from(&requests.title);
        }
        if requests.cursor != mem::replace(&mut self.applied.cursor, requests.cursor) {
            self.backend.show_cursor(requests.cursor);
        }
        if requests.fullscreen != mem::replace(&mut self.applied.fullscreen, requests.fullscreen) {
            self.backend.set_fullscreen(requests.fullscreen);
        }
    }

    fn show(&mut self, screen: &mut Canvas, canvas: Vec2) -> Result<()> {
        let size = self.backend.size().max(IVec2::ONE);
        let (width, height) = (size.x as usize, size.y as usize);
        let viewport = Viewport::new(canvas, size, &self.settings);
        if mem::replace(&mut self.viewport, viewport) != viewport {
            // The bars are painted only here.
            self.buffer.clear();
        }
        // Windows repaints from these pixels between presents, by when a canvas may have moved.
        // `buffer` moves only here, just before minifb is told where to.
        let can_lend = !cfg!(windows) && viewport.size == size && screen.size() == size.as_vec2();
        let pixels = if can_lend {
            screen.pixels()
        } else {
            if self.buffer.len() != width * height {
                self.buffer.clear();
                self.buffer.resize(width * height, 0);
            }
            // minifb's own scaling is slower, and blind to `pixel_art`.
            viewport.draw(screen, &mut self.buffer, width);
            &self.buffer
        };
        let window = self.backend.minifb();
        timed(&mut self.held_up, || {
            window.update_with_buffer(pixels, width, height)
        })
        .context("cannot show a frame in the window")
    }
}

fn timed<T>(held_up: &mut Duration, call: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = call();
    let took = start.elapsed();
    if HELD_UP.is_some_and(|limit| took > limit) {
        *held_up += took;
    }
    result
}
