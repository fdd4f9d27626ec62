//! Renders the mix with no device, and measures it.

use std::f32::consts::{SQRT_2, TAU};

use kira::backend::Renderer;

use super::*;
use crate::audio::Sound;

/// Not the synthesiser's rate, so that resampling is tested too.
const RATE: u32 = 44_100;

struct Offline(Option<Renderer>);

impl Backend for Offline {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0 = Some(renderer);
        Ok(())
    }
}

fn mixer(cues: impl IntoIterator<Item = Cue>) -> Mixer<Offline> {
    let mut mixer = Mixer::new(()).unwrap();
    cues.into_iter().for_each(|cue| mixer.play(cue));
    mixer
}

/// The next `seconds` of the left and the right channel.
fn listen(mixer: &mut Mixer<Offline>, seconds: f32) -> [Vec<f32>; 2] {
    let renderer = mixer.manager.backend_mut().0.as_mut().unwrap();
    let mut out = vec![0.0; 2 * (seconds * RATE as f32) as usize];
    for block in out.chunks_mut(1024) {
        renderer.on_start_processing();
        renderer.process(block, 2);
    }
    [0, 1].map(|side| out.iter().skip(side).step_by(2).copied().collect())
}

/// The amplitude of one frequency: a single term of the Fourier transform.
fn level(samples: &[f32], hertz: f32) -> f32 {
    let (mut sin, mut cos) = (0.0, 0.0);
    for (i, sample) in samples.iter().enumerate() {
        let angle = TAU * hertz * i as f32 / RATE as f32;
        sin += sample * angle.sin();
        cos += sample * angle.cos();
    }
    2.0 * f32::hypot(sin, cos) / samples.len() as f32
}

#[track_caller]
fn assert_level(samples: &[f32], hertz: f32, expected: f32) {
    let level = level(samples, hertz);
    assert!((level - expected).abs() < 0.005, "{level} at {hertz} Hz");
}

/// One second at half of full scale.
fn sine(hertz: f32) -> Sound {
    Sound::from_fn(1, |t| 0.5 * (TAU * hertz * t).sin())
}

#[test]
fn an_effect_plays_once_at_its_own_pitch_and_level() {
    let mut mixer = mixer([Cue::Play(sine(440.0).into())]);
    for side in listen(&mut mixer, 1.0) {
        assert_level(&side, 440.0, 0.5);
        assert_level(&side, 441.0, 0.0);
    }
    assert_level(&listen(&mut mixer, 0.5)[0], 440.0, 0.0);
}

#[test]
fn volume_pitch_and_pan_do_what_they_say() {
    let mut mixer = mixer([
        Cue::Play(sine(300.0).volume(0.2).pitch(1.5)),
        Cue::Play(sine(1000.0).volume(0.5).pan(-1)),
        Cue::Play(sine(2000.0).volume(0)),
    ]);
    let [left, right] = listen(&mut mixer, 0.5);
    assert_level(&right, 450.0, 0.1);
    assert_level(&right, 300.0, 0.0);
    assert_level(&left, 1000.0, 0.25 * SQRT_2);
    assert_level(&right, 1000.0, 0.0);
    assert_level(&left, 2000.0, 0.0);
}

#[test]
fn music_loops_without_a_gap_and_is_not_restarted_by_asking_again() {
    let mut mixer = mixer([]);
    let mut heard = Vec::new();
    for _ in 0..30 {
        mixer.play(Cue::Music(sine(443.0).into()));
        heard.extend(&listen(&mut mixer, 0.1)[0]);
    }
    assert_level(&heard, 443.0, 0.5);
    mixer.play(Cue::Music(sine(443.0).volume(0.5).pitch(2)));
    listen(&mut mixer, 0.1);
    assert_level(&listen(&mut mixer, 1.0)[0], 886.0, 0.25);
}

#[test]
fn new_music_cross_fades_with_the_old_and_fades_out_when_stopped() {
    let mut mixer = mixer([Cue::Music(sine(400.0).into())]);
    listen(&mut mixer, 0.5);
    mixer.play(Cue::Music(sine(700.0).fade(1)));
    let [fade, _] = listen(&mut mixer, 1.0);
    let tenths = |hertz| Vec::from_iter(fade.chunks(4410).map(|part| level(part, hertz)));
    let (old, new) = (tenths(400.0), tenths(700.0));
    assert!(old.is_sorted_by(|a, b| a >= b) && new.is_sorted());
    assert!(old[0] > 0.49 && new[0] < 0.02, "{old:?} {new:?}");
    assert!(old.iter().zip(&new).all(|(a, b)| a.hypot(*b) > 0.42));
    let [after, _] = listen(&mut mixer, 0.5);
    assert_level(&after, 400.0, 0.0);
    assert_level(&after, 700.0, 0.5);

    mixer.play(Cue::StopMusic { fade: 0.5 });
    assert!((0.1..0.4).contains(&level(&listen(&mut mixer, 0.5)[0], 700.0)));
    assert_level(&listen(&mut mixer, 0.5)[0], 700.0, 0.0);
}

#[test]
fn stopping_an_effect_leaves_the_others_and_the_main_volume_scales_them() {
    let [low, high] = [400.0, 700.0].map(sine);
    let mut mixer = mixer([&low, &low, &high].map(|sound| Cue::Play(sound.volume(0.5))));
    mixer.play(Cue::Stop(low));
    mixer.play(Cue::Volume(0.4));
    listen(&mut mixer, 0.1);
    let [heard, _] = listen(&mut mixer, 0.5);
    assert_level(&heard, 400.0, 0.0);
    assert_level(&heard, 700.0, 0.1);
}

