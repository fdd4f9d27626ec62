use std::sync::LazyLock;

use super::*;

#[path = "../../examples/text.rs"]
#[expect(dead_code, reason = "its `main`")]
mod example;

mod sheets;
mod smooth;

fn pixel() -> TextStyle<'static> {
    static FONT: LazyLock<Font> = LazyLock::new(Font::pixel);
    TextStyle::default().font(&FONT)
}

/// What a program under test draws, so that the system's fonts play no part.
pub fn tested(width: u32, height: u32, draw: impl Fn(&mut Canvas)) -> Image {
    let app =
        AppBuilder::new(None).on_render(|image, _| *image = Some(drawn(width, height, &draw)));
    let mut app = app.build().headless().unwrap();
    app.step(1).unwrap();
    app.state().clone().unwrap()
}

fn picture(text: &str, pos: impl IntoVec2, style: TextStyle) -> Vec<String> {
    let pos = pos.into_vec2();
    art(&tested(120, 80, |canvas| canvas.text(text, pos, style)))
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
    let image = tested(12, 13, |canvas| canvas.text("A\u{1}", (0, 0), pixel()));
    assert_eq!(art(&image), expected);
}

#[test]
fn the_pixel_font_has_latin_greek_cyrillic_arrows_and_punctuation() {
    let missing = picture("\u{1}", (0, 0), pixel());
    for ch in "éßŁőşếΩάЖїґ←↑→↓–—“”…€×°♥★█".chars() {
        let glyph = picture(&ch.to_string(), (0, 0), pixel());
        assert!(glyph != missing && glyph.concat().contains('#'), "{ch}");
    }
}

#[test]
fn whole_multiples_of_the_size_and_of_the_zoom_repeat_each_pixel() {
    let small = picture("Rg&%/█", (0, 0), pixel());
    let large = picture("Rg&%/█", (0, 0), pixel().size(39));
    for (y, row) in large.iter().enumerate() {
        let tripled: String = small[y / 3].chars().flat_map(|ch| [ch; 3]).collect();
        assert_eq!(*row, tripled[..120]);
    }
    let zoomed = drawn(120, 80, |canvas| {
        let zoom = Affine2::from_scale(Vec2::splat(3.0));
        canvas.with_transform(zoom, |c| c.text("Rg&%/█", (0, 0), pixel()));
    });
    assert_eq!(art(&zoomed), large);
}

#[test]
fn stems_are_equally_thick_at_every_size() {
    for size in 13..60 {
        let image = drawn(120, 80, |c| c.text("HHH", (3.4, 0), pixel().size(size)));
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
        ("ab中文。字", 7, "ab中\n文。字"),
        ("中文「a」", 7, "中文\n「a」"),
        ("ab", 0, "a\nb"),
        ("a\r\n\r\nb\rc\r", 9, "a\n\nb\nc\n"),
        ("\u{FEFF}a\tb\u{FE0F}", 9, "a   b"),
    ] {
        let wrapped = pixel().wrap(6 * columns);
        let expected = picture(lines, (0, 0), pixel());
        assert_eq!(picture(text, (0, 0), wrapped), expected, "{text:?}");
        assert_eq!(wrapped.measure(text), pixel().measure(lines), "{text:?}");
    }
}

#[test]
fn measures_count_columns_and_lines() {
    let canvas = Canvas::new(1, 1);
    assert_eq!(canvas.measure_text(1234, pixel()), vec2(24.0, 13.0));
    assert_eq!(pixel().size(26).measure("ab \nc\n"), vec2(36.0, 78.0));
    assert_eq!(pixel().measure(""), vec2(0.0, 13.0));
    assert_eq!(pixel().measure("e\u{301}"), pixel().measure("é"));
}

#[test]
fn each_line_is_aligned_about_the_position() {
    let plain = |text, pos: (i32, i32)| picture(text, pos, pixel());
    let aligned = |style| picture("abcd\nef", (60, 40), style);
    assert_eq!(aligned(pixel().centered()), plain("abcd\n ef", (48, 40)));
    assert_eq!(aligned(pixel().right()), plain("abcd\n  ef", (36, 40)));
    assert_eq!(aligned(pixel().middle()), plain("abcd\nef", (60, 27)));
}

