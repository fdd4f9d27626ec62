//! Frames for a dense screen.
//!
//! minifb's frames have one pixel for each of the compositor's units. So ours go on a surface that
//! covers its own, and that the compositor is told to fit to the window.

use anyhow::Result;
use smithay_client_toolkit::reexports::protocols::wp::viewporter::client::wp_viewport::WpViewport;
use smithay_client_toolkit::shm::slot::SlotPool;
use wayland_client::protocol::wl_shm::Format;
use wayland_client::protocol::wl_surface::WlSurface;

use crate::math::IVec2;

pub(super) struct DenseSurface {
    pub surface: WlSurface,
    pub viewport: WpViewport,
    pub pool: SlotPool,
}

impl DenseSurface {
    pub fn show(&mut self, pixels: &[u32], size: IVec2, units: IVec2) -> Result<()> {
        let (buffer, bytes) =
            (self.pool).create_buffer(size.x, size.y, size.x * 4, Format::Xrgb8888)?;
        for (bytes, pixel) in bytes.as_chunks_mut().0.iter_mut().zip(pixels) {
            *bytes = pixel.to_le_bytes();
        }
        buffer.attach_to(&self.surface)?;
        self.viewport.set_destination(units.x, units.y);
        self.surface.damage(0, 0, i32::MAX, i32::MAX);
        self.surface.commit();
        Ok(())
    }

    pub fn hide(&self) {
        self.surface.attach(None, 0, 0);
        self.surface.commit();
    }
}
