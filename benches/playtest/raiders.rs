//! A shooter for a pad, with sparks, a clock, three waves and a boss.

use onframe::anyhow::ensure;
use onframe::prelude::*;

use crate::bug;

#[derive(Clone, Default)]
pub struct Raiders {
    x: f32,
    lives: u32,
    wave: u32,
    score: u32,
    bombs: u32,
    reload: u32,
    /// Each one's place and health.
    enemies: Vec<(Vec2, u32)>,
    shots: Vec<Vec2>,
    rain: Vec<Vec2>,
    sparks: Vec<(Vec2, Vec2, f32)>,
}

impl Raiders {
    fn update(&mut self, ctx: &mut Ctx) -> Result<()> {
        if self.lives == 0 {
            if ctx.pressed(PadButton::Start) {
                *self = Self::default();
                (self.x, self.lives, self.bombs) = (320.0, 3, 1);
            }
            return Ok(());
        }
        if self.enemies.is_empty() {
            self.wave += 1;
            ensure!(
                !(bug(4) && self.wave == 5),
                "there is no wave {}",
                self.wave
            );
            let rank = |i: u32| (vec2((140 + i % 8 * 50) as f32, (40 + i / 8 * 36) as f32), 1);
            self.enemies = match self.wave % 4 {
                0 => vec![(vec2(320.0, 60.0), 30)],
                rows => (0..8 * rows).map(rank).collect(),
            };
        }
        self.x = (self.x + 4.0 * ctx.stick(Stick::Left, 0).x).clamp(10.0, 630.0);
        self.reload = self.reload.saturating_sub(1);
        if ctx.down(PadButton::South) && self.reload == 0 {
            self.shots.push(vec2(self.x, 330.0));
            self.reload = 15;
        }
        if ctx.pressed(PadButton::West) && (self.bombs > 0 || bug(0)) {
            self.bombs = self.bombs.checked_sub(1).expect("a bomb to use");
            self.rain.clear();
            while bug(3) && std::hint::black_box(self.enemies[0].1) > 1 {}
        }
        let sway = if ctx.ticks() % 240 < 120 { 0.8 } else { -0.8 };
        for (pos, health) in &mut self.enemies {
            *pos += vec2(sway, 0.04);
            if ctx.chance(0.004 * *health as f32) {
                self.rain.push(*pos);
            }
            if let Some(hit) = self
                .shots
                .iter()
                .position(|shot| shot.distance(*pos) < 16.0)
            {
                self.shots.swap_remove(hit);
                (*health, self.score) = (*health - 1, self.score + 10);
                let spark = |_| (*pos, ctx.random_direction() * 2.0, 1.0);
                self.sparks.extend((0..8).map(spark));
            }
        }
        self.enemies.retain(|(_, health)| *health > 0);
        self.shots.iter_mut().for_each(|shot| shot.y -= 7.0);
        self.rain.iter_mut().for_each(|drop| drop.y += 3.0);
        let ship = vec2(self.x, 340.0);
        if self.rain.iter().any(|drop| drop.distance(ship) < 14.0) {
            assert!(!(bug(2) && self.enemies.is_empty()), "nobody to gloat");
            self.lives -= 1;
            self.rain.clear();
        }
        if self.enemies.iter().any(|(pos, _)| pos.y > 320.0) {
            assert!(!bug(1), "the landing has no scene");
            self.lives = 0;
        }
        self.shots.retain(|shot| shot.y > 0.0);
        self.rain.retain(|drop| drop.y < 360.0);
        self.sparks.retain_mut(|(pos, velocity, life)| {
            (*pos, *life) = (*pos + *velocity, *life - 0.04);
            *life > 0.0
        });
        Ok(())
    }

    fn render(&mut self, canvas: &mut Canvas, ctx: &mut Ctx) {
        for (pos, health) in &self.enemies {
            canvas.fill_circle(*pos, 12 + health, Color::VIOLET);
        }
        for (things, color) in [(&self.shots, Color::YELLOW), (&self.rain, Color::RED)] {
            things
                .iter()
                .for_each(|pos| canvas.fill_rect(*pos, (2, 8), color));
        }
        for (pos, _, life) in &self.sparks {
            canvas.fill_rect(*pos, (2, 2), Color::ORANGE.with_alpha(*life));
        }
        let x = self.x;
        canvas.fill_triangle((x, 330), (x - 10.0, 350), (x + 10.0, 350), Color::WHITE);
        let (score, wave, lives) = (self.score, self.wave, self.lives);
        let status = format_args!("score {score}  wave {wave}  lives {lives}");
        canvas.text(status, (4, 2), Color::WHITE);
        canvas.text(format_args!("{:.0} s", ctx.time()), (590, 2), Color::WHITE);
        if lives == 0 {
            canvas.text("press Start", (280, 180), Color::WHITE);
        }
    }
}

pub fn app() -> AppBuilder<'static, Raiders> {
    AppBuilder::new(Raiders::default())
        .size(640, 360)
        .rewind(5)
        .on_update_with(Raiders::update)
        .on_render_with(Raiders::render)
}
