//! A lesson: the order of two lines decides whether a simulated pendulum keeps its energy.
//! Tick "naive Euler" and watch the plot. Drag the bob to set it swinging.

use onframe::prelude::*;

const PIVOT: Vec2 = vec2(397.0, 215.0);
const PIXELS_A_METRE: f32 = 86.0;

#[derive(Clone)]
pub struct Pendulum {
    pub angle: f32,
    spin: f32,
    gravity: f32,
    length: f32,
    friction: f32,
    pub naive: bool,
    /// Recent pairs of angle and spin.
    history: Vec<Vec2>,
}

impl Pendulum {
    /// Joules for each kilogram.
    pub fn energy(&self) -> f32 {
        let speed = self.spin * self.length;
        let height = self.length * (1.0 - self.angle.cos());
        speed * speed / 2.0 + self.gravity * height
    }

    fn bob(&self, angle: f32) -> Vec2 {
        PIVOT + PIXELS_A_METRE * self.length * vec2(angle.sin(), angle.cos())
    }

    fn update(&mut self, ctx: &mut Ctx) {
        if ctx.down(MouseButton::Left) {
            let arm = ctx.mouse() - PIVOT;
            (self.angle, self.spin) = (arm.x.atan2(arm.y), 0.0);
            self.history.clear();
        }
        let pull = -self.gravity / self.length * self.angle.sin() - self.friction * self.spin;
        if self.naive {
            self.angle += self.spin * ctx.dt();
            self.spin += pull * ctx.dt();
        } else {
            self.spin += pull * ctx.dt();
            self.angle += self.spin * ctx.dt();
        }
        if self.angle.abs() > PI {
            // It went over the top. A point that is not a number leaves a gap in the chart's line.
            self.angle = (self.angle + PI).rem_euclid(TAU) - PI;
            self.history.insert(0, Vec2::NAN);
        }
        self.history.insert(0, vec2(self.angle, self.spin));
        self.history.truncate(600);
    }

    fn panel(&mut self, ui: &mut Ui) {
        ui.slider("gravity", &mut self.gravity, 0.0..=20.0);
        ui.slider("length", &mut self.length, 0.5..=2.2);
        ui.slider("friction", &mut self.friction, 0.0..=1.0);
        ui.checkbox("naive Euler", &mut self.naive);
        ui.plot("angle", self.angle);
        ui.plot("energy", self.energy());
    }

    fn render(&mut self, canvas: &mut Canvas) {
        for (age, past) in self.history.iter().take(24).enumerate() {
            let fading = 1.0 - age as f32 / 24.0;
            canvas.fill_circle(
                self.bob(past.x),
                16.0 * fading,
                Color::CORAL.with_alpha(0.25 * fading),
            );
        }
        canvas.line(PIVOT, self.bob(self.angle), 3, Color::LIGHT_GRAY);
        canvas.fill_circle(PIVOT, 5, Color::WHITE);
        canvas.fill_circle(self.bob(self.angle), 18, Color::CORAL);

        let chart = Rect::new((612, 12), (176, 176));
        canvas.fill_rect(chart.pos, chart.size, Color::hex(0x1d2233));
        canvas.text("spin against angle", chart.pos + 6.0, Color::LIGHT_GRAY);
        // A whole turn fits across the chart, and the fastest spin fits up it.
        let history = &self.history;
        let fastest = history.iter().map(|past| past.y.abs()).fold(5.0, f32::max);
        let scale = vec2(84.0 / PI, -68.0 / fastest);
        let points = history.iter().map(|&past| chart.center() + past * scale);
        canvas.polyline(points, 1.5, Color::AQUAMARINE);
    }
}

pub fn app() -> App<'static, Pendulum> {
    let pendulum = Pendulum {
        angle: 1.2,
        spin: 0.0,
        gravity: 9.8,
        length: 2.0,
        friction: 0.0,
        naive: false,
        history: Vec::new(),
    };
    AppBuilder::new(pendulum)
        .title("Pendulum")
        .background(Color::hex(0x12151f))
        .rewind(10)
        .on_ui(Pendulum::panel)
        .on_update_with(Pendulum::update)
        .on_render(Pendulum::render)
        .build()
}

fn main() -> Result<()> {
    app().run()
}
