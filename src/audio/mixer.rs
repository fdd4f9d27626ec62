//! Carries out cues on a kira mixer, whatever that mixer is connected to.

use std::cmp::Reverse;
use std::time::Duration;

use kira::backend::Backend;
use kira::effect::compressor::CompressorBuilder;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::sound::{PlaybackState, Region};
use kira::track::{MainTrackBuilder, TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Easing, Panning, PlaybackRate, Tween};

use super::lasting::VOICES;
use super::sound::Samples;
use super::{Cue, Playback};
use crate::math::Rng;

pub(crate) struct Mixer<B: Backend> {
    pub manager: AudioManager<B>,
    /// Each kind has a track, with its own volume and its own room for sounds.
    effects_track: TrackHandle,
    music_track: TrackHandle,
    /// The oldest first.
    effects: Vec<Voice>,
    music: Option<Voice>,
    /// For `vary`.
    rng: Rng,
}

/// A sound that is playing.
struct Voice {
    playback: Playback,
    /// What the sound held when it started.
    samples: Samples,
    /// The factor on its pitch that `vary` chose.
    detune: f32,
    handle: StaticSoundHandle,
}

impl Voice {
    /// `None` if the track is full, as when hundreds start at once and one more would not be heard.
    fn start(playback: Playback, track: &mut TrackHandle, rng: &mut Rng) -> Option<Self> {
        let samples = playback.sound.samples();
        // kira never returns from looping a sound of no length.
        samples.frames.first()?;
        let detune = 1.0 + within(playback.vary, 0.0, 0.0, 1.0) * rng.float(-1..1);
        let data = StaticSoundData {
            sample_rate: samples.rate,
            frames: samples.frames.clone(),
            settings: Default::default(),
            slice: None,
        };
        let data = data
            .volume(decibels(playback.volume))
            .playback_rate(rate(playback.pitch * detune))
            .panning(panning(playback.pan))
            .loop_region(playback.looping.then(|| Region::from(..)))
            .fade_in_tween((playback.fade > 0.0).then(|| fade_in(playback.fade)));
        Some(Self {
            handle: track.play(data).ok()?,
            playback,
            samples,
            detune,
        })
    }

    fn glide_to(&mut self, playback: Playback) {
        // Setting a value again would start its glide again.
        if self.playback != playback {
            let (handle, glide) = (&mut self.handle, tween(playback.fade, Easing::Linear));
            handle.set_volume(decibels(playback.volume), glide);
            handle.set_playback_rate(rate(playback.pitch * self.detune), glide);
            handle.set_panning(panning(playback.pan), glide);
        }
        self.playback = playback;
    }

    fn stop(mut self, fade: f32) {
        self.handle.stop(fade_out(fade));
    }
}

impl<B: Backend> Mixer<B> {
    pub fn new(backend_settings: B::Settings) -> Result<Self, B::Error> {
        // Turns down a mix that passes full scale, which would otherwise crackle.
        let limiter = CompressorBuilder::new()
            .threshold(0.0)
            .ratio(1000.0)
            .attack_duration(Duration::ZERO);
        let mut manager = AudioManager::new(AudioManagerSettings {
            capacities: Default::default(),
            main_track_builder: MainTrackBuilder::new().with_effect(limiter),
            internal_buffer_size: 128,
            backend_settings,
        })?;
        let mut track = || {
            let track = manager.add_sub_track(TrackBuilder::new().sound_capacity(4 * VOICES));
            track.expect("a new mixer has room for two tracks")
        };
        Ok(Self {
            effects_track: track(),
            music_track: track(),
            manager,
            effects: Vec::new(),
            music: None,
            rng: Rng::new(0),
        })
    }

    pub fn play(&mut self, cue: Cue) {
        let glide = Tween::default();
        match cue {
            Cue::Play(playback) => self.play_effect(playback),
            Cue::Stop(sound) => (self.effects)
                .extract_if(.., |voice| voice.playback.sound == sound)
                .for_each(|voice| voice.stop(0.0)),
            Cue::Music(playback) => self.play_music(playback.looping()),
            Cue::StopMusic { fade } => self.stop_music(fade),
            Cue::Volume(to) => self.manager.main_track().set_volume(decibels(to), glide),
            Cue::MusicVolume(to) => self.music_track.set_volume(decibels(to), glide),
            Cue::EffectsVolume(to) => self.effects_track.set_volume(decibels(to), glide),
        }
    }

