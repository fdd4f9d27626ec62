use super::*;

const PLAIN: TextStyle = TextStyle::new(Color::WHITE);

fn ink(image: &Image) -> f32 {
    let size = image.size().as_ivec2();
    let alpha = |index| image.pixel((index % size.x, index / size.x)).unwrap().a as f32;
    (0..size.x * size.y).map(alpha).sum::<f32>() / 255.0
}

#[test]
fn widths_are_those_of_inter() {
    // From its hmtx table, in an em of 2816.
    let width = |text| PLAIN.size(2816).measure(text).x;
    assert_eq!(["n", " ", "n n"].map(width), [1648.0, 792.0, 4088.0]);
    assert!(width("AV") < width("A") + width("V") - 100.0);
}

#[test]
fn a_score_keeps_its_width_whatever_its_digits() {
    let mut roll = dice(3);
    let width = |a, b| PLAIN.size(40).measure(format_args!("A{a:03}.{b:02}/")).x;
    for _ in 0..200 {
        assert_eq!(width(roll(1000), roll(100)), width(0, 0));
    }
}

#[test]
fn it_has_latin_greek_cyrillic_and_school_mathematics() {
    let (smooth, style) = (Font::default(), PLAIN.size(40));
    let look = |ch: char, style| tested(60, 60, |c| c.text(ch, (0, 0), style));
    let missing = look('\u{1}', style);
    for ch in "éßŁőşếΩάЖїґ←→–“…€×÷±°²₂½π√∞≈≠≤∑∫∂∆∈∪⊂∠⊥∴ℝ♥♞★".chars()
    {
        let glyph = look(ch, style.font(&smooth));
        // A character that it lacked would come from the pixel font.
        assert!(
            glyph != missing && glyph != look(ch, pixel().size(40)),
            "{ch}"
        );
        assert!(ink(&glyph) > 20.0, "{ch}");
    }
}

#[test]
fn text_has_the_same_ink_as_stamps_as_outlines_and_under_a_zoom() {
    let text = "Rg8&";
    for style in [
        PLAIN,
        PLAIN.outline(Color::WHITE),
        PLAIN.shadow(Color::WHITE),
    ] {
        let upright = drawn(300, 300, |c| c.text(text, (12, 12), style.size(96)));
        let under = |transform, pos, size| {
            drawn(300, 300, |c| {
                c.with_transform(transform, |c| c.text(text, pos, style.size(size)))
            })
        };
        let turn = Affine2::from_angle_translation(0.5, vec2(60.0, 0.0));
        let ratio = ink(&under(turn, (12, 12), 96)) / ink(&upright);
        assert!((ratio - 1.0).abs() < 0.02, "{ratio}");
        let zoomed = under(Affine2::from_scale(Vec2::splat(4.0)), (3, 3), 24);
        assert!(zoomed == upright);
    }
}

#[test]
fn small_capitals_have_sharp_tops_and_feet() {
    for size in 10..30 {
        let image = drawn(40, 40, |c| c.text('H', (0, 0), PLAIN.size(size)));
        let rows = (0..40).map(|y| ink(&image.region(Rect::new((0, y), (40, 1)))));
        let rows: Vec<_> = rows.filter(|&ink| ink > 0.05).collect();
        let (top, foot) = (rows[0], rows[rows.len() - 1]);
        assert!(
            (top - rows[1]).abs() < 0.05 && (foot - top).abs() < 0.05,
            "{size}: {rows:?}"
        );
    }
}

#[test]
fn any_mix_of_scripts_wraps_within_its_width_and_draws() {
    let pieces = [
        "a", "Wo", " ", "\t", "\n", "中", "。", "אב", "بع", "12", "(", "\u{301}", "\u{200D}",
        "\u{202E}", "\u{2067}", "क्", "😀", "\u{AD}", "\u{1160}", "\0", "\u{1c}", "\u{2029}",
    ];
    let mut roll = dice(5);
    for _ in 0..300 {
        let text: String = (0..roll(14)).map(|_| pieces[roll(pieces.len())]).collect();
        let (width, shown) = (26 + roll(80), roll(20));
        let style = PLAIN.size(20).wrap(width);
        assert!(style.measure(&text).x <= width as f32 + 0.01, "{text:?}");
        let free = PLAIN.size(20).measure(&text);
        assert_eq!(style.wrap(free.x).measure(&text).y, free.y, "{text:?}");
        tested(60, 60, |c| c.text(&text, (0, 0), style.reveal(shown)));
    }
}

#[test]
fn ascii_is_set_the_same_whatever_else_its_paragraph_holds() {
    let mut roll = dice(9);
    for _ in 0..50 {
        let text: String = (0..20).map(|_| (32 + roll(95) as u8) as char).collect();
        let look = |start| {
            drawn(300, 20, |c| {
                c.text(format_args!("{start}{text}"), (0, 0), PLAIN)
            })
        };
        assert!(look("") == look("\u{FEFF}"), "{text}");
    }
}
