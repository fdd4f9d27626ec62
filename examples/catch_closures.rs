//! Catch the stars with the arrows. This is the game as closures; `catch_trait` and
//! `catch_delegate` are the same game in the two classic designs.

use onframe::prelude::*;

#[derive(Default)]
pub struct Catch {
    basket: f32,
    star: Vec2,
    pub caught: u32,
}

pub fn app() -> App<'static, Catch> {
    AppBuilder::new(Catch::default())
        .title("Catch")
        .background(Color::MIDNIGHT_BLUE)
        .on_init_with(|s, ctx| {
            s.basket = 400.0;
            s.star = vec2(ctx.random(100..700), 0.0);
        })
        .on_update_with(|s, ctx| {
            s.basket = (s.basket + 7.0 * ctx.direction().x).clamp(40.0, 760.0);
            s.star.y += 4.0;
            if s.star.y > 410.0 {
                s.caught += u32::from((s.star.x - s.basket).abs() < 50.0);
                s.star = vec2(ctx.random(100..700), 0.0);
            }
        })
        .on_render(|s, canvas| {
            canvas.fill_circle(s.star, 12, Color::GOLD);
            canvas.fill_rect((s.basket - 40.0, 410), (80, 16), Color::SKY_BLUE);
            let style = TextStyle::new(Color::WHITE).size(26);
            canvas.text(format!("caught: {}", s.caught), (16, 12), style);
        })
        .build()
}

fn main() -> Result<()> {
    app().run()
}
