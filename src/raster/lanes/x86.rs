//! Where x86 has one instruction for what takes the portable code several.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, Sse2, kernel, u16x8, u16x16, u16x32, u32x4, u32x8, u32x16};

use super::Lanes;

macro_rules! lanes {
    ($level:ident, $words:ident, $pixels:ident, $high:ident, |$simd:ident, $source:ident, $indices:ident| $pick:expr) => {
        impl Lanes for $level {
            #[inline(always)]
            fn join(self, even: $words<Self>, odd: $words<Self>) -> $pixels<Self> {
                kernel!(
                    #[inline(always)]
                    fn divide(simd: $level, value: $words<$level>) -> $words<$level> {
                        $high(value.into(), $words::splat(simd, 257).into()).simd_into(simd)
                    }
                );
                (divide(self, even) | (divide(self, odd) << 8)).bitcast()
            }

            #[inline(always)]
            fn pick(self, pixels: &[u32], indices: $pixels<Self>) -> $pixels<Self> {
                kernel!(
                    #[inline(always)]
                    fn pick(
                        $simd: $level,
                        $source: &[u32],
                        $indices: $pixels<$level>,
                    ) -> $pixels<$level> {
                        $pick
                    }
                );
                pick(self, pixels, indices)
            }
        }
    };
}

lanes!(
    Avx512,
    u16x32,
    u32x16,
    _mm512_mulhi_epu16,
    |simd, pixels, indices| {
        _mm512_permutexvar_epi32(indices.into(), simd.load(pixels, 0).into()).simd_into(simd)
    }
);
lanes!(
    Avx2,
    u16x16,
    u32x8,
    _mm256_mulhi_epu16,
    |simd, pixels, indices| {
        _mm256_permutevar8x32_epi32(simd.load(pixels, 0).into(), indices.into()).simd_into(simd)
    }
);
lanes!(
    Sse2,
    u16x8,
    u32x4,
    _mm_mulhi_epu16,
    |simd, pixels, indices| simd.gather(pixels, indices.as_slice())
);
