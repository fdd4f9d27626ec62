//! What cues leave behind. A rewind, a fast-forward and a new sound device all start from this.

use super::cue::{Cue, Playback};

/// The most effects that are heard at once.
pub(super) const VOICES: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Lasting {
    /// Of everything, of the music and of the effects.
    volumes: [f32; 3],
    music: Option<Playback>,
    loops: Vec<Playback>,
}

impl Default for Lasting {
    fn default() -> Self {
        Self {
            volumes: [1.0; 3],
            music: None,
            loops: Vec::new(),
        }
    }
}

impl Lasting {
    pub fn follow(&mut self, cue: &Cue) {
        match cue {
            Cue::Play(playback) if playback.looping => {
                self.loops.retain(|old| old.sound != playback.sound);
                self.loops.push(playback.clone());
                // The mixer has no more voices, and sounds that are made afresh would pile up.
                self.loops.drain(..self.loops.len().saturating_sub(VOICES));
            }
            Cue::Play(_) => {}
            Cue::Stop(sound) => self.loops.retain(|old| old.sound != *sound),
            Cue::Music(playback) => self.music = Some(playback.clone()),
            Cue::StopMusic { .. } => self.music = None,
            Cue::Volume(volume) => self.volumes[0] = *volume,
            Cue::MusicVolume(volume) => self.volumes[1] = *volume,
            Cue::EffectsVolume(volume) => self.volumes[2] = *volume,
        }
    }

    /// Appends the cues that bring a new mixer to this.
    pub fn restore(&self, cues: &mut Vec<Cue>) {
        Self::default().changes_to(self, cues);
    }

    /// Appends the cues that turn this into `target`.
    pub fn changes_to(&self, target: &Self, cues: &mut Vec<Cue>) {
        let setters = [Cue::Volume, Cue::MusicVolume, Cue::EffectsVolume];
        for ((set, was), is) in setters.into_iter().zip(self.volumes).zip(target.volumes) {
            cues.extend((was != is).then(|| set(is)));
        }
        if self.music != target.music {
            let music = target.music.clone();
            cues.push(music.map_or(Cue::StopMusic { fade: 0.0 }, Cue::Music));
        }
        let ended = |old: &&Playback| target.loops.iter().all(|new| new.sound != old.sound);
        let stops = self.loops.iter().filter(ended);
        cues.extend(stops.map(|old| Cue::Stop(old.sound.clone())));
        let starts = target.loops.iter().filter(|new| !self.loops.contains(new));
        cues.extend(starts.cloned().map(Cue::Play));
    }
}

impl Cue {
    /// Replaces cues that nobody has heard, from the first on, with those that still matter.
    pub(crate) fn keep_lasting(cues: &mut Vec<Self>) {
        let mut lasting = Lasting::default();
        cues.drain(..).for_each(|cue| lasting.follow(&cue));
        lasting.restore(cues);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audio::Sound;

    #[test]
    fn only_volumes_the_last_music_and_running_loops_outlast_a_fast_forward() {
        let [first, second] = [Sound::coin(), Sound::jump()].map(|s| Cue::Music(s.into()));
        let [hum, higher] = [1, 2].map(|pitch| Cue::Play(Sound::laser().looping().pitch(pitch)));
        let mut cues = vec![
            first,
            Cue::Volume(0.2),
            hum,
            Cue::Play(Sound::blip().looping()),
            second.clone(),
            Cue::MusicVolume(0.3),
            Cue::Volume(0.5),
            Cue::Stop(Sound::blip()),
            higher.clone(),
            Cue::Play(Sound::hit().into()),
        ];
        Cue::keep_lasting(&mut cues);
        let volumes = [Cue::Volume(0.5), Cue::MusicVolume(0.3)];
        assert_eq!(cues, [volumes, [second, higher]].concat());
    }
}
