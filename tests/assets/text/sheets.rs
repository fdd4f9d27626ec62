use super::*;

const PLAIN: TextStyle = TextStyle::new(Color::WHITE);
const PAGE: [&str; 2] = ["#.rr", "##.r"];
const FNT: &str = r#"info face="a b=c" size=-2 padding=0,0,0,0
common lineHeight=3 base=2 scaleW=4 scaleH=2 pages=1
page id=0 file="pages\my page.png"
chars count=3
char id=-1 x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=1 page=0 chnl=15
char id=65 x=0 y=0 width=2 height=2 xoffset=0 yoffset=0 xadvance=3 page=0 chnl=15
char id=1046 x=2 y=0 width=2 height=2 xoffset=1 yoffset=1 xadvance=4 page=0 chnl=15
kerning first=65 second=1046 amount=-1
"#;
const DRAWN: [&str; 3] = ["#.....#.", "##.rr.##", "....r..."];

fn look(font: &Font, text: &str, width: u32, height: u32) -> Vec<String> {
    art(&drawn(width, height, |c| {
        c.text(text, (0, 0), PLAIN.font(font))
    }))
}

fn load(folder: &Folder, fnt: impl AsRef<[u8]>) -> Result<Font> {
    folder.write("pages/my page.png", png(&PAGE));
    Font::load(folder.write("game.fnt", fnt))
}

fn binary() -> Vec<u8> {
    let block = |kind: u8, words: &[i16]| {
        let length = (2 * words.len() as u32).to_le_bytes();
        let bytes = words.iter().flat_map(|word| word.to_le_bytes());
        [kind].into_iter().chain(length).chain(bytes).collect()
    };
    let blocks: [Vec<u8>; 6] = [
        b"BMF\x03".into(),
        block(1, &[-2, 0, 0, 0, 0, 0, 0, 0]),
        block(2, &[3, 2, 4, 2, 1, 0, 0, 0]),
        b"\x03\x12\0\0\0pages/my page.png\0".into(),
        block(
            4,
            &[
                65, 0, 0, 0, 2, 2, 0, 0, 3, 0xF00, 1046, 0, 2, 0, 2, 2, 1, 1, 4, 0xF00,
            ],
        ),
        block(5, &[65, 0, 1046, 0, -1]),
    ];
    blocks.concat()
}

#[test]
fn a_grid_gives_its_cells_in_their_own_colours_at_their_own_size() -> Result<()> {
    let sheet = image(&["#.rr..", "##.r..", "g.....", ".g...."]);
    let font = Font::from_grid(&sheet, (2, 2), "AB\nC")?;
    assert_eq!(look(&font, "b AC", 8, 2), ["rr..#.g.", ".r..##.g"]);
    let style = PLAIN.font(&font).size(4).shadow(Color::BLUE);
    let large = drawn(6, 6, |c| c.text("B", (0, 0), style));
    assert_eq!(
        art(&large),
        ["rrrr..", "rrrr..", "..rrbb", "..rrbb", "....bb", "....bb"]
    );
    let mirror = Affine2::from_cols_array(&[-1., 0., 0., 1., 4., 0.]);
    let mirrored = drawn(4, 2, |c| {
        c.with_transform(mirror, |c| c.text("AB", (0, 0), PLAIN.font(&font)))
    });
    assert_eq!(art(&mirrored), ["rr.#", "r.##"]);
    Ok(())
}

#[test]
fn a_bad_grid_is_an_error_that_gives_the_sheet_and_the_cause() {
    let grid = |cell: (f32, f32), characters| Font::from_grid(&image(&PAGE), cell, characters);
    assert_fails(
        grid((2.0, 2.0), "ABC"),
        &["4x2 sheet", "2x2 cells", "before 'C'"],
    );
    assert_fails(grid((5.0, 2.0), "A"), &["larger than the sheet"]);
    assert_fails(grid((2.0, 2.0), ""), &["empty"]);
    for side in [0.0, -2.0, 1.5, f32::NAN] {
        assert_fails(grid((side, 2.0), "A"), &["whole number"]);
    }
}

