//! What a game asks of the speaker, as data.

use super::Sound;
use crate::math::Number;

/// One request to the speaker. A test reads them from [`Headless::sounds`](crate::Headless::sounds).
///
/// ```
/// # use onframe::prelude::*;
/// let cue = Cue::Play(Sound::coin().pitch(2));
/// assert!(cue.plays(&Sound::coin()));
/// assert!(matches!(cue, Cue::Play(Playback { pitch: 2.0, .. })));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cue {
    /// Play an effect once.
    Play(Playback),
    /// Stop every playing copy of an effect.
    Stop(Sound),
    /// Loop this in place of the current music.
    Music(Playback),
    /// End the music.
    StopMusic {
        /// The seconds it takes to die away.
        fade: f32,
    },
    /// Set the volume of everything.
    Volume(f32),
}

impl Cue {
    /// Whether this plays `sound`, as an effect or as music, at any volume, pitch or pan.
    pub fn plays(&self, sound: &Sound) -> bool {
        matches!(self, Self::Play(playback) | Self::Music(playback) if playback.sound == *sound)
    }

    /// Keeps the cues that would still be heard long after: the last volume and the last music.
    pub(crate) fn keep_lasting(cues: &mut Vec<Self>) {
        let last = |kind: fn(&&Self) -> bool| cues.iter().rfind(kind).cloned();
        let volume = last(|cue| matches!(cue, Self::Volume(_)));
        let music = last(|cue| matches!(cue, Self::Music(_) | Self::StopMusic { .. }));
        *cues = volume.into_iter().chain(music).collect();
    }
}

/// A [`Sound`] and how to play it.
///
/// ```
/// # use onframe::prelude::*;
/// let far_left = Sound::hit().volume(0.3).pan(-1);
/// assert_eq!((far_left.volume, far_left.pitch), (0.3, 1.0));
/// ```
///
/// A value outside its range is played as the nearest end, and NaN as the default.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "pass it to `ctx.play` or `ctx.play_music`"]
#[non_exhaustive]
pub struct Playback {
    /// What is played.
    pub sound: Sound,
    /// A factor on the samples, 0 to 4. The default is 1.
    pub volume: f32,
    /// A factor on speed and frequency, 1/16 to 16. The default is 1, and 2 is an octave up.
    pub pitch: f32,
    /// From -1 (left) to 1 (right). The default is 0.
    pub pan: f32,
    /// The seconds it takes to fade in, and any music it replaces to fade out. The default is 0.
    pub fade: f32,
}

macro_rules! settings {
    ($($name:ident $doc:literal)*) => {
        impl Playback {$(
            #[doc = $doc]
            pub fn $name(self, $name: impl Number) -> Self {
                Self { $name: $name.to_f32(), ..self }
            }
        )*}

        impl Sound {$(
            #[doc = $doc]
            pub fn $name(&self, $name: impl Number) -> Playback {
                Playback::from(self).$name($name)
            }
        )*}
    };
}

settings! {
    volume "This sound at a volume: 0 is silent, and 1 is as it was made."
    pitch "This sound at a pitch: 2 is an octave up and twice as fast."
    pan "This sound from one side: -1 is left, 0 the middle and 1 right."
    fade "This sound fading in over some seconds, while any music it replaces fades out."
}

impl From<Sound> for Playback {
    fn from(sound: Sound) -> Self {
        Self {
            sound,
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            fade: 0.0,
        }
    }
}

impl From<&Sound> for Playback {
    fn from(sound: &Sound) -> Self {
        sound.clone().into()
    }
}

impl From<&Playback> for Playback {
    fn from(playback: &Playback) -> Self {
        playback.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_music_and_volume_outlast_a_fast_forward() {
        let [first, second] = [Sound::coin(), Sound::jump()].map(|s| Cue::Music(s.into()));
        let effect = Cue::Play(Sound::hit().into());
        let (loud, quiet) = (Cue::Volume(1.0), Cue::Volume(0.5));
        let mut cues = vec![first, loud, second.clone(), quiet.clone(), effect];
        Cue::keep_lasting(&mut cues);
        assert_eq!(cues, [quiet, second]);
    }
}
