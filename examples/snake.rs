//! Screens, sound and a saved high score. Steer with the arrows, W, A, S, D or a gamepad,
//! or tap on the side of the head that it should turn to.
//!
//! `cargo run --example snake --features audio,save`

use std::collections::VecDeque;

use onframe::prelude::*;

pub const GRID: IVec2 = ivec2(20, 10);
const GOAL: usize = 30;
const CELL: f32 = 38.0;
const NIGHT: Color = Color::hex(0x0e1a22);
const START: [Button; 3] = [
    Button::Key(Key::Space),
    Button::Pad(PadButton::South),
    Button::Mouse(MouseButton::Left),
];
const TUNE: &str = "A2 . E3 A3 . E3 G3 - F2 . C3 F3 . C3 E3 - \
                    C3 . G3 C4 . G3 B3 - G2 . D3 G3 . B2 E3 -";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Screen {
    #[default]
    Title,
    Playing,
    Lost,
    Won,
}

#[derive(Clone, Default)]
pub struct Snake {
    pub screen: Screen,
    /// Head first. The last cell is the one that the tail is leaving.
    pub body: VecDeque<IVec2>,
    pub apple: IVec2,
    pub score: u32,
    pub best: u32,
    /// Turns wait here, so that two quick ones both count.
    turns: VecDeque<IVec2>,
    step: Timer,
    eaten: usize,
    /// Steps since the last apple. The fewer, the more the next one scores.
    hunger: u32,
}

impl Snake {
    fn reset(&mut self, screen: Screen) {
        let best = std::mem::take(self).best;
        (self.screen, self.best, self.step) = (screen, best, Timer::every(0.16));
        self.body = (2..7).rev().map(|x| ivec2(x, 7)).collect();
        self.apple = ivec2(14, 7);
    }

    /// The way that it will go once it has made the turns that wait.
    fn heading(&self) -> IVec2 {
        *self.turns.back().unwrap_or(&(self.body[0] - self.body[1]))
    }

    fn steer(&mut self, way: Vec2) {
        let turn = way.round().as_ivec2();
        let sideways = turn.dot(self.heading()) == 0;
        if sideways && turn.length_squared() == 1 && self.turns.len() < 2 {
            self.turns.push_back(turn);
        }
    }

    fn update(&mut self, ctx: &mut Ctx) -> Result<()> {
        if self.screen == Screen::Playing {
            self.steer(ctx.stick(Stick::Left, 0));
            if let Some(tap) = ctx.pressed_at(MouseButton::Left) {
                let side = self.heading().perp().as_vec2();
                self.steer(side * side.dot(tap - middle(self.body[0])).signum());
            }
            if self.step.tick(ctx.dt()) {
                self.advance(ctx);
            }
        } else if ctx.pressed(START) {
            self.reset(Screen::Playing);
            ctx.play_music(Sound::melody(Wave::Triangle, TUNE, 0.16)?.fade(1));
        }
        Ok(())
    }

    fn advance(&mut self, ctx: &mut Ctx) {
        let heading = self.body[0] - self.body[1];
        let head = self.body[0] + self.turns.pop_front().unwrap_or(heading);
        let bites = self.body.iter().rev().skip(2).any(|&cell| cell == head);
        if bites || !Rect::new((0, 0), GRID).contains(head) {
            return self.end(Screen::Lost, Sound::explosion(), ctx);
        }
        self.body.push_front(head);
        if head != self.apple {
            self.body.pop_back();
            self.hunger += 1;
            return;
        }
        self.score += 30 - self.hunger.min(25);
        (self.eaten, self.hunger) = (self.eaten + 1, 0);
        let done = self.eaten as f32 / GOAL as f32;
        self.step = Timer::every(0.16 - 0.07 * done);
        ctx.play(Sound::coin().pitch(0.75 + done / 2.0));
        while self.body.contains(&self.apple) {
            self.apple = ivec2(ctx.random_int(0..GRID.x), ctx.random_int(0..GRID.y));
        }
        if self.eaten == GOAL {
            self.end(Screen::Won, Sound::power_up(), ctx);
        }
    }

    fn end(&mut self, screen: Screen, sound: Sound, ctx: &mut Ctx) {
        // Another tab may have set a record since this one started.
        let saved = ctx.load("best").ok().flatten().unwrap_or(0);
        (self.screen, self.best) = (screen, self.best.max(self.score).max(saved));
        ctx.stop_music(0.5);
        ctx.play(sound);
        // A full disk, or a browser that blocks storage, is no reason to stop playing.
        if let Err(error) = ctx.save("best", &self.best) {
            eprintln!("{error:#}");
        }
    }