#[test]
fn wrapped_text_is_drawn_inside_what_was_measured_and_loses_no_letter() {
    let mut roll = dice(1);
    for _ in 0..200 {
        let pieces = ["█", "██", "█████", " ", "  ", "\t", "\n"];
        let text: String = (0..roll(12)).map(|_| pieces[roll(7)]).collect();
        let width = 6 + roll(80);
        let size = pixel().wrap(width).measure(&text);
        assert!(size.x <= width as f32, "{text:?} at {width}");
        let image = drawn(100, 800, |c| c.text(&text, (0, 0), pixel().wrap(width)));
        let inside = art(&image.region(Rect::new((0, 0), size))).concat();
        let blocks = text.matches('█').count();
        assert_eq!(inside.matches('#').count(), blocks * 78, "{text:?}");

        let style = pixel().size(5.0 + roll(400) as f32 / 7.0);
        let free = style.measure(&text);
        assert_eq!(style.wrap(free.x).measure(&text).y, free.y, "{text:?}");
    }
}

#[test]
fn turned_and_mirrored_text_is_the_upright_picture_turned_and_mirrored() {
    let upright = drawn(40, 40, |canvas| canvas.text("Fg\nR", (2, 3), pixel()));
    for matrix in [[0., 1., -1., 0., 40., 0.], [-1., 0., 0., 1., 40., 0.]] {
        let turn = Affine2::from_cols_array(&matrix);
        let text = drawn(40, 40, |c| {
            c.with_transform(turn, |c| c.text("Fg\nR", (2, 3), pixel()));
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
    let whole = drawn(120, 80, |canvas| canvas.text(text, (0, 0), pixel()));
    let part = Rect::new((8, 5), (25, 14));
    let shifted = drawn(25, 14, |canvas| canvas.text(text, (-8, -5), pixel()));
    assert_eq!(art(&shifted), art(&whole.region(part)));
    let clipped = drawn(120, 80, |c| {
        c.with_clip(part, |c| c.text(text, (0, 0), pixel()))
    });
    let expected = drawn(120, 80, |canvas| canvas.draw(&shifted, (8, 5)));
    assert_eq!(art(&clipped), art(&expected));
}

#[test]
fn a_giant_letter_fills_the_canvas_and_senseless_numbers_draw_nothing() {
    let giant = picture("█", (-1000, -1000), pixel().size(1e6));
    assert!(giant.concat().chars().all(|ch| ch == '#'));
    let mirror = Affine2::from_scale(vec2(-1.0, 1.0));
    let mirrored = drawn(9, 9, |c| {
        c.with_transform(mirror, |c| c.text("██", (-1e9, -1e9), pixel().size(1e10)));
    });
    assert_eq!(art(&mirrored), ["#########"; 9]);
    for bad in [f32::NAN, f32::INFINITY, -1e30] {
        assert!(!picture("ab", (bad, 0), pixel()).concat().contains('#'));
        assert!(
            !picture("ab", (0, 0), pixel().size(bad))
                .concat()
                .contains('#')
        );
        assert!(pixel().wrap(bad).measure("a b").is_finite());
    }
}

#[test]
fn text_is_the_same_after_more_glyphs_than_the_cache_holds() {
    let before = picture("Cache", (0, 0), pixel().size(20));
    let mut canvas = Canvas::new(800, 20);
    for size in 156..256 {
        canvas.text("█▓▒░╬╳", (0, 0), pixel().size(size));
    }
    assert_eq!(picture("Cache", (0, 0), pixel().size(20)), before);
}

#[test]
fn a_full_stop_is_a_dot_in_both_pixel_fonts() {
    assert_eq!(
        picture(".", (0, 0), pixel())[8..12]
            .iter()
            .map(|row| &row[..6])
            .collect::<Vec<_>>(),
        ["......", "..##..", "..##..", "......"]
    );
    let tiny = Font::tiny();
    let image = drawn(12, 6, |c| c.text("1.T", (0, 0), pixel().font(&tiny)));
    assert_eq!(
        art(&image),
        [
            ".#......###.",
            "##.......#..",
            ".#.......#..",
            ".#.......#..",
            "###..#...#..",
            "............"
        ]
    );
}

#[test]
fn a_shadow_and_an_outline_lie_under_every_letter_one_dot_away() {
    let tiny = Font::tiny();
    let look = |style: TextStyle| art(&drawn(10, 5, |c| c.text("--", (1, -1), style.font(&tiny))));
    let (shadow, outline) = (pixel().shadow(Color::BLUE), pixel().outline(Color::RED));
    assert_eq!(
        look(shadow)[..3],
        ["..........", ".###.###..", "..bbb.bbb."]
    );
    assert_eq!(
        look(outline.shadow(Color::BLUE)),
        [
            "rrrrrrrrr.",
            "r###r###rb",
            "rrrrrrrrrb",
            ".bbbbbbbbb",
            ".........."
        ]
    );
    assert_eq!(outline.measure("ab"), pixel().measure("ab"));
}

#[test]
fn revealed_characters_are_where_the_whole_text_has_them() {
    let style = pixel().wrap(42).centered().middle();
    for (count, seen) in [
        (-1.0, "\n"),
        (2.9, "Où \n"),
        (6.0, "Où?\nlà    "),
        (99.0, "Où?\nlà-bas"),
    ] {
        let expected = picture(seen, (60, 40), pixel().centered().middle());
        let text = "Où? là\u{2060}-\u{2060}bas";
        assert_eq!(
            picture(text, (60, 40), style.reveal(count)),
            expected,
            "{count}"
        );
    }
}

#[test]
fn lines_are_evenly_spaced_at_any_size_or_as_far_apart_as_asked() {
    let gaps = |style: TextStyle| {
        let rows = art(&drawn(40, 400, |c| c.text("T\n".repeat(9), (0, 9), style)));
        let tops: Vec<_> = (1..400)
            .filter(|&y| rows[y].contains('#') && !rows[y - 1].contains('#'))
            .collect();
        tops.windows(2)
            .map(|pair| pair[1] - pair[0])
            .collect::<Vec<_>>()
    };
    assert_eq!(gaps(pixel().size(13.4)), [13; 8]);
    assert_eq!(gaps(pixel().line_height(21)), [21; 8]);
    assert_eq!(
        picture("T", (0, 0), pixel().line_height(21)),
        picture("T", (0, 4), pixel())
    );
}

#[test]
fn under_pixel_art_the_pixel_font_is_drawn_and_measured() -> Result<()> {
    let plain = TextStyle::default();
    let mut app = AppBuilder::new(Vec2::ZERO)
        .size(120, 80)
        .pixel_art(true)
        .background(Color::TRANSPARENT)
        .on_update(|size| *size = plain.measure("Hill"))
        .on_render(|_, canvas| canvas.text("Hill", (0, 0), plain))
        .build()
        .headless()?;
    app.step(1)?;
    assert_eq!(*app.state(), vec2(24.0, 13.0));
    assert_eq!(
        art(&app.canvas().to_image()),
        picture("Hill", (0, 0), pixel())
    );
    assert_eq!(plain.measure("Hill").y, 16.0);
    Ok(())
}

#[test]
fn the_example_repeats_backspace_and_keeps_the_end_of_a_long_line_in_view() -> Result<()> {
    let mut app = example::app(Font::default()).headless()?;
    let mut last_is_a_block = |text: &str, repeats| {
        app.type_text(text);
        let (key, action) = (Key::Backspace, KeyAction::Repeated);
        if repeats > 0 {
            app.press(key);
        }
        (0..repeats).for_each(|_| {
            app.send(Event::Keyboard(Keyboard {
                key,
                action,
                modifiers: Default::default(),
            }))
        });
        app.step(1)?;
        anyhow::Ok(app.canvas().pixel((765, 410)) == Some(Color::LIGHT_GREEN))
    };
    assert!(last_is_a_block(&("wide ".repeat(40) + "█"), 0)?);
    assert!(!last_is_a_block("...", 0)?);
    assert!(last_is_a_block("", 2)?);
    Ok(())
}

#[test]
fn a_replay_of_version_1_measures_the_font_that_it_was_made_with() -> Result<()> {
    let (folder, smooth) = (Folder::new(), Font::default());
    let styles = [TextStyle::default(), TextStyle::default().font(&smooth)];
    let app = AppBuilder::new([Vec2::ZERO; 2])
        .on_render(|sizes, canvas| *sizes = styles.map(|style| canvas.measure_text("Play", style)));
    let mut app = app.build().headless()?;
    let file = "onframe replay 1\nseed 0\nsize 800 450\ntick_rate 60\nframe 16666667ns\n";
    app.replay(folder.write("old.replay", file))?;
    assert_eq!(*app.state(), [vec2(24.0, 13.0); 2]);
    Ok(())
}
