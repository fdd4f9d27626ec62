//! The minifb window, with what differs between systems left to a [`Backend`].

use anyhow::{Context, Result};
use minifb::{Scale, ScaleMode, WindowOptions};

use super::viewport::Viewport;
use crate::canvas::Canvas;
use crate::input::Event;
use crate::math::{IVec2, Vec2, ivec2};
use crate::runtime::{Settings, WindowWishes};

/// What minifb cannot do, or does wrongly, on one system.
pub(super) trait Backend {
    fn minifb(&mut self) -> &mut minifb::Window;

    /// Appends key, text, mouse and focus events in the order that they happened.
    /// An error means that the window is gone, and that minifb must not be called again.
    fn poll(&mut self, viewport: Viewport, events: &mut Vec<Event>) -> Result<()>;

    fn set_fullscreen(&mut self, fullscreen: bool);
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
}

impl Window {
    pub fn open(settings: &Settings) -> Result<Self> {
        let mut backend = super::x11::open(settings).context(
            "no display to open a window on; set ONFRAME_HEADLESS=60 to run 60 frames without one",
        )?;
        let viewport = Viewport::new(settings.canvas_size(), size_of(backend.minifb()), settings);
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
        })
    }

    pub fn poll(&mut self, events: &mut Vec<Event>) -> Result<()> {
        self.backend.poll(self.viewport, events)?;
        let size = size_of(self.backend.minifb());
        // A minimised window has no size on some systems.
        if size.min_element() > 0 && self.reported.replace(size) != Some(size) {
            events.push(Event::Resize((size / self.settings.scale as i32).as_vec2()));
        }
        if !self.backend.minifb().is_open() {
            events.push(Event::Quit);
        }
        Ok(())
    }

    /// Applies only what has changed: some systems count the calls that hide the cursor.
    pub fn grant(&mut self, wishes: &WindowWishes) {
        if wishes.title != self.granted.title {
            self.backend.minifb().set_title(&printable(&wishes.title));
            self.granted.title.clone_from(&wishes.title);
        }
        if wishes.cursor != std::mem::replace(&mut self.granted.cursor, wishes.cursor) {
            self.backend.minifb().set_cursor_visibility(wishes.cursor);
        }
        if wishes.fullscreen != std::mem::replace(&mut self.granted.fullscreen, wishes.fullscreen) {
            self.backend.set_fullscreen(wishes.fullscreen);
        }
    }

    /// Shows `screen`, which is a canvas of size `canvas` or an enlargement of one.
    pub fn show(&mut self, screen: &mut Canvas, canvas: Vec2) -> Result<()> {
        let window = self.backend.minifb();
        let size = size_of(window).max(IVec2::ONE);
        let (width, height) = (size.x as usize, size.y as usize);
        let viewport = Viewport::new(canvas, size, &self.settings);
        if std::mem::replace(&mut self.viewport, viewport) != viewport {
            // The bars are painted only here.
            self.buffer.clear();
        }
        // minifb's own scaling is slower, and blind to `pixel_art`.
        let pixels = if viewport.size == size && screen.size() == size.as_vec2() {
            screen.pixels()
        } else {
            if self.buffer.len() != width * height {
                self.buffer.clear();
                self.buffer.resize(width * height, 0);
            }
            viewport.draw(screen, &mut self.buffer, width);
            &self.buffer
        };
        window
            .update_with_buffer(pixels, width, height)
            .context("cannot show a frame in the window")
    }
}

/// Opens a minifb window of `size` pixels that neither scales nor paces by itself.
pub(super) fn create(settings: &Settings, size: IVec2) -> Result<minifb::Window> {
    let options = WindowOptions {
        resize: settings.resizable,
        scale: Scale::X1,
        scale_mode: ScaleMode::UpperLeft,
        ..WindowOptions::default()
    };
    let mut window = minifb::Window::new(
        &printable(&settings.title),
        size.x as usize,
        size.y as usize,
        options,
    )
    // Its `Display` leaves out the cause.
    .map_err(|error| anyhow::anyhow!("{error:?}"))?;
    // Its limiter sleeps for relative times, and so runs 1 to 2% slow.
    window.set_target_fps(0);
    Ok(window)
}

fn size_of(window: &minifb::Window) -> IVec2 {
    let (width, height) = window.get_size();
    ivec2(width as i32, height as i32)
}

/// minifb fails on a NUL, and X11 on a title longer than one request.
fn printable(title: &str) -> String {
    title
        .chars()
        .take(1_000)
        .map(|ch| if ch.is_control() { ' ' } else { ch })
        .collect()
}
