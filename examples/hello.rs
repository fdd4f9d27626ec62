use onframe::prelude::*;

fn main() -> Result<()> {
    AppBuilder::new(0.0_f32)
        .on_update(|x| *x = (*x + 2.0) % 800.0)
        .on_render(|x, canvas| canvas.fill_circle((*x, 225), 20, Color::GOLD))
        .build()
        .run()
}
