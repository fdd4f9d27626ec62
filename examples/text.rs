//! Text in every size, alignment and script of the built-in font. Move the mouse to rewrap the
//! paragraph, and type to change the last line.
//!
//! To try your own fonts, each a fallback for the one before:
//! `cargo run --example text --features ttf -- latin.ttf chinese.otf`

use onframe::prelude::*;

const PAPER: Color = Color::hex(0x171a2b);
const PANEL: Color = Color::hex(0x242942);
const STORY: &str = "One layout both measures and draws, so this panel always fits its words, \
    however narrow you make it.\nΚαλημέρα, κόσμε! Привет, мир! Déjà vu, señor? \
    A missing glyph is a box: 你好，世界。";

/// The font, the paragraph's width, and what has been typed.
pub struct State {
    font: Font,
    width: f32,
    typed: String,
}

fn render(state: &mut State, canvas: &mut Canvas, ctx: &mut Ctx) {
    let plain = TextStyle::new(Color::WHITE_SMOKE).font(&state.font);

    let (mut x, title) = (30.0, plain.size(52));
    for (index, letter) in (0_u8..).zip("Hello, text!".chars()) {
        let phase = ctx.time() * 3.0 + f32::from(index) * 0.5;
        let color = Color::hsv(f32::from(index) * 30.0, 0.55, 1.0);
        canvas.text(letter, (x, 20.0 + 5.0 * phase.sin()), title.color(color));
        x += title.measure(letter).x;
    }

    let mut y = 105.0;
    for size in [13, 16, 20, 26, 32] {
        let style = plain.size(size);
        canvas.text(format_args!("Size {size} ← ♥ →"), (30, y), style);
        y += style.measure("").y + 4.0;
    }

    let small = plain.size(16).color(Color::SKY_BLUE);
    canvas.fill_rect((150, 275), (1, 75), Color::SLATE_GRAY);
    canvas.text("from here", (150, 278), small);
    canvas.text("centered", (150, 302), small.centered());
    canvas.text("up to here", (150, 326), small.right());

    let paragraph = plain.size(26).wrap(state.width);
    let size = canvas.measure_text(STORY, paragraph);
    canvas.fill_round_rect((330, 105), size + 28.0, 10, PANEL);
    canvas.text(STORY, (344, 119), paragraph);

    let turn = Affine2::from_angle_translation(0.2 * ctx.time().sin(), vec2(650.0, 50.0));
    let badge = plain.size(26).color(Color::GOLD).centered().middle();
    canvas.with_transform(turn, |canvas| canvas.text("★ Any angle ★", (0, 0), badge));

    let caret = if ctx.time().fract() < 0.5 { "_" } else { "" };
    let prompt = plain.size(26).color(Color::LIGHT_GREEN);
    canvas.text(format_args!("> {}{caret}", state.typed), (30, 395), prompt);
}

/// The program, ready to run or to test.
pub fn app(font: Font) -> App<'static, State> {
    let state = State {
        font,
        width: 410.0,
        typed: "Type here".into(),
    };
    AppBuilder::new(state)
        .title("Text")
        .background(PAPER)
        .on_mouse(|state, mouse| state.width = (mouse.pos.x - 358.0).clamp(290.0, 410.0))
        .on_text(|state, ch| state.typed.push(ch))
        .on_press(Key::Backspace, |state| _ = state.typed.pop())
        .on_render_with(render)
        .build()
}

fn main() -> Result<()> {
    let font = Font::default();
    #[cfg(feature = "ttf")]
    let font = (std::env::args().skip(1)).try_fold(font, |font, path| {
        Font::load(path).map(|next| font.fallback(&next))
    })?;
    app(font).run()
}
