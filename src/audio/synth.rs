//! A tiny synthesiser, so that a game needs no sound files.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};

use super::Sound;
use super::sound::MAX_FRAMES;
use crate::math::{Number, Rng};

const RATE: u32 = 48_000;
/// The peak of a note. Three fit in the mix without overloading it.
const LEVEL: f32 = 0.3;
/// The frames over which a note starts and ends, since a sudden edge is heard as a click.
const RAMP: f32 = 0.003 * RATE as f32;

/// Synthesises a sound on first use only, so that `ctx.play(Sound::laser())` may run on every tick.
macro_rules! preset {
    ($sound:expr) => {{
        static SOUND: LazyLock<Sound> = LazyLock::new(|| $sound);
        SOUND.clone()
    }};
}

/// The shape of a tone, which gives it its character.
///
/// ```
/// # use onframe::prelude::*;
/// let hum = Sound::tone(Wave::Triangle, 110, 0.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wave {
    /// Pure, like a whistle.
    Sine,
    /// Soft, like a flute.
    Triangle,
    /// Hollow, like an old console.
    Square,
    /// Buzzing, like brass.
    Saw,
    /// A rumble at low frequencies and a hiss at high ones.
    Noise,
}

/// A frequency that slides from one value to another over some seconds.
type Note = (f32, f32, f32);

#[derive(Clone, Copy, PartialEq)]
enum Envelope {
    Steady,
    Fading,
}

impl Sound {
    /// A steady tone of `hertz`, lasting `seconds`.
    pub fn tone(wave: Wave, hertz: impl Number, seconds: impl Number) -> Self {
        let hertz = hertz.to_f32();
        synthesise(wave, Envelope::Steady, &[(hertz, hertz, seconds.to_f32())])
    }

    /// A tone that slides from one frequency to another as it dies away.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let falling_bomb = Sound::sweep(Wave::Sine, 1800, 300, 1.5);
    /// ```
    pub fn sweep(wave: Wave, from: impl Number, to: impl Number, seconds: impl Number) -> Self {
        let note = (from.to_f32(), to.to_f32(), seconds.to_f32());
        synthesise(wave, Envelope::Fading, &[note])
    }

    /// A hiss that dies away over `seconds`.
    pub fn noise(seconds: impl Number) -> Self {
        Self::sweep(Wave::Noise, 12_000, 12_000, seconds)
    }

    /// A tune of `notes` with spaces between them, each lasting `seconds`.
    ///
    /// A note is a letter, an optional `#` or `b`, and an octave from 0 to 8: `A4` is 440 Hz.
    /// A `-` holds the note before it, and a `.` is a rest. Anything else is an error.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let fanfare = Sound::melody(Wave::Square, "C4 E4 G4 . Bb4 C5 - -", 0.25)?;
    /// assert_eq!(fanfare.duration(), 2.0);
    /// # Ok::<(), anyhow::Error>(())
    /// ```
    pub fn melody(wave: Wave, notes: &str, seconds: impl Number) -> Result<Self> {
        let notes = parse(notes, seconds.to_f32())?;
        Ok(synthesise(wave, Envelope::Fading, &notes))
    }

    /// The sound whose level, from -1 to 1, is `level(t)` at `t` seconds.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let bell = Sound::from_fn(1.0, |t| (TAU * 880.0 * t).sin() * (-6.0 * t).exp() * 0.3);
    /// ```
    pub fn from_fn(seconds: impl Number, mut level: impl FnMut(f32) -> f32) -> Self {
        let times = (0..frames_in(seconds.to_f32())).map(|i| i as f32 / RATE as f32);
        Self::new(RATE, times.map(|t| [level(t); 2]))
    }

    /// A short tick, for a menu or a bounce.
    pub fn blip() -> Self {
        preset!(Sound::sweep(Wave::Square, 660, 660, 0.06))
    }

    /// Two bright notes, for picking something up.
    pub fn coin() -> Self {
        preset!({
            let notes = [(1047.0, 1047.0, 0.06), (1568.0, 1568.0, 0.22)];
            synthesise(Wave::Square, Envelope::Fading, &notes)
        })
    }

    /// A long, low rumble.
    pub fn explosion() -> Self {
        preset!(Sound::sweep(Wave::Noise, 1800, 90, 0.7))
    }

