//! The one way in for every public draw call, where it is added to the digest, skipped, or
//! repeated at the window's resolution.

use std::sync::atomic::AtomicBool;

use super::Canvas;
use super::digest::{Argument, Digest};
#[cfg(not(target_arch = "wasm32"))]
use super::sketch::{self, GRAIN, Mark};
use super::unseen::Unseen;

/// Makes a call through the gate: `gate!("fill_rect", self.rect(pos, size, paint))`.
///
/// The name and the arguments go into the digest, so they are fixed for ever. The arguments must
/// be `Copy`, and the method may run more than once. Calls that it makes are part of this one.
macro_rules! gate {
    ($name:literal, $canvas:ident.$method:ident($($argument:expr),*)) => {
        if $canvas.gate.open {
            $canvas.gate.only_pixels = false;
            $canvas.$method($($argument),*)
        } else {
            // Copies, so that the open path need not keep the arguments in memory.
            $canvas.one_call(
                const { $crate::canvas::digest::Digest::name($name) },
                &[$(&{ $argument }),*],
                &move |canvas| canvas.$method($($argument),*),
            )
        }
    };
}
pub(super) use gate;

pub(super) struct Gate {
    /// A call has nothing to do but draw.
    pub open: bool,
    /// Changing a pixel has nothing to do but change it.
    pub open_to_pixels: bool,
    /// The left, top, right and bottom of where `set_pixel` last found that it may write straight
    /// to memory. Whatever could change that empties it.
    pub direct: [f32; 4],
    /// Since the last whole `clear`, the program has chosen every pixel itself.
    pub only_pixels: bool,
    pub blind: bool,
    pub unseen: Unseen,
    pub digest: Option<Digest>,
    #[cfg(not(target_arch = "wasm32"))]
    sketch: Option<Vec<Mark>>,
    /// `pixels_mut` gave out pixels that the digest is yet to look at.
    lent: bool,
    pub was_read: bool,
    /// Atomic, since `clone` reads the pixels through a shared reference.
    pub was_cloned: AtomicBool,
}

impl Gate {
    pub fn new() -> Self {
        Self {
            open: true,
            open_to_pixels: true,
            direct: [0.0; 4],
            only_pixels: true,
            blind: false,
            unseen: Unseen::default(),
            digest: None,
            #[cfg(not(target_arch = "wasm32"))]
            sketch: None,
            lent: false,
            was_read: false,
            was_cloned: AtomicBool::new(false),
        }
    }
}

impl Canvas {
    /// Starts a hash of the calls that follow.
    pub(crate) fn start_digest(&mut self) {
        (self.gate.digest, self.gate.lent) = (Some(Digest::default()), false);
        self.update_gate();
    }

    /// Ends the hash. It is the same on every platform, at every resolution and when blind.
    pub(crate) fn finish_digest(&mut self) -> u64 {
        self.digest_lent_pixels();
        let digest = self.gate.digest.take();
        self.update_gate();
        digest.unwrap_or_default().finish()
    }

