//! A twin-stick shooter. Each kill strengthens the gun, until 5,000 bullets are in the air.
//!
//! W, A, S, D or the left stick move. The mouse button or the right stick fires.

use onframe::prelude::*;

const NIGHT: Color = Color::hex(0x090b1a);
/// Bullets fired in one tick, at most, and the ticks that each lasts.
const FULL_POWER: u32 = 50;
const RANGE: u32 = 100;

/// A bullet or a spark.
pub struct Particle {
    pos: Vec2,
    velocity: Vec2,
    color: Color,
    ticks_left: u32,
}

struct Drone {
    body: Circle,
    health: f32,
    color: Color,
}

#[derive(Default)]
pub struct Arena {
    ship: Vec2,
    aim: Vec2,
    pub bullets: Vec<Particle>,
    sparks: Vec<Particle>,
    drones: Vec<Drone>,
    pub score: u32,
    pub best: u32,
    shake: Vec2,
}

impl Arena {
    fn fly_and_fire(&mut self, ctx: &mut Ctx) {
        self.ship = (self.ship + 3.5 * ctx.direction()).clamp(Vec2::ZERO, ctx.size());
        let stick = ctx.stick(Stick::Right, 0);
        let to_mouse = (ctx.mouse() - self.ship).normalize_or(Vec2::X);
        self.aim = stick.normalize_or(to_mouse);
        if stick == Vec2::ZERO && !ctx.down(MouseButton::Left) {
            return;
        }
        for _ in 0..(3 + self.score).min(FULL_POWER) {
            let spread = ctx.random(-0.3..0.3);
            self.bullets.push(Particle {
                pos: self.ship + self.aim * ctx.random(10..16),
                velocity: (self.aim + spread * self.aim.perp()) * ctx.random(3..6),
                color: Color::hsv(215.0 + 170.0 * spread, 0.8, 0.75),
                ticks_left: RANGE,
            });
        }
        if ctx.ticks().is_multiple_of(6) {
            ctx.play(Sound::laser().volume(0.3));
        }
    }

    fn chase(&mut self, ctx: &mut Ctx) {
        if ctx.chance(0.03 + 0.002 * self.score as f32) {
            let (pos, radius) = (ctx.random_direction() * 500.0, ctx.random(9..20));
            self.drones.push(Drone {
                body: Circle::new(ctx.size() / 2.0 + pos, radius),
                health: radius * (0.2 + 0.06 * self.score as f32),
                color: Color::hsv(ctx.random(-40..50), 0.8, 1),
            });
        }
        for Drone { body, health, .. } in &mut self.drones {
            body.center = body.center.move_towards(self.ship, 20.0 / body.radius);
            for bullet in &mut self.bullets {
                if body.contains(bullet.pos) {
                    (*health, bullet.ticks_left) = (*health - 1.0, 0);
                }
            }
        }
        self.shake *= -0.8;
        for drone in self.drones.extract_if(.., |drone| drone.health <= 0.0) {
            explode(&mut self.sparks, drone.body.center, drone.color, ctx);
            (self.score, self.shake) = (self.score + 1, 3.0 * ctx.random_direction());
        }
        let hull = Circle::new(self.ship, 5);
        if self.drones.iter().any(|drone| drone.body.overlaps(hull)) {
            for drone in self.drones.drain(..) {
                explode(&mut self.sparks, drone.body.center, Color::WHITE, ctx);
            }
            (self.best, self.score) = (self.best.max(self.score), 0);
            self.shake = 25.0 * ctx.random_direction();
        }
    }

    fn drift(&mut self, ctx: &mut Ctx) {
        for (particles, drag) in [(&mut self.bullets, 1.0), (&mut self.sparks, 0.95)] {
            particles.retain(|particle| particle.ticks_left > 0);
            for particle in particles {
                particle.pos += particle.velocity;
                particle.velocity *= drag;
                particle.ticks_left -= 1;
            }
        }
        let size = ctx.size();
        for Particle { pos, velocity, .. } in &mut self.bullets {
            let inside = pos.clamp(Vec2::ZERO, size);
            if inside != *pos {
                (*velocity, *pos) = (velocity.reflect((inside - *pos).normalize()), inside);
            }
        }
    }

    fn draw_world(&self, canvas: &mut Canvas) {
        for line in (0..=800).step_by(50) {
            canvas.fill_rect((line, 0), (1, 450), Color::hex(0x161b38));
            canvas.fill_rect((0, line), (800, 1), Color::hex(0x161b38));
        }
        canvas.with_blend(Blend::Add, |canvas| {
            for particle in self.bullets.iter().chain(&self.sparks) {
                let color = particle.color.with_alpha(particle.ticks_left as f32 / 40.0);
                canvas.line(
                    particle.pos,
                    particle.pos - 2.0 * particle.velocity,
                    1.5,
                    color,
                );
            }
        });
        for &Drone { body, color, .. } in &self.drones {
            let eye = body.center.move_towards(self.ship, body.radius / 3.0);
            canvas.fill_circle(body.center, body.radius, NIGHT.lerp(color, 0.25));
            canvas.stroke_circle(body.center, body.radius, 2, color);
            canvas.fill_circle(eye, body.radius / 4.0, color);
        }
        let (tail, wing) = (self.ship - 8.0 * self.aim, 9.0 * self.aim.perp());
        let nose = self.ship + 14.0 * self.aim;
        canvas.fill_polygon([nose, tail + wing, self.ship, tail - wing], Color::WHITE);
    }

    fn render(&mut self, canvas: &mut Canvas) {
        let camera = Camera::new(canvas.size() / 2.0 + self.shake);
        canvas.with_camera(camera, |world| self.draw_world(world));
        let (best, bullets, sparks) = (self.best, self.bullets.len(), self.sparks.len());
        canvas.text(self.score, (14, 8), TextStyle::new(Color::WHITE).size(39));
        canvas.text("WASD moves, the mouse fires", (14, 428), Color::SILVER);
        let counts = format!("best {best}   {bullets} bullets   {sparks} sparks");
        canvas.text(counts, (786, 428), TextStyle::new(Color::SILVER).right());
    }
}

fn explode(sparks: &mut Vec<Particle>, pos: Vec2, color: Color, ctx: &mut Ctx) {
    sparks.extend((0..160).map(|_| Particle {
        pos,
        velocity: ctx.random_direction() * ctx.random(0..7),
        color,
        ticks_left: ctx.random(20..60) as u32,
    }));
    let pitch = ctx.random(0.8..1.4);
    ctx.play(Sound::explosion().pitch(pitch));
}

pub fn app() -> App<'static, Arena> {
    AppBuilder::new(Arena::default())
        .title("Shooter")
        .background(NIGHT)
        .on_init_with(|arena, ctx| arena.ship = ctx.size() / 2.0)
        .on_update_with(Arena::drift)
        .on_update_with(Arena::fly_and_fire)
        .on_update_with(Arena::chase)
        .on_render(Arena::render)
        .build()
}

fn main() -> Result<()> {
    app().run()
}
