//! What each system adds to a minifb window, and the parts of opening one that they share.

use anyhow::Result;
use minifb::{Scale, ScaleMode, UseGPU, WindowOptions};

use crate::input::Event;
use crate::math::{IVec2, ivec2};
use crate::runtime::Settings;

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

/// Window pixels for each canvas pixel, in a window that the user has not resized.
pub(super) fn zoom(settings: &Settings, density: f32) -> f32 {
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

/// minifb fails on a NUL, and X11 and Wayland on a title longer than one request.
pub(super) fn printable(title: &str) -> String {
    title
        .chars()
        .take(1_000)
        .map(|ch| if ch.is_control() { ' ' } else { ch })
        .collect()
}
