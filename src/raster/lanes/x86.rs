//! The SIMD levels of x86, and where it has one instruction for what takes portable code several.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, Sse2, kernel, u16x8, u16x16, u16x32, u32x4, u32x8, u32x16};

use super::contract::Lanes;
use super::simd::Native;

/// The instruction sets that kernels are compiled for. Each one costs build time.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    Avx512(Avx512),
    Avx2(Avx2),
    Sse2(Sse2),
}

pub(super) fn levels() -> impl Iterator<Item = Level> {
    let best = fearless_simd::Level::new();
    let levels = [
        best.as_avx512().map(Level::Avx512),
        best.as_avx2().map(Level::Avx2),
        best.as_sse2().map(Level::Sse2),
    ];
    levels.into_iter().flatten()
}

macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {
        match $level {
            native::Level::Avx512($simd) => $work,
            native::Level::Avx2($simd) => $work,
            native::Level::Sse2($simd) => $work,
        }
    };
}
pub(crate) use dispatch;

macro_rules! levels {
    ($($level:ident $words:ident $ints:ident $high:ident |$simd:ident, $pixels:ident, $indices:ident| $shuffle:expr;)*) => {$(
        impl Native for $level {
            #[inline(always)]
            fn join(self, even: $words<Self>, odd: $words<Self>) -> $ints<Self> {
                kernel!(
                    #[inline(always)]
                    fn divide(simd: $level, value: $words<$level>) -> $words<$level> {
                        $high(value.into(), $words::splat(simd, 257).into()).simd_into(simd)
                    }
                );
                (divide(self, even) | (divide(self, odd) << 8)).bitcast()
            }

            #[inline(always)]
            fn shuffle(self, pixels: $ints<Self>, indices: $ints<Self>) -> $ints<Self> {
                kernel!(
                    #[inline(always)]
                    fn shuffle($simd: $level, $pixels: $ints<$level>, $indices: $ints<$level>) -> $ints<$level> {
                        $shuffle
                    }
                );
                shuffle(self, pixels, indices)
            }
        }
    )*};
}

levels! {
    Avx512 u16x32 u32x16 _mm512_mulhi_epu16
        |simd, pixels, indices| _mm512_permutexvar_epi32(indices.into(), pixels.into()).simd_into(simd);
    Avx2 u16x16 u32x8 _mm256_mulhi_epu16
        |simd, pixels, indices| _mm256_permutevar8x32_epi32(pixels.into(), indices.into()).simd_into(simd);
    Sse2 u16x8 u32x4 _mm_mulhi_epu16
        |simd, pixels, indices| simd.gather(pixels.as_slice(), indices.as_slice());
}
