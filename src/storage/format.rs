//! How a key and a value are written down.
//!
//! The text is RON, not JSON, which can hold neither infinity nor a map with points for keys.

use anyhow::{Context, Result, ensure};
use ron::ser::PrettyConfig;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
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

pub(super) fn encode<T: Serialize + ?Sized>(value: &T) -> Result<String> {
    let save = Save {
        onframe_save: VERSION,
        value,
    };
    let style = PrettyConfig::new().new_line("\n").depth_limit(2);
    let text = ron::ser::to_string_pretty(&save, style)? + "\n";
    check(&text).context("the value could not be read back")?;
    Ok(text)
}

pub(super) fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    check(text)?;
    let wanted = std::any::type_name::<T>();
    let save: Save<T> = parse(text).with_context(|| format!("it does not hold a `{wanted}`"))?;
    Ok(save.value)
}

/// Succeeds if `text` is a whole save of this version, whatever it holds.
pub(super) fn check(text: &str) -> Result<()> {
    ensure!(text.len() <= MAX_BYTES, "it is over the limit of 16 MiB");
    let save: Save<IgnoredAny> = parse(text).context("it is damaged")?;
    ensure!(
        save.onframe_save == VERSION,
        "it has format version {}, and this game reads version {VERSION}",
        save.onframe_save
    );
    Ok(())
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    Ok(ron::from_str(text.trim_start_matches('\u{feff}'))?)
}