    /// Starts a new mixer off with the music, loops and volumes that an earlier one would have.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn take_up(&mut self, lasting: &super::Lasting) {
        let mut cues = Vec::new();
        lasting.restore(&mut cues);
        cues.into_iter().for_each(|cue| self.play(cue));
    }

    /// Restarts the music and the loops whose files have been reloaded.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn refresh(&mut self) {
        let stale = |voice: &Voice| {
            voice.playback.looping && voice.samples != voice.playback.sound.samples()
        };
        if let Some(music) = self.music.as_ref().filter(|music| stale(music)) {
            self.play_music(music.playback.clone());
        }
        while let Some(index) = self.effects.iter().position(stale) {
            let old = self.effects.remove(index);
            self.play_effect(old.playback.clone());
            old.stop(0.0);
        }
    }

    fn play_effect(&mut self, playback: Playback) {
        let is_its_loop = |voice: &&mut Voice| {
            playback.looping && voice.playback.looping && voice.playback.sound == playback.sound
        };
        if let Some(voice) = self.effects.iter_mut().find(is_its_loop) {
            return voice.glide_to(playback);
        }
        self.effects
            .retain(|voice| voice.handle.state() != PlaybackState::Stopped);
        self.effects.extend(Voice::start(
            playback,
            &mut self.effects_track,
            &mut self.rng,
        ));
        if self.effects.len() > VOICES {
            self.effects.remove(self.least_missed()).stop(0.0);
        }
    }

    /// The oldest copy of the sound that has the most. A loop goes only if all are loops.
    fn least_missed(&self) -> usize {
        let rank = |&index: &usize| {
            let Voice {
                playback, samples, ..
            } = &self.effects[index];
            let copies = self
                .effects
                .iter()
                .filter(|other| other.samples.is_like(samples));
            (playback.looping, Reverse(copies.count()))
        };
        (0..self.effects.len()).min_by_key(rank).unwrap_or(0)
    }

    fn play_music(&mut self, playback: Playback) {
        let samples = playback.sound.samples();
        if let Some(music) = self.music.as_mut().filter(|music| music.samples == samples) {
            music.samples = samples;
            return music.glide_to(playback);
        }
        self.stop_music(playback.fade);
        self.music = Voice::start(playback, &mut self.music_track, &mut self.rng);
    }

    fn stop_music(&mut self, fade: f32) {
        if let Some(music) = self.music.take() {
            music.stop(fade);
        }
    }
}

fn within(value: f32, least: f32, default: f32, most: f32) -> f32 {
    if value.is_nan() {
        default
    } else {
        value.clamp(least, most)
    }
}

fn decibels(volume: f32) -> Decibels {
    let decibels = 20.0 * within(volume, 0.0, 1.0, 4.0).log10();
    Decibels(decibels.max(Decibels::SILENCE.0))
}

fn rate(pitch: f32) -> PlaybackRate {
    PlaybackRate(within(pitch, 1.0 / 16.0, 1.0, 16.0).into())
}

fn panning(pan: f32) -> Panning {
    Panning(within(pan, -1.0, 0.0, 1.0))
}

// kira fades evenly in decibels, which leaves a hole in a cross-fade. These curves fill it.
fn fade_in(seconds: f32) -> Tween {
    tween(seconds, Easing::OutPowi(4))
}

fn fade_out(seconds: f32) -> Tween {
    tween(seconds, Easing::InPowi(4))
}

/// No change is quicker than 10 ms, since a step in level is heard as a click.
fn tween(seconds: f32, easing: Easing) -> Tween {
    Tween {
        duration: Duration::from_secs_f32(within(seconds, 0.01, 0.01, 3600.0)),
        easing,
        ..Tween::default()
    }
}

#[cfg(test)]
mod tests;
