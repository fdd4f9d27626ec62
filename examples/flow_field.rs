//! A lesson: noise gives every point a direction, and thousands of specks follow it.
//! The picture is their tracks, on a background that is kept and fades.

use onframe::prelude::*;

const NIGHT: Color = Color::hex(0x0b1020);

#[derive(Clone)]
pub struct Field {
    specks: Vec<Vec2>,
    /// The width of a swirl, in pixels.
    swirl: f32,
    drift: f32,
    pub arrows: bool,
    /// The noise's third coordinate. Moving through it changes the field smoothly.
    depth: f32,
}

impl Field {
    fn direction(&self, pos: Vec2) -> Vec2 {
        Vec2::from_angle(TAU * noise((pos / self.swirl, self.depth)))
    }

    fn update(&mut self, ctx: &mut Ctx) {
        self.depth += self.drift * ctx.dt();
        for index in 0..self.specks.len() {
            let pos = self.specks[index];
            // Specks gather in a few streams, so now and then each starts afresh.
            self.specks[index] = if pos == Vec2::ZERO || ctx.chance(0.01) {
                vec2(ctx.random(-40..840), ctx.random(-40..490))
            } else {
                pos + 1.5 * self.direction(pos)
            };
        }
    }

    fn panel(&mut self, ui: &mut Ui) {
        ui.slider("swirl", &mut self.swirl, 40..=600);
        ui.slider("drift", &mut self.drift, 0..=1);
        ui.checkbox("show the field", &mut self.arrows);
    }

    fn render(&mut self, canvas: &mut Canvas) {
        canvas.fade(NIGHT, if self.arrows { 1.0 } else { 0.008 });
        for &pos in &self.specks {
            let way = self.direction(pos);
            let color = Color::hsv(way.y.remap(-1, 1, 170, 400), 0.65, 1);
            canvas.line(pos, pos + 1.5 * way, 1, color.with_alpha(0.8));
        }
        if self.arrows {
            for index in 0..32 * 18 {
                let pos = 25.0 * (ivec2(index % 32, index / 32).as_vec2() + 0.5);
                let half = 8.0 * self.direction(pos);
                canvas.arrow(pos - half, pos + half, 1, Color::SLATE_GRAY);
            }
        }
    }
}

pub fn app() -> App<'static, Field> {
    let field = Field {
        specks: vec![Vec2::ZERO; 3000],
        swirl: 320.0,
        drift: 0.03,
        arrows: false,
        depth: 0.0,
    };
    AppBuilder::new(field)
        .title("Flow field")
        .background(None)
        .on_ui(Field::panel)
        .on_update_with(Field::update)
        .on_render(Field::render)
        .build()
}

fn main() -> Result<()> {
    app().run()
}
