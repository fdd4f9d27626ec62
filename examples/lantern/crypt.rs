//! One floor of the crypt, and the rules of the game.

use std::rc::Rc;

use onframe::prelude::*;

use super::{SIZE, look};

const CELLS: IVec2 = ivec2(42, 30);
const BODY: Vec2 = vec2(8.0, 6.0);
pub const HEARTS: u32 = 5;

#[derive(Clone, Copy, Default)]
pub struct Actor {
    pub pos: Vec2,
    pub velocity: Vec2,
    /// Falls from 1 to 0 after a hit.
    pub hurt: f32,
}

impl Actor {
    fn at(pos: Vec2) -> Self {
        Self {
            pos,
            ..Self::default()
        }
    }

    fn walk(&mut self, wanted: Vec2, map: &Tilemap) {
        self.velocity = self.velocity.lerp(wanted, 0.2);
        let mut body = Rect::from_center(self.pos, BODY);
        map.move_and_slide(&mut body, self.velocity);
        (self.pos, self.hurt) = (body.center(), (self.hurt - 0.03).max(0.0));
    }
}

#[derive(Clone)]
pub struct Shade {
    pub actor: Actor,
    health: u32,
    /// Where it is heading, once it has seen the lantern.
    goal: Option<Vec2>,
}

#[derive(Clone, Copy)]
pub struct Spark {
    pub pos: Vec2,
    velocity: Vec2,
    pub life: f32,
    pub color: Color,
}

#[derive(Clone, Default)]
pub struct Crypt {
    pub map: Tilemap,
    pub depth: u32,
    pub score: u32,
    pub hearts: u32,
    pub hero: Actor,
    pub facing: Vec2,
    pub shades: Vec<Shade>,
    pub embers: Vec<Actor>,
    pub sparks: Vec<Spark>,
    /// Each one's place, and whether it burns.
    pub braziers: Vec<(Vec2, bool)>,
    /// What each would light. They never move, so this is found once.
    pub lit_areas: Rc<[Vec<Vec2>]>,
    pub keeper: Vec2,
    pub stairs: Vec2,
    pub camera: Vec2,
    pub shake: f32,
    throw_wait: f32,
    dash_wait: f32,
}

impl Crypt {
    /// Digs six rooms, each joined to the one before.
    pub fn new(depth: u32, sheet: &[Image], ctx: &mut Ctx) -> Result<Self> {
        let rooms = [(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1)].map(|(x, y)| {
            ivec2(
                8 + 13 * x + ctx.random_int(-1..=1),
                8 + 13 * y + ctx.random_int(-1..=1),
            )
        });
        let mut dug = Vec::new();
        for (index, &room) in rooms.iter().enumerate() {
            let reach = ivec2(ctx.random_int(4..=5), ctx.random_int(3..=4));
            dug.push(Rect::new(room - reach, 2 * reach + 1));
            let last = rooms[index.saturating_sub(1)];
            let bend = ivec2(room.x, last.y);
            dug.extend([last, room].map(|end| Rect::new(end.min(bend), (end - bend).abs() + 2)));
        }
        let is_pillar = |cell: IVec2| rooms.iter().any(|&room| (cell - room).abs() == ivec2(3, 2));
        let is_open = |cell: IVec2| dug.iter().any(|area| area.contains(cell)) && !is_pillar(cell);
        let letter = |x, y| match (is_open(ivec2(x, y)), is_open(ivec2(x, y + 1))) {
            (true, _) => '.',
            (false, true) => '=',
            (false, false) => '#',
        };
        let rows: Vec<String> = (0..CELLS.y)
            .map(|y| (0..CELLS.x).map(|x| letter(x, y)).collect())
            .collect();
        let legend = [
            ('.', &sheet[look::FLOOR]),
            ('=', &sheet[look::WALL]),
            ('#', &sheet[look::ROOF]),
        ];
        let map = Tilemap::from_ascii(&rows, &legend)?;

        let centers = rooms.map(|room| map.cell_rect(room).center());
        let shade = |index: usize| Shade {
            actor: Actor::at(centers[1 + index % 5] + ctx.random_direction() * 24.0),
            health: 3,
            goal: None,
        };
        Ok(Self {
            lit_areas: centers.map(|pos| look::lit_area(&map, pos)).into(),
            map,
            depth,
            hearts: HEARTS,
            hero: Actor::at(centers[0] + vec2(-22.0, 6.0)),
            facing: Vec2::X,
            shades: (0..3 + 4 * depth as usize).map(shade).collect(),
            braziers: (0..5).map(|room| (centers[room], room == 0)).collect(),
            keeper: centers[0] + vec2(22.0, 4.0),
            stairs: centers[5],
            camera: centers[0],
            ..Self::default()
        })
    }

    pub fn is_open(&self) -> bool {
        self.braziers.iter().all(|&(_, lit)| lit)
    }

    pub fn view(&self, time: f32) -> Camera {
        let tremble = vec2(noise((30.0 * time, 0)), noise((30.0 * time, 9))) - 0.5;
        Camera::new(self.camera + 12.0 * self.shake * tremble)
            .within(Rect::new((0, 0), self.map.size()), SIZE)
    }

