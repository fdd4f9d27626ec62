//! The lanes as loops that are quick with no optimiser: no iterators, no closures, and no
//! arithmetic for a pixel whose answer is plain to see.

use std::ops::*;

use super::contract::{self, Floats as _, Lanes};
use crate::raster::pixel::{narrow, spread};

const N: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Plain;

#[derive(Clone, Copy)]
pub(crate) struct Vector<T>([T; N]);

type Ints = Vector<u32>;
type Floats = Vector<f32>;
type Mask = Vector<bool>;

/// The vector whose lane `$i` is `$value`, written out in full.
macro_rules! each {
    ($i:ident => $value:expr) => {
        each!($i in 0 1 2 3 4 5 6 7 => $value)
    };
    ($i:ident in $($lane:literal)* => $value:expr) => {
        Vector([$({ const $i: usize = $lane; $value }),*])
    };
}

/// `$start` with each lane `$i` set to `$value`, for work too long to write out.
macro_rules! update {
    ($start:ident, $i:ident => $value:expr) => {{
        let (mut result, mut $i) = ($start, 0);
        while $i < N {
            result.0[$i] = $value;
            $i += 1;
        }
        result
    }};
}

/// Defines an operator for two vectors, and for a vector and one value.
macro_rules! operators {
    ($($lane:ty: $trait:ident $name:ident |$a:ident, $b:ident| $value:expr;)*) => {$(
        impl $trait for Vector<$lane> {
            type Output = Self;
            fn $name(self, other: Self) -> Self {
                each!(I => { let ($a, $b) = (self.0[I], other.0[I]); $value })
            }
        }

        impl $trait<$lane> for Vector<$lane> {
            type Output = Self;
            fn $name(self, $b: $lane) -> Self {
                each!(I => { let $a = self.0[I]; $value })
            }
        }
    )*};
}

operators! {
    f32: Add add |a, b| a + b;
    f32: Sub sub |a, b| a - b;
    f32: Mul mul |a, b| a * b;
    f32: Div div |a, b| a / b;
    u32: Add add |a, b| (a as u64 + b as u64) as u32;
    u32: Sub sub |a, b| (a as i64 - b as i64) as u32;
    u32: Mul mul |a, b| (a as u64 * b as u64) as u32;
    u32: BitAnd bitand |a, b| a & b;
    u32: BitOr bitor |a, b| a | b;
    u32: BitXor bitxor |a, b| a ^ b;
    u32: Shl shl |a, b| a << (b & 31);
    u32: Shr shr |a, b| a >> (b & 31);
    bool: BitAnd bitand |a, b| a & b;
}

impl<T> Index<usize> for Vector<T> {
    type Output = T;
    fn index(&self, lane: usize) -> &T {
        &self.0[lane]
    }
}

/// Defines the methods that integers and floats share.
macro_rules! numbers {
    ($lane:ty) => {
        fn store_slice(self, to: &mut [$lane]) {
            each!(I => to[I] = self.0[I]);
        }

        fn min(self, other: $lane) -> Self {
            each!(I => if self.0[I] < other { self.0[I] } else { other })
        }

        fn max_each(self, other: Self) -> Self {
            each!(I => if self.0[I] > other.0[I] { self.0[I] } else { other.0[I] })
        }

        fn less_than(self, other: Self) -> Mask {
            each!(I => self.0[I] < other.0[I])
        }
    };
}

impl contract::Ints<Plain> for Ints {
    numbers!(u32);

    fn as_slice(&self) -> &[u32] {
        &self.0
    }

    fn as_mut_slice(&mut self) -> &mut [u32] {
        &mut self.0
    }

    fn reverse(self) -> Self {
        each!(I => self.0[N - 1 - I])
    }

    fn interleave(self, other: Self) -> (Self, Self) {
        let ([a, b, c, d, e, f, g, h], [s, t, u, v, w, x, y, z]) = (self.0, other.0);
        (
            Vector([a, s, b, t, c, u, d, v]),
            Vector([e, w, f, x, g, y, h, z]),
        )
    }

