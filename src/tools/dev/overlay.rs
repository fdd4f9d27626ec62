//! Draws the dev tools over a copy of the frame, so that they reach the window and nothing else.

use std::fmt::Display;

use super::keys::Controls;
use super::notices::Notices;
use super::timings::Timings;
use crate::canvas::Canvas;
use crate::math::{Affine2, IVec2, MAX_SIDE, Vec2};
use crate::tools::FrameInput;

#[derive(Default)]
pub(crate) struct Overlay {
    pub notices: Notices,
    pub timings: Timings,
    screen: Option<Canvas>,
}

impl Overlay {
    pub fn begin_frame(&mut self, input: &FrameInput) {
        self.notices.age(input.elapsed);
        self.timings.begin_frame(input.elapsed, input.present_took);
    }

    pub fn notify(&mut self, message: impl Display) {
        self.notices.add(message);
    }

    /// `picture`, or a copy of it at `resolution` with the tools on it. They are laid out for a
    /// window of `size`, and grow with it.
    pub fn over<'a>(
        &'a mut self,
        picture: &'a mut Canvas,
        (size, resolution): (Vec2, IVec2),
        controls: Option<&Controls>,
        making_gif: bool,
    ) -> &'a mut Canvas {
        let badges = controls.into_iter().flat_map(Controls::badges);
        let mut badges = badges
            .chain(making_gif.then_some("recording a GIF"))
            .peekable();
        let panel = controls.filter(|controls| controls.overlay);
        if panel.is_none() && badges.peek().is_none() && self.notices.is_empty() {
            return picture;
        }
        let pixels = if resolution == IVec2::ZERO {
            size
        } else {
            resolution.as_vec2()
        };
        let pixels = pixels.min(Vec2::splat(MAX_SIDE as f32));
        self.screen.take_if(|screen| screen.size() != pixels);
        let screen = self
            .screen
            .get_or_insert_with(|| Canvas::new(pixels.x, pixels.y));
        screen.fill_with(picture);

        // A canvas of a few units that fills a screen would have one letter fill it too.
        let zoom = (pixels / size).min_element();
        let zoom = zoom.min((pixels.max_element() / 640.0).max(1.0)).max(1.0);
        screen.with_transform(Affine2::from_scale(Vec2::splat(zoom)), |screen| {
            if let Some(controls) = panel {
                self.timings.draw(screen, pixels / zoom, controls);
            }
            let badges = badges.map(|badge| -> &str { badge });
            self.notices.draw(screen, pixels / zoom, badges);
        });
        screen
    }
}
