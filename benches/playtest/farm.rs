//! A game of widgets and typing: name a farm, then sow, sell and build. It cannot be cloned.

use onframe::anyhow::ensure;
use onframe::prelude::*;

use crate::bug;

#[derive(Default)]
pub struct Farm {
    name: String,
    named: bool,
    coins: u32,
    price: u32,
    sown: u32,
    grain: u32,
    barns: u32,
    watered: bool,
    day: u32,
}

impl Farm {
    fn panel(&mut self, ui: &mut Ui) -> Result<()> {
        if !self.named {
            self.named = ui.button("Begin") && self.name.len() >= 3;
            return Ok(());
        }
        ui.slider("price", &mut self.price, 0..=9);
        ui.checkbox("water", &mut self.watered);
        if ui.button("Sow") && self.coins >= 2 {
            (self.coins, self.sown) = (self.coins - 2, self.sown + 1);
        }
        if ui.button("Sell") && self.grain > 0 {
            let buyers = 12
                / if bug(1) {
                    self.price
                } else {
                    self.price.max(1)
                };
            let sold = self.grain.min(buyers);
            (self.grain, self.coins) = (self.grain - sold, self.coins + sold * self.price);
        }
        if self.coins >= 40 && ui.button("Build a barn") {
            (self.coins, self.barns) = (self.coins - 40, self.barns + 1);
            ensure!(
                !(bug(4) && self.barns == 4),
                "no room for barn {}",
                self.barns
            );
        }
        if self.barns > 0 && ui.button("Hold a fair") {
            while bug(3) && std::hint::black_box(self.grain) == 0 {}
            self.grain /= 2;
        }
        Ok(())
    }

    fn update(&mut self, ctx: &mut Ctx) {
        if self.named && ctx.ticks().is_multiple_of(120) {
            self.day += 1;
            self.grain += std::mem::take(&mut self.sown) * (1 + u32::from(self.watered));
        }
    }

    fn render(&mut self, canvas: &mut Canvas) {
        let sign = match bug(0) && self.name.len() > 6 {
            true => &self.name[..6],
            false => &self.name,
        };
        canvas.text(sign, (400, 20), Color::WHITE);
        let season = ["spring", "summer", "autumn", "winter"];
        let season = season[self.day as usize / 90 % if bug(2) { 5 } else { 4 }];
        canvas.text(
            format_args!("day {}, {season}", self.day),
            (400, 40),
            Color::WHITE,
        );
        canvas.text(format_args!("{} coins", self.coins), (400, 60), Color::GOLD);
        canvas.text(
            format_args!("{} grain", self.grain),
            (400, 80),
            Color::WHEAT,
        );
        for plant in 0..self.sown {
            canvas.fill_rect((300 + 12 * plant, 300), (4, 20), Color::LIME);
        }
        for barn in 0..self.barns {
            canvas.fill_rect((300 + 70 * barn, 360), (60, 50), Color::RED);
        }
    }
}

pub fn app() -> AppBuilder<'static, Farm> {
    AppBuilder::new(Farm::default())
        .on_init(|s| (s.coins, s.price) = (6, 3))
        .on_text(|s, ch| s.name.extend((!s.named && s.name.len() < 12).then_some(ch)))
        .on_ui(Farm::panel)
        .on_update_with(Farm::update)
        .on_render(Farm::render)
}