    fn equals(self, other: u32) -> Mask {
        each!(I => self.0[I] == other)
    }
}

impl contract::Floats<Plain> for Floats {
    numbers!(f32);

    fn max(self, other: f32) -> Self {
        each!(I => if self.0[I] > other { self.0[I] } else { other })
    }

    fn min_each(self, other: Self) -> Self {
        each!(I => if self.0[I] < other.0[I] { self.0[I] } else { other.0[I] })
    }

    fn abs(self) -> Self {
        each!(I => if self.0[I] < 0.0 { -self.0[I] } else { self.0[I] })
    }

    fn sqrt(self) -> Self {
        each!(I => self.0[I].sqrt())
    }

    fn to_bits(self) -> Ints {
        each!(I => self.0[I].to_bits())
    }
}

impl contract::Mask<Plain> for Mask {
    fn all_true(self) -> bool {
        self.0 == [true; N]
    }

    fn select(self, yes: Ints, no: Ints) -> Ints {
        each!(I => if self.0[I] { yes.0[I] } else { no.0[I] })
    }

    fn select_floats(self, yes: Floats, no: Floats) -> Floats {
        each!(I => if self.0[I] { yes.0[I] } else { no.0[I] })
    }
}

fn mix(from: u32, to: u32, amount: u32) -> u32 {
    narrow(spread(from) * (255 - amount) as u64 + spread(to) * amount as u64)
}

fn add(a: u32, b: u32) -> u32 {
    let sum = spread(a) + spread(b);
    let bytes = (sum | ((sum >> 8 & 0x0001_0001_0001_0001) * 255)) & 0x00ff_00ff_00ff_00ff;
    (bytes | bytes >> 24) as u32
}

/// The pixel whose channels are `$value`, given each channel of two pixels.
macro_rules! channels {
    ($a:ident = $first:expr, $b:ident = $second:expr => $value:expr) => {{
        let (mut pixel, mut shift) = (0, 0);
        while shift < 32 {
            let ($a, $b) = ($first >> shift & 255, $second >> shift & 255);
            pixel |= $value << shift;
            shift += 8;
        }
        pixel
    }};
}

#[expect(clippy::manual_div_ceil, reason = "it would be a call")]
fn fade(pixel: u32, goal: u32, amount: u32) -> u32 {
    let (mut faded, mut most, mut shift) = (0, 255, 32);
    // Alpha comes first, since no colour may pass it.
    while shift > 0 {
        shift -= 8;
        let (now, goal) = (pixel >> shift & 255, goal >> shift & 255);
        let after = if now < goal {
            now + ((goal - now) * amount + 254) / 255
        } else {
            now - ((now - goal) * amount + 254) / 255
        };
        most = if shift == 24 { after } else { most };
        faded |= if after < most { after } else { most } << shift;
    }
    faded
}

/// Four spread channels, `share` 256ths of the way from one set to another.
fn lerp(from: u64, to: u64, share: u32) -> u64 {
    (from * (256 - share) as u64 + to * share as u64 + 0x0080_0080_0080_0080) >> 8
        & 0x00ff_00ff_00ff_00ff
}

impl Lanes for Plain {
    const N: usize = N;
    type Ints = Ints;
    type Floats = Floats;
    type Mask = Mask;
    type Amounts = Ints;

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    fn int(self, value: u32) -> Ints {
        each!(_I => value)
    }

    fn float(self, value: f32) -> Floats {
        each!(_I => value)
    }

    fn mask(self, bits: u64) -> Mask {
        each!(I => bits & const { 1 << I } != 0)
    }

    fn count_from(self, start: f32) -> Floats {
        each!(I => I as f32 + start)
    }

    fn load(self, pixels: &[u32], at: usize) -> Ints {
        each!(I => pixels[at + I])
    }

