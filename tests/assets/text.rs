use super::*;

#[path = "../../examples/text.rs"]
#[expect(dead_code, reason = "its `main`")]
mod example;

const WHITE: TextStyle = TextStyle::new(Color::WHITE);

fn picture(text: &str, pos: impl IntoVec2, style: TextStyle) -> Vec<String> {
    art(&drawn(120, 80, |canvas| canvas.text(text, pos, style)))
}

#[test]
fn a_letter_has_the_pixels_of_the_font_and_a_missing_one_is_a_box() {
    let expected = [
        "............",
        "............",
        "..#...#####.",
        ".#.#..#...#.",
        "#...#.#...#.",
        "#...#.#...#.",
        "#...#.#...#.",
        "#####.#...#.",
        "#...#.#...#.",
        "#...#.#...#.",
        "#...#.#####.",
        "............",
        "............",
    ];
    let image = drawn(12, 13, |canvas| canvas.text("A中", (0, 0), Color::WHITE));
    assert_eq!(art(&image), expected);
}

#[test]
fn the_built_in_font_has_latin_greek_cyrillic_arrows_and_punctuation() {
    let missing = picture("中", (0, 0), WHITE);
    for ch in "éßŁőşếΩάЖїґ←↑→↓–—“”…€×°♥★█".chars() {
        let glyph = picture(&ch.to_string(), (0, 0), WHITE);
        assert!(glyph != missing && glyph.concat().contains('#'), "{ch}");
    }
}

#[test]
fn whole_multiples_of_the_size_and_of_the_zoom_repeat_each_pixel() {
    let small = picture("Rg&%/█", (0, 0), WHITE);
    let large = picture("Rg&%/█", (0, 0), WHITE.size(39));
    for (y, row) in large.iter().enumerate() {
        let tripled: String = small[y / 3].chars().flat_map(|ch| [ch; 3]).collect();
        assert_eq!(*row, tripled[..120]);
    }
    let zoomed = drawn(120, 80, |canvas| {
        let zoom = Affine2::from_scale(Vec2::splat(3.0));
        canvas.with_transform(zoom, |c| c.text("Rg&%/█", (0, 0), WHITE));
    });
    assert_eq!(art(&zoomed), large);
}

#[test]
fn stems_are_equally_thick_at_every_size() {
    for size in 13..60 {
        let image = drawn(120, 80, |c| c.text("HHH", (3.4, 0), WHITE.size(size)));
        let alpha = |x| image.pixel((x, size * 7 / 26)).unwrap().a;
        let row: Vec<u8> = (0..120).map(alpha).collect();
        let stems: Vec<_> = row.split(|&a| a == 0).filter(|s| !s.is_empty()).collect();
        assert!(stems.iter().all(|s| *s == stems[0]), "{size}: {stems:?}");
        assert_eq!((stems.len(), stems[0][0]), (6, 255), "{size}");
    }
}

#[test]
fn lines_break_where_a_typist_would_break_them() {
    for (text, columns, lines) in [
        ("one two three", 7, "one two\nthree"),
        ("one   two", 4, "one\ntwo"),
        ("a abcdefghij", 4, "a\nabcd\nefgh\nij"),
        ("well-known -5", 6, "well-\nknown\n-5"),
        ("a 10\u{A0}kg", 5, "a\n10\u{A0}kg"),
        ("ab中文。字", 4, "ab中\n文。字"),
        ("中文「a」", 3, "中文\n「a」"),
        ("ab", 0, "a\nb"),
        ("a\r\n\r\nb\rc\r", 9, "a\n\nb\nc\n"),
        ("\u{FEFF}a\tb\u{FE0F}", 9, "a   b"),
    ] {
        let wrapped = WHITE.wrap(6 * columns);
        let expected = picture(lines, (0, 0), WHITE);
        assert_eq!(picture(text, (0, 0), wrapped), expected, "{text:?}");
        assert_eq!(wrapped.measure(text), WHITE.measure(lines), "{text:?}");
    }
}

#[test]
fn measures_count_columns_and_lines() {
    let canvas = Canvas::new(1, 1);
    assert_eq!(canvas.measure_text(1234, Color::RED), vec2(24.0, 13.0));
    assert_eq!(WHITE.size(26).measure("ab \nc\n"), vec2(36.0, 78.0));
    assert_eq!(WHITE.measure(""), vec2(0.0, 13.0));
    assert_eq!(WHITE.measure("e\u{301}"), WHITE.measure("é"));
}

