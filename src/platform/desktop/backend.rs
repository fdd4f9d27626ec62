//! What each system adds to a minifb window, and the parts of opening one that they share.

use std::ops::Range;

use anyhow::{Context, Result};
use minifb::{Scale, ScaleMode, UseGPU, WindowOptions};

use crate::canvas::{Canvas, Image, Sprite};
use crate::input::Event;
use crate::math::{IVec2, Rect, Vec2, ivec2};
use crate::platform::viewport::Viewport;
use crate::platform::viewport::zoom;
use crate::raster::{Color, SLACK};
use crate::runtime::Settings;

/// What minifb cannot do, or does wrongly, on one system. Places and sizes are in the screen's own
/// pixels, and each setter is called only with a change.
pub(super) trait Backend {
    fn minifb(&mut self) -> &mut minifb::Window;

    /// Appends key, text, mouse, touch and focus events in the order that they happened. An error
    /// means that the window is gone, and that minifb must not be called again.
    ///
    /// Ctrl with a letter types its control character, for the [shortcuts](super::shortcuts).
    fn poll(&mut self, events: &mut Vec<Event>) -> Result<()>;

    fn size(&mut self) -> IVec2 {
        let (width, height) = self.minifb().get_size();
        ivec2(width as i32, height as i32)
    }

    /// How many of the screen's pixels the user wants for each one of an ordinary screen.
    fn density(&self) -> f32;

    /// What has become of the last frame.
    fn visibility(&mut self) -> Visibility;

    /// Memory to draw in that `present` shows in place of its `pixels`, if the system has such. It
    /// is [`buffer_length`] long, and is kept until the size changes.
    fn shared_pixels(&mut self, _size: IVec2) -> Option<&mut [u32]> {
        None
    }

    /// Shows a frame that differs from the last one only in `rows`.
    fn present(&mut self, pixels: &[u32], size: IVec2, _rows: Range<usize>) -> Result<()> {
        present(self.minifb(), pixels, size)
    }

    fn set_icon(&mut self, icon: &Icon);

    fn set_fullscreen(&mut self, fullscreen: bool);

    /// The system's word, which follows the user's own switch too.
    fn is_fullscreen(&self) -> bool {
        false
    }

    fn show_cursor(&mut self, shown: bool);

    /// A locked mouse reports its moves as [`Event::MouseDelta`].
    fn lock_mouse(&mut self, locked: bool);

    /// Turns the input method on, with its candidates beside `area`, or off.
    fn take_text(&mut self, area: Option<Rect>);

    fn copy(&mut self, text: &str);

    fn paste(&mut self) -> Option<String>;
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Visibility {
    /// The window is minimised.
    Hidden,
    /// The system has lost some of it, and wants it again.
    #[allow(dead_code, reason = "Windows and macOS lose nothing")]
    Damaged,
    Intact,
}

/// A square of `0xAARRGGBB` pixels that are not premultiplied.
pub(super) struct Icon {
    pub side: usize,
    pub pixels: Vec<u32>,
}

impl Icon {
    /// Systems blur a small icon as they enlarge it, so that is done here, by a whole factor.
    pub fn new(image: &Image) -> Self {
        const SIDE: f32 = 256.0;
        let zoom = SIDE / image.size().max_element().max(1.0);
        let mut canvas = Canvas::new(SIDE, SIDE);
        canvas.set_pixel_art(zoom >= 1.0);
        canvas.clear(Color::TRANSPARENT);
        let size = image.size() * if zoom >= 1.0 { zoom.floor() } else { zoom };
        canvas.draw(Sprite::new(image).size(size), ((SIDE - size) / 2.0).floor());
        let side = SIDE as usize;
        let color = |index| canvas.pixel(Vec2::new((index % side) as f32, (index / side) as f32));
        let pixels = (0..side * side)
            .filter_map(color)
            .map(Color::bits)
            .collect();
        Self { side, pixels }
    }
}

/// The pixels of a window of this size, and the spare ones that drawing needs after them.
pub(super) fn buffer_length(size: IVec2) -> usize {
    size.x as usize * size.y as usize + SLACK
}

pub(super) fn present(minifb: &mut minifb::Window, pixels: &[u32], size: IVec2) -> Result<()> {
    minifb
        .update_with_buffer(pixels, size.x as usize, size.y as usize)
        .context("cannot show a frame in the window")
}

/// The size to open at, which is no larger than `room`.
pub(super) fn first_size(settings: &Settings, density: f32, room: IVec2) -> IVec2 {
    let canvas = settings.canvas_size();
    let size = (canvas * zoom(settings, density)).round().as_ivec2();
    let size = size.min(room).max(IVec2::ONE);
    if settings.follow_window {
        size
    } else {
        Viewport::new(canvas, size, settings).size
    }
}

/// Opens a minifb window of `size` pixels that neither scales nor paces by itself.
pub(super) fn create(title: &str, size: IVec2, resize: bool) -> Result<minifb::Window> {
    let options = WindowOptions {
        resize,
        scale: Scale::X1,
        // macOS measures the window in points, and a frame has a pixel for each of the screen's.
        scale_mode: if cfg!(target_os = "macos") {
            ScaleMode::Stretch
        } else {
            ScaleMode::UpperLeft
        },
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_icon_is_enlarged_without_blur_and_keeps_its_shape() {
        let glass = Color::rgba(255, 0, 0, 128);
        let icon =
            Icon::new(&Image::from_ascii("rg", &[('r', glass), ('g', Color::LIME)]).unwrap());
        let at = |x: usize, y: usize| icon.pixels[y * icon.side + x];
        assert_eq!(
            [at(127, 63), at(127, 64), at(128, 191)],
            [0, 0x80ff_0000, Color::LIME.bits()]
        );
    }
}
