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
    /// Play an effect: once, or round and round if it is [`looping`](Playback::looping).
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
    /// Set the volume of the music.
    MusicVolume(f32),
    /// Set the volume of the effects.
    EffectsVolume(f32),
}

impl Cue {
    /// Whether this plays `sound`, as an effect or as music, at any volume, pitch or pan.
    pub fn plays(&self, sound: &Sound) -> bool {
        matches!(self, Self::Play(playback) | Self::Music(playback) if playback.sound == *sound)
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
    /// How far the pitch may stray at random, from 0 to 1: 0.1 is up to 10% either way.
    pub vary: f32,
    /// Whether an effect repeats until it is stopped.
    pub looping: bool,
}

impl Playback {
    /// This sound, repeating until [`stop_sound`](crate::Ctx::stop_sound).
    pub fn looping(self) -> Self {
        Self {
            looping: true,
            ..self
        }
    }
}

impl Sound {
    /// This sound, repeating until [`stop_sound`](crate::Ctx::stop_sound). To play it again while
    /// it loops starts no second copy: the one that plays glides to the new volume, pitch and pan.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let hum = Sound::tone(Wave::Saw, 80, 1);
    /// let app = AppBuilder::new(1.0).on_update_with(|speed, ctx| ctx.play(hum.looping().pitch(speed)));
    /// ```
    pub fn looping(&self) -> Playback {
        Playback::from(self).looping()
    }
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
    vary "This sound at a slightly different pitch each time: 0.1 is up to 10% higher or lower. It uses none of the game's random numbers."
}

impl From<Sound> for Playback {
    fn from(sound: Sound) -> Self {
        Self {
            sound,
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            fade: 0.0,
            vary: 0.0,
            looping: false,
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
