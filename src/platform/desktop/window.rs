//! The minifb window, with what differs between systems left to a [`Backend`].

use std::mem;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use minifb::{Scale, ScaleMode, UseGPU, WindowOptions};

#[cfg(target_os = "macos")]
use super::macos as system;
#[cfg(all(unix, not(target_vendor = "apple"), feature = "wayland"))]
use super::wayland as system;
#[cfg(windows)]
use super::windows as system;
#[cfg(all(unix, not(target_vendor = "apple"), not(feature = "wayland")))]
use super::x11 as system;
use crate::canvas::Canvas;
use crate::input::{Event, Key, KeyAction, Keyboard, Modifiers};
use crate::math::{IVec2, Vec2, ivec2};
use crate::platform::viewport::Viewport;
use crate::runtime::{Settings, WindowWishes};

/// Windows and macOS keep the thread while the user drags the window's frame or holds a menu open.
/// There, a call to minifb that takes this long was such a wait, and not work.
const HELD_UP: Option<Duration> = if cfg!(any(windows, target_os = "macos")) {
    Some(Duration::from_millis(50))
} else {
    None
};

/// What minifb cannot do, or does wrongly, on one system.
pub(super) trait Backend {
    fn minifb(&mut self) -> &mut minifb::Window;

    /// Appends key, text, mouse and focus events in the order that they happened, with positions
    /// in window pixels. An error means that the window is gone, and that minifb must not be
    /// called again.
    fn poll(&mut self, events: &mut Vec<Event>) -> Result<()>;

    fn set_fullscreen(&mut self, fullscreen: bool);

    fn show_cursor(&mut self, shown: bool) {
        self.minifb().set_cursor_visibility(shown);
    }

    fn size(&mut self) -> IVec2 {
        let (width, height) = self.minifb().get_size();
        ivec2(width as i32, height as i32)
    }

    /// How much larger the user wants things, where the system leaves that to the program.
    fn density(&self) -> f32 {
        1.0
    }
}

pub(super) struct Window {
    // Declared first so that it is dropped before the buffer that it may point into.
    backend: Box<dyn Backend>,
    settings: Settings,
    granted: WindowWishes,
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
        let granted = WindowWishes {
            title: settings.title.clone(),
            fullscreen: false,
            cursor: true,
        };
        Ok(Self {
            backend,
            settings: settings.clone(),
            granted,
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

    /// Applies only what has changed: macOS counts the calls that hide the cursor.
    pub fn grant(&mut self, wishes: &WindowWishes) {
        if wishes.title != self.granted.title {
            self.backend.minifb().set_title(&printable(&wishes.title));
            self.granted.title.clone_from(&wishes.title);
        }
        if wishes.cursor != mem::replace(&mut self.granted.cursor, wishes.cursor) {
            self.backend.show_cursor(wishes.cursor);
        }
        if wishes.fullscreen != mem::replace(&mut self.granted.fullscreen, wishes.fullscreen) {
            self.backend.set_fullscreen(wishes.fullscreen);
        }
    }

    /// Shows `screen`, which is a canvas of size `canvas` or an enlargement of one.
    pub fn show(&mut self, screen: &mut Canvas, canvas: Vec2) -> Result<()> {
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

/// Window pixels for each canvas pixel, in a window that the user has not resized.
fn zoom(settings: &Settings, density: f32) -> f32 {
    let zoom = settings.scale as f32 * density;
    if settings.pixel_art || settings.follow_window {
        zoom.floor().max(1.0)
    } else {
        zoom
    }
}

/// The size to open at. A window that can be resized does not start out larger than `room`.
pub(super) fn first_size(settings: &Settings, density: f32, room: IVec2) -> IVec2 {
    let size = settings.canvas_size() * zoom(settings, density);
    let room = if settings.resizable { room } else { IVec2::MAX };
    size.round().as_ivec2().min(room).max(IVec2::ONE)
}

/// Opens a minifb window of `size` pixels that neither scales nor paces by itself.
pub(super) fn create(title: &str, size: IVec2, resize: bool) -> Result<minifb::Window> {
    let options = WindowOptions {
        resize,
        scale: Scale::X1,
        scale_mode: ScaleMode::UpperLeft,
        // With nothing left to scale, OpenGL would only add a driver to load.
        use_gpu: UseGPU::Disabled,
        ..WindowOptions::default()
    };
    let mut window =
        minifb::Window::new(&printable(title), size.x as usize, size.y as usize, options)
            // Its `Display` leaves out the cause.
            .map_err(|error| anyhow::anyhow!("{error:?}"))?;
    // Its limiter sleeps for relative times, and so runs 1 to 2% slow.
    window.set_target_fps(0);
    Ok(window)
}

/// A repeat is one more press: the engine tells them apart.
pub(super) fn key_event(key: Key, down: bool, modifiers: Modifiers) -> Event {
    let action = if down {
        KeyAction::Pressed
    } else {
        KeyAction::Released
    };
    Event::Keyboard(Keyboard {
        key,
        action,
        modifiers,
    })
}

/// minifb fails on a NUL, and X11 and Wayland on a title longer than one request.
fn printable(title: &str) -> String {
    title
        .chars()
        .take(1_000)
        .map(|ch| if ch.is_control() { ' ' } else { ch })
        .collect()
}
