//! A mouse game: buy ore, drag two of a kind together for a better one, and sell. It cannot be cloned.

use onframe::anyhow::ensure;
use onframe::prelude::*;

use crate::bug;

const NAMES: [&str; 5] = ["ore", "bar", "blade", "sword", "relic"];

#[derive(Default)]
pub struct Forge {
    started: bool,
    gold: usize,
    slots: [Option<usize>; 8],
    dragged: Option<usize>,
}

fn slot(index: usize) -> Rect {
    Rect::new((220 + index % 4 * 90, 120 + index / 4 * 90), (80, 80))
}

fn buttons() -> [(&'static str, Rect); 3] {
    [("Play", 350, 330), ("Buy", 40, 130), ("Sell", 660, 220)]
        .map(|(label, x, y)| (label, Rect::new((x, y), (100, 44))))
}

impl Forge {
    fn mouse(&mut self, Mouse { pos, action }: Mouse) -> Result<()> {
        let [play, buy, sell] = buttons().map(|(_, rect)| rect.contains(pos));
        let over = (0..8).find(|&index| slot(index).contains(pos));
        match action {
            MouseAction::Pressed(MouseButton::Left) if !self.started => self.started = play,
            MouseAction::Pressed(MouseButton::Left) if buy && self.gold > 0 => {
                let free = self.slots.iter().position(Option::is_none);
                if bug(1) || free.is_some() {
                    (self.slots[free.unwrap()], self.gold) = (Some(0), self.gold - 1);
                }
            }
            MouseAction::Pressed(MouseButton::Left) => {
                self.dragged = over.filter(|&index| self.slots[index].is_some());
            }
            MouseAction::Pressed(MouseButton::Right) if self.started => {
                if let Some(index) = over.filter(|&index| bug(2) || self.dragged != Some(index)) {
                    self.slots[index] = None;
                }
            }
            MouseAction::Released(MouseButton::Left) => {
                let Some(from) = self.dragged.take() else {
                    return Ok(());
                };
                let item = self.slots[from].expect("a dragged slot holds an item");
                ensure!(!(bug(0) && pos.x < 0.0), "dropped at {pos}, off the table");
                match over.filter(|&to| to != from) {
                    None if sell => {
                        while bug(3) && std::hint::black_box(item) == 3 {}
                        (self.slots[from], self.gold) = (None, self.gold + (3 << item) / 2);
                    }
                    Some(to) if self.slots[to] == Some(item) && (item < 4 || bug(4)) => {
                        (self.slots[from], self.slots[to]) = (None, Some(item + 1));
                    }
                    Some(to) => self.slots.swap(from, to),
                    None => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn render(&mut self, canvas: &mut Canvas, ctx: &mut Ctx) {
        for (label, rect) in buttons() {
            if (label == "Play") != self.started {
                let hot = rect.contains(ctx.mouse());
                canvas.fill_rect(
                    rect.pos,
                    rect.size,
                    if hot { Color::BLUE } else { Color::NAVY },
                );
                canvas.text(label, rect.pos + 12.0, Color::WHITE);
            }
        }
        for (index, item) in self.slots.iter().enumerate().filter(|_| self.started) {
            let Rect { pos, size } = slot(index);
            canvas.stroke_rect(pos, size, 2, Color::GRAY);
            if let Some(item) = *item {
                let lifted = self.dragged == Some(index);
                let pos = if lifted { ctx.mouse() } else { pos + 40.0 };
                canvas.fill_circle(pos, 28, Color::hsv(item * 60, 0.7, 0.8));
                canvas.text(NAMES[item], pos - 12.0, Color::WHITE);
            }
        }
        canvas.text(format_args!("{} gold", self.gold), (40, 40), Color::GOLD);
    }
}

pub fn app() -> AppBuilder<'static, Forge> {
    AppBuilder::new(Forge::default())
        .on_init(|s| s.gold = 20)
        .on_mouse(Forge::mouse)
        .on_render_with(Forge::render)
}
