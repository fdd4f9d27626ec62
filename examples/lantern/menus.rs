//! The title, pause, options and high-score screens.

use onframe::prelude::*;
use serde::{Deserialize, Serialize};

use super::crypt::Crypt;
use super::{Lantern, PAUSE, look};

const ACTIONS: [&str; 2] = ["Throw", "Dash"];

#[derive(Clone, Debug, PartialEq)]
pub enum Screen {
    Title,
    Talking {
        line: usize,
        letters: usize,
    },
    Playing,
    Paused,
    /// With the screen to go back to, and the action that waits for its new button.
    Options(Box<Screen>, Option<usize>),
    /// With the time when the light went out, and the name that is being typed.
    Over(f32, String),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Options {
    pub music: f32,
    pub effects: f32,
    pub fullscreen: bool,
    /// For each action, a key and a pad's button.
    pub buttons: [[Button; 2]; 2],
}

impl Options {
    pub fn apply(&self, ctx: &mut Ctx) {
        ctx.set_music_volume(self.music);
        ctx.set_effects_volume(self.effects);
        ctx.set_fullscreen(self.fullscreen);
    }
}

pub fn show(game: &mut Lantern, ui: &mut Ui, ctx: &mut Ctx) -> Result<()> {
    let on_title = game.screen == Screen::Title;
    ui.menu((160, if on_title { 128 } else { 90 }));
    ui.colors(look::PAPER, look::INK.with_alpha(0.85), look::CLOAK);
    let options = &mut game.options;
    match &mut game.screen {
        Screen::Title | Screen::Paused => {
            if !on_title && ui.button("Resume") {
                game.screen = Screen::Playing;
            }
            if ui.button("New game") {
                game.crypt = Crypt::new(1, &game.sheet, ctx)?;
                game.screen = Screen::Talking {
                    line: 0,
                    letters: 0,
                };
            }
            if ui.button("Options") {
                game.screen = Screen::Options(game.screen.clone().into(), None);
            }
            if ui.button("Quit") {
                ctx.quit();
            }
        }
        Screen::Options(_, waiting @ Some(_)) => {
            ui.label("Press the new button");
            if let Some(new) = ctx.any_pressed()
                && let Some(action) = waiting.take()
                && !PAUSE.contains(&new)
            {
                let on_pad = matches!(new, Button::Pad(_));
                options.buttons[action][usize::from(on_pad)] = new;
            }
        }
        Screen::Options(back, waiting) => {
            if ui.slider("Music", &mut options.music, 0..=1)
                | ui.slider("Effects", &mut options.effects, 0..=1)
                | ui.checkbox("Fullscreen", &mut options.fullscreen)
            {
                options.apply(ctx);
                ctx.play(Sound::blip());
            }
            for (action, [key, pad]) in options.buttons.iter().enumerate() {
                if ui.button(format!("{}: {key}, {pad}", ACTIONS[action])) {
                    *waiting = Some(action);
                }
            }
            if ui.button("Back") {
                game.screen = *back.clone();
                save("options", options, ctx);
            }
        }
        // The button that throws also chooses, so the choices wait a moment.
        Screen::Over(since, _) if ctx.time() < *since + 1.0 => ui.label("Your light went out."),
        Screen::Over(_, name) => {
            let score = game.crypt.score;
            ui.label(format!("You scored {score}."));
            let record = score > game.best.0;
            if (record && ui.text_field("Name", name)) | ui.button("Done") {
                if record {
                    game.best = (score, name.chars().take(12).collect());
                    save("best", &game.best, ctx);
                }
                game.screen = Screen::Title;
            }
        }
        Screen::Talking { .. } | Screen::Playing => {}
    }
    Ok(())
}

/// A full disk, or a browser that blocks storage, is no reason to stop playing.
fn save(key: &str, value: &impl Serialize, ctx: &mut Ctx) {
    if let Err(error) = ctx.save(key, value) {
        eprintln!("{error:#}");
    }
}