    /// Whether the calls that go into the digest are also summed up for [`Self::take_sketch`].
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn sketch(&mut self, wanted: bool) {
        self.gate.sketch = wanted.then(|| Vec::with_capacity(16));
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn take_sketch(&mut self) -> Vec<Mark> {
        self.gate.sketch.take().unwrap_or_default()
    }

    /// While blind, calls draw nothing, for frames that nobody sees.
    pub(crate) fn set_blind(&mut self, blind: bool) {
        self.gate.blind = blind;
        self.update_gate();
    }

    /// Whether pixels were read since this was last asked. If they were while blind, the program
    /// saw a wrong picture.
    pub(crate) fn take_read(&mut self) -> bool {
        std::mem::take(&mut self.gate.was_read) | std::mem::take(self.gate.was_cloned.get_mut())
    }

    #[inline]
    pub(super) fn update_gate(&mut self) {
        let (gate, sharp) = (&mut self.gate, self.sharp.as_ref());
        let plain = !gate.blind && gate.digest.is_none() && self.corners.clips.is_empty();
        gate.open = plain && sharp.is_none();
        gate.open_to_pixels = plain && sharp.is_none_or(|sharp| sharp.is_behind());
        gate.direct = [0.0; 4];
    }

    /// Runs `draw` as a single call, whose `name` comes from [`Digest::name`].
    pub(crate) fn one_call(
        &mut self,
        name: u64,
        arguments: &[&dyn Argument],
        draw: &dyn Fn(&mut Canvas),
    ) {
        if self.admit(name, arguments) {
            if self.pixel_art {
                self.leave_twin_behind();
            }
            // Taken out, so that the calls which `draw` makes are neither hashed nor repeated.
            let (digest, mut sharp) = (self.gate.digest.take(), self.sharp.take());
            if let Some(sharp) = &mut sharp
                && !self.pixel_art
                && sharp.catch_up(self)
            {
                sharp.twin.keep_corners();
                draw(&mut sharp.twin);
            }
            self.keep_corners();
            draw(self);
            (self.gate.digest, self.sharp) = (digest, sharp);
            self.update_gate();
        }
        self.gate.only_pixels = false;
    }

    /// Adds a call to the digest, and says whether to draw it.
    #[inline]
    pub(super) fn admit(&mut self, name: u64, arguments: &[&dyn Argument]) -> bool {
        if self.gate.lent {
            self.digest_lent_pixels();
        }
        if let Some(digest) = &mut self.gate.digest {
            digest.word(name);
            arguments.iter().for_each(|value| value.add_to(digest));
            #[cfg(not(target_arch = "wasm32"))]
            if let Some(marks) = &mut self.gate.sketch {
                let side = self.surface.width.max(self.surface.height) as f64;
                sketch::add(marks, GRAIN * side / self.scope.zoom, name, arguments);
            }
        }
        !self.gate.blind
    }

    /// The program is about to look at the pixels.
    #[inline(always)]
    pub(super) fn before_read(&mut self) {
        self.gate.was_read = true;
        self.gate.unseen.note_read();
        if self.corners.spilled {
            self.restore_corners();
        }
    }

    /// The program may now change any pixel. What it leaves is hashed only if none of onframe's
    /// drawing can be in it, since better drawing must not fail a stored replay.
    #[cold]
    pub(super) fn before_write(&mut self) {
        self.before_read();
        self.leave_twin_behind();
        if !self.gate.lent && self.gate.digest.is_some() {
            self.admit(const { Digest::name("pixels_mut") }, &[]);
            self.gate.lent = self.gate.only_pixels;
        }
    }

    fn digest_lent_pixels(&mut self) {
        if std::mem::take(&mut self.gate.lent)
            && let Some(digest) = &mut self.gate.digest
        {
            // Four chains, since each multiply must wait for the one before it.
            let mut chains = [Digest::default(); 4];
            let (blocks, rest) = self.surface.pixels().as_chunks::<8>();
            for block in blocks {
                for (chain, [low, high]) in chains.iter_mut().zip(block.as_chunks().0) {
                    chain.word(*low as u64 | (*high as u64) << 32);
                }
            }
            digest.add((chains.map(Digest::finish), rest));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use crate::prelude::*;

    const INK: Color = Color::RED;

    fn art() -> Image {
        Image::from_rgba(4, 4, &[200; 64]).unwrap()
    }

    /// Every public call, with one argument that depends on `n`.
    const CALLS: &[fn(&mut Canvas, u8)] = &[
        |c, n| c.clear(Color::rgb(n, 0, 0)),
        |c, n| c.fade(INK, n as f32 / 9.0),
        |c, n| c.set_pixel((n, 1), INK),
        |c, n| c.shade(|pos| Color::rgb(pos.x as u8 / n, 0, 0)),
        |c, n| c.fill_rect((1, 1), (n, 9), INK),
        |c, n| c.fill_rect((1, 1), (9, 9), Gradient::radial((0, 0), n, INK, INK)),
        |c, n| c.stroke_rect((1, 1), (9, 9), n, INK),
        |c, n| c.fill_round_rect((1, 1), (9, 9), n, INK),
        |c, n| c.stroke_round_rect((1, 1), (9, 9), 2, n, INK),
        |c, n| c.fill_circle((9, 9), n, INK),
        |c, n| c.stroke_circle((9, 9), 9, n, INK),
        |c, n| c.fill_ellipse((9, 9), (n, 9), INK),
        |c, n| c.stroke_ellipse((9, 9), (5, 9), n, INK),
        |c, n| c.fill_arc((9, 9), 9, 0, n, INK),
        |c, n| c.stroke_arc((9, 9), 9, n, 1, 1, INK),
        |c, n| c.line((0, 0), (9, n), 1, INK),
        |c, n| c.polyline([(0, 0), (9, n), (9, 9)], 1, INK),
        |c, n| c.fill_polygon([(0, 0), (9, n), (9, 9)], INK),
        |c, n| c.fill_triangle((0, 0), (9, n), (9, 9), INK),
        |c, n| c.stroke_triangle((0, 0), (9, 0), (9, 9), n, INK),
        |c, n| c.fill_path(&Curve::new().move_to((0, 0)).quad_to((n, 9), (9, 0)), INK),
        |c, n| c.stroke_path(&Curve::new().move_to((0, 0)).line_to((9, 9)), n, INK),
        |c, n| c.draw(&art().grid(1, 1)[n as usize], (0, 0)),
        |c, n| c.draw(Sprite::new(&art()).rotate(n), (9, 9)),
        |c, n| c.text(n, (0, 0), INK),
        |c, n| c.text("a", (0, 0), TextStyle::new(INK).size(n * 10)),
        |c, n| c.with_camera(Camera::new((n, 0)), |c| c.set_pixel((0, 0), INK)),
        |c, n| c.with_transform(Affine2::from_angle(n as f32), |c| c.clear(INK)),
        |c, n| c.with_clip(Rect::new((0, 0), (n, 9)), |c| c.clear(INK)),
        |c, n| {
            c.with_blend([Blend::Add, Blend::Replace][n as usize % 2], |c| {
                c.clear(INK)
            })
        },
        |c, n| {
            Tilemap::from_ascii(&["#".repeat(n as usize)], &[('#', &art())])
                .unwrap()
                .draw(c)
        },
    ];

    fn digest(blind: bool, draw: impl Fn(&mut Canvas)) -> u64 {
        let mut canvas = Canvas::new(32, 32);
        canvas.set_blind(blind);
        canvas.start_digest();
        draw(&mut canvas);
        canvas.finish_digest()
    }

    #[test]
    fn the_digest_tells_every_call_and_argument_apart_blind_or_not() {
        let mut seen = HashSet::new();
        for (index, call) in CALLS.iter().enumerate() {
            for n in [1, 2] {
                let sighted = digest(false, |c| call(c, n));
                assert!(seen.insert(sighted), "call {index}");
                assert_eq!(sighted, digest(true, |c| call(c, n)), "call {index}");
            }
        }
    }

    #[test]
    fn the_digest_is_what_stored_replays_hold() {
        let all = digest(false, |c| CALLS.iter().for_each(|call| call(c, 2)));
        assert_eq!(all, 2_494_823_574_618_881_583);
    }

    #[test]
    fn a_digest_changes_no_pixel_and_a_blind_canvas_draws_none() {
        for (index, call) in CALLS.iter().enumerate() {
            let [mut plain, mut digested, mut blind] = [(); 3].map(|_| Canvas::new(32, 32));
            digested.start_digest();
            blind.set_blind(true);
            for canvas in [&mut plain, &mut digested, &mut blind] {
                call(canvas, 2);
            }
            assert!(
                plain.pixels().iter().any(|&pixel| pixel != 0),
                "call {index}"
            );
            assert_eq!(plain.pixels(), digested.pixels(), "call {index}");
            assert!(!blind.take_read(), "call {index}");
            assert!(
                blind.pixels().iter().all(|&pixel| pixel == 0),
                "call {index}"
            );
        }
    }

    #[test]
    fn every_read_of_a_canvas_is_reported() {
        let reads: [fn(&mut Canvas); 7] = [
            |c| _ = c.pixel((0, 0)),
            |c| _ = c.pixels(),
            |c| _ = c.pixels_mut(),
            |c| _ = c.to_image(),
            |c| _ = c.clone(),
            |c| _ = c.picture(),
            |c| Canvas::new(1, 1).draw(c, (0, 0)),
        ];
        let mut canvas = Canvas::new(4, 4);
        for blind in [false, true] {
            canvas.set_blind(blind);
            for read in reads {
                read(&mut canvas);
                assert!(canvas.take_read() && !canvas.take_read());
            }
        }
    }

    #[test]
    fn written_pixels_are_digested_but_never_what_onframe_drew() {
        let written = |value: u32, crisp: bool, circle_first: bool| {
            digest(false, |c| {
                c.set_pixel_art(crisp);
                if circle_first {
                    c.fill_circle((9, 9), 7, INK);
                }
                c.pixels_mut()[1000] = value;
                c.fill_circle((9, 9), 7, INK);
            })
        };
        assert_ne!(written(1, false, false), written(2, false, false));
        for circle_first in [false, true] {
            assert_eq!(
                written(1, false, circle_first),
                written(1, true, circle_first)
            );
        }
    }
}
