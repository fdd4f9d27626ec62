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

/// The same for music that is notes and not sound.
#[cfg(feature = "audio")]
const NOTES: &[(usize, &[u8], &str)] = &[
    (0, b"Extended Module:", "tracker music (XM)"),
    (0, b"IMPM", "tracker music (IT)"),
    (44, b"SCRM", "tracker music (S3M)"),
    (1080, b"M.K.", "tracker music (MOD)"),
    (1080, b"M!K!", "tracker music (MOD)"),
    (1080, b"FLT4", "tracker music (MOD)"),
    (1080, b"4CHN", "tracker music (MOD)"),
    (1080, b"6CHN", "tracker music (MOD)"),
    (1080, b"8CHN", "tracker music (MOD)"),
    (0, b"MThd", "a MIDI file"),
];

fn has(bytes: &[u8], at: usize, mark: &[u8]) -> bool {
    bytes.get(at..at + mark.len()) == Some(mark)
}

/// The error for a picture's file that is none of the `expected` formats.
pub(super) fn unreadable(bytes: &[u8], expected: &str) -> Error {
    match FORMATS.iter().find(|&&(at, mark, ..)| has(bytes, at, mark)) {
        Some((.., name, advice)) => anyhow!("it is {name}, {advice}"),
        None if bytes.is_empty() => anyhow!("the file is empty"),
        None => anyhow!("it is not {expected}"),
    }
}

/// Refuses a file of notes, in which a decoder might find a false start.
#[cfg(feature = "audio")]
pub(super) fn refuse_notes(bytes: &[u8]) -> anyhow::Result<()> {
    let Some((.., name)) = NOTES.iter().find(|&&(at, mark, _)| has(bytes, at, mark)) else {
        return Ok(());
    };
    anyhow::bail!("it is {name}, which onframe does not play; export it as Ogg Vorbis or WAV")
}