    fn store(self, pixels: &mut [u32], at: usize, value: Ints) {
        each!(I => pixels[at + I] = value.0[I]);
    }

    fn truncate(self, value: Floats) -> Ints {
        each!(I => value.0[I] as i32 as u32)
    }

    fn magnitude(self, value: Ints) -> Floats {
        each!(I => value.0[I] as i32 as f32).abs()
    }

    #[inline(always)]
    fn amounts(self, value: Ints) -> Ints {
        value
    }

    fn alpha(self, pixels: Ints) -> Ints {
        each!(I => pixels.0[I] >> 24)
    }

    fn scale(self, pixels: Ints, amount: Ints) -> Ints {
        self.mix(Vector([0; N]), pixels, amount)
    }

    fn multiply(self, a: Ints, b: Ints) -> Ints {
        update!(a, i => match a.0[i] {
            0 => 0,
            u32::MAX => b.0[i],
            pixel => channels!(a = pixel, b = b.0[i] => (a * b + 127) / 255),
        })
    }

    fn mix(self, from: Ints, to: Ints, amount: Ints) -> Ints {
        update!(from, i => match amount.0[i] {
            0 => from.0[i],
            255 => to.0[i],
            amount => mix(from.0[i], to.0[i], amount),
        })
    }

    fn add(self, a: Ints, b: Ints) -> Ints {
        update!(a, i => if b.0[i] == 0 { a.0[i] } else { add(a.0[i], b.0[i]) })
    }

    fn over(self, below: Ints, above: Ints) -> Ints {
        update!(below, i => match above.0[i] {
            0 => below.0[i],
            pixel @ 0xff00_0000.. => pixel,
            pixel => add(pixel, narrow(spread(below.0[i]) * (!pixel >> 24) as u64)),
        })
    }

    fn darken(self, below: Ints, above: Ints) -> Ints {
        update!(below, i => {
            let (not_a, not_b) = (!above.0[i] >> 24, !below.0[i] >> 24);
            channels!(a = above.0[i], b = below.0[i] => ((b * (a + not_a) + a * not_b + 127) / 255) & 255)
        })
    }

    fn fade(self, pixels: Ints, goal: u32, amount: u8) -> Ints {
        update!(pixels, i => if pixels.0[i] == goal { goal } else { fade(pixels.0[i], goal, amount as u32) })
    }

    fn any_bits(self, lanes: Ints) -> u32 {
        let mut all = 0;
        each!(I => all |= lanes.0[I]);
        all
    }

    fn halves_at_most(self, values: Ints, low: u16, high: u16) -> u64 {
        self.any_bits(each!(I => ((values.0[I] as u16 <= low && (values.0[I] >> 16) as u16 <= high) as u32) << I)) as u64
    }

    fn gather(self, pixels: &[u32], indices: &[u32]) -> Ints {
        let last = pixels.len() - 1;
        each!(I => if indices[I] as usize > last { pixels[last] } else { pixels[indices[I] as usize] })
    }

    fn gather_pairs(self, pixels: &[u32], indices: &[u32]) -> (Ints, Ints) {
        (
            self.gather(&pixels[..pixels.len() - 1], indices),
            self.gather(&pixels[1..], indices),
        )
    }

    fn bilinear(self, upper: (Ints, Ints), lower: (Ints, Ints), shares: Ints) -> Ints {
        update!(shares, i => {
            let (right, down) = (shares.0[i] & 255, shares.0[i] >> 8 & 255);
            let upper = lerp(spread(upper.0.0[i]), spread(upper.1.0[i]), right);
            let bytes = lerp(upper, lerp(spread(lower.0.0[i]), spread(lower.1.0[i]), right), down);
            (bytes | bytes >> 24) as u32
        })
    }

    fn pick(self, pixels: &[u32], indices: Ints) -> Ints {
        each!(I => pixels[indices.0[I] as usize])
    }
}
