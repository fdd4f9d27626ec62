//! Light every brazier, take the stairs, and keep the shades off. A whole jam game, with menus,
//! options, dialogue, lights and music.
//!
//! `cargo run --example lantern --features save,audio,gamepad`
//!
//! Walk with the arrows, W, A, S, D or a stick; the options show the other buttons. On a phone,
//! drag one thumb to walk, and tap with either to throw.

pub mod crypt;
mod look;
pub mod menus;

use onframe::prelude::*;

use crypt::Crypt;
use menus::{Options, Screen};

const SIZE: Vec2 = vec2(320.0, 180.0);
const THROW: [Button; 2] = [Button::Key(Key::Space), Button::Pad(PadButton::South)];
const DASH: [Button; 2] = [Button::Key(Key::X), Button::Pad(PadButton::East)];
const PAUSE: [Button; 2] = [Button::Key(Key::Escape), Button::Pad(PadButton::Start)];
const TUNE: &str =
    "D3 . A3 F3 . D4 A3 . Bb2 . F3 D3 . Bb3 F3 . G2 . D3 Bb2 . G3 D3 . A2 . E3 C#3 . A3 G3 E3";
const STORY: [&str; 3] = [
    "A lantern! I have not seen one in three hundred years.",
    "Light every brazier, and the gate to the stairs will open.",
    "The shades will come for your light. Throw it at them.",
];

#[derive(Clone)]
pub struct Lantern {
    pub screen: Screen,
    pub crypt: Crypt,
    pub options: Options,
    /// The best score, and who made it.
    pub best: (u32, String),
    sheet: Vec<Image>,
    /// Where the walking thumb went down.
    thumb: Vec2,
}

impl Lantern {
    fn init(&mut self, ctx: &mut Ctx) -> Result<()> {
        self.options = ctx.load("options")?.unwrap_or(self.options);
        self.best = ctx.load("best")?.unwrap_or_default();
        self.options.apply(ctx);
        self.crypt = Crypt::new(1, &self.sheet, ctx)?;
        ctx.play_music(Sound::melody(Wave::Triangle, TUNE, 0.22)?.fade(2));
        Ok(())
    }

    fn update(&mut self, ctx: &mut Ctx) -> Result<()> {
        let [throw, dash] = self.options.buttons;
        let tap = ctx.pressed_at(MouseButton::Left);
        self.thumb = tap.unwrap_or(self.thumb);
        let pause = ctx.pressed(PAUSE) || tap.is_some_and(|pos| look::PAUSE_ICON.contains(pos));
        match &mut self.screen {
            Screen::Playing if pause => self.screen = Screen::Paused,
            Screen::Paused if pause => self.screen = Screen::Playing,
            Screen::Playing => {
                let drag =
                    (ctx.mouse() - self.thumb) / 12.0 * f32::from(ctx.down(MouseButton::Left));
                let throws = ctx.down(throw) || tap.is_some() || ctx.touches().count() > 1;
                let dashes = ctx.pressed(dash);
                let way = (ctx.direction() + drag).clamp_length_max(1.0);
                self.crypt.update(way, throws, dashes, &self.sheet, ctx)?;
                if self.crypt.hearts == 0 {
                    self.screen = Screen::Over(ctx.time(), String::new());
                }
            }
            Screen::Talking { line, letters } => {
                let length = STORY[*line].len();
                *letters += 1;
                if *letters < length && *letters % 4 == 0 {
                    ctx.play(Sound::blip().volume(0.3).vary(0.2));
                }
                if ctx.any_pressed().is_some() {
                    (*line, *letters) = if *letters < length {
                        (*line, length)
                    } else {
                        (*line + 1, 0)
                    };
                }
                if *line == STORY.len() {
                    self.screen = Screen::Playing;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

pub fn app() -> Result<App<'static, Lantern>> {
    let sheet = assets!("examples/assets")
        .load::<Image>("lantern.png")?
        .grid(16, 16);
    let mut lights = Canvas::new(SIZE.x, SIZE.y);
    let game = Lantern {
        screen: Screen::Title,
        crypt: Crypt::default(),
        options: Options {
            music: 0.6,
            effects: 0.8,
            fullscreen: false,
            buttons: [THROW, DASH],
        },
        best: Default::default(),
        sheet: sheet.clone(),
        thumb: Vec2::ZERO,
    };
    Ok(AppBuilder::new(game)
        .title("Lantern")
        .icon(&sheet[look::FLAME])
        .size(320, 180)
        .scale(4)
        .pixel_art(true)
        .save_name("lantern")
        .rewind(5)
        .on_init_with(Lantern::init)
        .on_ui_with(menus::show)
        .on_update_with(Lantern::update)
        .on_render_with(move |game, canvas, ctx| look::draw(game, canvas, &mut lights, ctx.time()))
        .build())
}

fn main() -> Result<()> {
    app()?.run()
}
