//! How many sprites can one frame hold? Hold the mouse button or Space to add more.

use onframe::prelude::*;

const BUNNY: &str = "
    .##....##.
    .#p#..#p#.
    .#p#..#p#.
    .#p#..#p#.
    ..######..
    .########.
    ##o####o##
    ####pp####
    .########.
    ..######..
    .########.
    ##########
    .###..###.";

#[derive(Clone)]
struct Bunny {
    pos: Vec2,
    speed: Vec2,
    look: usize,
}

#[derive(Clone, Default)]
pub struct Warren {
    looks: Vec<Image>,
    bunnies: Vec<Bunny>,
}

/// Scaling and colouring each look once leaves every frame nothing to do but copy.
fn paint_looks(warren: &mut Warren) -> Result<()> {
    for hue in (0..360).step_by(30) {
        let palette = [
            ('#', Color::hsv(hue, 0.35, 1)),
            ('p', Color::HOT_PINK),
            ('o', Color::BLACK),
        ];
        let small = Image::from_ascii(BUNNY, &palette)?;
        let mut large = Canvas::new(20, 26);
        large.draw(Sprite::new(&small).scale(2), (0, 0));
        warren.looks.push(large.to_image());
    }
    Ok(())
}

fn update(warren: &mut Warren, ctx: &mut Ctx) {
    if ctx.down(MouseButton::Left) || ctx.down(Key::Space) || warren.bunnies.is_empty() {
        for look in 0..300 {
            let speed = vec2(ctx.random(-7.0..7.0), ctx.random(-9.0..3.0));
            warren.bunnies.push(Bunny {
                pos: vec2(390.0, 150.0),
                speed,
                look: look % warren.looks.len(),
            });
        }
    }
    let room = ctx.size() - vec2(20.0, 26.0);
    for Bunny { pos, speed, .. } in &mut warren.bunnies {
        speed.y += 0.3;
        *pos += *speed;
        if pos.x < 0.0 || pos.x > room.x {
            speed.x = -speed.x;
        }
        if pos.y > room.y {
            (pos.y, speed.y) = (room.y, ctx.random(-15.0..-4.0));
        }
    }
}

pub fn app() -> App<'static, Warren> {
    AppBuilder::new(Warren::default())
        .title("Bunnymark")
        .background(Color::hex(0x1d3557))
        .on_init(paint_looks)
        .on_update_with(update)
        .on_render_with(|warren, canvas, ctx| {
            for bunny in &warren.bunnies {
                canvas.draw(&warren.looks[bunny.look], bunny.pos);
            }
            let status = format!(
                "{} bunnies at {:.0} fps. Hold Space for more.",
                warren.bunnies.len(),
                ctx.fps()
            );
            canvas.fill_rect((0, 0), (800, 38), Color::BLACK.with_alpha(0.6));
            canvas.text(status, (10, 6), TextStyle::new(Color::WHITE).size(26));
        })
        .build()
}

fn main() -> Result<()> {
    app().run()
}
