//! What a hook may return.

use anyhow::Result;

/// What a hook returns: nothing, or a [`Result<()>`] whose error ends the program.
///
/// ```
/// # use onframe::prelude::*;
/// let app = AppBuilder::new(0_u8)
///     .on_update(|n| *n += 1)
///     .on_update(|n| {
///         anyhow::ensure!(*n < 3, "too many");
///         Ok(())
///     })
///     .on_destroy(|_| panic!("a hook that never returns is fine too"));
/// ```
#[diagnostic::on_unimplemented(
    message = "a hook cannot return `{Self}`",
    label = "this hook must return nothing, or `Result<()>`",
    note = "to drop the value, put the body in braces and end it with a semicolon: `|s| {{ s.pop(); }}`"
)]
pub trait Outcome {
    #[doc(hidden)]
    fn into_result(self, _: Seal) -> Result<()>;
}

/// Users cannot name this, so they can neither implement nor call [`Outcome`].
pub struct Seal;

impl Outcome for () {
    fn into_result(self, _: Seal) -> Result<()> {
        Ok(())
    }
}

// One error type only: with more, a closure's `Ok(())` could not be inferred.
impl Outcome for Result<()> {
    fn into_result(self, _: Seal) -> Result<()> {
        self
    }
}

/// Stable Rust can name `!` only as what a function returns.
pub trait Function {
    type Output;
}

impl<T> Function for fn() -> T {
    type Output = T;
}

#[doc(hidden)]
impl Outcome for <fn() -> ! as Function>::Output {
    fn into_result(self, _: Seal) -> Result<()> {
        self
    }
}

pub(crate) fn into_result(outcome: impl Outcome) -> Result<()> {
    outcome.into_result(Seal)
}
