//! Breakout. Steer with the mouse, the arrows or A and D; serve with Space or a click.
//! Under cargo, hold F8 to run time backwards.

use onframe::prelude::*;

const NIGHT: Color = Color::hex(0x12141f);
const BALL: f32 = 7.0;
const PADDLE: Vec2 = vec2(110.0, 12.0);
const PADDLE_Y: f32 = 420.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Screen {
    #[default]
    Title,
    Play,
    GameOver,
}

#[derive(Clone, Default)]
pub struct Breakout {
    pub screen: Screen,
    pub score: u32,
    pub lives: u32,
    pub paddle: f32,
    pub ball: Vec2,
    /// Pixels a tick. It is zero while the ball rests on the paddle.
    velocity: Vec2,
    pub bricks: Vec<(Rect, Color)>,
    sparks: Vec<Spark>,
}

#[derive(Clone)]
struct Spark {
    pos: Vec2,
    velocity: Vec2,
    color: Color,
    life: f32,
}

impl Breakout {
    fn new(screen: Screen) -> Self {
        let brick = |i: u32| {
            let (column, row) = (i % 12, i / 12);
            let rect = Rect::new((18 + column * 64, 48 + row * 22), (60, 18));
            (rect, Color::hsv(350 + row * 38, 0.62, 0.98))
        };
        let bricks = (0..72).map(brick).collect();
        Self {
            screen,
            lives: 3,
            paddle: 400.0,
            bricks,
            ..Self::default()
        }
    }

    fn update(&mut self, ctx: &mut Ctx) {
        let go = ctx.pressed(Key::Space) || ctx.pressed(MouseButton::Left);
        match self.screen {
            Screen::Play => self.play(go, ctx),
            Screen::Title | Screen::GameOver if go => {
                *self = Self::new(Screen::Play);
                self.play(false, ctx);
            }
            Screen::Title | Screen::GameOver => {}
        }
        self.sparks.retain_mut(|spark| {
            spark.velocity.y += 0.15;
            spark.pos += spark.velocity;
            spark.life -= 0.025;
            spark.life > 0.0
        });
    }

    fn play(&mut self, serve: bool, ctx: &mut Ctx) {
        let half = PADDLE.x / 2.0;
        self.paddle = (self.paddle + 9.0 * ctx.direction().x).clamp(half, 800.0 - half);
        if self.velocity == Vec2::ZERO {
            self.ball = vec2(self.paddle, PADDLE_Y - PADDLE.y / 2.0 - BALL);
            if serve {
                self.velocity = vec2(ctx.random(-3..3), -5.0);
            }
            return;
        }

        // One axis at a time, so that a hit tells which way to bounce.
        for axis in 0..2 {
            self.ball[axis] += self.velocity[axis];
            let wall = self.ball.min_element() < BALL || self.ball.x > 800.0 - BALL;
            if wall || self.break_brick(ctx) {
                self.ball[axis] -= self.velocity[axis];
                self.velocity[axis] *= -1.0;
            }
        }
        let paddle = Rect::from_center((self.paddle, PADDLE_Y), PADDLE);
        if self.velocity.y > 0.0 && paddle.overlaps(Circle::new(self.ball, BALL)) {
            let aim = vec2((self.ball.x - self.paddle) / half, -0.9).normalize();
            self.velocity = aim * (5.5 + self.score as f32 / 200.0);
        }
        if self.ball.y > 450.0 + BALL {
            self.lives -= 1;
            self.velocity = Vec2::ZERO;
        }
        if self.lives == 0 || self.bricks.is_empty() {
            self.screen = Screen::GameOver;
        }
    }

    fn break_brick(&mut self, ctx: &mut Ctx) -> bool {
        let ball = Circle::new(self.ball, BALL);
        let Some(hit) = self.bricks.iter().position(|(rect, _)| rect.overlaps(ball)) else {
            return false;
        };
        let (rect, color) = self.bricks.swap_remove(hit);
        self.score += 10;
        for _ in 0..16 {
            let velocity = vec2(ctx.random(-3..3), ctx.random(-3..1));
            self.sparks.push(Spark {
                pos: rect.center(),
                velocity,
                color,
                life: 1.0,
            });
        }
        true
    }

    fn render(&mut self, canvas: &mut Canvas) {
        for (rect, color) in &self.bricks {
            canvas.fill_rect(rect.pos, rect.size, *color);
            canvas.fill_rect(rect.max(), (-60, -4), color.lerp(NIGHT, 0.3));
        }
        for spark in &self.sparks {
            canvas.fill_rect(spark.pos, (4, 4), spark.color.with_alpha(spark.life));
        }
        canvas.fill_rect(
            vec2(self.paddle, PADDLE_Y) - PADDLE / 2.0,
            PADDLE,
            Color::WHITE,
        );
        let big = TextStyle::new(Color::WHITE).size(26);
        canvas.text(self.score, (18, 10), big);
        for life in 0..self.lives {
            canvas.fill_circle((775 - 22 * life, 24), BALL, Color::GOLD);
        }

        let headline = match self.screen {
            Screen::Play => return canvas.fill_circle(self.ball, BALL, Color::GOLD),
            Screen::Title => "BREAKOUT",
            Screen::GameOver if self.bricks.is_empty() => "YOU WIN",
            Screen::GameOver => "GAME OVER",
        };
        canvas.text(headline, (400, 220), big.size(78).centered());
        canvas.text(
            "press Space or click",
            (400, 310),
            big.color(Color::GRAY).centered(),
        );
    }
}

pub fn app() -> App<'static, Breakout> {
    AppBuilder::new(Breakout::new(Screen::Title))
        .title("Breakout")
        .background(NIGHT)
        .quit_key(Key::Escape)
        .rewind(10)
        .on_mouse(|game, mouse| game.paddle = mouse.pos.x)
        .on_update_with(Breakout::update)
        .on_render(Breakout::render)
        .build()
}

fn main() -> Result<()> {
    app().run()
}