    /// A short crunch, for taking damage.
    pub fn hit() -> Self {
        preset!(Sound::sweep(Wave::Noise, 3500, 400, 0.14))
    }

    /// A rising hop.
    pub fn jump() -> Self {
        preset!(Sound::sweep(Wave::Square, 220, 700, 0.18))
    }

    /// A falling zap, for a shot.
    pub fn laser() -> Self {
        preset!(Sound::sweep(Wave::Saw, 1700, 180, 0.2))
    }

    /// Three rising slides, for a reward.
    pub fn power_up() -> Self {
        preset!({
            let notes = [(330., 660., 0.1), (440., 880., 0.1), (587., 1319., 0.25)];
            synthesise(Wave::Square, Envelope::Fading, &notes)
        })
    }
}

fn frames_in(seconds: f32) -> usize {
    ((seconds * RATE as f32).round() as usize).min(MAX_FRAMES)
}

fn synthesise(wave: Wave, envelope: Envelope, notes: &[Note]) -> Sound {
    let mut levels = Vec::new();
    let mut rng = Rng::new(0);
    for &(from, to, seconds) in notes {
        let count = frames_in(seconds).min(MAX_FRAMES - levels.len());
        if !(from > 0.0 && to > 0.0) {
            levels.resize(levels.len() + count, 0.0);
            continue;
        }
        // In cycles a frame. A slide by equal ratios is heard as even.
        let [mut step, last] = [from, to].map(|hz| (f64::from(hz) / f64::from(RATE)).min(0.49));
        let slide = (last / step).powf(1.0 / count as f64);
        let (mut phase, mut noise) = (0.0, rng.float(-1..=1));
        levels.extend((0..count).map(|i| {
            let level = wave.level(phase as f32, step as f32, noise);
            phase += step;
            step *= slide;
            if phase >= 1.0 {
                (phase, noise) = (phase - 1.0, rng.float(-1..=1));
            }
            let left = (count - 1 - i) as f32;
            let fall = match envelope {
                Envelope::Steady => left / RAMP,
                Envelope::Fading => left / count as f32,
            };
            level * LEVEL * fall.min(i as f32 / RAMP).min(1.0)
        }));
    }
    Sound::new(RATE, levels.iter().map(|&level| [level; 2]))
}

impl Wave {
    /// The level at `phase`, from 0 to 1, of a wave that advances by `step` a frame.
    fn level(self, phase: f32, step: f32, noise: f32) -> f32 {
        match self {
            Self::Sine => (phase * TAU).sin(),
            Self::Triangle => 1.0 - 4.0 * (phase - 0.5).abs(),
            Self::Square => {
                let opposite = phase + if phase < 0.5 { 0.5 } else { -0.5 };
                saw(phase, step) - saw(opposite, step)
            }
            Self::Saw => saw(phase, step),
            Self::Noise => noise,
        }
    }
}

/// A ramp whose drop is spread over two frames (polyBLEP). A sharp one puts high notes out of tune.
fn saw(phase: f32, step: f32) -> f32 {
    let after = (1.0 - phase / step).max(0.0);
    let before = (1.0 - (1.0 - phase) / step).max(0.0);
    2.0 * phase - 1.0 + after * after - before * before
}

fn parse(text: &str, seconds: f32) -> Result<Vec<Note>> {
    ensure!(
        seconds > 0.0,
        "a melody's notes must last more than 0 seconds, not {seconds}"
    );
    let mut notes: Vec<Note> = Vec::new();
    for (index, word) in text.split_whitespace().enumerate() {
        let place = index + 1;
        ensure!(
            frames_in(place as f32 * seconds) < MAX_FRAMES,
            "note {place} of the melody ends past the limit of 23 minutes"
        );
        match (word, notes.last_mut()) {
            ("-", Some((_, _, length))) => *length += seconds,
            ("-" | ".", _) => notes.push((0.0, 0.0, seconds)),
            _ => {
                let hertz = frequency(word).with_context(|| {
                    format!(
                        "note {place} of the melody is {word:?}; \
                         write one like C4, F#5 or Bb3, \"-\" to hold or \".\" to rest"
                    )
                })?;
                notes.push((hertz, hertz, seconds));
            }
        }
    }
    Ok(notes)
}

