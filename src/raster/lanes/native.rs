//! The SIMD levels of any processor but x86.

pub(crate) use fearless_simd::{Level, dispatch};

pub(super) fn levels() -> impl Iterator<Item = Level> {
    std::iter::once(Level::new())
}

impl<S: fearless_simd::Simd> super::simd::Native for S {}
