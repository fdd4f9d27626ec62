//! Telling by its first bytes what a file is, to say why it was not read.

use anyhow::{Error, anyhow};

const AS_PNG: &str = "which onframe does not read; export it as PNG";

/// Where a format's mark lies, the mark, its name, and what to do.
#[rustfmt::skip]
const FORMATS: &[(usize, &[u8], &str, &str)] = &[
    (0, b"\x89PNG", "a PNG image", "which loads as an `Image`"),
    (0, b"\xFF\xD8", "a JPEG image", "which loads as an `Image` with onframe's `jpeg` feature"),
    (0, b"BM", "a BMP image", "which loads as an `Image`"),
    (0, b"GIF8", "a GIF", "which needs onframe's `gif` feature"),
    (4, b"\xE0\xA5", "an Aseprite file", "which needs onframe's `aseprite` feature"),
    (0, b"{", "JSON", "and that of a sheet loads as an `Animation` with onframe's `aseprite` feature"),
    (8, b"WEBP", "a WebP image", AS_PNG),
    (4, b"ftypavi", "an AVIF image", AS_PNG),
    (4, b"ftyphei", "a HEIC photo", AS_PNG),
    (0, b"II*\0", "a TIFF image", AS_PNG),
    (0, b"MM\0*", "a TIFF image", AS_PNG),
    (0, b"8BPS", "a Photoshop file", AS_PNG),
    (0, b"gimp xcf", "a GIMP file", AS_PNG),
    (0, b"qoif", "a QOI image", AS_PNG),
    (0, b"<svg", "an SVG drawing", AS_PNG),
    (0, b"version https://git-lfs", "a Git LFS pointer", "in place of the file; run `git lfs pull`"),
];

/// The error for a picture's file that is none of the `expected` formats.
pub(super) fn unreadable(bytes: &[u8], expected: &str) -> Error {
    let has = |at, mark| {
        bytes
            .get(at..)
            .is_some_and(|rest: &[u8]| rest.starts_with(mark))
    };
    match FORMATS.iter().find(|&&(at, mark, ..)| has(at, mark)) {
        Some((.., name, advice)) => anyhow!("it is {name}, {advice}"),
        None if bytes.is_empty() => anyhow!("the file is empty"),
        None => anyhow!("it is not {expected}"),
    }
}

/// Refuses music that is notes and not sound, in which a decoder might find a false start.
#[cfg(feature = "audio")]
pub(super) fn refuse_notes(bytes: &[u8]) -> anyhow::Result<()> {
    let has = |at, mark: &str| {
        bytes
            .get(at..)
            .is_some_and(|rest| rest.starts_with(mark.as_bytes()))
    };
    let is_mod = ["M.K.", "M!K!", "FLT4", "4CHN", "6CHN", "8CHN"]
        .into_iter()
        .any(|mark| has(1080, mark));
    let name = match () {
        _ if has(0, "Extended Module:") => "tracker music (XM)",
        _ if has(0, "IMPM") => "tracker music (IT)",
        _ if has(44, "SCRM") => "tracker music (S3M)",
        _ if is_mod => "tracker music (MOD)",
        _ if has(0, "MThd") => "a MIDI file",
        _ => return Ok(()),
    };
    anyhow::bail!("it is {name}, which onframe does not play; export it as Ogg Vorbis or WAV")
}