fn frequency(note: &str) -> Option<f32> {
    let (letter, shift, octave) = match *note.as_bytes() {
        [letter, octave] => (letter, 0.0, octave),
        [letter, b'#', octave] => (letter, 1.0, octave),
        [letter, b'b', octave] => (letter, -1.0, octave),
        _ => return None,
    };
    let key = "C D EF G A B".find(char::from(letter.to_ascii_uppercase()))? as f32;
    let octave = char::from(octave).to_digit(9)? as f32;
    Some(440.0 * (octave - 4.0 + (key + shift - 9.0) / 12.0).exp2())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(sound: &Sound) -> Vec<f32> {
        sound.samples().frames.iter().map(|f| f.left).collect()
    }

    fn cycles(levels: &[f32]) -> usize {
        let rises = |pair: &&[f32]| pair[0] < 0.0 && pair[1] >= 0.0;
        levels.windows(2).filter(rises).count()
    }

    #[test]
    fn a_one_second_tone_has_as_many_cycles_as_hertz() {
        for wave in [Wave::Sine, Wave::Triangle, Wave::Square, Wave::Saw] {
            for hertz in [55, 440, 3001] {
                let counted = cycles(&levels(&Sound::tone(wave, hertz, 1)));
                assert!(counted.abs_diff(hertz) <= 1, "{wave:?} {hertz}: {counted}");
            }
        }
    }

    #[test]
    fn a_sweep_moves_by_equal_ratios() {
        // The integral of 200 * 4^t over a second is 600 / ln 4.
        let counted = cycles(&levels(&Sound::sweep(Wave::Sine, 200, 800, 1)));
        assert!(counted.abs_diff(433) <= 1, "{counted}");
    }

    #[test]
    fn a_melody_plays_its_notes_holds_and_rests() {
        let tune = levels(&Sound::melody(Wave::Sine, "A4 c4\r\n. F#5 Bb2 -", 1).unwrap());
        let counted: Vec<_> = tune.chunks(48_000).map(cycles).collect();
        assert_eq!(counted.len(), 6);
        for (counted, hertz) in counted.iter().zip([440, 262, 0, 740, 117, 117]) {
            assert!(counted.abs_diff(hertz) <= 1, "{counted} for {hertz}");
        }
    }

    #[test]
    fn a_bad_melody_is_an_error_that_names_the_note() {
        for note in ["H4", "C", "C9", "C##4", "é4", "4"] {
            let error = Sound::melody(Wave::Sine, &format!("C4 {note}"), 0.1).unwrap_err();
            let expected = format!("note 2 of the melody is {note:?}");
            assert!(error.to_string().starts_with(&expected), "{error}");
        }
        for seconds in [0.0, f32::NAN, 1e9] {
            assert!(Sound::melody(Wave::Sine, "C4", seconds).is_err());
        }
    }

    #[test]
    fn presets_are_audible_distinct_repeatable_and_free_of_clicks() {
        use Sound as S;
        let presets = [S::blip, S::coin, S::explosion, S::hit, S::jump, S::laser];
        let mut seen = Vec::new();
        for preset in presets.into_iter().chain([S::power_up as fn() -> S]) {
            let levels = levels(&preset());
            let peak = levels.iter().fold(0.0, |peak, l| l.abs().max(peak));
            assert!((0.2..=0.301).contains(&peak), "{peak}");
            assert_eq!((levels[0], levels[levels.len() - 1]), (0.0, 0.0));
            assert!(preset() == preset() && !seen.contains(&preset()));
            seen.push(preset());
        }
    }

    #[test]
    fn odd_numbers_give_silence_or_a_bounded_sound() {
        let odd = [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e-30, 1e30];
        for (from, to) in odd.into_iter().flat_map(|a| odd.map(|b| (a, b))) {
            let sound = Sound::sweep(Wave::Square, from, to, 0.01);
            assert!(levels(&sound).iter().all(|l| l.abs() <= 0.301));
        }
        assert_eq!(Sound::noise(f32::NAN), Sound::default());
        assert_eq!(Sound::noise(-1).duration(), 0.0);
        assert_eq!(levels(&Sound::from_fn(0.001, |_| f32::NAN)), [0.0; 48]);
    }
}
