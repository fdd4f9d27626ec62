//! What a hook can ask of the speaker.

use super::Ctx;
use crate::audio::{Cue, Playback, Sound};
use crate::math::Number;

/// Sound. These calls compile and can be tested everywhere; hearing them needs the `audio` feature.
impl Ctx {
    /// Plays a sound on top of whatever is playing: once, unless it is [`looping`](Sound::looping).
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let (jump, hit) = (Sound::jump(), Sound::hit());
    /// let app = AppBuilder::new(())
    ///     .on_press_with(Key::Space, |_, ctx| ctx.play(&jump))
    ///     .on_press_with(Key::X, |_, ctx| ctx.play(hit.volume(0.5).pitch(2).pan(-1)));
    /// ```
    pub fn play(&mut self, sound: impl Into<Playback>) {
        self.cue(Cue::Play(sound.into()));
    }

    /// Stops every copy of `sound` that [`play`](Self::play) started.
    pub fn stop_sound(&mut self, sound: &Sound) {
        self.cue(Cue::Stop(sound.clone()));
    }

    /// Loops a sound in place of the current music.
    ///
    /// If it is the current music, it plays on, and glides to the new volume, pitch and pan.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let tune = Sound::melody(Wave::Triangle, "C3 G3 E3 G3", 0.25)?;
    /// let app = AppBuilder::new(()).on_init_with(|_, ctx| ctx.play_music(tune.fade(2)));
    /// # Ok::<(), anyhow::Error>(())
    /// ```
    pub fn play_music(&mut self, music: impl Into<Playback>) {
        self.cue(Cue::Music(music.into()));
    }

    /// Fades the music out over `seconds`, which may be 0.
    pub fn stop_music(&mut self, seconds: impl Number) {
        let fade = seconds.to_f32();
        self.cue(Cue::StopMusic { fade });
    }

    /// Sets the volume of all sound: 0 mutes it, and 1 is the default.
    pub fn set_volume(&mut self, volume: impl Number) {
        self.cue(Cue::Volume(volume.to_f32()));
    }

    /// Sets the volume of the music, as for an options screen. It multiplies the others.
    pub fn set_music_volume(&mut self, volume: impl Number) {
        self.cue(Cue::MusicVolume(volume.to_f32()));
    }

    /// Sets the volume of everything that [`play`](Self::play) starts. It multiplies the others.
    pub fn set_effects_volume(&mut self, volume: impl Number) {
        self.cue(Cue::EffectsVolume(volume.to_f32()));
    }

    fn cue(&mut self, cue: Cue) {
        self.world.sound.follow(&cue);
        self.cues.push(cue);
    }
}
