use super::*;

fn rgb() -> Animation {
    Animation::new(image(&["rgb"]).grid(1, 1), 10)
}

/// The first pixel of the frame at each tenth of a second.
pub fn tenths(animation: &Animation, count: u8) -> String {
    let at = |tenth| art(animation.frame(f32::from(tenth) / 10.0))[0][..1].to_owned();
    (0..count).map(at).collect()
}

#[test]
fn frames_loop_stop_or_bounce_exactly_on_time() {
    assert_eq!(tenths(&rgb(), 240), "rgb".repeat(80));
    assert_eq!(tenths(&rgb().once(), 6), "rgbbbb");
    assert_eq!(tenths(&rgb().ping_pong(), 10), "rgbgrgbgrg");
    assert_eq!(tenths(&rgb().ping_pong().once(), 8), "rgbgrrrr");
    assert_eq!(tenths(&rgb().once().looping(), 6), "rgbrgb");
}

#[test]
fn only_an_animation_that_plays_once_finishes() {
    assert_eq!([rgb().duration(), rgb().ping_pong().duration()], [0.3, 0.4]);
    assert!(!rgb().is_finished(99));
    assert!(!rgb().once().is_finished(0.29));
    assert!(rgb().once().is_finished(0.3));
}

#[test]
fn odd_times_rates_and_frame_counts_show_the_first_frame() {
    for odd in [f32::NAN, -1.0, 0.0] {
        assert_eq!(art(rgb().frame(odd)), ["r"]);
        let still = Animation::new(image(&["rgb"]).grid(1, 1), odd);
        assert_eq!(tenths(&still, 3), "rrr");
    }
    assert_eq!(art(rgb().frame(f32::INFINITY)), ["r"]);
    assert_eq!(
        tenths(&Animation::new([image(&["g"])], 10).ping_pong(), 3),
        "ggg"
    );
    assert_eq!(tenths(&Animation::new(Vec::<Image>::new(), 10), 2), "..");
}
