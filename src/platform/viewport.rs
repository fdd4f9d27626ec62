//! Where the canvas sits in its window, and the way back from a window pixel to a canvas pixel.

use std::ops::Range;

use crate::canvas::Canvas;
use crate::math::{IVec2, Rect, Vec2, vec2};
use crate::raster::Mirror;
use crate::runtime::Settings;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Viewport {
    canvas: IVec2,
    /// The picture's corner and size in window pixels. Bars fill the rest.
    pub pos: IVec2,
    pub size: IVec2,
}

impl Viewport {
    /// The largest place for `canvas` in the middle of `window`, with its shape kept.
    pub fn new(canvas: Vec2, window: IVec2, settings: &Settings) -> Self {
        let canvas = canvas.as_ivec2();
        // A canvas that follows the window leaves it less than one of its pixels, unless the
        // screen's density is a fraction.
        let factor = (window / canvas).min_element();
        let divides = (window - canvas * factor).max_element() < factor;
        Self::fit(
            canvas,
            window,
            settings.pixel_art || (settings.follow_window && divides),
        )
    }

    fn fit(canvas: IVec2, window: IVec2, whole_factor: bool) -> Self {
        let window = window.max(IVec2::ONE);
        let factor = (window / canvas).min_element();
        let size = if whole_factor && factor >= 1 {
            canvas * factor
        } else {
            let factor = (window.as_vec2() / canvas.as_vec2()).min_element();
            (canvas.as_vec2() * factor)
                .round()
                .as_ivec2()
                .clamp(IVec2::ONE, window)
        };
        Self {
            canvas,
            pos: (window - size) / 2,
            size,
        }
    }

    /// The canvas position under a window pixel. It lies in the canvas pixel that is shown there.
    pub fn to_canvas(self, pixel: IVec2) -> Vec2 {
        let axis = |axis: usize| {
            let offset = f64::from(pixel[axis] - self.pos[axis]);
            let (from, to) = (f64::from(self.canvas[axis]), f64::from(self.size[axis]));
            // The pixel's corner maps to whole numbers at 1:1, but its middle picks what it shows.
            let shown = ((offset + 0.5) * from / to).floor();
            ((offset * from / to).max(shown) as f32).min((shown as f32 + 1.0).next_down())
        };
        vec2(axis(0), axis(1))
    }

    /// Brings `window`, whose rows are `width` long, up to date with `picture`. Returns the rows
    /// that may have changed.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code))]
    pub fn draw(
        self,
        picture: &mut Canvas,
        mirror: &mut Mirror,
        window: &mut [u32],
        width: usize,
    ) -> Range<usize> {
        let [pos, size] = [self.pos, self.size].map(|pair| pair.to_array().map(|n| n as usize));
        picture.mirror_into(mirror, window, width, pos, size)
    }

    /// Window pixels for each of the canvas's.
    pub fn zoom(self) -> Vec2 {
        self.size.as_vec2() / self.canvas.as_vec2()
    }

    /// Where an `area` of the canvas is in the window. With none, the middle of the picture.
    pub fn to_window(self, area: Option<Rect>) -> Rect {
        let area = area.unwrap_or(Rect::new(self.canvas / 2, Vec2::ZERO));
        let pos = self.pos.as_vec2() + area.pos * self.zoom();
        Rect::new(pos, area.size * self.zoom())
    }
}

/// Window pixels for each canvas pixel, in a window that the user has not resized. It is whole
/// where a fraction would blur the picture for good.
pub(super) fn zoom(settings: &Settings, density: f32) -> f32 {
    let zoom = settings.scale as f32 * density;
    if settings.pixel_art || (settings.follow_window && !settings.sharp) {
        zoom.floor().max(1.0)
    } else {
        zoom
    }
}

/// The size to tell a program whose window has this many pixels, and the pixels that it will fill.
pub(super) fn measure(window: IVec2, density: f32, settings: &Settings) -> (Vec2, IVec2) {
    // Half a pixel undoes the rounding of a window whose zoom is a fraction.
    let units = ((window.as_vec2() + 0.5) / zoom(settings, density)).floor();
    let canvas = match settings.follow_window {
        true => units.max(Vec2::ONE),
        false => settings.canvas_size(),
    };
    (units, Viewport::new(canvas, window, settings).size)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Rng, ivec2};

    #[test]
    fn bars_share_the_space_that_the_canvas_cannot_use() {
        let smooth = Viewport::fit(ivec2(320, 180), ivec2(800, 600), false);
        assert_eq!((smooth.pos, smooth.size), (ivec2(0, 75), ivec2(800, 450)));
        let crisp = Viewport::fit(ivec2(320, 180), ivec2(800, 600), true);
        assert_eq!((crisp.pos, crisp.size), (ivec2(80, 120), ivec2(640, 360)));
        assert_eq!(crisp.to_canvas(ivec2(79, 140)), vec2(-0.5, 10.0));
    }

    #[test]
    fn every_window_pixel_maps_to_the_canvas_pixel_that_it_shows() {
        let mut rng = Rng::new(5);
        for _ in 0..200 {
            let mut side = |longest| ivec2(rng.int(1..longest), rng.int(1..longest));
            let (size, window) = (side(40), side(150));
            let viewport = Viewport::fit(size, window, rng.below(2) == 0);
            let mut canvas = Canvas::new(size.x, size.y);
            canvas.set_pixel_art(true);
            for (number, pixel) in (1..).zip(canvas.pixels_mut()) {
                *pixel = number;
            }
            let mut screen = vec![0; window.element_product() as usize];
            viewport.draw(
                &mut canvas,
                &mut Mirror::default(),
                &mut screen,
                window.x as usize,
            );
            for (index, shown) in (0..).zip(screen) {
                let pos = viewport.to_canvas(ivec2(index % window.x, index / window.x));
                let pos = pos.floor().as_ivec2();
                let inside = pos.min_element() >= 0 && pos.cmplt(size).all();
                assert_eq!(
                    shown as i32,
                    if inside {
                        1 + pos.y * size.x + pos.x
                    } else {
                        0
                    }
                );
            }
        }
    }
}
