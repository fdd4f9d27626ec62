//! Snake, as a `Game` that reads its keys through a hook and cannot be cloned.

use onframe::anyhow::Context;
use onframe::prelude::*;

use crate::bug;

const BOARD: IVec2 = ivec2(16, 12);

#[derive(Default)]
pub struct Snake {
    body: Vec<IVec2>,
    heading: IVec2,
    food: IVec2,
    score: usize,
    paused: bool,
    scores: Vec<usize>,
}

impl Game for Snake {
    fn on_keyboard(&mut self, keyboard: Keyboard, _: &mut Ctx) -> Result<()> {
        let turn = match keyboard.key {
            _ if keyboard.action != KeyAction::Pressed => return Ok(()),
            Key::Enter if self.body.is_empty() => {
                (self.body, self.food, self.score) = (vec![BOARD / 2], ivec2(3, 3), 0);
                IVec2::X
            }
            Key::P => {
                self.paused ^= true;
                return Ok(());
            }
            Key::Tab if bug(0) => {
                self.score = *self.scores.last().context("there is no last score")?;
                return Ok(());
            }
            Key::I => IVec2::NEG_Y,
            Key::K => IVec2::Y,
            Key::J => IVec2::NEG_X,
            Key::L => IVec2::X,
            _ => return Ok(()),
        };
        self.heading = turn;
        Ok(())
    }

    fn update(&mut self, ctx: &mut Ctx) -> Result<()> {
        if self.body.is_empty() || self.paused || !ctx.ticks().is_multiple_of(8) {
            return Ok(());
        }
        let head = self.body[0] + self.heading;
        let inside = head.min_element() >= 0 && head.cmplt(BOARD).all();
        if !inside || self.body.contains(&head) {
            assert!(
                !(bug(1) && head == ivec2(-1, 0)),
                "the cell before the first"
            );
            let bitten = self.body.iter().position(|&part| part == head);
            assert!(!(bug(2) && bitten > Some(4)), "no picture for this bite");
            self.scores.push(self.score);
            self.body.clear();
            return Ok(());
        }
        self.body.insert(0, head);
        if head != self.food {
            self.body.pop();
            return Ok(());
        }
        self.score += 1;
        let tries = if bug(3) && self.score == 12 { 0 } else { 1 };
        while self.body.contains(&self.food) {
            if std::hint::black_box(tries) > 0 {
                self.food = ivec2(ctx.random_int(0..BOARD.x), ctx.random_int(0..BOARD.y));
            }
        }
        Ok(())
    }

    fn render(&mut self, canvas: &mut Canvas, _: &mut Ctx) -> Result<()> {
        for part in &self.body {
            canvas.fill_rect(part * 20, (19, 19), Color::LIME);
        }
        canvas.fill_circle(self.food * 20 + 10, 8, Color::RED);
        let ranks = ["worm", "adder", "viper", "cobra", "python"];
        let rank = ranks[if bug(4) { self.score / 5 } else { 0 }];
        canvas.text(format_args!("{rank} {}", self.score), (4, 2), Color::WHITE);
        if self.paused || self.body.is_empty() {
            let words = if self.paused { "paused" } else { "press Enter" };
            canvas.text(words, (120, 110), Color::WHITE);
        }
        Ok(())
    }
}

pub fn app() -> AppBuilder<'static, Snake> {
    AppBuilder::from_delegate(Snake::default()).size(320, 240)
}
