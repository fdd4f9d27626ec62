//! Arithmetic on several pixels at once, which every kernel is written in.
//!
//! It comes from SIMD instructions, chosen at run time. In an unoptimised build each of those is a
//! stack of calls, so there plain loops stand in, which run and compile several times faster.
//! Tests have both.

mod contract;
#[cfg_attr(target_arch = "x86_64", path = "x86.rs")]
pub(super) mod native;
mod plain;
mod simd;

pub(super) use contract::{Floats, Ints, Lanes, Mask};
pub(super) use plain::Plain;

pub(super) const OPTIMISED: bool = !cfg!(unoptimised);
pub(super) const HAS_PLAIN: bool = !OPTIMISED || cfg!(test);

/// Which lanes to draw with.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    Simd(native::Level),
    Plain,
}

impl Level {
    pub fn best() -> Self {
        Self::all()
            .next()
            .expect("the lowest level is always there")
    }

    /// Every level that this build and this machine have, the best first.
    pub fn all() -> impl Iterator<Item = Self> {
        let simd = native::levels().filter(|_| OPTIMISED).map(Self::Simd);
        simd.chain(HAS_PLAIN.then_some(Self::Plain))
    }
}

/// Evaluates `$work` with `$simd` bound to the lanes of `$level`. The guards are constants, so
/// no code is made for the lanes that a build lacks.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {
        match $level {
            Level::Simd(level) if OPTIMISED => {
                native::dispatch!(level, $simd => Lanes::vectorize($simd, #[inline(always)] || $work))
            }
            Level::Plain if HAS_PLAIN => {
                let $simd = Plain;
                $work
            }
            _ => unreachable!("every level comes from `Level::all`"),
        }
    };
}
pub(super) use dispatch;
