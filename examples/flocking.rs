//! A lesson: three local rules make a flock. Turn each one off and watch the order in the plot.

use onframe::prelude::*;

const SPEED: f32 = 2.5;

#[derive(Clone, Copy)]
struct Bird {
    pos: Vec2,
    heading: Vec2,
}

#[derive(Clone)]
pub struct Flock {
    birds: Vec<Bird>,
    count: usize,
    sight: f32,
    separation: f32,
    pub alignment: f32,
    cohesion: f32,
}

impl Flock {
    /// 1 when all fly the same way, and near 0 when they fly every way.
    pub fn order(&self) -> f32 {
        let sum: Vec2 = self.birds.iter().map(|bird| bird.heading).sum();
        sum.length() / self.count as f32
    }

    fn steer(&self, bird: Bird, world: Vec2) -> Vec2 {
        let (mut away, mut along, mut towards) = (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
        for other in &self.birds {
            // The world wraps around, so the nearest way to a bird may cross an edge.
            let offset = other.pos - bird.pos;
            let offset = offset - world * (offset / world).round();
            let distance = offset.length();
            if 0.0 < distance && distance < self.sight {
                away -= offset * 60.0 / (distance * distance * distance);
                along += other.heading;
                towards += offset;
            }
        }
        self.separation * away
            + self.alignment * along.normalize_or_zero()
            + self.cohesion * towards.normalize_or_zero()
    }

    fn update(&mut self, ctx: &mut Ctx) {
        let world = ctx.size();
        self.birds.resize_with(self.count, || Bird {
            pos: world * vec2(ctx.random(0..1), ctx.random(0..1)),
            heading: vec2(ctx.random(-1..1), ctx.random(-1..1)).normalize_or(Vec2::X),
        });
        for i in 0..self.count {
            let turn = 0.08 * self.steer(self.birds[i], world);
            let bird = &mut self.birds[i];
            bird.heading = (bird.heading + turn).normalize_or(bird.heading);
            bird.pos = (bird.pos + SPEED * bird.heading).rem_euclid(world);
        }
    }

    fn panel(&mut self, ui: &mut Ui) {
        ui.slider("birds", &mut self.count, 1..=500);
        ui.slider("sight", &mut self.sight, 10..=100);
        ui.slider("separation", &mut self.separation, 0..=3);
        ui.slider("alignment", &mut self.alignment, 0..=3);
        ui.slider("cohesion", &mut self.cohesion, 0..=3);
        ui.plot("order", self.order());
        if ui.button("scatter") {
            self.birds.clear();
        }
    }

    fn render(&mut self, canvas: &mut Canvas) {
        for &Bird { pos, heading } in &self.birds {
            let color = Color::hsv(200.0 + 90.0 * heading.x + 50.0 * heading.y, 0.6, 1.0);
            let (tail, wing) = (pos - 5.0 * heading, 4.0 * heading.perp());
            canvas.fill_triangle(pos + 8.0 * heading, tail + wing, tail - wing, color);
        }
    }
}

pub fn app() -> App<'static, Flock> {
    let flock = Flock {
        birds: Vec::new(),
        count: 220,
        sight: 40.0,
        separation: 1.5,
        alignment: 0.8,
        cohesion: 0.5,
    };
    AppBuilder::new(flock)
        .title("Flocking")
        .background(Color::hex(0x0e1526))
        .rewind(10)
        .on_ui(Flock::panel)
        .on_update_with(Flock::update)
        .on_render(Flock::render)
        .build()
}

fn main() -> Result<()> {
    app().run()
}
