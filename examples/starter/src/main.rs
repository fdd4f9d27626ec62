// A shipped game opens no console beside its window on Windows.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use onframe::prelude::*;

const SIZE: Vec2 = vec2(320.0, 180.0);
const SPEED: f32 = 2.0;

struct World {
    fox: Vec2,
    faces_left: bool,
    coin: Vec2,
    score: u32,
}

fn update(world: &mut World, ctx: &mut Ctx) {
    // A finger on a screen counts as the left mouse button.
    let step = if ctx.down(MouseButton::Left) {
        (ctx.mouse() - world.fox).clamp_length_max(SPEED)
    } else {
        ctx.direction() * SPEED
    };
    world.fox = (world.fox + step).clamp(Vec2::ZERO, SIZE);
    if step.x != 0.0 {
        world.faces_left = step.x < 0.0;
    }
    if world.fox.distance(world.coin) < 10.0 {
        world.score += 1;
        world.coin = vec2(ctx.random(20..300), ctx.random(30..160));
    }
}

fn app() -> Result<App<'static, World>> {
    let assets = assets!("assets");
    let frames = assets.load::<Image>("fox.png")?.grid(16, 16);
    let trot = Animation::new(&frames[2..6], 10);
    let world = World {
        fox: SIZE / 2.0,
        faces_left: false,
        coin: vec2(240.0, 90.0),
        score: 0,
    };
    Ok(AppBuilder::new(world)
        .title("My game")
        .live(true)
        .size(SIZE.x, SIZE.y)
        .scale(3)
        .pixel_art(true)
        .background(Color::hex(0x2f6b4f))
        .on_update_with(update)
        .on_render_with(move |world, canvas, ctx| {
            canvas.fill_circle(world.coin, 4, Color::GOLD);
            let fox = Sprite::new(trot.frame(ctx.time())).origin((8, 8));
            canvas.draw(fox.flip_x(world.faces_left), world.fox);
            canvas.text(format!("Coins {}", world.score), (6, 4), Color::WHITE);
        })
        .build())
}

fn main() -> Result<()> {
    app()?.run()
}

#[test]
fn running_into_the_coin_scores() -> Result<()> {
    let mut game = app()?.headless()?;
    game.press(Key::Right);
    game.step(40)?;
    assert_eq!(game.state().score, 1);
    Ok(())
}
