//! The fonts in `files/` were made for these tests. Each glyph is a rectangle on the baseline, in
//! an em of 1000 with 800 above it. A, V and T advance 600, are 400 wide, and 800, 400 and 200
//! high; AV is kerned by -100 and TA by -200. In `han.ttc`, 中 advances 1000 and A 900.

use super::*;

fn font(name: &str) -> Font {
    Font::load(format!("tests/assets/files/{name}")).unwrap()
}

fn style(font: &Font, size: i32) -> TextStyle<'_> {
    TextStyle::new(Color::WHITE).font(font).size(size)
}

#[test]
fn truetype_and_cff_glyphs_are_drawn_kerned_by_gpos_or_the_kern_table() {
    let expected = [
        "####......",
        "####......",
        "####......",
        "####......",
        "####.####.",
        "####.####.",
        "####.####.",
        "####.####.",
        "..........",
    ];
    for font in [font("gpos.ttf"), font("kern.otf")] {
        let image = drawn(10, 9, |canvas| canvas.text("AV", (0, 0), style(&font, 10)));
        assert_eq!(art(&image), expected);
        for (text, width) in [("AA", 120), ("AV", 110), ("TA", 100), ("A V", 150)] {
            let size = style(&font, 100).measure(text);
            assert!(size.abs_diff_eq(vec2(width as f32, 100.0), 0.01), "{size}");
        }
    }
}

#[test]
fn a_character_comes_from_the_first_font_that_has_it_and_the_built_in_font_is_last() {
    let mixed = font("gpos.ttf").fallback(&font("han.ttc"));
    for (text, width) in [("A", 78.0), ("中", 130.0), ("Ж", 60.0), ("文", 60.0)] {
        let size = style(&mixed, 130).measure(text);
        assert!((size.x - width).abs() < 0.01, "{text}: {size}");
    }
    let image = drawn(20, 10, |c| c.text("A中", (0, 0), style(&mixed, 10)));
    assert_eq!(art(&image)[7..9], ["####..#########.....", &".".repeat(20)]);
}

#[test]
fn glyphs_stay_sharp_under_any_zoom() {
    let font = font("gpos.ttf");
    for zoom in [3, 50] {
        let image = drawn(5 * zoom, 9 * zoom, |canvas| {
            let scale = Affine2::from_scale(Vec2::splat(zoom as f32));
            canvas.with_transform(scale, |c| c.text("A", (0, 0), style(&font, 10)));
        });
        let pixels = art(&image).concat();
        assert_eq!(pixels.matches('#').count() as u32, 32 * zoom * zoom);
        assert!(!pixels.contains('?'));
    }
}

#[test]
fn a_bad_font_is_an_error_that_names_the_file_and_never_a_panic() {
    let (folder, whole) = (Folder::new(), include_bytes!("files/gpos.ttf"));
    let cut = folder.write("cut.ttf", &whole[..whole.len() - 20]);
    assert_fails(Font::load(cut), &["cut.ttf", "truncated"]);
    let picture = folder.write("picture.ttf", png(&["r"]));
    assert_fails(Font::load(picture), &["picture.ttf", "TrueType"]);
    let both = damaged(whole, 500).chain(damaged(include_bytes!("files/kern.otf"), 500));
    for font in both.filter_map(|bytes| Font::from_bytes(&bytes).ok()) {
        drawn(40, 40, |c| {
            c.text("AV T\tA", (0, 0), style(&font, 20).wrap(30))
        });
    }
}

#[test]
fn an_impossible_count_anywhere_in_a_font_is_no_panic() {
    for name in ["gpos.ttf", "kern.otf", "han.ttc"] {
        let whole = fs::read(format!("tests/assets/files/{name}")).unwrap();
        for at in 0..whole.len() - 4 {
            let mut bytes = whole.clone();
            bytes[at..at + 4].fill(255);
            if let Ok(font) = Font::from_bytes(&bytes) {
                drawn(9, 9, |c| c.text("AV中", (0, 0), style(&font, 9)));
            }
        }
    }
    let mut faces = include_bytes!("files/han.ttc").to_vec();
    faces[8] = 255;
    assert_fails(Font::from_bytes(&faces), &["damaged"]);
}
