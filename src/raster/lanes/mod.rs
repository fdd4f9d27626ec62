//! Arithmetic on several pixels at once, which every kernel is written in.
//!
//! It comes from SIMD instructions, chosen at run time. In an unoptimised build each of those is a
//! stack of calls, so there plain loops stand in, which run and compile several times faster.
//! Nothing fuses a multiply with an add or approximates, so all of them give the same bits.

#[cfg(unoptimised)]
mod plain;
#[cfg(not(unoptimised))]
mod simd;
#[cfg(all(not(unoptimised), target_arch = "x86_64"))]
mod x86;

#[cfg(unoptimised)]
pub(crate) use plain::*;
#[cfg(not(unoptimised))]
pub(crate) use simd::*;
