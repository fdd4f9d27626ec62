use ::png::{BitDepth, ColorType, Encoder};

use super::*;

fn one_row(width: u32, color: ColorType, depth: BitDepth, clear: &[u8], data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, width, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[255, 0, 0, 0, 0, 255][..]);
    }
    if !clear.is_empty() {
        encoder.set_trns(clear);
    }
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(data).unwrap();
    writer.finish().unwrap();
    bytes
}

#[test]
fn sixteen_bit_samples_round_to_the_nearest_eight_bit_ones() {
    let samples = [0x00, 0xFF, 0x80, 0x80, 0xFF, 0x00];
    let file = one_row(1, ColorType::Rgb, BitDepth::Sixteen, &[], &samples);
    let image = Image::from_bytes(&file).unwrap();
    assert_eq!(image.pixel((0, 0)), Some(Color::rgb(1, 128, 254)));
}

#[test]
fn a_transparent_colour_is_transparent_in_every_colour_type() {
    use {BitDepth::*, ColorType::*};
    for (color, depth, clear, data, expected) in [
        (
            Rgb,
            Eight,
            &[0, 255, 0, 0, 0, 0][..],
            &[255, 0, 0, 0, 0, 255][..],
            ".b",
        ),
        (Indexed, One, &[0], &[0b0100_0000], ".b"),
        (Grayscale, Two, &[0, 1], &[0b0111_0000], ".#"),
        (Grayscale, Sixteen, &[255, 254], &[255, 254, 255, 255], ".#"),
        (GrayscaleAlpha, Eight, &[], &[9, 0, 255, 255], ".#"),
    ] {
        let image = Image::from_bytes(&one_row(2, color, depth, clear, data)).unwrap();
        assert_eq!(art(&image), [expected], "{color:?}");
    }
}

#[test]
fn a_bad_image_is_an_error_that_names_the_file_and_the_cause() {
    let (folder, whole) = (Folder::new(), png(&["rgb", "bgr"]));
    let wide = one_row(
        16_385,
        ColorType::Grayscale,
        BitDepth::Eight,
        &[],
        &[0; 16_385],
    );
    for (name, bytes, cause) in [
        ("empty.png", &[][..], "empty"),
        ("cut.png", &whole[..50], "truncated"),
        ("page.png", b"<html>", "not a PNG"),
        // The header alone is enough to refuse it.
        ("wide.png", &wide[..33], "16385x1"),
    ] {
        assert_fails(Image::load(folder.write(name, bytes)), &[name, cause]);
    }
    assert_fails(Image::load(&folder.0), &["not a file"]);
    for bytes in damaged(&whole, 300) {
        if let Ok(image) = Image::from_bytes(&bytes) {
            assert_eq!(art(&image), ["rgb", "bgr"]);
        }
    }
}

/// Stored as red and blue over green and white, 32 x 16, with a note to turn it clockwise.
const JPEG: &[u8] = include_bytes!("files/turned.jpg");

#[test]
#[cfg(not(feature = "jpeg"))]
fn a_format_that_is_switched_off_names_its_feature() {
    assert_fails(Image::from_bytes(JPEG), &["`jpeg` feature"]);
}

#[test]
#[cfg(feature = "jpeg")]
fn a_photo_is_turned_as_its_camera_noted() {
    let image = Image::from_bytes(JPEG).unwrap();
    assert_eq!(image.size(), vec2(16.0, 32.0));
    let corners = [(0, 0), (15, 0), (0, 31), (15, 31)].map(|pos| {
        let Color { r, g, b, a } = image.pixel(pos).unwrap();
        Color::rgba(r / 128 * 255, g / 128 * 255, b / 128 * 255, a)
    });
    assert_eq!(
        corners,
        [Color::LIME, Color::RED, Color::WHITE, Color::BLUE]
    );
}

#[test]
#[cfg(feature = "jpeg")]
fn a_cut_jpeg_is_an_error_and_a_damaged_one_never_panics() {
    for length in 2..JPEG.len() - 2 {
        assert_fails(Image::from_bytes(&JPEG[..length]), &["truncated"]);
    }
    damaged(JPEG, 500).for_each(|bytes| drop(Image::from_bytes(&bytes)));
}

#[test]
#[cfg(feature = "jpeg")]
fn a_jpeg_that_stores_plain_rgb_loads() {
    let image = Image::from_bytes(include_bytes!("files/rgb.jpg")).unwrap();
    assert_eq!(art(&image), ["bbbbbbbb"; 8]);
}

#[test]
#[cfg(feature = "jpeg")]
fn a_jpeg_with_stray_bytes_between_its_parts_loads() {
    let image = Image::load("tests/assets/files/extra-bytes.jpg").unwrap();
    assert_eq!(image.size(), vec2(33.0, 17.0));
}

#[test]
#[cfg(feature = "gif")]
fn bmp_and_gif_files_load_unless_they_lack_pixels_and_never_panic() {
    // What follows the last pixel is padding, or marks of the end.
    for (name, spare) in [("red.bmp", 4), ("red.gif", 3)] {
        let file = fs::read(Path::new("tests/assets/files").join(name)).unwrap();
        assert_eq!(art(&Image::from_bytes(&file).unwrap()), ["rr"; 2]);
        for length in 4..file.len() - spare {
            assert_fails(Image::from_bytes(&file[..length]), &["truncated"]);
        }
        // The size stays, or many copies would be huge blank pictures.
        let size = if spare == 3 { 6..10 } else { 18..26 };
        for mut bytes in damaged(&file, 500) {
            bytes[size.clone()].copy_from_slice(&file[size.clone()]);
            drop(Image::from_bytes(&bytes));
        }
    }
}

#[test]
fn bmp_rows_of_four_bit_pixels_are_padded_or_in_runs() {
    let file = |compression: u8, data: &[u8]| {
        let mut bytes = [&b"BM"[..], &[0; 52], &[0, 0, 255, 0, 255, 0, 0, 0], data].concat();
        for (at, value) in [
            (10, 62),
            (14, 40),
            (18, 3),
            (22, 2),
            (28, 4),
            (30, compression),
        ] {
            bytes[at] = value;
        }
        art(&Image::from_bytes(&bytes).unwrap())
    };
    assert_eq!(file(0, &[0x01, 0x00, 0, 0, 0x11, 0x00]), ["bbr", "rbr"]);
    assert_eq!(
        file(2, &[3, 0x01, 0, 0, 0, 3, 0x11, 0x00, 0, 1]),
        ["bbr", "rbr"]
    );
    assert_eq!(file(2, &[0, 2, 1, 1, 1, 0x10, 0, 1]), [".b.", "..."]);
}
