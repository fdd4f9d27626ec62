//! Carries out cues on a kira mixer, whatever that mixer is connected to.

use std::collections::VecDeque;
use std::time::Duration;

use kira::backend::Backend;
use kira::effect::compressor::CompressorBuilder;
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::{MainTrackBuilder, TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Easing, Panning, PlaybackRate, Tween};

use super::sound::Samples;
use super::{Cue, Playback, Sound};

/// The most effects heard at once. One more ends the oldest.
const VOICES: usize = 64;

pub(crate) struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    /// Effects have their own track, so that a flood of them leaves room for the music.
    track: TrackHandle,
    effects: VecDeque<(Sound, StaticSoundHandle)>,
    music: Option<Music>,
}

struct Music {
    playback: Playback,
    /// What the sound held when it started.
    samples: Samples,
    handle: StaticSoundHandle,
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
        let track = manager
            .add_sub_track(TrackBuilder::new().sound_capacity(4 * VOICES))
            .expect("a new mixer has room for a track");
        Ok(Self {
            manager,
            track,
            effects: VecDeque::new(),
            music: None,
        })
    }

    pub fn play(&mut self, cue: Cue) {
        match cue {
            Cue::Play(playback) => self.play_effect(playback),
            Cue::Stop(sound) => self.effects.retain_mut(|(playing, handle)| {
                let stop = *playing == sound;
                if stop {
                    handle.stop(fade_out(0.0));
                }
                !stop
            }),
            Cue::Music(playback) => self.play_music(playback),
            Cue::StopMusic { fade } => self.stop_music(fade),
            Cue::Volume(volume) => {
                let main = self.manager.main_track();
                main.set_volume(decibels(volume), Tween::default());
            }
        }
    }

    /// Restarts the music if its file has been reloaded.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn refresh(&mut self) {
        if let Some(music) = &self.music
            && music.samples != music.playback.sound.samples()
        {
            self.play_music(music.playback.clone());
        }
    }

    fn play_effect(&mut self, playback: Playback) {
        self.effects
            .retain(|(_, handle)| handle.state() != PlaybackState::Stopped);
        // The track is full only when hundreds start at once, and one more would not be heard.
        let Ok(handle) = self.track.play(data(&playback, playback.sound.samples())) else {
            return;
        };
        self.effects.push_back((playback.sound, handle));
        if self.effects.len() > VOICES
            && let Some((_, mut oldest)) = self.effects.pop_front()
        {
            oldest.stop(fade_out(0.0));
        }
    }

    fn play_music(&mut self, playback: Playback) {
        let samples = playback.sound.samples();
        if let Some(music) = self.music.as_mut().filter(|m| m.samples == samples) {
            // Setting a value again would start its glide again.
            if music.playback != playback {
                let (handle, glide) = (&mut music.handle, tween(playback.fade, Easing::Linear));
                handle.set_volume(decibels(playback.volume), glide);
                handle.set_playback_rate(rate(playback.pitch), glide);
                handle.set_panning(panning(playback.pan), glide);
            }
            (music.playback, music.samples) = (playback, samples);
            return;
        }
        self.stop_music(playback.fade);
        // kira never returns from looping a sound of no length.
        if samples.frames.is_empty() {
            return;
        }
        let looped = data(&playback, samples.clone()).loop_region(..);
        self.music = self.manager.play(looped).ok().map(|handle| Music {
            playback,
            samples,
            handle,
        });
    }

    fn stop_music(&mut self, fade: f32) {
        if let Some(mut music) = self.music.take() {
            music.handle.stop(fade_out(fade));
        }
    }
}

fn data(playback: &Playback, samples: Samples) -> StaticSoundData {
    let data = StaticSoundData {
        sample_rate: samples.rate,
        frames: samples.frames,
        settings: Default::default(),
        slice: None,
    };
    data.volume(decibels(playback.volume))
        .playback_rate(rate(playback.pitch))
        .panning(panning(playback.pan))
        .fade_in_tween((playback.fade > 0.0).then(|| fade_in(playback.fade)))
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