    pub fn update(
        &mut self,
        way: Vec2,
        throws: bool,
        dashes: bool,
        sheet: &[Image],
        ctx: &mut Ctx,
    ) -> Result<()> {
        self.move_hero(way, throws, dashes, ctx);
        self.hunt(ctx);
        self.burn(ctx);
        for spark in &mut self.sparks {
            spark.pos += spark.velocity;
            spark.velocity = 0.93 * spark.velocity - vec2(0.0, 0.02);
            spark.life -= 0.025;
        }
        self.sparks.retain(|spark| spark.life > 0.0);
        self.camera = self.camera.lerp(self.hero.pos, 0.1);
        self.shake *= 0.88;
        if self.is_open() && self.hero.pos.distance(self.stairs) < 8.0 {
            let (score, hearts) = (self.score + 100, HEARTS.min(self.hearts + 1));
            *self = Self {
                score,
                hearts,
                ..Self::new(self.depth + 1, sheet, ctx)?
            };
            ctx.play(Sound::power_up().pitch(0.5));
        }
        Ok(())
    }

    fn move_hero(&mut self, way: Vec2, throws: bool, dashes: bool, ctx: &mut Ctx) {
        self.facing = way.normalize_or(self.facing);
        self.throw_wait -= ctx.dt();
        self.dash_wait -= ctx.dt();
        if dashes && self.dash_wait <= 0.0 {
            (self.hero.velocity, self.dash_wait) = (10.0 * self.facing, 0.7);
            self.burst(self.hero.pos, 10, look::PAPER, ctx);
            ctx.play(Sound::jump().vary(0.1));
        }
        self.hero.walk(1.3 * way, &self.map);

        if throws && self.throw_wait <= 0.0 {
            // The ember finds the nearest shade in sight.
            let pos = self.hero.pos;
            let shades = self.shades.iter().map(|shade| shade.actor.pos);
            let seen = shades.filter(|&to| self.can_see(to));
            let nearest = seen.min_by_key(|to| to.distance(pos) as u32);
            let velocity =
                3.5 * nearest.map_or(self.facing, |to| (to - pos).normalize_or(self.facing));
            self.embers.push(Actor {
                pos,
                velocity,
                hurt: 0.0,
            });
            self.throw_wait = 0.28;
            ctx.play(Sound::laser().volume(0.4).vary(0.15));
        }
    }

    fn can_see(&self, pos: Vec2) -> bool {
        pos.distance(self.hero.pos) < 130.0 && self.map.raycast(pos, self.hero.pos).is_none()
    }

    fn hunt(&mut self, ctx: &mut Ctx) {
        let speed = 0.6 + 0.08 * self.depth as f32;
        for index in 0..self.shades.len() {
            let (pos, hero) = (self.shades[index].actor.pos, self.hero.pos);
            // Each thinks five times a second, and not all in the same tick.
            let thinks = (ctx.ticks() as usize + index).is_multiple_of(12);
            if thinks && (self.shades[index].goal.is_some() || self.can_see(pos)) {
                self.shades[index].goal = self.map.path(pos, hero).map(|path| path[0]);
            }
            let others = self.shades.iter().map(|other| pos - other.actor.pos);
            let crowd: Vec2 = others
                .filter(|away| away.length() < 11.0)
                .map(Vec2::normalize_or_zero)
                .sum();
            let shade = &mut self.shades[index];
            let way = shade
                .goal
                .map_or(Vec2::ZERO, |goal| (goal - pos).normalize_or_zero());
            shade.actor.walk(speed * way + 0.4 * crowd, &self.map);

            if pos.distance(hero) < 9.0 && self.hero.hurt == 0.0 && self.dash_wait < 0.45 {
                (self.hero.hurt, self.hero.velocity) =
                    (1.0, 5.0 * (hero - pos).normalize_or_zero());
                (self.hearts, self.shake) = (self.hearts - 1, 1.0);
                self.burst(hero, 16, look::CLOAK, ctx);
                ctx.play(Sound::explosion().vary(0.1));
            }
        }
    }

    /// Flies the embers, and lights what they or the hero touch.
    fn burn(&mut self, ctx: &mut Ctx) {
        for mut ember in std::mem::take(&mut self.embers) {
            ember.pos += ember.velocity;
            let is_hit = |shade: &&mut Shade| shade.actor.pos.distance(ember.pos) < 8.0;
            if let Some(shade) = self.shades.iter_mut().find(is_hit) {
                (shade.actor.hurt, shade.actor.velocity) = (1.0, ember.velocity);
                (shade.health, shade.goal) = (shade.health.saturating_sub(1), Some(self.hero.pos));
                ctx.play(Sound::hit().vary(0.2));
            } else if !self.map.is_solid(ember.pos) {
                self.embers.push(ember);
                self.burst(ember.pos, 1, look::FIRE, ctx);
                continue;
            }
            self.burst(ember.pos, 8, look::FIRE, ctx);
        }
        let dead: Vec<_> = self
            .shades
            .extract_if(.., |shade| shade.health == 0)
            .collect();
        for shade in dead {
            (self.score, self.shake) = (self.score + 10, 0.4);
            self.burst(shade.actor.pos, 30, Color::MEDIUM_ORCHID, ctx);
        }
        for index in 0..self.braziers.len() {
            let (pos, lit) = self.braziers[index];
            let is_near = |fire: &Actor| fire.pos.distance(pos) < 12.0;
            if !lit && (is_near(&self.hero) || self.embers.iter().any(is_near)) {
                (self.braziers[index].1, self.score) = (true, self.score + 25);
                self.burst(pos, 40, look::FIRE, ctx);
                ctx.play(Sound::power_up());
            } else if lit && ctx.chance(0.08) {
                self.burst(pos - vec2(0.0, 4.0), 1, look::FIRE, ctx);
            }
        }
    }

    fn burst(&mut self, pos: Vec2, count: usize, color: Color, ctx: &mut Ctx) {
        for _ in 0..count {
            let velocity = ctx.random_direction() * ctx.random(0.1..0.5) * (count as f32).sqrt();
            self.sparks.push(Spark {
                pos,
                velocity,
                life: ctx.random(0.4..1.0),
                color,
            });
        }
    }
}
