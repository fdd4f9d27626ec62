//! Catch the stars, as a template method: the provided `run` calls the methods that we override.

use onframe::prelude::*;

#[derive(Default)]
pub struct Catch {
    basket: f32,
    star: Vec2,
    pub caught: u32,
}

impl Game for Catch {
    fn configure(app: AppBuilder<'_, Self>) -> AppBuilder<'_, Self> {
        app.title("Catch").background(Color::MIDNIGHT_BLUE)
    }

    fn initialize(&mut self, ctx: &mut Ctx) -> Result<()> {
        self.basket = 400.0;
        self.star = vec2(ctx.random(100..700), 0.0);
        Ok(())
    }

    fn update(&mut self, ctx: &mut Ctx) -> Result<()> {
        self.basket = (self.basket + 7.0 * ctx.direction().x).clamp(40.0, 760.0);
        self.star.y += 4.0;
        if self.star.y > 410.0 {
            self.caught += u32::from((self.star.x - self.basket).abs() < 50.0);
            self.star = vec2(ctx.random(100..700), 0.0);
        }
        Ok(())
    }

    fn render(&mut self, canvas: &mut Canvas, _: &mut Ctx) -> Result<()> {
        canvas.fill_circle(self.star, 12, Color::GOLD);
        canvas.fill_rect((self.basket - 40.0, 410), (80, 16), Color::SKY_BLUE);
        let style = TextStyle::new(Color::WHITE).size(26);
        canvas.text(format!("caught: {}", self.caught), (16, 12), style);
        Ok(())
    }
}

fn main() -> Result<()> {
    Catch::default().run()
}
