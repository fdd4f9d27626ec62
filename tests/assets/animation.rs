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
    let still = Animation::new([image(&["g"])], 10);
    assert_eq!(still.ping_pong().once().duration(), 0.1);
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

#[test]
#[cfg(feature = "gif")]
fn a_gif_plays_as_in_a_browser() {
    use gif::DisposalMethod::{Background, Keep, Previous};
    let load = |repeat: Option<gif::Repeat>| {
        let palette = PALETTE.map(|(_, c)| [c.r, c.g, c.b]);
        let mut file = gif::Encoder::new(Vec::new(), 3, 1, palette.as_flattened()).unwrap();
        repeat
            .into_iter()
            .for_each(|repeat| file.set_repeat(repeat).unwrap());
        for (left, row, delay, dispose) in [
            (0, "rr.", 20, Keep),
            (0, ".gg", 0, Previous),
            (0, "b", 10, Background),
            (2, "#", 10, Keep),
        ] {
            let index = |ch| PALETTE.iter().position(|&(key, _)| key == ch).unwrap() as u8;
            let pixels: Vec<_> = row.chars().map(index).collect();
            let frame = gif::Frame::from_indexed_pixels(row.len() as u16, 1, pixels, Some(0));
            file.write_frame(&gif::Frame {
                left,
                delay,
                dispose,
                ..frame
            })
            .unwrap();
        }
        let bytes = file.into_inner().unwrap();
        // Many lack their last byte.
        Animation::load(Folder::new().write("a.gif", &bytes[..bytes.len() - 1])).unwrap()
    };
    let endless = load(Some(gif::Repeat::Infinite));
    let shown = [0.1, 0.2, 0.3, 0.4, 0.5].map(|time| art(endless.frame(time)).remove(0));
    assert_eq!(shown, ["rr.", "rgg", "br.", ".r#", "rr."]);
    assert!(!endless.is_finished(99) && load(None).is_finished(0.5));
    assert_eq!(load(Some(gif::Repeat::Finite(2))).duration(), 1.5);
}