    fn draw_board(&mut self, canvas: &mut Canvas, ctx: &mut Ctx) {
        for cell in (0..GRID.x * GRID.y).map(|i| ivec2(i % GRID.x, i / GRID.x)) {
            let color = Color::hex([0x1b2f3a, 0x1f3642][(cell.x + cell.y) as usize % 2]);
            canvas.fill_rect(middle(cell) - CELL / 2.0, (CELL, CELL), color);
        }
        let apple = middle(self.apple);
        let stalk = apple + vec2(1.0, -11.0);
        canvas.fill_circle(apple, 13.0 + (ctx.time() * 6.0).sin(), Color::TOMATO);
        canvas.fill_circle(apple - 4.5, 3.5, Color::WHITE.with_alpha(0.55));
        canvas.line(stalk, stalk + vec2(6.0, -6.0), 4, Color::LIME_GREEN);
    }

    /// Draws beads along the body, slid back by the part of a step that is still to come.
    fn draw_snake(&mut self, canvas: &mut Canvas) {
        let behind = f32::from(self.screen == Screen::Playing) * (1.0 - self.step.progress());
        let cell = |at: f32| middle(self.body[(at as usize).min(self.body.len() - 1)]);
        let along = |at: f32| cell(at).lerp(cell(at + 1.0), at.fract());
        let beads = (self.body.len() - 2) * 12;
        for bead in (0..=beads).rev() {
            let (at, tail) = (behind + bead as f32 / 12.0, bead as f32 / beads as f32);
            let color = Color::SPRING_GREEN.lerp(Color::DODGER_BLUE, tail);
            canvas.fill_circle(along(at), 16.0 - 7.0 * ease::quad_in(tail), color);
        }
        let ahead = (along(behind) - along(behind + 0.4)).normalize_or_zero();
        for eye in [-8.0, 8.0].map(|side| along(behind) + ahead * 3.0 + ahead.perp() * side) {
            let gaze = (middle(self.apple) - eye).clamp_length_max(2.5);
            canvas.fill_circle(eye, 6, Color::WHITE);
            canvas.fill_circle(eye + gaze, 3, NIGHT);
        }
    }

    fn draw_text(&mut self, canvas: &mut Canvas) {
        let style = TextStyle::new(Color::IVORY).size(26);
        canvas.text(format!("SCORE {}", self.score), (20, 14), style);
        canvas.text(format!("BEST {}", self.best), (780, 14), style.right());
        for i in 0..GOAL {
            let alpha = if i < self.eaten { 1.0 } else { 0.2 };
            canvas.fill_circle((226 + 12 * i, 27), 4.5, Color::TOMATO.with_alpha(alpha));
        }
        let (banner, color) = match self.screen {
            Screen::Playing => return,
            Screen::Title => ("SNAKE", Color::SPRING_GREEN),
            Screen::Lost => ("OUCH!", Color::TOMATO),
            Screen::Won => ("YOU WIN!", Color::GOLD),
        };
        canvas.fill_rect((0, 130), (800, 152), NIGHT.with_alpha(0.85));
        canvas.text(banner, (400, 134), style.color(color).size(72).centered());
        let hint = format!(
            "Eat {GOAL} apples, fast. Press Space or tap.\nTurn with the arrows, or tap to one side of the head."
        );
        canvas.text(hint, (400, 226), style.size(18).centered());
    }
}

fn middle(cell: IVec2) -> Vec2 {
    vec2(20.0, 54.0) + (cell.as_vec2() + 0.5) * CELL
}

pub fn app() -> App<'static, Snake> {
    let mut app = AppBuilder::new(Snake::default()).save_name("snake");
    for (arrow, letter, pad, way) in [
        (Key::Up, Key::W, PadButton::Up, Vec2::NEG_Y),
        (Key::Down, Key::S, PadButton::Down, Vec2::Y),
        (Key::Left, Key::A, PadButton::Left, Vec2::NEG_X),
        (Key::Right, Key::D, PadButton::Right, Vec2::X),
    ] {
        for button in [Button::Key(arrow), Button::Key(letter), Button::Pad(pad)] {
            app = app.on_press(button, move |snake| snake.steer(way));
        }
    }
    app.background(NIGHT)
        .on_init_with(|snake, ctx| {
            snake.best = ctx.load("best")?.unwrap_or(0);
            snake.reset(Screen::Title);
            Ok(())
        })
        .on_update_with(Snake::update)
        .on_render_with(Snake::draw_board)
        .on_render(Snake::draw_snake)
        .on_render(Snake::draw_text)
        .build()
}

fn main() -> Result<()> {
    app().run()
}
