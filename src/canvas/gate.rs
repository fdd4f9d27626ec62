//! The one way in for every public draw call, where it is added to the digest or skipped.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Canvas;
use super::digest::{Argument, Digest};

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
    /// Since the last whole `clear`, the program has chosen every pixel itself.
    pub only_pixels: bool,
    pub blind: bool,
    digest: Option<Digest>,
    /// `pixels_mut` gave out pixels that the digest is yet to look at.
    lent: bool,
    /// Atomic, since `clone` reads the pixels through a shared reference.
    read_blind: AtomicBool,
}

impl Gate {
    pub fn new() -> Self {
        Self {
            open: true,
            only_pixels: true,
            blind: false,
            digest: None,
            lent: false,
            read_blind: AtomicBool::new(false),
        }
    }

    /// The program is about to look at the pixels.
    #[inline(always)]
    pub fn read(&self) {
        if self.blind {
            self.read_blind.store(true, Ordering::Relaxed);
        }
    }

    /// The digest, if it is running and would see this call.
    pub fn digest(&mut self) -> Option<&mut Digest> {
        self.digest.as_mut().filter(|_| !self.open)
    }
}

impl Canvas {
    /// Starts a hash of the calls that follow. Call it outside every scope.
    pub(crate) fn start_digest(&mut self) {
        (self.gate.digest, self.gate.lent) = (Some(Digest::default()), false);
        self.set_gate();
    }

    /// Ends the hash. It is the same on every platform, at every resolution and when blind.
    pub(crate) fn finish_digest(&mut self) -> u64 {
        self.digest_lent_pixels();
        let digest = self.gate.digest.take();
        self.set_gate();
        digest.unwrap_or_default().finish()
    }

    /// While blind, calls draw nothing, for frames that nobody sees. Call it outside every scope.
    pub(crate) fn set_blind(&mut self, blind: bool) {
        self.gate.blind = blind;
        self.set_gate();
    }

    /// Whether pixels were read while blind, since this was last asked. If so the program saw a
    /// wrong picture, and must start again with drawing on.
    pub(crate) fn take_blind_read(&mut self) -> bool {
        std::mem::take(self.gate.read_blind.get_mut())
    }

    fn set_gate(&mut self) {
        self.gate.open = !self.gate.blind && self.gate.digest.is_none();
        self.reset_scopes();
    }

    /// Runs `draw` as a single call, whose `name` comes from [`Digest::name`].
    pub(crate) fn one_call(
        &mut self,
        name: u64,
        arguments: &[&dyn Argument],
        draw: &dyn Fn(&mut Canvas),
    ) {
        if self.admit(name, arguments) {
            let open = std::mem::replace(&mut self.gate.open, true);
            draw(self);
            self.gate.open = open;
        }
        self.gate.only_pixels = false;
    }

    /// Adds a call to the digest, and says whether to draw it.
    pub(super) fn admit(&mut self, name: u64, arguments: &[&dyn Argument]) -> bool {
        self.digest_lent_pixels();
        if let Some(digest) = self.gate.digest() {
            digest.word(name);
            arguments.iter().for_each(|value| value.add_to(digest));
        }
        !self.gate.blind
    }

    /// The program may now change any pixel. What it leaves is hashed only if none of onframe's
    /// drawing can be in it, since better drawing must not fail a stored replay.
    #[cold]
    pub(super) fn lend_pixels(&mut self) {
        self.gate.read();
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
