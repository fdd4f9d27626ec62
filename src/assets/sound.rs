//! WAV, Ogg Vorbis, FLAC and MP3 files into sounds.

use std::io::{ErrorKind, Read};
use std::panic::catch_unwind;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::default::{get_codecs, get_probe};

use super::files::Files;
use super::load::{Asset, load};
use super::watch;
use crate::audio::{MAX_FRAMES, Sound};

const FORMATS: &str = "WAV, Ogg Vorbis, FLAC or MP3";
const TOO_LONG: &str = "the sound is longer than the limit of 2^26 samples (23 minutes at 48 kHz)";
const CUT_SHORT: &str = "the sound file is cut short";

impl Asset for Sound {
    fn read(files: Files, path: &Path) -> Result<Self> {
        let samples = watch::load(files, path, |files, path, _| {
            Ok(files.decode(path, Self::from_bytes)?.0.get())
        });
        samples.map(Self)
    }
}

impl Sound {
    /// Loads a WAV, Ogg Vorbis, FLAC or MP3 file. The path is looked for as by
    /// [`Image::load`](crate::Image::load).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        load(path.as_ref())
    }

    /// Decodes a mono or stereo WAV, Ogg Vorbis, FLAC or MP3 file. Needs the `audio` feature.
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
    super::formats::refuse_notes(bytes)?;
    check_ogg_pages(bytes)?;
    // Many programs get the length of the whole RIFF file wrong, and its sound has one of its own.
    let (head, rest): (&[u8], _) = match bytes {
        [b'R', b'I', b'F', b'F', _, _, _, _, rest @ ..] => (b"RIFF\xff\xff\xff\xff", rest),
        _ => (&[], bytes),
    };
    // Given a way to seek, the MP3 reader guesses a length that the file does not state, and cuts
    // the sound off there.
    let source = Box::new(ReadOnlySource::new(head.chain(rest)));
    let source = MediaSourceStream::new(source, Default::default());
    let hint = Default::default();
    let mut reader = get_probe()
        .probe(&hint, source, Default::default(), Default::default())
        .map_err(explain)
        .with_context(|| format!("cannot read it as {FORMATS}"))?;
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
    // A WAV file written to a pipe claims 2 or 4 GiB, since its length was not known yet.
    let open_ended = matches!(bytes, [b'R', b'I', b'F', b'F', _, _, _, 0x7f..=0xff, ..]);
    let promised = track.num_frames.filter(|_| !open_ended).unwrap_or(0);
    ensure!(promised <= MAX_FRAMES as u64, TOO_LONG);

    // Some MP3 encoders count the packet that holds the count.
    let mut excused = if params.codec == CODEC_ID_MP3 {
        1152
    } else {
        0
    };
    let (mut frames, mut levels) = (Vec::new(), Vec::<f32>::new());
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track.id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            // Whether anything is missing is for the length to tell.
            Err(Error::IoError(_)) => break,
            Err(error) => return Err(explain(error)),
        };
        let block = match decoder.decode(&packet) {
            // Players go on past a bad packet.
            Err(Error::DecodeError(_) | Error::IoError(_)) => {
                excused += packet.dur.get();
                continue;
            }
            block => block.map_err(explain)?,
        };
        let channels = block.num_planes();
        ensure!(
            matches!(channels, 1 | 2),
            "the sound has {channels} channels; save it as mono or stereo"
        );
        block.copy_to_vec_interleaved(&mut levels);
        frames.extend(levels.chunks(channels).map(|f| [f[0], f[channels - 1]]));
        ensure!(frames.len() <= MAX_FRAMES, TOO_LONG);
    }
    ensure!(frames.len() as u64 + excused >= promised, CUT_SHORT);
    ensure!(
        !frames.is_empty() || excused == 0,
        "the sound file is damaged"
    );
    ensure!(!frames.is_empty() || bytes.starts_with(b"RIFF"), CUT_SHORT);
    Ok(Sound::new(rate, frames.into_iter()))
}

/// An Ogg file must end between two pages. Its last page need not say that it is the last, and the
/// length that it states is often wrong, so the limit is held against the pages before it.
fn check_ogg_pages(mut bytes: &[u8]) -> Result<()> {
    let mut frames_before = 0;
    while bytes.starts_with(b"OggS") {
        ensure!(frames_before <= MAX_FRAMES as i64, TOO_LONG);
        let (header, rest) = bytes.split_first_chunk::<27>().context(CUT_SHORT)?;
        let (sizes, rest) = rest
            .split_at_checked(header[26].into())
            .context(CUT_SHORT)?;
        let size: usize = sizes.iter().map(|&size| usize::from(size)).sum();
        bytes = rest.get(size..).context(CUT_SHORT)?;
        frames_before = i64::from_le_bytes(header[6..14].try_into()?);
    }
    Ok(())
}

fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => anyhow!(CUT_SHORT),
        Error::ResetRequired => anyhow!("the file is several sounds joined; save it as one"),
        error => anyhow!("{error}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    // Half a second of silence, then of 440 Hz on the left and 660 Hz on the right at half of full
    // scale, from sox through oggenc and lame. The last has a variable bit rate and no length.
    const OGG: &[u8] = include_bytes!("../../tests/sounds/tone.ogg");
    const MP3: &[u8] = include_bytes!("../../tests/sounds/tone.mp3");
    const BARE_MP3: &[u8] = include_bytes!("../../tests/sounds/bare.mp3");

    fn wav(channels: u16, rate: u32, claimed_bytes: u32, samples: &[i16]) -> Vec<u8> {
        let mut file = Vec::from(b"RIFF");
        file.extend(claimed_bytes.saturating_add(36).to_le_bytes());
        file.extend(b"WAVEfmt \x10\0\0\0\x01\0");
        file.extend(channels.to_le_bytes());
        file.extend(
            [rate, rate * 2 * u32::from(channels)]
                .map(u32::to_le_bytes)
                .concat(),
        );
        file.extend([2 * channels, 16].map(u16::to_le_bytes).concat());
        file.extend(b"data");
        file.extend(claimed_bytes.to_le_bytes());
        file.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
        file
    }

    fn levels(file: &[u8]) -> Vec<[f32; 2]> {
        let frames = Sound::from_bytes(file).unwrap().samples().frames;
        frames.iter().map(|f| [f.left, f.right]).collect()
    }

    #[test]
    fn a_wav_file_gives_its_samples_whether_or_not_it_states_its_length() {
        let samples = [16384, -8192];
        assert_eq!(levels(&wav(2, 8000, 4, &samples)), [[0.5, -0.25]]);
        for length in [4, 0x7fff_f000, u32::MAX] {
            let file = wav(1, 8000, length, &samples);
            assert_eq!(levels(&file), [[0.5; 2], [-0.25; 2]]);
        }
    }

    #[test]
    fn ogg_and_mp3_keep_their_length_pitch_level_and_sides() {
        // Only a stated length lets the encoder's padding be taken off.
        for (file, padding) in [(OGG, 0), (MP3, 0), (BARE_MP3, 2304)] {
            let levels = levels(file);
            assert!((44_100..=44_100 + padding).contains(&levels.len()));
            let tone = &levels[26_460..][..11_025];
            for (side, hertz) in [(0, 440_usize), (1, 660)] {
                let rises = tone
                    .windows(2)
                    .filter(|f| f[0][side] < 0.0 && f[1][side] >= 0.0);
                assert!((rises.count() * 4).abs_diff(hertz) <= 4);
                let power = tone.iter().map(|f| f[side].powi(2)).sum::<f32>() / 11_025.0;
                assert!(((2.0 * power).sqrt() - 0.5).abs() < 0.03);
            }
        }
    }

    #[test]
    fn a_file_cut_anywhere_is_an_error_and_a_damaged_one_is_no_panic() {
        let mut rng = Rng::new(1);
        for file in [OGG, MP3, &wav(2, 8000, 4000, &[7; 2000])] {
            // An MP3 file may be one packet short, which is about 400 bytes here.
            for end in (0..file.len() - if file == MP3 { 420 } else { 0 }).step_by(61) {
                assert!(Sound::from_bytes(&file[..end]).is_err(), "cut at {end}");
            }
            for _ in 0..50 {
                let mut damaged = file.to_vec();
                damaged[rng.below(100) as usize] = rng.bits() as u8;
                let sound = Sound::from_bytes(&damaged).unwrap_or_default();
                assert!(sound.duration().is_finite());
            }
        }
    }

    #[test]
    fn files_with_the_slips_that_players_forgive_open() {
        macro_rules! files {
            ($($name:literal $seconds:literal)*) => {
                [$(($name, &include_bytes!(concat!("../../tests/sounds/", $name))[..], $seconds)),*]
            };
        }
        for (name, file, seconds) in files! {
            "end-overstated.ogg" 1.0
            "count-includes-header.mp3" 0.55
            "riff-size-8-short.wav" 0.1
            "flac-inside.ogg" 0.1
            "tone.flac" 0.1
        } {
            let duration = Sound::from_bytes(file).expect(name).duration();
            assert!(
                (duration / seconds - 1.0).abs() < 0.06,
                "{name}: {duration}"
            );
        }
    }

    #[test]
    fn an_ogg_file_needs_no_flag_on_its_last_page() {
        use symphonia::core::checksum::Crc32;
        use symphonia::core::io::Monitor;

        let mut file = OGG.to_vec();
        let start = file.windows(4).rposition(|at| at == b"OggS").unwrap();
        let page = &mut file[start..];
        page[5] &= !4;
        page[22..26].fill(0);
        let mut crc = Crc32::new(0);
        crc.process_buf_bytes(page);
        page[22..26].copy_from_slice(&crc.crc().to_le_bytes());
        assert!((44_100..46_200).contains(&levels(&file).len()));
    }

    #[test]
    fn a_bad_mp3_packet_is_skipped() {
        let mut file = MP3.to_vec();
        let is_header = |&at: &usize| file[at..at + 2] == MP3[..2];
        let header = (file.len() / 2..file.len()).find(is_header).unwrap();
        file[header + 4..header + 36].fill(0xfe);
        assert_eq!(levels(&file).len(), 44_100 - 1152);
    }

    #[test]
    fn an_error_gives_the_cause() {
        for (file, cause) in [
            (b"text".repeat(99), "WAV, Ogg Vorbis, FLAC or MP3"),
            (wav(6, 8000, 12, &[0; 6]), "6 channels"),
            (wav(1, 5, 2, &[0]), "5 Hz"),
            (wav(1, 8000, 1 << 30, &[0]), "longer than the limit"),
            (wav(1, 8000, 400, &[0]), "cut short"),
        ] {
            let error = format!("{:#}", Sound::from_bytes(&file).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }
}