#[test]
fn a_bmfont_is_the_same_as_text_xml_and_binary_however_it_is_saved() -> Result<()> {
    let quoted = FNT
        .replace("=-2 padding=0,0,0,0", "='-2'")
        .replace("=65 ", "=\"65\" ");
    let xml: String = quoted.lines().map(|line| format!("<{line} />")).collect();
    let files = [
        FNT.into(),
        format!("\u{FEFF}\r\n{}", FNT.replace('\n', " \r\n")).into(),
        FNT.replace('\n', "\r").replace(" x", "\t  x").into(),
        FNT.replace("chnl=15", "letter=\"\"\"")
            .replace("=3 ", "=3.0 ")
            .into(),
        format!("<?xml version=\"1.0\"?>\n<font>{xml}</font>").into(),
        binary(),
    ];
    for (index, file) in files.iter().enumerate() {
        let font = load(&Folder::new(), file)?;
        assert_eq!(look(&font, "AЖA", 8, 3), DRAWN, "{index}");
        assert_eq!(PLAIN.font(&font).size(4).measure("AЖ\nA"), vec2(12.0, 12.0));
    }
    Ok(())
}

#[test]
fn an_opaque_page_is_drawn_as_it_is_unless_its_brightness_is_meant_as_alpha() -> Result<()> {
    let folder = Folder::new();
    let mut page = Canvas::new(16, 16);
    page.clear(Color::BLACK);
    page.fill_rect((0, 0), (16, 8), Color::WHITE);
    let fnt = "info face=\"tiny\" size=16\ncommon lineHeight=16 base=16 pages=1\n\
        page id=0 file=\"tiles.png\"\n\
        char id=65 x=0 y=0 width=16 height=16 xoffset=0 yoffset=0 xadvance=16 page=0 chnl=15";
    for (channels, lower) in [("", Color::BLACK), ("alphaChnl=0", Color::TRANSPARENT)] {
        let path = folder.write("tiny.fnt", fnt.replace("pages=1", channels));
        page.save(path.with_file_name("tiles.png"))?;
        let font = Font::load(path)?;
        assert_eq!(PLAIN.font(&font).measure("A"), vec2(16.0, 16.0));
        let image = drawn(17, 17, |c| c.text("A", (0, 0), PLAIN.font(&font)));
        let corners = [(0, 0), (15, 15), (16, 16)].map(|pos| image.pixel(pos).unwrap());
        assert_eq!(corners, [Color::WHITE, lower, Color::TRANSPARENT]);
    }
    Ok(())
}

#[test]
fn a_bad_bmfont_is_an_error_that_names_it_and_the_cause_and_never_a_panic() {
    let folder = Folder::new();
    for (from, to, cause) in [
        ("my page", "gone", "gone.png"),
        ("common", "other", "not a TrueType, OpenType or BMFont"),
        ("lineHeight=3", "lineHeight=0", "at least 1"),
        (
            "xadvance=3",
            "xadvance=wide",
            "`char id=65` has `xadvance=wide`",
        ),
        ("xadvance=4 page=0", "xadvance=4 page=1", "'Ж' is on page 1"),
        ("x=2", "x=200", "'Ж' lies outside"),
        ("chnl=15", "chnl=4", "colour channels"),
        ("char id", "other id", "no characters"),
    ] {
        assert_fails(load(&folder, FNT.replace(from, to)), &["game.fnt", cause]);
    }
    assert_fails(load(&folder, &binary()[..90]), &["game.fnt", "truncated"]);
    assert_fails(load(&folder, ""), &["game.fnt", "empty"]);
    for file in damaged(FNT.as_bytes(), 150).chain(damaged(&binary(), 150)) {
        if let Ok(font) = load(&folder, file) {
            let style = PLAIN.font(&font).size(9).wrap(20).outline(Color::RED);
            drawn(20, 20, |c| c.text("AЖ A", (0, 0), style));
        }
    }
}

#[test]
#[cfg(all(feature = "save", feature = "ttf"))]
fn every_kind_of_font_comes_back_through_serde_and_a_file_goes_by_its_name() -> Result<()> {
    let folder = Folder::new();
    let fonts = [
        Font::from_grid(&image(&PAGE), (2, 2), "12")?,
        Font::from_bytes(include_bytes!("../files/han.ttc"))?,
        load(&folder, FNT)?,
        Font::tiny(),
        Font::default(),
        Font::pixel(),
    ];
    let chain = fonts.into_iter().reduce(|a, b| a.fallback(&b)).unwrap();
    let text = ron::to_string(&chain)?;
    let look = |font| {
        drawn(200, 40, |c| {
            c.text("2中Жé∑┼", (0, 0), PLAIN.font(font).size(26))
        })
    };
    let back: Font = ron::from_str(&text)?;
    assert!(look(&back) == look(&chain));
    fs::remove_file(folder.0.join("game.fnt"))?;
    assert_fails(
        ron::from_str::<Font>(&text).map_err(Into::into),
        &["game.fnt"],
    );
    Ok(())
}
