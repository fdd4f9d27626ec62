//! Falling sand on raw pixels: one grain for each. Draw with the mouse.

use onframe::prelude::*;

const WIDTH: usize = 320;
const HEIGHT: usize = 180;

/// In order of weight: a grain that moves changes places with a lighter one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stuff {
    Air,
    Oil,
    Water,
    Sand,
    Stone,
}

#[derive(Clone, Copy)]
pub struct Grain {
    pub stuff: Stuff,
    pixel: u32,
    /// Which way it tries to slide first.
    leftwards: bool,
}

impl Grain {
    fn new(stuff: Stuff, ctx: &mut Ctx) -> Self {
        let color = match stuff {
            Stuff::Air => Color::hex(0x12141f),
            Stuff::Oil => Color::hsv(325, 0.6, ctx.random(0.7..0.8)),
            Stuff::Water => Color::hsv(208, 0.75, ctx.random(0.85..1.0)),
            Stuff::Sand => Color::hsv(
                36.0 + (ctx.ticks() / 40 % 3 * 6) as f32,
                0.6,
                ctx.random(0.85..1.0),
            ),
            Stuff::Stone => Color::hsv(230, 0.15, ctx.random(0.4..0.5)),
        };
        Self {
            stuff,
            pixel: color.into(),
            leftwards: ctx.chance(0.5),
        }
    }
}

pub struct Tank {
    pub grains: Vec<Grain>,
    brush: Stuff,
    radius: f32,
    pub taps: bool,
    last_mouse: Vec2,
}

impl Tank {
    fn build(&mut self, ctx: &mut Ctx) {
        self.grains = vec![Grain::new(Stuff::Air, ctx); WIDTH * HEIGHT];
        let ledges = [
            (vec2(95.0, 45.0), vec2(135.0, 80.0)),
            (vec2(165.0, 100.0), vec2(120.0, 138.0)),
            (vec2(205.0, 55.0), vec2(215.0, 80.0)),
            (vec2(215.0, 80.0), vec2(260.0, 80.0)),
            (vec2(260.0, 80.0), vec2(268.0, 66.0)),
        ];
        for (from, to) in ledges {
            self.stroke(Stuff::Stone, from, to, 2.5, ctx);
        }
    }

    /// Dabs all the way, since a quick mouse moves many pixels in a tick.
    fn stroke(&mut self, stuff: Stuff, from: Vec2, to: Vec2, radius: f32, ctx: &mut Ctx) {
        for step in 0..=from.distance(to) as u32 {
            self.dab(stuff, from.move_towards(to, step as f32), radius, ctx);
        }
    }

    fn dab(&mut self, stuff: Stuff, center: Vec2, radius: f32, ctx: &mut Ctx) {
        let (min, max) = (center - radius, center + radius + 1.0);
        let solid = matches!(stuff, Stuff::Air | Stuff::Stone);
        for y in min.y as usize..HEIGHT.min(max.y as usize) {
            for x in min.x as usize..WIDTH.min(max.x as usize) {
                let grain = &mut self.grains[y * WIDTH + x];
                let free = solid || (grain.stuff == Stuff::Air && ctx.chance(0.25));
                if free && Circle::new(center, radius).contains((x, y)) {
                    *grain = Grain::new(stuff, ctx);
                }
            }
        }
    }

    fn pour(&mut self, ctx: &mut Ctx) {
        if ctx.down(MouseButton::Left) {
            if ctx.pressed(MouseButton::Left) {
                self.last_mouse = ctx.mouse();
            }
            self.stroke(self.brush, self.last_mouse, ctx.mouse(), self.radius, ctx);
            self.last_mouse = ctx.mouse();
        }
        if self.taps {
            self.dab(Stuff::Sand, vec2(108.0, 0.0), 2.5, ctx);
            self.dab(Stuff::Water, vec2(238.0, 0.0), 2.5, ctx);
            self.dab(Stuff::Oil, vec2(185.0, 0.0), 1.5, ctx);
        }
    }

    /// Bottom row first, so that a column falls as one. Rows take turns in direction, or
    /// everything would lean one way.
    fn fall(&mut self, ctx: &mut Ctx) {
        for y in (0..HEIGHT).rev() {
            let backwards = ctx.chance(0.5);
            for x in 0..WIDTH {
                let x = if backwards { WIDTH - 1 - x } else { x };
                if !matches!(self.grains[y * WIDTH + x].stuff, Stuff::Air | Stuff::Stone) {
                    self.slide(x, y);
                }
            }
        }
    }

    fn slide(&mut self, x: usize, y: usize) {
        let from = y * WIDTH + x;
        let grain = self.grains[from];
        let side = if grain.leftwards {
            x.wrapping_sub(1)
        } else {
            x + 1
        };
        let ways = [(x, y + 1), (side, y + 1), (side, y)];
        let count = if grain.stuff == Stuff::Sand { 2 } else { 3 };
        for &(x, y) in &ways[..count] {
            if x < WIDTH && y < HEIGHT && self.grains[y * WIDTH + x].stuff < grain.stuff {
                return self.grains.swap(from, y * WIDTH + x);
            }
        }
        self.grains[from].leftwards = !grain.leftwards;
    }

    fn panel(&mut self, ui: &mut Ui, ctx: &mut Ctx) {
        ui.radio("sand", &mut self.brush, Stuff::Sand);
        ui.radio("water", &mut self.brush, Stuff::Water);
        ui.radio("oil", &mut self.brush, Stuff::Oil);
        ui.radio("stone", &mut self.brush, Stuff::Stone);
        ui.radio("erase", &mut self.brush, Stuff::Air);
        ui.slider("size", &mut self.radius, 1..=12);
        ui.checkbox("taps", &mut self.taps);
        if ui.button("reset") {
            self.build(ctx);
        }
    }

    fn render(&mut self, canvas: &mut Canvas, ctx: &mut Ctx) {
        for (pixel, grain) in canvas.pixels_mut().iter_mut().zip(&self.grains) {
            *pixel = grain.pixel;
        }
        canvas.stroke_circle(ctx.mouse(), self.radius, 1, Color::WHITE.with_alpha(0.5));
    }
}

pub fn app() -> App<'static, Tank> {
    let tank = Tank {
        grains: Vec::new(),
        brush: Stuff::Sand,
        radius: 5.0,
        taps: true,
        last_mouse: Vec2::ZERO,
    };
    AppBuilder::new(tank)
        .title("Sand")
        .size(WIDTH, HEIGHT)
        .scale(3)
        .pixel_art(true)
        .on_init_with(Tank::build)
        .on_ui_with(Tank::panel)
        .on_update_with(Tank::pour)
        .on_update_with(Tank::fall)
        .on_render_with(Tank::render)
        .build()
}

fn main() -> Result<()> {
    app().run()
}
