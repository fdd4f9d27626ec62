//! Text in every built-in font, size and effect. Move the mouse to rewrap the paragraph, and type
//! to change the last line.
//!
//! With `--features ttf`, the system's fonts supply every other script. To try fonts of your own,
//! each a fallback for the one before: `cargo run --example text --features ttf -- a.ttf b.fnt`

use onframe::prelude::*;

const PAPER: Color = Color::hex(0x171a2b);
const PANEL: Color = Color::hex(0x242942);
const STORY: &str = "One layout both measures and draws, so this panel always fits its words, \
    however narrow you make it.\nΚαλημέρα, κόσμε! Привет, мир! Xin chào!\n\
    x = (−b ± √(b² − 4ac)) / 2a, and π ≈ 3.14";
const SPEECH: &str = "The lighthouse keeper looks up from his soup. \"You came all this way?\"";

/// The font, the paragraph's width, and what has been typed.
pub struct State {
    font: Font,
    width: f32,
    typed: String,
}

fn render(state: &mut State, canvas: &mut Canvas, ctx: &mut Ctx) {
    let plain = TextStyle::new(Color::WHITE_SMOKE).font(&state.font);

    let (mut x, title) = (30.0, plain.size(60).shadow(Color::BLACK));
    for (index, letter) in (0_u8..).zip("Hello, text!".chars()) {
        let phase = ctx.time() * 3.0 + f32::from(index) * 0.5;
        let color = Color::hsv(f32::from(index) * 30.0, 0.55, 1.0);
        canvas.text(letter, (x, 14.0 + 5.0 * phase.sin()), title.color(color));
        x += title.measure(letter).x;
    }

    let turn = Affine2::from_angle_translation(0.2 * ctx.time().sin(), vec2(630.0, 52.0));
    let badge = plain.size(28).color(Color::GOLD).outline(Color::CRIMSON);
    canvas.with_transform(turn, |canvas| {
        canvas.text("★ Any angle ★", (0, 0), badge.centered().middle());
    });

    let mut y = 105.0;
    for size in [10, 13, 16, 22, 30] {
        let style = plain.size(size);
        canvas.text(format_args!("Size {size} ← ♥ →"), (30, y), style);
        y += style.measure("").y + 4.0;
    }

    let (pixel, tiny) = (Font::pixel(), Font::tiny());
    let retro = TextStyle::new(Color::SKY_BLUE).shadow(Color::BLACK);
    canvas.text("Font::pixel()", (30, 250), retro.font(&pixel).size(26));
    canvas.text("Font::tiny()", (30, 286), retro.font(&tiny).size(18));
    let clock = plain.size(22).color(Color::GOLD).right();
    canvas.text(format_args!("{:.2} s", ctx.time()), (186, 322), clock);

    let paragraph = plain.size(16).line_height(23).wrap(state.width);
    let size = canvas.measure_text(STORY, paragraph);
    canvas.fill_round_rect((330, 105), size + 28.0, 10, PANEL);
    canvas.text(STORY, (344, 119), paragraph);

    // These come from the system's fonts, which a test never uses.
    if cfg!(all(feature = "ttf", not(test))) {
        let greetings = "你好，世界 · 안녕 · שלום עולם · مرحبا بالعالم · नमस्ते";
        canvas.text(greetings, (344, 304), plain.size(16));
    }
    let speech = plain.size(18).color(Color::PEACH_PUFF).wrap(410);
    canvas.text(SPEECH, (344, 336), speech.reveal(ctx.time() % 5.0 * 30.0));

    // A long line slides to the left, so that its end stays in view.
    let prompt = plain.size(24).color(Color::LIGHT_GREEN);
    let field = Rect::new((30, 395), (740, 30));
    let width = prompt.measure(&state.typed).x;
    let caret = field.pos + vec2(width.min(field.size.x), 0.0);
    canvas.with_clip(field, |c| c.text(&state.typed, caret, prompt.right()));
    if ctx.time().fract() < 0.5 {
        canvas.fill_rect(caret + 2.0, (2, 25), Color::LIGHT_GREEN);
    }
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
        // Unlike `on_press`, this also hears a held key repeat.
        .on_keyboard(|state, event| {
            if event.key == Key::Backspace && event.action != KeyAction::Released {
                state.typed.pop();
            }
        })
        .on_render_with(render)
        .build()
}

fn main() -> Result<()> {
    let fonts = std::env::args().skip(1).map(Font::load);
    let font = fonts.reduce(|chain, next| Ok(chain?.fallback(&next?)));
    app(font.transpose()?.unwrap_or_default()).run()
}