#[test]
fn each_line_is_aligned_about_the_position() {
    let plain = |text, pos: (i32, i32)| picture(text, pos, WHITE);
    let aligned = |style| picture("abcd\nef", (60, 40), style);
    assert_eq!(aligned(WHITE.centered()), plain("abcd\n ef", (48, 40)));
    assert_eq!(aligned(WHITE.right()), plain("abcd\n  ef", (36, 40)));
    assert_eq!(aligned(WHITE.middle()), plain("abcd\nef", (60, 27)));
}

#[test]
fn wrapped_text_is_drawn_inside_what_was_measured_and_loses_no_letter() {
    let mut roll = dice(1);
    for _ in 0..200 {
        let pieces = ["█", "██", "█████", " ", "  ", "\t", "\n"];
        let text: String = (0..roll(12)).map(|_| pieces[roll(7)]).collect();
        let width = 6 + roll(80);
        let size = WHITE.wrap(width).measure(&text);
        assert!(size.x <= width as f32, "{text:?} at {width}");
        let image = drawn(100, 800, |c| c.text(&text, (0, 0), WHITE.wrap(width)));
        let inside = art(&image.region(Rect::new((0, 0), size))).concat();
        let blocks = text.matches('█').count();
        assert_eq!(inside.matches('#').count(), blocks * 78, "{text:?}");

        let style = WHITE.size(5.0 + roll(400) as f32 / 7.0);
        let free = style.measure(&text);
        assert_eq!(style.wrap(free.x).measure(&text).y, free.y, "{text:?}");
    }
}

#[test]
fn turned_and_mirrored_text_is_the_upright_picture_turned_and_mirrored() {
    let upright = drawn(40, 40, |canvas| canvas.text("Fg\nR", (2, 3), WHITE));
    for matrix in [[0., 1., -1., 0., 40., 0.], [-1., 0., 0., 1., 40., 0.]] {
        let turn = Affine2::from_cols_array(&matrix);
        let text = drawn(40, 40, |c| {
            c.with_transform(turn, |c| c.text("Fg\nR", (2, 3), WHITE));
        });
        let sprite = drawn(40, 40, |c| {
            c.with_transform(turn, |c| c.draw(&upright, (0, 0)))
        });
        assert_eq!(art(&text), art(&sprite));
    }
}

#[test]
fn text_is_cut_by_the_clip_and_the_edge_of_the_canvas() {
    let text = "Wide text\nin two lines";
    let whole = drawn(120, 80, |canvas| canvas.text(text, (0, 0), WHITE));
    let part = Rect::new((8, 5), (25, 14));
    let shifted = drawn(25, 14, |canvas| canvas.text(text, (-8, -5), WHITE));
    assert_eq!(art(&shifted), art(&whole.region(part)));
    let clipped = drawn(120, 80, |c| {
        c.with_clip(part, |c| c.text(text, (0, 0), WHITE))
    });
    let expected = drawn(120, 80, |canvas| canvas.draw(&shifted, (8, 5)));
    assert_eq!(art(&clipped), art(&expected));
}

#[test]
fn a_giant_letter_fills_the_canvas_and_senseless_numbers_draw_nothing() {
    let giant = picture("█", (-1000, -1000), WHITE.size(1e6));
    assert!(giant.concat().chars().all(|ch| ch == '#'));
    for bad in [f32::NAN, f32::INFINITY, -1e30] {
        assert!(!picture("ab", (bad, 0), WHITE).concat().contains('#'));
        assert!(
            !picture("ab", (0, 0), WHITE.size(bad))
                .concat()
                .contains('#')
        );
        assert!(WHITE.wrap(bad).measure("a b").is_finite());
    }
}

#[test]
fn text_is_the_same_after_more_glyphs_than_the_cache_holds() {
    let before = picture("Cache", (0, 0), WHITE.size(20));
    let mut canvas = Canvas::new(200, 200);
    for step in 0..700 {
        canvas.text("M", (0, 0), WHITE.size(190.0 + step as f32 / 16.0));
    }
    assert_eq!(picture("Cache", (0, 0), WHITE.size(20)), before);
}

#[test]
fn the_example_shows_what_is_typed() -> Result<()> {
    let mut app = example::app(Font::default()).headless()?;
    (0..9).for_each(|_| app.tap(Key::Backspace));
    app.type_text("█");
    app.step(1)?;
    assert_eq!(app.canvas().pixel((60, 400)), Some(Color::LIGHT_GREEN));
    Ok(())
}
