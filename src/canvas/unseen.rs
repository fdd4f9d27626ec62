//! Lets a program's own layers skip drawing too, in frames that nobody sees.
//!
//! A layer that is cleared frame after frame goes blind at its `clear`, and sees again at the first
//! one in a frame that is seen. What it has missed then matters only if the program looked at it.

use std::cell::{Cell, LazyCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Canvas;

thread_local! {
    /// The number of the frame that is running, if nobody will see it.
    static FRAME: Cell<Option<u64>> = const { Cell::new(None) };
    /// Whether a blind layer has been looked at. Each blind layer holds it.
    static MISLED: LazyCell<Arc<AtomicBool>> = const { LazyCell::new(Arc::default) };
}

/// A layer's part in this.
#[derive(Default)]
pub(super) struct Unseen {
    cleared_in: Option<u64>,
    misled: Option<Arc<AtomicBool>>,
}

impl Unseen {
    pub fn is_blind(&self) -> bool {
        self.misled.is_some()
    }

    #[inline(always)]
    pub fn note_read(&self) {
        if let Some(misled) = &self.misled {
            misled.store(true, Ordering::Relaxed);
        }
    }
}

/// A blind layer has been drawn on a canvas that is not blind.
#[cold]
pub(super) fn note_drawn() {
    MISLED.with(|misled| misled.store(true, Ordering::Relaxed));
}

pub(crate) fn set_frame(unseen: Option<u64>) {
    FRAME.set(unseen);
}

/// Whether the program has seen a wrong picture since this was last asked, or if `at_the_end`, may
/// yet see one.
pub(crate) fn has_misled(at_the_end: bool) -> bool {
    MISLED.with(|it| it.swap(false, Ordering::Relaxed) || (at_the_end && Arc::strong_count(it) > 1))
}

impl Canvas {
    /// Every pixel is about to be replaced.
    pub(super) fn begin_afresh(&mut self) {
        let (frame, unseen) = (FRAME.get(), &mut self.gate.unseen);
        // The engine blinds its own canvas.
        if !unseen.is_blind() && (frame.is_none() || self.gate.blind) {
            return;
        }
        let last = std::mem::replace(&mut unseen.cleared_in, frame);
        let blind = frame
            .zip(last)
            .is_some_and(|(frame, last)| frame <= last + 1);
        unseen.misled = blind.then(|| MISLED.with(|misled| Arc::clone(misled)));
        self.set_blind(blind);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Color;

    /// A layer that has been drawn in two frames that were not seen, the second of which goes on.
    fn blind_layer() -> Canvas {
        let mut layer = Canvas::new(8, 8);
        for frame in 1..=2 {
            set_frame(Some(frame));
            layer.clear(Color::rgb(frame, 0, 0));
        }
        layer
    }

    #[test]
    fn a_layer_skips_unseen_frames_and_is_whole_in_the_next_that_is_seen() {
        let (mut layer, mut screen) = (blind_layer(), Canvas::new(8, 8));
        screen.set_blind(true);
        screen.draw(&mut layer, (0, 0));
        assert_eq!(layer.surface.pixels()[0], 0xff01_0000);
        assert!(!has_misled(false) && has_misled(true));

        set_frame(None);
        layer.clear(Color::BLUE);
        assert_eq!(layer.pixel((0, 0)), Some(Color::BLUE));
        assert!(!has_misled(true));
    }

    #[test]
    fn every_look_at_a_blind_layer_is_reported() {
        let looks: [fn(&mut Canvas); 6] = [
            |layer| _ = layer.pixel((0, 0)),
            |layer| _ = layer.pixels_mut(),
            |layer| _ = layer.to_image(),
            |layer| _ = layer.picture(),
            |layer| _ = layer.clone(),
            |layer| Canvas::new(8, 8).draw(layer, (0, 0)),
        ];
        for (index, look) in looks.into_iter().enumerate() {
            look(&mut blind_layer());
            assert!(has_misled(false), "look {index}");
        }
    }
}