#[test]
fn a_flood_of_effects_shuts_out_neither_the_music_nor_the_next_effect() {
    let silence = Sound::from_fn(5, |_| 0.0);
    let mut mixer = mixer(vec![Cue::Play(silence.into()); 1000]);
    mixer.play(Cue::Music(sine(400.0).volume(0.5)));
    listen(&mut mixer, 0.05);
    mixer.play(Cue::Play(sine(700.0).volume(0.5)));
    let [heard, _] = listen(&mut mixer, 0.2);
    assert_level(&heard, 400.0, 0.25);
    assert_level(&heard, 700.0, 0.25);
}

#[test]
fn copies_of_a_flooding_sound_give_way_before_a_long_one() {
    let long = Sound::from_fn(4, |t| 0.5 * (TAU * 400.0 * t).sin());
    let mut mixer = mixer([Cue::Play(long.into())]);
    for _ in 0..70 {
        mixer.play(Cue::Play(sine(2000.0).volume(0.001)));
        listen(&mut mixer, 0.01);
    }
    listen(&mut mixer, 2.0);
    assert_level(&listen(&mut mixer, 1.0)[0], 400.0, 0.5);
}

#[test]
fn a_loop_that_is_asked_for_again_glides_and_ends_only_when_stopped() {
    let hum = sine(400.0);
    let mut mixer = mixer([]);
    let mut heard = Vec::new();
    for _ in 0..30 {
        mixer.play(Cue::Play(hum.looping()));
        heard.extend(&listen(&mut mixer, 0.1)[0]);
    }
    assert_level(&heard, 400.0, 0.5);
    mixer.play(Cue::Play(hum.looping().pitch(1.5).volume(0.5)));
    listen(&mut mixer, 0.1);
    let [heard, _] = listen(&mut mixer, 1.0);
    assert_level(&heard, 600.0, 0.25);
    assert_level(&heard, 400.0, 0.0);
    mixer.play(Cue::Stop(hum));
    listen(&mut mixer, 0.1);
    assert_level(&listen(&mut mixer, 0.5)[0], 600.0, 0.0);
}

#[test]
fn music_and_effects_each_have_a_volume() {
    let mut mixer = mixer([
        Cue::MusicVolume(0.2),
        Cue::EffectsVolume(0.6),
        Cue::Music(sine(400.0).into()),
        Cue::Play(sine(700.0).into()),
    ]);
    listen(&mut mixer, 0.1);
    let [heard, _] = listen(&mut mixer, 0.5);
    assert_level(&heard, 400.0, 0.1);
    assert_level(&heard, 700.0, 0.3);
}

#[test]
fn a_varied_sound_has_another_pitch_each_time_within_its_range() {
    let (mut mixer, tone) = (mixer([]), sine(1000.0));
    let mut hertz = [(); 12].map(|()| {
        mixer.play(Cue::Play(tone.vary(0.1)));
        let [heard, _] = listen(&mut mixer, 1.2);
        let rises = heard[..RATE as usize / 2].windows(2);
        2 * rises.filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count()
    });
    hertz.sort();
    assert!((896..980).contains(&hertz[0]), "{hertz:?}");
    assert!((1020..=1102).contains(&hertz[11]), "{hertz:?}");
}

#[test]
fn a_new_device_takes_up_the_music_loops_and_volume_but_no_old_effect() {
    let mut lasting = crate::audio::Lasting::default();
    let effects = [sine(700.0).looping(), sine(900.0).into()].map(Cue::Play);
    let others = [Cue::Music(sine(400.0).into()), Cue::Volume(0.5)];
    effects
        .iter()
        .chain(&others)
        .for_each(|cue| lasting.follow(cue));
    let mut mixer = mixer([]);
    mixer.take_up(&lasting);
    listen(&mut mixer, 0.1);
    let [heard, _] = listen(&mut mixer, 0.5);
    assert_level(&heard, 400.0, 0.25);
    assert_level(&heard, 700.0, 0.25);
    assert_level(&heard, 900.0, 0.0);
}

#[test]
fn an_overloaded_mix_is_turned_down_and_not_clipped() {
    let mut mixer = mixer(vec![Cue::Play(sine(400.0).into()); 10]);
    let [heard, _] = listen(&mut mixer, 0.5);
    // Clipping would put about 0.4 on the third harmonic.
    assert!(level(&heard, 1200.0) < 0.02);
    assert!((0.9..1.05).contains(&level(&heard, 400.0)));
}

#[test]
fn reloaded_music_is_heard_without_being_asked_for_again() {
    let music = sine(400.0);
    let mut mixer = mixer([Cue::Music((&music).into())]);
    music.0.replace(sine(700.0).0.get());
    mixer.refresh();
    listen(&mut mixer, 0.1);
    let [heard, _] = listen(&mut mixer, 0.5);
    assert_level(&heard, 400.0, 0.0);
    assert_level(&heard, 700.0, 0.5);
}

#[test]
fn odd_settings_and_empty_sounds_leave_the_mixer_working() {
    let (mut mixer, blip) = (mixer([]), Sound::blip());
    for odd in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, 0.0] {
        for playback in [
            blip.volume(odd).pitch(odd).pan(odd),
            blip.vary(odd),
            blip.fade(odd),
        ] {
            mixer.play(Cue::Play(playback.clone()));
            mixer.play(Cue::Music(playback));
        }
        mixer.play(Cue::Music(Sound::default().into()));
        mixer.play(Cue::Play(Sound::default().into()));
        mixer.play(Cue::Volume(odd));
        assert!(listen(&mut mixer, 0.1)[0].iter().all(|l| l.is_finite()));
    }
    mixer.play(Cue::Volume(1.0));
    listen(&mut mixer, 1.0);
    mixer.play(Cue::Play(sine(440.0).into()));
    assert_level(&listen(&mut mixer, 1.0)[0], 440.0, 0.5);
}
