//! How a key and a value are written down.

use anyhow::{Context, Result, bail, ensure};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::storage::notation::{self, Mismatch, Value, Written};

const VERSION: u32 = 2;
/// Escaped to three times this, a key still fits in a file name.
const MAX_KEY_BYTES: usize = 64;
/// The most bytes of text in one save.
pub(crate) const MAX_BYTES: usize = 16 << 20;

#[derive(Serialize, Deserialize)]
struct Save<T> {
    onframe_save: u32,
    value: T,
}

/// The key as a store gets it. Capitals are escaped, since some file systems ignore letter case.
pub(super) fn escape(key: &str) -> Result<String> {
    ensure!(
        (1..=MAX_KEY_BYTES).contains(&key.len()) && !key.contains(['/', '\\']),
        "a key is 1 to {MAX_KEY_BYTES} bytes long, and has no / or \\"
    );
    let escape = |byte| match byte {
        b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    Ok(key.bytes().map(escape).collect())
}

pub(super) fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Written> {
    let save = Save {
        onframe_save: VERSION,
        value,
    };
    notation::write(&save, MAX_BYTES)
}

/// A whole save of a version that can be read, whatever it holds.
pub(super) enum Stored<'t> {
    /// It is RON. Its value is known without a type only if it keeps to what the notation has.
    Version1(&'t str, Option<Value>),
    Version2(Value),
}

impl<'t> Stored<'t> {
    pub fn parse(text: &'t str) -> Result<Self> {
        ensure!(text.len() <= MAX_BYTES, "it is over the limit of 16 MiB");
        let text = text.trim_start_matches('\u{feff}');
        let (version, value) = match split(text) {
            Ok(parts) => parts,
            Err(error) => match ron::from_str::<Save<IgnoredAny>>(text) {
                Ok(save) if save.onframe_save == 1 => return Ok(Self::Version1(text, None)),
                _ => return Err(error.context("it is damaged")),
            },
        };
        match version {
            1 => Ok(Self::Version1(text, Some(value))),
            VERSION => Ok(Self::Version2(value)),
            _ => bail!("it has format version {version}, and this game reads 1 and {VERSION}"),
        }
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        let read = match self {
            Self::Version2(value) => value.read().map_err(anyhow::Error::from),
            Self::Version1(text, value) => match value.as_ref().map(Value::read) {
                Some(Err(error @ Mismatch::NoSharedField)) => Err(error.into()),
                // RON wrote some values that it cannot read.
                ours => match ron::from_str::<Save<T>>(text) {
                    Ok(save) => Ok(save.value),
                    Err(error) => ours.and_then(Result::ok).ok_or(error.into()),
                },
            },
        };
        read.with_context(|| format!("it does not hold a `{}`", std::any::type_name::<T>()))
    }
}

/// The version and the value.
fn split(text: &str) -> Result<(u32, Value)> {
    let save = notation::parse(text)?;
    let version = save.read::<Save<IgnoredAny>>()?.onframe_save;
    Ok((
        version,
        save.into_field("value").context("it has no value")?,
    ))
}

/// Whether two saves hold equal values, whatever their versions, layout and order of maps.
pub(super) fn hold_the_same(one: &str, other: &str) -> bool {
    let value = |text: &str| {
        let (_, mut value) = split(text.trim_start_matches('\u{feff}')).ok()?;
        value.sort_maps();
        // As text, -0.0 is not 0.0, and a NaN equals itself.
        Some(format!("{value:?}"))
    };
    one == other || value(one).is_some_and(|one| Some(one) == value(other))
}
