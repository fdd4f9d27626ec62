//! A hash of what a program asked to draw, which replays store as their checks.
//!
//! Stored replays hold these numbers, so nothing that is added today may change. A new option
//! goes through [`Digest::option`], which adds nothing for the value that keeps the old look.

use crate::math::{Affine2, Rect, Vec2};
use crate::raster::{Blend, Color};

/// Numbers count to the nearest 1/64, since `sin` and its kin differ in their last bit between
/// platforms. Rounding steps up away from the values that people choose.
const STEPS: f64 = 64.0;
const LEAN: f64 = 0.37;

#[derive(Clone, Copy, Default)]
pub(crate) struct Digest {
    hash: u64,
    /// For a sketch. Then `hash` holds only the kind of call, and the rest goes here.
    pub(super) rough: Option<Rough>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Rough {
    steps: f64,
    pub places: u64,
    /// A hash of the text without its whole numbers, and one of each of those. Any may be 0.
    pub text: [u64; 5],
    /// The numbers' orders of magnitude.
    pub bulk: u64,
}

impl Rough {
    fn add_text(&mut self, text: &str) {
        self.text[0] = mix(self.text[0], 0);
        for run in text
            .as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        {
            let unused = self.text.iter().position(|&hash| hash == 0);
            let part = if run[0].is_ascii_digit() {
                unused.unwrap_or(4)
            } else {
                0
            };
            self.text[part] =
                (run.iter()).fold(self.text[part], |hash, &byte| mix(hash, byte.into()));
        }
    }
}

const fn mix(hash: u64, word: u64) -> u64 {
    let mixed = (hash ^ word)
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 29
}

impl Digest {
    /// The word that stands for a call, an option or a text.
    pub const fn name(name: &str) -> u64 {
        let (mut hash, mut index) = (name.len() as u64, 0);
        while index < name.len() {
            hash = mix(hash, name.as_bytes()[index] as u64);
            index += 1;
        }
        hash
    }

    /// One that rounds numbers down to a multiple of `grain`.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn rough(grain: f64) -> Self {
        let rough = Some(Rough {
            steps: 1.0 / grain,
            ..Rough::default()
        });
        Self { hash: 0, rough }
    }

    #[inline(always)]
    pub const fn word(&mut self, word: u64) {
        self.hash = mix(self.hash, word);
    }

    #[inline]
    pub fn add(&mut self, value: impl Argument) {
        value.add_to(self);
    }

    /// Adds an option, unless it has its default value.
    #[inline]
    pub fn option<T: Argument + PartialEq>(&mut self, name: &str, value: T, default: T) {
        if value != default {
            self.word(Self::name(name));
            self.add(value);
        }
    }

    pub fn finish(self) -> u64 {
        self.hash
    }
}

/// Something that a draw call takes.
pub(crate) trait Argument {
    /// Adds what the program chose, in its own units, and nothing that onframe worked out.
    fn add_to(&self, digest: &mut Digest);
}

macro_rules! arguments {
    ($($kind:ty: |$value:ident, $digest:ident| $add:expr;)*) => {$(
        impl Argument for $kind {
            #[inline]
            fn add_to(&self, $digest: &mut Digest) {
                let $value = self;
                $add
            }
        }
    )*};
}

arguments! {
    u64: |word, digest| match &mut digest.rough {
        None => digest.word(*word),
        Some(rough) => rough.places = mix(rough.places, *word),
    };
    u32: |word, digest| digest.word(*word as u64);
    bool: |flag, digest| digest.word(*flag as u64);
    f64: |number, digest| match &mut digest.rough {
        None => digest.word((number * STEPS + LEAN.copysign(*number)) as i64 as u64),
        Some(rough) => {
            rough.places = mix(rough.places, (number * rough.steps) as i64 as u64);
            rough.bulk = mix(rough.bulk, (number.abs() as u32).leading_zeros().into());
        }
    };
    f32: |number, digest| digest.add(*number as f64);
    str: |text, digest| match &mut digest.rough {
        None => digest.word(Digest::name(text)),
        Some(rough) => rough.add_text(text),
    };
    Vec2: |point, digest| digest.add((point.x, point.y));
    Rect: |rect, digest| digest.add((rect.pos, rect.size));
    Affine2: |affine, digest| digest.add(affine.to_cols_array());
    Color: |color, digest| {
        let bits = u32::from_be_bytes([color.r, color.g, color.b, color.a]);
        digest.add(if digest.rough.is_some() { bits & 0xc0c0_c000 } else { bits })
    };
    Blend: |blend, digest| digest.add(*blend as u32);
}

impl<T: Argument + ?Sized> Argument for &T {
    #[inline]
    fn add_to(&self, digest: &mut Digest) {
        T::add_to(self, digest);
    }
}

impl<A: Argument, B: Argument> Argument for (A, B) {
    #[inline]
    fn add_to(&self, digest: &mut Digest) {
        self.0.add_to(digest);
        self.1.add_to(digest);
    }
}

impl<T: Argument> Argument for Option<T> {
    fn add_to(&self, digest: &mut Digest) {
        self.iter().for_each(|value| digest.add(value));
    }
}

impl<T: Argument, const N: usize> Argument for [T; N] {
    fn add_to(&self, digest: &mut Digest) {
        self.iter().for_each(|item| digest.add(item));
    }
}

impl<T: Argument> Argument for [T] {
    fn add_to(&self, digest: &mut Digest) {
        digest.word(self.len() as u64);
        self.iter().for_each(|item| digest.add(item));
    }
}
