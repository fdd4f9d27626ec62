//! A fox, some coins and a flag. Arrows, A and D, or a stick run; Space or the south button jumps.
//! A finger or the mouse runs to its side of the screen, and jumps in the upper half.
//!
//! `cargo run --example platformer --features full`. While it runs, edit
//! `examples/assets/level.tmx` in Tiled, or paint on `tiles.png`, and save.

use onframe::prelude::*;

const SCREEN: Vec2 = vec2(320.0, 180.0);
const RUN_SPEED: f32 = 110.0;
const JUMP_SPEED: f32 = 300.0;
const GRAVITY: f32 = 800.0;
/// A jump still works when it is pressed this many seconds too early or too late.
const GRACE: f32 = 0.1;
const INK: Color = Color::hex(0x2b1d3a);

/// The level, the fox and the score.
#[derive(Clone)]
pub struct State {
    map: Tilemap,
    idle: Animation,
    run: Animation,
    leap: Image,
    /// The part of the fox that bumps into things.
    pub body: Rect,
    velocity: Vec2,
    faces_left: bool,
    jump_held: bool,
    since_floor: f32,
    since_press: f32,
    coins: Vec<MapObject>,
    /// Coins collected.
    pub score: usize,
    /// Whether the flag has been reached.
    pub won: bool,
    camera: Camera,
}

impl State {
    fn new() -> Result<Self> {
        let assets = assets!("examples/assets");
        let map: Tilemap = assets.load("level.tmx")?;
        let frames = assets.load::<Image>("hero.png")?.grid(16, 16);
        let body = map.object("start")?.rect;
        Ok(Self {
            idle: Animation::new(&frames[0..2], 2),
            run: Animation::new(&frames[2..6], 12),
            leap: frames[6].clone(),
            body,
            velocity: Vec2::ZERO,
            faces_left: false,
            jump_held: false,
            since_floor: GRACE,
            since_press: GRACE,
            coins: map.objects("coin").cloned().collect(),
            score: 0,
            won: false,
            camera: Camera::new(body.center()),
            map,
        })
    }

    fn steer(&mut self, ctx: &mut Ctx) {
        let finger = (ctx.mouse() - SCREEN / 2.0).signum() * f32::from(ctx.down(MouseButton::Left));
        let push = (ctx.direction().x + finger.x).clamp(-1.0, 1.0) * f32::from(!self.won);
        self.velocity.x += (push * RUN_SPEED - self.velocity.x) * 0.25;
        if push != 0.0 {
            self.faces_left = push < 0.0;
        }

        self.since_floor += ctx.dt();
        self.since_press += ctx.dt();
        let held = ctx.down(Key::Space) || ctx.down(PadButton::South) || finger.y < 0.0;
        if held && !self.jump_held {
            self.since_press = 0.0;
        }
        self.jump_held = held;
        if self.since_floor < GRACE && self.since_press < GRACE {
            (self.since_floor, self.since_press) = (GRACE, GRACE);
            self.velocity.y = -JUMP_SPEED;
            ctx.play(Sound::jump());
        }
        // Letting go early makes a lower jump.
        let cut_short = self.velocity.y < 0.0 && !held;
        self.velocity.y += GRAVITY * if cut_short { 2.5 } else { 1.0 } * ctx.dt();

        let motion = self.velocity * ctx.dt();
        let hit = self.map.move_and_slide(&mut self.body, motion);
        let rightmost = self.map.size().x - self.body.size.x;
        self.body.pos.x = self.body.pos.x.clamp(0.0, rightmost);
        if hit.floor || hit.ceiling {
            self.velocity.y = 0.0;
        }
        if hit.floor {
            self.since_floor = 0.0;
        }
    }

    fn update(&mut self, ctx: &mut Ctx) -> Result<()> {
        let again = ctx.pressed(Key::Enter) || ctx.pressed(PadButton::Start);
        if self.won && (again || ctx.pressed(MouseButton::Left)) {
            *self = Self::new()?;
        }
        self.steer(ctx);

        let body = self.body;
        let touches = |object: &MapObject| object.rect.overlaps(body);
        for _ in self.coins.extract_if(.., |coin| touches(coin)) {
            self.score += 1;
            ctx.play(Sound::coin());
        }
        if self.map.objects("danger").any(touches) {
            (self.body, self.velocity) = (self.map.object("start")?.rect, Vec2::ZERO);
            ctx.play(Sound::hit());
        }
        if !self.won && self.map.objects("goal").any(touches) {
            self.won = true;
            ctx.play(Sound::power_up());
        }

        let level = Rect::new((0, 0), self.map.size());
        self.camera = self.camera.follow(body.center(), 0.12);
        self.camera = self.camera.within(level, SCREEN);
        Ok(())
    }

    fn render(&mut self, canvas: &mut Canvas, ctx: &mut Ctx) {
        let map = self.map.at(ctx.time());
        canvas.with_camera(self.camera, |canvas| {
            map.draw(canvas);
            for coin in &self.coins {
                if let Some(image) = coin.tile.and_then(|tile| map.tile_image(tile)) {
                    canvas.draw(image, coin.rect.pos);
                }
            }
            let frame = if self.velocity.y != 0.0 {
                &self.leap
            } else if self.velocity.x.abs() > 10.0 {
                self.run.frame(ctx.time())
            } else {
                self.idle.frame(ctx.time())
            };
            let fox = Sprite::new(frame).origin((8, 9)).flip_x(self.faces_left);
            canvas.draw(fox, self.body.center());
        });

        let white = TextStyle::new(Color::WHITE).shadow(INK);
        let total = self.score + self.coins.len();
        canvas.text(format!("Coins {}/{total}", self.score), (6, 4), white);
        if self.won {
            let banner = white.color(Color::GOLD).size(26).centered();
            canvas.text("You made it!", (160, 30), banner);
            canvas.text("Enter or a tap plays again", (160, 58), white.centered());
        } else if self.body.pos.x < 40.0 {
            let help = "← → run   Space jumps\nOr hold a side to run, and the top to jump";
            canvas.text(help, (6, 150), white);
        }
    }
}

/// The game, ready to run or to test.
pub fn app() -> Result<App<'static, State>> {
    Ok(AppBuilder::new(State::new()?)
        .title("Platformer")
        .size(320, 180)
        .scale(3)
        .pixel_art(true)
        .on_update_with(State::update)
        .on_render_with(State::render)
        .build())
}

fn main() -> Result<()> {
    app()?.run()
}
