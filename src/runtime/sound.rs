//! What a hook can ask of the speaker.

use super::Ctx;
use crate::audio::{Cue, Playback, Sound};
use crate::math::Number;

/// Sound. These calls compile and can be tested everywhere; hearing them needs the `audio` feature.
impl Ctx {
    /// Plays a sound once, on top of whatever is playing.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let (jump, hit) = (Sound::jump(), Sound::hit());
    /// let app = AppBuilder::new(())
    ///     .on_press_with(Key::Space, |_, ctx| ctx.play(&jump))
    ///     .on_press_with(Key::X, |_, ctx| ctx.play(hit.volume(0.5).pitch(2).pan(-1)));
    /// ```
    pub fn play(&mut self, sound: impl Into<Playback>) {
        self.cues.push(Cue::Play(sound.into()));
    }

    /// Stops every copy of `sound` that [`play`](Self::play) started.
    pub fn stop_sound(&mut self, sound: &Sound) {
        self.cues.push(Cue::Stop(sound.clone()));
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
        self.cues.push(Cue::Music(music.into()));
    }

    /// Fades the music out over `seconds`, which may be 0.
    pub fn stop_music(&mut self, seconds: impl Number) {
        let fade = seconds.to_f32();
        self.cues.push(Cue::StopMusic { fade });
    }

    /// Sets the volume of all sound: 0 mutes it, and 1 is the default.
    pub fn set_volume(&mut self, volume: impl Number) {
        self.cues.push(Cue::Volume(volume.to_f32()));
    }
}
