//! The minifb window, with what differs between systems left to a [`Backend`].

use std::mem;
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::backend::{Backend, Icon, Visibility, buffer_length, printable};
use super::shortcuts::Press;
use super::system;
use crate::canvas::Canvas;
use crate::input::{Event, pasted};
use crate::math::{IVec2, Rect, Vec2};
use crate::platform::step::Screen;
use crate::platform::viewport::{self, Viewport};
use crate::raster::Mirror;
use crate::runtime::{Settings, WindowRequests};
use crate::tools::FrameInput;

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
    /// Where text is being taken, in window pixels.
    text_area: Option<Rect>,
    /// What the program was last told. The size is in window pixels, with their density.
    told_size: Option<(IVec2, f32)>,
    told_fullscreen: bool,
    focused: bool,
    mouse: Vec2,
    /// Events in window pixels. Some may wait for the next frame.
    unread: Vec<Event>,
    /// The size of the window at the last frame, and the picture's place in it.
    size: IVec2,
    viewport: Viewport,
    mirror: Mirror,
    buffer: Vec<u32>,
    held_up: Duration,
}

impl Window {
    /// `name` is the program's, for the desktop to know it by.
    pub fn open(settings: &Settings, name: &str) -> Result<Self> {
        let mut backend = system::open(settings, name).context(
            "no display to open a window on; set ONFRAME_HEADLESS=60 to run 60 frames without one",
        )?;
        if let Some(image) = &settings.icon {
            backend.set_icon(&Icon::new(image));
        }
        Ok(Self {
            viewport: Viewport::new(settings.canvas_size(), backend.size(), settings),
            backend,
            settings: settings.clone(),
            applied: WindowRequests::new(settings.title.clone()),
            text_area: None,
            told_size: None,
            told_fullscreen: false,
            focused: true,
            mouse: Vec2::ZERO,
            unread: Vec::new(),
            size: IVec2::ZERO,
            mirror: Mirror::default(),
            buffer: Vec::new(),
            held_up: Duration::ZERO,
        })
    }

    pub fn poll(&mut self, input: &mut FrameInput) -> Result<()> {
        timed(&mut self.held_up, || self.backend.poll(&mut self.unread))?;
        self.pass_on_events(&mut input.events);
        self.follow_size(input);
        let fullscreen = self.backend.is_fullscreen();
        if mem::replace(&mut self.told_fullscreen, fullscreen) != fullscreen {
            (input.fullscreen, self.applied.fullscreen) = (Some(fullscreen), fullscreen);
        }
        if !self.backend.minifb().is_open() {
            input.events.push(Event::Quit);
        }
        Ok(())
    }

    /// Follows a new build's settings, and keeps its own place and size.
    pub fn change_settings(&mut self, settings: &Settings) {
        (self.settings, self.told_size) = (settings.clone(), None);
    }

    /// Promises that the next picture is the last one but for `rows`, to save comparing the rest.
    pub fn expect_change_only_in(&mut self, rows: Range<usize>) {
        self.mirror.changed_only = Some(rows);
    }

    /// How long the user has held the window up since the last call.
    pub fn take_delay(&mut self) -> Duration {
        mem::take(&mut self.held_up)
    }

    /// Moves unread events to `events`, and acts on the shortcuts for text.
    fn pass_on_events(&mut self, events: &mut Vec<Event>) {
        let mut read = 0;
        while let Some(&event) = self.unread.get(read) {
            let press = Press::new(event, self.unread.get(read + 1));
            let event = self.on_canvas(event);
            let Some((press, text)) = press.zip(self.applied.text.as_ref()) else {
                events.push(event);
                read += 1;
                continue;
            };
            let in_field = text.area.is_some();
            // The selection is known as of the last frame, and the events before may change it.
            if in_field && press.copies() && read > 0 {
                break;
            }
            if in_field && !event.presses(press.meant.into()) {
                events.extend(press.as_tap());
            } else {
                events.push(event);
            }
            if press.pastes() {
                events.extend(pasted(&self.backend.paste().unwrap_or_default()));
            } else if press.copies() && !text.selection.is_empty() {
                self.backend.copy(&text.selection);
            }
            read += 1;
        }
        self.unread.drain(..read);
    }

    /// `event` with its window pixels turned into the canvas's.
    fn on_canvas(&mut self, mut event: Event) -> Event {
        let place = |pos: Vec2| self.viewport.to_canvas(pos.floor().as_ivec2());
        match &mut event {
            Event::Mouse(mouse) if self.applied.locked => mouse.pos = self.mouse,
            Event::Mouse(mouse) => {
                mouse.pos = place(mouse.pos);
                self.mouse = mouse.pos;
            }
            Event::MouseDelta(by) => *by /= self.viewport.zoom(),
            Event::Touch(touch) => touch.pos = place(touch.pos),
            Event::Focus(focused) => self.focused = *focused,
            _ => {}
        }
        event
    }

    fn follow_size(&mut self, input: &mut FrameInput) {
        let (size, density) = (self.backend.size(), self.backend.density());
        // A minimised window has no size on some systems.
        if size.min_element() <= 0
            || self.told_size.replace((size, density)) == Some((size, density))
        {
            return;
        }
        let (units, resolution) = viewport::measure(size, density, &self.settings);
        input.events.push(Event::Resize(units));
        input.resolution = resolution;
    }
}

impl Screen for Window {
    fn apply(&mut self, requests: &WindowRequests) {
        let Self {
            backend,
            applied,
            viewport,
            ..
        } = self;
        if requests.title != applied.title {
            backend.minifb().set_title(&printable(&requests.title));
            applied.title.clone_from(&requests.title);
        }
        if requests.fullscreen != mem::replace(&mut applied.fullscreen, requests.fullscreen) {
            backend.set_fullscreen(requests.fullscreen);
        }
        let locked = requests.locked && self.focused;
        let cursor = requests.cursor && !locked;
        if cursor != mem::replace(&mut applied.cursor, cursor) {
            backend.show_cursor(cursor);
        }
        if locked != mem::replace(&mut applied.locked, locked) {
            backend.lock_mouse(locked);
        }
        applied.text.clone_from(&requests.text);
        let area = requests
            .text
            .as_ref()
            .map(|text| viewport.to_window(text.area));
        if area != mem::replace(&mut self.text_area, area) {
            backend.take_text(area);
        }
    }

    fn show(&mut self, picture: &mut Canvas, canvas: Vec2) -> Result<()> {
        let visibility = self.backend.visibility();
        if visibility == Visibility::Hidden {
            self.size = IVec2::ZERO;
            return Ok(());
        }
        let size = self.backend.size().max(IVec2::ONE);
        let viewport = Viewport::new(canvas, size, &self.settings);
        let is_new = (self.size, self.viewport) != (size, viewport);
        (self.size, self.viewport) = (size, viewport);

        let pixels = self.backend.shared_pixels(size).unwrap_or_else(|| {
            // Windows repaints from these between frames, so they move only just before a new one.
            self.buffer.resize(buffer_length(size), 0);
            &mut self.buffer
        });
        if is_new {
            // The bars are painted only here.
            pixels.fill(0);
            self.mirror.forget();
        }
        // minifb's own scaling is slower, and blind to `pixel_art`.
        let mut rows = viewport.draw(picture, &mut self.mirror, pixels, size.x as usize);
        if is_new || visibility == Visibility::Damaged {
            rows = 0..size.y as usize;
        }
        if rows.is_empty() {
            return Ok(());
        }
        timed(&mut self.held_up, || {
            self.backend.present(&self.buffer, size, rows)
        })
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
