//! The fonts in `files/` were made for these tests. Each glyph is a rectangle on the baseline, in
//! an em of 1000 with 800 above it. A, V and T advance 600, are 400 wide, and 800, 400 and 200
//! high; AV is kerned by -100 and TA by -200. In `han.ttc`, 中 advances 1000 and A 900.
//!
//! The others have bars 100 wide that advance 200, told apart by their height. `symbol.ttf` and
//! `mac-roman.ttf` have only that kind of character map, A at 800, é at 400, and lines of 1290. In
//! `scripts.ttf`, א ב ג are 100 to 300, ب is 400 alone and 500, 600 and 700 at the start, middle
//! and end of a word, 1 is 800, and GPOS puts the vowel U+05B4 at 200 below ב.

use super::text::tested;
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
    for (text, width) in [("A", 78.0), ("中", 130.0), ("█", 60.0), ("文", 130.0)] {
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
    assert_fails(Font::from_bytes(&faces), &["font"]);
}

/// The heights of a line's bars from left to right, in tenths of the size.
fn bars(text: &str, style: TextStyle, line: usize) -> Vec<usize> {
    let rows = art(&tested(40, 30, |c| c.text(text, (0, 0), style)));
    let height = |x| {
        rows[10 * line..][..10]
            .iter()
            .filter(|row| &row[x..=x] == "#")
            .count()
    };
    (0..40).map(height).filter(|&height| height > 0).collect()
}

#[test]
fn a_font_with_only_a_symbol_or_mac_roman_map_draws_its_own_glyphs() {
    for font in [font("symbol.ttf"), font("mac-roman.ttf")] {
        assert_eq!(style(&font, 10).measure("Aé").x, 4.0);
        let ink = art(&drawn(9, 13, |c| c.text("Aé", (0, 0), style(&font, 10)))).concat();
        assert_eq!(ink.matches('#').count(), 12);
    }
}

#[test]
fn a_line_of_ten_and_a_third_pixels_is_always_ten() {
    let font = font("symbol.ttf");
    let image = drawn(1, 90, |c| c.text("A\n".repeat(9), (0, 0), style(&font, 8)));
    let column: Vec<_> = (0..90).map(|y| image.pixel((0, y))).collect();
    assert!(column.chunks(10).all(|line| line == &column[..10]));
    assert!(column[4].unwrap().a > 0);
}

#[test]
fn hebrew_runs_from_the_right_with_its_numbers_from_the_left_and_wraps_in_reading_order() {
    let font = font("scripts.ttf");
    let style = style(&font, 10);
    assert_eq!(bars("אבג", style, 0), [3, 2, 1]);
    assert_eq!(bars("א 11 בג", style, 0), [3, 2, 8, 8, 1]);
    assert_eq!(
        [0, 1].map(|line| bars("אב גא", style.wrap(6), line)),
        [[2, 1], [1, 3]]
    );
    assert_eq!(bars("אבג", style.reveal(2), 0), [2, 1]);
    let rows = art(&drawn(4, 10, |c| c.text("ב\u{5B4}א", (0, 0), style)));
    assert_eq!(rows[6..], ["..#.", "#.#.", "....", "..#."]);
}

#[test]
fn brackets_face_inwards_from_right_to_left() {
    let (font, plain) = (font("scripts.ttf"), Font::pixel());
    let both = plain.fallback(&font);
    let look = |text| art(&drawn(20, 13, |c| c.text(text, (0, 0), style(&both, 13))));
    assert_eq!(look("(א)"), look("\u{202D}(א)"));
}

#[test]
fn arabic_letters_join() {
    let font = font("scripts.ttf");
    assert_eq!(bars("ببب ب", style(&font, 10), 0), [4, 7, 6, 5]);
    assert_eq!(bars("ب\u{200C}ب", style(&font, 10), 0), [4, 4]);
}

#[test]
fn a_letter_and_its_accent_look_like_the_one_character() {
    for font in [
        Font::default(),
        Font::pixel(),
        font("mac-roman.ttf"),
        font("gpos.ttf"),
    ] {
        let look = |text| drawn(90, 40, |c| c.text(text, (0, 9), style(&font, 20)));
        assert_eq!(look("Ae\u{301}A\u{300}A"), look("AéÀA"));
    }
    let look = |text| drawn(60, 20, |c| c.text(text, (0, 2), Color::WHITE));
    assert_eq!(look("A\u{300} e\u{302}\u{301}"), look("À ế"));
}

#[test]
#[ignore = "needs system fonts for Chinese, Hebrew and Arabic, such as Debian's fonts-noto-cjk and fonts-noto-core"]
fn the_system_fills_the_room_of_missing_characters_but_never_in_a_test() {
    let style = TextStyle::default().size(30);
    for (text, other) in [("你好", "世界"), ("אבג", "דהח"), ("بعم", "كحل")] {
        let look = |text| drawn(90, 40, |c| c.text(text, (10, 0), style));
        let boxes = |text| tested(90, 40, |c| c.text(text, (10, 0), style));
        assert!(
            boxes(text) == boxes(other) && look(text) != look(other),
            "{text}"
        );
        let image = look(text);
        let inked = |&x: &i32| (0..40).any(|y| image.pixel((x, y)).unwrap().a > 0);
        let (left, right) = ((0..90).find(inked).unwrap(), (0..90).rfind(inked).unwrap());
        let end = 10 + style.measure(text).x as i32;
        assert!(
            (8..18).contains(&left) && (end - 8..end + 2).contains(&right),
            "{text}"
        );
    }
}
