//! WAV, Ogg Vorbis and MP3 files into sounds.

use std::io::{Cursor, ErrorKind};
use std::panic::catch_unwind;

use anyhow::{Context, Result, anyhow, bail, ensure};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::{get_codecs, get_probe};

use super::Sound;
use super::sound::MAX_FRAMES;

const FORMATS: &str = "WAV, Ogg Vorbis or MP3";
const TOO_LONG: &str = "the sound is longer than the limit of 2^26 samples (23 minutes at 48 kHz)";
const CUT_SHORT: &str = "the sound file is cut short";

impl Sound {
    /// Decodes a mono or stereo WAV, Ogg Vorbis or MP3 file. Needs the `audio` feature.
    ///
    /// ```no_run
    /// # use onframe::prelude::*;
    /// let boom = Sound::from_bytes(&std::fs::read("boom.ogg")?)?;
    /// # Ok::<(), anyhow::Error>(())
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        catch_unwind(|| decode(bytes)).unwrap_or_else(|_| bail!("the sound file is damaged"))
    }
}

// kira's own loader has no limit on length, and takes a file that was cut short for a whole one.
fn decode(bytes: &[u8]) -> Result<Sound> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let hint = Default::default();
    let mut reader = get_probe()
        .probe(&hint, source, Default::default(), Default::default())
        .map_err(explain)
        .with_context(|| format!("not a whole {FORMATS} file"))?;
    let track = reader.default_track(TrackType::Audio);
    let track = track.context("the file holds no sound")?.clone();
    let Some(CodecParameters::Audio(params)) = &track.codec_params else {
        bail!("the file holds no sound");
    };
    let mut decoder = get_codecs()
        .make_audio_decoder(params, &Default::default())
        .with_context(|| format!("the encoding is not supported; save it as plain {FORMATS}"))?;
    let rate = params.sample_rate.unwrap_or(0);
    ensure!(
        (1_000..=768_000).contains(&rate),
        "the sample rate is {rate} Hz; it must be 1,000 to 768,000"
    );
    let promised = track.num_frames.unwrap_or(0);
    ensure!(promised <= MAX_FRAMES as u64, TOO_LONG);

    let (mut frames, mut levels) = (Vec::new(), Vec::<f32>::new());
    while let Some(packet) = reader.next_packet().map_err(explain)? {
        if packet.track_id != track.id {
            continue;
        }
        let block = decoder.decode(&packet).map_err(explain)?;
        let channels = block.num_planes();
        ensure!(
            matches!(channels, 1 | 2),
            "the sound has {channels} channels; save it as mono or stereo"
        );
        block.copy_to_vec_interleaved(&mut levels);
        frames.extend(levels.chunks(channels).map(|f| [f[0], f[channels - 1]]));
        ensure!(frames.len() <= MAX_FRAMES, TOO_LONG);
    }
    ensure!(frames.len() as u64 >= promised, CUT_SHORT);
    Ok(Sound::new(rate, frames.into_iter()))
}

fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => anyhow!(CUT_SHORT),
        error => anyhow!("{error}"),
    }
}
