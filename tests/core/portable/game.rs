//! A game with no floating point in its state: steer a comet, and click to drop sparks.

use onframe::prelude::*;

const SIZE: IVec2 = ivec2(160, 90);

#[derive(Default)]
pub struct Comet {
    heading: IVec2,
    tail: Vec<IVec2>,
    sparks: Vec<(IVec2, IVec2)>,
    typed: String,
    pub caught: u32,
}

fn update(game: &mut Comet, ctx: &mut Ctx) {
    let axis = |less, more| i32::from(ctx.down(more)) - i32::from(ctx.down(less));
    let steer = ivec2(axis(Key::Left, Key::Right), axis(Key::Up, Key::Down));
    if steer != IVec2::ZERO {
        game.heading = steer;
    }
    let head = (*game.tail.first().unwrap_or(&(SIZE / 2)) + game.heading).rem_euclid(SIZE);
    game.tail.insert(0, head);
    game.tail.truncate(40);
    game.sparks.retain_mut(|(pos, velocity)| {
        *pos = (*pos + *velocity).rem_euclid(SIZE);
        let hit = pos.distance_squared(head) < 36;
        game.caught += u32::from(hit);
        !hit
    });
}

fn render(game: &mut Comet, canvas: &mut Canvas) {
    for (age, pos) in game.tail.iter().enumerate().rev() {
        let fade = 255 - 6 * age as u8;
        let half = 4 - age as i32 / 12;
        let color = Color::rgba(255, fade, 40, fade);
        canvas.fill_rect(pos - half, (2 * half, 2 * half), color);
    }
    for (pos, velocity) in &game.sparks {
        canvas.set_pixel(pos - 2 * velocity, Color::SKY_BLUE);
        canvas.fill_rect(pos - 1, (3, 3), Color::rgba(255, 255, 255, 200));
    }
    let caption = format!("{} {}", game.caught, game.typed);
    canvas.text(caption, (2, 0), Color::WHITE);
}

pub fn app() -> App<'static, Comet> {
    AppBuilder::new(Comet::default())
        .size(SIZE.x, SIZE.y)
        .background(Color::hex(0x101830))
        .on_text(|game, ch| game.typed.push(ch))
        .on_click_with(|game, pos, ctx| {
            for _ in 0..12 {
                let velocity = ivec2(ctx.random_int(-2..3), ctx.random_int(-2..3));
                game.sparks.push((pos.as_ivec2(), velocity));
            }
        })
        .on_update_with(update)
        .on_render(render)
        .build()
}

#[cfg(not(test))]
fn main() -> Result<()> {
    app().run()
}
